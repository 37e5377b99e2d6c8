//! Texts that are drawn over each other.

use super::Page;
use crate::evidence::Fault;

pub(super) fn find(_page: &Page) -> Vec<Fault> {
    Vec::new()
}

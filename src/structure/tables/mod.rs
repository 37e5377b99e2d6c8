//! Finds tables.

use super::scene::Scene;
use crate::evidence::{Block, Table};

pub(super) fn find(_scene: &Scene, _blocks: &mut Vec<Block>) -> Vec<Table> {
    Vec::new()
}

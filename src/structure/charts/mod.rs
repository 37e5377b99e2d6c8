//! Finds charts.

use super::scene::Scene;
use crate::evidence::{Block, Chart};

pub(super) fn find(_scene: &Scene, _blocks: &mut Vec<Block>) -> Vec<Chart> {
    Vec::new()
}

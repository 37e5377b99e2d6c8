//! Which regions a table may run across. Its own rules and gaps cut it into regions, which are rejoined here.

use super::rules::Rules;
use crate::{
    evidence::{Block, Rect, Region, RegionKind},
    geometry::{Grid, Sets},
    structure::scene::Scene,
};

/// A higher region, in ems, may be a pane between a title bar and a status bar, rather than a part of a table.
const HIGHEST_PART: f32 = 16.0;

/// Whether at least two rules run on past a side of `rect`, as those of a table around it would.
fn is_ruled_across(scene: &Scene, rules: &Rules, rect: Rect) -> bool {
    let area = rect.grown(0, scene.ems(if rect.height > scene.ems(HIGHEST_PART) { -3.0 } else { 2.0 }));
    let passes = |rule: &Rect| 2 * rule.overlap_x(rect) > rect.width && rule.width > rect.width + scene.ems(4.0);
    Rect::around(rules.level_in(area).filter(passes)).is_some_and(|all| all.height > scene.ems(1.0))
}

/// For the image and then each region by its id, a number that is shared by those which one table may cross.
pub(super) fn groups(scene: &Scene, rules: &Rules, blocks: &[Block]) -> Vec<u32> {
    let mut sets = Sets::new(scene.regions.len() + 1);
    let regions = Grid::new(scene.regions.iter().map(|region| region.rect));
    let text = Grid::new(blocks.iter().map(|block| block.rect));
    let is_plain = |region: &Region| matches!(region.kind, RegionKind::Panel | RegionKind::Bar | RegionKind::Card);
    for region in scene.regions.iter().filter(|region| is_plain(region)) {
        let (rect, parent) = (region.rect, region.parent.unwrap_or(0) as usize);
        let around = parent.checked_sub(1).map_or(scene.bounds, |index| scene.regions[index].rect);
        let cut = text.rects_touching(Rect { width: 1, ..rect }).filter(|text| text.x < rect.x - scene.ems(1.0));
        if 10 * rect.width >= 9 * around.width
            || rect.height < scene.ems(2.8) && region.kind == RegionKind::Card
            || cut.count() >= 3
            || is_ruled_across(scene, rules, rect)
        {
            sets.join(region.id as usize, parent);
        }
        for below in regions.touching(Rect { y: rect.bottom(), height: 3, ..rect }).map(|index| &scene.regions[index]) {
            let offset = (below.rect.x - rect.x).abs().max((below.rect.right() - rect.right()).abs());
            if is_plain(below) && below.parent == region.parent && offset <= scene.ems(0.5) {
                sets.join(region.id as usize, below.id as usize);
            }
        }
    }
    sets.into_labels()
}

//! The straight edges that part rows and columns: drawn rules, and the sides of stripes and fills.

use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    structure::scene::Scene,
};

pub(super) struct Rules {
    level: Grid,
    /// Transposed.
    upright: Grid,
}

/// Joins the level edges that a crossing rule or JPEG noise has broken.
fn mended(mut edges: Vec<Rect>, widest_break: i32, shortest: i32) -> Grid {
    edges.sort_unstable_by_key(|edge| (edge.y, edge.x));
    edges.dedup_by(|next, edge| {
        let joins = next.y == edge.y && next.x - edge.right() <= widest_break;
        if joins {
            *edge = edge.union(*next);
        }
        joins
    });
    Grid::new(edges.into_iter().filter(|edge| edge.width >= shortest))
}

impl Rules {
    pub fn new(scene: &Scene, blocks: &[Block]) -> Self {
        let text = Grid::new(blocks.iter().filter(|block| !is_dashes(block)).map(|block| block.rect.grown(2, 2)));
        let edges = scene.segments.boundaries.iter().copied();
        let edges = edges.filter(|&edge| !text.rects_touching(edge).any(|block| edge.share_inside(block) > 0.8));
        let (mut level, upright): (Vec<Rect>, Vec<Rect>) = edges.partition(|edge| edge.height == 1);
        let dashed = blocks.iter().filter(|block| is_dashes(block));
        level.extend(dashed.map(|block| Rect { y: block.rect.center().1, height: 1, ..block.rect }));
        let widest_break = scene.ems(0.3).max(3);
        Self {
            level: mended(level, widest_break, scene.ems(1.5)),
            upright: mended(upright.into_iter().map(Rect::transposed).collect(), widest_break, scene.ems(1.2)),
        }
    }

    /// The level rules that share a pixel with `area`.
    pub fn level_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.level.rects_touching(area)
    }

    /// The level rules between the middles of `above` and `below` that pass over `x`.
    pub fn level_between(&self, above: Rect, below: Rect, x: i32) -> impl Iterator<Item = Rect> {
        self.level_in(Rect::from_edges(x, above.center().1, x + 1, below.center().1))
    }

    /// The box of the level rules in `area`, if at some height they cover nearly all of its width.
    pub fn across(&self, area: Rect) -> Option<Rect> {
        let mut rules: Vec<Rect> = self.level_in(area).collect();
        rules.sort_unstable_by_key(|rule| rule.y);
        let covers = |row: &&[Rect]| 20 * row.iter().map(|rule| rule.overlap_x(area)).sum::<i32>() >= 17 * area.width;
        Rect::around(rules.chunk_by(|a, b| a.y == b.y).find(covers)?.iter().copied())
    }

    /// The upright rules that run all the way down `area`.
    pub fn walls_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let walls = self.upright.rects_touching(area.transposed()).map(Rect::transposed);
        walls.filter(move |wall| wall.overlap_y(area) >= area.height - 1)
    }

    /// The x of an upright rule between two pieces of text on one line.
    pub fn wall_between(&self, left: Rect, right: Rect) -> Option<i32> {
        let gap = Rect::from_edges(left.right(), left.y.max(right.y), right.x - 1, left.bottom().min(right.bottom()));
        self.walls_in(gap).max_by_key(|wall| wall.height).map(|wall| wall.x)
    }
}

/// Whether a block is a dashed or dotted rule that was read as text.
pub(super) fn is_dashes(block: &Block) -> bool {
    block.glyphs.len() >= 6 && block.text.chars().all(|c| "-_.=─—–·… ".contains(c))
}

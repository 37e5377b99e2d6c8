//! Cuts an area into panes along the edges that cross the whole of it.

use crate::{
    evidence::{Color, Rect},
    geometry::Grid,
    screen::Trait,
    segment::sample::usual_color,
    structure::{scene::Scene, text::Text},
};

/// A strip lower than this many text heights is a row or a bar.
pub(super) const LOW: f32 = 4.2;
const DEEPEST: usize = 5;
/// In ems: the shortest piece of an edge, the thinnest strip, and the thinnest pane that holds no text.
const SHORTEST_EDGE: f32 = 1.2;
const THINNEST: f32 = 0.6;
const THINNEST_BARE: f32 = 2.5;
/// In ems: how far a scroll bar may stop an edge short, and how much of it an open tab may break.
const SCROLL_BAR: f32 = 1.6;
const OPEN_TAB: f32 = 16.0;
/// In ems: the height of a highlighted row, and the widths of a sidebar and of a gutter of line numbers.
const ROW: f32 = 2.2;
const WIDEST_SIDEBAR: f32 = 30.0;
const WIDEST_GUTTER: f32 = 7.0;
/// Lines of a listing are at most this many ems from an edge between them.
const LEADING: f32 = 0.5;
/// Narrower strips than this, in ems, are columns of a list when there are three of them.
const NARROW: f32 = 12.0;
/// Fills that differ by no more than this, in any channel, are the same. So are heights, in pixels.
const SAME_FILL: u8 = 2;
const SAME_HEIGHT: i32 = 2;
/// Edges that cross all of an area come before those that cross most of it. In percent.
const CROSSINGS: [i32; 3] = [98, 92, 70];

pub(super) struct Cutter<'a> {
    scene: &'a Scene<'a>,
    text: &'a Text,
    edges: Grid,
}

#[derive(Clone, Copy)]
struct Strip {
    /// Transposed when the cuts are vertical.
    rect: Rect,
    fill: Color,
    /// Rows of a list or table, which are not cut further.
    is_list: bool,
}

impl<'a> Cutter<'a> {
    /// Edges inside the `figures`, which are tables and drawings, cut nothing. Nor do those of a selected row.
    pub fn new(scene: &'a Scene, text: &'a Text, figures: &Grid) -> Self {
        let is_inside = |edge: Rect| {
            figures.around(edge).any(|index| {
                let margin = scene.ems(THINNEST);
                figures.rect(index).grown(-margin, -margin).intersects(edge)
            })
        };
        let bounds_selection = |edge: Rect| {
            let mut near = text.rects_touching(edge.grown(0, scene.ems(ROW / 2.0 + THINNEST)));
            edge.height == 1
                && edge.width < scene.ems(WIDEST_SIDEBAR)
                && near.any(|rect| scene.sees(Trait::Selected, rect))
        };
        // A terminal's rules of signs and its rows in inverse video are lines of one listing.
        let is_in_listing = |edge: Rect| {
            let has_code = |side: Rect| text.touching(side).any(|id| text[id].monospaced);
            let beside = Rect { height: scene.ems(LEADING), ..edge };
            let is_typed = text
                .touching(edge.grown(0, 1))
                .any(|id| text[id].monospaced && 2 * text[id].rect.overlap_x(edge) > edge.width);
            edge.height == 1 && (is_typed || has_code(beside) && has_code(Rect { y: edge.y - beside.height, ..beside }))
        };
        let cuts = |&edge: &Rect| {
            edge.width.max(edge.height) >= scene.ems(SHORTEST_EDGE)
                && !is_inside(edge)
                && !bounds_selection(edge)
                && !is_in_listing(edge)
        };
        Self { scene, text, edges: Grid::new(scene.segments.boundaries.iter().copied().filter(cuts)) }
    }

    /// Whether the pieces of an edge, with any box in front of them, run from one side of `area` to the other.
    fn spans(&self, pieces: &mut [Rect], area: Rect, covers: &[Rect], least_percent: i32) -> bool {
        let covered = |pieces: &mut [Rect]| {
            pieces.sort_unstable_by_key(|piece| piece.x);
            let add = |(total, end): (i32, i32), piece: &Rect| {
                (total + (piece.right() - piece.x.max(end)).max(0), end.max(piece.right()))
            };
            pieces.iter().fold((0, area.x), add)
        };
        let (seen, end) = covered(pieces);
        let (near, far) = (pieces[0].x - area.x, area.right() - end);
        let row = pieces[0].y;
        let hiding = covers.iter().filter(|cover| cover.y + 4 < row && row < cover.bottom() - 4);
        let total = covered(&mut hiding.chain(&*pieces).copied().collect::<Vec<_>>()).0;
        // An open tab breaks the edge below it, and a scroll bar stops it short.
        let missing = (area.width - total).max(0);
        let reaches =
            near.min(far) <= 5 && (near.max(far) <= self.scene.ems(SCROLL_BAR) || missing <= self.scene.ems(OPEN_TAB));
        reaches && 4 * seen >= area.width && 100 * total >= least_percent * area.width
    }

    /// The strips between the edges that cross `area`. `turn` is the identity for horizontal cuts.
    fn strips(&self, area: Rect, turn: fn(Rect) -> Rect, least_percent: i32) -> Vec<Strip> {
        let (turned, thinnest) = (turn(area), self.scene.ems(THINNEST).max(5));
        let mut pieces: Vec<Rect> = self.edges.rects_touching(area).map(|edge| turn(edge.intersection(area))).collect();
        pieces.retain(|piece| piece.height == 1 && piece.width > 1);
        pieces.sort_unstable_by_key(|piece| piece.y);
        let is_cover = |rect: &Rect| area.contains(rect.grown(1, 1)) && rect.height > self.scene.ems(LOW);
        let floating = self.scene.scan.panels.iter().filter(|panel| panel.floats()).take(16);
        let covers: Vec<Rect> = floating
            .map(|panel| panel.rect)
            .filter(is_cover)
            .map(|rect| turn(rect.grown(thinnest, thinnest)))
            .collect();
        let mut cuts = vec![turned.y];
        for level in pieces.chunk_by_mut(|a, b| a.y == b.y) {
            let y = level[0].y + 1;
            if y - cuts[cuts.len() - 1] >= thinnest
                && turned.bottom() - y >= thinnest
                && self.spans(level, turned, &covers, least_percent)
            {
                cuts.push(y);
            }
        }
        cuts.push(turned.bottom());
        let strip = |ends: &[i32]| {
            let rect = Rect::from_edges(turned.x, ends[0], turned.right(), ends[1]);
            Strip { rect, fill: usual_color(self.scene.pixels, turn(rect)), is_list: false }
        };
        cuts.windows(2).map(strip).collect()
    }

    /// Joins the rows of a list, and a highlighted row to the pane that it lies across.
    fn join_rows(&self, strips: Vec<Strip>) -> Vec<Strip> {
        // Rows may be tall if they repeat, as the weeks of a calendar do.
        let repeats = |strip: &Strip| {
            strips.iter().take(64).filter(|other| (other.rect.height - strip.rect.height).abs() <= SAME_HEIGHT).count()
                >= 3
        };
        let is_low = |strip: &Strip| strip.rect.height < self.scene.ems(LOW) || repeats(strip);
        let mut joined: Vec<Strip> = Vec::new();
        let mut at = 0;
        while at < strips.len() {
            let low = strips[at..].iter().take_while(|strip| is_low(strip)).count();
            let (rows, after) = (&strips[at..at + low], strips.get(at + low));
            let alike =
                rows.windows(2).filter(|pair| (pair[0].rect.height - pair[1].rect.height).abs() <= SAME_HEIGHT).count();
            let before = joined.last_mut().filter(|before| !is_low(before) && low > 0);
            match (before, after) {
                (Some(before), Some(after))
                    if before.fill.difference(after.fill) <= SAME_FILL
                        && (low > 1 || rows[0].rect.height < self.scene.ems(ROW)) =>
                {
                    *before = Strip { rect: before.rect.union(after.rect), is_list: alike >= 2, ..*before };
                    at += low + 1;
                }
                // A sidebar's first row is selected, under its heading.
                (None, Some(after))
                    if low == 2
                        && after.rect.width < self.scene.ems(WIDEST_SIDEBAR)
                        && rows[0].fill.difference(after.fill) <= SAME_FILL
                        && rows[1].rect.height < self.scene.ems(ROW) =>
                {
                    joined.push(Strip { rect: rows[0].rect.union(after.rect), ..*after });
                    at += low + 1;
                }
                _ if alike >= 2 => {
                    joined.push(Strip {
                        rect: rows[0].rect.union(rows[low - 1].rect),
                        fill: rows[low / 2].fill,
                        is_list: true,
                    });
                    at += low;
                }
                _ => {
                    joined.extend(&strips[at..at + low.max(1)]);
                    at += low.max(1);
                }
            }
        }
        joined
    }

    /// Joins gutters and margins to the pane on their right, or else on their left.
    fn join_gutters(&self, strips: Vec<Strip>) -> Vec<Strip> {
        let is_gutter = |strip: &Strip| {
            let texts: Vec<_> =
                self.text.touching(strip.rect.transposed()).map(|index| &self.text[index].text).collect();
            let numbers = texts.iter().filter(|text| text.chars().all(|c| c.is_ascii_digit() || c == ' ')).count();
            strip.rect.height < self.scene.ems(if texts.is_empty() { ROW } else { WIDEST_GUTTER })
                && 10 * numbers >= 7 * texts.len()
        };
        let (mut joined, mut waiting) = (Vec::<Strip>::new(), None::<Rect>);
        for strip in strips {
            let rect = waiting.take().map_or(strip.rect, |gutter| gutter.union(strip.rect));
            if is_gutter(&strip) { waiting = Some(rect) } else { joined.push(Strip { rect, ..strip }) }
        }
        if let Some((last, margin)) = joined.last_mut().zip(waiting) {
            last.rect = last.rect.union(margin);
        }
        joined
    }

    /// The parts of `area` after one round of cuts, each with whether it is a list.
    fn divide(&self, area: Rect, least_percent: i32) -> Vec<(Rect, bool)> {
        let rows = self.join_rows(self.strips(area, |rect| rect, least_percent));
        if rows.len() > 1 || rows[0].is_list {
            return rows.iter().map(|strip| (strip.rect, strip.is_list)).collect();
        }
        let strips = self.strips(area, Rect::transposed, least_percent);
        let is_narrow = |strip: &Strip| strip.rect.height < self.scene.ems(NARROW);
        let columns = self.join_gutters(strips);
        if columns.iter().filter(|column| is_narrow(column)).count() >= 3 {
            return Vec::new();
        }
        columns.iter().map(|strip| (strip.rect.transposed(), false)).collect()
    }

    fn cut(&self, area: Rect, depth: usize, panes: &mut Vec<Rect>) {
        let tries = CROSSINGS.into_iter().filter(|_| depth < DEEPEST && area.height >= self.scene.ems(LOW));
        let parts = tries.map(|percent| self.divide(area, percent)).find(|parts| parts.len() > 1).unwrap_or_default();
        if parts.is_empty() {
            panes.extend((depth > 0).then_some(area));
            return;
        }
        for (part, is_list) in parts {
            if is_list { panes.push(part) } else { self.cut(part, depth + 1, panes) }
        }
    }

    /// The panes of `area`; none when nothing divides it.
    pub fn panes(&self, area: Rect) -> Vec<Rect> {
        let mut panes = Vec::new();
        self.cut(area, 0, &mut panes);
        let page = usual_color(self.scene.pixels, area);
        let is_bare = |pane: Rect| {
            self.scene.segments.mask.count(pane.grown(-4, -4)) == 0
                && usual_color(self.scene.pixels, pane).difference(page) <= 3
        };
        panes.retain(|&pane| {
            pane.width.min(pane.height) > self.scene.ems(THINNEST_BARE) && !is_bare(pane)
                || self.text.touching(pane).next().is_some()
        });
        panes
    }
}

//! Writes the page tree, a line for each row of it, with what each region holds indented under it.

use super::{
    Entry, Priority, barcode, chart, counted, diagram, escape,
    inline::{self, Setting},
    listing, note, spelled, table,
};
use crate::{
    Evidence, colors,
    evidence::{Color, NodeKind, PageNode, Rect, Region, RegionKind, UnreadReason},
    geometry::{on_one_row, page_turn, upright},
};

/// A line is where a reader assumes it when it starts within this many of its heights of the one before: down, across.
const NEXT_LINE: (i32, i32) = (5, 4);
/// From this many lines in a row that hold nothing but unread ink, they are summed up in one note.
const MANY_UNREAD: usize = 3;
/// A shape this many times the height of its neighbour stands on a line of its own.
const LARGEST_INLINE_SHAPE: i32 = 2;

/// A line under the heading of a structure.
pub(super) struct Row {
    pub text: String,
    pub rect: Rect,
    pub is_red: bool,
}

/// What the lines of one region share.
#[derive(Clone, Copy)]
struct Level {
    /// The entry that they stand under.
    heading: Option<usize>,
    depth: usize,
    priority: Priority,
    /// The fill that goes without saying; `None` in a picture.
    ground: Option<Color>,
    /// Where a reader assumes the first line to be.
    start: Option<Rect>,
}

struct Outline<'a> {
    evidence: &'a Evidence,
    entries: &'a mut Vec<Entry>,
    turn: Option<i16>,
}

pub(super) fn append(evidence: &Evidence, entries: &mut Vec<Entry>) {
    let loose =
        evidence.tree.iter().filter(|node| node.kind == NodeKind::Text).map(|node| &evidence.ocr.blocks[node.index]);
    let ground = Some(inline::usual_ground(loose).unwrap_or(evidence.colors.dominant));
    let level = Level { heading: None, depth: 0, priority: Priority::Ordinary, ground, start: None };
    Outline { evidence, entries, turn: page_turn(&evidence.ocr.blocks) }.write(&evidence.tree, level);
}

fn is_inline(node: &PageNode) -> bool {
    matches!(node.kind, NodeKind::Text | NodeKind::Control | NodeKind::Icon | NodeKind::Unread | NodeKind::Shape)
}

impl Outline<'_> {
    fn push(&mut self, text: &str, rect: Rect, level: Level) {
        let text = " ".repeat(level.depth) + text;
        self.entries.push(Entry { text, rect: Some(rect), priority: level.priority, heading: level.heading });
    }

    fn push_row(&mut self, row: Row, level: Level) {
        let priority = if row.is_red { level.priority.min(Priority::Suspect) } else { level.priority };
        self.push(&row.text, row.rect, Level { priority, ..level });
    }

    /// A region with nothing in it is not worth a line, unless it is a picture.
    fn says_something(&self, node: &PageNode) -> bool {
        let is_picture = |node: &PageNode| self.evidence.layout.regions[node.index].kind == RegionKind::Picture;
        node.walk().any(|node| node.kind != NodeKind::Region || is_picture(node))
    }

    fn share_a_line(&self, last: &PageNode, next: &PageNode) -> bool {
        let [a, b] = [last, next].map(|node| upright(self.evidence.bounds(node), self.turn));
        let dwarfs = |node: &PageNode, own: Rect, other: Rect| {
            matches!(node.kind, NodeKind::Shape | NodeKind::Unread)
                && own.height > LARGEST_INLINE_SHAPE * other.height.max(8)
        };
        is_inline(last)
            && is_inline(next)
            && b.x > a.x
            && on_one_row(a, b)
            && !dwarfs(last, a, b)
            && !dwarfs(next, b, a)
    }

    fn write(&mut self, nodes: &[PageNode], level: Level) {
        let evidence = self.evidence;
        let nodes: Vec<&PageNode> = nodes.iter().filter(|node| self.says_something(node)).collect();
        let lines: Vec<&[&PageNode]> = nodes.chunk_by(|a, b| self.share_a_line(a, b)).collect();
        let is_wordless =
            |line: &[&PageNode]| line.iter().all(|node| matches!(node.kind, NodeKind::Unread | NodeKind::Shape));
        let mut previous = level.start;
        for run in lines.chunk_by(|a, b| is_wordless(a) && is_wordless(b)) {
            let around =
                |nodes: &[&PageNode]| Rect::around(nodes.iter().map(|node| evidence.bounds(node))).unwrap_or_default();
            if run.len() >= MANY_UNREAD {
                let nodes = run.concat();
                self.push(&summed_up(evidence, &nodes, around(&nodes)), around(&nodes), level);
                continue;
            }
            for line in run {
                match line[0].kind {
                    NodeKind::Region => self.write_region(line[0], level),
                    _ if is_inline(line[0]) => self.write_line(line, around(line), previous, level),
                    _ => self.write_structure(line[0], level),
                }
                previous = Some(around(line));
            }
        }
    }

    fn write_line(&mut self, line: &[&PageNode], rect: Rect, previous: Option<Rect>, level: Level) {
        let evidence = self.evidence;
        let blocks = || line.iter().flat_map(|node| evidence.blocks_in(node));
        let depth = blocks().find_map(|block| block.depth);
        let setting = Setting { ground: level.ground, in_cell: false, in_tree: depth.is_some() };
        let words = inline::line(evidence, line, setting);
        let first = evidence.bounds(line[0]);
        let is_next = |above: Rect| {
            let height = rect.height.min(blocks().map(|block| block.rect.height).max().unwrap_or(rect.height));
            rect.y > above.y
                && rect.y - above.bottom() <= NEXT_LINE.0 * height
                && first.grown(NEXT_LINE.1 * height, 0).overlap_x(above) > 0
        };
        let is_placed = inline::gives_its_place(evidence, line[0]) || previous.is_some_and(is_next);
        let place = if is_placed { String::new() } else { format!("«@{},{}» ", first.x, first.y) };
        let text = format!("{}{place}{words}", "  ".repeat(depth.unwrap_or(0) as usize));
        self.push_row(Row { text, rect, is_red: blocks().any(|block| block.color.is_red()) }, level);
    }

    fn write_region(&mut self, node: &PageNode, level: Level) {
        let region = &self.evidence.layout.regions[node.index];
        let priority = if region.kind == RegionKind::Dialog { Priority::Dialog } else { level.priority };
        self.push(&region_heading(self.evidence, region, level.ground), region.rect, Level { priority, ..level });
        let inner = Level {
            heading: Some(self.entries.len() - 1),
            depth: level.depth + 1,
            priority,
            ground: Some(region.background).filter(|_| region.kind != RegionKind::Picture),
            start: Some(Rect { height: 0, ..region.rect }),
        };
        self.write(&node.children, inner);
    }

    fn write_structure(&mut self, node: &PageNode, level: Level) {
        let (evidence, rect) = (self.evidence, self.evidence.bounds(node));
        let rows = |lines: Vec<String>| lines.into_iter().map(|text| Row { text, rect, is_red: false }).collect();
        let (heading, rows): (String, Vec<Row>) = match node.kind {
            NodeKind::Code => (format!("«code {rect}»"), listing::rows(evidence, node)),
            NodeKind::Table => table::written(evidence, node),
            NodeKind::Chart => {
                (chart::heading(&evidence.charts[node.index]), rows(chart::lines(&evidence.charts[node.index])))
            }
            NodeKind::Diagram => {
                let drawn = &evidence.diagrams[node.index];
                (diagram::heading(drawn), rows(diagram::lines(drawn)))
            }
            NodeKind::Barcode => (barcode::line(&evidence.barcodes[node.index]), Vec::new()),
            _ => return self.write(&node.children, level),
        };
        self.push(&heading, rect, level);
        // Not indented, so that the indentation of code is its own.
        let inner = Level { heading: Some(self.entries.len() - 1), depth: 0, ..level };
        rows.into_iter().for_each(|row| self.push_row(row, inner));
    }
}

fn region_heading(evidence: &Evidence, region: &Region, around: Option<Color>) -> String {
    if region.kind == RegionKind::Picture {
        let picture = evidence.pictures.iter().find(|picture| picture.rect == region.rect);
        let patches = picture.iter().flat_map(|picture| &picture.patches).map(|patch| {
            let texture = if patch.textured { "textured" } else { "smooth" };
            format!("{} {texture} {}", escape::content(&patch.place), colors::name(patch.color))
        });
        let patches = patches.collect::<Vec<_>>().join(", ");
        return format!(
            "«picture {}, objects not identified{}{patches}»",
            region.rect,
            if patches.is_empty() { "" } else { "; " }
        );
    }
    let name = colors::name(region.background);
    let fill = if around.is_some_and(|around| name == colors::name(around)) { String::new() } else { name + " " };
    format!("«{fill}{} {}»", spelled(region.kind), region.rect)
}

/// One note for many shapes and areas that were not read.
fn summed_up(evidence: &Evidence, nodes: &[&PageNode], rect: Rect) -> String {
    let noun = |node: &&PageNode| match (node.kind, evidence.unread.get(node.index).map(|area| area.reason)) {
        (NodeKind::Shape, _) => inline::shape_name(&evidence.layout.shapes[node.index]),
        (_, Some(UnreadReason::Icon)) => "unnamed symbol".into(),
        _ => "unread line".into(),
    };
    let mut nouns: Vec<String> = nodes.iter().map(noun).collect();
    nouns.sort();
    let mut parts: Vec<String> = nouns.chunk_by(|a, b| a == b).map(|same| counted(same.len(), &same[0])).collect();
    parts.last_mut().into_iter().for_each(|last| *last += &format!(" in {rect}"));
    note(&parts)
}

//! Arranges all that was found under the regions that hold it, in reading order.

use std::collections::HashMap;

use super::{
    Entry, Priority,
    appearance::{self, Hues},
    barcode, chart, diagram, escape, note, noted, spelled,
    structures::{self, Row},
};
use crate::{
    Evidence, colors,
    evidence::{Block, Mark, Part, Rect, RegionKind, UnreadReason},
};

/// A region that holds nothing is mentioned when it covers this share of the image.
const MIN_EMPTY_SHARE: f32 = 0.01;

/// The index of a region, or `None` for the image itself.
pub(super) type Owner = Option<usize>;

struct Item {
    rect: Rect,
    /// The index of its first block, which is its place in reading order.
    order: Option<usize>,
    content: Content,
}

pub(super) enum Content {
    Region(usize),
    /// A structure's heading, and its lines.
    Group(String, Vec<Row>),
    /// A block or a control, which shares a line with its neighbours.
    Inline {
        text: String,
        notes: Vec<String>,
        is_red: bool,
    },
    Note(String),
}

pub(super) struct Outline<'a> {
    pub evidence: &'a Evidence,
    items: HashMap<Owner, Vec<Item>>,
    /// For each block, whether a structure already shows it.
    taken: Vec<bool>,
    index_of_id: HashMap<u32, usize>,
}

pub(super) fn append(evidence: &Evidence, entries: &mut Vec<Entry>) {
    let index_of_id = evidence.layout.regions.iter().enumerate().map(|(index, region)| (region.id, index)).collect();
    let taken = vec![false; evidence.ocr.blocks.len()];
    let mut outline = Outline { evidence, items: HashMap::new(), taken, index_of_id };
    outline.add_structures();
    outline.add_blocks();
    outline.add_graphics();
    outline.add_regions();
    outline.write(None, None, 0, Priority::Ordinary, entries);
}

impl<'a> Outline<'a> {
    /// The innermost region around a box.
    pub(super) fn owner_of(&self, rect: Rect) -> Owner {
        let regions = self.evidence.layout.regions.iter().enumerate();
        let around = regions.filter(|(_, region)| rect.share_inside(region.rect) > 0.8);
        around.min_by_key(|(_, region)| region.rect.area()).map(|(index, _)| index)
    }

    pub(super) fn add(&mut self, owner: Owner, rect: Rect, order: Option<usize>, content: Content) {
        self.items.entry(owner).or_default().push(Item { rect, order, content });
    }

    /// Claims the blocks that pass `belongs`, and gives them with the index of the first.
    fn take(&mut self, belongs: impl Fn(&Block) -> bool) -> (Vec<&'a Block>, Option<usize>) {
        let blocks = &self.evidence.ocr.blocks;
        let found: Vec<usize> =
            (0..blocks.len()).filter(|&index| !self.taken[index] && belongs(&blocks[index])).collect();
        found.iter().for_each(|&index| self.taken[index] = true);
        (found.iter().map(|&index| &blocks[index]).collect(), found.first().copied())
    }

    fn add_structures(&mut self) {
        let evidence = self.evidence;
        let inside = |rect: Rect, parts: &'static [Part]| {
            move |block: &Block| block.part_of.is_some_and(|part| parts.contains(&part)) && block.rect.intersects(rect)
        };
        for code in &evidence.code {
            let (blocks, order) = self.take(inside(code.rect, &[Part::Code, Part::Gutter]));
            let group = Content::Group(format!("«code {}»", code.rect), structures::code(code, &blocks));
            self.add(self.owner_of(code.rect), code.rect, order, group);
        }
        for table in &evidence.tables {
            let (blocks, order) = self.take(inside(table.rect, &[Part::Table]));
            let group = Content::Group(format!("«table {}»", table.rect), structures::table(table, &blocks));
            self.add(self.owner_of(table.rect), table.rect, order, group);
        }
        let charts = evidence.charts.iter().map(|c| (c.rect, &[Part::Chart], chart::heading(c), chart::lines(c)));
        let diagrams =
            evidence.diagrams.iter().map(|d| (d.rect, &[Part::Diagram], diagram::heading(d), diagram::lines(d)));
        for (rect, parts, heading, lines) in charts.chain(diagrams) {
            let (_, order) = self.take(inside(rect, parts));
            let rows = lines.into_iter().map(|text| Row { text, rect, is_red: false }).collect();
            self.add(self.owner_of(rect), rect, order, Content::Group(heading, rows));
        }
        for code in &evidence.barcodes {
            self.add(self.owner_of(code.rect), code.rect, None, Content::Note(barcode::line(code)));
        }
        for control in &evidence.controls {
            let says = |block: &Block| {
                [&control.label, &control.value].into_iter().flatten().any(|text| text.contains(&block.text))
            };
            let near = control.rect.grown(i32::from(i16::MAX), control.rect.height * 3 / 2);
            let candidates =
                evidence.ocr.blocks.iter().filter(|block| inside(near, &[Part::Control])(block) && says(block));
            // Of blocks with the same text, as on a row of "Edit" buttons, only the nearest is this control's.
            let distance =
                |block: &Block| -block.rect.overlap_x(control.rect).min(0) - block.rect.overlap_y(control.rect).min(0);
            let candidates: Vec<&Block> = candidates.collect();
            let is_nearest = |block: &Block| {
                !candidates.iter().any(|other| other.text == block.text && distance(other) < distance(block))
            };
            let (blocks, order) =
                self.take(|block| candidates.iter().any(|&other| std::ptr::eq(other, block)) && is_nearest(block));
            let rect = blocks.iter().fold(control.rect, |all, block| all.union(block.rect));
            let text = structures::control(control, &blocks, &evidence.unread);
            self.add(
                self.owner_of(control.rect),
                rect,
                order,
                Content::Inline { text, notes: Vec::new(), is_red: false },
            );
        }
    }

    fn add_blocks(&mut self) {
        let evidence = self.evidence;
        let owner = |block: &Block| block.region.and_then(|id| self.index_of_id.get(&id).copied());
        let blocks = evidence.ocr.blocks.iter().enumerate().filter(|&(index, _)| !self.taken[index]);
        let blocks: Vec<_> = blocks.map(|(index, block)| (index, block, owner(block))).collect();
        let loose: Vec<&Block> =
            blocks.iter().filter(|(_, _, owner)| owner.is_none()).map(|(_, block, _)| *block).collect();
        let page = structures::ground(&loose);
        let doubtful: Vec<Rect> = self.unread(UnreadReason::Doubtful).collect();
        for (index, block, owner) in blocks {
            let ground = match owner.map(|index| &evidence.layout.regions[index]) {
                Some(region) if region.kind == RegionKind::Picture => block.background,
                Some(region) => region.background,
                None => page,
            };
            let mut notes = appearance::of_block(block, ground, Hues::Any);
            let is_marked = block.marks.contains(&Mark::Doubtful)
                || block.spans.iter().any(|span| span.mark == Some(Mark::Doubtful));
            if !is_marked && doubtful.iter().any(|rect| rect.share_inside(block.rect) > 0.5) {
                notes.push(spelled(Mark::Doubtful));
            }
            let (text, is_red) = (escape::content(&block.text), appearance::is_red(block.color));
            self.add(owner, block.rect, Some(index), Content::Inline { text, notes, is_red });
        }
    }

    pub(super) fn unread(&self, reason: UnreadReason) -> impl Iterator<Item = Rect> + use<'a> {
        self.evidence.unread.iter().filter(move |area| area.reason == reason).map(|area| area.rect)
    }

    /// Innermost first, so that each region's place in reading order is known when its parent takes it.
    fn add_regions(&mut self) {
        let metadata = &self.evidence.metadata;
        let image = Rect::of_size((metadata.width, metadata.height));
        for (index, region) in self.evidence.layout.regions.iter().enumerate().rev() {
            let items = self.items.get(&Some(index));
            let order = items.and_then(|items| items.iter().filter_map(|item| item.order).min());
            if items.is_some()
                || region.kind == RegionKind::Picture
                || image.share_inside(region.rect) >= MIN_EMPTY_SHARE
            {
                let parent =
                    region.parent.and_then(|id| self.index_of_id.get(&id).copied()).filter(|&parent| parent < index);
                self.add(parent, region.rect, order, Content::Region(index));
            }
        }
    }

    /// An owner's items in reading order. One without text goes before the first that lies after it.
    fn sorted(&mut self, owner: Owner) -> Vec<Item> {
        let items = self.items.remove(&owner).unwrap_or_default();
        let (mut items, mut silent): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.order.is_some());
        items.sort_by_key(|item| item.order);
        silent.sort_by_key(|item| (item.rect.y, item.rect.x));
        for item in silent {
            let is_after = |other: &Item| {
                let is_below = other.rect.y >= item.rect.center().1;
                is_below || (other.rect.overlap_y(item.rect) > 0 && other.rect.x >= item.rect.right())
            };
            items.insert(items.iter().position(is_after).unwrap_or(items.len()), item);
        }
        items
    }

    fn region_heading(&self, index: usize) -> String {
        let region = &self.evidence.layout.regions[index];
        let parent =
            region.parent.and_then(|id| self.index_of_id.get(&id)).map(|&index| &self.evidence.layout.regions[index]);
        let around = parent.map_or(self.evidence.colors.dominant, |parent| parent.background);
        if region.kind == RegionKind::Picture {
            return self.picture_note(region.rect);
        }
        let name = colors::name(region.background);
        let fill = if name == colors::name(around) { String::new() } else { name + " " };
        let mut parts = vec![format!("{fill}{} {}", spelled(region.kind), region.rect)];
        parts.extend((!self.items.contains_key(&Some(index))).then(|| "empty".into()));
        note(&parts)
    }

    fn write(
        &mut self,
        owner: Owner,
        heading: Option<usize>,
        depth: usize,
        priority: Priority,
        entries: &mut Vec<Entry>,
    ) {
        let indent = " ".repeat(depth);
        let ranked = |is_red: bool| if is_red { priority.min(Priority::Suspect) } else { priority };
        let entry =
            |text: &str, rect, priority| Entry { text: format!("{indent}{text}"), rect: Some(rect), priority, heading };
        let mut items = self.sorted(owner).into_iter().peekable();
        let mut previous: Option<Rect> = None;
        while let Some(Item { mut rect, content, .. }) = items.next() {
            match content {
                Content::Region(index) => {
                    let is_dialog = self.evidence.layout.regions[index].kind == RegionKind::Dialog;
                    let priority = if is_dialog { Priority::Dialog } else { priority };
                    entries.push(entry(&self.region_heading(index), rect, priority));
                    self.write(Some(index), Some(entries.len() - 1), depth + 1, priority, entries);
                }
                Content::Group(title, rows) => {
                    entries.push(entry(&title, rect, priority));
                    let heading = Some(entries.len() - 1);
                    // Not indented, so that the indentation of code is its own.
                    let line = |row: Row| Entry {
                        text: row.text,
                        rect: Some(row.rect),
                        priority: ranked(row.is_red),
                        heading,
                    };
                    entries.extend(rows.into_iter().map(line));
                }
                Content::Note(text) => {
                    entries.push(entry(&text, rect, priority));
                    rect = previous.filter(|above| above.overlap_x(rect) <= 0).unwrap_or(rect);
                }
                Content::Inline { text, notes, mut is_red } => {
                    let (first, mut pieces) = (rect, vec![(text, notes)]);
                    let mut last = rect;
                    while let Some(next) =
                        items.next_if(|next| matches!(next.content, Content::Inline { .. }) && follows(last, next.rect))
                    {
                        if let Content::Inline { text, notes, is_red: red } = next.content {
                            pieces.push((text, notes));
                            (is_red, last, rect) = (is_red || red, next.rect, rect.union(next.rect));
                        }
                    }
                    let start =
                        previous.or(owner.map(|index| Rect { height: 0, ..self.evidence.layout.regions[index].rect }));
                    let is_placed =
                        pieces[0].0.starts_with('«') || start.is_some_and(|above| is_next_line(above, first));
                    let mut line = join(pieces);
                    if !is_placed {
                        line.insert_str(0, &format!("«@{},{}» ", first.x, first.y));
                    }
                    entries.push(entry(&line, rect, ranked(is_red)));
                }
            }
            previous = Some(rect);
        }
    }
}

/// Whether `next` goes on the line that `last` is on.
fn follows(last: Rect, next: Rect) -> bool {
    next.x > last.x && 2 * last.overlap_y(next) >= last.height.min(next.height)
}

/// Whether a line stands where a reader would assume: close under what was written before it.
fn is_next_line(above: Rect, line: Rect) -> bool {
    line.y > above.y
        && line.y - above.bottom() <= 5 * line.height
        && line.grown(4 * line.height, 0).overlap_x(above) > 0
}

/// Pieces two spaces apart. Notes that they all share are written once.
fn join(pieces: Vec<(String, Vec<String>)>) -> String {
    if pieces.len() > 1 && pieces.iter().all(|(_, notes)| !notes.is_empty() && *notes == pieces[0].1) {
        let texts: Vec<&str> = pieces.iter().map(|(text, _)| text.as_str()).collect();
        return format!("{} «all {}»", texts.join("  "), pieces[0].1.join(", "));
    }
    pieces.into_iter().map(|(text, notes)| noted(text, &notes)).collect::<Vec<_>>().join("  ")
}

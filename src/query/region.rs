//! One part of an image.

use image::GenericImageView;

use crate::{
    Error, ErrorKind, Evidence, Picture, colors,
    evidence::{Element, NodeKind, PageNode, Rect},
    page,
};

/// No coordinate may be further from the origin, which keeps sums of them from overflowing.
const MAX_COORDINATE: i32 = 100_000_000;

/// Parses `x,y,w,h`, or `x,y` for one pixel.
pub fn parse_region(text: &str) -> Result<Rect, Error> {
    let fields =
        text.trim().trim_matches(['[', ']', '(', ')']).split([',', ' ', '，']).filter(|field| !field.is_empty());
    let in_range = |number: &i32| (-MAX_COORDINATE..=MAX_COORDINATE).contains(number);
    match fields.map(|field| field.parse().ok().filter(in_range)).collect::<Option<Vec<i32>>>().as_deref() {
        Some(&[x, y]) => Ok(Rect::new(x, y, 1, 1)),
        Some(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Rect::new(x, y, width, height)),
        _ => Err(Error::new(
            ErrorKind::InvalidArgument,
            format!(
                "{text:?} is not a region: give x,y,w,h in whole pixels, with w and h at least 1, as in 0,0,400,300"
            ),
        )),
    }
}

/// The part of `region` that lies in an image of this size. It is an error when there is none.
pub fn visible_part(region: Rect, (width, height): (u32, u32)) -> Result<Rect, Error> {
    let visible = region.intersection(Rect::of_size((width, height)));
    if visible.is_empty() {
        let (right, bottom) = (width.saturating_sub(1), height.saturating_sub(1));
        let message =
            format!("{region} is outside the {width}x{height} image: x is 0 to {right} and y is 0 to {bottom}");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(visible)
}

/// What the `evidence` of the whole `picture` holds in `region`, with the palette of that part.
///
/// Coordinates stay those of the whole image, and a line that reaches well into the region is kept whole. The image is
/// not read again, so a region that leaves out a secret's name cannot unmask its value.
pub fn within(evidence: &Evidence, picture: &Picture, region: Rect) -> Result<Evidence, Error> {
    let region = visible_part(region, picture.pixels().dimensions())?;
    let view = picture.pixels().view(region.x as u32, region.y as u32, region.width as u32, region.height as u32);
    let mut part = filtered(evidence, region);
    part.colors = colors::measure(&view.to_image());
    Ok(part)
}

/// Whether a line of text reaches well into the region: by half its length or two of its heights, and half its height.
fn reaches_into(rect: Rect, region: Rect) -> bool {
    let reach = (rect.width / 2).min(2 * rect.height).min(region.width).max(1);
    rect.overlap_x(region) >= reach && 2 * rect.overlap_y(region) >= rect.height.min(region.height).max(1)
}

/// Keeps the entries of `list` that are `kept`, and renumbers the `slots` that point at them.
fn keep_slots<T>(list: &mut Vec<T>, slots: &mut Vec<PageNode>, kind: NodeKind, kept: &[bool]) {
    slots.retain(|slot| slot.kind != kind || kept[slot.index]);
    let new_indices: Vec<usize> =
        kept.iter().scan(0, |count, &kept| Some(std::mem::replace(count, *count + usize::from(kept)))).collect();
    slots.iter_mut().filter(|slot| slot.kind == kind).for_each(|slot| slot.index = new_indices[slot.index]);
    let mut kept = kept.iter();
    list.retain(|_| kept.next() == Some(&true));
}

/// Cuts a node of `part` down to what lies in the region, and says whether anything does. Lines of code and rows of
/// tables are kept whole or not at all.
fn prune(part: &mut Evidence, node: &mut PageNode, region: Rect) -> bool {
    let rect = part.bounds(node);
    let rows_of_region = Rect { y: region.y, height: region.height, ..rect };
    match node.kind {
        NodeKind::Text => reaches_into(rect, region),
        NodeKind::Region => {
            node.children.retain_mut(|child| prune(part, child, region));
            rect.intersects(region) || !node.children.is_empty()
        }
        NodeKind::Code if part.blocks_in(node).any(|block| reaches_into(block.rect, region)) => {
            node.children.retain_mut(|child| child.kind == NodeKind::Line || prune(part, child, region));
            let code = &mut part.code[node.index];
            let mut texts: Vec<&str> = code.text.split('\n').collect();
            let is_in =
                |index: usize| code.lines.get(index).is_none_or(|line| (region.y..region.bottom()).contains(&line.y));
            let kept: Vec<bool> = (0..texts.len()).map(is_in).collect();
            keep_slots(&mut texts, &mut node.children, NodeKind::Line, &kept);
            code.text = texts.join("\n");
            keep_slots(&mut code.lines, &mut Vec::new(), NodeKind::Line, &kept);
            code.first_line = code.lines.first().map_or(code.first_line, |line| line.number);
            code.rect = rect.intersection(rows_of_region);
            kept.contains(&true)
        }
        NodeKind::Code => false,
        NodeKind::Table => {
            let count = part.tables[node.index].rows.len();
            let mut places: Vec<Rect> = (0..count).map(|index| rect.band(index, count)).collect();
            node.children
                .iter()
                .filter(|row| row.kind == NodeKind::Row)
                .for_each(|row| places[row.index] = part.bounds(row));
            let is_in = |row: &Rect| reaches_into(Rect { x: rect.x, width: rect.width, ..*row }, region);
            let kept: Vec<bool> = places.iter().map(is_in).collect();
            let table = &mut part.tables[node.index];
            keep_slots(&mut table.rows, &mut node.children, NodeKind::Row, &kept);
            table.rect = rect.intersection(rows_of_region);
            kept.contains(&true)
        }
        _ => rect.intersects(region),
    }
}

/// What is kept still has the padding and gaps that it has among all its siblings.
fn keep_elements(element: &mut Element, region: Rect) {
    element.children.retain(|child| child.rect.intersects(region));
    element.children.iter_mut().for_each(|child| keep_elements(child, region));
}

pub(crate) fn filtered(evidence: &Evidence, region: Rect) -> Evidence {
    let mut part = page::with_tree(evidence).into_owned();
    let mut roots = std::mem::take(&mut part.tree);
    roots.retain_mut(|node| prune(&mut part, node, region));
    (part.tree, part.region) = (roots, Some(region));
    page::tree::follow(&mut part);
    // What is unread and in the tree comes first, and has been pruned, so no node loses its index here.
    let placed = part.tree.iter().flat_map(PageNode::walk).filter(|node| node.kind == NodeKind::Unread).count();
    let others: Vec<_> = part.unread.drain(placed..).filter(|area| area.rect.intersects(region)).collect();
    part.unread.extend(others);
    part.faults.retain(|fault| fault.rect.intersects(region));
    part.style.iter_mut().for_each(|style| keep_elements(&mut style.page, region));
    part.masks.retain(|mask| mask.intersects(region));
    part.pictures.retain(|picture| picture.rect.intersects(region));
    part.annotations.retain(|annotation| annotation.rect.intersects(region));
    part.layout.set_lines(evidence.layout.lines.iter().copied().filter(|line| line.rect.intersects(region)).collect());
    part
}

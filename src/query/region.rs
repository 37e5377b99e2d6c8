//! One part of an image.

use image::GenericImageView;

use crate::{
    Error, ErrorKind, Evidence, Picture, colors,
    evidence::{Block, Orientation, Part, Rect},
    render,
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

pub(crate) fn filtered(evidence: &Evidence, region: Rect) -> Evidence {
    let holds_row = |y: i32| (region.y..region.bottom()).contains(&y);
    let holds = |rect: Rect| {
        let reach = (rect.width / 2).min(2 * rect.height).min(region.width).max(1);
        rect.overlap_x(region) >= reach && 2 * rect.overlap_y(region) >= rect.height.min(region.height).max(1)
    };
    let mut part = evidence.clone();
    part.region = Some(region);
    part.code.retain_mut(|code| {
        let kept: Vec<_> = code.text.split('\n').zip(&code.lines).filter(|(_, line)| holds_row(line.y)).collect();
        if kept.len() < code.lines.len() {
            let text = kept.iter().map(|(text, _)| *text).collect::<Vec<_>>().join("\n");
            code.lines = kept.into_iter().map(|(_, line)| *line).collect();
            (code.text, code.first_line) = (text, code.lines.first().and_then(|line| line.number));
            code.rect = code.rect.intersection(Rect { y: region.y, height: region.height, ..code.rect });
        }
        let has_text =
            |block: &Block| block.part_of == Some(Part::Code) && block.rect.intersects(code.rect) && holds(block.rect);
        !code.text.is_empty() && evidence.ocr.blocks.iter().any(has_text)
    });
    part.tables.retain_mut(|table| {
        let is_cell = |block: &&Block| block.part_of == Some(Part::Table) && block.rect.intersects(table.rect);
        let mut rects =
            render::table_rows(table, &evidence.ocr.blocks.iter().filter(is_cell).collect::<Vec<_>>()).into_iter();
        table.rows.retain(|_| rects.next().is_some_and(holds));
        table.rect = table.rect.intersection(Rect { y: region.y, height: region.height, ..table.rect });
        !table.rows.is_empty()
    });
    part.ocr.blocks.retain(|block| holds(block.rect));
    part.ocr.full_text = full_text(&part.ocr.blocks);
    part.controls.retain(|control| control.rect.intersects(region));
    part.charts.retain(|chart| chart.rect.intersects(region));
    part.diagrams.retain(|diagram| diagram.rect.intersects(region));
    part.barcodes.retain(|code| code.rect.intersects(region));
    part.pictures.retain(|picture| picture.rect.intersects(region));
    part.annotations.retain(|annotation| annotation.rect.intersects(region));
    part.unread.retain(|area| area.rect.intersects(region));
    let layout = &mut part.layout;
    layout.regions.retain(|other| other.rect.intersects(region));
    layout.shapes.retain(|shape| shape.rect.intersects(region));
    layout.lines.retain(|line| line.rect.intersects(region));
    layout.horizontal_lines = layout.lines.iter().filter(|line| line.orientation == Orientation::Horizontal).count();
    layout.vertical_lines = layout.lines.len() - layout.horizontal_lines;
    part
}

fn full_text(blocks: &[Block]) -> String {
    let same_row = |a: &Block, b: &Block| a.region == b.region && b.rect.x > a.rect.x && a.rect.overlap_y(b.rect) > 0;
    let row = |blocks: &[Block]| blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ");
    blocks.chunk_by(same_row).map(row).collect::<Vec<_>>().join("\n")
}

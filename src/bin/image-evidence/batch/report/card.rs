//! One image's part of the report.

use std::io;

use base64::{Engine, prelude::BASE64_STANDARD};
use image_evidence::{
    Evidence, Picture,
    evidence::{BatchLine, Rect},
    image::{Rgb, RgbImage, codecs::jpeg::JpegEncoder, imageops},
};
use serde_json::{Value, json};

use crate::batch::large;

/// The HTML for one line of a batch's output.
pub fn of(line: &str, thumbnail_width: u32) -> io::Result<String> {
    let evidence = match serde_json::from_str::<BatchLine<Evidence>>(line)? {
        BatchLine::ImageEvidence(evidence) => evidence,
        BatchLine::Error(problem) => {
            let (path, message) = (link(&problem.path), escape(&problem.message));
            return Ok(format!("<article class=failed><h2>{path}</h2><pre>{message}</pre></article>\n"));
        }
    };
    let (width, height) = (evidence.metadata.width, evidence.metadata.height);
    let picture = thumbnail(&evidence, thumbnail_width)
        .map_or(String::new(), |jpeg| format!("<img loading=lazy alt src=\"data:image/jpeg;base64,{jpeg}\">"));
    let mut notes = vec![format!("{width}x{height} {}.", evidence.metadata.format)];
    notes.extend(evidence.warnings.iter().cloned());
    Ok(format!(
        "<article><h2>{}</h2><div class=scroll><figure style=\"aspect-ratio:{width}/{height};max-width:{width}px\" \
         data-size=\"{width} {height}\" data-boxes='{}'>{picture}</figure></div><p>{}</p><pre>{}</pre></article>\n",
        link(evidence.source.path.as_deref().unwrap_or_default()),
        escape(&boxes(&evidence).to_string()),
        escape(&notes.join(" ")),
        escape(&evidence.ocr.full_text),
    ))
}

/// The path, as a link to the file. A path is never taken for a URL, so no name can make it a script.
fn link(path: &str) -> String {
    match std::path::absolute(path).ok().and_then(|file| url::Url::from_file_path(file).ok()) {
        Some(url) => format!("<a href='{}'>{}</a>", escape(url.as_str()), escape(path)),
        None => escape(path),
    }
}

/// Safe between tags and inside single quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;")
}

/// `[layer, x, y, width, height, label]` for each thing found, from back to front. The page's script draws them.
fn boxes(evidence: &Evidence) -> Value {
    let entry = |layer: &str, rect: Rect, label: Value| json!([layer, rect.x, rect.y, rect.width, rect.height, label]);
    let mut all = Vec::new();
    all.extend(evidence.layout.regions.iter().map(|region| entry("region", region.rect, json!(region.kind))));
    all.extend(evidence.code.iter().map(|code| entry("structure", code.rect, json!("code"))));
    all.extend(evidence.tables.iter().map(|table| entry("structure", table.rect, json!("table"))));
    all.extend(evidence.charts.iter().map(|chart| entry("structure", chart.rect, json!([chart.kind, "chart"]))));
    all.extend(evidence.unread.iter().map(|unread| entry("unread", unread.rect, json!(["not read:", unread.reason]))));
    all.extend(evidence.controls.iter().map(|it| entry("control", it.rect, json!([it.kind, it.label, it.state]))));
    all.extend(evidence.ocr.blocks.iter().map(|block| entry("text", block.rect, json!(block.text))));
    Value::Array(all)
}

/// A JPEG in Base64; none if the file has gone or changed since it was read.
fn thumbnail(evidence: &Evidence, most_width: u32) -> Option<String> {
    let path = std::path::Path::new(evidence.source.path.as_ref()?);
    let _turn = large::turn(path);
    let picture = path.is_file().then(|| Picture::open(path).ok())??;
    if picture.source().sha256 != evidence.source.sha256 {
        return None;
    }
    let (width, height) = picture.pixels().dimensions();
    // A long scroll may be eight times as high as a thumbnail is wide.
    let scale = (f64::from(most_width) / f64::from(width).max(f64::from(height) / 8.0)).min(1.0);
    let [small_width, small_height] = [width, height].map(|side| ((f64::from(side) * scale).round() as u32).max(1));
    let mut small = imageops::thumbnail(picture.pixels(), small_width, small_height);
    cover_secrets(&mut small, evidence, scale);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 70).encode_image(&small).ok()?;
    Some(BASE64_STANDARD.encode(jpeg))
}

/// A secret that is masked in the text must not be legible in the picture beside it.
fn cover_secrets(small: &mut RgbImage, evidence: &Evidence, scale: f64) {
    let scaled = |edge: i32| (f64::from(edge) * scale) as i32;
    for rect in &evidence.masks {
        let area =
            Rect::from_edges(scaled(rect.x), scaled(rect.y), scaled(rect.right()), scaled(rect.bottom())).grown(2, 2);
        let cover = RgbImage::from_pixel(area.width as u32, area.height as u32, Rgb([128; 3]));
        imageops::replace(small, &cover, area.x.into(), area.y.into());
    }
}

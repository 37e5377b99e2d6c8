//! Measurements as CSS writes them.

use crate::evidence::{Border, Gradient, Paint, Shadow};

const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

pub(crate) fn length(pixels: f32) -> String {
    if pixels == 0.0 { "0".into() } else { format!("{pixels}px") }
}

/// Four lengths in as few as CSS allows.
pub(crate) fn shorthand(lengths: [f32; 4]) -> String {
    let [a, b, c, d] = lengths;
    let count = match (b == d, a == c, a == b) {
        (true, true, true) => 1,
        (true, true, false) => 2,
        _ => 4,
    };
    lengths[..count].iter().copied().map(length).collect::<Vec<_>>().join(" ")
}

fn gradient(Gradient { angle, stops }: &Gradient) -> String {
    format!("linear-gradient({angle}deg, {})", stops.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

pub(crate) fn border(border: Option<Border>) -> String {
    let Some(Border { width, color, dashed, .. }) = border else { return "none".into() };
    format!("{} {} {color}", length(width), if dashed { "dashed" } else { "solid" })
}

pub(crate) fn shadow(shadow: Option<Shadow>) -> String {
    let Some(Shadow { x, y, blur, spread, color, opacity }) = shadow else { return "none".into() };
    let lengths = [x, y, blur].into_iter().chain((spread != 0.0).then_some(spread)).map(length);
    let [red, green, blue] = color.0;
    format!("{} rgba({red},{green},{blue},{opacity})", lengths.collect::<Vec<_>>().join(" "))
}

pub(crate) fn paint(paint: &Paint) -> Vec<String> {
    let fill = paint.gradient.as_ref().map(gradient).or(paint.background.map(String::from));
    let mut declarations = Vec::from_iter(fill.map(|fill| format!("background: {fill}")));
    match paint.border.map(|border| border.sides) {
        Some([true, true, true, true]) => declarations.push(format!("border: {}", border(paint.border))),
        sides => {
            let drawn = SIDES.iter().zip(sides.unwrap_or_default()).filter(|side| side.1);
            declarations.extend(drawn.map(|(side, _)| format!("border-{side}: {}", border(paint.border))));
        }
    }
    declarations.extend(paint.border_radius.map(|radii| format!("border-radius: {}", shorthand(radii))));
    declarations.extend(paint.box_shadow.map(|_| format!("box-shadow: {}", shadow(paint.box_shadow))));
    declarations
}

pub(crate) fn padding(sides: [Option<f32>; 4]) -> Vec<String> {
    if let [Some(top), Some(right), Some(bottom), Some(left)] = sides {
        return vec![format!("padding: {}", shorthand([top, right, bottom, left]))];
    }
    SIDES.iter().zip(sides).filter_map(|(side, room)| Some(format!("padding-{side}: {}", length(room?)))).collect()
}

//! Plain names for colours.

use palette::{FromColor, Hsl, Srgb};

use crate::evidence::Color;

/// A plain name, such as "red" or "dark blue".
pub(crate) fn name(color: Color) -> String {
    let Hsl { hue, saturation, lightness, .. } = Hsl::from_color(Srgb::from(color.0).into_format::<f32>());
    // Interface greys are often tinted, while a pale tint such as a diff's green has little chroma and full saturation.
    if color.chroma() < 14 || (color.chroma() < 48 && saturation < 0.34) {
        return grey(color.luma()).into();
    }
    let hue = match hue.into_positive_degrees() as u32 {
        15..50 if lightness < 0.36 || (saturation < 0.4 && lightness < 0.6) => return "brown".into(),
        15..65 if lightness >= 0.7 && saturation < 0.6 => return "beige".into(),
        42..70 if lightness < 0.36 => return "olive".into(),
        15..42 => "orange",
        42..70 => "yellow",
        70..165 => "green",
        165..192 if lightness < 0.42 => return "teal".into(),
        165..192 => "cyan",
        192..255 => "blue",
        255..295 => "purple",
        295..342 if lightness < 0.36 => "purple",
        295..342 => "pink",
        _ => "red",
    };
    match lightness {
        ..0.245 => format!("dark {hue}"),
        ..0.34 if hue != "green" => format!("dark {hue}"),
        0.74.. => format!("light {hue}"),
        _ => hue.into(),
    }
}

fn grey(luma: u8) -> &'static str {
    match luma {
        0..20 => "black",
        20..85 => "dark grey",
        85..180 => "grey",
        180..246 => "light grey",
        246.. => "white",
    }
}

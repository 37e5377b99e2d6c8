//! A set of colours to look for.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use palette::{FromColor, Hsv, Srgb};

use super::invalid;
use crate::{Error, colors, evidence::Color};

const NAMES: &[&str] = &[
    "red", "orange", "yellow", "green", "teal", "cyan", "blue", "purple", "pink", "brown", "beige", "olive", "black",
    "grey", "white",
];

/// How far each channel may be from a hex colour unless a tolerance is given.
const TOLERANCE: u8 = 12;

/// A set of colours, parsed from `#2563EB`, `#2563EB~30`, `green`, `dark blue` or `hsv(90-150,40-100,30-100)`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColorRange {
    /// Within this distance of a colour in every channel.
    Near(Color, u8),
    /// All that the evidence calls by this name; "blue" takes in "dark blue" and "light blue".
    Named(String),
    /// Hue in degrees, then saturation and value in per cent. A hue range such as 340 to 20 passes through red.
    Hsv([RangeInclusive<u16>; 3]),
}

impl ColorRange {
    /// Whether `color` is in the set.
    pub fn contains(&self, color: Color) -> bool {
        match self {
            Self::Near(center, tolerance) => center.difference(color) <= *tolerance,
            Self::Named(name) => colors::name(color).ends_with(name),
            Self::Hsv([hues, saturations, values]) => {
                let hsv = Hsv::from_color(Srgb::from(color.0).into_format::<f32>());
                let whole = |value: f32| value.round() as u16;
                let hue = whole(hsv.hue.into_positive_degrees());
                let wraps = hues.start() > hues.end();
                (hues.contains(&hue) || (wraps && (hue >= *hues.start() || hue <= *hues.end())))
                    && saturations.contains(&whole(hsv.saturation * 100.0))
                    && values.contains(&whole(hsv.value * 100.0))
            }
        }
    }
}

fn parse_hsv(fields: &str) -> Option<ColorRange> {
    let range = |(field, most): (&str, u16)| {
        let (low, high) = field.split_once('-')?;
        let [low, high] =
            [low, high].map(|end| end.trim_matches([' ', '%', '°']).parse().ok().filter(|&end| end <= most));
        Some(low?..=high?).filter(|range| most == 360 || !range.is_empty())
    };
    let fields: [&str; 3] = fields.split(',').collect::<Vec<_>>().try_into().ok()?;
    let ranges: Vec<_> = fields.into_iter().zip([360, 100, 100]).map(range).collect::<Option<_>>()?;
    Some(ColorRange::Hsv(ranges.try_into().ok()?))
}

impl FromStr for ColorRange {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let text = given.trim().to_lowercase().replace("gray", "grey");
        let parsed = if NAMES.contains(&text.trim_start_matches("dark ").trim_start_matches("light ")) {
            Some(Self::Named(text))
        } else if let Some(fields) = text.strip_prefix("hsv") {
            parse_hsv(fields.trim_matches(['(', ')', ' ']))
        } else {
            let (hex, tolerance) =
                text.split_once('~').map_or((&*text, Some(TOLERANCE)), |(hex, by)| (hex, by.parse().ok()));
            let color = hex.is_ascii().then(|| hex.parse().ok()).flatten();
            color.zip(tolerance).map(|(color, tolerance)| Self::Near(color, tolerance))
        };
        parsed.ok_or_else(|| {
            invalid(format!(
                "{given:?} is not a colour: give #RRGGBB, #RRGGBB~TOLERANCE (0 to 255), hsv(0-360,0-100,0-100) with a \
                 range in each place, or one of {}",
                NAMES.join(", ")
            ))
        })
    }
}

impl fmt::Display for ColorRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Near(color, tolerance) => write!(f, "{color}~{tolerance}"),
            Self::Named(name) => f.write_str(name),
            Self::Hsv(ranges) => {
                write!(
                    f,
                    "hsv({})",
                    ranges.each_ref().map(|range| format!("{}-{}", range.start(), range.end())).join(",")
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn each_spelling_takes_in_its_colours() {
        let cases = [
            ("#16A34A", [22, 170, 80], [22, 180, 80]),
            ("16a34a~0", [22, 163, 74], [22, 163, 75]),
            ("Green", [10, 70, 20], [200, 30, 30]),
            ("hsv(340-20, 50-100%, 50-100%)", [220, 20, 40], [220, 200, 40]),
        ];
        for (text, inside, outside) in cases {
            let range: ColorRange = text.parse().unwrap();
            assert!(range.contains(Color(inside)) && !range.contains(Color(outside)), "{text}");
            assert_eq!(range.to_string().parse::<ColorRange>().unwrap(), range);
        }
    }

    #[test]
    fn a_bad_colour_gets_the_valid_ranges() {
        for text in ["", "#12", "#123456~300", "hsv(0-400,0-100,0-100)", "hsv(0-10,90-10,0-100)", "mauve", "#é1"] {
            assert!(text.parse::<ColorRange>().unwrap_err().to_string().contains("0-360,0-100,0-100"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn every_name_in_the_evidence_can_be_looked_for(rgb: [u8; 3]) {
            prop_assert!(colors::name(Color(rgb)).parse::<ColorRange>().unwrap().contains(Color(rgb)));
        }
    }
}

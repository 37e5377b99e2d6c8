//! Cuts each icon to its ink, and has the icon namer name it. `training/screens/train_icons.py` cuts them the same way.

use image::{GrayImage, Luma, RgbImage, imageops};
use rayon::prelude::*;
use rten::Model;

use super::crops::{likeliest, logits};
use crate::{
    Error,
    evidence::{Color, Rect},
    network::load,
    segment::sample::{color_at, colors_in, median_color},
};

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../models/icons.onnx");
const NAMES: &str = include_str!("../../models/icons.txt");
/// Of the namer's input, in pixels.
const SIDE: usize = 24;
/// Ink differs from the ground by this share of the most that any pixel does.
const INK_SHARE: f32 = 0.25;
/// With less contrast than this, of 255, there is no icon.
const FAINTEST: u8 = 16;
/// How far the screen model's box may fall short of the icon, in ems.
const BOX_ERROR: f32 = 0.14;
/// The least probability at which a name is given.
const SURE: f32 = 0.5;
const SURE_OF_A_SPOT: f32 = 0.75;
/// The level of a plane that stands for the ground.
const GROUND: f32 = 128.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenIcon {
    /// Around its ink.
    pub rect: Rect,
    /// One of `models/icons.txt`.
    pub name: Option<&'static str>,
    pub ground: Color,
}

/// The ink in a square: its distance from the ground, and how much lighter it is.
type Crop = Vec<u8>;

fn cut(pixels: &RgbImage, rough: Rect, em: f32) -> Option<(SeenIcon, Crop)> {
    let slack = (BOX_ERROR * em).ceil() as i32;
    let area = rough.grown(slack, slack).intersection(Rect::of_size(pixels.dimensions()));
    let points = || (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)));
    let rim = points().filter(|&point| !area.grown(-1, -1).contains_point(point));
    let ground = median_color(rim.map(|(x, y)| color_at(pixels, x, y)));
    let most = colors_in(pixels, rough).map(|color| color.difference(ground)).max().filter(|&most| most >= FAINTEST)?;
    let distance = |x: i32, y: i32| f32::from(color_at(pixels, x, y).difference(ground)) / f32::from(most);
    let has_ink = |line: Rect| {
        colors_in(pixels, line).any(|color| f32::from(color.difference(ground)) >= INK_SHARE * f32::from(most))
    };
    let inked = points().filter(|&(x, y)| rough.contains_point((x, y)) && distance(x, y) >= INK_SHARE);
    let mut rect = Rect::around(inked.map(|(x, y)| Rect::new(x, y, 1, 1)))?;
    // Ink that runs on past the rough box is the icon's. Ink beyond a gap is its neighbour's.
    for _ in 0..slack {
        let (row, column) = (Rect { height: 1, ..rect }, Rect { width: 1, ..rect });
        let sides = [
            Rect { y: rect.y - 1, ..row },
            Rect { y: rect.bottom(), ..row },
            Rect { x: rect.x - 1, ..column },
            Rect { x: rect.right(), ..column },
        ];
        rect = sides.into_iter().filter(|&side| area.contains(side) && has_ink(side)).fold(rect, Rect::union);
    }
    let side = rect.width.max(rect.height) + 2;
    let (left, top) = (rect.x - (side - rect.width) / 2, rect.y - (side - rect.height) / 2);
    let plane = |value: &dyn Fn(i32, i32) -> f32| {
        let square = GrayImage::from_fn(side as u32, side as u32, |x, y| {
            let (x, y) = (left + x as i32, top + y as i32);
            let value = if rect.grown(1, 1).contains_point((x, y)) { value(x, y) } else { 0.0 };
            Luma([(GROUND + (GROUND - 1.0) * value + 0.5) as u8])
        });
        imageops::resize(&square, SIDE as u32, SIDE as u32, imageops::FilterType::Triangle).into_raw()
    };
    let level = |color: Color| color.0.iter().map(|&channel| f32::from(channel)).sum::<f32>() / 3.0;
    let lightness = |x: i32, y: i32| (level(color_at(pixels, x, y)) - level(ground)) / f32::from(most);
    Some((SeenIcon { rect, name: None, ground }, [plane(&distance), plane(&lightness)].concat()))
}

pub(super) struct Namer(Model);

impl Namer {
    pub fn new() -> Result<Self, Error> {
        load(WEIGHTS).map(Self)
    }

    /// Each of `boxes` comes with whether it is only a drawn spot. Those are icons only if they surely have a name.
    pub fn name(&self, pixels: &RgbImage, boxes: &[(Rect, bool)], em: f32) -> Result<Vec<SeenIcon>, Error> {
        let cuts: Vec<_> =
            boxes.par_iter().filter_map(|&(rough, is_spot)| Some((cut(pixels, rough, em)?, is_spot))).collect();
        let crops: Vec<&[u8]> = cuts.iter().map(|((_, crop), _)| &crop[..]).collect();
        let planes = |crop: &[u8]| crop.iter().map(|&level| (f32::from(level) - GROUND) / (GROUND - 1.0)).collect();
        let named = |(((icon, _), is_spot), logits): (&((SeenIcon, Crop), bool), Vec<f32>)| {
            // The last class, which has no name, is every icon that is not listed.
            let (class, chance) = likeliest(&logits);
            let name = NAMES.lines().nth(class).filter(|_| chance >= if *is_spot { SURE_OF_A_SPOT } else { SURE });
            (name.is_some() || !is_spot).then_some(SeenIcon { name, ..*icon })
        };
        Ok(cuts.iter().zip(logits(&self.0, [2, SIDE, SIDE], &crops, planes)?).filter_map(named).collect())
    }
}

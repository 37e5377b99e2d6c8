//! The colours of what is not flat, by k-means in Lab.

use std::cmp::Reverse;

use palette::{FromColor, Hsv, Lab, Srgb, color_difference::EuclideanDistance};

use super::{MAIN_SHARE, Share, is_accent, lab};
use crate::evidence::Color;

const CLUSTERS: usize = 8;
const MOST_POINTS: usize = 2048;
const MOST_ROUNDS: usize = 10;

/// Clustering stops when the centres' squared movements add up to less than this.
const SETTLED: f32 = 2.0;

/// Colours closer than this in Lab pass for one.
const ALIKE: f32 = 10.0;

/// The share of the image that an accent needs: about one line of coloured text on a screen.
const ACCENT_SHARE: f32 = 0.000_15;

/// Shares out `rest`, which is part of `total` samples, among new colours and those already in `shares`.
pub(super) fn add(shares: &mut Vec<Share>, rest: &[Color], total: usize) {
    let share = |cluster: &Share| cluster.samples as f32 / total as f32;
    let mut clusters = cluster(rest);
    // Large ones first, then the most vivid, so that red text comes before its paler edges.
    clusters.sort_by_key(|it| Reverse((if share(it) >= MAIN_SHARE { it.samples } else { 0 }, it.color.chroma())));
    for cluster in clusters {
        let is_new =
            is_accent(cluster.color, shares) && !shares.iter().any(|listed| is_tint(cluster.color, listed.color));
        let stands_alone = share(&cluster) >= MAIN_SHARE || (share(&cluster) >= ACCENT_SHARE && is_new);
        let distances = shares.iter_mut().map(|listed| (lab(listed.color).distance(lab(cluster.color)), listed));
        match distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
            // A small flat patch must not lend its exact value to a large area that only resembles it.
            Some((distance, nearest)) if !stands_alone || (distance < ALIKE && nearest.samples >= cluster.samples) => {
                nearest.samples += cluster.samples;
            }
            _ => shares.push(cluster),
        }
    }
}

/// Whether `color` is `vivid` thinned with a grey.
fn is_tint(color: Color, vivid: Color) -> bool {
    let [hue, vivid_hue] = [color, vivid].map(|color| Hsv::from_color(Srgb::from(color.0).into_format::<f32>()).hue);
    vivid.chroma() > color.chroma() && (hue - vivid_hue).into_degrees().abs() < 15.0
}

fn cluster(colors: &[Color]) -> Vec<Share> {
    if colors.is_empty() {
        return Vec::new();
    }
    // A prime stride visits the colours evenly without falling into step with the image's columns.
    let count = colors.len().min(MOST_POINTS);
    let points: Vec<Lab> =
        (0..count).map(|turn| lab(colors[(turn as u64 * 1_000_003 % colors.len() as u64) as usize])).collect();
    let found = kmeans_colors::get_kmeans(CLUSTERS, MOST_ROUNDS, SETTLED, false, &points, 0);
    (found.centroids.iter().enumerate())
        .map(|(index, &centre)| Share {
            color: Color(Srgb::from_color(centre).into_format::<u8>().into()),
            samples: found.indices.iter().filter(|&&nearest| usize::from(nearest) == index).count() * colors.len()
                / count,
            exact: false,
        })
        .filter(|cluster| cluster.samples > 0)
        .collect()
}

//! The colours of what is not flat, by k-means in Lab.

use std::cmp::Reverse;

use palette::{FromColor, Lab, Srgb, color_difference::EuclideanDistance};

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
    for cluster in cluster(rest) {
        let share = cluster.samples as f32 / total as f32;
        let stands_alone = share >= MAIN_SHARE || (share >= ACCENT_SHARE && is_accent(cluster.color, shares));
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

/// Largest first.
fn cluster(colors: &[Color]) -> Vec<Share> {
    if colors.is_empty() {
        return Vec::new();
    }
    // A prime stride visits the colours evenly without falling into step with the image's columns.
    let count = colors.len().min(MOST_POINTS);
    let points: Vec<Lab> =
        (0..count).map(|turn| lab(colors[(turn as u64 * 1_000_003 % colors.len() as u64) as usize])).collect();
    let found = kmeans_colors::get_kmeans(CLUSTERS, MOST_ROUNDS, SETTLED, false, &points, 0);
    let mut clusters: Vec<Share> = (found.centroids.iter().enumerate())
        .map(|(index, &centre)| Share {
            color: Color(Srgb::from_color(centre).into_format::<u8>().into()),
            samples: found.indices.iter().filter(|&&nearest| usize::from(nearest) == index).count() * colors.len()
                / count,
            exact: false,
        })
        .filter(|cluster| cluster.samples > 0)
        .collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.samples));
    clusters
}

//! Measures the pitch of monospaced text from its ink, before it is read.
//!
//! Such text is loosely set. Narrowed, it reads as well, and takes the network a fifth less time.

use std::f32::consts::TAU;

/// The gaps between letters repeat at least this many times as strongly as chance would have them.
const LEAST_REPETITION: f32 = 8.0;
/// Han characters keep to a grid too, but a column of theirs crosses more strokes than this.
const MOST_STROKES: f32 = 1.95;
/// Columns that are enough to tell.
const MOST_COLUMNS: usize = 600;

/// The power of `signal` at a frequency in cycles per sample, by Goertzel's algorithm.
fn power(signal: &[f32], frequency: f32) -> f32 {
    let factor = 2.0 * (TAU * frequency).cos();
    let (last, before) = signal.iter().fold((0.0, 0.0), |(last, before), value| (value - before + factor * last, last));
    last * last + before * before - factor * last * before
}

/// The distance between the letters of a Latin line that keeps to a grid, in columns of `plane`, where ink is positive.
pub(super) fn pitch(plane: &[f32], columns: usize) -> Option<f32> {
    let (height, width) = (plane.len() / columns, columns.min(MOST_COLUMNS));
    if width < 5 * height || height < 7 {
        return None;
    }
    let rows = || plane.chunks(columns).map(|row| &row[..width]);
    let mut peaks = vec![0.0f32; width];
    rows().for_each(|row| peaks.iter_mut().zip(row).for_each(|(peak, &value)| *peak = peak.max(value)));
    let ink = 0.35 * peaks.iter().copied().fold(0.0, f32::max);
    let stroke_ends =
        |(row, below): (&[f32], &[f32])| row.iter().zip(below).filter(|&(&a, &b)| a > ink && b <= ink).count();
    let blank = vec![0.0; width];
    let strokes: usize = rows().zip(rows().skip(1).chain([&blank[..]])).map(stroke_ends).sum();
    if strokes as f32 >= MOST_STROKES * peaks.iter().filter(|&&peak| peak > ink).count() as f32 {
        return None;
    }
    let slopes: Vec<f32> = peaks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // Pitches are in heights, and tried half a cycle apart over the line.
    let strongest = |narrowest: f32, widest: f32| {
        let half_cycles = |pitch: f32| (2.0 * width as f32 / (pitch * height as f32)) as usize;
        let frequencies = (half_cycles(widest)..half_cycles(narrowest)).map(|count| count as f32 / (2 * width) as f32);
        frequencies.map(|frequency| (power(&slopes, frequency), frequency)).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (best, frequency) = strongest(0.48, 0.93)?;
    let is_regular = best > LEAST_REPETITION * slopes.iter().map(|slope| slope * slope).sum::<f32>();
    (is_regular && strongest(0.93, 1.4)?.0 < 0.35 * best).then_some(1.0 / frequency)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A line 14 px high of solid letters with these widths, each followed by 2 px of space.
    fn pitch_of(widths: impl Iterator<Item = usize>) -> Option<f32> {
        let row: Vec<f32> = widths.flat_map(|width| [vec![255.0; width], vec![0.0; 2]].concat()).collect();
        pitch(&row.repeat(14), row.len())
    }

    #[test]
    fn only_letters_of_one_width_have_a_pitch() {
        assert!((pitch_of([6; 30].into_iter()).unwrap() - 8.0).abs() < 0.1);
        assert_eq!(pitch_of([2, 7, 9, 3, 6, 2, 11, 6, 4, 8, 2, 2, 7, 10, 5, 3, 9, 6].into_iter()), None);
    }
}

//! Connected areas of one flat colour: backgrounds, panels, bars and fills.

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    geometry::Sets,
};

/// How far, in any channel, a pixel may stray from its surface's colour.
const TOLERANCE: u8 = 2;
/// Shorter runs, in pixels, are strokes or texture.
const SHORTEST_RUN: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub rect: Rect,
    /// The colour of its longest run.
    pub color: Color,
    /// Pixels covered, without the holes.
    pub area: i64,
    longest_run: i32,
}

/// How many pixels at the start of `row` match the first.
fn run_length(row: &[[u8; 3]]) -> usize {
    let mut length = 1;
    while length < row.len() && Color(row[length]).difference(Color(row[0])) <= TOLERANCE {
        length += 1;
        // Skip ahead while sixteen pixels each equal the one before.
        while let [Some(a), Some(b)] = [length - 1, length].map(|at| row[at..].as_flattened().first_chunk::<48>())
            && a == b
        {
            length += 16;
        }
    }
    length
}

pub(super) fn find(pixels: &RgbImage) -> Vec<Surface> {
    // A set's surface is kept at its root.
    let (mut surfaces, mut sets) = (Vec::<Surface>::new(), Sets::default());
    let (mut above, mut here) = (Vec::<(Rect, usize)>::new(), Vec::new());
    for (y, row) in pixels.as_raw().as_chunks::<3>().0.chunks(pixels.width() as usize).enumerate() {
        let (mut x, mut first_above) = (0, 0);
        while x < row.len() {
            let length = run_length(&row[x..]);
            let rect = Rect::new(x as i32, y as i32, length as i32, 1);
            let mut surface =
                Surface { rect, color: Color(row[x + length / 2]), area: length as i64, longest_run: rect.width };
            x += length;
            if length < SHORTEST_RUN.min(row.len()) {
                continue;
            }
            first_above += above[first_above..].iter().take_while(|(run, _)| run.right() <= rect.x).count();
            let mut own = None;
            for &(_, member) in above[first_above..].iter().take_while(|(run, _)| run.x < rect.right()) {
                let root = sets.root(member);
                if own != Some(root) && surfaces[root].color.difference(surface.color) <= TOLERANCE {
                    surface = merged(surfaces[root], surface);
                    sets.join(root, own.unwrap_or(root));
                    own = Some(sets.root(root));
                }
            }
            let own = own.unwrap_or_else(|| {
                surfaces.push(surface);
                sets.add()
            });
            surfaces[own] = surface;
            here.push((rect, own));
        }
        above.clear();
        std::mem::swap(&mut above, &mut here);
    }
    (0..surfaces.len()).filter(|&i| surfaces[i].area >= 16 && sets.root(i) == i).map(|i| surfaces[i]).collect()
}

fn merged(a: Surface, b: Surface) -> Surface {
    let leader = if b.longest_run > a.longest_run { b } else { a };
    Surface { rect: a.rect.union(b.rect), area: a.area + b.area, ..leader }
}

//! Blobs that may be a word or a line.

use crate::{evidence::Rect, segment::Blob};

/// Ink that is lower, in pixels, gets no second reading.
pub(super) const LOWEST_WORD: i32 = 7;

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub rect: Rect,
    pub blobs: Vec<Blob>,
    /// As `rect`, but only as high as its letters. Marks are judged against this, so that specks cannot snowball.
    pub band: Rect,
}

impl Group {
    pub fn of(blobs: Vec<Blob>) -> Self {
        let rect = Rect::around(blobs.iter().map(|blob| blob.rect)).unwrap_or_default();
        Self { rect, blobs, band: rect }
    }

    /// To be read in its own box.
    pub fn with_box(self) -> (Self, Rect) {
        let rect = self.rect;
        (self, rect)
    }

    /// One group of several, the tallest first.
    pub fn joined(parts: Vec<Self>) -> Self {
        let tallest = parts[0].band;
        let letters = parts.iter().map(|part| part.band).filter(|band| 2 * band.height >= tallest.height);
        let Rect { y, height, .. } = Rect::around(letters).unwrap_or(tallest);
        let all = Self::of(parts.into_iter().flat_map(|part| part.blobs).collect());
        Self { band: Rect { y, height, ..all.rect }, ..all }
    }

    /// The line without the few blobs that stick out above or below the rest, if that makes it clearly lower.
    pub fn trimmed(&self) -> Option<Self> {
        let total: i32 = self.blobs.iter().map(|blob| blob.rect.width).sum();
        // The least value that a fifth of the line's width reaches.
        let reached = |value: fn(Rect) -> i32| {
            let mut rects: Vec<Rect> = self.blobs.iter().map(|blob| blob.rect).collect();
            rects.sort_unstable_by_key(|&rect| value(rect));
            let mut remaining = total / 5;
            rects
                .into_iter()
                .find(|rect| {
                    remaining -= rect.width;
                    remaining < 0
                })
                .map(value)
        };
        let (top, bottom) = (reached(|rect| rect.y)?, -reached(|rect| -rect.bottom())?);
        // Descenders may be too few to reach `bottom`.
        let band =
            Rect::from_edges(self.rect.x, top - (bottom - top) / 4, self.rect.right(), bottom + (bottom - top) * 2 / 5);
        let trimmed = Self::of(self.blobs.iter().copied().filter(|blob| band.contains(blob.rect)).collect());
        let is_line = trimmed.rect.width >= 4 * trimmed.rect.height
            && trimmed.rect.height >= LOWEST_WORD
            && 2 * trimmed.rect.width > self.rect.width;
        (is_line && 100 * trimmed.rect.height <= 85 * self.rect.height).then_some(trimmed)
    }

    pub fn contrast(&self) -> i32 {
        self.blobs.iter().take(16).map(|blob| blob.contrast).max().unwrap_or(0).into()
    }

    /// Whether it has the shape of a word, as opposed to one glyph, an icon or a dash.
    pub fn is_wordlike(&self) -> bool {
        let Rect { width, height, .. } = self.rect;
        let tall_blobs = self.blobs.iter().filter(|blob| 2 * blob.rect.height > height).count();
        let busy = self.blobs.iter().map(|blob| blob.pixels).sum::<i32>() > 4 * width;
        height >= 5 && (tall_blobs >= 2 && 10 * width >= 11 * height || width >= 2 * height && busy)
    }

    /// Whether it is all dashes, underscores or squiggles.
    pub fn is_flat(&self) -> bool {
        self.blobs.iter().all(|blob| blob.rect.width >= 2 * blob.rect.height || blob.rect.height <= 2)
    }
}

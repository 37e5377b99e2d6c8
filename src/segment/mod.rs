pub(crate) struct Segments;
pub(crate) fn segment(_: &image::RgbImage) -> Segments {
    Segments
}

pub(crate) struct Scan;
pub(crate) fn scan(_: &image::RgbImage, _: &crate::segment::Segments) -> Scan {
    Scan
}

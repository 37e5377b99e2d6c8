pub(crate) fn assemble(
    _: &image::RgbImage,
    _: &crate::segment::Segments,
    _: crate::scan::Scan,
    reading: crate::ocr::Reading,
    evidence: &mut crate::Evidence,
) {
    evidence.ocr.blocks = reading.blocks;
    evidence.unread = reading.unread;
}

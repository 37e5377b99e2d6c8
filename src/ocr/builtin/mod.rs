use super::*;
pub(crate) struct Builtin;
impl Builtin {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self)
    }
}
impl OcrEngine for Builtin {
    fn name(&self) -> String {
        "builtin".into()
    }
    fn read(&self, _: &RgbImage, _: &Segments) -> Result<Reading, Error> {
        Ok(Reading::default())
    }
}

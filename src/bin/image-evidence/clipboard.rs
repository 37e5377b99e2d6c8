//! The image on the system's clipboard.

use arboard::Clipboard;
use image_evidence::{Error, ErrorKind, Picture, image::RgbaImage, tools::Caller};

/// The copied image. A copied file comes first, since macOS offers its icon as the image.
pub fn load() -> Result<Picture, Error> {
    let mut clipboard = Clipboard::new().map_err(explain)?;
    if let Some(file) = clipboard.get().file_list().unwrap_or_default().first() {
        return (Caller::default().load)(file);
    }
    let image = clipboard.get_image().map_err(explain)?;
    let pixels = RgbaImage::from_raw(image.width as u32, image.height as u32, image.bytes.into_owned());
    Picture::from_image(pixels.ok_or_else(|| explain(arboard::Error::ConversionFailure))?.into())
}

fn explain(error: arboard::Error) -> Error {
    match error {
        arboard::Error::ContentNotAvailable => Error::new(ErrorKind::NotFound, "the clipboard holds no image"),
        other => Error::new(ErrorKind::Io, format!("the clipboard cannot be read: {other}")),
    }
}

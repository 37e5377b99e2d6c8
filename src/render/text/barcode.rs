//! A barcode as one line.

use super::escape;
use crate::evidence::{Barcode, BarcodeKind};

pub(super) fn line(code: &Barcode) -> String {
    let kind = match code.kind {
        BarcodeKind::Qr => "QR code",
    };
    format!("«{kind} {}» {}", code.rect, escape::content(&code.text))
}

//! Text that is not quite UTF-8.

use std::borrow::Cow;

/// Reads bytes that are not UTF-8 as Windows-1252. Unlike a replacement character, that keeps
/// different names different, and is right for most files that went through an old editor.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len() + 8);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&yore::code_pages::CP1252.decode(chunk.invalid()));
    }
    text.into()
}

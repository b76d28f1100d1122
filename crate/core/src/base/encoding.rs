//! Bytes to text. Text is UTF-8, unless a byte order mark says that it is UTF-16.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// `source` without its byte order mark, and in UTF-8 if that mark is UTF-16's. Other bytes pass unchanged.
pub fn utf8_reader<R: Read>(source: R) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// All that [`utf8_reader`] makes of `bytes`.
pub fn utf8_bytes(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    utf8_reader(bytes).read_to_end(&mut text)?;
    Ok(text)
}

/// `bytes` as a string. A byte that is not UTF-8 becomes an escape such as `\xe9`, so that names which
/// differ in such bytes stay apart.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len() + 8);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text.into()
}

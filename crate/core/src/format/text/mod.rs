//! The one layer between text as people keep it and the readers, which see clean lines.

mod lines;
mod litter;
mod margin;
mod prose;
mod skipped;
pub mod source;
mod utf16;
mod wrapping;

pub use self::lines::{Line, Lines, clean};
pub use self::litter::Litter;
pub use self::margin::{leading_number, without_margin};
pub use self::prose::Prose;
pub use self::skipped::Skipped;
pub use self::wrapping::{has_callee, is_wrapping};
use super::Head;
use super::stream::Stream;
use crate::problem::Result;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Drops a byte order mark, and turns UTF-16 into UTF-8. Says whether the stream was changed.
pub fn to_utf8(mut stream: Stream<'_>, block_size: usize) -> Result<(Stream<'_>, bool)> {
    let start = stream.peek(64)?;
    if start.starts_with(BYTE_ORDER_MARK) {
        stream.advance(BYTE_ORDER_MARK.len());
        return Ok((stream, true));
    }
    Ok(match utf16::byte_order(start) {
        Some(order) => (Stream::new(utf16::Decoder::new(stream, order), block_size), true),
        None => (stream, false),
    })
}

impl<'a> Head<'a> {
    /// Whether it could be text: no zero byte, and few controls.
    pub fn is_text(&self) -> bool {
        let start = &self.bytes[..self.bytes.len().min(4096)];
        let controls =
            start.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\r\x0c\x1b".contains(&byte)).count();
        !start.contains(&0) && controls * 20 <= start.len()
    }

    /// Whether the lines that `is_data` accepts are a profile, perhaps among other text, and more than
    /// a short quotation in a document.
    pub fn is_made_of(&self, is_data: impl Fn(&[u8]) -> bool) -> bool {
        if !self.is_text() {
            return false;
        }
        let (mut data, mut all) = (0, 0);
        for line in self.lines().filter(|line| !line.is_empty()) {
            (data, all) = (data + usize::from(is_data(line)), all + 1);
        }
        match data {
            0 => false,
            1..4 => data * 3 >= all,
            4..12 => data * 10 >= all,
            _ => true,
        }
    }

    /// Its whole lines, as [`Lines`] would give their text.
    pub fn lines(&self) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        let newline = lines::newline_of(self.bytes);
        let end =
            if self.whole { self.bytes.len() } else { memchr::memrchr(newline, self.bytes).unwrap_or(0) };
        self.bytes[..end]
            .split(move |&byte| byte == newline)
            .map(lines::clean)
            .filter(|line| !wrapping::is_wrapping(line))
    }
}

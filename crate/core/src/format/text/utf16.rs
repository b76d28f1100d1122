//! UTF-16 as UTF-8. A general decoder would bring the tables of every other encoding into the page.

use std::io::{self, BufRead, Read};

/// Turns two bytes into a code unit.
pub type ByteOrder = fn([u8; 2]) -> u16;

/// The order of text that begins with `start`, by its mark or else by the zero beside each ASCII character.
pub fn byte_order(start: &[u8]) -> Option<ByteOrder> {
    let fits = |order: &ByteOrder| {
        let units: Vec<_> = start.as_chunks().0.iter().copied().map(order).collect();
        let is_plain = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let plain = units.iter().filter(|&&unit| u8::try_from(unit).is_ok_and(is_plain)).count();
        units.first() == Some(&MARK) || (plain >= 4 && plain * 4 >= units.len() * 3 && !units.contains(&0))
    };
    [u16::from_le_bytes, u16::from_be_bytes].into_iter().find(fits)
}

const MARK: u16 = 0xfeff;

pub struct Decoder<R> {
    source: R,
    order: ByteOrder,
    /// Half a unit or half a surrogate pair may wait here for its rest.
    raw: Vec<u8>,
    text: io::Cursor<String>,
    has_begun: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(source: R, order: ByteOrder) -> Self {
        Self { source, order, raw: Vec::new(), text: io::Cursor::default(), has_begun: false }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.text.fill_buf()?.is_empty() {
            let room = into.len().max(8) as u64;
            let has_ended = (self.source.by_ref().take(room).read_to_end(&mut self.raw)? as u64) < room;
            let mut units: Vec<_> = self.raw.as_chunks().0.iter().copied().map(self.order).collect();
            units.pop_if(|unit| !has_ended && (0xd800..0xdc00).contains(unit));
            self.raw.drain(..units.len() * 2);
            let is_marked = !std::mem::replace(&mut self.has_begun, true) && units.first() == Some(&MARK);
            self.text = io::Cursor::new(String::from_utf16_lossy(&units[usize::from(is_marked)..]));
        }
        self.text.read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_may_lie_across_two_reads() {
        let text = "a🔥größe🔥🔥\n".repeat(5);
        let bytes: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for size in 1..14 {
            let decoder = Decoder::new(&bytes[..], byte_order(&bytes).unwrap());
            let decoded: Vec<_> = io::BufReader::with_capacity(size, decoder).bytes().flatten().collect();
            assert_eq!(String::from_utf8_lossy(&decoded), text, "reads of {size}");
        }
    }
}

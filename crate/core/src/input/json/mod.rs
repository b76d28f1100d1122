//! JSON pulled from a stream, a value at a time.
//!
//! On a stream, serde_json takes about 3 times as long to pull the same fields from a `.cpuprofile`, and 1.8
//! times from a speedscope file. It also recurses into nested values and passes fractions through floats,
//! and a profile can afford neither.
//!
//! The grammar is that of RFC 8259, and skipped values are held to it too. There are two allowances: a
//! no-break space is a blank, and a string may hold any byte but a line end, as names in other formats may.

mod documents;
mod loose;
mod numbers;
mod skip;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;
use std::io::BufRead;

use hashbrown::HashMap;

pub use self::documents::{for_each_document, for_each_document_or_list};
use self::numbers::{is_number, is_whole_number};
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result, excerpt};
use crate::base::tuning::{repeat, same_bytes};
use crate::input::Stream;
use crate::input::decimal::Decimal;

/// A key up to this long needs no allocation.
const KEY_BYTES: usize = 16;

/// A member's name, copied out of the stream.
pub struct Key(KeyBytes);

enum KeyBytes {
    Short { bytes: [u8; KEY_BYTES], length: usize },
    Long(Box<[u8]>),
}

impl Key {
    fn new(text: &[u8]) -> Self {
        if text.len() > KEY_BYTES {
            return Self(KeyBytes::Long(text.into()));
        }
        let mut bytes = [0; KEY_BYTES];
        bytes[..text.len()].copy_from_slice(text);
        Self(KeyBytes::Short {
            bytes,
            length: text.len(),
        })
    }

    /// The whole name, with its escapes resolved. It need not be UTF-8.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            KeyBytes::Short { bytes, length } => &bytes[..*length],
            KeyBytes::Long(bytes) => bytes,
        }
    }
}

#[derive(Clone, Copy)]
enum Container {
    Array,
    Object,
}

/// A position in a JSON document. The caller says what it expects there, and must read or skip every value.
pub struct Json<'s, 'a> {
    stream: &'s mut Stream<'a>,
    /// Whether the innermost open array or object already has an item.
    needs_comma: bool,
    /// The last string that could not be lent straight out of the stream.
    unescaped: Vec<u8>,
    /// The containers that [`Self::skip`] is inside, outermost first. It is a field so that its memory is reused.
    skipping: Vec<Container>,
}

impl<'s, 'a> Json<'s, 'a> {
    fn new(stream: &'s mut Stream<'a>) -> Self {
        Self {
            stream,
            needs_comma: false,
            unescaped: Vec::new(),
            skipping: Vec::new(),
        }
    }

    /// The position in an array of a `stream` that has just passed one of its items.
    #[inline]
    pub(super) fn after_item(stream: &'s mut Stream<'a>) -> Self {
        Self {
            needs_comma: true,
            ..Self::new(stream)
        }
    }

    /// The offset in the text of the next unread byte.
    pub fn position(&self) -> u64 {
        self.stream.position()
    }

    /// The most bytes that are read at a time.
    pub(super) fn block_size(&self) -> usize {
        self.stream.block_size()
    }

    /// Passes over bytes until `find` finds one, and gives it, unread.
    fn skip_while(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> Result<Option<u8>> {
        while let bytes @ [_, ..] = self.stream.fill_buf()? {
            let found = find(bytes).map(|at| (at, bytes[at]));
            let length = bytes.len();
            self.stream.consume(found.map_or(length, |(at, _)| at));
            if let Some((_, byte)) = found {
                return Ok(Some(byte));
            }
        }
        Ok(None)
    }

    /// Passes over no-break spaces and the bytes that `is_blank` accepts, and gives the next byte, unread.
    fn skip_blanks(&mut self, is_blank: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        loop {
            let byte = self.skip_while(|bytes| bytes.iter().position(|&byte| !is_blank(byte)))?;
            // Web pages indent with no-break spaces.
            if byte != Some(0xc2) || self.stream.peek(2)? != "\u{a0}".as_bytes() {
                return Ok(byte);
            }
            self.stream.consume(2);
        }
    }

    /// The first byte of what comes next.
    #[inline]
    pub fn peek(&mut self) -> Result<u8> {
        match *self.stream.buffered() {
            [byte @ b'!'..=b'~', ..] => Ok(byte),
            // Python writes a blank after each comma and colon.
            [b' ' | b'\n', byte @ b'!'..=b'~', ..] => {
                self.stream.consume(1);
                Ok(byte)
            }
            _ => self.skip_blanks(is_blank)?.ok_or_else(|| self.truncated()),
        }
    }

    #[inline]
    fn expect(&mut self, byte: u8, what: &str) -> Result<()> {
        if self.peek()? != byte {
            return Err(self.expected(what));
        }
        self.stream.consume(1);
        Ok(())
    }

    /// Enters an object, whose members [`Self::next_key`] then gives.
    #[inline]
    pub fn object(&mut self) -> Result<()> {
        self.needs_comma = false;
        self.expect(b'{', "an object")
    }

    /// Enters an array, whose items [`Self::next_item`] then finds.
    #[inline]
    pub fn array(&mut self) -> Result<()> {
        self.needs_comma = false;
        self.expect(b'[', "an array")
    }

    #[inline]
    fn next_before(&mut self, closing: u8) -> Result<bool> {
        let needs_comma = std::mem::replace(&mut self.needs_comma, true);
        if self.peek()? == closing {
            self.stream.consume(1);
            return Ok(false);
        }
        if needs_comma {
            self.expect(b',', "a comma")?;
        }
        Ok(true)
    }

    /// Whether another item follows. If not, the array has been left.
    #[inline(always)]
    pub fn next_item(&mut self) -> Result<bool> {
        if self.needs_comma && self.stream.buffered().first() == Some(&b',') {
            self.stream.consume(1);
            return Ok(true);
        }
        self.next_before(b']')
    }

    /// The key of the next member. If there is none, the object has been left.
    #[inline]
    pub fn next_key(&mut self) -> Result<Option<Key>> {
        self.compact_key()
            .map_or_else(|| self.any_key(), |key| Ok(Some(key)))
    }

    /// Reads `,"key":` or `, "key":` with no escape, as programs write it; `None` leaves anything else unread.
    #[inline(always)]
    fn compact_key(&mut self) -> Option<Key> {
        let near: &[u8; KEY_BYTES + 3] = self.stream.buffered().first_chunk()?;
        let rest = if self.needs_comma {
            near.strip_prefix(b",\"").or_else(|| near.strip_prefix(b", \""))
        } else {
            near.strip_prefix(b"\"")
        }?;
        let bytes: [u8; KEY_BYTES] = *rest.first_chunk()?;
        let length = bytes
            .iter()
            .position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
        let taken = near.len() - rest[length..].strip_prefix(b"\":")?.len();
        self.stream.consume(taken);
        self.needs_comma = true;
        Some(Key(KeyBytes::Short { bytes, length }))
    }

    fn any_key(&mut self) -> Result<Option<Key>> {
        if !self.next_before(b'}')? {
            return Ok(None);
        }
        let key = Key::new(self.string()?);
        self.expect(b':', "a colon")?;
        Ok(Some(key))
    }

    /// Reads an array, with a call of `item` for each item.
    #[inline]
    pub fn each_item(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.array()?;
        while self.next_item()? {
            item(self)?;
        }
        Ok(())
    }

    /// Reads an array as [`Self::each_item`] does, for one that may make up much of a file.
    #[inline]
    pub fn each_of_many(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.array()?;
        repeat(|| {
            if self.next_item()? {
                item(self).map(|()| true)
            } else {
                Ok(false)
            }
        })
    }

    /// Reads an object. `member` reads or skips each value; those that are `null` count as absent.
    #[inline]
    pub fn each_member(&mut self, mut member: impl FnMut(&mut Self, &[u8]) -> Result<()>) -> Result<()> {
        self.object()?;
        while let Some(key) = self.next_key()? {
            if self.peek()? == b'n' {
                self.skip()?
            } else {
                member(self, key.bytes())?
            }
        }
        Ok(())
    }

    /// Reads an object with `read`, unless one with the same text was read before. Only short objects
    /// with no other inside are remembered.
    #[inline]
    pub fn remembered<T: Copy>(
        &mut self,
        known: &mut HashMap<Box<[u8]>, T>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.peek()?;
        let start = self.stream.peek(4 << 10)?;
        let text = &start[..memchr::memchr(b'}', start).map_or(0, |end| end + 1)];
        let hash = known.hasher().hash_one(text);
        if let Some((_, &value)) = known.raw_entry().from_hash(hash, |known| same_bytes(known, text)) {
            let length = text.len();
            self.stream.consume(length);
            return Ok(value);
        }
        let text = Box::<[u8]>::from(text);
        let position = self.stream.position();
        let value = read(self)?;
        if self.stream.position() - position == text.len() as u64 {
            known.insert(text, value);
        }
        Ok(value)
    }

    /// Reads a string and gives its bytes, which need not be UTF-8.
    #[inline]
    pub fn string(&mut self) -> Result<&[u8]> {
        if self.peek()? != b'"' {
            return Err(self.expected("a string"));
        }
        let rest = &self.stream.buffered()[1..];
        match memchr::memchr3(b'"', b'\\', b'\n', rest) {
            Some(end) if rest[end] == b'"' => Ok(&self.stream.advance(end + 2)[1..=end]),
            _ => self.awkward_string(),
        }
    }

    /// Reads a string that has escapes, or that is not all in the buffer.
    #[cold]
    fn awkward_string(&mut self) -> Result<&[u8]> {
        let mut length = 1;
        loop {
            if length > limits::LINE_BYTES {
                return Err(limits::exceeded("a string", limits::LINE_BYTES >> 20, "MiB"));
            }
            if self.stream.peek(length + 1)?.len() <= length {
                return Err(self.truncated());
            }
            let rest = &self.stream.buffered()[length..];
            match memchr::memchr3(b'"', b'\\', b'\n', rest).map(|at| (at, rest[at])) {
                Some((at, b'"')) => {
                    length += at + 1;
                    break;
                }
                Some((at, b'\\')) => length += at + 2,
                Some(_) => return Err(self.expected("a string that ends on its line")),
                None => length += rest.len(),
            }
        }
        // Asked for bytes, serde_json takes the lone surrogates that JavaScript allows.
        let text = serde_json::from_slice::<serde_bytes::ByteBuf>(&self.stream.buffered()[..length]);
        self.unescaped = text
            .map_err(|_| self.expected("a string with valid escapes"))?
            .into_vec();
        self.stream.consume(length);
        Ok(&self.unescaped)
    }

    /// The length of the number or word that comes next, which is then all in the buffer.
    fn word_length(&mut self) -> Result<usize> {
        const LONGEST: usize = 1024;
        self.peek()?;
        let start = self.stream.peek(LONGEST)?;
        let is_of_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.');
        match start.iter().position(|byte| !is_of_word(byte)) {
            Some(length) => Ok(length),
            None if start.len() < LONGEST => Err(self.truncated()),
            None => Ok(0),
        }
    }

    /// Reads a number without passing it through a float.
    pub fn decimal(&mut self) -> Result<Decimal> {
        let length = self.word_length()?;
        let word = &self.stream.buffered()[..length];
        let number = if is_number(word) {
            Decimal::parse(word)
        } else {
            None
        };
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.stream.consume(length);
        Ok(number)
    }

    /// Reads a number that must be whole and fit in 64 bits, however it is written.
    #[inline(always)]
    pub fn integer(&mut self) -> Result<i64> {
        self.plain_integer().map_or_else(|| self.any_integer(), Ok)
    }

    fn any_integer(&mut self) -> Result<i64> {
        let number = self.decimal()?;
        let whole = i64::try_from(number.digits).ok().filter(|_| number.decimals == 0);
        whole
            .ok_or_else(|| self.problem("found a fraction, or too large a number, where a whole one belongs"))
    }

    /// Reads a number that must fit in 64 bits, to the nearest whole one.
    #[inline(always)]
    pub fn rounded_integer(&mut self) -> Result<i64> {
        self.plain_integer().map_or_else(|| self.any_rounded(), Ok)
    }

    fn any_rounded(&mut self) -> Result<i64> {
        let number = self.decimal()?;
        let whole = Decimal::new(number.digits, -i64::from(number.decimals), 0).digits;
        i64::try_from(whole).map_err(|_| self.problem("found too large a number"))
    }

    /// Reads a few digits with nothing around them, as programs write a count; `None` leaves all else unread.
    #[inline(always)]
    fn plain_integer(&mut self) -> Option<i64> {
        let mut number = 0;
        let bytes = self.stream.buffered();
        for (length, &byte) in bytes.iter().take(18).enumerate() {
            match byte {
                b'0'..=b'9' => number = number * 10 + i64::from(byte - b'0'),
                b',' | b']' | b'}' if is_whole_number(&bytes[..length]) => {
                    self.stream.consume(length);
                    return Some(number);
                }
                _ => break,
            }
        }
        None
    }

    /// A problem that says `what` is wrong at the place that has been reached.
    pub fn problem(&self, what: impl Into<String>) -> Problem {
        Problem::new(what)
            .at(Place::Byte(self.stream.position()))
            .remedy(SAVE_AGAIN)
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Problem {
        let found = excerpt(&decode(self.stream.peek(40).unwrap_or_default()));
        self.problem(format!("the JSON is damaged: expected {what}"))
            .examples([found])
    }

    #[cold]
    fn truncated(&self) -> Problem {
        Problem::new("the JSON is truncated")
            .of_kind(Kind::Truncated)
            .remedy(SAVE_AGAIN)
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// Outside a document, padding and DOS's end mark count as blanks too.
fn is_blank_or_control(byte: u8) -> bool {
    byte <= b' '
}

fn first_line(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())]
}

/// The remedy for JSON that is cut or damaged.
pub const SAVE_AGAIN: &str = "Save the profile again, and copy it as a file.";

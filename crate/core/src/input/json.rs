//! JSON pulled from a stream, a value at a time.
//!
//! serde_json is quick only on a document that is whole in memory, recurses into nested values, and
//! passes fractions through floats. A profile can afford none of those.

use std::hash::BuildHasher;
use std::io::BufRead;

use hashbrown::HashMap;

use super::paste::after_joint;
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result, excerpt};
use crate::base::tuning::{repeat, same_bytes};
use crate::input::decimal::Decimal;
use crate::input::{Head, Stream};
use crate::profile::Builder;

/// The longest key that any reader asks for fits.
const KEY_BYTES: usize = 16;

/// A member's name, copied out of the stream; empty if it is too long to be of interest.
#[derive(Default)]
pub struct Key {
    bytes: [u8; KEY_BYTES],
    length: usize,
}

impl Key {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

pub struct Json<'s, 'a> {
    stream: &'s mut Stream<'a>,
    /// The innermost open array or object already has an item.
    needs_comma: bool,
    unescaped: Vec<u8>,
}

/// Calls `read` at the start of each object that begins a line, so that joined files add up. Other
/// lines are what came with a pasted file.
pub fn for_each_document(
    stream: &mut Stream,
    builder: &mut Builder,
    mut read: impl FnMut(&mut Json, &mut Builder) -> Result<()>,
) -> Result<()> {
    let (mut json, mut skipped, mut found) = (Json::new(stream), Vec::new(), false);
    while json.skip_text(&mut skipped)? {
        found = true;
        read(&mut json, builder)?;
    }
    if !found {
        return Err(Problem::new("this is not a JSON object").of_kind(Kind::Unknown).examples(skipped));
    }
    if !skipped.is_empty() {
        builder.notice(Problem::new("the text around the JSON was skipped").examples(skipped));
    }
    Ok(())
}

impl Head<'_> {
    /// Whether the outermost object, as far as it is in view, has a member of one of these names.
    pub fn has_json_key(&self, keys: &[&str]) -> bool {
        let search = || -> Result<bool> {
            let mut stream = Stream::new(self.bytes, 4 << 10);
            let mut json = Json::new(&mut stream);
            json.skip_text(&mut Vec::new())?;
            json.object()?;
            while let Some(key) = json.next_key()? {
                if keys.iter().any(|known| known.as_bytes() == key.bytes()) {
                    return Ok(true);
                }
                json.skip()?;
            }
            Ok(false)
        };
        self.is_text()
            && keys.iter().any(|key| self.contains(&format!("\"{key}\"")))
            && search().unwrap_or(false)
    }
}

impl<'s, 'a> Json<'s, 'a> {
    fn new(stream: &'s mut Stream<'a>) -> Self {
        Self { stream, needs_comma: false, unescaped: Vec::new() }
    }

    /// Goes to the next object that begins a line; false if there is none.
    fn skip_text(&mut self, examples: &mut Vec<String>) -> Result<bool> {
        while self.skip_blanks()?.is_some() {
            let start = self.stream.peek(256)?;
            if let joint @ 1.. = start.len() - after_joint(start).len() {
                self.stream.consume(joint);
                continue;
            }
            if start[0] == b'{' && matches!(start[1..].trim_ascii_start(), [] | [b'"' | b'}' | 0xc2, ..]) {
                return Ok(true);
            }
            let line = start[..memchr::memchr2(b'\n', b'\r', start).unwrap_or(start.len())].trim_ascii_end();
            if examples.len() < 3 {
                examples.push(excerpt(&decode(line)));
            }
            self.skip_while(|bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
        }
        Ok(false)
    }

    /// Passes over bytes until `find` finds one, and gives it, unread.
    fn skip_while(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> Result<Option<u8>> {
        while let bytes @ [_, ..] = self.stream.fill_buf()? {
            let (found, length) = (find(bytes).map(|at| (at, bytes[at])), bytes.len());
            self.stream.consume(found.map_or(length, |(at, _)| at));
            if let Some((_, byte)) = found {
                return Ok(Some(byte));
            }
        }
        Ok(None)
    }

    fn skip_blanks(&mut self) -> Result<Option<u8>> {
        loop {
            let byte = self.skip_while(|bytes| bytes.iter().position(|&byte| byte > b' '))?;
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
        match self.stream.buffered().first() {
            Some(&byte @ b'!'..=b'~') => Ok(byte),
            _ => self.skip_blanks()?.ok_or_else(|| self.truncated()),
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
    #[inline]
    pub fn next_item(&mut self) -> Result<bool> {
        self.next_before(b']')
    }

    /// The key of the next member. If there is none, the object has been left.
    #[inline]
    pub fn next_key(&mut self) -> Result<Option<Key>> {
        self.compact_key().map_or_else(|| self.any_key(), |key| Ok(Some(key)))
    }

    /// `,"key":` with no blank or escape, as programs write it.
    #[inline(always)]
    fn compact_key(&mut self) -> Option<Key> {
        let near: &[u8; KEY_BYTES + 3] = self.stream.buffered().first_chunk()?;
        let rest = if self.needs_comma { near.strip_prefix(b",\"") } else { near.strip_prefix(b"\"") }?;
        let bytes: [u8; KEY_BYTES] = *rest.first_chunk()?;
        let length = bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
        let taken = near.len() - rest[length..].strip_prefix(b"\":")?.len();
        self.stream.consume(taken);
        self.needs_comma = true;
        Some(Key { bytes, length })
    }

    fn any_key(&mut self) -> Result<Option<Key>> {
        if !self.next_before(b'}')? {
            return Ok(None);
        }
        let (text, mut key) = (self.string()?, Key::default());
        if let Some(bytes) = key.bytes.get_mut(..text.len()) {
            bytes.copy_from_slice(text);
            key.length = text.len();
        }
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

    /// The same, for an array that may make up much of a file.
    #[inline]
    pub fn each_of_many(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.array()?;
        repeat(|| if self.next_item()? { item(self).map(|()| true) } else { Ok(false) })
    }

    /// Reads an object. `member` reads or skips each value; those that are `null` count as absent.
    #[inline]
    pub fn each_member(&mut self, mut member: impl FnMut(&mut Self, &[u8]) -> Result<()>) -> Result<()> {
        self.object()?;
        while let Some(key) = self.next_key()? {
            if self.peek()? == b'n' { self.skip()? } else { member(self, key.bytes())? }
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
        let (text, position) = (Box::<[u8]>::from(text), self.stream.position());
        let value = read(self)?;
        if self.stream.position() - position == text.len() as u64 {
            known.insert(text, value);
        }
        Ok(value)
    }

    /// A string's bytes, which need not be UTF-8.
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

    /// One with escapes, or one that is not all in the buffer.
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
                Some((at, b'"')) => break length += at + 1,
                Some((at, b'\\')) => length += at + 2,
                Some(_) => return Err(self.expected("a string that ends on its line")),
                None => length += rest.len(),
            }
        }
        // Asked for bytes, serde_json takes the lone surrogates that JavaScript allows.
        let text = serde_json::from_slice::<serde_bytes::ByteBuf>(&self.stream.buffered()[..length]);
        self.unescaped = text.map_err(|_| self.expected("a string with valid escapes"))?.into_vec();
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

    pub fn decimal(&mut self) -> Result<Decimal> {
        let length = self.word_length()?;
        let number =
            Decimal::parse(&self.stream.buffered()[..length]).ok_or_else(|| self.expected("a number"))?;
        self.stream.consume(length);
        Ok(number)
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i64> {
        let mut number = 0;
        for (length, &byte) in self.stream.buffered().iter().take(18).enumerate() {
            match byte {
                b'0'..=b'9' => number = number * 10 + i64::from(byte - b'0'),
                b',' | b']' | b'}' if length > 0 => {
                    self.stream.consume(length);
                    return Ok(number);
                }
                _ => break,
            }
        }
        let number = self.decimal()?;
        let whole = i64::try_from(number.digits).ok().filter(|_| number.decimals == 0);
        whole
            .ok_or_else(|| self.problem("found a fraction, or too large a number, where a whole one belongs"))
    }

    /// Passes over a value of any depth. Only its strings and brackets are looked at.
    pub fn skip(&mut self) -> Result<()> {
        let mut depth = 0u64;
        loop {
            match self.peek()? {
                b'"' => _ = self.string()?,
                b'{' | b'[' => (depth, _) = (depth + 1, self.stream.advance(1)),
                b'}' | b']' if depth > 0 => (depth, _) = (depth - 1, self.stream.advance(1)),
                _ if depth > 0 => {
                    _ = self.skip_while(|bytes| bytes.iter().position(|byte| b"\"{}[]".contains(byte)))?
                }
                _ => match self.word_length()? {
                    0 => return Err(self.expected("a value")),
                    length => self.stream.consume(length),
                },
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Something wrong at the place that has been reached.
    pub fn problem(&self, what: impl Into<String>) -> Problem {
        Problem::new(what).at(Place::Byte(self.stream.position())).remedy(SAVE_AGAIN)
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Problem {
        let found = excerpt(&decode(self.stream.peek(40).unwrap_or_default()));
        self.problem(format!("the JSON is damaged: expected {what}")).examples([found])
    }

    #[cold]
    fn truncated(&self) -> Problem {
        Problem::new("the JSON is truncated").of_kind(Kind::Truncated).remedy(SAVE_AGAIN)
    }
}

pub const SAVE_AGAIN: &str = "Save the profile again, and copy it as a file.";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_outermost_keys_are_seen() {
        for (case, text, expected) in [
            ("after other members", r#"{"a": [1, {"b": "]\"}"}], "c": null, "key": 1}"#, true),
            ("after a prompt and a fence", "$ cat {a,b}\n```json\n{\n\u{a0}\"key\":", true),
            ("not in a nested object", r#"{"a": {"key": 1}}"#, false),
            ("not as a value", r#"{"a": "key"}"#, false),
            ("not in code", r#"x = {"key": 1}"#, false),
        ] {
            assert_eq!(
                Head { bytes: text.as_bytes(), whole: true }.has_json_key(&["key"]),
                expected,
                "{case}"
            );
        }
    }
}

//! JFR's numbers and strings.

use std::borrow::Cow;

use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result};

/// The most bytes of a number.
pub const NUMBER_BYTES: usize = 9;

/// The bytes of an event that have not been read yet.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

/// A string as an event has it.
pub enum Text<'a> {
    /// The string is here. A null one is empty.
    Here(Cow<'a, str>),
    /// The string is in the pool of strings, under this key.
    Pooled(u64),
}

/// The bytes that say how a string is written.
mod encoding {
    pub const NULL: u8 = 0;
    pub const EMPTY: u8 = 1;
    pub const POOLED: u8 = 2;
    pub const UTF8: u8 = 3;
    pub const UTF16: u8 = 4;
    pub const LATIN1: u8 = 5;
}

impl<'a> Bytes<'a> {
    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or_else(past_end)
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(past_end)
    }

    /// Reads LEB128 in which a ninth byte gives all its bits. A negative number is its pattern of bits.
    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.byte()?) << 56)
    }

    /// Reads how many things follow. Each takes at least a byte.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = usize::try_from(self.number()?).ok();
        count.filter(|&count| count <= self.0.len()).ok_or_else(past_end)
    }

    pub fn skip_numbers(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    pub fn text(&mut self) -> Result<Text<'a>> {
        let text = match self.byte()? {
            encoding::NULL | encoding::EMPTY => "".into(),
            encoding::POOLED => return self.number().map(Text::Pooled),
            encoding::UTF8 => decode(self.counted()?),
            encoding::LATIN1 => self.counted()?.iter().copied().map(char::from).collect(),
            encoding::UTF16 => {
                let units = (0..self.count()?).map(|_| self.number().map(|unit| unit as u16));
                String::from_utf16_lossy(&units.collect::<Result<Vec<_>>>()?).into()
            }
            _ => return Err(unknown_encoding()),
        };
        Ok(Text::Here(text))
    }

    pub fn skip_text(&mut self) -> Result<()> {
        match self.byte()? {
            encoding::NULL | encoding::EMPTY => Ok(()),
            encoding::POOLED => self.skip_numbers(1),
            encoding::UTF8 | encoding::LATIN1 => self.counted().map(drop),
            encoding::UTF16 => self.count().and_then(|units| self.skip_numbers(units)),
            _ => Err(unknown_encoding()),
        }
    }

    fn counted(&mut self) -> Result<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }
}

/// The error for a recording in which `what` is wrong.
#[cold]
pub fn damaged(what: &str) -> Problem {
    Problem::new(format!("the recording is damaged: {what}"))
        .remedy("Copy it again as a binary file. `jfr disassemble` splits it into chunks, of which some may be sound.")
}

#[cold]
fn past_end() -> Problem {
    damaged("an event's fields do not fit in its size")
}

#[cold]
fn unknown_encoding() -> Problem {
    damaged("a string has an unknown encoding")
}

//! The objects of Python's marshal format that a profile is made of.
//!
//! The shape is fixed, so the reader says what it expects next, and nothing recurses deeper than that shape.

use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::input::Stream;
use crate::profile::{Builder, StringId};

/// The bit of a tag that gives its object the next index, by which later ones refer to it.
const IS_REFERRED_TO: u8 = 0x80;
const NANOSECONDS: i64 = 1_000_000_000;

/// What tells one function from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub file: StringId,
    pub line: u32,
    pub name: StringId,
}

/// What is known of the calls from one caller.
#[derive(Clone, Copy)]
pub struct Calls {
    pub count: u64,
    /// The callee's total in those calls, in nanoseconds. The module `profile` does not give it.
    pub total: Option<i64>,
}

#[derive(Clone, Copy)]
enum Object {
    Integer(i64),
    Float(f64),
    Text(StringId),
    Key(Key),
    Calls(Calls),
    /// A dictionary has begun, whose keys and values follow.
    Dictionary,
    /// The dictionary has ended.
    End,
    /// A tuple of so many items has begun. It may have an index, which is to stand for what they make.
    Tuple(usize, Option<usize>),
    /// What an index stands for where no reference to it is expected.
    Other,
}

/// A position in marshalled data.
pub struct Marshal<'s, 'a> {
    stream: &'s mut Stream<'a>,
    builder: &'s mut Builder,
    indexed: Vec<Object>,
    /// The strings that Python 2 has interned, which have indexes of their own.
    interned: Vec<StringId>,
    /// Where the last object began.
    start: u64,
}

impl<'s, 'a> Marshal<'s, 'a> {
    /// The start of `stream`. Its strings go to `builder`.
    pub fn new(stream: &'s mut Stream<'a>, builder: &'s mut Builder) -> Self {
        Self {
            stream,
            builder,
            indexed: Vec::new(),
            interned: Vec::new(),
            start: 0,
        }
    }

    /// Enters a dictionary, whose keys [`Self::next_key`] then gives.
    pub fn dictionary(&mut self) -> Result<()> {
        match self.object()? {
            Object::Dictionary => Ok(()),
            _ => Err(self.unexpected("a dictionary")),
        }
    }

    /// The next key of a dictionary. If there is none, the dictionary has been left.
    pub fn next_key(&mut self) -> Result<Option<Key>> {
        match self.object()? {
            Object::End => Ok(None),
            Object::Key(key) => Ok(Some(key)),
            Object::Tuple(3, index) => {
                let key = Key {
                    file: self.text()?,
                    line: self.integer()?.try_into().unwrap_or(0),
                    name: self.text()?,
                };
                self.define(index, Object::Key(key));
                Ok(Some(key))
            }
            _ => Err(self.unexpected("a function's file, line and name")),
        }
    }

    /// Enters the tuple of a function's two counts, two times and callers.
    pub fn statistics(&mut self) -> Result<()> {
        match self.object()? {
            Object::Tuple(5, _) => Ok(()),
            _ => Err(self.unexpected("a function's counts, times and callers")),
        }
    }

    /// Reads what a dictionary of callers has for one.
    pub fn calls(&mut self) -> Result<Calls> {
        match self.object()? {
            Object::Calls(calls) => Ok(calls),
            Object::Integer(count @ 0..) => Ok(Calls {
                count: count.unsigned_abs(),
                total: None,
            }),
            Object::Tuple(4, index) => {
                let count = self.integer()?.max(0).unsigned_abs();
                let _primitive = self.integer()?;
                let _own = self.nanoseconds()?;
                let total = Some(self.nanoseconds()?);
                self.define(index, Object::Calls(Calls { count, total }));
                Ok(Calls { count, total })
            }
            _ => Err(self.unexpected("a caller's counts and times")),
        }
    }

    /// Reads a whole number.
    pub fn integer(&mut self) -> Result<i64> {
        match self.object()? {
            Object::Integer(number) => Ok(number),
            _ => Err(self.unexpected("a whole number")),
        }
    }

    /// Reads a number of seconds, to the nearest nanosecond.
    pub fn nanoseconds(&mut self) -> Result<i64> {
        let nanoseconds = match self.object()? {
            Object::Integer(seconds) => seconds.checked_mul(NANOSECONDS),
            Object::Float(seconds) if seconds.is_finite() => {
                i64::try_from((seconds * NANOSECONDS as f64).round() as i128).ok()
            }
            _ => return Err(self.unexpected("a time")),
        };
        nanoseconds.ok_or_else(Problem::overflow)
    }

    fn text(&mut self) -> Result<StringId> {
        match self.object()? {
            Object::Text(text) => Ok(text),
            _ => Err(self.unexpected("a string")),
        }
    }

    fn define(&mut self, index: Option<usize>, object: Object) {
        if let Some(index) = index {
            self.indexed[index] = object;
        }
    }

    /// Reads a plain object, or the start of one that holds others.
    fn object(&mut self) -> Result<Object> {
        self.start = self.stream.position();
        let [tag] = self.bytes()?;
        let index = (tag & IS_REFERRED_TO != 0).then_some(self.indexed.len());
        let object = match tag & !IS_REFERRED_TO {
            b'{' => Object::Dictionary,
            b'0' => Object::End,
            b')' => Object::Tuple(self.short_length()?, index),
            b'(' => Object::Tuple(self.length()?, index),
            b'i' => Object::Integer(i32::from_le_bytes(self.bytes()?).into()),
            b'I' => Object::Integer(i64::from_le_bytes(self.bytes()?)),
            b'l' => Object::Integer(self.long()?),
            b'g' => Object::Float(f64::from_le_bytes(self.bytes()?)),
            kind @ (b'z' | b'Z' | b'a' | b'A' | b'u' | b't' | b's') => Object::Text(self.string(kind)?),
            b'r' => {
                let index = self.length()?;
                self.indexed.get(index).copied().unwrap_or(Object::Other)
            }
            b'R' => {
                let index = self.length()?;
                self.interned
                    .get(index)
                    .copied()
                    .map_or(Object::Other, Object::Text)
            }
            _ => Object::Other,
        };
        self.indexed.extend(index.map(|_| match object {
            Object::Dictionary | Object::End | Object::Tuple(..) => Object::Other,
            plain => plain,
        }));
        Ok(object)
    }

    fn string(&mut self, kind: u8) -> Result<StringId> {
        let length = if matches!(kind, b'z' | b'Z') {
            self.short_length()?
        } else {
            self.length()?
        };
        if length > limits::NAME_BYTES {
            return Err(limits::exceeded("a name", limits::NAME_BYTES >> 20, "MiB"));
        }
        let bytes = self.stream.next_bytes(length)?;
        if bytes.len() < length {
            return Err(self.truncated());
        }
        let text = self.builder.text(bytes);
        self.interned.extend((kind == b't').then_some(text));
        Ok(text)
    }

    /// Reads a number in digits of 15 bits, the lowest first. Their count has the number's sign.
    fn long(&mut self) -> Result<i64> {
        let count = i32::from_le_bytes(self.bytes()?);
        let mut number = 0i128;
        for place in 0..count.unsigned_abs() {
            if place > 4 {
                return Err(Problem::overflow());
            }
            number += i128::from(u16::from_le_bytes(self.bytes()?)) << (15 * place);
        }
        (number * i128::from(count.signum()))
            .try_into()
            .map_err(|_| Problem::overflow())
    }

    fn short_length(&mut self) -> Result<usize> {
        self.bytes().map(|[length]| length.into())
    }

    fn length(&mut self) -> Result<usize> {
        self.bytes().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = self.stream.next_bytes(N)?.try_into();
        bytes.map_err(|_| self.truncated())
    }

    fn truncated(&self) -> Problem {
        Problem::new("the profile is truncated")
            .at(Place::Byte(self.start))
            .of_kind(Kind::Truncated)
            .remedy("Copy the whole file again, once Python has written it.")
    }

    fn unexpected(&self, expected: &str) -> Problem {
        Problem::new(format!(
            "this is no profile of Python's, or a damaged one: expected {expected}"
        ))
        .at(Place::Byte(self.start))
        .remedy("Write it with `python -m cProfile -o FILE` or `dump_stats`, and copy it as a binary file.")
    }
}

//! The first pass. Fields come in any order and the strings usually last, so samples wait.

use std::io;

use prost::Message;

use super::messages::{Function, Location, Mapping, ValueType, field};
use super::waiting::Waiting;
use super::wire::{Fault, Value, for_each_number, next_field};
use crate::base::limits;
use crate::base::problem::{Place, Problem, Result, plural};
use crate::input::Stream;
use crate::profile::{Builder, StringId};

/// Of a field that is not all in the buffer, at most this much more is asked for at first.
const FIRST_BYTES: u64 = 1 << 20;

/// The fields of a whole profile. Every name in them is an index into `strings`.
#[derive(Default)]
pub struct Fields {
    pub sample_types: Vec<ValueType>,
    pub samples: Waiting,
    /// The size of the samples that were added to an earlier one, and so take no memory.
    repeated_bytes: u64,
    pub mappings: Vec<Mapping>,
    pub locations: Vec<Location>,
    pub functions: Vec<Function>,
    pub strings: StringTable,
    pub drop_frames: u64,
    pub keep_frames: u64,
    pub duration: u64,
    pub period_type: ValueType,
    pub period: u64,
    pub comments: Vec<u64>,
    pub default_sample_type: u64,
}

/// The file's strings, by their index in it.
#[derive(Default)]
pub struct StringTable(Vec<StringId>);

impl StringTable {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, index: u64) -> Result<StringId> {
        usize::try_from(index)
            .ok()
            .and_then(|index| self.0.get(index).copied())
            .ok_or_else(|| {
                let strings = plural(self.0.len(), "string");
                damaged(format!(
                    "string {index} is used, but the table has only {strings}"
                ))
            })
    }
}

impl Fields {
    pub fn gather(&mut self, stream: &mut Stream, builder: &mut Builder) -> Result<()> {
        loop {
            let start = stream.position();
            let buffered = stream.buffered();
            let mut rest = buffered;
            let place = Place::Byte(start);
            let missing = match next_field(&mut rest) {
                Ok(Some((number, value))) => {
                    let length = buffered.len() - rest.len();
                    self.add(number, value, length, builder)
                        .map_err(|problem| problem.at(place))?;
                    stream.advance(length);
                    continue;
                }
                Ok(None) => 1,
                Err(Fault::Short(missing)) => missing,
                Err(Fault::Malformed) => return Err(malformed("field").at(place)),
            };
            let kept = start - self.repeated_bytes;
            if kept > limits::IN_MEMORY_BYTES || buffered.len() as u64 > limits::IN_MEMORY_BYTES / 4 {
                return Err(limits::exceeded(
                    "a pprof profile",
                    limits::IN_MEMORY_BYTES >> 20,
                    "MiB unpacked, without its repeated samples",
                ));
            }
            // Doubling keeps the work linear on a long field, and believes no length that is only claimed.
            let had = buffered.len();
            let wanted = had + had.max(missing.min(FIRST_BYTES) as usize);
            if stream.peek(wanted)?.len() == had {
                return if had == 0 {
                    Ok(())
                } else {
                    Err(truncated().at(place))
                };
            }
        }
    }

    fn add(&mut self, number: u64, value: Value, length: usize, builder: &mut Builder) -> Result<()> {
        match (number, value) {
            (field::SAMPLE, Value::Bytes(bytes)) => {
                self.samples.decode(bytes).map_err(|_| malformed("sample"))?;
                if !self.samples.add()? {
                    self.repeated_bytes += length as u64;
                }
            }
            (field::SAMPLE_TYPE, Value::Bytes(bytes)) => {
                self.sample_types.push(decode(bytes, "sample type")?)
            }
            (field::MAPPING, Value::Bytes(bytes)) => self.mappings.push(decode(bytes, "mapping")?),
            (field::LOCATION, Value::Bytes(bytes)) => self.locations.push(decode(bytes, "location")?),
            (field::FUNCTION, Value::Bytes(bytes)) => self.functions.push(decode(bytes, "function")?),
            (field::PERIOD_TYPE, Value::Bytes(bytes)) => self.period_type = decode(bytes, "period type")?,
            (field::STRING, Value::Bytes(bytes)) => self.strings.0.push(builder.text(bytes)),
            (field::DROP_FRAMES, Value::Number(index)) => self.drop_frames = index,
            (field::KEEP_FRAMES, Value::Number(index)) => self.keep_frames = index,
            (field::DURATION, Value::Number(duration)) => self.duration = duration,
            (field::PERIOD, Value::Number(period)) => self.period = period,
            (field::DEFAULT_SAMPLE_TYPE, Value::Number(index)) => self.default_sample_type = index,
            (field::COMMENT, _) => {
                for_each_number(value, |index| self.comments.push(index))
                    .map_err(|_| malformed("comment"))?;
            }
            (..=field::STRING, _) => return Err(malformed("field")),
            _ => {}
        }
        Ok(())
    }
}

pub fn decode<M: Message + Default>(bytes: &[u8], what: &str) -> Result<M> {
    M::decode(bytes).map_err(|_| malformed(what))
}

#[cold]
pub fn malformed(what: &str) -> Problem {
    damaged(format!("a {what} is not valid protobuf"))
}

#[cold]
pub fn damaged(what: String) -> Problem {
    Problem::new(what)
        .remedy("The profile is damaged or truncated: copy it again as binary, or record again.")
}

pub fn truncated() -> Problem {
    io::Error::from(io::ErrorKind::UnexpectedEof).into()
}

//! The strings, addresses and traces that a recording refers to. Each table counts from 1, and 0 is none.

use std::ops::Range;

use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::format::allocations::{NO_STACK, Site, Trace};
use crate::format::heap_counts::COPY_AGAIN;
use crate::profile::{Builder, Column, ContextId, FrameId, ModuleId, SampleId, StringId};

/// The tables so far.
#[derive(Default)]
pub struct Tables {
    strings: Vec<StringId>,
    /// The module of each path that has been used as one.
    modules: Column<StringId, Option<ModuleId>>,
    /// For each address, its part of `frames`.
    addresses: Vec<Range<usize>>,
    /// The frames of all addresses, outermost first, each with whether it is the allocator's.
    frames: Vec<(FrameId, bool)>,
    traces: Vec<Option<Trace>>,
    /// The frames of all traces so far, and about how long their lines are.
    unfolded: u64,
    bytes: u64,
}

impl Tables {
    /// Adds the string of an `s` line. Its length, if it `has_length`, is not needed.
    pub fn add_string(&mut self, rest: &[u8], has_length: bool, builder: &mut Builder) {
        let text = match has_length {
            true => rest.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default(),
            false => rest,
        };
        self.strings.push(builder.text(text));
    }

    /// Adds the address of an `i` line. `frames` has a name, a file and a line for each, innermost first.
    pub fn add_address(
        &mut self,
        address: u64,
        module: u64,
        frames: &[u64],
        builder: &mut Builder,
    ) -> Result<()> {
        let string = |index| {
            Ok::<_, Problem>(
                row(&self.strings, index, "string")?
                    .copied()
                    .unwrap_or(StringId::EMPTY),
            )
        };
        let path = string(module)?;
        let module = (path != StringId::EMPTY).then(|| {
            *self.modules.reach(path).get_or_insert_with(|| {
                let path = builder.profile.strings[path].to_owned();
                builder.module(&path, "")
            })
        });
        let start = self.frames.len();
        let frames = if frames.is_empty() { &[0] } else { frames };
        for (depth, numbers) in frames.chunks(3).rev().enumerate() {
            let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
            let site = Site {
                name: string(number(0))?,
                file: string(number(1))?,
                line: number(2).try_into().unwrap_or(0),
                address,
                module,
                inlined: depth > 0,
            };
            let is_allocator = builder.profile.strings[site.name].starts_with("operator new");
            self.frames.push((site.frame(builder), is_allocator));
        }
        self.addresses.push(start..self.frames.len());
        Ok(())
    }

    /// Adds the trace of a `t` line, which is so many `bytes` long.
    pub fn add_trace(
        &mut self,
        address: u64,
        parent: u64,
        bytes: usize,
        builder: &mut Builder,
    ) -> Result<()> {
        let frames = row(&self.addresses, address, "address")?
            .cloned()
            .unwrap_or_default();
        self.unfolded += frames.len() as u64;
        self.bytes += bytes as u64;
        limits::check_unfolded(self.unfolded, self.bytes)?;
        let mut trace = self.trace(parent)?;
        for &(frame, is_allocator) in &self.frames[frames] {
            trace = Some(Trace::new(builder, trace, frame, is_allocator));
        }
        self.traces.push(trace);
        Ok(())
    }

    /// The sample that has the costs of the trace at `index`.
    pub fn sample(&self, index: u64, builder: &mut Builder) -> Result<SampleId> {
        let stack = self
            .trace(index)?
            .map_or_else(|| builder.lone_stack(NO_STACK), |trace| trace.owner);
        Ok(builder.sample(stack, ContextId::NONE))
    }

    fn trace(&self, index: u64) -> Result<Option<Trace>> {
        Ok(row(&self.traces, index, "trace")?.copied().flatten())
    }
}

/// The row of `table` with this `index`, unless that is 0. `what` is the table's word for a row.
fn row<'a, T>(table: &'a [T], index: u64, what: &str) -> Result<Option<&'a T>> {
    let Some(place) = index.checked_sub(1) else {
        return Ok(None);
    };
    let found = usize::try_from(place).ok().and_then(|place| table.get(place));
    found.map(Some).ok_or_else(|| undefined(what, index))
}

/// The error for a reference to something that no line has defined.
#[cold]
pub fn undefined(what: &str, index: u64) -> Problem {
    Problem::new(format!("{what} {index:x} is used but not defined")).remedy(COPY_AGAIN)
}

/// The number that `bytes` start with, in hex, and how many digits it has. It has at most 16.
#[inline]
pub fn leading_number(bytes: &[u8]) -> (u64, usize) {
    let mut number = 0;
    let mut length = 0;
    for &byte in bytes.iter().take(16) {
        let digit = DIGITS[usize::from(byte)];
        if digit == NO_DIGIT {
            break;
        }
        number = number << 4 | u64::from(digit);
        length += 1;
    }
    (number, length)
}

const NO_DIGIT: u8 = u8::MAX;
/// The value of each byte as a digit. Digits and letters come in no order that a processor could predict.
const DIGITS: [u8; 256] = {
    let mut digits = [NO_DIGIT; 256];
    let mut byte = 0;
    while byte < digits.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u8;
        }
        byte += 1;
    }
    digits
};

/// Replaces `found` with the numbers in `text`, which has blanks between them.
pub fn numbers(mut text: &[u8], found: &mut Vec<u64>) -> Result<()> {
    found.clear();
    while !text.is_empty() {
        let (number, length) = leading_number(text);
        if length == 0 || text.get(length).is_some_and(|byte| !byte.is_ascii_whitespace()) {
            return Err(Problem::new("the line has something that is no number in hex").remedy(COPY_AGAIN));
        }
        found.push(number);
        text = text[length..].trim_ascii_start();
    }
    Ok(())
}

//! gprof's gmon.out: a histogram of sampled addresses, and a count of the calls from each address to each function.
//!
//! It names no program and has no build id. It has no stacks, no cost of a call, and no time outside the program's
//! own code. Until resolving has found the program, each address is a function of its own.

use super::{Detection, Input, no_samples};
use crate::base::limits::DECIMALS;
use crate::base::problem::{Kind, Place, Problem, Result, excerpt_of};
use crate::input::{Head, Stream};
use crate::profile::{
    Address, Builder, Call, Certainty, ContextId, FrameId, Metric, Profile, Totals, VirtualAddress,
};

const SECONDS: usize = 0;
const SAMPLES: usize = 1;
const HEADER_BYTES: usize = 20;
/// The name of a histogram's unit, and then its abbreviation.
const UNIT_BYTES: usize = 16;
const NANOSECONDS: u64 = 1_000_000_000;

/// Judges whether `head` starts a gmon.out.
pub fn detect(head: &Head) -> Detection {
    Detection::of(head.bytes.starts_with(b"gmon") && !head.is_text(), || {
        Layout::of(head.bytes).is_some()
    })
}

/// The byte order and the size of an address, which are those of the program.
#[derive(Clone, Copy)]
struct Layout {
    is_big_endian: bool,
    address_bytes: usize,
}

impl Layout {
    /// The layout of a file with this `start`, which its version and its first record give away.
    fn of(start: &[u8]) -> Option<Self> {
        let is_big_endian = match start.strip_prefix(b"gmon")? {
            [1, 0, 0, 0, ..] => false,
            [0, 0, 0, 1, ..] => true,
            _ => return None,
        };
        let is_narrow = match start.get(HEADER_BYTES..).unwrap_or_default() {
            // After two short addresses and two counts, a histogram names its unit.
            [0, rest @ ..] => rest
                .get(16..20)
                .is_some_and(|unit| unit.iter().all(u8::is_ascii_graphic)),
            // After two short addresses and a count, an arc is followed by another or by nothing.
            [1, rest @ ..] => matches!(rest.get(12..), Some([] | [1, ..])),
            _ => false,
        };
        Some(Self {
            is_big_endian,
            address_bytes: if is_narrow { 4 } else { 8 },
        })
    }
}

/// Reads the samples and the calls, all at bare addresses.
pub fn read(input: &mut Input) -> Result<Profile> {
    let stream = &mut input.stream;
    let layout = Layout::of(stream.peek(64)?).ok_or_else(|| {
        Problem::new("it does not start as version 1 of gmon.out does")
            .remedy("Only the layout of the GNU C library is read. For another, use that system's gprof.")
    })?;
    let metrics = [
        Metric {
            decimals: DECIMALS,
            ..Metric::new("seconds", "seconds", Certainty::Unknown)
        },
        Metric::samples(),
        Metric::new("calls", "count", Certainty::Exact),
    ];
    let builder = Builder::with_metrics(metrics.map(|metric| Metric {
        totals: Totals::Shared,
        ..metric
    }))?;
    let mut reader = Reader {
        stream,
        layout,
        builder,
    };
    reader.bytes(HEADER_BYTES)?;
    loop {
        let place = Place::Byte(reader.stream.position());
        let record = match reader.stream.next_bytes(1)? {
            [] => return reader.finish(),
            [0] => reader.histogram(),
            [1] => reader.arc(),
            [2] => reader.skip_block_counts(),
            _ => Err(damaged("a record is of no known kind")),
        };
        record.map_err(|problem| problem.at(place))?;
    }
}

struct Reader<'s, 'a> {
    stream: &'s mut Stream<'a>,
    layout: Layout,
    builder: Builder,
}

impl Reader<'_, '_> {
    fn histogram(&mut self) -> Result<()> {
        let low = self.address()?;
        let high = self.address()?;
        let bins = self.number(4)?;
        let rate = self.number(4)?;
        let unit = self.bytes(UNIT_BYTES)?;
        if !unit.starts_with(b"seconds") {
            let name = unit.split(|&byte| byte == 0).next().unwrap_or_default();
            return Err(Problem::new(format!(
                "the histogram counts `{}`, and not seconds",
                excerpt_of(name)
            ))
            .remedy("Read it with gprof."));
        }
        if high < low || rate == 0 {
            return Err(damaged("a histogram has no addresses, or no rate"));
        }
        let header = &mut self.builder.profile.header;
        header.period_nanoseconds = Some(NANOSECONDS / rate);
        let code = header.program_code.get_or_insert(low..high);
        *code = code.start.min(low)..code.end.max(high);
        for bin in 0..bins {
            let samples = self.number(2)?;
            if samples > 0 {
                let middle = u128::from(high - low) * u128::from(2 * bin + 1) / u128::from(2 * bins);
                let frame = self.frame(low + middle as u64);
                self.add_costs(frame, [samples * NANOSECONDS / rate, samples, 0])?;
            }
        }
        Ok(())
    }

    fn arc(&mut self) -> Result<()> {
        let from = self.address()?;
        let to = self.address()?;
        let count = self.number(4)?;
        if count == 0 {
            return Ok(());
        }
        let entry = self.frame(to);
        self.add_costs(entry, [0, 0, count])?;
        let call = Call {
            site: self.frame(from),
            callee: self.builder.profile.frames[entry].function,
            context: ContextId::NONE,
        };
        self.builder.add_call(call, count, &[])
    }

    /// Only old compilers count basic blocks, each as an address and a count of that size.
    fn skip_block_counts(&mut self) -> Result<()> {
        for _ in 0..self.number(4)? {
            self.bytes(2 * self.layout.address_bytes)?;
        }
        self.builder
            .notice(Problem::new("the counts of basic blocks were left out"));
        Ok(())
    }

    fn frame(&mut self, address: u64) -> FrameId {
        self.builder
            .address_frame(None, Address::Virtual(VirtualAddress(address)))
    }

    fn add_costs(&mut self, frame: FrameId, costs: [u64; 3]) -> Result<()> {
        let stack = self.builder.push(None, frame);
        self.builder
            .add_sample(stack, ContextId::NONE, &costs.map(|cost| cost as i64))?;
        Ok(())
    }

    fn address(&mut self) -> Result<u64> {
        self.number(self.layout.address_bytes)
    }

    #[inline]
    fn number(&mut self, length: usize) -> Result<u64> {
        let is_big_endian = self.layout.is_big_endian;
        let bytes = self.bytes(length)?.iter();
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        Ok(if is_big_endian {
            bytes.fold(0, append)
        } else {
            bytes.rev().fold(0, append)
        })
    }

    #[inline]
    fn bytes(&mut self, length: usize) -> Result<&[u8]> {
        match self.stream.next_bytes(length)? {
            bytes if bytes.len() == length => Ok(bytes),
            _ => Err(Problem::new("the profile is truncated: it ends inside a record")
                .of_kind(Kind::Truncated)
                .remedy("Copy the whole file again, once the program has exited.")),
        }
    }

    fn finish(mut self) -> Result<Profile> {
        let profile = &mut self.builder.profile;
        if profile.samples.is_empty() {
            return Err(
                no_samples().remedy("Compile with -pg as well as linking with it, and run for longer.")
            );
        }
        let samples = profile
            .costs
            .values(SAMPLES)
            .fold(0, i64::saturating_add)
            .unsigned_abs();
        profile.metrics[SECONDS].certainty = Certainty::Weighted { samples };
        profile.header.program_code.get_or_insert(0..u64::MAX);
        if samples == 0 {
            self.builder.notice(
                Problem::new("no time was sampled: the program ran too briefly, or only in shared libraries")
                    .remedy("The metric calls is exact all the same."),
            );
        }
        self.builder.finish()
    }
}

fn damaged(what: &str) -> Problem {
    Problem::new(format!("the profile is damaged: {what}"))
        .remedy("Run the program again, to write a new one.")
}

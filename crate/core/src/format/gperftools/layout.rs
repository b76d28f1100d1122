//! The binary part of a CPU profile, which the plain and the symbolized form share.

use super::records::Records;
use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::input::Stream;
use crate::profile::{Builder, Profile, UnstatedLimit};

/// Up to two of the frames that the profiler records are its signal handler's, and are dropped.
const DEPTH_LIMIT: UnstatedLimit = UnstatedLimit {
    frames: 254,
    depths: 252..=254,
    remedy: "",
};

/// The length of the header, in words.
pub const HEADER_WORDS: usize = 5;

/// The size and byte order of a profile's words, which are those of the machine that wrote it.
#[derive(Clone, Copy)]
pub struct Layout {
    word_size: usize,
    big_endian: bool,
}

/// What came after the last whole record.
pub enum End {
    Trailer,
    File,
    Broken(Problem),
}

impl Layout {
    /// The layout in which `start` reads as a header, which is 0, 3, a version, the period and 0.
    pub fn of(start: &[u8]) -> Option<Self> {
        let layouts = [(8, false), (4, false), (8, true), (4, true)];
        layouts
            .map(|(word_size, big_endian)| Self {
                word_size,
                big_endian,
            })
            .into_iter()
            .find(|layout| {
                let mut words = layout.words(start);
                (words.next(), words.next()) == (Some(0), Some(3))
                    && words.next().is_none_or(|version| version <= 1)
            })
    }

    fn words(self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        bytes
            .chunks_exact(self.word_size)
            .map(move |word| match (word.first_chunk(), word.first_chunk()) {
                (Some(&long), _) if self.big_endian => u64::from_be_bytes(long),
                (Some(&long), _) => u64::from_le_bytes(long),
                (None, Some(&short)) if self.big_endian => u32::from_be_bytes(short).into(),
                (None, short) => u32::from_le_bytes(*short.unwrap_or(&[0; 4])).into(),
            })
    }

    /// Reads the header, and gives the period in microseconds.
    pub fn read_header(self, stream: &mut Stream) -> Result<u64> {
        match self
            .words(stream.next_bytes(HEADER_WORDS * self.word_size)?)
            .collect::<Vec<_>>()[..]
        {
            [_, _, 0, period, _] => Ok(period),
            [_, _, 1, ..] => Err(Problem::new(
                "it is a profile of Google's Java profiler, which cannot be read",
            )
            .remedy("Convert it with `pprof -proto`, and open the result.")),
            _ => Err(truncated("it ends inside its header")),
        }
    }

    /// Reads all records. A record is a count, a depth and that many addresses, the leaf first.
    pub fn read_records(self, stream: &mut Stream) -> Result<(Records<1>, End)> {
        let mut records = Records::new();
        let mut addresses = Vec::new();
        let end = loop {
            let place = Place::Byte(stream.position());
            let broken = |what: &str| End::Broken(truncated(what).at(place));
            let start = stream.next_bytes(2 * self.word_size)?;
            let mut words = self.words(start);
            let (count, depth) = match (words.next(), words.next()) {
                (Some(count), Some(depth)) => (count, depth),
                _ if start.is_empty() => break End::File,
                _ => break broken("it ends inside a record"),
            };
            drop(words);
            if !(1..=limits::STACK_DEPTH as u64).contains(&depth) {
                break broken(&format!(
                    "a corrupt record claims {depth} frames, and all after it is lost"
                ));
            }
            addresses.clear();
            addresses.extend(self.words(stream.next_bytes(depth as usize * self.word_size)?));
            match (count, &addresses[..]) {
                _ if addresses.len() < depth as usize => break broken("it ends inside a record"),
                (0, [0]) => break End::Trailer,
                (0, _) | (_, []) => {}
                (_, [leaf, callers @ ..]) => {
                    let count = i64::try_from(count).map_err(|_| Problem::overflow());
                    count
                        .and_then(|count| records.add(*leaf, callers, [count]))
                        .map_err(|problem| problem.at(place))?;
                }
            }
        };
        Ok((records, end))
    }
}

/// The problem of a profile that ends early, in the way that `how` says.
pub fn truncated(how: &str) -> Problem {
    Problem::new(format!("the profile is truncated: {how}"))
        .of_kind(Kind::Truncated)
        .remedy("If the program was killed, let it exit or call ProfilerStop; otherwise copy the file again.")
}

/// Finishes a CPU profile, with a notice if it has no samples.
pub fn finish(mut builder: Builder) -> Result<Profile> {
    if builder.profile.samples.is_empty() && builder.profile.notices.is_empty() {
        builder.notice(
            Problem::new("the profile has no samples: the program used too little CPU time, or only waited")
                .remedy("Run it for longer. To see where it waits, set CPUPROFILE_REALTIME=1."),
        );
    }
    builder.profile.count_cut_stacks(0, &DEPTH_LIMIT);
    builder.finish()
}

//! The start of a chunk: its size, where its metadata is, and its clock.

use super::bytes::damaged;
use crate::base::problem::{Kind, Problem, Result};

/// The first bytes of every chunk.
pub const MAGIC: &[u8] = b"FLR\0";
pub const HEADER_BYTES: usize = 68;
/// The remedy for a recording that is cut.
pub const FINISH_FIRST: &str =
    "Stop the recording before you copy it, or write it out with `jcmd PID JFR.dump`.";
const NANOSECONDS_A_SECOND: i64 = 1_000_000_000;

pub struct Header {
    /// The size of the chunk, with this header.
    pub size: u64,
    /// Where the metadata is, from the start of the chunk.
    pub metadata_offset: u64,
    pub duration_nanoseconds: u64,
    /// When the chunk starts, since 1970.
    start_nanoseconds: u64,
    start_ticks: u64,
    ticks_a_second: i64,
}

impl Header {
    /// Reads the header that `bytes` are, or are the beginning of.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(
                Problem::new("this is not a JFR recording: it does not begin with FLR")
                    .of_kind(Kind::Unknown),
            );
        }
        let Some(bytes) = bytes.first_chunk::<HEADER_BYTES>() else {
            return Err(truncated());
        };
        let major = u16::from_be_bytes([bytes[4], bytes[5]]);
        if !matches!(major, 1 | 2) {
            let minor = u16::from_be_bytes([bytes[6], bytes[7]]);
            let what = format!("this is version {major}.{minor} of JFR, which profscope does not read");
            return Err(Problem::new(what).remedy(
                "Open it in JDK Mission Control. Version 0.9 is from Oracle's JDK 7 or 8: record with OpenJDK.",
            ));
        }
        let word = |index: usize| u64::from_be_bytes(bytes.as_chunks().0[index]);
        let header = Self {
            size: word(1),
            metadata_offset: word(3),
            start_nanoseconds: word(4),
            duration_nanoseconds: word(5),
            start_ticks: word(6),
            ticks_a_second: word(7) as i64,
        };
        // A writer fills these in when it has written what they point to.
        let last_checkpoint = word(2);
        if header.metadata_offset == 0 || last_checkpoint == 0 {
            return Err(truncated());
        }
        if !(HEADER_BYTES as u64..header.size).contains(&header.metadata_offset) {
            return Err(damaged("a chunk's metadata lies outside its size"));
        }
        if header.ticks_a_second <= 0 {
            return Err(damaged("a chunk's clock does not tick"));
        }
        Ok(header)
    }

    /// The nanoseconds that so many `ticks` take.
    #[inline]
    pub fn nanoseconds(&self, ticks: i64) -> i64 {
        if self.ticks_a_second == NANOSECONDS_A_SECOND {
            return ticks;
        }
        let nanoseconds =
            i128::from(ticks) * i128::from(NANOSECONDS_A_SECOND) / i128::from(self.ticks_a_second);
        nanoseconds.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    /// The nanoseconds since 1970 at which the clock showed `ticks`.
    #[inline]
    pub fn time(&self, ticks: u64) -> u64 {
        let since_start = self.nanoseconds(ticks.wrapping_sub(self.start_ticks) as i64);
        let time = self.start_nanoseconds.saturating_add_signed(since_start);
        // Any length can be added to such a time.
        time.min(i64::MAX as u64)
    }
}

/// The error for a chunk that is not whole.
pub fn truncated() -> Problem {
    Problem::new("the recording is truncated: it has no whole chunk")
        .of_kind(Kind::Truncated)
        .remedy(FINISH_FIRST)
}

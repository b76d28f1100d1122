//! A trace's clock. The file has microseconds, whatever its `displayTimeUnit` says.

use crate::base::problem::{Problem, Result};
use crate::profile::When;

/// Nanoseconds on the timeline's clock, on which the file's 0 lies half way, since `ts` may be negative.
pub type Time = u64;

/// The time that lies so many `nanoseconds` from the file's 0.
#[inline]
pub fn time_of(nanoseconds: i128) -> Result<Time> {
    match i64::try_from(nanoseconds) {
        Ok(nanoseconds) => Ok(nanoseconds.abs_diff(i64::MIN)),
        Err(_) => Err(too_late()),
    }
}

#[cold]
fn too_late() -> Problem {
    Problem::new("an event's time is more than 292 years from 0")
        .remedy("The program that wrote the trace must give `ts` and `dur` in microseconds.")
}

/// The earliest and the latest of some times.
#[derive(Clone, Copy, Default)]
pub struct Extent(Option<(Time, Time)>);

impl Extent {
    #[inline]
    pub fn include(&mut self, time: Time) {
        let (first, last) = self.0.unwrap_or((time, time));
        self.0 = Some((first.min(time), last.max(time)));
    }

    /// From the earliest time to the latest, unless there was none.
    pub fn when(self) -> Option<When> {
        self.0.map(|(first, last)| When::between(first, last))
    }
}

//! The time that a recording covers.

use serde::{Deserialize, Serialize};

/// The time from the earliest sample to the latest, which is empty until a sample has a time.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct TimeSpan(Option<(u64, u64)>);

impl TimeSpan {
    /// Widens the span to hold `time`, in nanoseconds, if there is one.
    pub fn include(&mut self, time: Option<u64>) {
        let Some(time) = time else { return };
        self.0 = Some(
            self.0
                .map_or((time, time), |(first, last)| (first.min(time), last.max(time))),
        );
    }

    /// Widens the span to hold all of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.include(other.0.map(|(first, _)| first));
        self.include(other.0.map(|(_, last)| last));
    }

    /// The length of the span, unless it is empty.
    pub fn nanoseconds(&self) -> Option<u64> {
        self.0.map(|(first, last)| last - first)
    }
}

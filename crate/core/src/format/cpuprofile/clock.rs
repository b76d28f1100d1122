//! `timeDeltas`: the microseconds before each sample, since the one before it or the start of the profile.

/// The usual interval is the median of so many, from the start.
const JUDGED_INTERVALS: usize = 10_000;

/// Turns the deltas of one profile into the time that each sample stands for.
#[derive(Default)]
pub struct Clock {
    /// How far the last sample lies before the latest so far. Chrome writes some samples out of order.
    behind: i64,
    first_intervals: Vec<i64>,
}

impl Clock {
    /// The microseconds that the next sample stands for: those since the latest one so far, and so none for a
    /// sample that is out of order.
    #[inline]
    pub fn advance(&mut self, delta: i64) -> i64 {
        if self.first_intervals.len() < JUDGED_INTERVALS {
            self.first_intervals.push(delta);
        }
        let ahead = delta.saturating_sub(self.behind);
        self.behind = ahead.saturating_neg().max(0);
        ahead.max(0)
    }

    /// The usual time between two samples.
    pub fn period_nanoseconds(mut self) -> Option<u64> {
        self.first_intervals.sort_unstable();
        let median = *self.first_intervals.get(self.first_intervals.len() / 2)?;
        u64::try_from(median)
            .ok()?
            .checked_mul(1000)
            .filter(|&period| period > 0)
    }
}

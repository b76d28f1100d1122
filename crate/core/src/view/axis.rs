//! The marks on an axis of time.

use std::ops::Range;

use crate::base::clock::Clock;
use crate::base::time::round_step;
use crate::base::wire::answers;

/// About so many marks fit on any screen, with room for their texts.
const MOST_MARKS: u64 = 10;

answers! {
    /// A round time on an axis.
    pub struct AxisMark {
        /// How far across the axis it lies, 0 to 1.
        pub x: f64,
        /// The time, from the start of the run: `1.5 s`.
        pub text: String,
    }
}

/// The marks within `shown`, on an axis that spans `whole`.
pub fn marks(shown: &Range<u64>, whole: &Range<u64>, clock: Clock) -> Vec<AxisMark> {
    let step = round_step(shown.end.saturating_sub(shown.start).div_ceil(MOST_MARKS));
    let times = (shown.start.div_ceil(step)..shown.end.div_ceil(step)).map(|count| count * step);
    let mark = |time| AxisMark {
        x: part_of(whole, time),
        text: clock.point(time),
    };
    times.map(mark).collect()
}

/// How far across `span` the `time` lies, 0 to 1.
pub fn part_of(span: &Range<u64>, time: u64) -> f64 {
    (time.min(span.end).saturating_sub(span.start)) as f64 / span.end.saturating_sub(span.start).max(1) as f64
}

//! The steps of each thread in their order. They wait until units and costs are known, and then fill the timeline.

use super::tally::{ONE, Order, Weight};
use crate::base::limits::DECIMALS;
use crate::profile::{Builder, Column, SampleId, Timeline, When};

/// The clock starts here, in nanoseconds, since a time may be negative.
const ORIGIN: i128 = 1 << 62;

/// The order of a thread, with all that it takes to place it in time.
pub struct TimedThread {
    pub order: Order,
    /// The time of its first step.
    pub start: Weight,
    /// The nanoseconds in its unit.
    pub unit: i64,
    /// Whether its steps are intervals and not samples.
    pub is_evented: bool,
    /// The sample of each entry of its tally that has a stack.
    pub samples: Vec<Option<SampleId>>,
    /// The metric that its weights are in.
    pub weighed: usize,
    /// The metric that counts its samples.
    pub counted: Option<usize>,
}

impl TimedThread {
    /// How many decimals a cost needs to be a number of nanoseconds.
    pub fn decimals(&self) -> u8 {
        self.unit.ilog10() as u8
    }
}

/// Turns the times of one unit into nanoseconds. That takes a division or a multiplication, and never both.
enum Clock {
    Dividing(i64),
    Multiplying(i64),
}

impl Clock {
    /// The clock of a unit that has so many nanoseconds.
    fn of(unit: i64) -> Self {
        let one = ONE as i64;
        if unit <= one {
            Self::Dividing(one / unit)
        } else {
            Self::Multiplying(unit / one)
        }
    }

    #[inline]
    fn nanoseconds(&self, time: Weight) -> u64 {
        let nanoseconds = match *self {
            Self::Dividing(divisor) => quotient(time, divisor),
            Self::Multiplying(factor) => time.saturating_mul(factor.into()),
        };
        ORIGIN.saturating_add(nanoseconds).clamp(0, u64::MAX.into()) as u64
    }
}

/// Divides, rounding down. WebAssembly does that for 64 bits in one instruction, and for 128 in a slow call.
#[inline]
fn quotient(dividend: i128, divisor: i64) -> i128 {
    match i64::try_from(dividend) {
        Ok(narrow) => narrow.div_euclid(divisor).into(),
        Err(_) => dividend.div_euclid(divisor.into()),
    }
}

/// What the rows of one sample have had so far, in the metric of its weights.
#[derive(Clone, Copy, Default)]
struct Given {
    weight: Weight,
    cost: i64,
}

/// Fills the timeline of `builder`, whose samples have their costs. A clock that runs backwards gives no times.
pub fn add_times(builder: &mut Builder, threads: Vec<TimedThread>) {
    let profile = &mut builder.profile;
    let mut given = vec![Column::<SampleId, Given>::default(); profile.metrics.len()];
    for mut thread in threads {
        let Order { places, weights } = std::mem::take(&mut thread.order);
        let weights = weights.into_numbers().chain(std::iter::repeat(ONE));
        let last_digit = 10i64.pow((DECIMALS - profile.metrics[thread.weighed].decimals).into());
        let counted = thread
            .counted
            .map(|metric| (metric, 10i64.pow(profile.metrics[metric].decimals.into())));
        let clock = Clock::of(thread.unit);
        let mut time = thread.start;
        let mut end = clock.nanoseconds(time);
        for (place, weight) in places.into_numbers().zip(weights) {
            if weight < 0 {
                profile.timeline = Timeline::default();
                return;
            }
            time = time.saturating_add(weight);
            let start = std::mem::replace(&mut end, clock.nanoseconds(time));
            let Some(sample) = thread.samples[place as usize] else {
                continue;
            };
            let when = When::between(start, if thread.is_evented { end } else { start });
            // Rounding the running sum makes the rows add up to the sample's cost, which was rounded whole.
            let so_far = given[thread.weighed].reach(sample);
            so_far.weight = so_far.weight.saturating_add(weight);
            let whole = profile.costs.get(sample, thread.weighed).max(0);
            let rounded = quotient(so_far.weight.saturating_add((last_digit / 2).into()), last_digit);
            let due = rounded.min(whole.into()) as i64;
            let cost = due - std::mem::replace(&mut so_far.cost, due);
            profile.timeline.add(when, sample, thread.weighed, cost);
            if let Some((metric, one)) = counted {
                profile.timeline.add(when, sample, metric, one);
            }
        }
    }
}

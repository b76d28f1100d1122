//! What a profile counts, and how far each count can be trusted.

use serde::{Deserialize, Serialize};

use super::unit::UnitSize;

const OFF_CPU: &str = "off_cpu";

/// One quantity that a profile measures, such as samples, instructions or bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    /// The file's own word for the quantity: `Ir`, `samples`, `cpu-clock:u`.
    pub name: String,
    /// A longer name, where the file gives one.
    pub title: Option<String>,
    /// The unit, in pprof's words: `count`, `nanoseconds`, `milliseconds`, `bytes`.
    pub unit: String,
    /// The file has a field for the unit, so that `count` means a count. In other files it may stand for any unit.
    pub is_unit_stated: bool,
    /// Costs are stored times ten to this power.
    pub decimals: u8,
    /// How the costs were measured, from which their noise is estimated.
    pub certainty: Certainty,
    /// Whether the metric describes one moment (memory in use), so that successive dumps of one process do
    /// not add up.
    pub snapshot: bool,
    /// Callgrind's formula for a derived event. Its costs are stored like any other's.
    pub formula: Option<String>,
    /// Where the totals of functions come from, in a call graph.
    pub totals: Totals,
}

/// Where a call graph has the totals of its functions from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Totals {
    /// A total is the self cost and the measured costs of the calls.
    #[default]
    Measured,
    /// The profile states each total, which holds in cycles too. At most one of its metrics has this.
    Stated,
    /// Calls were only counted, and their costs are shares by those counts. A total is then an estimate.
    Shared,
}

/// How a metric was measured, which says how much a rerun would differ by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Certainty {
    /// Every event was counted; a rerun on the same input gives the same number.
    Exact,
    /// Each unit is one sample.
    Samples,
    /// The total is the summed weight of a known number of samples.
    Weighted {
        /// How many samples the total rests on.
        samples: u64,
    },
    /// The metric was measured in a way that the file does not describe.
    Unknown,
}

impl Metric {
    /// A metric of whole numbers, with no title and no formula. They add up over time, unless the name is one
    /// that heap profiles give to a level.
    pub fn new(name: impl Into<String>, unit: impl Into<String>, certainty: Certainty) -> Self {
        let name = name.into();
        let unit = unit.into();
        let snapshot = ["inuse_", "peak_", "leaked_"]
            .iter()
            .any(|start| name.starts_with(start));
        Self {
            name,
            title: None,
            unit,
            is_unit_stated: false,
            decimals: 0,
            certainty,
            snapshot,
            formula: None,
            totals: Totals::Measured,
        }
    }

    /// An exact metric of the memory that was in use at one moment.
    pub fn level(name: &str, unit: &str) -> Self {
        Self {
            snapshot: true,
            ..Self::new(name, unit, Certainty::Exact)
        }
    }

    /// Whether a cost is a number of samples, whose worth depends on the rate.
    pub fn counts_samples(&self) -> bool {
        self.certainty == Certainty::Samples && !self.unit.ends_with("seconds")
    }

    /// The metric of a profile that counts its samples and nothing else.
    pub fn samples() -> Self {
        Self::new("samples", "count", Certainty::Samples)
    }

    /// The metric of a profile that has the measured time between its `samples` samples.
    pub fn measured_time(samples: u64) -> Self {
        Self::new("time", "nanoseconds", Certainty::Weighted { samples })
    }

    /// The metric of the time that threads spent off the processor.
    pub fn off_cpu() -> Self {
        Self {
            title: Some("time spent waiting".into()),
            ..Self::new(OFF_CPU, "nanoseconds", Certainty::Unknown)
        }
    }

    /// Whether this is such a metric as [`Self::off_cpu`] gives.
    pub fn is_off_cpu(&self) -> bool {
        self.name == OFF_CPU && self.unit == "nanoseconds"
    }

    /// Whether this is such a metric as [`Self::measured_time`] gives.
    pub fn is_measured_time(&self) -> bool {
        self.name == "time" && self.unit == "nanoseconds"
    }

    /// Whether costs in the units of the two can be added, once they are in the finer one.
    pub fn has_unit_like(&self, other: &Self) -> bool {
        self.unit == other.unit
            || self.may_have_any_unit()
            || other.may_have_any_unit()
            || UnitSize::of_both(&self.unit, &other.unit).is_some()
    }

    fn may_have_any_unit(&self) -> bool {
        self.unit.is_empty() || (self.unit == "count" && !self.is_unit_stated)
    }

    /// This metric in the finest unit among its own and those of `others`, with the decimals that all their
    /// costs need there.
    pub fn fine_enough_for<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut fine = self.clone();
        for other in others {
            let mut decimals = other.decimals;
            match UnitSize::of_both(&fine.unit, &other.unit) {
                Some((own, theirs)) if theirs < own => {
                    fine.unit = other.unit.clone();
                    fine.decimals = fine.decimals.saturating_sub(zeros_at_end(own / theirs));
                }
                Some((own, theirs)) => decimals = decimals.saturating_sub(zeros_at_end(theirs / own)),
                None if fine.may_have_any_unit() && UnitSize::of(&other.unit).is_some() => {
                    fine.unit = other.unit.clone();
                }
                None => {}
            }
            fine.decimals = fine.decimals.max(decimals);
        }
        fine
    }

    /// What a stored cost is multiplied by to be one of `fine`, which must be fine enough for this metric.
    /// There is none if it overflows.
    pub fn factor_to(&self, fine: &Self) -> Option<i64> {
        let (own, theirs) = UnitSize::of_both(&self.unit, &fine.unit).unwrap_or((1, 1));
        let numerator = i128::from(own) * 10i128.pow(fine.decimals.into());
        let denominator = i128::from(theirs) * 10i128.pow(self.decimals.into());
        (numerator / denominator).max(1).try_into().ok()
    }

    /// The metric's name for a message that lists `others` too, with its unit if that is all that differs.
    pub fn name_beside(&self, others: &[Self]) -> String {
        let differs_in_unit = |other: &Self| other.name == self.name && !self.has_unit_like(other);
        if others.iter().any(differs_in_unit) {
            format!("{}/{}", self.name, self.unit)
        } else {
            self.name.clone()
        }
    }

    /// Whether this is time on a processor, under any profiler's name for it.
    pub fn is_cpu_time(&self) -> bool {
        let event = self.name.split([':', '/']).next();
        self.unit == "nanoseconds" && matches!(event, Some("cpu" | "cpu-clock" | "task-clock"))
    }

    /// `cost` with all its digits, as a file or JSON holds it: `1234.5`.
    pub fn exact(&self, cost: impl Into<i128>) -> String {
        decimal_text(cost.into(), self.decimals)
    }

    /// `cost` to the nearest whole unit, for formats that hold only integers.
    pub fn rounded(&self, cost: i64) -> i64 {
        let one = 10i64.pow(self.decimals.into());
        cost / one + cost % one * 2 / one
    }
}

/// How many zeros the positive `number` ends in.
fn zeros_at_end(number: i64) -> u8 {
    (1..=18)
        .take_while(|&zeros| number % 10i64.pow(zeros) == 0)
        .count() as u8
}

/// `digits` with a point before its last `decimals` digits, and no zeros at the end.
pub fn decimal_text(digits: i128, decimals: u8) -> String {
    let one = 10u128.pow(decimals.into());
    let whole = digits.unsigned_abs() / one;
    let fraction = digits.unsigned_abs() % one;
    let sign = if digits < 0 { "-" } else { "" };
    if fraction == 0 {
        return format!("{sign}{whole}");
    }
    let fraction = format!("{fraction:0width$}", width = decimals.into());
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0'))
}

impl Certainty {
    /// The certainty of a sum.
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Weighted { samples: a }, Self::Weighted { samples: b }) => Self::Weighted {
                samples: a.saturating_add(b),
            },
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_units_of_a_kind_meet_in_the_finer() {
        let metric = |(unit, decimals)| Metric {
            decimals,
            ..Metric::new("cost", unit, Certainty::Unknown)
        };
        for (one, other, expected, factors) in [
            (("milliseconds", 0), ("ns", 0), ("ns", 0), [1_000_000, 1]),
            (
                ("seconds", 9),
                ("microseconds", 0),
                ("microseconds", 3),
                [1, 1_000],
            ),
            (("bytes", 0), ("kilobytes", 0), ("bytes", 0), [1, 1_024]),
            (("MB", 1), ("kB", 0), ("kB", 1), [1_024, 10]),
            (("count", 0), ("count", 2), ("count", 2), [100, 1]),
            (("count", 0), ("bytes", 0), ("bytes", 0), [1, 1]),
        ] {
            let both = [one, other].map(metric);
            for first in &both {
                let fine = first.fine_enough_for(&both);
                assert_eq!((fine.unit.as_str(), fine.decimals), expected);
                assert_eq!(both.each_ref().map(|it| it.factor_to(&fine).unwrap()), factors);
            }
        }
    }

    #[test]
    fn fractions_print_exactly_and_round_half_away_from_zero() {
        let metric = Metric {
            decimals: 3,
            ..Metric::samples()
        };
        for (cost, exact, rounded) in [
            (1500, "1.5", 2),
            (-1499, "-1.499", -1),
            (-20, "-0.02", 0),
            (7000, "7", 7),
        ] {
            assert_eq!(
                (metric.exact(cost).as_str(), metric.rounded(cost)),
                (exact, rounded)
            );
        }
    }
}

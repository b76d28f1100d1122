//! What a profile counts, and how far each count can be trusted.

use serde::{Deserialize, Serialize};

/// One quantity that a profile measures, such as samples, instructions or bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    /// The file's own word for the quantity: `Ir`, `samples`, `cpu-clock:u`.
    pub name: String,
    /// A longer name, where the file gives one.
    pub title: Option<String>,
    /// The unit, in pprof's words: `count`, `nanoseconds`, `milliseconds`, `bytes`.
    pub unit: String,
    /// Costs are stored times ten to this power.
    pub decimals: u8,
    /// How the costs were measured, from which their noise is estimated.
    pub certainty: Certainty,
    /// Whether the metric describes one moment (memory in use), so that successive dumps of one process do
    /// not add up.
    pub snapshot: bool,
    /// Callgrind's formula for a derived event. Its costs are stored like any other's.
    pub formula: Option<String>,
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
    /// A metric of whole numbers that add up over time, with no title and no formula.
    pub fn new(name: impl Into<String>, unit: impl Into<String>, certainty: Certainty) -> Self {
        let name = name.into();
        let unit = unit.into();
        Self {
            name,
            title: None,
            unit,
            decimals: 0,
            certainty,
            snapshot: false,
            formula: None,
        }
    }

    /// The metric of a profile that counts its samples and nothing else.
    pub fn samples() -> Self {
        Self::new("samples", "count", Certainty::Samples)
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

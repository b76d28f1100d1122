//! Numbers as people read them: three significant digits, in one unit for a column as far as that keeps them.

use crate::base::numbers::grouped;
use crate::profile::Metric;

/// Each step is a symbol and its size in the first step's unit.
type Ladder = &'static [(&'static str, f64)];

const TIME: Ladder = &[("ns", 1.0), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];
const BYTES: Ladder = &[
    ("B", 1.0),
    ("KiB", 1024.0),
    ("MiB", 1048576.0),
    ("GiB", 1073741824.0),
    ("TiB", 1099511627776.0),
];
/// Counts below a million are easier to read whole.
const COUNT: Ladder = &[("", 1.0), ("M", 1e6), ("G", 1e9), ("T", 1e12), ("P", 1e15)];

/// One step of a ladder of units, such as `ms`.
#[derive(Clone, Copy)]
pub struct Unit {
    symbol: &'static str,
    /// The stored cost that is one of this unit.
    size: f64,
    /// The steps of its ladder, if a value that would lose digits in this unit takes a smaller one.
    ladder: Ladder,
}

impl Unit {
    /// The unit for a column whose values go up to `largest`.
    pub fn for_column(metric: &Metric, largest: f64) -> Self {
        Self::at_least(10.0, metric, largest)
    }

    /// The unit for a number that stands alone.
    pub fn for_value(metric: &Metric, value: f64) -> Self {
        Self::at_least(1.0, metric, value)
    }

    fn at_least(units: f64, metric: &Metric, value: f64) -> Self {
        let (ladder, steps) = match metric.unit.as_str() {
            "nanoseconds" => (TIME, 1.0),
            "microseconds" => (TIME, 1e3),
            "milliseconds" => (TIME, 1e6),
            "seconds" => (TIME, 1e9),
            "bytes" => (BYTES, 1.0),
            _ => (COUNT, 1.0),
        };
        let per_cost = steps / 10f64.powi(metric.decimals.into());
        let value = value.abs() * per_cost;
        let units = if ladder == COUNT && value < 1e7 {
            1.0
        } else {
            units
        };
        let fits = |&&(_, size): &&(&str, f64)| value >= units * size;
        let &(symbol, size) = ladder.iter().rev().find(fits).unwrap_or(&ladder[0]);
        Self {
            symbol,
            size: size / per_cost,
            ladder: if ladder == TIME { &[] } else { ladder },
        }
    }

    /// The unit to write `cost` in. Things and bytes are counted one by one, so three of them never read as
    /// `0.003 k`. Times are measured, and stay in their column's unit.
    fn for_cost(self, cost: f64) -> Self {
        let Some(step) = self.ladder.iter().position(|&(symbol, _)| symbol == self.symbol) else {
            return self;
        };
        let least = if self.is_count() { 1.0 } else { 0.1 };
        if step == 0 || cost == 0.0 || cost.abs() >= least * self.size {
            return self;
        }
        let (symbol, size) = self.ladder[step - 1];
        let size = self.size / self.ladder[step].1 * size;
        Self { symbol, size, ..self }.for_cost(cost)
    }

    /// Whether the text needs the metric's name after it.
    pub fn is_count(self) -> bool {
        COUNT.iter().any(|&(symbol, _)| symbol == self.symbol)
    }

    /// `cost` in this unit. `signed` gives a positive cost its plus.
    pub fn text(self, cost: f64, signed: bool) -> String {
        let unit = self.for_cost(cost);
        let size = (cost / unit.size).abs();
        let digits = match size {
            _ if size >= 99.95 || (size.fract() == 0.0 && unit.size == 1.0) || size == 0.0 => {
                grouped(size.round() as u128)
            }
            9.995.. => format!("{size:.1}"),
            0.9995.. => format!("{size:.2}"),
            0.0005.. => format!("{size:.3}"),
            _ => "<0.001".into(),
        };
        format!(
            "{}{digits}{}{}",
            sign(cost, signed),
            if unit.symbol.is_empty() { "" } else { " " },
            unit.symbol
        )
    }
}

/// The name of a metric as it follows `count`, where it is known to be a noun.
pub fn noun(name: &str, count: f64) -> &str {
    const NOUNS: [[&str; 2]; 6] = [
        ["goroutine", "goroutines"],
        ["thread", "threads"],
        ["sample", "samples"],
        ["event", "events"],
        ["object", "objects"],
        ["contention", "contentions"],
    ];
    let forms = NOUNS.iter().find(|forms| forms.contains(&name));
    forms.map_or(name, |forms| forms[usize::from(count.abs() != 1.0)])
}

/// A share as `33.0%`; nothing that is not zero reads as zero, and nothing short of all as 100%.
pub fn percent(share: f64, signed: bool) -> String {
    let size = share.abs() * 100.0;
    let digits = match size {
        0.0 => "0".into(),
        ..0.005 => "<0.01".into(),
        ..0.995 => format!("{size:.2}"),
        ..99.999_999_9 => format!("{:.1}", size.min(99.9)),
        _ => grouped(size.round() as u128),
    };
    format!("{}{digits}%", sign(share, signed))
}

/// A share as `28%`, for sentences.
pub fn rough_percent(share: f64, signed: bool) -> String {
    match share.abs() * 100.0 {
        size @ 9.95..99.5 => format!("{}{size:.0}%", sign(share, signed)),
        _ => percent(share, signed),
    }
}

fn sign(value: f64, signed: bool) -> &'static str {
    match value {
        _ if value < 0.0 => "-",
        _ if value > 0.0 && signed => "+",
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::Certainty;

    #[test]
    fn a_column_has_one_unit_and_three_digits() {
        for (unit, largest, cost, expected) in [
            ("nanoseconds", 1.35e9, 445_120_000.0, "445 ms"),
            ("nanoseconds", 1.35e9, 4_000_000.0, "4.00 ms"),
            ("seconds", 90.0, 1.5, "1.50 s"),
            ("bytes", 3e7, 1048576.0, "1.00 MiB"),
            ("count", 1701.0, 1140.0, "1,140"),
            ("count", 340.2, 20.8, "20.8"),
            ("count", 2.3e9, -45_210_000.0, "-45.2 M"),
            ("nanoseconds", 1.35e9, 300.0, "<0.001 ms"),
        ] {
            let metric = Metric::new("cost", unit, Certainty::Exact);
            assert_eq!(Unit::for_column(&metric, largest).text(cost, false), expected);
        }
    }

    #[test]
    fn a_small_count_keeps_its_digits() {
        for (unit, largest, cost, expected) in [
            ("count", 2.3e6, 3.0, "+3"),
            ("count", 2.3e6, 2.3e6, "+2.30 M"),
            ("count", 2.3e9, -999_999.0, "-999,999"),
            ("count", 2.3e13, 45_210_000.0, "+45.2 M"),
            ("bytes", 3e7, 3.0, "+3 B"),
            ("bytes", 3e7, 4096.0, "+4.00 KiB"),
        ] {
            let metric = Metric::new("cost", unit, Certainty::Exact);
            assert_eq!(Unit::for_column(&metric, largest).text(cost, true), expected);
        }
    }

    #[test]
    fn a_metric_that_names_things_agrees_with_their_number() {
        let nouns = [
            ("goroutine", 4.0),
            ("goroutine", 1.0),
            ("samples", 1.0),
            ("Ir", 2.0),
        ];
        assert_eq!(
            nouns.map(|(name, count)| noun(name, count)),
            ["goroutines", "goroutine", "sample", "Ir"]
        );
    }

    #[test]
    fn rounding_never_says_none_or_all() {
        assert_eq!(
            [1e-9, 0.99999, 1.0, 10.7].map(|share| percent(share, false)),
            ["<0.01%", "99.9%", "100%", "1,070%"]
        );
    }
}

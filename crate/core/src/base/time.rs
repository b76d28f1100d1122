//! A range of a recording's time, as `--time` spells it, and times as people read them.

use std::fmt;
use std::str::FromStr;

use super::problem::{Problem, Result, excerpt};
use super::wire::requests;

/// The latest time that a range can name, in nanoseconds: 104 days, up to which JavaScript counts exactly.
pub const LATEST: u64 = (1 << 53) - 1;

const SECOND: u64 = 1_000_000_000;
/// Each unit with its number of digits in nanoseconds. One that ends another comes after it. The last five are for
/// clocks that count instructions or bytes.
const UNITS: [(&str, usize); 10] = [
    ("ms", 6),
    ("us", 3),
    ("µs", 3),
    ("ns", 0),
    ("s", 9),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("i", 0),
    ("B", 0),
];

requests! {
    /// A half-open range of time, in nanoseconds from a run's earliest sample.
    #[derive(Copy, Default)]
    pub struct TimeRange {
        /// The first moment that is inside.
        pub start: u64,
        /// The first moment that is outside again. Without one the range runs to the end.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub end: Option<u64>,
    }
}

impl FromStr for TimeRange {
    type Err = Problem;

    /// Reads `START..END`, where either may be left out.
    fn from_str(text: &str) -> Result<Self> {
        let refusal = |why: &str| {
            Problem::new(format!("`{}` is no range of time: {why}", excerpt(text)))
                .remedy("Write START..END in seconds, or with ms or us: 1.5..2, 300ms.. or ..0.7.")
        };
        let moment = |text: &str| match text.trim() {
            "" => Ok(None),
            text => nanoseconds(text)
                .map(Some)
                .ok_or_else(|| refusal(&format!("`{}` is no time", excerpt(text)))),
        };
        let (start, end) = text
            .split_once("..")
            .filter(|(_, end)| !end.starts_with('.'))
            .ok_or_else(|| refusal("it needs two dots between its ends"))?;
        let start = moment(start)?.unwrap_or(0);
        let end = moment(end)?;
        if end.is_some_and(|end| end <= start) {
            return Err(refusal("its end is not after its start"));
        }
        Ok(Self { start, end })
    }
}

impl fmt::Display for TimeRange {
    /// Writes what [`Self::from_str`] reads back.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let end = self.end.map(seconds).unwrap_or_default();
        write!(out, "{}..{end}", seconds(self.start))
    }
}

/// Reads `1.5`, `1.5s` or `300 ms`. Digits below a nanosecond are dropped.
fn nanoseconds(text: &str) -> Option<u64> {
    let with_unit = |&(unit, digits): &(&str, usize)| Some((text.strip_suffix(unit)?.trim_end(), digits));
    let (number, digits) = UNITS.iter().find_map(with_unit).unwrap_or((text, 9));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut given = whole.bytes().chain(fraction.bytes()).peekable();
    if given.peek().is_none() || !given.clone().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let padded = given.chain(std::iter::repeat(b'0')).take(whole.len() + digits);
    Some(padded.fold(0, |sum, digit| (sum * 10 + u64::from(digit - b'0')).min(LATEST)))
}

/// A time in seconds with all its digits, and no unit: `2.499`.
pub fn seconds(nanoseconds: u64) -> String {
    let text = format!("{}.{:09}", nanoseconds / SECOND, nanoseconds % SECOND);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// A length of time with three digits that count: `149 ms`, `4.00 s`.
pub fn duration(nanoseconds: u64) -> String {
    let (size, unit) = match nanoseconds {
        ..1_000 => return format!("{nanoseconds} ns"),
        1_000..999_500 => (1e3, "µs"),
        999_500..999_500_000 => (1e6, "ms"),
        _ => (1e9, "s"),
    };
    let number = nanoseconds as f64 / size;
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$} {unit}")
}

/// A moment in seconds, without the digits that are finer than `precision`: `2.351 s`.
pub fn moment(nanoseconds: u64, precision: u64) -> String {
    let step = 10u64.pow(precision.max(1).ilog10()).min(SECOND);
    format!("{} s", seconds(nanoseconds - nanoseconds % step))
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
pub fn round_step(least: u64) -> u64 {
    let power = 10u64.pow(least.max(1).ilog10());
    let steps = [1, 2, 5].map(|factor| power.saturating_mul(factor));
    let step = steps.into_iter().find(|&step| step >= least);
    step.unwrap_or(power.saturating_mul(10))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_exactly_and_written_back() {
        for (text, expected) in [
            ("1.5..2", "1.5..2"),
            ("..30ms", "0..0.03"),
            ("314ms..0.35s", "0.314..0.35"),
            (" 25 us .. ", "0.000025.."),
            (".5..1.000000001", "0.5..1.000000001"),
            ("1..99999999999999999999", "1..9007199.254740991"),
        ] {
            let range: TimeRange = text.parse().unwrap();
            assert_eq!(range.to_string(), expected);
            assert_eq!(expected.parse::<TimeRange>().unwrap(), range);
        }
    }

    #[test]
    fn what_is_no_range_says_why() {
        for (text, why) in [
            ("1.5", "two dots"),
            ("1...2", "two dots"),
            ("2..1", "not after"),
            ("..0", "not after"),
            ("-1..2", "`-1` is no time"),
            ("1..2min", "`2min` is no time"),
            ("ms..", "`ms` is no time"),
        ] {
            let problem = text.parse::<TimeRange>().unwrap_err().to_string();
            assert!(problem.contains(why), "{text}: {problem}");
        }
    }

    #[test]
    fn a_duration_has_three_digits() {
        assert_eq!(
            [12, 1_049_000, 149_400_000, 999_900_000, 61_000_000_000].map(duration),
            ["12 ns", "1.05 ms", "149 ms", "1.00 s", "61.0 s"]
        );
    }
}

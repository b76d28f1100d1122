//! What the times of a recording count, and how people read them.

use serde::{Deserialize, Serialize};

use super::time::{TimeRange, duration, moment, seconds};

/// Each multiple of a count, the largest first, with its number of digits.
const MULTIPLES: [(&str, usize); 3] = [("G", 9), ("M", 6), ("k", 3)];

/// What the times of a recording count. Wherever code says nanoseconds, it means these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Clock {
    /// Time itself.
    #[default]
    Nanoseconds,
    /// The instructions that have run.
    Instructions,
    /// The bytes that have been allocated or freed.
    Bytes,
}

impl Clock {
    /// What the clock counts, in one word.
    pub fn word(self) -> &'static str {
        match self {
            Self::Nanoseconds => "nanoseconds",
            Self::Instructions => "instructions",
            Self::Bytes => "bytes",
        }
    }

    /// A time with all its digits: `1.5 s`, or `1.5 M`.
    pub fn point(self, time: u64) -> String {
        match self {
            Self::Nanoseconds => format!("{} s", seconds(time)),
            _ if time < 1_000 => time.to_string(),
            _ => in_multiple(time, " "),
        }
    }

    /// A time without the digits that are finer than `precision`: `2.351 s`, or `2.351 M instructions`.
    pub fn moment(self, time: u64, precision: u64) -> String {
        match self {
            Self::Nanoseconds => moment(time, precision),
            _ => {
                let step = 10u64.pow(precision.max(1).ilog10());
                format!("{} {}", self.point(time - time % step), self.word())
            }
        }
    }

    /// A length with three digits that count: `149 ms`, or `2.28 M instructions`.
    pub fn length(self, length: u64) -> String {
        match self {
            Self::Nanoseconds => duration(length),
            Self::Instructions => self.moment(length, length / 100),
            Self::Bytes => self.moment(length, length / 100) + " allocated and freed",
        }
    }

    /// `range` as `--time` spells it: `1.5..2`, or `1.5M..2M`.
    pub fn spelled(self, range: TimeRange) -> String {
        match self {
            Self::Nanoseconds => range.to_string(),
            _ => {
                let end = range.end.map(|end| in_multiple(end, "")).unwrap_or_default();
                format!("{}..{end}", in_multiple(range.start, ""))
            }
        }
    }

    /// `range` for a sentence: `1.5 to 2 s`, or `from 1.5 M instructions on`.
    pub fn in_words(self, TimeRange { start, end }: TimeRange) -> String {
        match (self, end) {
            (Self::Nanoseconds, Some(end)) => format!("{} to {} s", seconds(start), seconds(end)),
            (_, Some(end)) => format!("{} to {}", self.point(start), self.moment(end, 1)),
            (_, None) => format!("from {} on", self.moment(start, 1)),
        }
    }
}

/// `count` with all its digits, and then `gap` and the letter of its multiple.
fn in_multiple(count: u64, gap: &str) -> String {
    let fitting = MULTIPLES
        .iter()
        .find(|(_, digits)| count >= 10u64.pow(*digits as u32));
    let &(letter, digits) = fitting.unwrap_or(&MULTIPLES[2]);
    let size = 10u64.pow(digits as u32);
    let number = format!("{}.{:0digits$}", count / size, count % size);
    format!(
        "{}{gap}{letter}",
        number.trim_end_matches('0').trim_end_matches('.')
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_never_shown_as_seconds() {
        let clock = Clock::Instructions;
        assert_eq!(
            [0, 950, 20_000, 1_500_000].map(|time| clock.point(time)),
            ["0", "950", "20 k", "1.5 M"]
        );
        assert_eq!(clock.length(2_276_834), "2.27 M instructions");
    }

    #[test]
    fn a_range_of_counts_is_read_back() {
        for (text, expected) in [
            ("0..1.5M", "0k..1.5M"),
            ("950i..2276834i", "0.95k..2.276834M"),
            ("3G..", "3G.."),
        ] {
            let range: TimeRange = text.parse().unwrap();
            assert_eq!(Clock::Instructions.spelled(range), expected);
            assert_eq!(expected.parse::<TimeRange>().unwrap(), range);
        }
    }
}

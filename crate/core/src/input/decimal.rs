//! Counts with fractions, read without passing through a float.

use crate::base::limits::DECIMALS;
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, SampleId};

/// `digits` divided by ten to the power of `decimals`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    /// The number with its decimal point removed. It is wide, so that a count past 64 bits is reported as
    /// an overflow and not as unreadable.
    pub digits: i128,
    /// How many of the digits stand after the decimal point.
    pub decimals: u8,
    /// Whether the number had more decimals than were kept.
    pub rounded: bool,
}

impl Decimal {
    /// Reads `12`, `-0.25` or `1.5e3`.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        if matches!(text.len(), 1..=18) && text.iter().all(u8::is_ascii_digit) {
            let digits = text
                .iter()
                .fold(0, |number, digit| number * 10 + i64::from(digit - b'0'));
            return Some(Self {
                digits: digits.into(),
                ..Self::default()
            });
        }
        Self::parse_any(text)
    }

    fn parse_any(text: &[u8]) -> Option<Self> {
        let (sign, text) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
        let (number, mut exponent) = match text.iter().position(|byte| matches!(byte, b'e' | b'E')) {
            Some(e) => (
                &text[..e],
                i64::from(std::str::from_utf8(&text[e + 1..]).ok()?.parse::<i16>().ok()?),
            ),
            None => (text, 0),
        };
        let mut digits = 0i128;
        let mut in_fraction = false;
        for &byte in number {
            match byte {
                b'.' if !in_fraction => in_fraction = true,
                b'0'..=b'9' if digits < 10i128.pow(36) => {
                    digits = digits * 10 + i128::from(byte - b'0');
                    exponent -= i64::from(in_fraction);
                }
                b'0'..=b'9' => exponent += i64::from(!in_fraction),
                _ => return None,
            }
        }
        if !number.iter().any(u8::is_ascii_digit) {
            return None;
        }
        Some(Self::new(sign * digits, exponent, DECIMALS))
    }

    /// `digits` times ten to the power of `exponent`, rounded to `most_decimals`.
    pub fn new(mut digits: i128, mut exponent: i64, most_decimals: u8) -> Self {
        let power = |exponent: i64| 10i128.saturating_pow(exponent.min(39) as u32);
        let excess = -exponent - i64::from(most_decimals);
        let mut rounded = false;
        if excess > 0 {
            rounded = digits % power(excess) != 0;
            digits = digits.saturating_add(digits.signum() * (power(excess) / 2)) / power(excess);
            exponent += excess;
        }
        while exponent < 0 && digits % 10 == 0 {
            digits /= 10;
            exponent += 1;
        }
        let digits = digits.saturating_mul(power(exponent.max(0)));
        Self {
            digits,
            decimals: (-exponent).max(0) as u8,
            rounded,
        }
    }

    /// The number without its fraction, so rounded towards zero.
    pub fn whole(self) -> i128 {
        self.digits / 10i128.pow(self.decimals.into())
    }

    /// Adds the number to the cost of `sample`, making the metric finer if it has to be.
    pub fn add_to(self, builder: &mut Builder, sample: SampleId, metric: usize) -> Result<()> {
        builder.refine(metric, self.decimals)?;
        let factor = 10i128.pow((builder.profile.metrics[metric].decimals - self.decimals).into());
        let cost = i64::try_from(self.digits.saturating_mul(factor)).map_err(|_| Problem::overflow())?;
        builder.add_cost(sample, metric, cost)
    }
}

/// The notice for a file whose counts had more than `decimals` decimals.
pub fn rounding_notice(decimals: u8) -> Problem {
    Problem::new(format!("counts were rounded to {decimals} decimals"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_every_digit() {
        for (text, expected) in [
            ("9007199254740993", Some((9007199254740993, 0))),
            ("19.0", Some((19, 0))),
            ("-0.250", Some((-25, 2))),
            ("1.5e3", Some((1500, 0))),
            ("1e-3", Some((1, 3))),
            ("0.30000000000000004", Some((3, 1))),
            ("1e-300", Some((0, 0))),
            ("12V.43", None),
            ("1.2.3", None),
            ("-", None),
            ("e5", None),
        ] {
            assert_eq!(
                Decimal::parse(text.as_bytes()).map(|d| (d.digits, d.decimals)),
                expected,
                "{text}"
            );
        }
    }
}

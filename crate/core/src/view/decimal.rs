//! A number with all its digits, which never passes through a float on its way to a file or to the page.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::analysis::costs::sides::Ratio;
use crate::profile::decimal_text;

/// The decimals that a mean or a share gets beyond the metric's own.
const EXTRA_DECIMALS: u8 = 9;
/// The digits that an estimate keeps.
const SIGNIFICANT_DIGITS: i32 = 6;
/// The most decimals of an estimate, and the most zeros after its digits.
const FURTHEST_DIGIT: i32 = 30;

/// A decimal number. It is displayed as a JSON number, and serialized as a string of that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decimal {
    digits: i128,
    decimals: u8,
}

impl Decimal {
    /// The quotient `value`, of costs that are stored with `decimals` decimals.
    pub(super) fn of_ratio(
        Ratio {
            numerator,
            denominator,
        }: Ratio,
        decimals: u8,
    ) -> Self {
        let whole = numerator / denominator;
        let rest = numerator % denominator;
        if rest == 0 {
            return Self {
                digits: whole,
                decimals,
            };
        }
        let one = 10i128.pow(EXTRA_DECIMALS.into());
        let fraction = (rest as f64 / denominator as f64 * one as f64).round() as i128;
        Self {
            digits: whole.saturating_mul(one).saturating_add(fraction),
            decimals: decimals + EXTRA_DECIMALS,
        }
    }

    /// The leading digits of `value`, which is not known exactly.
    pub(super) fn estimate(value: f64) -> Self {
        let leading = (value.abs().log10().floor() as i32).clamp(-FURTHEST_DIGIT, FURTHEST_DIGIT);
        let last = (leading + 1 - SIGNIFICANT_DIGITS).max(-FURTHEST_DIGIT);
        let digits = (value / 10f64.powi(last)).round() as i128;
        Self {
            digits: digits.saturating_mul(10i128.pow(last.max(0) as u32)),
            decimals: (-last).max(0) as u8,
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&decimal_text(self.digits, self.decimals))
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_has_six_digits() {
        for (value, expected) in [
            (0.0, "0"),
            (-12.3456789, "-12.3457"),
            (98_765_432.1, "98765400"),
            (2.5e-7, "0.00000025"),
        ] {
            assert_eq!(Decimal::estimate(value).to_string(), expected);
        }
    }
}

//! The textbook statistics that comparisons are built from. Nothing here knows of profiles.

use std::f64::consts::SQRT_2;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::erf::erfc;

/// The accepted rate of false discoveries, and one less the intervals' confidence.
pub const ALPHA: f64 = 0.05;
/// Half the width of a 95% interval of the normal distribution, in standard errors.
pub const NORMAL_QUANTILE: f64 = 1.96;
/// The degrees of freedom from which the normal distribution stands in for Student's.
pub const KNOWN_VARIANCE: f64 = 1e4;
/// The median of the square of a normal variable, in its variances.
pub const MEDIAN_SQUARE: f64 = 0.455;

/// A range of changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(middle: f64, margin: f64) -> Self {
        Self {
            low: middle - margin,
            high: middle + margin,
        }
    }

    /// The least interval that holds this one and `value`.
    pub fn including(self, value: f64) -> Self {
        Self {
            low: self.low.min(value),
            high: self.high.max(value),
        }
    }

    /// Whether all of it lies on the same side of zero as `value`.
    pub fn has_sign_of(self, value: f64) -> bool {
        self.low * value > 0.0 && self.high * value > 0.0
    }
}

/// The variance of an estimate, and how well that is known itself.
#[derive(Clone, Copy)]
pub struct Uncertainty {
    pub variance: f64,
    pub freedom: f64,
}

impl Uncertainty {
    pub fn known(variance: f64) -> Self {
        Self {
            variance,
            freedom: KNOWN_VARIANCE,
        }
    }

    /// That of the difference of two independent estimates, by Welch's method.
    pub fn of_difference(parts: [Self; 2]) -> Self {
        let variance = parts[0].variance + parts[1].variance;
        let spread: f64 = parts.iter().map(|it| it.variance.powi(2) / it.freedom).sum();
        let freedom = match spread > 0.0 {
            true => variance * variance / spread,
            false => parts[0].freedom + parts[1].freedom,
        };
        Self { variance, freedom }
    }

    /// That of the mean of `values`, which are at least two.
    pub fn of_mean(values: &[f64]) -> Self {
        Self {
            variance: variance(values) / values.len() as f64,
            freedom: values.len() as f64 - 1.0,
        }
    }

    /// The same with a variance of at least `floor`. There is none if the estimate is exact.
    pub fn at_least(self, floor: f64) -> Option<Self> {
        let variance = self.variance.max(floor);
        (variance > 0.0).then_some(Self { variance, ..self })
    }

    /// The 95% interval of `estimate`.
    pub fn interval(self, estimate: f64) -> Interval {
        let quantile = self
            .student()
            .map_or(NORMAL_QUANTILE, |it| it.inverse_cdf(1.0 - ALPHA / 2.0));
        Interval::around(estimate, quantile * self.variance.sqrt())
    }

    /// The two-sided p-value of `estimate` against zero. One that is far above [`ALPHA`] is given as 1.
    pub fn p_value(self, estimate: f64) -> f64 {
        let t = estimate.abs() / self.variance.sqrt();
        // Below this it is above `ALPHA` at any freedom, and most rows are spared the integral.
        if t < NORMAL_QUANTILE {
            return 1.0;
        }
        self.student()
            .map_or_else(|| erfc(t / SQRT_2), |it| 2.0 * it.sf(t))
    }

    fn student(self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.freedom)
            .ok()
            .filter(|_| self.freedom < KNOWN_VARIANCE)
    }
}

/// `values` must not be empty. The sum is of distances, so equal values have exactly their own mean.
pub fn mean(values: &[f64]) -> f64 {
    values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / values.len() as f64
}

/// The sample variance of `values`, which are at least two.
pub fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

/// `values`, the least first.
pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// `values` must not be empty.
pub fn median(values: &[f64]) -> f64 {
    let values = sorted(values.into());
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

/// The shift from `before` to `after` by Hodges and Lehmann, with the 95% interval of Mann and Whitney's
/// rank test. There is none if the values are too few for any order to be telling.
pub fn shift_by_ranks(before: &[f64], after: &[f64]) -> Option<(f64, Interval)> {
    let pairs = (before.len() * after.len()) as f64;
    let deviation = (pairs * (before.len() + after.len() + 1) as f64 / 12.0).sqrt();
    let beyond = pairs / 2.0 - NORMAL_QUANTILE * deviation - 0.5;
    if beyond < 0.0 {
        return None;
    }
    let differences = before
        .iter()
        .flat_map(|old| after.iter().map(move |new| new - old));
    let differences = sorted(differences.collect());
    let interval = Interval {
        low: differences[beyond as usize],
        high: differences[differences.len() - 1 - beyond as usize],
    };
    Some((median(&differences), interval))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: [f64; 5] = [1012.0, 987.0, 1105.0, 943.0, 1021.0];
    const AFTER: [f64; 6] = [1190.0, 1342.0, 1098.0, 1275.0, 1411.0, 1163.0];

    /// The figures are SciPy's, from `ttest_ind(after, before, equal_var=False)`.
    #[test]
    fn welchs_interval_is_that_of_scipy() {
        let uncertainty = Uncertainty::of_difference([&BEFORE[..], &AFTER].map(Uncertainty::of_mean));
        let change = mean(&AFTER) - mean(&BEFORE);
        let Interval { low, high } = uncertainty.interval(change);
        assert_eq!(
            format!("{low:.4} {high:.4} {:.6}", uncertainty.p_value(change)),
            "105.2707 360.5293 0.003142"
        );
    }

    /// SciPy's exact `mannwhitneyu` gives p below 0.05 for shifts just outside these ends, and above it inside.
    #[test]
    fn the_interval_by_ranks_is_that_of_the_exact_test() {
        let (shift, Interval { low, high }) = shift_by_ranks(&BEFORE, &AFTER).unwrap();
        assert_eq!([low, shift, high], [85.0, 228.5, 399.0]);
        assert!(shift_by_ranks(&BEFORE[..3], &AFTER[..3]).is_none());
    }
}

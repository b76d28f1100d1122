//! One cost along a series, on a scale where its noise is the same at every level.
//!
//! Noise grows with the cost, so on the plain scale a step up would seem to come late, and a step down early.

use std::ops::Range;

use super::scatter::{PLAINLY_A_STEP, Point, Scatter, TELLING_BUILDS};
use crate::analysis::costs::statistics::{KNOWN_VARIANCE, MEDIAN_SQUARE, Uncertainty, mean, median};
use crate::analysis::costs::variance_model::model_freedom;

/// With fewer degrees of freedom than this, a curve says too little of its own noise.
const LEAST_FREEDOM: f64 = 3.0;
/// From so many builds on, steps are too few to pass for the usual difference between neighbours.
const LONG: usize = 10;
/// In a shorter series, builds are taken to scatter at most this many times the variance that other evidence gives.
const NOISIEST_WHEN_SHORT: f64 = 3.0;
/// No variance is less than this, relative to the squared cost, so that nothing is divided by zero.
const TINY: f64 = 1e-18;
/// A cost that is not sampled is taken to be no finer than this part of its mean, so that 0 has a place on the scale.
const FINEST: f64 = 1e-3;
/// Anscombe's offset, in samples, which evens out the noise of small counts.
const SMALL_COUNTS: f64 = 0.375;

/// A cost in each build. Variances here are in those of the model, which [`Curve::noise`] corrects.
pub struct Curve {
    values: Vec<f64>,
    /// For each build, one over the variance of its value.
    weights: Vec<f64>,
    /// The sums over the builds before each: of the weights, the weighted values and the weighted squares.
    sums: Vec<[f64; 3]>,
    /// What the runs within builds say of the noise.
    of_runs: Evidence,
    /// What the model says of it: nothing, if it was made from this curve alone.
    of_model: Evidence,
    /// The part of the model that is sampling error, which no luck can make less.
    sampling: f64,
    /// The variance of the model, relative to the squared cost.
    pub relative_variance: f64,
}

/// A sum of squares, each in its expected variance, with its degrees of freedom.
#[derive(Clone, Copy, Default)]
struct Evidence {
    squares: f64,
    freedom: f64,
}

impl Evidence {
    /// So many degrees of freedom that agree with the model.
    fn agreeing(freedom: f64) -> Self {
        Self {
            squares: freedom,
            freedom,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            freedom: self.freedom + other.freedom,
        }
    }

    fn variance(self) -> f64 {
        self.squares / self.freedom
    }
}

impl Curve {
    /// A curve whose own noise is blended with `shared`, the scatter of all functions, if that is given.
    pub fn new(points: &[Point], shared: Option<Scatter>) -> Self {
        let mut scatter = shared.unwrap_or_else(|| Scatter::of_runs(&[points.into()]));
        scatter.of_runs = scatter.of_runs.max(TINY);
        let average = |of: &dyn Fn(&Point) -> f64| mean(&Vec::from_iter(points.iter().map(of)));
        let level = average(&|point| point.mean.abs()).max(TINY);
        // The variance of a typical build at the cost x is `linear` x + `square` x².
        let square = average(&|point| scatter.of_runs / point.runs) + scatter.of_builds;
        let sampled = average(&|point| point.sample_cost / point.runs);
        let linear = sampled.max(square * level * FINEST);
        let modelled = (linear + square * level) * level;
        let even = |cost: f64| {
            let root = (square * (cost / linear + SMALL_COUNTS)).sqrt();
            2.0 * root.asinh() / square.sqrt()
        };
        let signed = |cost: f64| (even(cost.abs()) - even(0.0)).copysign(cost);
        let values: Vec<_> = points.iter().map(|it| signed(it.mean) - signed(level)).collect();
        let weights: Vec<_> = (points.iter().map(|it| modelled / scatter.of_point(it, level))).collect();
        let mut sums = vec![[0.0; 3]];
        for (&value, &weight) in values.iter().zip(&weights) {
            let [count, sum, squares] = sums[sums.len() - 1];
            sums.push([
                count + weight,
                sum + weight * value,
                squares + weight * value * value,
            ]);
        }
        let of_build = |point: &Point| Evidence {
            squares: (point.runs - 1.0) * point.variance / scatter.of_run(point, point.mean),
            freedom: point.runs - 1.0,
        };
        let of_runs = points.iter().filter(|point| point.mean != 0.0).map(of_build);
        Self {
            values,
            weights,
            sums,
            of_runs: of_runs.fold(Evidence::default(), Evidence::and),
            of_model: Evidence::agreeing(
                shared.map_or(0.0, |_| model_freedom(modelled, square * level * level)),
            ),
            sampling: sampled * level / modelled,
            relative_variance: modelled / level.powi(2),
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The weight and the value of each of `builds`.
    pub fn each(&self, builds: Range<usize>) -> impl Iterator<Item = (f64, f64)> {
        builds.map(|build| (self.weights[build], self.values[build]))
    }

    fn sums_of(&self, builds: &Range<usize>) -> [f64; 3] {
        [0, 1, 2].map(|part| self.sums[builds.end][part] - self.sums[builds.start][part])
    }

    /// The sum of squares that is left if `builds` have one level.
    pub fn misfit(&self, builds: Range<usize>) -> f64 {
        let [weight, sum, squares] = self.sums_of(&builds);
        (squares - sum * sum / weight).max(0.0)
    }

    /// The level of `after` less that of `before`, and its variance.
    pub fn difference(&self, before: &Range<usize>, after: &Range<usize>) -> (f64, f64) {
        let [[old_weight, old, _], [weight, new, _]] = [before, after].map(|it| self.sums_of(it));
        (new / weight - old / old_weight, 1.0 / old_weight + 1.0 / weight)
    }

    /// A first guess at the variance of a value, from the differences of neighbours. Neither creep nor a few steps
    /// move it.
    pub fn rough_variance(&self) -> f64 {
        if self.len() <= TELLING_BUILDS {
            return 1.0;
        }
        let between = |build: usize| self.difference(&(build - 1..build), &(build..build + 1));
        let differences: Vec<_> = (1..self.len()).map(between).collect();
        let slope = median(&Vec::from_iter(differences.iter().map(|it| it.0)));
        let squares =
            (differences.iter()).map(|(difference, variance)| (difference - slope).powi(2) / variance);
        let of_builds = median(&Vec::from_iter(squares)) / MEDIAN_SQUARE;
        // Half of a short series may be steps. What the runs or the other functions say then bounds the noise.
        let others = self.of_runs.and(self.of_model);
        let is_replicated = self.of_runs.freedom >= LEAST_FREEDOM;
        let most = match self.len() {
            ..LONG if is_replicated || self.of_model.freedom > 0.0 => {
                NOISIEST_WHEN_SHORT * others.variance().max(1.0)
            }
            _ if is_replicated => PLAINLY_A_STEP * others.variance().max(1.0),
            _ => f64::MAX,
        };
        of_builds.clamp(1.0, most)
    }

    /// The variance of a value, given a fit that takes `parameters` numbers and leaves `misfit`.
    pub fn noise(&self, misfit: f64, parameters: usize) -> Uncertainty {
        let of_builds = Evidence {
            squares: misfit,
            freedom: self.len().saturating_sub(parameters) as f64,
        };
        let of_all = of_builds.and(self.of_runs).and(self.of_model);
        // Builds that differ by more than their runs do are judged by their own scatter.
        let without_runs = of_builds.and(self.of_model);
        let evidence = if of_builds.freedom >= LEAST_FREEDOM && without_runs.variance() > of_all.variance() {
            without_runs
        } else if of_all.freedom < LEAST_FREEDOM {
            Evidence::agreeing(KNOWN_VARIANCE)
        } else {
            of_all
        };
        Uncertainty {
            variance: evidence.variance().max(self.sampling).max(TINY),
            freedom: evidence.freedom,
        }
    }

    /// Whether nothing but sampling error is known of the noise, given a fit that takes `parameters` numbers.
    pub fn knows_sampling_only(&self, parameters: usize) -> bool {
        self.noise(0.0, parameters).freedom == KNOWN_VARIANCE
    }
}

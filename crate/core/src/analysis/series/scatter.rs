//! How far a cost differs from build to build by chance.
//!
//! It is the comparison's model with one more term. A run has sampling error and a share of the cost. A build has
//! another share, which its runs have in common: from the layout of its code, or the hour at which it was recorded.

use crate::analysis::costs::statistics::{MEDIAN_SQUARE, mean, median, variance};
use crate::analysis::costs::variance_model::{SeenVariance, likeliest_excess};

/// With fewer builds than this, their differences do not tell a step from their noise.
pub const TELLING_BUILDS: usize = 4;
/// A difference between neighbours is a step, and no noise, if its square is this many times the usual one.
const PLAINLY_A_STEP: f64 = 16.0;

/// One cost in one build.
#[derive(Clone, Copy)]
pub struct Point {
    /// The mean of the runs.
    pub mean: f64,
    pub runs: f64,
    /// The variance of the runs; 0 if there is only one.
    pub variance: f64,
    /// What one sample of the cost weighs; 0 if it is not known to be sampled.
    pub sample_cost: f64,
}

impl Point {
    /// `runs` must not be empty.
    pub fn new(runs: &[f64], sample_cost: f64) -> Self {
        Self {
            mean: mean(runs),
            runs: runs.len() as f64,
            variance: if runs.len() > 1 { variance(runs) } else { 0.0 },
            sample_cost,
        }
    }
}

/// The variances beyond sampling error, relative to the squared cost.
#[derive(Clone, Copy, Default)]
pub struct Scatter {
    pub of_runs: f64,
    pub of_builds: f64,
}

impl Scatter {
    /// What the `curves` of many functions fit best.
    pub fn of_all(curves: &[Vec<Point>]) -> Self {
        let of_runs = Self::of_runs(curves);
        let builds = curves.first().map_or(&[][..], Vec::as_slice);
        let has_replicates = builds.iter().any(|point| point.runs > 1.0);
        if builds.len() < TELLING_BUILDS && has_replicates {
            return of_runs;
        }
        let differences = curves.iter().flat_map(|curve| of_runs.differences(curve));
        Self {
            of_builds: likeliest_excess(&Vec::from_iter(differences)),
            ..of_runs
        }
    }

    /// What the runs within each build fit best, with nothing for the builds.
    pub fn of_runs(curves: &[Vec<Point>]) -> Self {
        let replicated = curves
            .iter()
            .flatten()
            .filter(|it| it.runs > 1.0 && it.mean > 0.0);
        let seen = replicated.map(|point| SeenVariance {
            known: point.sample_cost / point.mean,
            observed: point.variance / point.mean.powi(2),
            freedom: point.runs - 1.0,
        });
        Self {
            of_runs: likeliest_excess(&Vec::from_iter(seen)),
            of_builds: 0.0,
        }
    }

    /// The variance of one run of `point`, if the true cost is `level`.
    pub fn of_run(&self, point: &Point, level: f64) -> f64 {
        point.sample_cost * level.abs() + self.of_runs * level * level
    }

    /// The same of the mean of its runs.
    pub fn of_point(&self, point: &Point, level: f64) -> f64 {
        self.of_run(point, level) / point.runs + self.of_builds * level * level
    }

    /// What each build and the next say of the variance of a build, unless there is plainly a step between them.
    fn differences(&self, curve: &[Point]) -> Vec<SeenVariance> {
        let between = |pair: &[Point]| {
            let level = (pair[0].mean + pair[1].mean) / 2.0;
            let known = self.of_point(&pair[0], level) + self.of_point(&pair[1], level);
            (level > 0.0).then(|| SeenVariance {
                known: known / 2.0 / level.powi(2),
                observed: ((pair[1].mean - pair[0].mean) / level).powi(2) / 2.0,
                freedom: 1.0,
            })
        };
        let mut all: Vec<_> = curve.windows(2).filter_map(between).collect();
        if !all.is_empty() {
            let usual = median(&Vec::from_iter(all.iter().map(|it| it.observed))) / MEDIAN_SQUARE;
            all.retain(|it| it.observed <= PLAINLY_A_STEP * usual.max(it.known));
        }
        all
    }
}

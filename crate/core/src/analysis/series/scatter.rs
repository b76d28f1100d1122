//! How far a cost differs from build to build by chance.
//!
//! It is the comparison's model with one more term. A run has sampling error and a share of the cost. A build has
//! another share, which its runs have in common: from the layout of its code, or the hour at which it was recorded.

use crate::analysis::costs::drift::WITNESSES;
use crate::analysis::costs::statistics::{MEDIAN_SQUARE, mean, median, sorted, variance};
use crate::analysis::costs::variance_model::{SeenVariance, likeliest_excess};

/// With fewer builds than this, their differences do not tell a step from their noise.
pub const TELLING_BUILDS: usize = 4;
/// A difference between neighbours is a step, and no noise, if its square is this many times the usual one.
pub const PLAINLY_A_STEP: f64 = 16.0;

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
        if builds.len() < TELLING_BUILDS && (has_replicates || curves.len() < WITNESSES) {
            return of_runs;
        }
        let of_builds = match has_replicates {
            true => of_runs.between_quiet_builds(curves, builds.len()),
            false => of_runs.between_all_builds(curves),
        };
        Self { of_builds, ..of_runs }
    }

    /// One commit can change many functions a little, so each pair of neighbours is fitted on its own, and one of
    /// the quietest third counts. There must be at least three builds.
    fn between_quiet_builds(&self, curves: &[Vec<Point>], builds: usize) -> f64 {
        let of_pair = |later: usize| {
            let differences = curves
                .iter()
                .flat_map(|curve| self.differences(&curve[later - 1..=later]));
            likeliest_excess(&Vec::from_iter(differences))
        };
        sorted((1..builds).map(of_pair).collect())[builds / 3 - 1]
    }

    /// With one run a build this is all that is known of the noise, so every difference counts that is no step.
    fn between_all_builds(&self, curves: &[Vec<Point>]) -> f64 {
        let mut differences: Vec<_> = curves.iter().map(|curve| self.differences(curve)).collect();
        differences.retain(|of_curve| !of_curve.is_empty());
        // Even where most of one function's differences are steps, the quieter functions show what noise is.
        let excesses = differences
            .iter()
            .map(|of_curve| usual(of_curve) - of_curve[0].known);
        let excesses = sorted(excesses.collect());
        let common = excesses
            .get(excesses.len().saturating_sub(1) / 2)
            .map_or(0.0, |it| it.max(0.0));
        for of_curve in &mut differences {
            let own = usual(of_curve);
            of_curve
                .retain(|it| it.observed <= PLAINLY_A_STEP * own.clamp(it.known, 2.0 * (it.known + common)));
        }
        likeliest_excess(&Vec::from_iter(differences.into_iter().flatten()))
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

    /// What each build and the next say of the variance of a build.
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
        curve.windows(2).filter_map(between).collect()
    }
}

/// The variance that most of `differences` show, which must not be empty.
fn usual(differences: &[SeenVariance]) -> f64 {
    median(&Vec::from_iter(differences.iter().map(|it| it.observed))) / MEDIAN_SQUARE
}

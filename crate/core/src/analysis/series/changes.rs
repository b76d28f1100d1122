//! The real changes of one cost along a series: steps, and creep.

use std::ops::Range;

use super::creep::{Ramp, SHORTEST_CREEP};
use super::curve::Curve;
use super::scatter::{Point, Scatter};
use super::steps::Stretches;
pub use super::steps::Test;
use crate::analysis::costs::statistics::{Uncertainty, median};
use crate::workspace::PerSide;

/// A ramp has two ends to choose, so it must fit better than a step by this part of the price of one.
const SECOND_END: f64 = 0.5;
/// Where no step is found, a slope through the whole series is tested with this part of the chance of an alarm.
const SLOPE_ALARM: f64 = 0.25;
/// Steps in neighbouring builds are creep if none is more than this many times their median.
const ALIKE: f64 = 3.0;

/// One change of a cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The builds at the old level, and those at the new. Only creep has builds between them.
    pub levels: PerSide<Range<usize>>,
    /// The builds that may well be the first to have it.
    pub likely: Range<usize>,
}

impl Change {
    /// The first build that has it, or some of it.
    pub fn build(&self) -> usize {
        self.levels.baseline.end
    }

    /// The first build that has all of it.
    pub fn last_build(&self) -> usize {
        self.levels.candidate.start
    }

    pub fn is_creep(&self) -> bool {
        self.build() < self.last_build()
    }

    /// Whether the two may well lie in the same build.
    pub fn may_coincide(&self, other: &Self) -> bool {
        self.likely.start < other.likely.end && other.likely.start < self.likely.end
    }

    fn creep(builds: Range<usize>, moving: Range<usize>) -> Self {
        Self {
            levels: PerSide {
                baseline: builds.start..moving.start,
                candidate: moving.end - 1..builds.end,
            },
            likely: moving,
        }
    }
}

/// What is known of the noise of a cost.
#[derive(Clone, Copy)]
pub enum Noise {
    /// The counts are exact: there is none, unless the runs of a build disagree.
    Exact,
    /// It is judged from the cost's own runs and builds.
    Own,
    /// Those are blended with the scatter of all functions.
    Shared(Scatter),
}

impl Noise {
    /// The curve of `points`. There is none if every difference in them is real.
    fn curve(self, points: &[Point]) -> Option<Curve> {
        match self {
            Self::Exact if points.iter().all(|point| point.variance == 0.0) => None,
            Self::Exact | Self::Own => Some(Curve::new(points, None)),
            Self::Shared(scatter) => Some(Curve::new(points, Some(scatter))),
        }
    }
}

/// The changes in `points`, in order.
pub fn changes(points: &[Point], noise: Noise, test: &Test) -> Vec<Change> {
    let builds = points.len();
    let curve = noise.curve(points);
    let stretches = match &curve {
        Some(curve) => Stretches::of(curve, test),
        None => Stretches::at(
            (1..builds).filter(|&at| points[at].mean != points[at - 1].mean),
            builds,
        ),
    };
    if stretches.steps().is_empty() {
        return Vec::from_iter(curve.and_then(|curve| slope(&curve, test)));
    }
    let fit = Fit {
        points,
        curve,
        stretches,
        test,
    };
    let steps: Vec<_> = fit.stretches.steps().collect();
    let mut found = Vec::new();
    for alike in steps.chunk_by(|&one, &next| fit.rise(one) * fit.rise(next) > 0.0) {
        fit.explain(alike[0]..alike[0] + alike.len(), &mut found);
    }
    share_levels(&mut found);
    found
}

/// Moves each step whose build is in doubt to the first of `sure` that it may well be in. One commit often changes
/// several functions, and two commits in a row seldom do.
pub fn move_to_sure_builds(changes: &mut [Change], sure: &[usize]) {
    for index in 0..changes.len() {
        let after = index
            .checked_sub(1)
            .map_or(0, |earlier| changes[earlier].last_build());
        let before = changes.get(index + 1).map_or(usize::MAX, Change::build);
        let change = &mut changes[index];
        let fits = |build: &&usize| change.likely.contains(build) && (after + 1..before).contains(build);
        if let Some(&build) = sure.iter().find(fits).filter(|_| !change.is_creep()) {
            change.levels.baseline.end = build;
            change.levels.candidate.start = build;
        }
    }
    share_levels(changes);
}

/// Makes the level after each change that before the next, since creep or a moved step may have cut into it.
fn share_levels(changes: &mut [Change]) {
    for later in 1..changes.len() {
        let between = changes[later - 1].last_build()..changes[later].build();
        if !between.is_empty() {
            changes[later - 1].levels.candidate = between.clone();
            changes[later].levels.baseline = between;
        }
    }
}

/// How the last build differs from those before it.
pub struct Latest {
    /// The builds since the last change before it, and the last build.
    pub levels: PerSide<Range<usize>>,
    pub change: f64,
    /// That of `change`. There is none if the counts are exact.
    pub uncertainty: Option<Uncertainty>,
    /// The runs and builds are too few to tell of any noise but sampling error.
    pub knows_sampling_only: bool,
}

/// Holds the last of `points`, which have these `changes`, against the level before it. `wanders` says that the
/// machine's speed has changed along the series.
pub fn latest(points: &[Point], noise: Noise, changes: &[Change], wanders: bool) -> Latest {
    let last = points.len() - 1;
    let moving = changes
        .iter()
        .flat_map(|change| change.build()..=change.last_build());
    let mut steps: Vec<_> = moving.filter(|&build| build < last).collect();
    steps.dedup();
    let level = steps.last().copied().unwrap_or(0)..last;
    let mean = level_of(&points[level.clone()]);
    let stretches = Stretches::at(steps.into_iter().chain([last]), points.len());
    let curve = noise.curve(points);
    let uncertainty = curve.as_ref().map(|curve| {
        let (_, times) = curve.difference(&level, &(last..last + 1));
        let noise = stretches.noise(curve);
        // Cuts that follow a wandering machine leave less misfit than there is from one build to the next.
        let variance = noise
            .variance
            .max(if wanders { curve.rough_variance() } else { 0.0 });
        let size = mean.abs().max((mean + points[last].mean).abs() / 2.0);
        Uncertainty {
            variance: variance * times * curve.relative_variance * size * size,
            ..noise
        }
    });
    Latest {
        change: points[last].mean - mean,
        levels: PerSide {
            baseline: level,
            candidate: last..last + 1,
        },
        uncertainty,
        knows_sampling_only: curve.is_some_and(|it| it.knows_sampling_only(stretches.steps().end)),
    }
}

/// The mean of all runs of `points`.
pub fn level_of(points: &[Point]) -> f64 {
    let runs: f64 = points.iter().map(|point| point.runs).sum();
    // The sum is of distances, so equal builds have exactly their own level.
    let distances = points
        .iter()
        .map(|point| (point.mean - points[0].mean) * point.runs);
    points[0].mean + distances.sum::<f64>() / runs
}

/// Creep that is too slow for any step to show.
fn slope(curve: &Curve, test: &Test) -> Option<Change> {
    let builds = 0..curve.len();
    let ramp = Ramp::through(curve, builds.clone())?;
    let third = builds.len() / 3;
    let thirds = [0..third, builds.end - third..builds.end];
    let p_value = test.p_value(curve, thirds, ramp.rise, curve.noise(ramp.misfit, 2));
    (p_value <= SLOPE_ALARM * test.alarm).then(|| Change::creep(builds, ramp.moving))
}

/// A cost with its stretches.
struct Fit<'a> {
    points: &'a [Point],
    curve: Option<Curve>,
    stretches: Stretches,
    test: &'a Test<'a>,
}

impl Fit<'_> {
    fn rise(&self, step: usize) -> f64 {
        let [before, after] = self.stretches.around(step).map(|it| level_of(&self.points[it]));
        after - before
    }

    /// Adds `steps`, which all go one way, to `found`: as creep, or else the largest as a step, with the rest
    /// on each side of it explained in the same way.
    fn explain(&self, steps: Range<usize>, found: &mut Vec<Change>) {
        let Some(largest) =
            (steps.clone()).max_by(|&a, &b| self.rise(a).abs().total_cmp(&self.rise(b).abs()))
        else {
            return;
        };
        if let Some(creep) = self.as_creep(steps.clone()) {
            found.push(creep);
            return;
        }
        self.explain(steps.start..largest, found);
        let [baseline, candidate] = self.stretches.around(largest);
        let exactly = candidate.start..candidate.start + 1;
        found.push(Change {
            likely: (self.curve.as_ref()).map_or(exactly, |it| self.stretches.likely_builds(it, largest)),
            levels: PerSide { baseline, candidate },
        });
        self.explain(largest + 1..steps.end, found);
    }

    fn as_creep(&self, steps: Range<usize>) -> Option<Change> {
        let [first, _] = self.stretches.around(steps.start);
        let [_, last] = self.stretches.around(steps.end - 1);
        let builds = first.start..last.end;
        let moving = first.end..last.start + 1;
        let sizes: Vec<_> = steps.clone().map(|step| self.rise(step).abs()).collect();
        let most = ALIKE * median(&sizes);
        if steps.len() >= SHORTEST_CREEP && moving.len() == steps.len() && sizes.iter().all(|&it| it <= most)
        {
            return Some(Change::creep(builds, moving));
        }
        let curve = self.curve.as_ref()?;
        let ramp = Ramp::best_in(curve, builds.clone())?;
        let of_steps = self.stretches.misfit_around(curve, steps.clone());
        let elsewhere = self.stretches.misfit_around(curve, self.stretches.steps()) - of_steps;
        // Each fit would take what it misses for noise, so the better one says how large that is.
        let noise = curve.noise(elsewhere + of_steps.min(ramp.misfit), self.stretches.steps().end);
        let saved = (steps.len() as f64 - 1.0 - SECOND_END) * self.test.price(curve) * noise.variance;
        (ramp.misfit <= of_steps + saved).then(|| Change::creep(builds, ramp.moving))
    }
}

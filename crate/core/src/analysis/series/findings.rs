//! What changed along a series: in the total, and in each function with the machine's speed taken out.

use std::ops::Range;

use super::build_costs::Stage;
use super::builds::{Followed, Lineup};
use super::changes::{Change, Latest, Noise, Test, changes, latest, level_of, move_to_sure_builds};
use super::scatter::{Point, Scatter};
use super::speeds::Speeds;
use crate::analysis::compare::total::PART;
use crate::analysis::costs::drift::MOST_FUNCTIONS;
use crate::analysis::costs::noise::TestWeights;
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::costs::statistics::{ALPHA, mean, median};
use crate::analysis::costs::variance_model::FEWEST_SAMPLES;
use crate::analysis::costs::whole_runs::undisturbed;
use crate::analysis::pairing::function_index::PairedId;
use crate::workspace::PerSide;

/// The part of [`ALPHA`] that the functions share. Real noise has longer tails than the model, which use up the rest.
const OF_FUNCTIONS: f64 = 0.5;

/// The changes of a series.
pub struct Findings {
    speeds: Option<Speeds>,
    pub of_total: Vec<Change>,
    /// Each function that has self cost: those that have changed first, by their largest change, and then the
    /// heaviest.
    pub of_functions: Vec<(PairedId, Vec<Change>)>,
}

impl Findings {
    pub fn new(lineup: &Lineup) -> Self {
        let mut findings = Self {
            speeds: Speeds::of(lineup),
            of_total: Vec::new(),
            of_functions: Vec::new(),
        };
        let (points, slowness) = findings.points(lineup, Followed::Total);
        findings.of_total = changes(
            &points,
            noise_of_total(lineup),
            &Test {
                alarm: ALPHA,
                slowness,
            },
        );
        findings.of_functions = findings.judge_functions(lineup);
        let of_functions = findings.of_functions.iter().flat_map(|(_, changes)| changes);
        let mut sure = Vec::new();
        for change in of_functions.filter(|change| change.likely.len() == 1) {
            if !sure.contains(&change.build()) {
                sure.push(change.build());
            }
        }
        let all = findings.of_functions.iter_mut().map(|(_, changes)| changes);
        for changes in all.chain([&mut findings.of_total]) {
            move_to_sure_builds(changes, &sure);
        }
        findings
    }

    /// The total of the last build, against that of the builds before it.
    pub fn latest(&self, lineup: &Lineup) -> Latest {
        let (points, _) = self.points(lineup, Followed::Total);
        let wanders = self
            .of_machine()
            .iter()
            .any(|change| change.build() < points.len() - 1);
        latest(&points, noise_of_total(lineup), &self.of_total, wanders)
    }

    /// Whether the machine's speed is taken out of the functions.
    pub fn has_speeds(&self) -> bool {
        self.speeds.is_some()
    }

    /// The changes that all functions had alike, as they do when the machine's speed changes.
    pub fn of_machine(&self) -> &[Change] {
        self.speeds.as_ref().map_or(&[], |speeds| &speeds.changes)
    }

    /// The cost of `followed` in each build as it is judged, and the slowness for [`Test`] if that is taken out.
    pub fn points(&self, lineup: &Lineup, followed: Followed) -> (Vec<Point>, Option<&[f64]>) {
        let is_whole = followed == Followed::Total && !is_part(lineup);
        // Exact counts are not disturbed by the machine, so a far run of those is part of the truth.
        let may_be_disturbed = is_whole && !lineup.is_exact();
        let costs = lineup.run_values(followed, Stage::Filtered);
        let speeds = self.speeds.as_ref().filter(|_| !is_whole);
        let weight = uneven_weight(lineup, followed, &costs);
        let grain = if lineup.is_sampled() { 0.0 } else { grain(&costs) };
        let point = |(build, mut runs): (usize, Vec<f64>)| {
            let mut sample_cost = grain.max(lineup.builds[build].sample_cost() * weight);
            if let Some(slowness) = speeds.map(|it| &it.slowness[build]) {
                runs.iter_mut()
                    .zip(slowness)
                    .for_each(|(cost, slowness)| *cost /= slowness);
                sample_cost /= mean(slowness);
            }
            if may_be_disturbed && runs.len() >= REPLICATES {
                runs = undisturbed(&runs);
            }
            Point::new(&runs, sample_cost)
        };
        (
            costs.into_iter().enumerate().map(point).collect(),
            speeds.map(|it| &it.of_builds[..]),
        )
    }

    fn judge_functions(&self, lineup: &Lineup) -> Vec<(PairedId, Vec<Change>)> {
        let sizes = lineup.sizes(Stage::Filtered);
        let mut heaviest: Vec<_> = sizes.ids().filter(|&function| sizes[function] > 0.0).collect();
        heaviest.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
        // A function counts by the most that it costs, or one that only the last build has would count for nothing.
        let peaks: Vec<_> = heaviest.iter().map(|&function| peak(lineup, function)).collect();
        let noise = if lineup.is_exact() {
            Noise::Exact
        } else {
            let tested = heaviest.iter().zip(&peaks).filter(|(_, peak)| peak.is_some());
            let curves = tested.map(|(&function, _)| self.points(lineup, Followed::Function(function)).0);
            Noise::Shared(Scatter::of_all(&Vec::from_iter(curves.take(MOST_FUNCTIONS))))
        };
        let weights = TestWeights::new(
            peaks.iter().flatten().copied().collect(),
            sizes.values().iter().sum(),
        );
        let all_weights: f64 = peaks.iter().flatten().map(|&peak| weights.of(peak)).sum();
        let judged = heaviest.iter().zip(peaks).map(|(function, peak)| {
            let found = peak.map_or_else(Vec::new, |peak| {
                let (points, slowness) = self.points(lineup, Followed::Function(*function));
                let alarm = OF_FUNCTIONS * ALPHA * weights.of(peak) / all_weights.max(1.0);
                real_changes(lineup, *function, &points, noise, &Test { alarm, slowness })
            });
            let size = |change: &Change| measured(lineup, *function, &change.levels).abs();
            (found.iter().map(size).fold(0.0, f64::max), (*function, found))
        });
        let mut judged: Vec<_> = judged.collect();
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        judged.into_iter().map(|(_, function)| function).collect()
    }
}

fn noise_of_total(lineup: &Lineup) -> Noise {
    if lineup.is_exact() {
        Noise::Exact
    } else {
        Noise::Own
    }
}

/// What rose only in relation to a faster machine has not risen.
fn real_changes(
    lineup: &Lineup,
    function: PairedId,
    points: &[Point],
    noise: Noise,
    test: &Test,
) -> Vec<Change> {
    let mut found = changes(points, noise, test);
    found.retain(|Change { levels, .. }| {
        let judged = PerSide::from_fn(|side| level_of(&points[levels[side].clone()]));
        (judged.candidate - judged.baseline) * measured(lineup, function, levels) > 0.0
    });
    found
}

/// The change in the mean of a run between two `levels`, as it was recorded.
fn measured(lineup: &Lineup, function: PairedId, levels: &PerSide<Range<usize>>) -> f64 {
    let (sides, cost) = lineup.compared(Followed::Function(function), levels);
    sides.change(&cost).to_f64()
}

/// Whether the filters leave so little that it is a part of the program, like any function.
fn is_part(lineup: &Lineup) -> bool {
    let runs = || lineup.builds[0].runs().iter();
    let left: f64 = runs().map(|run| run.total as f64).sum();
    left <= PART * runs().map(|run| run.whole as f64).sum::<f64>()
}

/// How many times the mean sample a sample of `followed` weighs, over the whole series.
fn uneven_weight(lineup: &Lineup, followed: Followed, costs: &[Vec<f64>]) -> f64 {
    let mut variance = 0.0;
    let mut if_even = 0.0;
    for (build, costs) in lineup.builds.iter().zip(costs) {
        let even = build.sample_cost() * costs.iter().sum::<f64>().abs();
        variance += build.variance(followed).unwrap_or(even);
        if_even += even;
    }
    if if_even > 0.0 { variance / if_even } else { 1.0 }
}

/// A cost that comes and goes from run to run is as coarse as a count of rare samples, even if nothing says that it
/// was sampled. This gives what such a sample would weigh, and 0 for any other cost.
fn grain(costs: &[Vec<f64>]) -> f64 {
    let is_flip = |pair: &[f64]| (pair[0] == 0.0) != (pair[1] == 0.0);
    let all = costs.concat();
    let flips: Vec<_> = (all.windows(2).filter(|it| is_flip(it)))
        .map(|it| (it[0] + it[1]).abs())
        .collect();
    // Two flips between builds are a function that was added, and taken out again.
    let is_sporadic = flips.len() > 2 || costs.iter().any(|runs| runs.windows(2).any(is_flip));
    if is_sporadic { median(&flips) } else { 0.0 }
}

/// The most that `function` costs in any build. There is none if its samples are too few to be tested.
fn peak(lineup: &Lineup, function: PairedId) -> Option<f64> {
    let mut peak = 0f64;
    let mut samples = 0.0;
    let costs = lineup.run_values(Followed::Function(function), Stage::Filtered);
    for (build, runs) in lineup.builds.iter().zip(costs) {
        peak = peak.max(mean(&runs).abs());
        samples += runs.iter().sum::<f64>().abs() / build.sample_cost();
    }
    (!lineup.is_sampled() || samples >= FEWEST_SAMPLES).then_some(peak)
}

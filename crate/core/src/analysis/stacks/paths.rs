//! The call path that best stands for a function.

use hashbrown::HashMap;

use super::call_tree::path_key;
use super::index::{StackIndex, StackNodeId};
use super::measurement::Measurement;
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::profile::Id;

/// The path from a root to `entry` with the largest cost or, in a comparison, the largest change.
/// Self cost decides before total cost.
pub fn heaviest_path(measurement: &Measurement, entry: PairedId) -> Vec<PairedId> {
    heaviest(measurement, entry).map_or(Vec::new(), |(weighted, step)| {
        let mut path: Vec<_> = upward(weighted, step).collect();
        path.reverse();
        path
    })
}

/// The same for an inverted tree, whose roots are the functions with self cost.
pub fn heaviest_inverted_path(measurement: &Measurement, entry: PairedId) -> Vec<PairedId> {
    let Some((weighted, mut step)) = heaviest(measurement, entry) else { return Vec::new() };
    let mut path = vec![entry];
    while weighted.steps[step].own == 0
        && let Some(child) =
            weighted.children(Some(step)).max_by(|&a, &b| weighted.width(a).total_cmp(&weighted.width(b)))
    {
        path.push(weighted.steps[child].entry);
        step = child;
    }
    path.reverse();
    path
}

fn upward(weighted: &StackIndex, step: StackNodeId) -> impl Iterator<Item = PairedId> {
    std::iter::successors(Some(step), |&step| weighted.steps[step].parent)
        .map(|step| weighted.steps[step].entry)
}

fn heaviest(measurement: &Measurement, entry: PairedId) -> Option<(&StackIndex, StackNodeId)> {
    let mut paths = HashMap::<u64, (Cost, Cost, &StackIndex, StackNodeId)>::new();
    for run in &measurement.runs {
        let steps = &run.weighted.steps;
        // The keys of the last path. Steps come depth first, so the next path shares its start.
        let (mut known, mut unknown) = (Vec::<(StackNodeId, u64)>::new(), Vec::new());
        for (id, step) in steps.iter().filter(|(_, step)| step.entry == entry) {
            for above in std::iter::successors(Some(id), |&step| steps[step].parent).map(Some).chain([None]) {
                while known.pop_if(|last| above.is_none_or(|above| last.0.index() > above.index())).is_some()
                {
                }
                if known.last().map(|last| last.0) == above {
                    break;
                }
                unknown.extend(above);
            }
            let mut key = known.last().map_or(0, |last| last.1);
            while let Some(step) = unknown.pop() {
                key = path_key(key, measurement.catalog.entries[steps[step].entry].key);
                known.push((step, key));
            }
            let (own, total, ..) =
                paths.entry(key).or_insert((Cost::default(), Cost::default(), &run.weighted, id));
            own.sums[run.weight.side.index()] += step.own;
            total.sums[run.weight.side.index()] += step.total;
        }
    }
    let size = |cost| measurement.sides.magnitude(cost);
    let best = paths.iter().max_by_key(|(key, (own, total, ..))| (size(own), size(total), total.sums, **key));
    best.map(|(_, &(.., weighted, step))| (weighted, step))
}

//! Makes an analysis from text, and writes its numbers as text.

use std::rc::Rc;

use crate::analysis::costs::metrics;
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pairing::members::Pairing;
use crate::analysis::run::Run;
use crate::analysis::stacks::call_tree::CallTree;
use crate::analysis::stacks::filter::{Filter, Target};
use crate::analysis::stacks::measurement::{Measurement, Request};
use crate::analysis::tables::search;
use crate::analysis::tables::table::{Table, row_of};
use crate::analysis::terms::{Action, Scale, Side};
use crate::format::testing::read_text;

pub fn analyse(baseline: &[&str], candidate: &[&str], filters: &[(Action, &str)]) -> Measurement {
    let mut runs = Vec::new();
    for (side, texts) in [(Side::Baseline, baseline), (Side::Candidate, candidate)] {
        runs.extend(texts.iter().map(|text| Run {
            side,
            path: "run".into(),
            profile: read_text(text).into(),
        }));
    }
    let metric = metrics::choose(&runs, None).unwrap();
    let pairing = Pairing { across_builds: !baseline.is_empty(), ..Pairing::default() };
    let catalog = Rc::new(FunctionIndex::new(runs, pairing).unwrap());
    let filter = |&(action, name): &(Action, &str)| Filter {
        action,
        target: Target::Entries(search::named(&catalog, name).unwrap()),
    };
    let filters = filters.iter().map(filter).collect();
    let request = Request { contexts: Default::default(), filters, scale: Scale::PerRun, only: None };
    Measurement::new(catalog, metric, &request).unwrap()
}

/// Each function as `NAME SELF/TOTAL`. In a comparison it is `NAME BASELINE>CANDIDATE VERDICT`, of self cost.
pub fn functions(measurement: &Measurement) -> String {
    let table = Table::by_function(measurement, |_| false).unwrap();
    let mut rows = Vec::new();
    for function in measurement.catalog.entries.ids().filter(|&function| table.has_cost(row_of(function))) {
        let name = measurement.catalog.name(function);
        let own = table.costs.own.get(row_of(function));
        rows.push(match measurement.sides.is_comparison() {
            true => format!("{name} {}>{} {:?}", own.sums[0], own.sums[1], table.own_noise.verdict(&own)),
            false => format!("{name} {}/{}", own.sums[1], table.costs.total.get(row_of(function)).sums[1]),
        });
    }
    rows.sort();
    rows.join(", ")
}

/// The tree on one line: each node's name and the candidate's total, after a dot for each level.
pub fn tree(measurement: &Measurement, inverted: bool) -> String {
    let mut tree = CallTree::new(measurement, inverted);
    let mut waiting: Vec<_> = tree.children(measurement, None, 0.0).rev().collect();
    let mut rows = Vec::new();
    while let Some(id) = waiting.pop() {
        let node = &tree.nodes[id];
        let dots = ".".repeat(node.depth as usize);
        rows.push(format!("{dots}{}={}", measurement.catalog.name(node.entry), node.total.sums[1]));
        waiting.extend(tree.children(measurement, Some(id), 0.0).rev());
    }
    rows.join(" ")
}

//! Makes an analysis from text, and writes its numbers as text.

use std::rc::Rc;

use crate::analysis::options::{Action, AnalysisOptions, Filter, Target};
use crate::analysis::pipeline::Pipeline;
use crate::analysis::results::Analysis;
use crate::analysis::tables::table::row_of;
use crate::format::testing::read_text;
use crate::workspace::{Side, TakenRun, Workspace};

pub fn workspace_of(baseline: &[&str], candidate: &[&str]) -> Workspace {
    let mut workspace = Workspace::default();
    for (side, texts) in [(Side::Baseline, baseline), (Side::Candidate, candidate)] {
        for text in texts {
            workspace.add_sum(
                TakenRun {
                    side,
                    path: "run".into(),
                    profile: read_text(text),
                    is_named: true,
                },
                1,
            );
        }
    }
    workspace
}

pub fn filtering(filters: &[(Action, &str)]) -> AnalysisOptions {
    let mut options = AnalysisOptions::default();
    for &(action, name) in filters {
        options.stacks.filters.push(Filter {
            action,
            target: Target::Pattern(name.into()),
        });
    }
    options
}

pub fn analyse(baseline: &[&str], candidate: &[&str], filters: &[(Action, &str)]) -> Rc<Analysis> {
    Pipeline::default()
        .analysis(&workspace_of(baseline, candidate), &filtering(filters))
        .unwrap()
}

/// Each function as `NAME SELF/TOTAL`. In a comparison it is `NAME BASELINE>CANDIDATE VERDICT`, of self cost.
pub fn functions(analysis: &Analysis) -> String {
    let table = analysis.table().unwrap();
    let mut rows = Vec::new();
    for function in analysis
        .functions()
        .ids()
        .filter(|&function| table.has_cost(row_of(function)))
    {
        let name = analysis.functions().name(function);
        let own = table.costs.own.get(row_of(function));
        let total = table.costs.total.get(row_of(function));
        rows.push(match analysis.sides().is_comparison() {
            true => format!(
                "{name} {}>{} {:?}",
                own.sums.baseline,
                own.sums.candidate,
                table.own_noise.verdict(&own)
            ),
            false => format!("{name} {}/{}", own.sums.candidate, total.sums.candidate),
        });
    }
    rows.sort();
    rows.join(", ")
}

/// The tree on one line: each node's name and the candidate's total, after a dot for each level.
pub fn tree(analysis: &Analysis, inverted: bool) -> String {
    let mut tree = analysis.tree(inverted);
    let mut waiting: Vec<_> = tree.children(&analysis.measurement, None, 0.0).rev().collect();
    let mut rows = Vec::new();
    while let Some(id) = waiting.pop() {
        let node = &tree.nodes[id];
        let dots = ".".repeat(node.depth as usize);
        rows.push(format!(
            "{dots}{}={}",
            analysis.functions().name(node.function),
            node.total.sums.candidate
        ));
        waiting.extend(tree.children(&analysis.measurement, Some(id), 0.0).rev());
    }
    rows.join(" ")
}

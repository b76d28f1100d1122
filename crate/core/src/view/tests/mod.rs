//! The analysis as the front ends see it, on profiles small enough to work out by hand.

mod call_graph;
mod comparison;
mod filters;
mod loading;
mod noise;
mod shelf;
mod source;
mod views;

use super::api::*;
use crate::base::file::File;
use crate::format::{self, ReadOptions};
use crate::workspace::{Origin, Workspace};

pub fn add(workspace: &mut Workspace, side: Side, file: File) -> Vec<ItemId> {
    let (origin, mut items) = (Origin::named(file), Vec::new());
    format::open(&origin.file, ReadOptions::default(), &mut |opened| {
        items.extend(workspace.add(side, &origin, opened).unwrap().items);
    });
    workspace.settle();
    items
}

pub fn comparing<Text: AsRef<str>>(baseline: &[Text], candidate: &[Text]) -> Workspace {
    let mut workspace = Workspace::default();
    for (side, texts) in [(Side::Baseline, baseline), (Side::Candidate, candidate)] {
        for (index, text) in texts.iter().enumerate() {
            add(&mut workspace, side, File::in_memory(format!("{}/{index}.out", side.name()), text.as_ref()));
        }
    }
    workspace
}

pub fn viewing(text: &str) -> Workspace {
    comparing(&[], &[text])
}

/// A Cachegrind file with one event.
pub fn cachegrind(body: &str) -> String {
    let sum: i64 = body.lines().filter_map(|line| line.split_once(' ')?.1.parse::<i64>().ok()).sum();
    format!("cmd: app\nevents: Ir\n{body}\nsummary: {sum}\n")
}

pub fn table(grouping: Grouping) -> FunctionsQuery {
    FunctionsQuery {
        grouping,
        sort: Sort::default(),
        search: Search::default(),
        columns: Vec::new(),
        fold_unresolved: false,
        unfolded: Vec::new(),
        fold_noise: false,
        window: Window::ALL,
        locate: None,
        recorded_names: false,
    }
}

pub fn rows(workspace: &mut Workspace, options: &AnalysisOptions) -> Vec<FunctionRow> {
    workspace.functions(options, &table(Grouping::Function)).unwrap().rows
}

/// Each row as `NAME SELF/TOTAL`; in a comparison as `NAME BASE>CANDIDATE VERDICT`, of self cost.
pub fn lines(rows: &[FunctionRow]) -> Vec<String> {
    let line = |row: &FunctionRow| {
        let (name, own) = (format!("{}{}", row.subject.scope, row.subject.name), &row.own.value.exact);
        match &row.own.comparison {
            Some(change) => format!("{name} {}>{own} {:?}", change.base.exact, change.verdict),
            None => format!("{name} {own}/{}", row.total.value.exact),
        }
    };
    rows.iter().map(line).collect()
}

pub fn key(workspace: &mut Workspace, name: &str) -> FunctionKey {
    workspace.find(&AnalysisOptions::default(), name).unwrap().remove(0)
}

pub fn whole_tree(inverted: bool) -> TreeQuery {
    TreeQuery {
        inverted,
        toggles: Vec::new(),
        reveal: None,
        open_above: Some(0.0),
        max_depth: None,
        search: Search::default(),
        window: Window::ALL,
        locate: None,
    }
}

/// The tree on one line: each node's name and total, after a dot for each level.
pub fn outline(workspace: &mut Workspace, options: &AnalysisOptions, query: &TreeQuery) -> String {
    let row = |row: &TreeRow| {
        format!("{}{}={}", ".".repeat(row.depth as usize), row.subject.name, row.total.value.exact)
    };
    workspace.tree(options, query).unwrap().rows.iter().map(row).collect::<Vec<_>>().join(" ")
}

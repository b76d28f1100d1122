//! The analysis as the front ends see it, on profiles small enough to work out by hand.

mod branches;
mod call_counts;
mod call_graph;
mod comparison;
mod drift;
mod filters;
mod first_sight;
mod gate;
mod graph;
pub mod heap;
mod loading;
mod noise;
mod reading_order;
mod recordings;
mod rows;
mod shelf;
mod simulation;
mod source;
mod source_fit;
pub mod time;
mod trend;
mod views;

use crate::base::file::File;
use crate::format::{self, ReadOptions};
use crate::front_end::*;

pub fn add(engine: &mut Engine, side: Side, file: File) -> Vec<ItemId> {
    let origin = Origin::named(file);
    let mut items = Vec::new();
    format::open(
        &origin.file,
        ReadOptions::default().with_times(true),
        &mut |opened| {
            items.extend(engine.add(side, &origin, opened).unwrap().items);
        },
    );
    engine.workspace.settle();
    items
}

pub fn comparing<Text: AsRef<str>>(baseline: &[Text], candidate: &[Text]) -> Engine {
    let mut engine = Engine::default();
    for (side, texts) in [(Side::Baseline, baseline), (Side::Candidate, candidate)] {
        for (index, text) in texts.iter().enumerate() {
            add(
                &mut engine,
                side,
                File::in_memory(format!("{}/{index}.out", side.name()), text.as_ref()),
            );
        }
    }
    engine
}

pub fn viewing(text: &str) -> Engine {
    comparing(&[], &[text])
}

/// A Cachegrind file with one event.
pub fn cachegrind(body: &str) -> String {
    let sum: i64 = body
        .lines()
        .filter_map(|line| line.split_once(' ')?.1.parse::<i64>().ok())
        .sum();
    format!("cmd: app\nevents: Ir\n{body}\nsummary: {sum}\n")
}

pub fn table(grouping: Grouping) -> FunctionsQuery {
    FunctionsQuery {
        grouping,
        ..FunctionsQuery::default()
    }
}

/// Adds a profile that no binary is applied to.
pub fn add_resolved(engine: &mut Engine, side: Side, path: impl Into<String>, profile: Profile) -> ItemId {
    engine.workspace.add_sum(
        TakenRun {
            side,
            path: path.into(),
            profile,
            is_named: true,
        },
        1,
    )
}

pub fn rows(engine: &mut Engine, options: &AnalysisOptions) -> Vec<FunctionRow> {
    engine
        .functions(options, &table(Grouping::Function))
        .unwrap()
        .rows
}

/// Each row as `NAME SELF/TOTAL`; in a comparison as `NAME BASE>CANDIDATE VERDICT`, of self cost.
pub fn lines(rows: &[FunctionRow]) -> Vec<String> {
    let line = |row: &FunctionRow| {
        let name = format!("{}{}", row.subject.scope, row.subject.name);
        let own = &row.own.value.exact;
        match &row.own.comparison {
            Some(change) => format!("{name} {}>{own} {:?}", change.base.exact, change.verdict),
            None => format!("{name} {own}/{}", row.total.value.exact),
        }
    };
    rows.iter().map(line).collect()
}

pub fn key(engine: &mut Engine, name: &str) -> FunctionKey {
    engine.find(&AnalysisOptions::default(), name).unwrap().remove(0)
}

pub fn whole_tree(inverted: bool) -> TreeQuery {
    TreeQuery {
        inverted,
        open_above: Some(0.0),
        ..TreeQuery::default()
    }
}

/// The tree on one line: each node's name and total, after a dot for each level.
pub fn outline(engine: &mut Engine, options: &AnalysisOptions, query: &TreeQuery) -> String {
    let row = |row: &TreeRow| {
        format!(
            "{}{}={}",
            ".".repeat(row.depth as usize),
            row.subject.name,
            row.total.value.exact
        )
    };
    engine
        .tree(options, query)
        .unwrap()
        .rows
        .iter()
        .map(row)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn warnings(engine: &mut Engine) -> Vec<String> {
    let summary = engine.summary(&AnalysisOptions::default()).unwrap();
    summary.warnings.into_iter().map(|warning| warning.text).collect()
}

pub fn story(engine: &mut Engine) -> String {
    engine
        .change_summary(&AnalysisOptions::default())
        .unwrap()
        .phrases
        .iter()
        .map(|phrase| phrase.text.as_str())
        .collect()
}

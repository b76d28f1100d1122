//! Names that spell a line, such as `f (a.py:3)`, on their way to the screen and back from an export.

use super::*;
use crate::view::tests::{comparing, lines, rows, viewing};

const STACKS: &str = "main (a.py:9);f (a.py:3) 4\nmain (a.py:9);f (a.py:4) 2\nmain (a.py:8);f (b.py:3) 1\n";

fn merging() -> AnalysisOptions {
    let mut options = AnalysisOptions::default();
    options.pairing.merge_lines = Some(true);
    options
}

/// The self and total cost of each row, which hiding names leaves as they are.
fn costs(engine: &mut Engine, options: &AnalysisOptions) -> Vec<String> {
    let cost = |row: &FunctionRow| format!("{}/{}", row.own.value.exact, row.total.value.exact);
    rows(engine, options).iter().map(cost).collect()
}

#[test]
fn the_lines_of_a_function_are_one_row_only_if_that_is_asked_for() {
    let engine = &mut viewing(STACKS);
    assert_eq!(
        costs(engine, &AnalysisOptions::default()),
        ["4/4", "2/2", "1/1", "0/6", "0/1"]
    );
    assert_eq!(costs(engine, &merging()), ["6/6", "1/1", "0/7"]);
    assert_eq!(lines(&rows(engine, &merging()))[2], "main 0/7");
}

#[test]
fn a_function_pairs_although_its_lines_have_moved() {
    let engine = &mut comparing(&["f (a.py:3) 5"], &["f (a.py:30) 5"]);
    assert_eq!(rows(engine, &merging()).len(), 1);
}

#[test]
fn source_shows_each_line_of_a_merged_function() {
    let engine = &mut viewing(STACKS);
    let query = SourceQuery {
        function: rows(engine, &merging()).remove(0).subject.key,
        file: None,
        row: None,
    };
    let source = engine.source(&merging(), &query).unwrap();
    let numbers = source.listings[0].rows.iter().flat_map(|row| &row.line);
    assert_eq!(Vec::from_iter(numbers.map(|line| line.number)), [3, 4]);
}

#[test]
fn written_names_keep_their_lines() {
    assert_eq!(text_of(&mut viewing(STACKS), &merging(), "folded"), STACKS);
    let difference = text_of(
        &mut comparing(&["f (a.py:3) 5"], &["f (a.py:3) 7"]),
        &merging(),
        "folded",
    );
    assert_eq!(difference, "f (a.py:3) 2\n");
}

#[test]
fn merged_rows_come_back_from_an_export() {
    for (to, hide_names) in [
        ("profscope", false),
        ("profscope", true),
        ("pprof", false),
        ("folded", false),
    ] {
        let query = ExportQuery {
            hide_names,
            ..query(to, &View::default())
        };
        let (mut engine, restored) = reopen(&export(&mut viewing(STACKS), &merging(), &query).0);
        assert_eq!(
            restored.options.pairing.merge_lines,
            (to == "profscope").then_some(true)
        );
        assert_eq!(costs(&mut engine, &merging()), ["6/6", "1/1", "0/7"], "{to}");
    }
}

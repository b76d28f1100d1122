//! A written profile has the rows of the screen, and says where its numbers cannot be the screen's.

use super::*;
use crate::view::tests::{cachegrind, comparing, lines, rows, viewing};

fn notices(engine: &mut Engine, options: &AnalysisOptions, side: Option<Side>) -> Vec<String> {
    let query = ExportQuery {
        side,
        ..query("folded", &View::default())
    };
    export(engine, options, &query)
        .1
        .notices
        .into_iter()
        .map(|notice| notice.what)
        .collect()
}

#[test]
fn a_difference_pairs_functions_as_the_comparison_does() {
    let mut engine = comparing(
        &[cachegrind("fl=/old/src/a.c\nfn=parse.isra.0\n1 10\nfn=same\n2 5")],
        &[cachegrind(
            "fl=/new/src/a.c\nfn=parse.constprop.1\n1 14\nfn=same\n2 5",
        )],
    );
    let options = AnalysisOptions::default();
    for to in ["cachegrind", "callgrind", "pprof", "folded"] {
        let (mut again, _) = reopen(&export(&mut engine, &options, &query(to, &View::default())).0);
        assert_eq!(lines(&rows(&mut again, &options)), ["parse 4/4"], "{to}");
    }
}

#[test]
fn a_profile_says_when_it_holds_sums_and_the_screen_does_not() {
    let mut engine = comparing(&["main;f 1", "main;f 3"], &["main;f 5", "main;f 7"]);
    let difference = "this is a difference of sums, over 2 and 2 runs, where the comparison shows";
    for (scale, side, expected) in [
        (Scale::PerRun, None, vec![format!("{difference} means per run")]),
        (
            Scale::Share,
            None,
            vec![format!("{difference} shares of each total")],
        ),
        (Scale::Sum, None, vec![]),
        (
            Scale::PerRun,
            Some(Side::Baseline),
            vec!["this is the sum of 2 runs, where the comparison shows means per run".into()],
        ),
    ] {
        let options = AnalysisOptions {
            scale,
            ..AnalysisOptions::default()
        };
        assert_eq!(notices(&mut engine, &options, side), expected, "{scale:?}");
    }
}

#[test]
fn merged_instantiations_are_written_as_one_function() {
    let mut engine = viewing("main;sum<int>(int) 2\nmain;sum<long>(long) 3");
    let mut options = AnalysisOptions::default();
    options.pairing.merge_instantiations = true;
    let written = text_of(&mut engine, &options, "folded");
    assert!(
        written.lines().count() == 1 && written.ends_with(" 5\n"),
        "{written}"
    );
}

#[test]
fn hidden_names_keep_the_levels_of_a_recursion() {
    let mut engine = viewing(
        "events: Ir\nfn=main\n1 1\ncfn=ping\ncalls=1 1\n1 15\n\
         fn=ping\n1 1\ncfn=pong\ncalls=1 1\n1 14\n\
         fn=pong\n1 2\ncfn=ping'2\ncalls=1 1\n1 12\n\
         fn=ping'2\n1 4\ncfn=pong'2\ncalls=1 1\n1 8\n\
         fn=pong'2\n1 8\ntotals: 16\n",
    );
    let options = AnalysisOptions::default();
    assert!(lines(&rows(&mut engine, &options)).contains(&"ping 1/15".into()));
    for to in ["profscope", "callgrind"] {
        let hidden = ExportQuery {
            hide_names: true,
            ..query(to, &View::default())
        };
        let (mut again, _) = reopen(&export(&mut engine, &options, &hidden).0);
        let search = Search::default();
        assert_eq!(
            numbers(&mut again, &options, &search),
            numbers(&mut engine, &options, &search),
            "{to}"
        );
    }
}

#[test]
fn what_a_format_cannot_hold_is_said() {
    let cycle = || crate::view::tests::viewing("main;a;b 1\nmain;b;a 2");
    let seconds = || with_fixtures(&[Side::Candidate], &["speedscope/sample.json"]);
    let lines = || with_fixtures(&Side::BOTH, &["callgrind/sample.out"]);
    for (mut engine, to, expected) in [
        (cycle(), "callgrind", "in a cycle"),
        (seconds(), "folded", "the unit (seconds)"),
        (lines(), "callgrind", "lines are left out"),
    ] {
        let (_, exported) = export(
            &mut engine,
            &AnalysisOptions::default(),
            &query(to, &View::default()),
        );
        assert!(
            exported.notices.iter().any(|it| it.what.contains(expected)),
            "{:?}",
            exported.notices
        );
    }
}

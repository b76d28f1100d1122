//! A row stands for all that it shows, whatever is done with it.

use super::*;
use crate::profile::{Builder, Certainty, ContextId, Frame, Function};

/// Stacks of frames written as `FUNCTION@FILE:LINE`, or as `0xADDRESS` for one with no symbol in `libc.so.6`.
fn program(stacks: &[(&str, i64)]) -> Profile {
    let mut builder = Builder::with_metrics([Metric::new("Ir", "count", Certainty::Exact)]).unwrap();
    for &(frames, cost) in stacks {
        let mut stack = None;
        for frame in frames.split(';') {
            let (name, place) = frame.split_once('@').unwrap_or((frame, ":0"));
            let (file, line) = place.split_once(':').unwrap();
            let unresolved = name.starts_with("0x");
            let module = Some(builder.module(if unresolved { "/lib/libc.so.6" } else { "/bin/app" }, ""));
            let file = builder.string(file);
            let name = builder.string(name);
            let function = builder.function(Function {
                file,
                module,
                unresolved,
                ..Function::named(name)
            });
            let frame = builder.frame(Frame {
                file,
                line: line.parse().unwrap(),
                ..Frame::of(function)
            });
            stack = Some(builder.push(stack, frame));
        }
        builder
            .add_sample(stack.unwrap(), ContextId::NONE, &[cost])
            .unwrap();
    }
    builder.finish().unwrap()
}

fn running(stacks: &[(&str, i64)]) -> Engine {
    let mut engine = Engine::default();
    add_resolved(&mut engine, Side::Candidate, "run", program(stacks));
    engine
}

fn two_files() -> Engine {
    running(&[
        ("main@m.c:1;lex@a.c:18", 1),
        ("main@m.c:1;lex@a.c:19", 2),
        ("main@m.c:2;hash@a.c:30", 4),
        ("main@m.c:1;lex@a.c:19;hash@a.c:30", 8),
        ("main@m.c:3;0x10", 16),
        ("main@m.c:3;0x20", 32),
    ])
}

/// The selection of the row whose name holds `name`.
fn row_named(engine: &mut Engine, grouping: Grouping, name: &str) -> Selection {
    let query = FunctionsQuery {
        fold_unresolved: true,
        ..table(grouping)
    };
    let rows = engine
        .functions(&AnalysisOptions::default(), &query)
        .unwrap()
        .rows;
    let row = rows
        .into_iter()
        .find(|row| row.subject.name.contains(name))
        .unwrap();
    Selection {
        row: row.key,
        function: row.subject.key,
    }
}

fn filtering(action: Action, row: RowKey) -> AnalysisOptions {
    let mut options = AnalysisOptions::default();
    options.stacks.filters.push(Filter {
        action,
        target: Target::Row(row),
    });
    options
}

#[test]
fn a_filter_acts_on_all_that_its_row_stands_for() {
    let mut engine = two_files();
    for (action, grouping, name, expected) in [
        (Action::Drop, Grouping::File, "a.c", "main=48 .0x20=32 .0x10=16"),
        (
            Action::Drop,
            Grouping::Line,
            "a.c:19",
            "main=53 .0x20=32 .0x10=16 .hash=4 .lex=1",
        ),
        (Action::Focus, Grouping::Line, "a.c:18", "lex=1"),
        (Action::Focus, Grouping::Module, "libc", "0x20=32 0x10=16"),
        (
            Action::Hide,
            Grouping::Function,
            "no symbols",
            "main=63 .lex=11 ..hash=8 .hash=4",
        ),
    ] {
        let options = filtering(action, row_named(&mut engine, grouping, name).row);
        assert_eq!(
            outline(&mut engine, &options, &whole_tree(false)),
            expected,
            "{action:?} {name}"
        );
    }
}

#[test]
fn a_copied_row_has_its_own_numbers() {
    let mut engine = two_files();
    let options = AnalysisOptions::default();
    let file = CopyQuery::Selection(row_named(&mut engine, Grouping::File, "a.c"));
    let under_lex = engine
        .tree(&options, &whole_tree(false))
        .unwrap()
        .rows
        .iter()
        .position(|row| row.depth == 2);
    let window = Window {
        start: under_lex.unwrap() as u32,
        length: 1,
    };
    let path = CopyQuery::Tree(TreeQuery {
        window,
        ..whole_tree(false)
    });
    for (query, expected) in [
        (file, "| 15 | 23.8% | 15 | 23.8% | `a.c` |"),
        (path, "| 8 | 12.7% | 8 | 12.7% | `hash` |"),
    ] {
        assert_eq!(
            engine.copy_rows(&options, &query).unwrap().lines().last(),
            Some(expected)
        );
    }
}

#[test]
fn a_copy_has_the_columns_that_were_added() {
    let mut engine = viewing("cmd: app\nevents: Ir Dr\nfl=a.c\nfn=f\n1 9 4\nsummary: 9 4\n");
    let query = FunctionsQuery {
        columns: vec!["Dr".into()],
        ..table(Grouping::Function)
    };
    let copy = engine
        .copy_rows(&AnalysisOptions::default(), &CopyQuery::Functions(query))
        .unwrap();
    assert!(
        copy.contains("| Dr | Function |") && copy.contains("| 4 | `f` |"),
        "{copy}"
    );
}

#[test]
fn the_source_of_a_line_opens_at_that_line_and_not_the_hottest() {
    let mut engine = two_files();
    let Selection { row, function } = row_named(&mut engine, Grouping::Line, "a.c:18");
    let query = SourceQuery {
        function,
        file: None,
        row: Some(row),
    };
    let listing = engine
        .source(&AnalysisOptions::default(), &query)
        .unwrap()
        .listings
        .remove(0);
    let marked = &listing.rows[listing.marked.unwrap() as usize];
    assert_eq!(marked.line.as_ref().unwrap().number, 18);
}

#[test]
fn a_function_that_a_filter_removes_is_gone() {
    let mut engine = two_files();
    let options = filtering(Action::Drop, RowKey::File("a.c".into()));
    for (name, is_gone) in [("lex", true), ("main", false)] {
        let function = key(&mut engine, name);
        assert_eq!(
            engine.inspect(&options, &function).unwrap().is_gone,
            is_gone,
            "{name}"
        );
    }
}

#[test]
fn a_filter_on_a_renamed_function_outlives_its_rule() {
    let mut engine = viewing("main;old 3\nmain;other 1");
    let mut renaming = AnalysisOptions::default();
    renaming.pairing.rules.push(Rule {
        renames: Renames::Functions,
        expression: "s/old/new/".into(),
    });
    let renamed = engine.find(&renaming, "new").unwrap().remove(0);
    let options = filtering(Action::Focus, RowKey::Function(renamed));
    assert_eq!(outline(&mut engine, &options, &whole_tree(false)), "old=3");
}

#[test]
fn a_new_function_does_not_ask_for_the_baseline_s_debug_info() {
    let mut engine = comparing(
        &[cachegrind("fl=a.c\nfn=f\n1 5")],
        &[cachegrind("fl=a.c\nfn=f\n1 5\nfn=g\n9 2")],
    );
    let query = SourceQuery {
        function: key(&mut engine, "g"),
        file: None,
        row: None,
    };
    let options = AnalysisOptions {
        only: Some(Side::Baseline),
        ..AnalysisOptions::default()
    };
    let advice = engine.source(&options, &query).unwrap().advice.remove(0);
    assert!(
        advice.need.is_none() && advice.text.contains("baseline"),
        "{advice:?}"
    );
}

#[test]
fn a_filter_on_a_line_follows_its_text_into_the_other_build() {
    let mut engine = running(&[("f@a.c:2", 10), ("f@a.c:3", 50)]);
    let options = filtering(Action::Focus, row_named(&mut engine, Grouping::Line, "a.c:2").row);
    let shown = |engine: &mut Engine| {
        let summary = engine.summary(&options).unwrap();
        let is_idle = summary
            .warnings
            .iter()
            .any(|it| it.text.contains("is not applied"));
        (summary.headline, is_idle)
    };
    add_resolved(
        &mut engine,
        Side::Baseline,
        "old",
        program(&[("f@a.c:1", 5), ("f@a.c:2", 20)]),
    );
    assert!(shown(&mut engine).1, "without the sources");

    add(
        &mut engine,
        Side::Baseline,
        File::in_memory("a.c", "setup();\nloop();"),
    );
    add(
        &mut engine,
        Side::Candidate,
        File::in_memory("a.c", "// new\nsetup();\nloop();"),
    );
    assert_eq!(shown(&mut engine), ("5 → 10 Ir (+100%)".into(), false));
    engine.workspace.edit(Edit::Swap);
    assert_eq!(shown(&mut engine), ("10 → 5 Ir (-50%)".into(), false));
}

#[test]
fn a_filter_on_a_renamed_file_outlives_its_rule() {
    let mut engine = two_files();
    let mut renaming = AnalysisOptions::default();
    renaming.pairing.rules.push(Rule {
        renames: Renames::Files,
        expression: "s/a.c/b.c/".into(),
    });
    let rows = engine.functions(&renaming, &table(Grouping::File)).unwrap().rows;
    let renamed = rows.into_iter().find(|row| row.subject.name == "b.c").unwrap();
    let options = filtering(Action::Focus, renamed.key);
    assert_eq!(
        outline(&mut engine, &options, &whole_tree(false)),
        "lex=11 .hash=8 hash=4"
    );
}

#[test]
fn a_filter_on_a_file_of_a_call_graph_takes_the_lines_that_its_row_counts() {
    let mut engine = viewing("events: Ir\nfl=a.c\nfn=f\n1 5\nfi=b.h\n7 30\nfl=b.h\nfn=g\n9 2\n");
    let header = row_named(&mut engine, Grouping::File, "b.h").row;
    for (action, expected) in [(Action::Focus, "b.h 32/32"), (Action::Drop, "a.c 5/5")] {
        let options = filtering(action, header.clone());
        let rows = engine.functions(&options, &table(Grouping::File)).unwrap().rows;
        assert_eq!(lines(&rows), [expected], "{action:?}");
    }
}

#[test]
fn a_copied_frame_is_the_one_that_the_flame_graph_highlights() {
    let mut engine = two_files();
    let selection = row_named(&mut engine, Grouping::Line, "a.c:30");
    let query = CopyQuery::Frame {
        selection,
        inverted: false,
    };
    let copy = engine.copy_rows(&AnalysisOptions::default(), &query).unwrap();
    assert_eq!(copy.lines().last(), Some("| 8 | 12.7% | 8 | 12.7% | `hash` |"));
}

/// The fixture `binary`, and a gperftools profile of it with one sample at each of two addresses.
fn sampled_at(binary: &str, [first, second]: [u64; 2]) -> Engine {
    let mut engine = Engine::default();
    let words = [0u64, 3, 0, 1000, 0, 1, 1, first, 1, 1, second, 0, 1, 0].map(u64::to_le_bytes);
    let map = format!("00201000-00202000 r-xp 00000000 00:00 0 /{binary}\n");
    let profile = File::in_memory("run", [words.as_flattened(), map.as_bytes()].concat());
    for file in [
        profile,
        crate::format::testing::fixture(&format!("symbols/{binary}")),
    ] {
        add(&mut engine, Side::Candidate, file);
    }
    engine
}

#[test]
fn the_closures_of_a_rust_function_go_by_their_lines_unless_they_are_one_row() {
    let mut engine = sampled_at("closures", [0x20_1350, 0x20_1360]);
    for (split_generics, expected) in [
        (None, &["_start::{closure}"][..]),
        (Some(true), &["_start::{closure:12}", "_start::{closure:13}"]),
    ] {
        let mut options = AnalysisOptions::default();
        options.pairing.split_generics = split_generics;
        let mut names: Vec<_> = rows(&mut engine, &options)
            .into_iter()
            .map(|row| row.subject.name)
            .collect();
        names.sort();
        assert_eq!(names, expected);
    }
}

#[test]
fn the_instances_of_a_rust_function_are_told_apart_where_that_is_asked_for() {
    let mut engine = sampled_at("generic", [0x20_1250, 0x20_1280]);
    for (split_generics, expected) in [
        (None, &["generic::count"][..]),
        (Some(true), &["generic::count<u64>", "generic::count<u8>"]),
    ] {
        let mut options = AnalysisOptions::default();
        options.pairing.split_generics = split_generics;
        let names = rows(&mut engine, &options)
            .into_iter()
            .map(|row| row.subject.full_name);
        let mut names: Vec<_> = names.filter(|name| name.contains("::count")).collect();
        names.sort();
        assert_eq!(names, expected);
    }
}

//! Hidden names: nothing leaves, and no number changes.

use super::*;
use crate::base::pattern::Pattern;
use crate::view::tests::{comparing, key, viewing};

const MARKER: &str = "zq9";

fn marked(word: &str) -> String {
    format!("{MARKER}{word}")
}

fn hidden(to: &str, view: &View) -> ExportQuery {
    ExportQuery {
        hide_names: true,
        ..query(to, view)
    }
}

#[test]
fn a_marker_in_every_kind_of_string_is_in_no_export() {
    for sides in [&[Side::Candidate][..], &Side::BOTH] {
        let mut engine = Engine::default();
        for (&side, factor) in sides.iter().zip(1..) {
            add_resolved(
                &mut engine,
                side,
                format!("{}/{}", marked("runs"), marked("run")),
                planted(marked, factor),
            );
            add(
                &mut engine,
                side,
                File::in_memory(marked("header"), marked("source text\n")),
            );
        }
        let item = add_resolved(
            &mut engine,
            Side::Candidate,
            marked("unchecked"),
            planted(marked, 1),
        );
        engine.workspace.edit(Edit::Include {
            item,
            included: false,
        });
        let inner = key(&mut engine, &marked("inner"));
        let stale = FunctionKey(marked("stale"));
        let on = |target| Filter {
            action: Action::FoldRecursion,
            target,
        };
        let rule = |renames| Rule {
            renames,
            expression: format!("s/{MARKER}(middle|src)/{MARKER}renamed/"),
        };
        let options = AnalysisOptions {
            samples: SampleOptions {
                threads: ["outerthread", "middlethread", "innerthread", "nothread"]
                    .map(marked)
                    .into(),
                thread_pattern: Some(MARKER.into()),
                labels: ["value", "novalue"]
                    .map(|value| Label {
                        key: marked("key"),
                        value: marked(value),
                    })
                    .into(),
                ..Default::default()
            },
            stacks: StackOptions {
                filters: vec![
                    on(Target::Row(RowKey::Function(inner.clone()))),
                    on(Target::Row(RowKey::Function(stale.clone()))),
                    on(Target::Row(RowKey::Binary(marked("outerso")))),
                    on(Target::Row(RowKey::Binary(marked("nomodule")))),
                    on(Target::Pattern(MARKER.into())),
                    on(Target::Package(marked("own:"))),
                    on(Target::Pattern(marked("nomatch"))),
                ],
                ..Default::default()
            },
            pairing: PairingOptions {
                rules: vec![rule(Renames::Functions), rule(Renames::Files)],
                ..Default::default()
            },
            metric: Some(marked("metric")),
            ..AnalysisOptions::default()
        };
        let choices = [
            AnalysisOptions {
                samples: SampleOptions {
                    thread_pattern: None,
                    ..options.samples.clone()
                },
                ..options.clone()
            },
            options,
            AnalysisOptions::default(),
        ];
        let searches = [
            (Grouping::Function, MARKER),
            (Grouping::Line, MARKER),
            (Grouping::Module, "zq9x"),
        ];
        for (options, (grouping, search)) in choices
            .iter()
            .flat_map(|options| searches.map(|search| (options, search)))
        {
            let view = View {
                selection: Some(Selection {
                    function: inner.clone(),
                    row: RowKey::Path(CallPath {
                        functions: vec![stale.clone()],
                        inverted: false,
                    }),
                }),
                search: Search {
                    text: search.into(),
                    regex: false,
                },
                sort: Sort {
                    by: SortBy::Metric(marked("derived")),
                    reversed: false,
                },
                columns: vec![marked("derived")],
                grouping,
                ..View::default()
            };
            for target in export_targets()
                .iter()
                .filter(|target| target.name != "llvm-sample")
            {
                let (plain, _) = export(&mut engine, options, &query(&target.name, &view));
                assert!(
                    unpacked(&plain).contains(MARKER),
                    "{} has no names to hide",
                    target.name
                );
                let (bytes, exported) = export(&mut engine, options, &hidden(&target.name, &view));
                let sent = format!(
                    "{} {:?} {}",
                    exported.file_name,
                    exported.strings,
                    unpacked(&bytes)
                );
                assert!(
                    !sent.to_lowercase().contains(MARKER) && !sent.contains(&inner.0),
                    "{}: {sent}",
                    target.name
                );
                assert!(
                    exported.key.unwrap().contains(&marked("inner")),
                    "{}",
                    target.name
                );
            }
        }
    }
}

#[test]
fn an_llvm_profile_hides_the_names_that_it_takes_from_the_binary() {
    let mut engine = with_fixtures(
        &[Side::Candidate],
        &["branch-trace/sample.txt", "branch-trace/dispatch"],
    );
    let plain = text_of(&mut engine, &AnalysisOptions::default(), "llvm-sample");
    let (bytes, exported) = export(
        &mut engine,
        &AnalysisOptions::default(),
        &hidden("llvm-sample", &View::default()),
    );
    let mut text = String::from_utf8(bytes).unwrap();
    assert!(
        !text.replace("function_", "").contains(char::is_alphabetic),
        "{text}"
    );
    for row in exported.key.unwrap().lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        text = text.replace(&format!("{}:", cells[0]), &format!("{}:", cells[1]));
    }
    assert_eq!(text, plain);
}

#[test]
fn the_preview_has_every_string_of_a_saved_run() {
    let mut engine = Engine::default();
    add_resolved(&mut engine, Side::Candidate, marked("run"), planted(marked, 1));
    let (bytes, exported) = export(
        &mut engine,
        &AnalysisOptions::default(),
        &hidden("profscope", &View::default()),
    );
    let (again, _) = reopen(&bytes);
    let (_, path, profile) = again.workspace.profiles().next().unwrap();
    let strings = profile.strings.ids().skip(1).map(|id| &profile.strings[id]);
    let modules = profile.modules.values().iter().map(|module| &*module.path);
    let header = [
        path,
        profile.header.command.as_ref().unwrap(),
        &profile.metrics[0].name,
        &profile.notices[0].details().what,
    ];
    for string in strings.chain(modules).chain(header) {
        assert!(exported.strings.iter().any(|listed| listed == string), "{string}");
    }
    assert!(
        profile
            .modules
            .values()
            .iter()
            .all(|module| module.build_id.is_empty())
    );
}

fn assert_same_numbers(case: &str, engine: &mut Engine, options: &AnalysisOptions) {
    let (mut again, restored) = reopen(&export(engine, options, &hidden("profscope", &View::default())).0);
    let all = Search::default();
    assert_eq!(
        numbers(&mut again, &restored.options, &all),
        numbers(engine, options, &all),
        "{case}"
    );
}

#[test]
fn every_kind_of_profile_keeps_its_numbers_alone_and_compared() {
    let switches = AnalysisOptions {
        stacks: StackOptions {
            hide_system_code: true,
            hide_inlined: true,
            ..Default::default()
        },
        samples: SampleOptions {
            hide_idle_threads: true,
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    for paths in FIXTURES {
        for (sides, options) in [
            (&[Side::Candidate][..], &AnalysisOptions::default()),
            (&Side::BOTH, &switches),
        ] {
            assert_same_numbers(paths[0], &mut with_fixtures(sides, paths), options);
        }
    }
}

#[test]
fn filters_keep_their_effect() {
    let mut engine = example();
    let plain = AnalysisOptions::default;
    let one = |action, target| AnalysisOptions {
        stacks: StackOptions {
            filters: vec![Filter { action, target }],
            ..plain().stacks.clone()
        },
        ..plain()
    };
    let same_key = engine.find(&plain(), "same_key").unwrap().remove(0);
    for (case, options) in [
        ("none", plain()),
        (
            "a function",
            one(Action::Drop, Target::Row(RowKey::Function(same_key))),
        ),
        (
            "a pattern for many",
            one(Action::Hide, Target::Pattern("e".into())),
        ),
        (
            "a pattern for all",
            one(Action::FoldRecursion, Target::Pattern(String::new())),
        ),
        (
            "a binary",
            one(
                Action::Squash,
                Target::Row(RowKey::Binary("libtextkit.so".into())),
            ),
        ),
        (
            "a package",
            one(Action::Squash, Target::Package("own:textkit".into())),
        ),
        (
            "system code",
            AnalysisOptions {
                stacks: StackOptions {
                    hide_system_code: true,
                    ..plain().stacks.clone()
                },
                ..plain()
            },
        ),
        (
            "instantiations",
            AnalysisOptions {
                pairing: PairingOptions {
                    merge_instantiations: true,
                    ..plain().pairing.clone()
                },
                scale: Scale::Share,
                ..plain()
            },
        ),
        (
            "one side, literally",
            AnalysisOptions {
                pairing: PairingOptions {
                    literal: true,
                    ..plain().pairing.clone()
                },
                only: Some(Side::Baseline),
                ..plain()
            },
        ),
    ] {
        assert_same_numbers(case, &mut engine, &options);
    }
    let mut threads = with_fixtures(&[Side::Candidate], &["gdb/sample.txt"]);
    let contexts = threads.contexts(&plain()).unwrap();
    let pattern = Pattern::escape(&contexts.groups[0].threads[0].label);
    assert_same_numbers(
        "a thread",
        &mut threads,
        &AnalysisOptions {
            samples: SampleOptions {
                thread_pattern: Some(pattern),
                ..plain().samples.clone()
            },
            ..plain()
        },
    );
    let (mut again, _) = reopen(&export(&mut threads, &plain(), &hidden("profscope", &View::default())).0);
    let hidden = again.contexts(&plain()).unwrap();
    assert_eq!(
        (hidden.groups.len(), hidden.idle_threads),
        (contexts.groups.len(), contexts.idle_threads)
    );
}

#[test]
fn a_filter_keeps_its_function_when_the_run_that_came_first_is_unticked() {
    for (case, baseline) in [
        ("as many functions", "main;write 3\nmain;parse 40\n"),
        ("fewer functions", "main 3\n"),
    ] {
        let mut engine = Engine::default();
        let mut open = |side, path, text| add(&mut engine, side, File::in_memory(path, text))[0];
        let item = open(Side::Candidate, "first", "main;other 1\n");
        open(Side::Baseline, "old", baseline);
        open(Side::Candidate, "new", "main;parse 50\nmain;write 7\n");
        engine.workspace.edit(Edit::Include {
            item,
            included: false,
        });
        let mut options = AnalysisOptions::default();
        options.stacks.filters.push(Filter {
            action: Action::Drop,
            target: Target::Row(RowKey::Function(key(&mut engine, "write"))),
        });
        assert_same_numbers(case, &mut engine, &options);
    }
}

#[test]
fn functions_pair_as_they_did() {
    let run = |folder: &str, clone: &str, renamed: &str| {
        let rows = format!(
            "fl={folder}/a/io.c\nfn=setup\n1 1\nfl={folder}/b/io.c\nfn=setup\n1 20\nfn={clone}\n2 300\nfn={renamed}\n3 4000"
        );
        crate::view::tests::cachegrind(&rows)
    };
    let mut engine = comparing(
        &[run("/old", "f", "before")],
        &[run("/new/x", "f.isra.0", "after")],
    );
    let rule = Rule {
        renames: Renames::Functions,
        expression: "s/before/after/".into(),
    };
    assert_same_numbers(
        "pairs",
        &mut engine,
        &AnalysisOptions {
            pairing: PairingOptions {
                rules: vec![rule],
                ..Default::default()
            },
            ..AnalysisOptions::default()
        },
    );
}

#[test]
fn methods_of_one_name_stay_apart_when_saved_or_hidden() {
    let node = |line| {
        let frame = format!(r#""functionName":"run","url":"a.js","lineNumber":{line}"#);
        format!(r#"{{"id":{line},"callFrame":{{{frame}}},"hitCount":{line}}}"#)
    };
    let text = format!(r#"{{"nodes":[{},{}]}}"#, node(3), node(8));
    let mut engine = Engine::default();
    add(&mut engine, Side::Candidate, File::in_memory("run", text));
    let options = AnalysisOptions::default();
    for query in [query, hidden].map(|query| query("profscope", &View::default())) {
        let (mut again, _) = reopen(&export(&mut engine, &options, &query).0);
        assert_eq!(again.analysis(&options).unwrap().functions().ids().len(), 2);
    }
}

#[test]
fn a_search_finds_the_same_rows() {
    let mut engine = example();
    for (grouping, text) in [
        (Grouping::Function, "KEY"),
        (Grouping::File, "textkit"),
        (Grouping::Module, "libtext"),
    ] {
        let view = View {
            grouping,
            search: Search {
                text: text.into(),
                regex: false,
            },
            ..View::default()
        };
        let (mut again, restored) = reopen(
            &export(
                &mut engine,
                &AnalysisOptions::default(),
                &hidden("profscope", &view),
            )
            .0,
        );
        let [before, after] = [(&mut engine, &view), (&mut again, &restored.view)].map(|(engine, view)| {
            let rows = numbers(engine, &AnalysisOptions::default(), &view.search).into_iter();
            rows.filter(|row| row.starts_with(&format!("{grouping:?}")))
                .collect::<Vec<_>>()
        });
        assert!(
            !before.is_empty() && before == after,
            "{text}: {before:?} {after:?}"
        );
    }
}

#[test]
fn a_filter_on_tens_of_thousands_of_functions_still_fits_a_pattern() {
    let stacks: String = (0..30_000)
        .map(|number| format!("main;{}{number} 1\n", ["a", "a", "b"][number % 3]))
        .collect();
    let options = AnalysisOptions {
        stacks: StackOptions {
            filters: vec![filter(Action::Drop, "^a")],
            ..Default::default()
        },
        ..AnalysisOptions::default()
    };
    let (mut again, restored) = reopen(
        &export(
            &mut viewing(&stacks),
            &options,
            &hidden("profscope", &View::default()),
        )
        .0,
    );
    assert_eq!(
        again
            .summary(&restored.options)
            .unwrap()
            .total
            .value
            .exact
            .to_string(),
        "10000"
    );
}

#[test]
fn aliases_count_up_whatever_the_names_are() {
    for stacks in ["main;parse 3\nmain;emit 4\n", "z;y 3\nz;a 4\n"] {
        let (bytes, _) = export(
            &mut viewing(stacks),
            &AnalysisOptions::default(),
            &hidden("folded", &View::default()),
        );
        assert_eq!(
            unpacked(&bytes),
            "function_1;function_2 3\nfunction_1;function_3 4\n"
        );
    }
}

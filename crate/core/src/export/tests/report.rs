//! What a report holds beside its runs: code, the lines around the cost, and its author's words.

use super::*;

fn saved(engine: &mut Engine, options: &AnalysisOptions, change: impl FnOnce(&mut ExportQuery)) -> Vec<u8> {
    let mut query = query("profscope", &View::default());
    change(&mut query);
    export(engine, options, &query).0
}

fn every_function(engine: &mut Engine, options: &AnalysisOptions) -> Vec<FunctionKey> {
    let rows = engine
        .functions(options, &table(Grouping::Function))
        .unwrap()
        .rows;
    rows.into_iter().map(|row| row.subject.key).collect()
}

fn every_routine(engine: &mut Engine, options: &AnalysisOptions) -> Vec<Routine> {
    let mut routines = Vec::new();
    for function in every_function(engine, options) {
        for side in Side::BOTH.map(Some) {
            let query = AssemblyQuery {
                function: function.clone(),
                side,
            };
            routines.extend(engine.assembly(options, &query).unwrap().routines);
        }
    }
    routines
}

fn every_source_row(engine: &mut Engine) -> Vec<SourceRow> {
    let options = AnalysisOptions::default();
    let mut rows = Vec::new();
    for function in every_function(engine, &options) {
        let source = engine
            .source(
                &options,
                &SourceQuery {
                    function,
                    file: None,
                    row: None,
                },
            )
            .unwrap();
        assert_eq!(source.warnings, Vec::<String>::new());
        for listing in source.listings.into_iter().filter(|listing| listing.has_text) {
            assert!(listing.rows[listing.hottest as usize].left_out == 0);
            rows.extend(listing.rows);
        }
    }
    rows
}

fn cover() -> Cover {
    Cover {
        title: "Slow keys".into(),
        note: "Two\nlines".into(),
        baseline_name: "v1".into(),
        candidate_name: "v2".into(),
    }
}

#[test]
fn saved_code_lists_as_its_binary_does_also_when_saved_again() {
    let options = AnalysisOptions::default();
    let arm: &[&str] = &["perf-data/arm.data", "perf-data/arm"];
    let windows: &[&str] = &[
        "symbols/shapes/windows/samply.json",
        "symbols/shapes/windows/shapes.exe",
        "symbols/shapes/windows/shapes.pdb",
    ];
    // The bins of a gmon.out are no instructions.
    let with_binaries = FIXTURES
        .iter()
        .chain([&arm, &windows])
        .filter(|paths| paths.len() > 1 && !paths[0].starts_with("gprof/"));
    for mut engine in with_binaries
        .map(|paths| with_fixtures(&[Side::Candidate], paths))
        .chain([example()])
    {
        let expected = every_routine(&mut engine, &options);
        assert!(!expected.is_empty());
        for _ in 0..2 {
            engine = reopen(&saved(&mut engine, &options, |query| query.include_code = true)).0;
            assert_eq!(every_routine(&mut engine, &options), expected);
        }
    }
}

#[test]
fn code_goes_in_only_when_asked_for_and_never_with_names_hidden() {
    let options = AnalysisOptions::default();
    let with_code = saved(&mut example(), &options, |query| query.include_code = true);
    for (include_code, hide_names) in [(false, false), (true, true)] {
        for mut engine in [example(), reopen(&with_code).0] {
            let bytes = saved(&mut engine, &options, |query| {
                query.include_code = include_code;
                query.hide_names = hide_names;
            });
            assert!(!unpacked(&bytes).contains("x86-64"));
            assert_eq!(every_routine(&mut reopen(&bytes).0, &options), []);
        }
    }
}

#[test]
fn what_is_left_out_takes_its_code_and_lines_along() {
    let mut engine = with_fixtures(&[Side::Candidate], &["perf-data/sample.data", "perf-data/tree"]);
    let mut options = AnalysisOptions::default();
    options.stacks.filters.push(Filter {
        action: Action::Drop,
        target: Target::Pattern("descend".into()),
    });
    let bytes = saved(&mut engine, &options, |query| {
        query.include_code = true;
        query.leave_out_filtered = true;
    });
    let (mut reopened, restored) = reopen(&bytes);
    let names: Vec<_> = every_routine(&mut reopened, &restored.options)
        .into_iter()
        .map(|it| it.name)
        .collect();
    assert!(
        names.contains(&"hash_block".into()) && !names.contains(&"descend".into()),
        "{names:?}"
    );
}

#[test]
fn excerpts_show_the_same_rows_around_the_cost_and_hold_no_other_line() {
    let options = AnalysisOptions::default();
    let mut engine = example();
    let whole = every_source_row(&mut engine);
    let first_line = fixture("../../www/examples/after/logstat.cc")
        .bytes(0, 40)
        .unwrap();
    let first_line = String::from_utf8(first_line).unwrap();
    assert!(unpacked(&saved(&mut engine, &options, |_| {})).contains(&first_line));
    for _ in 0..2 {
        let bytes = saved(&mut engine, &options, |query| query.excerpts_only = true);
        assert!(!unpacked(&bytes).contains(&first_line));
        engine = reopen(&bytes).0;
        let mut rest = &whole[..];
        for row in every_source_row(&mut engine) {
            let stands_for = rest.split_off(..row.left_out.max(1) as usize).unwrap();
            match row.left_out {
                0 => assert_eq!(stands_for, [row]),
                _ => assert!(stands_for.iter().all(|row| row.cost.is_none())),
            }
        }
        assert_eq!(rest, []);
    }
}

#[test]
fn a_cover_holds_while_it_is_true_of_the_runs() {
    let options = AnalysisOptions::default();
    let mut engine = reopen(&saved(&mut example(), &options, |query| query.cover = cover())).0;
    let shelf = engine.shelf(&options);
    assert_eq!((shelf.cover, shelf.is_report), (cover(), true));

    engine.workspace.edit(Edit::Swap);
    assert_eq!(engine.workspace.cover().baseline_name, "v2");

    add(&mut engine, Side::Candidate, fixture("gperftools/sample.prof"));
    let shelf = engine.shelf(&options);
    let only_baseline = Cover {
        baseline_name: "v2".into(),
        ..Cover::default()
    };
    assert_eq!((shelf.cover, shelf.is_report), (only_baseline, false));
}

#[test]
fn hidden_names_keep_only_the_cover_that_is_given_and_the_preview_lists_it() {
    let options = AnalysisOptions::default();
    let mut engine = reopen(&saved(&mut example(), &options, |query| query.cover = cover())).0;
    let query = ExportQuery {
        hide_names: true,
        cover: Cover {
            note: "For you".into(),
            ..Cover::default()
        },
        ..query("profscope", &View::default())
    };
    let (bytes, exported) = export(&mut engine, &options, &query);
    assert!(!unpacked(&bytes).contains("Slow keys"));
    assert_eq!(reopen(&bytes).0.workspace.cover(), query.cover);
    assert_eq!(exported.strings[0], "For you");
}

#[test]
fn a_download_is_named_for_its_title_or_its_side() {
    let mut engine = example();
    let mut name = |to, side, cover| {
        let query = ExportQuery {
            side,
            cover,
            ..query(to, &View::default())
        };
        export(&mut engine, &AnalysisOptions::default(), &query)
            .1
            .file_name
    };
    assert_eq!(
        name("folded", Some(Side::Baseline), cover()),
        "run1-baseline.folded"
    );
    assert_eq!(
        name("folded", Some(Side::Candidate), cover()),
        "run1-candidate.folded"
    );
    assert_eq!(name("profscope", None, cover()), "Slow_keys.profscope");
}

//! A saved file opens with all that was on the shelf and on screen.

use super::*;

/// All that a run holds. Positions are listed, since equal ones may be packed in different ways.
fn contents(profile: &Profile) -> String {
    let mut positions = Vec::new();
    for sample in profile.samples.ids() {
        let each = |position, costs: &[i64]| {
            positions.push(format!("{sample:?} {position:?} {costs:?}"));
            Ok(())
        };
        profile.for_each_position(sample, each).unwrap();
    }
    let header = Header {
        unwinds: false,
        source_md5s: Default::default(),
        ..profile.header.clone()
    };
    // A saved run counts its times from its own start.
    let timeline = &profile.timeline;
    let zero = timeline.bounds().map_or(0, |bounds| bounds.start);
    let timed = |row| {
        let when = timeline.when(row);
        let costs: Vec<_> = (0..profile.metrics.len())
            .map(|metric| timeline.cost(row, metric))
            .collect();
        (when.start - zero, when.length, timeline.sample(row), costs)
    };
    let times: Vec<_> = (0..timeline.rows()).map(timed).collect();
    // A column of variances may end early, where the rest are 0.
    let variances: Vec<Vec<_>> = (0..profile.metrics.len())
        .filter(|&metric| profile.variances.are_known(metric))
        .map(|metric| {
            profile
                .samples
                .ids()
                .map(|id| profile.variances.get(id, metric))
                .collect()
        })
        .collect();
    format!(
        "{:?} {positions:?} {times:?} {variances:?}",
        Profile {
            header,
            breakdowns: Default::default(),
            timeline: Default::default(),
            variances: Default::default(),
            ..profile.clone()
        }
    )
}

/// The rows by line, without the runs in their keys, which each workspace numbers in its own way.
fn rows_by_line(engine: &mut Engine, options: &AnalysisOptions) -> Vec<FunctionRow> {
    let mut rows = engine.functions(options, &table(Grouping::Line)).unwrap().rows;
    for row in &mut rows {
        if let RowKey::Line(line) = &mut row.key {
            line.runs.clear();
        }
    }
    rows
}

fn assert_same_runs(case: &str, engine: &Engine, again: &Engine) {
    let [before, after] = [engine, again].map(|engine| {
        engine
            .workspace
            .profiles()
            .map(|(side, path, profile)| format!("{side:?} {path} {}", contents(profile)))
            .collect::<Vec<_>>()
    });
    assert_eq!(after, before, "{case}");
}

#[test]
fn every_kind_of_profile_comes_back_whole() {
    let mut saved = Vec::new();
    for paths in FIXTURES {
        let mut engine = with_fixtures(&Side::BOTH, paths);
        let (bytes, _) = export(
            &mut engine,
            &AnalysisOptions::default(),
            &query("profscope", &View::default()),
        );
        let (mut again, _) = reopen(&bytes);
        assert_same_runs(paths[0], &engine, &again);
        assert_eq!(
            export(
                &mut again,
                &AnalysisOptions::default(),
                &query("profscope", &View::default())
            )
            .0,
            bytes
        );
        saved.extend(
            engine
                .workspace
                .profiles()
                .map(|(.., profile)| profile.header.format.clone()),
        );
    }
    for format in formats() {
        assert!(
            saved.contains(&format.name),
            "no fixture of {} is saved",
            format.name
        );
    }
}

#[test]
fn every_kind_of_string_and_a_run_of_many_records_come_back() {
    let stacks: String = (0..70_000)
        .map(|number| format!("main;f{number} {number}.5\n"))
        .collect();
    let mut engine = crate::view::tests::viewing(&stacks);
    add_resolved(
        &mut engine,
        Side::Candidate,
        "run",
        planted(str::to_owned, -(1 << 58)),
    );
    let (bytes, _) = export(
        &mut engine,
        &AnalysisOptions::default(),
        &query("profscope", &View::default()),
    );
    let origin = Origin::named(File::in_memory("saved", bytes));
    // Resolving would apply the trims that one run still has.
    let mut again = Engine::default();
    format::open(&origin.file, ReadOptions::default(), &mut |opened| {
        _ = again.add(Side::Candidate, &origin, opened).unwrap()
    });
    assert_same_runs("planted", &engine, &again);
}

/// Options and a view for [`example`] in which nothing has its default.
pub fn busy_state(engine: &mut Engine) -> Restored {
    let mut key = |name| engine.find(&AnalysisOptions::default(), name).unwrap().remove(0);
    let main = key("main");
    let same_key = key("same_key");
    let on = |action, target| Filter { action, target };
    let rule = |renames, expression: &str| Rule {
        renames,
        expression: expression.into(),
    };
    let options = AnalysisOptions {
        samples: SampleOptions {
            hide_idle_threads: true,
            ..Default::default()
        },
        stacks: StackOptions {
            filters: vec![
                on(Action::Focus, Target::Row(RowKey::Function(main.clone()))),
                filter(Action::Hide, "^std::"),
                filter(Action::Drop, "absent"),
                on(Action::Collapse, Target::Row(RowKey::Function(same_key.clone()))),
                on(Action::Squash, Target::Row(RowKey::Binary("libc.so.6".into()))),
                filter(Action::FoldRecursion, ""),
            ],
            hide_system_code: true,
            ..Default::default()
        },
        pairing: PairingOptions {
            merge_instantiations: true,
            rules: vec![
                rule(Renames::Functions, "s/^_start$/entry/"),
                rule(Renames::Files, r"s/\.hpp$/.h/"),
            ],
            ..Default::default()
        },
        metric: Some("samples".into()),
        scale: Scale::Sum,
        full_names: true,
        ..AnalysisOptions::default()
    };
    let view = View {
        tab: Some(Tab::Flame),
        inverted: true,
        selection: Some(Selection {
            function: same_key.clone(),
            row: RowKey::Path(CallPath {
                functions: vec![same_key.clone()],
                inverted: true,
            }),
        }),
        zoom: Zoom {
            path: vec![same_key],
            from: 0.25,
            to: 1.5,
        },
        search: Search {
            text: "key|main".into(),
            regex: true,
        },
        grouping: Grouping::Line,
        sort: Sort {
            by: SortBy::Metric("cpu".into()),
            reversed: true,
        },
        columns: vec!["cpu".into()],
        ..View::default()
    };
    Restored { options, view }
}

#[test]
fn the_options_the_view_and_the_sources_come_back() {
    let mut engine = example();
    let state = busy_state(&mut engine);
    let (bytes, _) = export(&mut engine, &state.options, &query("profscope", &state.view));
    let (mut again, restored) = reopen(&bytes);
    assert_eq!(restored, state);
    // A comparison has rows for lines only where it has the text of both sides.
    let before = rows_by_line(&mut engine, &state.options);
    assert_eq!(rows_by_line(&mut again, &restored.options), before);
    assert!(before.iter().any(|row| row.line > 0));

    let unticked = ExportQuery {
        include_sources: false,
        ..query("profscope", &state.view)
    };
    assert!(unpacked(&bytes).contains("#include"));
    assert!(!unpacked(&export(&mut engine, &state.options, &unticked).0).contains("#include"));
}

#[test]
fn every_choice_has_a_word() {
    let mut engine = Engine::default();
    add_resolved(&mut engine, Side::Candidate, "run", planted(str::to_owned, 1));
    let tabs = [Tab::Tree, Tab::Flame, Tab::Functions, Tab::Graph, Tab::Branches];
    let sorts = [
        SortBy::Own,
        SortBy::Total,
        SortBy::Base,
        SortBy::Candidate,
        SortBy::Calls,
        SortBy::Name,
    ];
    for (index, by) in sorts.into_iter().enumerate() {
        let options = AnalysisOptions {
            samples: SampleOptions {
                threads: vec!["innerthread".into()],
                thread_pattern: Some("thread".into()),
                labels: vec![Label {
                    key: "key".into(),
                    value: "value".into(),
                }],
                ..Default::default()
            },
            stacks: StackOptions {
                hide_inlined: true,
                ..Default::default()
            },
            pairing: PairingOptions {
                literal: true,
                ..Default::default()
            },
            scale: [Scale::PerRun, Scale::Sum, Scale::Share][index % 3],
            only: Some(Side::BOTH[index % 2]),
            ..AnalysisOptions::default()
        };
        let grouping = [
            Grouping::Function,
            Grouping::Line,
            Grouping::File,
            Grouping::Module,
        ][index % 4];
        let view = View {
            tab: tabs.get(index).copied(),
            grouping,
            sort: Sort { by, reversed: false },
            ..View::default()
        };
        let (_, restored) = reopen(&export(&mut engine, &options, &query("profscope", &view)).0);
        assert_eq!(restored, Restored { options, view });
    }
}

#[test]
fn a_binary_that_comes_later_names_a_saved_run() {
    let mut bare = with_fixtures(&[Side::Candidate], &["perf-data/sample.data"]);
    let (mut again, _) = reopen(
        &export(
            &mut bare,
            &AnalysisOptions::default(),
            &query("profscope", &View::default()),
        )
        .0,
    );
    add(&mut again, Side::Candidate, fixture("perf-data/tree"));
    let mut whole = with_fixtures(&[Side::Candidate], &["perf-data/sample.data", "perf-data/tree"]);
    assert_eq!(
        text_of(&mut again, &AnalysisOptions::default(), "folded"),
        text_of(&mut whole, &AnalysisOptions::default(), "folded")
    );
}

#[test]
fn an_empty_shelf_is_not_saved() {
    let saved = Engine::default().export(
        &AnalysisOptions::default(),
        &query("profscope", &View::default()),
        &mut Vec::new(),
    );
    assert!(
        saved
            .unwrap_err()
            .to_string()
            .starts_with("there is no profile to save")
    );
}

/// Options and a view for [`example`] that use every kind of row key, and all that a view has beyond [`busy_state`].
pub fn full_state(engine: &mut Engine) -> Restored {
    let Restored { view, .. } = busy_state(engine);
    let mut options = AnalysisOptions::default();
    let line = engine
        .functions(&options, &table(Grouping::Line))
        .unwrap()
        .rows
        .remove(0);
    for (action, row) in [
        (Action::Collapse, line.key.clone()),
        (Action::Drop, RowKey::File("absent.cc".into())),
        (Action::Hide, RowKey::Unnamed("libc.so.6".into())),
    ] {
        options.stacks.filters.push(Filter {
            action,
            target: Target::Row(row),
        });
    }
    let inverted = TreeQuery {
        inverted: true,
        ..TreeQuery::default()
    };
    let root = engine.tree(&options, &inverted).unwrap().rows.remove(0);
    let view = View {
        revealed: view.selection.clone(),
        selection: Some(Selection {
            row: line.key,
            function: line.subject.key.clone(),
        }),
        show_noise: true,
        unfolded: vec!["libc.so.6".into()],
        toggles: vec![Toggle {
            node: root.node,
            state: Opening::Closed,
        }],
        centre: Some(line.subject.key),
        graph_size: None,
        branch_list: BranchList::Loops,
        mispredicted_first: true,
        ..view
    };
    Restored { options, view }
}

#[test]
fn a_report_reopens_as_it_was_saved_even_without_its_sources() {
    let mut engine = example();
    let state = full_state(&mut engine);
    let query = ExportQuery {
        include_sources: false,
        ..query("profscope", &state.view)
    };
    let (mut again, restored) = reopen(&export(&mut engine, &state.options, &query).0);
    assert_eq!(restored, full_state(&mut again));
    assert_eq!(
        rows_by_line(&mut again, &restored.options),
        rows_by_line(&mut engine, &state.options)
    );
}

#[test]
fn a_report_holds_what_is_filtered_unless_that_is_left_out() {
    let mut engine = crate::view::tests::viewing("main;kept 1\nmain;secret;inner 3");
    let mut options = AnalysisOptions::default();
    options.stacks.filters.push(filter(Action::Drop, "secret"));
    for leave_out_filtered in [false, true] {
        let query = ExportQuery {
            leave_out_filtered,
            ..query("profscope", &View::default())
        };
        let (bytes, _) = export(&mut engine, &options, &query);
        for name in ["secret", "inner"] {
            assert_eq!(unpacked(&bytes).contains(name), !leave_out_filtered, "{name}");
        }
        let (mut again, restored) = reopen(&bytes);
        assert_eq!(
            again.summary(&restored.options).unwrap().total.value.percent,
            "25.0%"
        );
    }
}

#[test]
fn a_report_keeps_its_colours_its_unfolded_trunks_and_a_hidden_package() {
    let mut engine = example();
    let mut options = AnalysisOptions::default();
    options.stacks.filters.push(Filter {
        action: Action::Hide,
        target: Target::Package("own:textkit".into()),
    });
    let view = View {
        colour_by: ColourBy::Cost,
        unfold_trunks: true,
        ..View::default()
    };
    let (mut again, restored) = reopen(&export(&mut engine, &options, &query("profscope", &view)).0);
    assert_eq!(again.summary(&restored.options).unwrap().chips, ["hide: textkit"]);
    assert_eq!(restored, Restored { options, view });
}

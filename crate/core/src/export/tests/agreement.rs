//! The rows on screen, their copy, CSV, Markdown and a written profile all agree, with names hidden too.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

/// How many sets of choices are tried on each profile.
const ROUNDS: usize = 12;
const GROUPINGS: [Grouping; 4] = [
    Grouping::Function,
    Grouping::Line,
    Grouping::File,
    Grouping::Module,
];
const ACTIONS: [Action; 6] = [
    Action::Focus,
    Action::Hide,
    Action::Drop,
    Action::Collapse,
    Action::Squash,
    Action::FoldRecursion,
];

/// What a user might do before copying or exporting.
#[derive(Clone, Debug)]
struct Choices {
    /// Each acts on one of the rows that the table has by then, under its grouping.
    filters: Vec<(Action, Grouping, Index)>,
    grouping: Grouping,
    scale: Scale,
    /// Whether to hide inlined functions, to hide system code, and to merge instantiations.
    switches: [bool; 3],
}

fn choices() -> impl Strategy<Value = Choices> {
    let filter = (select(&ACTIONS[..]), select(&GROUPINGS[..]), any::<Index>());
    let scale = select(&[Scale::PerRun, Scale::Sum, Scale::Share][..]);
    let switches = prop::array::uniform3(prop::bool::weighted(0.2));
    (
        prop::collection::vec(filter, 0..3),
        select(&GROUPINGS[..]),
        scale,
        switches,
    )
        .prop_map(|(filters, grouping, scale, switches)| Choices {
            filters,
            grouping,
            scale,
            switches,
        })
}

fn options_for(engine: &mut Engine, choices: &Choices, time: Option<TimeRange>) -> AnalysisOptions {
    let mut options = AnalysisOptions {
        scale: choices.scale,
        ..AnalysisOptions::default()
    };
    [
        options.stacks.hide_inlined,
        options.stacks.hide_system_code,
        options.pairing.merge_instantiations,
    ] = choices.switches;
    options.samples.time = time;
    for (action, grouping, index) in &choices.filters {
        let rows = engine.functions(&options, &on_screen(*grouping)).unwrap().rows;
        let can_filter = *grouping != Grouping::Line || engine.summary(&options).unwrap().can_filter_lines;
        if can_filter && !rows.is_empty() {
            let target = Target::Row(index.get(&rows).key.clone());
            options.stacks.filters.push(Filter {
                action: *action,
                target,
            });
        }
    }
    options
}

fn lacks_snapshot(engine: &mut Engine, range: TimeRange) -> bool {
    let mut options = AnalysisOptions::default();
    options.samples.time = Some(range);
    let answer = engine.functions(&options, &on_screen(Grouping::Function));
    answer.is_err_and(|problem| problem.details().what.contains("no snapshot"))
}

/// The query that the page draws its table from.
fn on_screen(grouping: Grouping) -> FunctionsQuery {
    FunctionsQuery {
        fold_unresolved: true,
        recorded_names: true,
        ..table(grouping)
    }
}

fn written(engine: &mut Engine, options: &AnalysisOptions, query: &ExportQuery) -> String {
    String::from_utf8(export(engine, options, query).0).unwrap()
}

/// The numbers of a row in the order of their columns: rounded for Markdown, and exact for CSV.
fn figures(row: &FunctionRow) -> (Vec<String>, Vec<String>) {
    let (rounded, exact) = match (&row.own.comparison, &row.total.comparison) {
        (Some(own), Some(total)) => (
            vec![&own.base.text, &row.own.value.text, &own.change.text],
            vec![
                &own.base,
                &row.own.value,
                &own.change,
                &total.base,
                &row.total.value,
                &total.change,
            ],
        ),
        _ => (
            vec![&row.own.value.text, &row.own.value.percent, &row.total.value.text],
            vec![&row.own.value, &row.total.value],
        ),
    };
    let rounded = rounded.into_iter().map(|text| {
        if text.is_empty() {
            "-".into()
        } else {
            text.replace('<', "&lt;")
        }
    });
    (
        rounded.collect(),
        exact.into_iter().map(|cost| cost.exact.to_string()).collect(),
    )
}

fn markdown_figures(markdown: &str) -> Vec<Vec<String>> {
    let rows = markdown
        .lines()
        .filter_map(|line| line.strip_prefix("| "))
        .skip(2);
    rows.map(|row| row.split(" | ").take(3).map(String::from).collect())
        .collect()
}

fn csv_figures(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let is_cost = |title: &str| {
        let is_judgement = ["low", "high", "verdict"].iter().any(|end| title.ends_with(end));
        (title.starts_with("self ") || title.starts_with("total ")) && !is_judgement
    };
    let costs: Vec<_> = reader.headers().unwrap().iter().map(is_cost).collect();
    let row = |record: csv::StringRecord| {
        record
            .iter()
            .zip(&costs)
            .filter(|(_, is_cost)| **is_cost)
            .map(|(cell, _)| cell.into())
            .collect()
    };
    reader.records().map(|record| row(record.unwrap())).collect()
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values
}

fn assert_tables_agree(case: &str, engine: &mut Engine, options: &AnalysisOptions, grouping: Grouping) {
    let rows = engine.functions(options, &on_screen(grouping)).unwrap().rows;
    let (rounded, exact): (Vec<_>, Vec<_>) = rows.iter().map(figures).unzip();

    let copy = engine
        .copy_rows(options, &CopyQuery::Functions(on_screen(grouping)))
        .unwrap();
    assert_eq!(markdown_figures(&copy), rounded, "the copy of {case}");
    for (row, line) in rows.iter().zip(copy.lines().skip(2)).take(12) {
        let selection = Selection {
            row: row.key.clone(),
            function: row.subject.key.clone(),
        };
        let alone = engine
            .copy_rows(options, &CopyQuery::Selection(selection))
            .unwrap();
        assert_eq!(alone.lines().last(), Some(line), "one row of {case}");
    }

    let view = View {
        grouping,
        ..View::default()
    };
    let asking = |to, hide_names| ExportQuery {
        fold_unresolved: true,
        hide_names,
        ..query(to, &view)
    };
    assert!(
        written(engine, options, &asking("markdown", false)).contains(&copy),
        "Markdown of {case}"
    );
    assert_eq!(
        csv_figures(&written(engine, options, &asking("csv", false))),
        exact,
        "CSV of {case}"
    );

    // Rows of equal cost are in the order of their names, which aliases do not keep.
    let markdown = markdown_figures(&written(engine, options, &asking("markdown", true)));
    assert_eq!(sorted(markdown), sorted(rounded), "hidden Markdown of {case}");
    let csv = csv_figures(&written(engine, options, &asking("csv", true)));
    assert_eq!(sorted(csv), sorted(exact.clone()), "hidden CSV of {case}");

    for (hide_names, leave_out_filtered) in [(false, false), (true, false), (false, true), (true, true)] {
        let query = ExportQuery {
            leave_out_filtered,
            include_sources: false,
            ..asking("profscope", hide_names)
        };
        let (bytes, exported) = export(engine, options, &query);
        if exported
            .notices
            .iter()
            .any(|notice| notice.what.contains("estimated"))
            && grouping != Grouping::Function
        {
            continue;
        }
        let (mut again, restored) = reopen(&bytes);
        let rows = again
            .functions(&restored.options, &on_screen(grouping))
            .unwrap()
            .rows;
        assert_eq!(
            sorted(rows.iter().map(|row| figures(row).1).collect()),
            sorted(exact.clone()),
            "a report of {case}, hidden: {hide_names}, left out: {leave_out_filtered}"
        );
    }
}

/// The name and the self cost, or its change, of each function for which that is not zero.
fn self_costs(engine: &mut Engine, options: &AnalysisOptions) -> Vec<(String, i64)> {
    let query = FunctionsQuery {
        fold_unresolved: false,
        ..on_screen(Grouping::Function)
    };
    let rows = engine.functions(options, &query).unwrap().rows.into_iter();
    let costs = rows.map(|row| {
        (
            row.recorded.unwrap().name,
            row.own.leading().exact.to_string().parse().unwrap(),
        )
    });
    costs.filter(|(_, cost)| *cost != 0).collect()
}

/// Adds up namesakes, which not every format tells apart.
fn by_name(costs: &[(String, i64)]) -> BTreeMap<&str, i64> {
    let mut sums = BTreeMap::new();
    for (name, cost) in costs {
        *sums.entry(name.as_str()).or_default() += cost;
    }
    sums.retain(|_, sum| *sum != 0);
    sums
}

fn assert_profiles_agree(case: &str, engine: &mut Engine, options: &AnalysisOptions) {
    // A profile holds sums, and a count is written in the same unit by every format.
    let metrics = engine.summary(options).unwrap().metrics;
    let count = metrics
        .iter()
        .find(|metric| ["samples", "calls"].contains(&&*metric.name));
    let metric = count.map(|metric| metric.name.clone());
    let options = AnalysisOptions {
        scale: Scale::Sum,
        metric,
        ..options.clone()
    };
    let summary = engine.summary(&options).unwrap();
    let expected = self_costs(engine, &options);
    for target in export_targets()
        .iter()
        .filter(|target| target.one_profile && target.name != "llvm-sample")
    {
        if target.name == "speedscope" && summary.comparing {
            continue;
        }
        for hide_names in [false, true] {
            let case = format!("{} of {case}, hidden: {hide_names}", target.name);
            let (bytes, exported) = export(
                engine,
                &options,
                &ExportQuery {
                    hide_names,
                    ..query(&target.name, &View::default())
                },
            );
            let (mut again, _) = try_reopen(&bytes).unwrap_or_else(|problem| panic!("{case}: {problem}"));
            let metrics = again.summary(&AnalysisOptions::default()).unwrap().metrics;
            let metric = metrics
                .into_iter()
                .map(|metric| metric.name)
                .find(|name| *name == summary.metric);
            let mut found = self_costs(
                &mut again,
                &AnalysisOptions {
                    metric,
                    ..AnalysisOptions::default()
                },
            );
            let key = exported.key.unwrap_or_default();
            for record in csv::Reader::from_reader(key.as_bytes()).records().flatten() {
                for (name, _) in found.iter_mut().filter(|(name, _)| *name == record[0]) {
                    *name = record[1].into();
                }
            }
            assert_eq!(by_name(&found), by_name(&expected), "{case}");
        }
    }
}

fn assert_all_agree(name: &str, mut engine: Engine, rounds: usize, runner: &mut TestRunner) {
    let time = engine.summary(&AnalysisOptions::default()).unwrap().time;
    for round in 0..rounds as u64 {
        let choices = choices().new_tree(runner).unwrap().current();
        // A profile that has times is cut to each third of its length in turn, and then left whole.
        let third = time
            .as_ref()
            .map(|time| time.length as u64 / 3)
            .filter(|_| round % 4 < 3);
        let range = third.map(|third| TimeRange {
            start: round % 4 * third,
            end: Some((round % 4 + 1) * third),
        });
        // Massif has no stacks for some ranges.
        let range = range.filter(|&range| !lacks_snapshot(&mut engine, range));
        let options = options_for(&mut engine, &choices, range);
        let case = format!("{name} by {:?} with {options:?}", choices.grouping);
        assert_tables_agree(&case, &mut engine, &options, choices.grouping);
        assert_profiles_agree(&case, &mut engine, &options);
    }
}

#[test]
fn all_forms_of_a_profile_agree() {
    let mut runner = TestRunner::deterministic();
    for paths in FIXTURES {
        assert_all_agree(
            &paths.join(" "),
            with_fixtures(&[Side::Candidate], paths),
            ROUNDS,
            &mut runner,
        );
    }
}

#[test]
fn all_forms_of_a_comparison_agree() {
    assert_all_agree(
        "the example",
        example(),
        ROUNDS * 4,
        &mut TestRunner::deterministic(),
    );
}

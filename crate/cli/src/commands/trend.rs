//! `profscope trend`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use profscope_core::front_end::{self, GateVerdict, Subject, TrendChange, TrendQuery, Window};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, ListFlags, ReadFlags, for_people};
use crate::gate::{GateAnswer, GateFlags};
use crate::input::{Builds, read_series};
use crate::output::Column::{Name, Number, Word};
use crate::output::json::{self, Exact, Measure, Names};
use crate::output::{self, Cell, DIM, Report, STRONG, Table, advice, messages};

/// Say which of a series of builds changed what
///
/// It finds the steps up and down, and the slow creep, in the total and in the self cost of each function. The
/// runs on both sides of a step are pooled, so it sees steps that are too small for `compare`.
#[derive(Args)]
#[command(
    mut_arg("base_time", |flag| flag.hide(true).conflicts_with("builds")),
    mut_arg("fail_above", |flag| flag.help("Exit with 3 if the last build's total has really grown by more than this")),
    after_help = "\
Examples:
  profscope trend builds/
  profscope trend v1.0/ v1.1/ v1.2.tar.gz --focus parse
  profscope trend builds/ --markdown --fail-above 3%"
)]
pub struct Trend {
    /// A folder, an archive or a file for each build, the oldest first; or one folder that holds them all
    #[arg(value_name = "BUILD", required = true, value_hint = ValueHint::AnyPath)]
    builds: Vec<PathBuf>,
    #[command(flatten)]
    gate: GateFlags,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Trend {
    pub fn run(self) -> Result<()> {
        let mut builds = Builds::of(&self.builds, &self.read)?;
        let mut options = self
            .options
            .over(self.options.kept(builds.saved_options.take()))?;
        if !self.list.json {
            for_people(&mut options);
        }
        let mut series = read_series(&mut builds, &self.read, &options)?;
        if let Some(name) = builds.missing_last.filter(|_| self.gate.fail_above.is_some()) {
            let what = "there is no profile in it, so --fail-above cannot judge the last build";
            return Err(Failure::no_profile(name, what));
        }
        let query = TrendQuery {
            window: self.list.window(),
            ..TrendQuery::default()
        };
        let trend = series.trend(&query)?;
        let gate = (self.gate.fail_above.map(|threshold| series.gate(threshold))).transpose()?;
        for warning in &trend.warnings {
            messages::notice(&advice::text_of(warning));
        }
        let printed = if self.list.json {
            json::print(&Answer::new(
                &trend,
                gate.as_ref().map(|gate| self.gate.answer(gate)),
            ))
        } else if self.markdown {
            output::print(series.markdown(&query, gate.as_ref())?.as_bytes())
        } else {
            report(&trend, query.window, gate.as_ref()).print()
        };
        // A reader that stops early must not turn a regression into a success.
        gate.map_or(Ok(()), |gate| self.gate.enforce(&gate)).and(printed)
    }
}

/// The trend, for people.
fn report(trend: &front_end::Trend, window: Window, gate: Option<&GateVerdict>) -> Report {
    let mut report = Report::default();
    report.line(
        STRONG,
        &[trend.title()]
            .iter()
            .chain(&trend.remarks)
            .cloned()
            .collect::<Vec<_>>()
            .join(", "),
    );
    report.paragraph(&String::from_iter(trend.story.iter().map(|phrase| &*phrase.text)));
    report.gap();
    let mut builds = Table::new([Number("Total"), Number("Runs"), Name("Build")]);
    // Of a long series, the last builds matter most.
    let left_out = trend.builds.len().saturating_sub(window.length.max(2) as usize);
    for build in &trend.builds[left_out..] {
        builds.row([
            Cell::amount(&build.total),
            Cell::new(&build.runs.len().to_string()),
            Cell::new(&build.label),
        ]);
    }
    report.table(&builds);
    if left_out > 0 {
        report.line(
            DIM,
            &format!(
                "{} (--limit 0 shows all)",
                front_end::plural(left_out, "earlier build")
            ),
        );
    }
    report.gap();
    let numbers = ["Before", "After", "Change", "%"].map(Number);
    let mut changes = Table::new(
        [
            &numbers[..],
            &[Word("Trend"), Name("Function"), Name("Build"), Name("In")],
        ]
        .concat(),
    );
    for change in &trend.total_changes {
        changes.row(cells(change, &trend.spark_text, None));
    }
    for row in &trend.rows {
        for change in &row.changes {
            changes.row(cells(change, &row.spark_text, Some(&row.subject)));
        }
    }
    report.table(&changes);
    report.rest(trend.rows.len(), trend.row_count);
    report.gap();
    for remark in trend.steady_note().iter().chain([&trend.noise]) {
        report.paragraph(remark);
    }
    if let Some(gate) = gate {
        report.gap();
        report.line(STRONG, &gate.text);
    }
    report
}

/// The row for a change of `function`, or else of the total.
fn cells(change: &TrendChange, sparks: &str, function: Option<&Subject>) -> Vec<Cell> {
    let before = change.cost.comparison.iter().map(|it| Cell::amount(&it.base));
    let rest = [
        Cell::new(sparks),
        function.map_or_else(|| Cell::styled(STRONG, "the total"), Cell::name),
        Cell::new(&change.place).remark(change.note.as_deref().unwrap_or_default()),
        function.map_or_else(Cell::default, Cell::home),
    ];
    let costs = before
        .chain([Cell::amount(&change.cost.value)])
        .chain(Cell::figure(&change.cost));
    costs.chain(rest).collect()
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    measure: Measure<'a>,
    builds: Vec<Build<'a>>,
    changes: Vec<Change<'a>>,
    total_changes: Vec<Change<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<GateAnswer<'a>>,
}

#[derive(Serialize)]
struct Build<'a> {
    name: &'a str,
    runs: usize,
    total: Exact<'a>,
}

#[derive(Serialize)]
struct Change<'a> {
    /// A change of the total has none.
    #[serde(flatten)]
    names: Option<Names<'a>>,
    build: u32,
    before: Option<Exact<'a>>,
    after: Exact<'a>,
    last_build: u32,
    earliest: u32,
    latest: u32,
}

impl<'a> Answer<'a> {
    fn new(trend: &'a front_end::Trend, gate: Option<GateAnswer<'a>>) -> Self {
        let builds = trend.builds.iter().map(|build| Build {
            name: &build.name,
            runs: build.runs.len(),
            total: Exact(&build.total),
        });
        let changes = trend.rows.iter().flat_map(|row| {
            let names = Some(Names::recorded(&row.recorded));
            row.changes.iter().map(move |change| Change::new(names, change))
        });
        Self {
            measure: Measure {
                metric: &trend.metric,
                unit: &trend.unit,
            },
            builds: builds.collect(),
            changes: changes.collect(),
            total_changes: trend
                .total_changes
                .iter()
                .map(|it| Change::new(None, it))
                .collect(),
            gate,
        }
    }
}

impl<'a> Change<'a> {
    fn new(names: Option<Names<'a>>, change: &'a TrendChange) -> Self {
        Self {
            names,
            build: change.build,
            before: change.cost.comparison.as_ref().map(|it| Exact(&it.base)),
            after: Exact(&change.cost.value),
            last_build: change.last_build,
            earliest: change.earliest,
            latest: change.latest,
        }
    }
}

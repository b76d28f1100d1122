//! `profscope info`

use std::path::PathBuf;

use anstyle::Style;
use clap::{Args, ValueHint};
use profscope_core::front_end::{
    AnalysisOptions, Contexts, CostText, MetricRow, ModuleRow, ModuleStatus, PairingOptions, RunRow,
    ShelfSide, Side, ThreadRow,
};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{ListFlags, ReadFlags, RenameFlags};
use crate::input::{Lister, Loaded, Plan, load, warn_of_recordings};
use crate::output::Column::{Name, Number, Word};
use crate::output::json::{self, Exact};
use crate::output::{Cell, DIM, Report, STRONG, Table};

/// Describe profiles: their format, metrics, threads, labels and binaries, and the files passed over
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope info perf.data
  profscope info runs/ --json")]
pub struct Info {
    /// Profiles, binaries, debug files, archives and folders; `-` is standard input, `@LIST` a file of paths
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// The metric that the costs are in
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    renames: RenameFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// Of a saved comparison: both sides' runs, and the rest of the candidate.
struct Facts {
    baseline: Vec<RunRow>,
    shelf: ShelfSide,
    metric: String,
    totals: Vec<(MetricRow, CostText)>,
    contexts: Contexts,
    passed_over: Vec<PassedFile>,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let rules = self.renames.rules()?;
        let inputs = |lister: &mut Lister| lister.list(Side::Candidate, &self.files);
        let plan = Plan {
            functions_only: true,
            ..Plan::default()
        };
        let Loaded {
            engine, mut notices, ..
        } = load(inputs, &self.read, plan)?;
        let options = AnalysisOptions {
            pairing: PairingOptions {
                rules,
                ..Default::default()
            },
            metric: self.metric,
            only: Some(Side::Candidate),
            ..AnalysisOptions::default()
        };
        engine
            .conflicts(&options)
            .iter()
            .for_each(|conflict| notices.add(&conflict.problem));
        notices.print();
        warn_of_recordings(engine, &options);

        let summary = engine.summary(&options)?;
        let totals = summary
            .metrics
            .into_iter()
            .zip(engine.metric_totals(&options)?)
            .collect();
        let shelf = engine.shelf(&options);
        let contexts = engine.contexts(&options)?;
        let passed_over = engine.workspace.passed_over(Side::Candidate).into_iter();
        let facts = Facts {
            baseline: shelf.baseline.runs,
            shelf: shelf.candidate,
            metric: summary.metric,
            totals,
            contexts,
            passed_over: passed_over
                .map(|(path, reason)| PassedFile {
                    path: path.into(),
                    reason,
                })
                .collect(),
        };
        if self.list.json {
            json::print(&facts.answer(notices.texts().collect()))
        } else {
            facts.report(&self.list).print()
        }
    }
}

fn symbols(module: &ModuleRow) -> &'static str {
    match module.status {
        ModuleStatus::Lines => "lines",
        ModuleStatus::NamesOnly => "names",
        ModuleStatus::Missing => "missing",
        ModuleStatus::Mismatched => "mismatched",
    }
}

impl Facts {
    fn runs(&self) -> impl Iterator<Item = (&RunRow, bool)> {
        self.baseline
            .iter()
            .map(|run| (run, true))
            .chain(self.shelf.runs.iter().map(|run| (run, false)))
    }

    fn threads(&self) -> impl Iterator<Item = &ThreadRow> {
        self.contexts.groups.iter().flat_map(|group| &group.threads)
    }

    fn report(&self, list: &ListFlags) -> Report {
        let mut report = Report::default();
        let mut section = |columns: &[_], rows: Vec<Vec<Cell>>| {
            let mut table = Table::new(columns);
            let all = rows.len();
            let shown = list.window().of(&rows).len();
            rows.into_iter().take(shown).for_each(|row| table.row(row));
            if all > 0 {
                report.gap();
                report.table(&table);
                report.rest(shown, all as u32);
            }
        };
        if let [(run, _)] = self.runs().collect::<Vec<_>>()[..] {
            let known = [("File", &run.path), ("Format", &run.format_title)].into_iter();
            let details = known.chain(run.details.iter().map(|detail| (&*detail.title, &detail.value)));
            let rows = details.map(|(title, value)| vec![Cell::styled(STRONG, title), Cell::new(value)]);
            section(&[Word(""), Name("")], rows.collect());
        } else {
            let rows = self.runs().map(|(run, baseline)| {
                let path = Cell::path(&run.path).remark(if baseline { "baseline" } else { "" });
                let path = path.remark(run.outlier.as_deref().unwrap_or_default());
                vec![
                    Cell::amount(&run.total),
                    Cell::new(&run.metric),
                    Cell::new(&run.format),
                    path,
                ]
            });
            section(
                &[Number("Total"), Word("Metric"), Word("Format"), Name("Profile")],
                rows.collect(),
            );
        }

        let rows = self.totals.iter().map(|(metric, total)| {
            let name = Cell::new(&metric.name).remark(if metric.name == self.metric { "shown" } else { "" });
            vec![
                Cell::amount(total),
                name,
                Cell::styled(DIM, metric.title.as_deref().unwrap_or_default()),
            ]
        });
        section(&[Number("Total"), Name("Metric"), Name("")], rows.collect());

        let rows = self.threads().map(|thread| {
            let waiting = if thread.waiting > 0.0 {
                &thread.waiting_text
            } else {
                ""
            };
            let label = Cell::new(&thread.text).remark(if thread.idle { "idle" } else { "" });
            vec![
                Cell::amount(&thread.cost),
                Cell::percent(&thread.cost),
                Cell::new(waiting),
                label,
            ]
        });
        section(
            &[Number("Cost"), Number("%"), Number("Waiting"), Name("Thread")],
            rows.collect(),
        );

        let labels = self.contexts.labels.iter();
        let rows = labels.map(|row| {
            vec![
                Cell::amount(&row.cost),
                Cell::percent(&row.cost),
                Cell::new(&row.text),
            ]
        });
        section(&[Number("Cost"), Number("%"), Name("Label")], rows.collect());

        let rows = self.shelf.modules.iter().map(|module| {
            let status = Cell::styled(if module.warns { STRONG } else { Style::new() }, symbols(module));
            let path = Cell::path(&module.path);
            let id = Cell::styled(DIM, &module.build_id);
            vec![
                Cell::amount(&module.cost),
                Cell::percent(&module.cost),
                status,
                path,
                id,
            ]
        });
        section(
            &[
                Number("Self"),
                Number("%"),
                Word("Symbols"),
                Name("Binary"),
                Word("Build id"),
            ],
            rows.collect(),
        );

        let rows = self
            .passed_over
            .iter()
            .map(|file| vec![Cell::path(&file.path), Cell::styled(DIM, &file.reason)]);
        section(&[Name("Passed over"), Name("")], rows.collect());
        report
    }

    fn answer(&self, notices: Vec<String>) -> Answer<'_> {
        let profiles = self.runs().map(|(run, _)| Profile {
            path: &run.path,
            format: &run.format,
            metric: &run.metric,
            total: Exact(&run.total),
        });
        let metrics = self.totals.iter().map(|(it, total)| Metric {
            name: &it.name,
            unit: &it.unit,
            total: Exact(total),
        });
        let labels = self.contexts.labels.iter();
        let modules = self.shelf.modules.iter().map(|module| Module {
            name: &module.name,
            path: &module.path,
            build_id: &module.build_id,
            symbols: symbols(module),
            own: Exact(&module.cost),
        });
        Answer {
            profiles: profiles.collect(),
            metric: &self.metric,
            metrics: metrics.collect(),
            threads: self
                .threads()
                .map(|it| Thread {
                    name: &it.label,
                    total: Exact(&it.cost),
                })
                .collect(),
            labels: labels
                .map(|it| Label {
                    key: &it.label.key,
                    value: &it.label.value,
                    total: Exact(&it.cost),
                })
                .collect(),
            modules: modules.collect(),
            passed_over: &self.passed_over,
            notices,
        }
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    profiles: Vec<Profile<'a>>,
    metric: &'a str,
    metrics: Vec<Metric<'a>>,
    threads: Vec<Thread<'a>>,
    labels: Vec<Label<'a>>,
    modules: Vec<Module<'a>>,
    passed_over: &'a [PassedFile],
    notices: Vec<String>,
}

#[derive(Serialize)]
struct PassedFile {
    path: String,
    reason: String,
}

#[derive(Serialize)]
struct Profile<'a> {
    path: &'a str,
    format: &'a str,
    metric: &'a str,
    total: Exact<'a>,
}

#[derive(Serialize)]
struct Metric<'a> {
    name: &'a str,
    unit: &'a str,
    total: Exact<'a>,
}

#[derive(Serialize)]
struct Thread<'a> {
    name: &'a str,
    total: Exact<'a>,
}

#[derive(Serialize)]
struct Label<'a> {
    key: &'a str,
    value: &'a str,
    total: Exact<'a>,
}

#[derive(Serialize)]
struct Module<'a> {
    name: &'a str,
    path: &'a str,
    build_id: &'a str,
    symbols: &'static str,
    #[serde(rename = "self")]
    own: Exact<'a>,
}

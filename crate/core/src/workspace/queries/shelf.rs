//! What is on each side, and which binaries are missing.

use std::collections::{BTreeMap, BTreeSet};

use super::super::Workspace;
use super::super::api::{
    BinaryRow, Detail, ItemId, Lens, Message, ModuleRow, ModuleStatus, RunRow, Shelf, ShelfSide, Side,
};
use super::super::figures::Gauge;
use super::super::items::ShelvedRun;
use super::super::lineup::Lineup;
use super::super::subjects::shown;
use super::super::units::{Unit, grouped, rough_percent};
use crate::analysis::metrics;
use crate::analysis::noise::{Errors, outliers};
use crate::analysis::run::Run;
use crate::binary::Role;
use crate::format::Format;
use crate::path::base_name;
use crate::profile::{Certainty, Column, Metric, Module, Profile, StringId, Symbols, counterpart};

/// With more of the cost unnamed than this, the view itself says so.
const CONSPICUOUS: f64 = 0.05;

impl Workspace {
    pub fn shelf(&mut self, lens: &Lens) -> Shelf {
        let lineup = Lineup::new(&self.runs, lens);
        let metric = metrics::choose(&lineup.runs, lens.metric.as_deref())
            .or_else(|_| metrics::choose(&lineup.runs, None))
            .ok();
        let [baseline, candidate] = Side::BOTH.map(|side| self.shelf_side(side, &lineup, metric.as_ref()));
        Shelf { baseline, candidate }
    }

    fn shelf_side(&self, side: Side, lineup: &Lineup, metric: Option<&Metric>) -> ShelfSide {
        let (items, runs): (Vec<_>, Vec<_>) = lineup
            .items
            .iter()
            .copied()
            .zip(lineup.runs.iter().cloned())
            .filter(|(_, run)| run.side == side)
            .unzip();
        let far = metric.map_or(Vec::new(), |metric| far_runs(&runs, metric));
        let row = |run: &ShelvedRun| RunRow {
            conflict: lineup
                .conflicts
                .iter()
                .find(|(item, _)| *item == run.item)
                .map(|(_, problem)| Message::from(problem).what),
            outlier: items
                .iter()
                .position(|&item| item == run.item)
                .and_then(|index| far.get(index)?.clone()),
            included: items.contains(&run.item),
            ..run_row(run, metric)
        };
        let used: BTreeSet<_> = self
            .runs
            .iter()
            .flat_map(|run| run.shown.profile.modules.values())
            .filter_map(found_file)
            .collect();
        let is_used = |binary: &crate::resolve::BinaryFile| {
            let is_companion = || {
                self.runs
                    .iter()
                    .filter_map(|run| run.resolving.as_ref()?.binaries.as_ref())
                    .any(|ids| ids.contains(&binary.id))
            };
            used.contains(binary.file.path.as_str())
                || (matches!(binary.identity.role, Role::Debug | Role::Split) && is_companion())
        };
        let binaries =
            self.binaries.iter().filter(|shelved| shelved.side == side).map(|shelved| &shelved.binary);
        let (sources_wanted, sources_found) = self.keep_sources(&runs, &lineup.runs);
        ShelfSide {
            runs: self.runs.iter().filter(|run| run.shown.side == side).map(row).collect(),
            modules: metric.map_or(Vec::new(), |metric| module_rows(&runs, metric)),
            binaries: binaries
                .map(|binary| BinaryRow {
                    item: ItemId(binary.id),
                    path: shown(&binary.file.path),
                    name: shown(base_name(&binary.file.path)),
                    build_id: binary.identity.build_id.clone(),
                    used: is_used(binary),
                })
                .collect(),
            sources_dropped: self.sources.iter().filter(|source| source.side == side).count() as u32,
            sources_wanted,
            sources_found,
        }
    }

    /// Counts the files that `runs` have lines in and those that were dropped. It reads the latter now,
    /// since editing them is what the user does next.
    fn keep_sources(&self, runs: &[Run], all_runs: &[Run]) -> (u32, u32) {
        let mut wanted = BTreeMap::new();
        for run in runs {
            let mut has_lines = Column::<StringId, bool>::filled(false, run.profile.strings.ids().len());
            let in_breakdowns = !run.profile.breakdowns.is_empty();
            run.profile
                .frames
                .values()
                .iter()
                .for_each(|frame| has_lines[frame.file] |= frame.line > 0 || in_breakdowns);
            for path in has_lines.iter().filter(|(_, has)| **has).map(|(file, _)| &run.profile.strings[file])
            {
                wanted.entry(path).or_insert(run);
            }
        }
        wanted.retain(|path, _| !matches!(*path, "" | "???"));
        let is_found = |(path, run): &(&&str, &&Run)| {
            self.sources.matching(path, run, all_runs).iter().filter(|source| source.text().is_ok()).count()
                > 0
        };
        (wanted.len() as u32, wanted.iter().filter(is_found).count() as u32)
    }
}

fn found_file(module: &Module) -> Option<&str> {
    if let Symbols::Found { file, .. } = &module.symbols { Some(file) } else { None }
}

fn run_row(run: &ShelvedRun, metric: Option<&Metric>) -> RunRow {
    let Run { path, profile, .. } = &run.shown;
    let column = metric.and_then(|metric| counterpart(metric, profile)).unwrap_or(profile.default_metric);
    let total = profile.total(column);
    RunRow {
        item: run.item,
        path: shown(path),
        name: shown(base_name(path)),
        format: profile.header.format.clone(),
        format_title: Format::named(&profile.header.format)
            .map_or("Merged profiles", |format| format.title)
            .into(),
        total: Gauge::of_sum(profile.metrics[column].clone(), total).sum(total.into()),
        metric: shown(&profile.metrics[column].name),
        included: run.included,
        conflict: None,
        outlier: None,
        resolving: run.resolving.as_ref().is_some_and(|resolving| !resolving.finished),
        notices: profile.notices.iter().map(Message::from).collect(),
        details: details(profile),
    }
}

fn details(profile: &Profile) -> Vec<Detail> {
    let header = &profile.header;
    let clock = Metric::new("time", "nanoseconds", Certainty::Exact);
    let time = |nanoseconds: u64| Unit::for_value(&clock, nanoseconds as f64).text(nanoseconds as f64, false);
    let count = |count: u64| (count > 0).then(|| grouped(count.into()));
    let samples = profile.metrics.iter().position(|metric| metric.certainty == Certainty::Samples);
    let threads: BTreeSet<_> = profile
        .contexts
        .values()
        .iter()
        .map(|context| context.thread)
        .filter(|&thread| thread != StringId::EMPTY)
        .collect();
    let facts = [
        ("Command", header.command.clone().filter(|command| !command.is_empty())),
        ("Metrics", Some(metrics::list(&profile.metrics))),
        ("Samples", samples.and_then(|metric| count(profile.total(metric).unsigned_abs()))),
        ("Period", header.period_nanoseconds.map(time)),
        ("Duration", header.duration_nanoseconds.map(time)),
        ("Lost samples", count(header.lost_samples)),
        ("Threads", count(threads.len() as u64)),
        ("Functions", count(profile.functions.len() as u64)),
    ];
    let notes = header.descriptions.iter().take(20).map(|text| ("Note", Some(text.clone())));
    facts
        .into_iter()
        .chain(notes)
        .filter_map(|(title, value)| Some(Detail { title: title.into(), value: shown(&value?) }))
        .collect()
}

fn total_in(profile: &Profile, metric: &Metric) -> (Option<usize>, i128) {
    let column = counterpart(metric, profile);
    (
        column,
        column.map_or(1, |column| {
            10i128.pow(metric.decimals.saturating_sub(profile.metrics[column].decimals).into())
        }),
    )
}

fn far_runs(runs: &[Run], metric: &Metric) -> Vec<Option<String>> {
    let total = |run: &Run| match total_in(&run.profile, metric) {
        (Some(column), factor) => run.profile.total(column) as f64 * factor as f64,
        (None, _) => 0.0,
    };
    let totals: Vec<_> = runs.iter().map(total).collect();
    let sample_cost = match metrics::errors(metric, runs.iter().zip(totals.iter().map(|&total| total as i64)))
    {
        Errors::Sampling([cost, _]) => cost,
        Errors::None | Errors::Unknown => 0.0,
    };
    let text = |distance: f64| format!("{} from the median of its side", rough_percent(distance, true));
    outliers(&totals, sample_cost).into_iter().map(|distance| distance.map(text)).collect()
}

#[derive(Default)]
struct ModuleCost<'a> {
    /// Of the runs that have it, the one that is worst off.
    module: Option<(&'a Module, ModuleStatus)>,
    cost: i128,
    unresolved: i128,
}

fn module_rows(runs: &[Run], metric: &Metric) -> Vec<ModuleRow> {
    let (mut modules, mut total) = (BTreeMap::<(&str, &str), ModuleCost>::new(), 0);
    for profile in runs.iter().map(|run| &*run.profile) {
        let (Some(column), factor) = total_in(profile, metric) else { continue };
        total += i128::from(profile.total(column)) * factor;
        let mut costs = profile.modules.map(|_| (0i64, 0i64, false));
        for function in profile.functions.values().iter().filter(|function| function.unresolved) {
            function.module.into_iter().for_each(|module| costs[module].2 = true);
        }
        for (sample, &cost) in profile.costs.of(column).iter() {
            let function = &profile.functions[profile.frames[profile.leaf(sample)].function];
            if let Some(sums) = function.module.map(|module| &mut costs[module]) {
                (sums.0, sums.1) = (sums.0 + cost, sums.1 + if function.unresolved { cost } else { 0 });
            }
        }
        for (module, &(cost, unresolved, has_addresses)) in
            profile.modules.values().iter().zip(costs.values())
        {
            let status = match module.symbols {
                Symbols::Found { has_lines: true, .. } => ModuleStatus::Lines,
                Symbols::Found { .. } => ModuleStatus::NamesOnly,
                Symbols::Mismatched { .. } => ModuleStatus::Mismatched,
                Symbols::None if has_addresses => ModuleStatus::Missing,
                Symbols::None => continue,
            };
            let sum = modules.entry((&module.path, &module.build_id)).or_default();
            sum.module =
                sum.module.filter(|&(_, known)| known as u8 >= status as u8).or(Some((module, status)));
            (sum.cost, sum.unresolved) =
                (sum.cost + i128::from(cost) * factor, sum.unresolved + i128::from(unresolved) * factor);
        }
    }
    let gauge = Gauge::of_sum(metric.clone(), total.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    let mut sums: Vec<_> = modules.into_values().collect();
    sums.sort_by_key(|sum| std::cmp::Reverse((sum.unresolved.abs(), sum.cost.abs())));
    let row = |sum: ModuleCost| {
        let (module, status) = sum.module?;
        let (name, unresolved) = (shown(base_name(&module.path)), gauge.sum(sum.unresolved));
        let (advice, warns) = advice(module, &name, unresolved.share);
        Some(ModuleRow {
            name,
            path: shown(&module.path),
            build_id: shown(&module.build_id),
            status,
            cost: gauge.sum(sum.cost),
            unresolved,
            advice,
            warns,
        })
    };
    sums.into_iter().filter_map(row).collect()
}

fn advice(module: &Module, name: &str, unresolved: f64) -> (String, bool) {
    let share = rough_percent(unresolved, false);
    let wanted = match name {
        _ if name.starts_with("[kernel") || name.contains(".ko") => {
            "Drop a copy of /proc/kallsyms, made as root on that machine."
        }
        _ if name.starts_with('[') || module.path.starts_with("//") => "It has no file to take names from.",
        _ if name.ends_with(".map") => "Drop it.",
        _ => "Drop it or its debug file.",
    };
    match &module.symbols {
        Symbols::None if unresolved == 0.0 => {
            (format!("{name} has unnamed frames, but no self cost. {wanted}"), false)
        }
        Symbols::None => (format!("{name} holds {share} of the cost. {wanted}"), true),
        Symbols::Mismatched { file, build_id } => {
            let (file, needed) = (shown(file), shown(&module.build_id));
            (
                format!(
                    "{file} is another build, and is not used: its build id is {}, and the profile needs {needed}.",
                    shown(build_id)
                ),
                true,
            )
        }
        Symbols::Found { file, fits: false, .. } => (
            format!(
                "{} was matched by name, and the profile's addresses do not fit it. It is probably another build, and its names wrong.",
                shown(file)
            ),
            true,
        ),
        Symbols::Found { file, has_lines, matched_by_name, .. } => {
            let matched = format!(
                "{}, matched by {}.",
                shown(file),
                if *matched_by_name { "name" } else { "build id" }
            );
            match (has_lines, unresolved > 0.0) {
                (true, _) => (matched, false),
                (false, true) => (
                    format!(
                        "{matched} It is stripped, and {share} of the cost has no name: drop its debug file."
                    ),
                    true,
                ),
                (false, false) => (
                    format!(
                        "{matched} It has no debug info: drop its debug file for lines and inlined functions."
                    ),
                    false,
                ),
            }
        }
    }
}

/// What the user must know before trusting the names in a view.
pub fn missing_binaries(runs: &[Run], metric: &Metric) -> Vec<String> {
    let mut warnings = Vec::new();
    for side in [Side::Candidate, Side::Baseline] {
        let (of_side, others): (Vec<_>, Vec<_>) = runs.iter().cloned().partition(|run| run.side == side);
        let rows = module_rows(&of_side, metric);
        let is_conspicuous = rows.iter().map(|row| row.unresolved.share.abs()).sum::<f64>() > CONSPICUOUS;
        let misleads = |row: &ModuleRow| {
            row.warns
                && matches!(row.status, ModuleStatus::Lines | ModuleStatus::NamesOnly)
                && row.advice.contains("do not fit")
        };
        let worst = rows
            .iter()
            .enumerate()
            .filter(|(index, row)| misleads(row) || (is_conspicuous && *index == 0 && row.warns));
        let prefix = if others.is_empty() { "" } else { ["Baseline: ", "Candidate: "][side.index()] };
        warnings.extend(worst.map(|(_, row)| format!("{prefix}{}", row.advice)));
    }
    warnings
}

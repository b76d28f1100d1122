//! What is on each side.

use std::collections::{BTreeMap, BTreeSet};

use super::loading::{damaged_rows, passed_over, repeats};
use super::modules::module_rows;
use crate::analysis::active_runs::ActiveRuns;
use crate::analysis::costs::metrics;
use crate::analysis::costs::noise::{Errors, outliers};
use crate::analysis::pairing::namesakes::identifying_tails;
use crate::analysis::run::Run;
use crate::base::path::{base_name, folder};
use crate::format::Format;
use crate::profile::{Certainty, Column, Metric, Profile, StringId, counterpart};
use crate::resolve::BinaryFile;
use crate::view::api::{
    AnalysisOptions, BinaryRow, Detail, ItemId, Message, MisfitSource, RunRow, Shelf, ShelfSide, Side,
};
use crate::view::cells::CostFormatter;
use crate::view::labels::shown;
use crate::view::units::{Unit, grouped, rough_percent};
use crate::workspace::Workspace;
use crate::workspace::items::ShelvedRun;

impl Workspace {
    pub fn shelf(&mut self, options: &AnalysisOptions) -> Shelf {
        let lineup = ActiveRuns::new(&self.runs, options);
        let metric = metrics::choose(&lineup.runs, options.metric.as_deref())
            .or_else(|_| metrics::choose(&lineup.runs, None))
            .ok();
        let [baseline, candidate] = Side::BOTH.map(|side| self.shelf_side(side, &lineup, metric.as_ref()));
        Shelf { baseline, candidate }
    }

    fn shelf_side(&self, side: Side, lineup: &ActiveRuns, metric: Option<&Metric>) -> ShelfSide {
        let (items, runs): (Vec<_>, Vec<_>) = lineup
            .items
            .iter()
            .copied()
            .zip(lineup.runs.iter().cloned())
            .filter(|(_, run)| run.side == side)
            .unzip();
        let far = metric.map_or(Vec::new(), |metric| far_runs(&runs, metric));
        let on_side: Vec<_> = self.runs_of(side).collect();
        let row = |(run, name): (&&ShelvedRun, String)| RunRow {
            name,
            lacks_metric: lineup.conflicts.iter().any(|conflict| conflict.item == run.item),
            outlier: items
                .iter()
                .position(|&item| item == run.item)
                .and_then(|index| far.get(index)?.clone()),
            ..run_row(run, metric)
        };
        let (sources_wanted, sources_found) = self.keep_sources(&runs, &lineup.runs);
        let misfits = self.misfit_sources().iter().filter(|misfit| misfit.side == side);
        let loading = &self.loading[side.index()];
        ShelfSide {
            runs: on_side.iter().zip(distinct_names(&on_side)).map(row).collect(),
            modules: metric.map_or(Vec::new(), |metric| module_rows(&runs, metric)),
            binaries: self.binary_rows(side),
            sources_dropped: self.sources.iter().filter(|source| source.side == side).count() as u32,
            sources_wanted,
            sources_found,
            misfit_sources: misfits
                .map(|misfit| MisfitSource {
                    name: base_name(&misfit.path).into(),
                    warning: misfit.warning.clone(),
                })
                .collect(),
            damaged: damaged_rows(loading),
            passed_over: passed_over(loading),
            repeats: repeats(on_side.iter().filter(|run| run.repeated_in == Some(self.latest_drop)).count()),
            warnings: self
                .doubtful_sums(side, &|item| items.contains(&item))
                .iter()
                .map(|warning| Message::from(warning).what + ".")
                .collect(),
        }
    }

    /// Those in use come first: a build folder has hundreds of others.
    fn binary_rows(&self, side: Side) -> Vec<BinaryRow> {
        let used = self.binaries_in_use();
        let row = |binary: &BinaryFile| BinaryRow {
            item: ItemId(binary.id),
            path: shown(&binary.file.path),
            name: shown(base_name(&binary.file.path)),
            build_id: binary.identity.build_id.clone(),
            used: used.contains(&binary.id),
        };
        let on_side = self.binaries.iter().filter(|shelved| shelved.side == side);
        let mut rows: Vec<_> = on_side.map(|shelved| row(&shelved.binary)).collect();
        rows.sort_by_key(|row| !row.used);
        rows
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

/// For each run, its base name after the folders in which it differs from its namesakes. Runs of one
/// path are numbered.
fn distinct_names(runs: &[&ShelvedRun]) -> Vec<String> {
    let paths: Vec<_> = runs.iter().map(|run| (run.shown.path.as_str(), 0)).collect();
    let mut times_seen = BTreeMap::new();
    let numbered = |name: String| {
        let times = *times_seen.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1);
        shown(&if times == 1 { name } else { format!("{name} ({times})") })
    };
    identifying_tails(&paths).into_iter().map(numbered).collect()
}

fn run_row(run: &ShelvedRun, metric: Option<&Metric>) -> RunRow {
    let Run { path, profile, .. } = &run.shown;
    let column = metric.and_then(|metric| counterpart(metric, profile)).unwrap_or(profile.default_metric);
    let total = profile.total(column);
    RunRow {
        item: run.item,
        path: shown(path),
        name: shown(base_name(path)),
        folder: shown(folder(path)),
        format: profile.header.format.clone(),
        format_title: Format::title_of(&profile.header.format).into(),
        total: CostFormatter::of_sum(profile.metrics[column].clone(), total).sum(total.into()),
        metric: shown(&profile.metrics[column].name),
        included: run.included,
        set_aside: run.set_aside.as_deref().map(shown),
        lacks_metric: false,
        replaced: run.replaced.is_some(),
        outlier: None,
        resolving: run.set_aside.is_none()
            && run.resolving.as_ref().is_some_and(|resolving| !resolving.finished),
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

fn far_runs(runs: &[Run], metric: &Metric) -> Vec<Option<String>> {
    let total = |run: &Run| {
        let scaled = |(column, factor)| run.profile.total(column) as f64 * factor as f64;
        metrics::column_in(&run.profile, metric).map_or(0.0, scaled)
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

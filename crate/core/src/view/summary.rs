//! The header above every view.

use super::modules::missing_binaries;
use crate::analysis::costs::metrics;
use crate::analysis::costs::noise::{Errors, Noise};
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::filter;
use crate::analysis::tables::table::row_of;
use crate::base::path::base_name;
use crate::base::problem::{Result, excerpt, plural};
use crate::export::merge::SNAPSHOT_WARNING;
use crate::profile::{Certainty, Metric, Profile};
use crate::view::api::{
    Action, AnalysisOptions, Filter, MetricGroup, MetricRow, Scale, Selection, Side, Summary, Tab, TabState,
    Target,
};
use crate::view::labels::shown;
use crate::view::units::rough_percent;
use crate::workspace::Workspace;

impl Workspace {
    pub fn summary(&mut self, options: &AnalysisOptions) -> Result<Summary> {
        let scene = self.scene(options)?;
        let (runs, total) = (&scene.catalog().runs, scene.measurement.total());
        let count = |side| runs.iter().filter(|run| run.side == side).count() as u32;
        let any = |has: fn(&Profile) -> bool| runs.iter().any(|run| has(&run.profile));
        let comparing = count(Side::Baseline) > 0 && count(Side::Candidate) > 0;
        let has_calls = any(|profile| profile.has_stacks() || profile.is_call_graph());
        let has_trace = any(|profile| !profile.trace.is_empty());
        let tab = |tab, is_possible: bool, why: &str| TabState {
            tab,
            disabled: (!is_possible).then(|| why.into()),
        };
        let no_calls = "This profile records no stacks or calls.";
        let hottest = scene.hottest()?;
        let is_bare_trace = runs.iter().all(|run| {
            !run.profile.trace.is_empty() && run.profile.functions.values().iter().all(|f| f.unresolved)
        });
        Ok(Summary {
            comparing,
            baseline_runs: count(Side::Baseline),
            candidate_runs: count(Side::Candidate),
            metric: scene.measurement.metric.name.clone(),
            metrics: metrics::common(runs).into_iter().map(metric_row).collect(),
            metric_groups: self.metric_groups(),
            total: scene.gauge.figure(&total, &Noise::of_one(scene.sides(), scene.measurement.errors)),
            headline: scene.headline(),
            showing: scene.showing(),
            chips: options.filters.iter().map(|filter| scene.chip(filter)).collect(),
            noise: scene.sides().is_comparison().then(|| scene.noise_note()),
            warnings: scene.warnings(options),
            estimated: scene.measurement.is_estimated(),
            has_call_counts: scene.calls()?.is_some(),
            has_lines: any(|profile| {
                !profile.breakdowns.is_empty() || profile.frames.values().iter().any(|frame| frame.line > 0)
            }),
            has_inlined: any(|profile| profile.frames.values().iter().any(|frame| frame.inlined)),
            tabs: vec![
                tab(Tab::Tree, has_calls, no_calls),
                tab(Tab::Flame, has_calls, no_calls),
                tab(Tab::Functions, true, ""),
                tab(Tab::Graph, has_calls, no_calls),
                tab(
                    Tab::Branches,
                    has_trace,
                    "This profile has no branch records: those come from perf record -b.",
                ),
            ],
            default_tab: match () {
                () if is_bare_trace => Tab::Branches,
                // The stacks of a trace are only its inlined frames.
                () if any(Profile::has_stacks) && !comparing && !has_trace => Tab::Flame,
                () => Tab::Functions,
            },
            default_selection: hottest.map(|entry| Selection {
                function: scene.key(entry),
                path: Vec::new(),
                inverted: false,
            }),
        })
    }

    fn metric_groups(&self) -> Vec<MetricGroup> {
        let ticked: Vec<_> =
            self.runs.iter().filter(|run| run.included).map(|run| run.shown.clone()).collect();
        let group = |group: metrics::Group| {
            let first = shown(base_name(&ticked[group.runs[0]].path));
            let runs = match group.runs.len() - 1 {
                0 => first,
                more => format!("{first} and {more} more"),
            };
            MetricGroup { runs, metrics: group.metrics.into_iter().map(metric_row).collect() }
        };
        metrics::groups(&ticked).into_iter().map(group).collect()
    }
}

fn metric_row(metric: &Metric) -> MetricRow {
    MetricRow {
        name: metric.name.clone(),
        title: metric.title.as_deref().map(shown),
        unit: shown(&metric.unit),
    }
}

impl Analysis {
    /// The highest self cost, or the largest real change.
    fn hottest(&self) -> Result<Option<PairedId>> {
        let (table, sides) = (self.functions()?, self.sides());
        let rank = |&entry: &PairedId| {
            let own = table.costs.own.get(row_of(entry));
            let is_real = sides.is_comparison() && table.own_noise.is_real(&own);
            (is_real, sides.magnitude(&own), own.sums, std::cmp::Reverse(self.catalog().name(entry)))
        };
        Ok(self.catalog().entries.ids().filter(|&entry| table.has_cost(row_of(entry))).max_by_key(rank))
    }

    pub(super) fn per_run(&self) -> &'static str {
        if self.sides().scale == Scale::PerRun && self.sides().runs.iter().any(|&runs| runs > 1) {
            " per run"
        } else {
            ""
        }
    }

    fn headline(&self) -> String {
        let (sides, total) = (self.sides(), self.measurement.total());
        let [base, candidate] = Side::BOTH.map(|side| sides.value(&total, side).to_f64());
        let largest = base.abs().max(candidate.abs());
        if !sides.is_comparison() {
            return self.gauge.phrase(base + candidate, largest, false, true) + self.per_run();
        }
        let growth = self
            .gauge
            .growth(&total)
            .map_or(String::new(), |growth| format!(" ({})", rough_percent(growth, true)));
        let [base, candidate] = [(base, false), (candidate, true)]
            .map(|(value, named)| self.gauge.phrase(value, largest, false, named));
        format!("{base} → {candidate}{}{growth}", self.per_run())
    }

    fn showing(&self) -> Option<String> {
        let (sides, total) = (self.sides(), self.measurement.total());
        let part = |side: Side| {
            rough_percent(
                total.sums[side.index()] as f64 / (sides.totals[side.index()] as f64).abs().max(1.0),
                false,
            )
        };
        (total.sums != sides.totals).then(|| match sides.is_comparison() {
            true => format!("showing {} → {} of total", part(Side::Baseline), part(Side::Candidate)),
            false => format!("showing {} of total", part(sides.shown())),
        })
    }

    fn chip(&self, filter: &Filter) -> String {
        let action = match filter.action {
            Action::Focus => "focus",
            Action::Hide => "hide",
            Action::Drop => "drop",
            Action::Collapse | Action::Squash => "collapse",
            Action::FoldRecursion => "fold recursion",
        };
        let target = match &filter.target {
            Target::Function(key) => {
                self.entry(key).map_or("(not in these profiles)".into(), |entry| self.mention(entry))
            }
            Target::Pattern(pattern) if pattern.is_empty() => "all".into(),
            Target::Module(text) | Target::Pattern(text) => excerpt(&shown(text)),
        };
        format!("{action}: {target}")
    }

    fn noise_note(&self) -> String {
        let more = format!("Give each side {REPLICATES} or more runs to judge the noise between runs.");
        match (self.measurement.errors, self.sides().is_replicated()) {
            (Errors::None, _) => {
                "The counts are exact, so every difference is real unless the runs of one side disagree."
                    .into()
            }
            (_, true) => {
                "Changes are judged against the scatter between runs, allowing for the number of functions."
                    .into()
            }
            (Errors::Sampling(_), false) => format!("Intervals cover sampling error only. {more}"),
            (Errors::Unknown, false) => format!(
                "The error of these measurements is not known, so any difference may be noise. {more}"
            ),
        }
    }

    fn warnings(&self, options: &AnalysisOptions) -> Vec<String> {
        let (sides, runs, metric) = (self.sides(), &self.catalog().runs, &self.measurement.metric);
        let mut warnings = missing_binaries(runs, metric);
        let mut warn = |applies: bool, text: &str| warnings.extend(applies.then(|| text.to_owned()));
        let in_time = metric.unit.ends_with("seconds") || sides.scale == Scale::Share;
        warn(
            metrics::periods_differ(runs) && !in_time && metric.certainty == Certainty::Samples,
            "The runs were sampled at different rates, so their samples are not worth the same. Choose a metric of time.",
        );
        warn(
            sides.scale == Scale::Share,
            "Shares add up to 100%, so one regression makes all else look faster.",
        );
        let [base, candidate] = sides.runs.map(|runs| plural(runs, "run"));
        warn(
            sides.is_comparison() && sides.scale == Scale::Sum && sides.runs[0] != sides.runs[1],
            &format!("These are sums over {base} and {candidate}. Per run is the fair scale."),
        );
        let unsteadiness =
            Noise::of_one(sides, self.measurement.errors).unsteadiness(&self.measurement.total());
        warn(
            unsteadiness.is_some() && sides.scale != Scale::Share,
            &format!(
                "Whole runs vary by {}, which hides changes. If the machine was busy, the scale Share takes that out.",
                rough_percent(unsteadiness.unwrap_or(0.0), false)
            ),
        );
        warn(metric.snapshot && sides.runs.iter().any(|&runs| runs > 1), SNAPSHOT_WARNING);
        for (filter, applied) in options.filters.iter().zip(&self.request.filters) {
            let is_idle = matches!(&applied.target, filter::Target::Entries(entries) if !entries.values().contains(&true));
            warn(is_idle, &format!("The filter \"{}\" matches no function.", self.chip(filter)));
        }
        warnings
    }
}

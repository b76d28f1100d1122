//! What is on each side.

use std::collections::{BTreeMap, BTreeSet};

use super::advice::Message;
use super::cells::{CostFormatter, CostText};
use super::modules::{ModuleRow, module_rows};
use super::passed_over::{DamagedRow, PassedOver, damaged_rows, passed_over};
use super::units::{Unit, rough_percent};
use crate::analysis::active_runs::ActiveRuns;
use crate::analysis::costs::metrics;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::pairing::namesakes::identifying_tails;
use crate::analysis::pipeline::Pipeline;
use crate::base::escape::{shown, visible};
use crate::base::numbers::{counted, grouped};
use crate::base::path::{base_name, folder};
use crate::base::problem::Problem;
use crate::base::wire::answers;
use crate::format::Format;
use crate::profile::{Certainty, Metric, Profile, StringId, counterpart};
use crate::workspace::sources::{Misfit, files_with_lines};
use crate::workspace::{Build, Cover, ItemId, Run, ShelvedRun, Side, Workspace};

answers! {
    /// All that is open.
    pub struct Shelf {
        /// The earlier build.
        pub baseline: ShelfSide,
        /// The later build, or the only one.
        pub candidate: ShelfSide,
        /// Every run came out of a saved file, so its reader is not asked for files.
        pub is_report: bool,
        /// What the author of that file said about it, safe to show.
        pub cover: Cover,
    }

    /// What is open of one build, and what is still missing.
    #[derive(Default)]
    pub struct ShelfSide {
        /// Its runs, ticked or not.
        pub runs: Vec<RunRow>,
        /// The modules that need a binary or have one, with most unnamed cost first.
        pub modules: Vec<ModuleRow>,
        /// Every binary and debug file, those in use first.
        pub binaries: Vec<BinaryRow>,
        /// The number of source files that were dropped.
        pub sources_dropped: u32,
        /// The number of files that the runs have lines in.
        pub sources_wanted: u32,
        /// How many of those were dropped.
        pub sources_found: u32,
        /// The dropped files that are not the text that was profiled.
        pub misfit_sources: Vec<MisfitSource>,
        /// Profiles in a folder or an archive that would count, and cannot be read.
        pub damaged: Vec<DamagedRow>,
        /// The files that were of no use.
        pub passed_over: Option<PassedOver>,
        /// Says how many runs of the last drop were open already.
        pub repeats: Option<String>,
        /// Signs that the sum of the runs is not what the user means.
        pub warnings: Vec<String>,
    }

    /// A source file that is not the version that was profiled.
    pub struct MisfitSource {
        /// Its base name.
        pub name: String,
        /// A sentence on what gives it away.
        pub warning: String,
    }

    /// One run on the shelf.
    pub struct RunRow {
        /// The item by which it can be ticked, moved or removed.
        pub item: ItemId,
        /// The path of its file.
        pub path: String,
        /// Its base name, with as many of its folders as tell it from the runs of the same name.
        pub name: String,
        /// All of `path` before its base name.
        pub folder: String,
        /// The name of its format.
        pub format: String,
        /// The title of its format.
        pub format_title: String,
        /// Its total in the metric shown, or else in its own default.
        pub total: CostText,
        /// The name of the metric that `total` is in.
        pub metric: String,
        /// Whether it is ticked.
        pub included: bool,
        /// Why it was not ticked when it was found in a folder or an archive.
        pub set_aside: Option<String>,
        /// It does not have the metric shown, and counts in its own.
        pub lacks_metric: bool,
        /// It took the place of an earlier file of the same path. `Edit::KeepBoth` puts that back.
        pub replaced: bool,
        /// How far it lies from the other runs of its build, if that is far.
        pub outlier: Option<String>,
        /// Its binaries have changed, and it still has the names from before.
        pub resolving: bool,
        /// What was skipped, guessed or cut short in it.
        pub notices: Vec<Message>,
        /// Its command, metrics, period, lost samples and the like.
        pub details: Vec<Detail>,
    }

    /// One fact about a run.
    pub struct Detail {
        /// What the fact is about: `Period`.
        pub title: String,
        /// The fact: `4.00 ms`.
        pub value: String,
    }

    /// A binary or a debug file on the shelf.
    pub struct BinaryRow {
        /// The item by which it can be moved or removed.
        pub item: ItemId,
        /// The path of its file.
        pub path: String,
        /// Its base name.
        pub name: String,
        /// Its build id in hex, if it has one.
        pub build_id: String,
        /// Whether some run uses it.
        pub used: bool,
    }
}

/// All that is open, with totals in the metric of `options`. It never fails, so that a bad file can be removed.
pub fn shelf(workspace: &Workspace, pipeline: &Pipeline, options: &AnalysisOptions) -> Shelf {
    let active = ActiveRuns::new(workspace, options.metric.as_deref());
    let metric = metrics::choose(&active.runs, options.metric.as_deref())
        .or_else(|_| metrics::choose(&active.runs, None));
    let misfits = pipeline.misfit_sources(workspace);
    let [baseline, candidate] =
        Side::BOTH.map(|side| shelf_side(workspace, side, &active, metric.as_ref().ok(), misfits));
    Shelf {
        baseline,
        candidate,
        is_report: workspace.is_report(),
        cover: shown_cover(&workspace.cover()),
    }
}

fn shown_cover(cover: &Cover) -> Cover {
    Cover {
        title: shown(&cover.title),
        note: cover.note.lines().map(visible).collect::<Vec<_>>().join("\n"),
        baseline_name: shown(&cover.baseline_name),
        candidate_name: shown(&cover.candidate_name),
    }
}

fn shelf_side(
    workspace: &Workspace,
    side: Side,
    active: &ActiveRuns,
    metric: Option<&Metric>,
    misfits: &[Misfit],
) -> ShelfSide {
    let build = workspace.build(side);
    let runs: Vec<_> = active
        .runs
        .iter()
        .filter(|run| run.side == side)
        .cloned()
        .collect();
    let distances = metric.map_or(Vec::new(), |metric| metrics::outlying_runs(&runs, metric));
    let row = |(run, name): (&ShelvedRun, String)| {
        let distance = runs
            .iter()
            .zip(&distances)
            .find(|(it, _)| it.item == run.item)
            .and_then(|(_, far)| *far);
        RunRow {
            name,
            lacks_metric: active.conflicts.iter().any(|conflict| conflict.item == run.item),
            outlier: distance.map(|far| format!("{} from the median of its side", rough_percent(far, true))),
            ..run_row(run, metric)
        }
    };
    let wanted = wanted_files(&runs);
    // This reads the sources now, since editing them is what the user does next.
    let is_found = |(path, run): &(&&str, &&Run)| {
        workspace
            .sources()
            .matching(path, run, &active.runs)
            .iter()
            .filter(|it| it.text().is_ok())
            .count()
            > 0
    };
    let misfit = |it: &Misfit| MisfitSource {
        name: base_name(&it.path).into(),
        warning: it.warning.clone(),
    };
    let doubts = build.doubtful_sums(|item| runs.iter().any(|run| run.item == item));
    ShelfSide {
        runs: build
            .runs
            .iter()
            .zip(distinct_names(&build.runs))
            .map(row)
            .collect(),
        modules: metric.map_or(Vec::new(), |metric| module_rows(&runs, metric)),
        binaries: binary_rows(build, &workspace.binaries_in_use()),
        sources_dropped: build.sources.iter().count() as u32,
        sources_wanted: wanted.len() as u32,
        sources_found: wanted.iter().filter(is_found).count() as u32,
        misfit_sources: misfits.iter().filter(|it| it.side == side).map(misfit).collect(),
        damaged: damaged_rows(&build.loading),
        passed_over: passed_over(&build.loading),
        repeats: repeats(build, workspace.latest_drop()),
        warnings: doubts
            .iter()
            .map(|doubt| Message::from(doubt).what + ".")
            .collect(),
    }
}

fn repeats(build: &Build, latest_drop: u32) -> Option<String> {
    let count = build
        .runs
        .iter()
        .filter(|run| run.repeated_in == Some(latest_drop))
        .count();
    let runs = counted(
        count,
        "run was already open, and is",
        "runs were already open, and are",
    );
    (count > 0).then(|| format!("{runs} not added again."))
}

/// The binaries in use come first: a build folder has hundreds of others.
fn binary_rows(build: &Build, used: &BTreeSet<ItemId>) -> Vec<BinaryRow> {
    let rows = build.binaries.iter().map(|shelved| BinaryRow {
        item: shelved.item(),
        path: shown(&shelved.binary.file.path),
        name: shown(base_name(&shelved.binary.file.path)),
        build_id: shelved.binary.identity.build_id.clone(),
        used: used.contains(&shelved.item()),
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| !row.used);
    rows
}

/// The paths that `runs` have lines in, each with the first run that has it.
fn wanted_files(runs: &[Run]) -> BTreeMap<&str, &Run> {
    let mut files = BTreeMap::new();
    for run in runs {
        for path in files_with_lines(&run.profile) {
            files.entry(path).or_insert(run);
        }
    }
    files
}

/// For each run, its base name after the folders in which it differs from its namesakes. Runs of one
/// path are numbered.
fn distinct_names(runs: &[ShelvedRun]) -> Vec<String> {
    let paths: Vec<_> = runs.iter().map(|run| (run.path.as_str(), 0)).collect();
    let mut times_seen = BTreeMap::new();
    let numbered = |name: String| {
        let times = *times_seen
            .entry(name.clone())
            .and_modify(|times| *times += 1)
            .or_insert(1);
        shown(&if times == 1 {
            name
        } else {
            format!("{name} ({times})")
        })
    };
    identifying_tails(&paths).into_iter().map(numbered).collect()
}

fn run_row(run: &ShelvedRun, metric: Option<&Metric>) -> RunRow {
    let ShelvedRun { path, profile, .. } = run;
    let column = metric
        .and_then(|metric| counterpart(metric, profile))
        .unwrap_or(profile.default_metric);
    let total = profile.total(column);
    // The remedy of a notice was for whoever had the recording and its binaries at hand.
    let message = |notice: &Problem| match run.is_restored {
        true => Message {
            remedy: None,
            need: None,
            ..notice.into()
        },
        false => notice.into(),
    };
    RunRow {
        item: run.item,
        path: shown(path),
        name: shown(base_name(path)),
        folder: shown(folder(path)),
        format: profile.header.format.clone(),
        format_title: Format::title_of(&profile.header.format).into(),
        total: CostFormatter::of_sum(profile.metrics[column].clone(), total.into()).part(total.into()),
        metric: shown(&profile.metrics[column].name),
        included: run.included,
        set_aside: run.set_aside.as_deref().map(shown),
        lacks_metric: false,
        replaced: run.replaced.is_some(),
        outlier: None,
        resolving: run.set_aside.is_none()
            && run
                .resolving
                .as_ref()
                .is_some_and(|resolving| !resolving.finished),
        notices: profile.notices.iter().map(message).collect(),
        details: details(profile),
    }
}

fn details(profile: &Profile) -> Vec<Detail> {
    let header = &profile.header;
    let clock = Metric::new("time", "nanoseconds", Certainty::Exact);
    let time = |nanoseconds: u64| Unit::for_value(&clock, nanoseconds as f64).text(nanoseconds as f64, false);
    let count = |count: u64| (count > 0).then(|| grouped(count.into()));
    let samples = profile
        .metrics
        .iter()
        .position(|metric| metric.certainty == Certainty::Samples);
    let threads: BTreeSet<_> = profile
        .contexts
        .values()
        .iter()
        .map(|context| context.thread)
        .filter(|&thread| thread != StringId::EMPTY)
        .collect();
    let facts = [
        (
            "Command",
            header.command.clone().filter(|command| !command.is_empty()),
        ),
        ("Metrics", Some(metrics::list(&profile.metrics))),
        (
            "Samples",
            samples.and_then(|metric| count(profile.total(metric).unsigned_abs())),
        ),
        ("Period", header.period_nanoseconds.map(time)),
        ("Duration", header.duration_nanoseconds.map(time)),
        ("Lost samples", count(header.lost_samples)),
        ("Threads", count(threads.len() as u64)),
        ("Functions", count(profile.functions.len() as u64)),
    ];
    let notes = header
        .descriptions
        .iter()
        .take(20)
        .map(|text| ("Note", Some(text.clone())));
    facts
        .into_iter()
        .chain(notes)
        .filter_map(|(title, value)| {
            Some(Detail {
                title: title.into(),
                value: shown(&value?),
            })
        })
        .collect()
}

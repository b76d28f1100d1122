//! Saves the whole shelf, with the options and the view.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use super::derived::Shown;
use super::query::ExportQuery;
use super::saved_code::save_code;
use super::saved_sources::save_sources;
use super::saved_words::*;
use crate::analysis::active_runs::{has_both_sides, recorded};
use crate::analysis::keys::{FunctionKey, RowKey, Selection};
use crate::analysis::options::{AnalysisOptions, BaseTime, Filter, Label, Rule, Target};
use crate::analysis::pairing::edits::Edits;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::line_pairs::{LinePairing, saved_path};
use crate::analysis::tables::sheet::SortBy;
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::base::time::TimeRange;
use crate::format::saved::{Saver, schema};
use crate::profile::Id;
use crate::view::state::View;
use crate::view::tree::toggled_paths;
use crate::workspace::{Cover, ItemId, PerSide, SavedLines, Side, Workspace};

/// Writes the saved format, and says which sources and code it had to leave out. The `builds` of a series are
/// saved files, each with the build's name as its path.
pub fn save(
    shown: Shown,
    query: &ExportQuery,
    builds: &[File],
    bytes: &mut dyn Write,
) -> Result<Vec<Problem>> {
    let workspace = shown.workspace;
    if workspace.admitted().next().is_none() {
        return Err(Problem::new("there is no profile to save").remedy("Open at least one profile."));
    }
    let functions = shown.pipeline.functions(workspace, shown.options)?;
    let mut saver = Saver::new(bytes)?;
    for (side, run) in workspace.admitted() {
        let all_notices = run.profile.notices.len();
        let standing = schema::Standing {
            path: run.path.clone(),
            baseline: side == Side::Baseline,
            unchecked: !run.included,
            binary_notices: all_notices.saturating_sub(run.as_read().notices.len()) as u32,
            filtered_costs: run.left_behind.filtered_costs.clone(),
        };
        saver.run(standing, &run.profile)?;
    }
    let lines = paired_lines(&functions, workspace, |path| Ok(path.into()))?;
    for side in Side::BOTH {
        let Some(lines) = &lines[side] else { continue };
        for (path, rows) in &lines.rows {
            let edited = lines.edited.get(path).into_iter().flatten().copied().collect();
            saver.line_rows(&schema::LineRows::new(
                path.clone(),
                side == Side::Baseline,
                rows,
                edited,
            ))?;
        }
    }
    let mut notices = Vec::new();
    if query.include_sources {
        notices.extend(save_sources(
            workspace,
            &functions,
            query.excerpts_only,
            &mut saver,
        )?);
    }
    if query.include_code {
        notices.extend(save_code(workspace, &mut saver)?);
    }
    builds.iter().try_for_each(|build| saver.build(build))?;
    let Cover {
        title,
        note,
        baseline_name,
        candidate_name,
    } = query.cover.clone();
    saver.cover(&schema::Cover {
        title,
        note,
        baseline_name,
        candidate_name,
    })?;
    let mut writer = StateWriter {
        shown,
        index: &functions,
        functions: Vec::new(),
        references: BTreeMap::new(),
    };
    let options = writer.options(shown.options);
    let view = writer.view(&query.view)?;
    saver.finish(&schema::State {
        functions: writer.functions,
        options,
        view,
    })?;
    Ok(notices)
}

/// How the lines of the two builds pair, to go where their texts do not. `rename` gives each path to keep.
pub fn paired_lines(
    functions: &FunctionIndex,
    workspace: &Workspace,
    mut rename: impl FnMut(&str) -> Result<String>,
) -> Result<PerSide<Option<Arc<SavedLines>>>> {
    if !has_both_sides(recorded(&functions.runs)) {
        return Ok(PerSide::default());
    }
    let pairing = LinePairing::new(functions, workspace.sources());
    let mut all = PerSide::<BTreeMap<String, Vec<u32>>>::default();
    let mut edits = Edits::new(functions, pairing)?;
    let mut edited = PerSide::<BTreeMap<_, _>>::default();
    for (id, file) in functions.files()?.paired.iter() {
        let Some(mut rows) = pairing.rows(file) else {
            continue;
        };
        for side in Side::BOTH {
            let path = rename(saved_path(file, side).unwrap_or_default())?;
            edited[side].extend(edits.lines.remove(&(id, side)).map(|lines| (path.clone(), lines)));
            all[side].insert(path, std::mem::take(&mut rows.0[side]));
        }
    }
    Ok(PerSide::from_fn(|side| {
        Some(Arc::new(SavedLines {
            origin: ItemId(0),
            rows: std::mem::take(&mut all[side]),
            edited: std::mem::take(&mut edited[side]),
        }))
    }))
}

fn time_range(TimeRange { start, end }: TimeRange) -> schema::TimeRange {
    schema::TimeRange { start, end }
}

/// Puts the options and the view in the format's terms, in which a function is a row of a run.
struct StateWriter<'a> {
    shown: Shown<'a>,
    index: &'a FunctionIndex,
    functions: Vec<schema::FunctionRow>,
    references: BTreeMap<PairedId, u32>,
}

impl StateWriter<'_> {
    fn options(&mut self, options: &AnalysisOptions) -> schema::Options {
        let AnalysisOptions {
            pairing,
            metric,
            samples,
            stacks,
            scale,
            only,
            full_names,
        } = options.clone();
        let rule = |rule: Rule| schema::Pair {
            key: RENAMES.word(&rule.renames),
            value: rule.expression,
        };
        schema::Options {
            metric,
            threads: samples.threads,
            thread_pattern: samples.thread_pattern,
            hide_idle_threads: samples.hide_idle_threads,
            labels: samples
                .labels
                .into_iter()
                .map(|Label { key, value }| schema::Pair { key, value })
                .collect(),
            time: samples.time.map(time_range),
            base_time: match samples.base_time {
                Some(BaseTime::Range(range)) => Some(time_range(range)),
                Some(BaseTime::Rest) | None => None,
            },
            base_is_rest: samples.base_time == Some(BaseTime::Rest),
            filters: stacks
                .filters
                .into_iter()
                .map(|filter| self.filter(filter))
                .collect(),
            hide_system_code: stacks.hide_system_code,
            hide_inlined: stacks.hide_inlined,
            merge_instantiations: pairing.merge_instantiations,
            merge_lines: pairing.merge_lines,
            split_generics: pairing.split_generics,
            rules: pairing.rules.into_iter().map(rule).collect(),
            literal: pairing.literal,
            scale: SCALES.word(&scale),
            only: only.map(|side| SIDES.word(&side)),
            full_names,
        }
    }

    fn filter(&mut self, Filter { action, target }: Filter) -> schema::Filter {
        let plain = schema::Filter {
            action: ACTIONS.word(&action),
            ..Default::default()
        };
        match target {
            Target::Row(row) => schema::Filter {
                row: Some(self.row(row)),
                ..plain
            },
            Target::Package(key) => schema::Filter {
                package: Some(key),
                ..plain
            },
            Target::Pattern(pattern) => schema::Filter {
                pattern: Some(pattern),
                ..plain
            },
        }
    }

    fn view(&mut self, view: &View) -> Result<schema::View> {
        let mut toggles = Vec::new();
        if !view.toggles.is_empty() {
            for (path, state) in toggled_paths(&self.shown.context()?, view)? {
                let path = path.into_iter().map(|function| self.function(function)).collect();
                toggles.push(schema::Toggle {
                    path,
                    state: OPENINGS.word(&state),
                });
            }
        }
        let view = view.clone();
        Ok(schema::View {
            tab: view.tab.map(|tab| TABS.word(&tab)),
            inverted: view.inverted,
            by_time: view.by_time,
            colour_by: COLOURINGS.word(&view.colour_by),
            unfold_trunks: view.unfold_trunks,
            timeline_span: view.timeline_span.map(time_range),
            selection: view.selection.map(|selection| self.selection(selection)),
            zoom_path: self.path(&view.zoom.path),
            zoom_from: view.zoom.from,
            zoom_to: view.zoom.to,
            search: view.search.text,
            search_is_regex: view.search.regex,
            grouping: GROUPINGS.word(&view.grouping),
            sort: SORTS.word(&view.sort.by),
            sort_metric: if let SortBy::Metric(name) = view.sort.by {
                Some(name)
            } else {
                None
            },
            sort_reversed: view.sort.reversed,
            columns: view.columns,
            show_noise: view.show_noise,
            unfolded: view.unfolded,
            toggles,
            revealed: view.revealed.map(|selection| self.selection(selection)),
            centre: view.centre.map_or(0, |key| self.key(&key)),
            graph_size: view.graph_size,
            builds: (view.builds.into_iter().flat_map(|it| [it.baseline, it.candidate])).collect(),
            branch_list: BRANCH_LISTS.word(&view.branch_list),
            mispredicted_first: view.mispredicted_first,
            ..Default::default()
        })
    }

    fn selection(&mut self, Selection { row, function }: Selection) -> schema::Selection {
        schema::Selection {
            function: self.key(&function),
            row: self.row(row),
        }
    }

    fn row(&mut self, row: RowKey) -> schema::Row {
        let of_kind = |kind: &str, texts| schema::Row {
            kind: kind.into(),
            texts,
            ..Default::default()
        };
        match row {
            RowKey::Function(key) => schema::Row {
                functions: self.path(&[key]),
                ..of_kind("function", Vec::new())
            },
            RowKey::Line(line) => {
                let side = line.side(&self.index.runs);
                schema::Row {
                    functions: self.path(&[line.function]),
                    lines: Side::BOTH
                        .map(|it| if Some(it) == side { line.number } else { 0 })
                        .into(),
                    ..of_kind("line", vec![line.file])
                }
            }
            RowKey::File(path) => of_kind("file", vec![path]),
            RowKey::Binary(name) => of_kind("binary", vec![name]),
            RowKey::Unnamed(name) => of_kind("unnamed", vec![name]),
            RowKey::Path(path) => {
                let kind = if path.inverted { "inverted-path" } else { "path" };
                schema::Row {
                    functions: self.path(&path.functions),
                    ..of_kind(kind, Vec::new())
                }
            }
            RowKey::Branch(branch) => of_kind("branch", vec![branch.from, branch.to]),
        }
    }

    fn path(&mut self, keys: &[FunctionKey]) -> Vec<u32> {
        keys.iter().map(|key| self.key(key)).collect()
    }

    fn key(&mut self, key: &FunctionKey) -> u32 {
        self.index.find(key).map_or(0, |function| self.function(function))
    }

    /// The number by which the state refers to `function`.
    fn function(&mut self, function: PairedId) -> u32 {
        *self.references.entry(function).or_insert_with(|| {
            let paired = &self.index.paired[function];
            let item = self.index.runs[paired.origin_run].item;
            let run = self
                .shown
                .workspace
                .admitted()
                .take_while(|(_, run)| run.item != item)
                .count();
            self.functions.push(schema::FunctionRow {
                run: run as u32,
                function: paired.origin.index() as u32,
            });
            self.functions.len() as u32
        })
    }
}

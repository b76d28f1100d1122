//! Turns the state of a saved file, of any version, back into options and a view.

use super::saved_words::*;
use crate::analysis::keys::{BranchKey, CallPath, FunctionKey, LineKey, RowKey, Selection};
use crate::analysis::options::{
    AnalysisOptions, BaseTime, Filter, Label, PairingOptions, Rule, SampleOptions, StackOptions, Target,
};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::rules::check_rule;
use crate::analysis::pairing::search::Search;
use crate::analysis::pipeline::Pipeline;
use crate::analysis::stacks::outline::Toggle;
use crate::analysis::tables::sheet::{Sort, SortBy};
use crate::base::problem::Result;
use crate::base::time::{LATEST, TimeRange};
use crate::base::wire::answers;
use crate::format::saved::{damaged, schema};
use crate::profile::{FunctionId, Id};
use crate::view::flame::Zoom;
use crate::view::state::View;
use crate::view::trend::BuildPair;
use crate::workspace::loading::SavedState;
use crate::workspace::{Side, Workspace};

answers! {
    /// The state that a saved file was written in.
    #[derive(Default)]
    pub struct Restored {
        /// The options of its analysis.
        pub options: AnalysisOptions,
        /// What was on screen.
        pub view: View,
    }
}

/// Fails if `state` could not be restored, so that nothing of its file has to be shelved first.
pub fn check(state: &schema::State) -> Result<()> {
    StateReader::default()
        .options(&state.options)?
        .pairing
        .rules
        .iter()
        .try_for_each(check_rule)
}

/// The options and the view of a file whose runs are in `workspace`.
pub fn restore(
    workspace: &Workspace,
    pipeline: &Pipeline,
    SavedState { state, runs }: &SavedState,
) -> Result<Restored> {
    let options = StateReader::default().options(&state.options)?;
    // What keeps the runs from being paired is said by every query that follows.
    let index = (!state.functions.is_empty())
        .then(|| pipeline.functions(workspace, &options).ok())
        .flatten();
    let function = |row: &schema::FunctionRow| {
        let index = index.as_ref()?;
        let run = index
            .runs
            .iter()
            .position(|run| run.item == runs[row.run as usize])?;
        Some(index.of_run[run][FunctionId::new(row.function as usize)])
    };
    let reader = StateReader {
        index: index.as_deref(),
        functions: state.functions.iter().map(function).collect(),
    };
    Ok(Restored {
        options: reader.options(&state.options)?,
        view: reader.view(state.view.clone()),
    })
}

fn time_range(schema::TimeRange { start, end }: schema::TimeRange) -> Result<TimeRange> {
    match start <= LATEST && end.is_none_or(|end| start < end && end <= LATEST) {
        true => Ok(TimeRange { start, end }),
        false => Err(damaged("a range of time has impossible ends")),
    }
}

#[derive(Default)]
struct StateReader<'a> {
    index: Option<&'a FunctionIndex>,
    /// One for each of the state's functions.
    functions: Vec<Option<PairedId>>,
}

impl StateReader<'_> {
    fn options(&self, saved: &schema::Options) -> Result<AnalysisOptions> {
        let saved = saved.clone();
        let rule = |rule: schema::Pair| {
            Ok(Rule {
                renames: RENAMES.required(&rule.key)?,
                expression: rule.value,
            })
        };
        Ok(AnalysisOptions {
            pairing: PairingOptions {
                rules: saved.rules.into_iter().map(rule).collect::<Result<_>>()?,
                literal: saved.literal,
                merge_instantiations: saved.merge_instantiations,
                merge_lines: saved.merge_lines,
                split_generics: saved.split_generics,
            },
            metric: saved.metric,
            samples: SampleOptions {
                threads: saved.threads,
                thread_pattern: saved.thread_pattern,
                hide_idle_threads: saved.hide_idle_threads,
                time: saved.time.map(time_range).transpose()?,
                base_time: match saved.base_time {
                    Some(range) => Some(BaseTime::Range(time_range(range)?)),
                    None => saved.base_is_rest.then_some(BaseTime::Rest),
                },
                labels: saved
                    .labels
                    .into_iter()
                    .map(|schema::Pair { key, value }| Label { key, value })
                    .collect(),
            },
            stacks: StackOptions {
                filters: saved
                    .filters
                    .into_iter()
                    .map(|filter| self.filter(filter))
                    .collect::<Result<_>>()?,
                hide_system_code: saved.hide_system_code,
                hide_inlined: saved.hide_inlined,
            },
            scale: SCALES.required(&saved.scale)?,
            only: saved.only.map(|side| SIDES.required(&side)).transpose()?,
            full_names: saved.full_names,
        })
    }

    fn filter(&self, filter: schema::Filter) -> Result<Filter> {
        let target = if let Some(row) = filter.row {
            Target::Row(
                self.row(row)
                    .ok_or_else(|| damaged("a filter has an unknown target"))?,
            )
        } else if let Some(key) = filter.package {
            Target::Package(key)
        } else if let Some(name) = filter.module {
            Target::Row(RowKey::Binary(name))
        } else if let Some(pattern) = filter.pattern {
            Target::Pattern(pattern)
        } else {
            Target::Row(RowKey::Function(self.key(filter.function)))
        };
        Ok(Filter {
            action: ACTIONS.required(&filter.action)?,
            target,
        })
    }

    fn view(&self, saved: schema::View) -> View {
        let has_width = saved.zoom_from < saved.zoom_to && (saved.zoom_to - saved.zoom_from).is_finite();
        let zoom = Zoom {
            path: self.path(&saved.zoom_path),
            from: saved.zoom_from,
            to: saved.zoom_to,
        };
        let of_version_1 = self.selection_of_version_1(&saved);
        let sort_by = saved
            .sort_metric
            .map(SortBy::Metric)
            .or(SORTS.meaning(&saved.sort));
        View {
            tab: saved.tab.and_then(|tab| TABS.meaning(&tab)),
            inverted: saved.inverted,
            by_time: saved.by_time,
            colour_by: COLOURINGS.meaning(&saved.colour_by).unwrap_or_default(),
            unfold_trunks: saved.unfold_trunks,
            timeline_span: saved.timeline_span.and_then(|span| time_range(span).ok()),
            selection: saved
                .selection
                .and_then(|selection| self.selection(selection))
                .or(of_version_1),
            zoom: if has_width { zoom } else { Zoom::default() },
            search: Search {
                text: saved.search,
                regex: saved.search_is_regex,
            },
            grouping: GROUPINGS.meaning(&saved.grouping).unwrap_or_default(),
            sort: Sort {
                by: sort_by.unwrap_or_default(),
                reversed: saved.sort_reversed,
            },
            columns: saved.columns,
            show_noise: saved.show_noise,
            unfolded: saved.unfolded,
            toggles: saved
                .toggles
                .iter()
                .filter_map(|toggle| self.toggle(toggle))
                .collect(),
            revealed: saved.revealed.and_then(|selection| self.selection(selection)),
            centre: self.known_key(saved.centre),
            graph_size: saved.graph_size,
            builds: (saved.builds.try_into().ok())
                .map(|[baseline, candidate]: [_; 2]| BuildPair { baseline, candidate }),
            branch_list: BRANCH_LISTS.meaning(&saved.branch_list).unwrap_or_default(),
            mispredicted_first: saved.mispredicted_first,
        }
    }

    fn selection(&self, saved: schema::Selection) -> Option<Selection> {
        Some(Selection {
            function: self.known_key(saved.function)?,
            row: self.row(saved.row)?,
        })
    }

    /// Version 1 selects only functions and call paths.
    fn selection_of_version_1(&self, saved: &schema::View) -> Option<Selection> {
        let function = self.known_key(saved.selected)?;
        if saved.selected_path.is_empty() {
            return Some(Selection::of_function(function));
        }
        let path = CallPath {
            functions: self.path(&saved.selected_path),
            inverted: saved.selected_inverted,
        };
        Some(Selection {
            row: RowKey::Path(path),
            function,
        })
    }

    fn toggle(&self, saved: &schema::Toggle) -> Option<Toggle> {
        let path: Option<Vec<_>> = saved.path.iter().map(|&number| self.function(number)).collect();
        Some(Toggle {
            node: self.index?.node_key(&path?),
            state: OPENINGS.meaning(&saved.state)?,
        })
    }

    fn row(&self, saved: schema::Row) -> Option<RowKey> {
        let text = |index: usize| saved.texts.get(index).cloned();
        let function = || Some(self.key(*saved.functions.first()?));
        let path = |inverted| {
            RowKey::Path(CallPath {
                functions: self.path(&saved.functions),
                inverted,
            })
        };
        Some(match (saved.kind.as_str(), &saved.lines[..]) {
            ("function", _) => RowKey::Function(function()?),
            ("line", &[baseline, candidate]) => {
                let (side, number) = match baseline {
                    0 => (Side::Candidate, candidate),
                    _ => (Side::Baseline, baseline),
                };
                let runs = self.index.map_or(&[][..], |index| &index.runs);
                RowKey::Line(LineKey::new(function()?, text(0)?, runs, side, number))
            }
            ("file", _) => RowKey::File(text(0)?),
            ("binary", _) => RowKey::Binary(text(0)?),
            ("unnamed", _) => RowKey::Unnamed(text(0)?),
            ("path", _) => path(false),
            ("inverted-path", _) => path(true),
            ("branch", _) => RowKey::Branch(BranchKey {
                from: text(0)?,
                to: text(1)?,
            }),
            _ => return None,
        })
    }

    fn path(&self, numbers: &[u32]) -> Vec<FunctionKey> {
        numbers.iter().map(|&number| self.key(number)).collect()
    }

    /// The key of the function with `number`; if no run has it, one that finds nothing.
    fn key(&self, number: u32) -> FunctionKey {
        self.known_key(number).unwrap_or_default()
    }

    fn known_key(&self, number: u32) -> Option<FunctionKey> {
        Some(self.index?.key(self.function(number)?))
    }

    fn function(&self, number: u32) -> Option<PairedId> {
        *self.functions.get(number.checked_sub(1)? as usize)?
    }
}

//! Saving the whole shelf, and putting a saved one back.

use std::collections::BTreeMap;
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use super::state;
use crate::analysis::active_runs::{ActiveRuns, check_rule};
use crate::analysis::results::{find, key_of};
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::format::saved::{Saved, SavedRun, Saver, schema};
use crate::profile::{FunctionId, Id, Profile};
use crate::resolve;
use crate::view::api::{AnalysisOptions, ExportQuery, FunctionKey, ItemId, Side};
use crate::workspace::Workspace;
use crate::workspace::items::{Resolving, ShelvedRun};
use crate::workspace::loading::Added;
use crate::workspace::loading::panel::Applicant;

impl Workspace {
    /// Gives the sources that could not be read.
    pub(crate) fn save(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        bytes: &mut dyn Write,
    ) -> Result<Vec<Problem>> {
        if self.admitted().next().is_none() {
            return Err(Problem::new("there is no profile to save").remedy("Open at least one profile."));
        }
        let state = self.state(options, query)?;
        let (mut saver, mut notices) = (Saver::new(bytes)?, Vec::new());
        for ShelvedRun { shown, included, resolving, .. } in self.admitted() {
            let all = shown.profile.notices.len();
            let of_reading = resolving.as_ref().map_or(all, |resolving| resolving.raw.notices.len());
            let standing = schema::Standing {
                path: shown.path.clone(),
                baseline: shown.side == Side::Baseline,
                unchecked: !included,
                binary_notices: all.saturating_sub(of_reading) as u32,
            };
            saver.run(standing, &shown.profile)?;
        }
        for source in if query.include_sources { self.sources_in_use() } else { Vec::new() } {
            let (path, baseline) = (source.file.path.clone(), source.side == Side::Baseline);
            match source.text() {
                Ok(text) => saver.source(&schema::Source { path, baseline, text: text.to_string() })?,
                Err(problem) => notices.push(problem),
            }
        }
        saver.finish(&state)?;
        Ok(notices)
    }

    /// The runs of a file with one side only go to `side`.
    pub(crate) fn restore(&mut self, side: Side, drop: u32, saved: Saved) -> Result<Added> {
        let Saved { runs, sources, state } = saved;
        let options = state::restored(&state, &[])?.options;
        options.rules.iter().try_for_each(check_rule)?;
        let has_both = runs.iter().any(|run| run.standing.baseline != runs[0].standing.baseline);
        let side_of = |baseline| match (has_both, baseline) {
            (false, _) => side,
            (true, true) => Side::Baseline,
            (true, false) => Side::Candidate,
        };
        // One item for each saved run. That of a run that was open already is not on the shelf.
        let mut items = Vec::new();
        for SavedRun { standing, profile } in runs {
            let applicant = Applicant::restored(drop, &standing.path, &profile);
            let run = self.new_run(side_of(standing.baseline), standing.path, profile, None);
            let profile = &run.shown.profile;
            let resolving = resolve::is_needed(profile).then(|| resolving(profile, standing.binary_notices));
            items.push(run.item);
            self.shelve_once(ShelvedRun {
                included: !standing.unchecked,
                is_ticked_by_user: true,
                applicant: Some(Rc::new(applicant)),
                drop,
                is_restored: true,
                resolving,
                ..run
            });
        }
        let keys = self.keys(&options, &state.functions, &items);
        for schema::Source { path, baseline, text } in sources {
            items.push(self.add_source(side_of(baseline), None, File::in_memory(path, text)));
        }
        Ok(Added { items, restored: Some(state::restored(&state, &keys)?) })
    }

    fn state(&mut self, options: &AnalysisOptions, query: &ExportQuery) -> Result<schema::State> {
        let (catalog, items) = (self.catalog(options)?, ActiveRuns::new(&self.runs, options).items);
        let (mut functions, mut references) = (Vec::new(), BTreeMap::new());
        let mut function = |key: &FunctionKey| {
            let Some(entry) = find(&catalog, key) else { return 0 };
            *references.entry(entry).or_insert_with(|| {
                let (run, function) = catalog.entries[entry].origin;
                let run = self.admitted().take_while(|shelved| shelved.item != items[run]).count();
                functions.push(schema::FunctionRow { run: run as u32, function: function.index() as u32 });
                functions.len() as u32
            })
        };
        let (options, view) =
            (state::saved_options(options, &mut function), state::saved_view(&query.view, &mut function));
        Ok(schema::State { functions, options, view })
    }

    /// The keys of `functions`, whose runs are the `saved` items.
    fn keys(
        &mut self,
        options: &AnalysisOptions,
        functions: &[schema::FunctionRow],
        saved: &[ItemId],
    ) -> Vec<Option<FunctionKey>> {
        // What keeps the runs from being paired is said by every query that follows.
        let Some(Ok(catalog)) = (!functions.is_empty()).then(|| self.catalog(options)) else {
            return Vec::new();
        };
        let items = ActiveRuns::new(&self.runs, options).items;
        let key = |row: &schema::FunctionRow| {
            let run = items.iter().position(|&item| item == saved[row.run as usize])?;
            Some(key_of(&catalog, catalog.entry_of[run][FunctionId::new(row.function as usize)]))
        };
        functions.iter().map(key).collect()
    }
}

/// A saved run stays as it was saved until a binary comes that concerns it.
fn resolving(profile: &Arc<Profile>, binary_notices: u32) -> Resolving {
    let mut raw = profile.clone();
    if binary_notices > 0 {
        let notices = &mut Arc::make_mut(&mut raw).notices;
        notices.truncate(notices.len().saturating_sub(binary_notices as usize));
    }
    let is_finished = raw.trims.is_empty();
    Resolving { raw, reread: None, binaries: is_finished.then(Vec::new), finished: is_finished }
}

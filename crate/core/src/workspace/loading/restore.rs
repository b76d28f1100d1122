//! Puts the runs, sources and code of a saved file back on the shelf.

use std::rc::Rc;
use std::sync::Arc;

use super::panel::Applicant;
use crate::base::file::File;
use crate::binary::CompiledFunction;
use crate::format::saved::{Saved, SavedRun, schema};
use crate::profile::Profile;
use crate::resolve;
use crate::workspace::code::{CarriedCode, ModuleCode, SavedCode};
use crate::workspace::item::ItemId;
use crate::workspace::run::{LeftBehind, Resolving, RunCover, SavedLines, ShelvedRun};
use crate::workspace::side::{PerSide, Side};
use crate::workspace::sources::SourceFacts;
use crate::workspace::state::Workspace;

/// The options and the view of a saved file, still in that format's terms.
pub struct SavedState {
    pub state: schema::State,
    /// The item of each saved run. That of a run that was open already is not on the shelf.
    pub runs: Vec<ItemId>,
}

impl Workspace {
    /// Gives the new items. The runs of a file with one side only go to `side`.
    pub(super) fn restore(&mut self, side: Side, drop: u32, saved: Saved) -> (Vec<ItemId>, SavedState) {
        let Saved {
            runs,
            sources,
            line_rows,
            cover,
            code,
            builds: _,
            state,
        } = saved;
        let has_both = runs
            .iter()
            .any(|run| run.standing.baseline != runs[0].standing.baseline);
        let side_of = |baseline| match (has_both, baseline) {
            (false, _) => side,
            (true, true) => Side::Baseline,
            (true, false) => Side::Candidate,
        };
        let origin = self.next_item();
        let lines = PerSide::from_fn(|side| {
            let of_side = line_rows.iter().filter(|file| side_of(file.baseline) == side);
            let rows = of_side
                .clone()
                .map(|file| (file.path.clone(), file.rows()))
                .collect();
            let edited = of_side
                .map(|file| (file.path.clone(), file.edited.iter().copied().collect()))
                .collect();
            (!line_rows.is_empty()).then(|| Arc::new(SavedLines { origin, rows, edited }))
        });
        let covers = [cover.candidate_name, cover.baseline_name].map(|build_name| {
            Arc::new(RunCover {
                title: cover.title.clone(),
                note: cover.note.clone(),
                build_name,
            })
        });
        let code_of_runs = carried_code(code, runs.len());
        let mut run_items = Vec::new();
        for (SavedRun { standing, profile }, code) in runs.into_iter().zip(code_of_runs) {
            let side = side_of(standing.baseline);
            let applicant = Applicant::restored(drop, &standing.path, &profile);
            let run = ShelvedRun::new(self.next_item(), standing.path, profile, None);
            let needs_binaries = resolve::is_needed(&run.profile);
            run_items.push(run.item);
            let run = ShelvedRun {
                included: !standing.unchecked,
                is_ticked_by_user: true,
                applicant: Some(Rc::new(applicant)),
                drop,
                is_restored: true,
                left_behind: LeftBehind {
                    filtered_costs: standing.filtered_costs,
                    lines: lines[side].clone(),
                    code,
                    cover: Some(covers[usize::from(standing.baseline)].clone()),
                },
                resolving: needs_binaries.then(|| resolving(&run.profile, standing.binary_notices)),
                ..run
            };
            self.shelve(side, run);
        }
        let mut items = run_items.clone();
        for source in sources {
            let facts = SourceFacts {
                is_exact: source.is_exact,
                doubt: source.doubt,
                ..SourceFacts::default()
            };
            let file = File::in_memory(source.path, source.text);
            items.push(self.add_known_source(side_of(source.baseline), file, facts));
        }
        (
            items,
            SavedState {
                state,
                runs: run_items,
            },
        )
    }
}

/// For each of `run_count` runs, the code of its modules.
fn carried_code(
    code: Vec<(schema::Binary, Vec<CompiledFunction>)>,
    run_count: usize,
) -> Vec<Vec<CarriedCode>> {
    let mut of_runs = vec![Vec::new(); run_count];
    for (schema::Binary { path, serves }, functions) in code {
        let code = ModuleCode::Saved(Arc::new(SavedCode { path, functions }));
        for schema::ServedModule { run, path, build_id } in serves {
            if let Some(of_run) = of_runs.get_mut(run as usize) {
                of_run.push(CarriedCode {
                    path,
                    build_id,
                    code: code.clone(),
                });
            }
        }
    }
    of_runs
}

/// A saved run stays as it was saved until a binary comes that concerns it.
fn resolving(profile: &Arc<Profile>, binary_notices: u32) -> Resolving {
    let mut raw = profile.clone();
    if binary_notices > 0 {
        let notices = &mut Arc::make_mut(&mut raw).notices;
        notices.truncate(notices.len().saturating_sub(binary_notices as usize));
    }
    let is_finished = raw.trims.is_empty();
    Resolving {
        raw,
        reread: None,
        binaries: is_finished.then(Vec::new),
        finished: is_finished,
    }
}

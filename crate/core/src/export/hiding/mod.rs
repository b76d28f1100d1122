//! Hides names. An export is then made from copies that never held one, so no writer can let one out.

mod aliases;
mod profiles;
mod state;

use std::sync::Arc;

pub use self::aliases::{Aliases, is_key_file};
use self::profiles::hide_runs;
use self::state::Translator;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::members::Pairing;
use crate::analysis::run::Run;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, Profile};
use crate::view::api::{AnalysisOptions, Side, View};
use crate::workspace::Workspace;

pub struct Hidden {
    pub workspace: Workspace,
    pub options: AnalysisOptions,
    pub view: View,
}

impl Workspace {
    /// A shelf with only the runs that `options` shows, and no binaries or sources. It has the same numbers.
    pub(crate) fn hidden(
        &mut self,
        options: &AnalysisOptions,
        view: &View,
        aliases: &mut Aliases,
    ) -> Result<Hidden> {
        let scene = self.scene(options)?;
        let catalog = scene.catalog();
        let (mut workspace, mut functions) = (Self::default(), Vec::new());
        for (run, hidden) in catalog.runs.iter().zip(hide_runs(catalog, aliases)?) {
            workspace.add_resolved(run.side, aliases.of("run", &run.path), hidden.profile);
            functions.push(hidden.functions);
        }
        let metric = options.metric.as_ref().map(|name| aliases.metric_name(name));
        let hidden = workspace.catalog(&AnalysisOptions {
            metric,
            literal: options.literal,
            ..AnalysisOptions::default()
        })?;
        if (hidden.runs.len(), hidden.entries.len()) != (catalog.runs.len(), catalog.entries.len()) {
            return Err(refusal("the functions would not pair as they do now"));
        }
        let entries: Column<PairedId, _> = catalog.entries.map(|entry| {
            let (run, function) = entry.origin;
            hidden.entry_of[run][functions[run][function]]
        });
        let mut translator = Translator { scene: &scene, hidden: &hidden, entries, aliases };
        let (options, view) = (translator.options(options)?, translator.view(view)?);

        // An estimate may round the other way where two functions have become one.
        let (before, after) = (&scene.measurement, &workspace.scene(&options)?.measurement);
        if !before.is_estimated() && before.total().sums != after.total().sums {
            return Err(refusal("the filters would not keep what they keep now"));
        }
        Ok(Hidden { workspace, options, view })
    }
}

/// For a profile that filters and rules have already been applied to.
pub fn hidden_profile(profile: Arc<Profile>, aliases: &mut Aliases) -> Result<Arc<Profile>> {
    let run = Run { side: Side::Candidate, path: String::new(), profile };
    Ok(hide_runs(&FunctionIndex::new(vec![run], Pairing::default())?, aliases)?.remove(0).profile.into())
}

fn refusal(why: &str) -> Problem {
    Problem::new(format!("names cannot be hidden in this export: {why}"))
        .remedy("Remove the rename rules and the filters, or write each side in a profile format.")
}

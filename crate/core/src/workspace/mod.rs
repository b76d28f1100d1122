//! What has been dropped, on which side, and the queries that both front ends call.

pub(crate) mod items;
pub(crate) mod jobs;
pub(crate) mod loading;
pub(crate) mod sources;

use std::cell::OnceCell;
use std::rc::Rc;

pub use self::items::TakenRun;
use self::items::{ShelvedBinary, ShelvedRun};
pub use self::jobs::{Job, Ticket};
use self::loading::SideLoading;
pub use self::loading::origin::{Origin, Turn};
pub use self::loading::{Added, SecondLook, Unread};
use self::sources::{Misfit, Sources};
use crate::analysis::active_runs::{ActiveRuns, PairingKey};
use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::results::Analysis;
use crate::base::problem::Result;
use crate::format::FORMATS;
use crate::resolve::Library;
use crate::view::api::{AnalysisOptions, FormatRow};

#[derive(Default)]
pub struct Workspace {
    pub(crate) runs: Vec<ShelvedRun>,
    pub(crate) binaries: Vec<ShelvedBinary>,
    pub(crate) sources: Sources,
    /// For each side.
    pub(crate) loading: [SideLoading; 2],
    pub(crate) keeps_files_once: bool,
    pub(crate) latest_drop: u32,
    pub(crate) items_so_far: u32,
    pub(crate) library: Library,
    /// What the last query was answered from. Changing the shelf clears both.
    pub(crate) catalog: Option<(PairingKey, Rc<FunctionIndex>)>,
    pub(crate) scene: Option<Rc<Analysis>>,
    pub(crate) misfit_sources: OnceCell<Vec<Misfit>>,
}

impl Workspace {
    pub(crate) fn forget_analysis(&mut self) {
        self.catalog = None;
        self.forget_sources();
    }

    /// Drops what was worked out from the text of source files.
    pub(crate) fn forget_sources(&mut self) {
        self.scene = None;
        self.misfit_sources.take();
    }

    pub(crate) fn scene(&mut self, options: &AnalysisOptions) -> Result<Rc<Analysis>> {
        let kept = self.scene.take().filter(|scene| scene.adopt(options));
        let scene = match kept {
            Some(scene) => scene,
            None => Rc::new(Analysis::new(self.catalog(options)?, options)?),
        };
        Ok(self.scene.insert(scene).clone())
    }

    pub(crate) fn catalog(&mut self, options: &AnalysisOptions) -> Result<Rc<FunctionIndex>> {
        let lineup = ActiveRuns::new(&self.runs, options);
        let key = lineup.key(options);
        let catalog = match self.catalog.take().filter(|(known, _)| *known == key) {
            Some((_, catalog)) => catalog,
            None => Rc::new(FunctionIndex::new(lineup.runs, key.pairing()?)?),
        };
        self.catalog = Some((key, catalog.clone()));
        Ok(catalog)
    }
}

/// The formats that can be read.
pub fn formats() -> Vec<FormatRow> {
    let readable = FORMATS.iter().filter(|format| format.read.is_some());
    readable
        .map(|format| FormatRow {
            name: format.name.into(),
            title: format.title.into(),
            made_by: format.made_by.into(),
        })
        .collect()
}

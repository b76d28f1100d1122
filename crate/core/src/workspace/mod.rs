//! What has been dropped, on which side, and the queries that both doors call.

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
use crate::analysis::active_runs::{CatalogKey, Lineup};
use crate::analysis::pairing::function_index::Catalog;
use crate::analysis::results::Scene;
use crate::base::problem::Result;
use crate::format::FORMATS;
use crate::resolve::Library;
use crate::view::api::{FormatRow, Lens};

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
    pub(crate) catalog: Option<(CatalogKey, Rc<Catalog>)>,
    pub(crate) scene: Option<Rc<Scene>>,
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

    pub(crate) fn scene(&mut self, lens: &Lens) -> Result<Rc<Scene>> {
        let kept = self.scene.take().filter(|scene| scene.adopt(lens));
        let scene = match kept {
            Some(scene) => scene,
            None => Rc::new(Scene::new(self.catalog(lens)?, lens)?),
        };
        Ok(self.scene.insert(scene).clone())
    }

    pub(crate) fn catalog(&mut self, lens: &Lens) -> Result<Rc<Catalog>> {
        let lineup = Lineup::new(&self.runs, lens);
        let key = lineup.key(lens);
        let catalog = match self.catalog.take().filter(|(known, _)| *known == key) {
            Some((_, catalog)) => catalog,
            None => Rc::new(Catalog::new(lineup.runs, key.pairing()?)?),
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

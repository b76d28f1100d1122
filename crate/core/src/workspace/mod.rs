//! What has been dropped, on which side, and the queries that both doors call.

mod analyzer;
pub mod api;
mod export;
mod figures;
mod items;
mod jobs;
mod lineup;
mod loading;
mod merge;
mod queries;
mod scene;
mod sources;
mod subjects;
#[cfg(test)]
mod tests;
mod units;

use std::cell::OnceCell;
use std::rc::Rc;

pub use self::analyzer::{Analyzer, Costs, FunctionChange, FunctionCost};
use self::api::{FormatRow, Lens};
pub use self::export::{default_target, export_targets, is_key_file};
pub use self::items::TakenRun;
use self::items::{ShelvedBinary, ShelvedRun};
pub use self::jobs::{Job, Ticket};
use self::lineup::{CatalogKey, Lineup};
pub use self::lineup::{Conflict, check_rule};
use self::loading::SideLoading;
pub use self::loading::origin::{Origin, Turn};
pub use self::loading::{Added, SecondLook, Unread};
pub use self::merge::Merge;
use self::scene::Scene;
use self::sources::{Misfit, Sources};
use crate::analysis::catalog::Catalog;
use crate::format::FORMATS;
use crate::problem::Result;
use crate::resolve::Library;

#[derive(Default)]
pub struct Workspace {
    runs: Vec<ShelvedRun>,
    binaries: Vec<ShelvedBinary>,
    sources: Sources,
    /// For each side.
    loading: [SideLoading; 2],
    keeps_files_once: bool,
    latest_drop: u32,
    items_so_far: u32,
    library: Library,
    /// What the last query was answered from. Changing the shelf clears both.
    catalog: Option<(CatalogKey, Rc<Catalog>)>,
    scene: Option<Rc<Scene>>,
    misfit_sources: OnceCell<Vec<Misfit>>,
}

impl Workspace {
    fn forget_analysis(&mut self) {
        self.catalog = None;
        self.forget_sources();
    }

    /// Drops what was worked out from the text of source files.
    fn forget_sources(&mut self) {
        self.scene = None;
        self.misfit_sources.take();
    }

    fn scene(&mut self, lens: &Lens) -> Result<Rc<Scene>> {
        let kept = self.scene.take().filter(|scene| scene.adopt(lens));
        let scene = match kept {
            Some(scene) => scene,
            None => Rc::new(Scene::new(self.catalog(lens)?, lens)?),
        };
        Ok(self.scene.insert(scene).clone())
    }

    fn catalog(&mut self, lens: &Lens) -> Result<Rc<Catalog>> {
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

//! The page reads only the sources and binaries of a tree that its runs need.
//!
//! It gives the others by a handle. A file that changes on disk can no longer be read, and rebuilding is
//! what users do next, so the page copies each file that is asked for here.

use super::origin::Origin;
use crate::base::file::File;
use crate::base::problem::Result;
use crate::workspace::item::ItemId;
use crate::workspace::side::Side;
use crate::workspace::sources::SourceFacts;
use crate::workspace::state::Workspace;

impl Workspace {
    /// The handles of the files that some run uses, and that have not been supplied.
    pub fn wanted_files(&self) -> Vec<u32> {
        let sources = self
            .sources_in_use()
            .into_iter()
            .filter_map(|(_, source)| source.handle);
        let used = self.binaries_in_use();
        let binaries = self.builds.values().flat_map(|build| &build.binaries);
        let binaries = binaries.filter(|shelved| used.contains(&shelved.item()));
        sources
            .chain(binaries.filter_map(|shelved| shelved.handle))
            .collect()
    }

    /// Takes the bytes of the file with `handle`. A binary that could not be copied is read in place.
    pub fn supply(&mut self, handle: u32, bytes: Result<File>) {
        self.revision.sources += 1;
        for build in self.builds.values_mut() {
            build.sources.supply(handle, &bytes);
            for shelved in build
                .binaries
                .iter_mut()
                .filter(|shelved| shelved.handle == Some(handle))
            {
                shelved.handle = None;
                if let Ok(copy) = &bytes {
                    shelved.binary.file.source = copy.source.clone();
                    self.library.forget(shelved.binary.id);
                }
            }
        }
    }

    /// Adds a source file that came from `origin`. If that has a handle for it, its bytes are still to be supplied.
    pub(crate) fn add_source(&mut self, side: Side, origin: &Origin, file: File) -> ItemId {
        let facts = SourceFacts {
            is_from_folder: origin.folder.is_some(),
            ..SourceFacts::default()
        };
        let handle = origin.handle_of(&file);
        self.shelve_source(side, file, handle, facts)
    }

    /// Adds a source file of which more is known than its path and text.
    pub fn add_known_source(&mut self, side: Side, file: File, facts: SourceFacts) -> ItemId {
        self.shelve_source(side, file, None, facts)
    }

    fn shelve_source(&mut self, side: Side, file: File, handle: Option<u32>, facts: SourceFacts) -> ItemId {
        let item = self.next_item();
        self.builds[side].sources.add(item, file, handle, facts);
        self.revision.sources += 1;
        item
    }
}

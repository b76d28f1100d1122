//! The page reads only the sources and binaries of a tree that its runs need.
//!
//! It gives the others by a handle. A file that changes on disk can no longer be read, and rebuilding is
//! what users do next, so the page copies each file that is asked for here.

use crate::base::file::File;
use crate::base::problem::Result;
use crate::workspace::Workspace;

impl Workspace {
    /// The handles of the files that some run uses, and that have not been supplied.
    pub fn wanted_files(&self) -> Vec<u32> {
        let sources = self.sources_in_use().into_iter().filter_map(|source| source.handle);
        let used = self.binaries_in_use();
        let binaries = self.binaries.iter().filter(|shelved| used.contains(&shelved.binary.id));
        sources.chain(binaries.filter_map(|shelved| shelved.handle)).collect()
    }

    /// Takes the bytes of the file with `handle`. A binary that could not be copied is read in place.
    pub fn supply(&mut self, handle: u32, bytes: Result<File>) {
        self.forget_sources();
        if let Some(shelved) = self.binaries.iter_mut().find(|shelved| shelved.handle == Some(handle)) {
            shelved.handle = None;
            if let Ok(copy) = bytes {
                shelved.binary.file.source = copy.source;
                self.library.forget(shelved.binary.id);
            }
        } else {
            self.sources.supply(handle, bytes);
        }
    }
}

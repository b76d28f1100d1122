//! A file of a drop, and what follows from how it was given.

use crate::base::file::File;
use crate::format::{self, Format, ReadOptions, Reason};
use crate::input::names;

/// A file as the user gave it.
#[derive(Clone)]
pub struct Origin {
    /// For a member, the archive.
    pub file: File,
    /// Overrides detection.
    pub format: Option<&'static Format>,
    /// The folder that the user gave, unless they named this very file.
    pub folder: Option<String>,
    /// It was given for its sources and nothing else.
    pub sources_only: bool,
    /// Set when it is opened again for a second look.
    pub second_look: Option<Reason>,
    /// Rises from drop to drop.
    pub drop: u32,
    /// The last drop that came before the file was written, or 0. Only the page has earlier drops.
    pub written_after: u32,
    /// Set by a front end that has kept no copy of the file: see `Workspace::wanted_files`.
    pub handle: Option<u32>,
}

impl Origin {
    /// A file that the user named, in the first drop.
    pub fn named(file: File) -> Self {
        Self {
            file,
            format: None,
            folder: None,
            sources_only: false,
            second_look: None,
            drop: 0,
            written_after: 0,
            handle: None,
        }
    }

    /// What to open the file with.
    pub fn options(&self) -> ReadOptions<'_> {
        ReadOptions {
            format: self.format,
            folder: self.folder.as_deref(),
            sources_only: self.sources_only,
            second_look: self.second_look,
            ..ReadOptions::default().with_times(true)
        }
    }

    /// Whether the user named what was found at `path`, and not a folder or an archive around it.
    pub(crate) fn names(&self, path: &str) -> bool {
        self.folder.is_none() && path == self.file.path
    }

    /// The folder or archive that the user gave.
    pub(crate) fn root(&self) -> &str {
        self.folder.as_deref().unwrap_or(&self.file.path)
    }

    /// The handle, if `file` is this very file and not something unpacked from it.
    pub(crate) fn handle_of(&self, file: &File) -> Option<u32> {
        self.handle.filter(|_| file.is_same(&self.file))
    }

    pub(crate) fn standing_of(&self, path: &str) -> Standing {
        if self.names(path) {
            Standing::Named
        } else if self.second_look == Some(Reason::Guess) {
            Standing::Guess
        } else if names::is_project_data(path, self.root()) {
            Standing::ProjectData
        } else if names::is_backup(path) {
            Standing::Backup
        } else {
            Standing::InFolder
        }
    }

    /// When the page should open the file.
    pub fn turn(&self) -> Turn {
        self.turn_of(&self.file.path)
    }

    /// `path` is that of this file, or of a member of it.
    pub(crate) fn turn_of(&self, path: &str) -> Turn {
        let is_data = names::is_project_data(path, self.root());
        if !format::needs_bytes(
            path,
            ReadOptions {
                folder: Some(self.root()),
                ..self.options()
            },
        ) {
            Turn::Never
        } else if names::suggests_profile(path) {
            if is_data { Turn::Next } else { Turn::First }
        } else if is_data && !names::suggests_binary(path) {
            Turn::Last
        } else {
            Turn::Next
        }
    }
}

/// How plainly the user asked for a profile, most plainly first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Named,
    InFolder,
    /// It lies among a project's tests or dependencies, or is input to its compiler.
    ProjectData,
    /// It was put aside for a later recording, as `perf.data.old` is.
    Backup,
    /// Detection was not sure.
    Guess,
}

/// When the page opens a file of a folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Its name settles what it is.
    Never,
    /// It is named like a profile.
    First,
    /// It may be anything.
    Next,
    /// It lies among tests and dependencies, and is named like nothing that is needed.
    Last,
}

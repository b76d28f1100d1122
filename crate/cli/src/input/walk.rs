//! The files below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use profscope_core::Problem;
use profscope_core::front_end::{File, Passed, Reason, is_housekeeping};

use super::disk;
use crate::failure::{Failure, Result};

/// A file below a folder that was named.
pub struct Found {
    pub file: File,
    /// Its path with no links in it.
    pub real_path: Option<PathBuf>,
    /// Why it is not to be opened at all.
    pub passed: Option<Passed>,
}

impl Found {
    /// Stands for a path that has no bytes to give.
    fn placeholder(path: &Path, passed: Option<Passed>) -> Self {
        Self {
            file: File::in_memory(path.to_string_lossy(), []),
            real_path: None,
            passed,
        }
    }
}

/// The regular files below `folder`, by name. What links make reachable twice is taken once. A folder
/// such as `.git` is listed in place of its files, and so is one that cannot be read.
pub fn walk(folder: &Path) -> Result<Vec<Found>> {
    let mut walker = Walker {
        waiting: Vec::new(),
        seen: HashSet::new(),
        found: Vec::new(),
    };
    // A link to a folder above this one would bring in all its neighbours.
    let real_folder = fs::canonicalize(folder).map_err(|error| Failure::of_file(folder, error))?;
    walker
        .seen
        .extend(real_folder.ancestors().skip(1).map(PathBuf::from));
    walker
        .visit(folder, None)
        .map_err(|error| Failure::of_file(folder, error))?;
    while let Some(Waiting { path, real_path }) = walker.waiting.pop() {
        if path
            .file_name()
            .is_some_and(|name| is_housekeeping(&name.to_string_lossy()))
        {
            walker.found.push(Found::placeholder(&path, None));
        } else if let Err(error) = walker.visit(&path, real_path) {
            let passed = Passed {
                reason: Reason::Unreadable,
                cause: Some(Problem::from(error)),
            };
            walker.found.push(Found::placeholder(&path, Some(passed)));
        }
    }
    Ok(walker.found)
}

struct Waiting {
    path: PathBuf,
    /// Known without asking the system, unless the file is a link.
    real_path: Option<PathBuf>,
}

struct Walker {
    waiting: Vec<Waiting>,
    seen: HashSet<PathBuf>,
    found: Vec<Found>,
}

impl Walker {
    fn visit(&mut self, path: &Path, real_path: Option<PathBuf>) -> io::Result<()> {
        let metadata = match fs::metadata(path) {
            Err(_) if path.is_symlink() => return Ok(()),
            metadata => metadata?,
        };
        let real_path = real_path.map_or_else(|| fs::canonicalize(path), Ok)?;
        let is_new = self.seen.insert(real_path.clone());
        if metadata.is_file() {
            let file = disk::regular(path, &metadata);
            // A library is matched by name, so each of its names counts.
            if is_new || disk::is_binary(&file) {
                self.found.push(Found {
                    file,
                    real_path: Some(real_path),
                    passed: None,
                });
            }
        } else if metadata.is_dir() && is_new {
            let mut entries = Vec::new();
            for entry in fs::read_dir(path)? {
                let entry = entry?;
                let real_path = (!entry.file_type()?.is_symlink()).then(|| real_path.join(entry.file_name()));
                entries.push(Waiting {
                    path: entry.path(),
                    real_path,
                });
            }
            entries.sort_by(|a, b| a.path.file_name().cmp(&b.path.file_name()));
            self.waiting.extend(entries.into_iter().rev());
        }
        Ok(())
    }
}

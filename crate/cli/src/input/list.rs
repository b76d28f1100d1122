//! From arguments to files: standard input, `@LIST`, folders and pipes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use profscope_core::internal::file::File;
use profscope_core::internal::utf8_bytes;
use profscope_core::internal::workspace::api::Side;

use super::disk;
use crate::failure::{Failure, Result};

const STANDARD_INPUT: &str = "standard input";

#[derive(Clone)]
pub struct Input {
    pub side: Side,
    pub file: File,
    /// The user named this very file, not a folder around it.
    pub named: bool,
    pub is_binary: bool,
}

/// Turns the arguments of one command into inputs.
#[derive(Default)]
pub struct Lister {
    took_standard_input: bool,
}

impl Lister {
    /// The files that `arguments` stand for, in their order. There is at least one for each.
    pub fn list(&mut self, side: Side, arguments: &[PathBuf]) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for argument in arguments {
            let before = inputs.len();
            let paths = match argument.to_str().and_then(|text| text.strip_prefix('@')) {
                Some(list) if !argument.exists() => self.read_list(Path::new(list))?,
                _ => vec![argument.clone()],
            };
            for path in paths {
                let named = is_standard_input(&path) || !path.is_dir();
                let files = if named { vec![self.open(&path)?] } else { walk(&path)? };
                let input = |file| Input { side, named, is_binary: disk::is_binary(&file), file };
                inputs.extend(files.into_iter().map(input));
            }
            if inputs.len() == before {
                return Err(Failure::of_file(argument, "there is no file in it"));
            }
        }
        Ok(inputs)
    }

    pub fn open(&mut self, path: &Path) -> Result<File> {
        if !is_standard_input(path) {
            let file = fs::metadata(path).and_then(|metadata| disk::open_named(path, &metadata));
            return file.map_err(|error| Failure::of_file(path, error));
        }
        if std::mem::replace(&mut self.took_standard_input, true) {
            return Err(Failure::Usage("standard input can be read only once".into()));
        }
        disk::spool(STANDARD_INPUT.into(), io::stdin().lock())
            .map_err(|error| Failure::of_file(STANDARD_INPUT, error))
    }

    /// One path a line, or with NUL between them, as `find -print0` has it.
    fn read_list(&mut self, list: &Path) -> Result<Vec<PathBuf>> {
        let file = self.open(list)?;
        let bytes = file.bytes(0, file.size()).and_then(|bytes| utf8_bytes(&bytes));
        let bytes = bytes.map_err(|error| Failure::of_file(list, error))?;
        let lines: Vec<_> = if bytes.contains(&0) {
            bytes.split(|byte| *byte == 0).collect()
        } else {
            bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).collect()
        };
        Ok(lines.into_iter().filter(|line| !line.is_empty()).map(path_of).collect())
    }
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// The regular files below `folder`, by name. What links make reachable twice is taken once.
fn walk(folder: &Path) -> Result<Vec<File>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = vec![folder.to_owned()];
    while let Some(path) = waiting.pop() {
        let failure = |error| Failure::of_file(&path, error);
        let metadata = match fs::metadata(&path) {
            Err(_) if path.is_symlink() => continue,
            metadata => metadata.map_err(failure)?,
        };
        if metadata.is_file() {
            let file = disk::regular(&path, &metadata);
            // A library is matched by name, so each of its names counts.
            if seen.insert(fs::canonicalize(&path).map_err(failure)?) || disk::is_binary(&file) {
                files.push(file);
            }
        } else if metadata.is_dir() && seen.insert(fs::canonicalize(&path).map_err(failure)?) {
            let entries = fs::read_dir(&path).map_err(failure)?.map(|entry| Ok(entry?.path()));
            let mut entries = entries.collect::<io::Result<Vec<_>>>().map_err(failure)?;
            entries.sort();
            waiting.extend(entries.into_iter().rev());
        }
    }
    Ok(files)
}

//! From arguments to files: standard input, `@LIST`, folders and pipes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use profscope_core::front_end::{self, File, Origin, Passed, Reason, Side, utf8_bytes};

use super::disk;
use super::outputs::Outputs;
use super::walk::{Found, walk};
use crate::failure::{Failure, Result};

const STANDARD_INPUT: &str = "standard input";

/// One file to open, which was named or found in a folder.
#[derive(Clone)]
pub struct Input {
    pub side: Side,
    pub origin: Origin,
    pub is_binary: bool,
    /// Why it is not to be opened at all.
    pub passed: Option<Passed>,
    /// Its path with no links in it. Streams have none.
    real_path: Option<PathBuf>,
    /// How many folders lie above the argument that gave it. The nearest argument speaks for a file.
    argument_depth: usize,
}

impl Input {
    /// A file that came out of another, as if it had been named.
    pub fn in_memory(side: Side, file: File) -> Self {
        Self {
            side,
            origin: Origin::named(file),
            is_binary: false,
            passed: None,
            real_path: None,
            argument_depth: 0,
        }
    }

    /// The argument that gave it.
    pub fn argument(&self) -> &str {
        self.origin.folder.as_deref().unwrap_or(&self.origin.file.path)
    }

    pub fn is_named(&self) -> bool {
        self.origin.folder.is_none()
    }

    /// Whether its name does not settle what it is.
    pub fn needs_bytes(&self) -> bool {
        self.passed.is_none() && front_end::needs_bytes(&self.origin.file.path, self.origin.options())
    }
}

/// Turns the arguments of one command into inputs.
pub struct Lister {
    outputs: Outputs,
    took_standard_input: bool,
}

impl Lister {
    pub fn new(outputs: Outputs) -> Self {
        Self {
            outputs,
            took_standard_input: false,
        }
    }

    /// The files that `arguments` stand for, in their order.
    pub fn list(&mut self, side: Side, arguments: &[PathBuf]) -> Result<Vec<Input>> {
        let mut inputs = self.list_each(side, arguments, false)?;
        for input in &mut inputs {
            input.is_binary = input.needs_bytes() && disk::is_binary(&input.origin.file);
        }
        Ok(without_overlap(inputs))
    }

    /// The files of `--sources`.
    pub fn list_sources(&mut self, arguments: &[PathBuf]) -> Result<Vec<Input>> {
        self.list_each(Side::Candidate, arguments, true)
    }

    /// The paths in `argument` if it is `@LIST`, and else that path itself.
    pub fn paths_of(&mut self, argument: &Path) -> Result<Vec<PathBuf>> {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(list) if !argument.exists() => self.read_list(Path::new(list)),
            _ => Ok(vec![argument.into()]),
        }
    }

    fn list_each(&mut self, side: Side, arguments: &[PathBuf], sources_only: bool) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for argument in arguments {
            let before = inputs.len();
            for path in self.paths_of(argument)? {
                let real_path = fs::canonicalize(&path).ok().filter(|_| !is_standard_input(&path));
                let argument_depth = real_path.as_ref().map_or(0, |path| path.iter().count());
                let input = |Found {
                                 file,
                                 real_path,
                                 passed,
                             },
                             folder| {
                    let origin = Origin {
                        folder,
                        sources_only,
                        ..Origin::named(file)
                    };
                    Input {
                        side,
                        origin,
                        is_binary: false,
                        passed,
                        real_path,
                        argument_depth,
                    }
                };
                if is_standard_input(&path) || !path.is_dir() {
                    inputs.push(input(
                        Found {
                            file: self.open(&path)?,
                            real_path,
                            passed: None,
                        },
                        None,
                    ));
                    continue;
                }
                for mut found in walk(&path)? {
                    if self.outputs.has_found(&found)? {
                        found.passed = Some(Passed {
                            reason: Reason::OwnOutput,
                            cause: None,
                        });
                    }
                    inputs.push(input(found, Some(path.to_string_lossy().into())));
                }
            }
            if inputs.len() == before {
                return Err(Failure::no_profile(argument, "there is no file in it"));
            }
        }
        Ok(inputs)
    }

    fn open(&mut self, path: &Path) -> Result<File> {
        self.outputs.check_named(if is_standard_input(path) {
            Path::new("/dev/stdin")
        } else {
            path
        })?;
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
            bytes
                .split(|byte| *byte == b'\n')
                .map(<[u8]>::trim_ascii)
                .collect()
        };
        Ok(lines
            .into_iter()
            .filter(|line| !line.is_empty())
            .map(path_of)
            .collect())
    }
}

/// A recording lies in its build folder, and that in the source tree. Giving all three counts it once.
fn without_overlap(mut inputs: Vec<Input>) -> Vec<Input> {
    let mut nearest = HashMap::new();
    for input in &inputs {
        if let Some(path) = &input.real_path {
            let depth = nearest.entry(path.clone()).or_insert(0);
            *depth = input.argument_depth.max(*depth);
        }
    }
    // A library is matched by name, so each of its names counts.
    let is_nearest = |input: &Input| {
        input
            .real_path
            .as_ref()
            .is_none_or(|path| nearest[path] == input.argument_depth)
    };
    inputs.retain(|input| input.is_binary || is_nearest(input));
    inputs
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

//! Where a file is written: standard output, a device or pipe, or a path that is replaced in one step.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use profscope_core::front_end::visible;
use tempfile::NamedTempFile;

use super::interruption;
use crate::failure::{Failure, Result};

const BUFFER_BYTES: usize = 1 << 20;
/// Files of this name are housekeeping, so one that a killed command has left is never read.
pub const TEMPORARY_PREFIX: &str = ".profscope-";
/// As many as Linux follows.
const LINKS: usize = 40;

/// Dropped unfinished, it leaves its path as it was and writes nothing more.
pub struct Destination {
    name: PathBuf,
    sink: Sink,
    is_terminal: bool,
    buffer: Vec<u8>,
}

enum Sink {
    Stream(Box<dyn Write>),
    Replacement { temporary: NamedTempFile, path: PathBuf },
}

impl Destination {
    /// Standard output, if there is no `path` or it is `-`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let (name, (sink, is_terminal)) = match path.filter(|path| path.as_os_str() != "-") {
            Some(path) => (
                path,
                open(path).map_err(|error| Failure::of_file(path, cannot_write(&error)))?,
            ),
            None => (Path::new("standard output"), stream(io::stdout())),
        };
        Ok(Self {
            name: name.into(),
            sink,
            is_terminal,
            buffer: Vec::new(),
        })
    }

    /// A new file that only the user can read.
    pub fn private(path: &Path) -> Result<Self> {
        let make = || {
            tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .tempfile_in(folder_of(path))
        };
        let temporary =
            interruption::removing(make).map_err(|error| Failure::of_file(path, cannot_write(&error)))?;
        Ok(Self {
            name: path.into(),
            sink: Sink::Replacement {
                temporary,
                path: path.into(),
            },
            is_terminal: false,
            buffer: Vec::new(),
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// For bytes that are known to be harmless in a terminal.
    pub fn write_verbatim(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Sink::Replacement { temporary, .. } => temporary.as_file().write_all(bytes),
        };
        written.map_err(|error| named(&self.name, &error))
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        let Sink::Replacement { temporary, path } = self.sink else {
            return Ok(());
        };
        // Some file systems report a full disk only now. A new file has nothing to lose, and need not wait.
        let synced = if path.exists() {
            temporary.as_file().sync_data()
        } else {
            Ok(())
        };
        let replaced = synced.and_then(|()| Ok(temporary.persist(path)?));
        Ok(replaced.map(drop).map_err(|error| named(&self.name, &error))?)
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A terminal's text is made harmless in one piece, since a block could end within a character.
        if self.buffer.len() >= BUFFER_BYTES && !self.is_terminal {
            self.flush()?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut buffer = std::mem::take(&mut self.buffer);
        if self.is_terminal {
            let text = String::from_utf8_lossy(&buffer).replace("\r\n", "\n");
            buffer = text
                .split('\n')
                .map(visible)
                .collect::<Vec<_>>()
                .join("\n")
                .into();
        }
        self.write_verbatim(&buffer)?;
        buffer.clear();
        self.buffer = buffer;
        Ok(())
    }
}

fn cannot_write(error: &io::Error) -> String {
    format!("cannot write it: {error}")
}

fn named(name: &Path, error: &io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("{}: {}", name.display(), cannot_write(error)),
    )
}

fn stream(stream: impl Write + IsTerminal + 'static) -> (Sink, bool) {
    let is_terminal = stream.is_terminal();
    (Sink::Stream(Box::new(stream)), is_terminal)
}

fn open(given: &Path) -> io::Result<(Sink, bool)> {
    let Some(path) = replaceable(given)? else {
        return Ok(stream(OpenOptions::new().append(true).open(given)?));
    };
    // Opening the old file also shows that we may write to it, which a rename would not ask.
    let old = path
        .exists()
        .then(|| OpenOptions::new().write(true).open(&path)?.metadata())
        .transpose()?;
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let make = || {
        tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder_of(&path), create)
    };
    let temporary = interruption::removing(make)?;
    if let Some(old) = old {
        // Only root can give a file away; for anybody else the new one is theirs.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(temporary.as_file(), None, Some(old.gid())).ok();
            fchown(temporary.as_file(), Some(old.uid()), None).ok();
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok((Sink::Replacement { temporary, path }, false))
}

/// The regular file, old or new, that `path` leads to through any links.
/// None for a device, a pipe or a descriptor such as `/dev/stdout`, which must be written in place.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..LINKS {
        let folder = fs::canonicalize(folder_of(&path))?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        if !path.is_symlink() {
            return Ok((path.is_file() || !path.exists()).then_some(path));
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links go in a circle"))
}

/// Where `path` would be written, with no links in it. The file need not exist.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let path = replaceable(path).ok()??;
    Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

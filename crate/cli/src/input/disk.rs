//! Files on disk and streams, as sources that the core can read at any offset.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use profscope_core::front_end::{self, ByteSource, File};

/// A stream shorter than this needs no temporary file.
const KEPT_IN_MEMORY: u64 = 1 << 20;
/// Enough to tell a binary or a map of symbols by.
const HEAD_BYTES: u64 = 64 << 10;

/// A file that the user named. It may be a pipe or a device, which is then read to its end.
pub fn open_named(path: &Path, metadata: &Metadata) -> io::Result<File> {
    // The files in /proc claim to be empty.
    if metadata.is_file() && metadata.len() > 0 {
        Ok(regular(path, metadata))
    } else {
        spool(path.to_string_lossy().into(), fs::File::open(path)?)
    }
}

/// A file that the user did not name. Only a regular one will do, since others can block or never end.
pub fn open_if_regular(path: &Path) -> Option<File> {
    fs::metadata(path)
        .ok()
        .filter(Metadata::is_file)
        .map(|metadata| regular(path, &metadata))
}

pub fn regular(path: &Path, metadata: &Metadata) -> File {
    let source = OnDisk {
        path: path.into(),
        size: metadata.len(),
        number: file_number(metadata),
    };
    File {
        path: path.to_string_lossy().into(),
        source: Arc::new(source),
    }
}

/// Reads `stream` to its end, into a nameless temporary file if it is long.
pub fn spool(path: String, mut stream: impl Read) -> io::Result<File> {
    let mut start = Vec::new();
    if (stream.by_ref().take(KEPT_IN_MEMORY).read_to_end(&mut start)? as u64) < KEPT_IN_MEMORY {
        return Ok(File::in_memory(path, start));
    }
    let mut copy = || -> io::Result<Spooled> {
        let mut file = tempfile::tempfile()?;
        file.write_all(&start)?;
        let size = KEPT_IN_MEMORY + io::copy(&mut stream, &mut file)?;
        Ok(Spooled {
            file: Mutex::new(file),
            size,
        })
    };
    let spooled = copy().map_err(|error| {
        let folder = std::env::temp_dir();
        io::Error::other(format!(
            "cannot copy it to a temporary file in {}: {error}",
            folder.display()
        ))
    })?;
    Ok(File {
        path,
        source: Arc::new(spooled),
    })
}

pub fn is_binary(file: &File) -> bool {
    file.bytes(0, file.size().min(HEAD_BYTES))
        .is_ok_and(|head| front_end::is_binary(&head))
}

/// Opened anew for each read, so that any number of files can be in use at once.
struct OnDisk {
    path: PathBuf,
    size: u64,
    number: Option<u64>,
}

impl ByteSource for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut options = OpenOptions::new();
        // If a pipe has taken the file's place, opening it must not wait.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = options.read(true).open(&self.path)?;
        let now = file.metadata()?;
        if file_number(&now) != self.number || now.len() < self.size {
            return Err(io::Error::other("the file was replaced while it was being read"));
        }
        read_at(&file, offset, buffer)
    }
}

struct Spooled {
    file: Mutex<fs::File>,
    size: u64,
}

impl ByteSource for Spooled {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        read_at(
            &self.file.lock().unwrap_or_else(PoisonError::into_inner),
            offset,
            buffer,
        )
    }
}

fn read_at(mut file: &fs::File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

#[cfg(unix)]
fn file_number(metadata: &Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(metadata))
}

#[cfg(not(unix))]
fn file_number(_: &Metadata) -> Option<u64> {
    None
}

//! Bytes that a front end has opened for us. The core itself opens no file.

use std::any::Any;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

/// Bytes that can be read at any offset: a file on disk, a browser's `Blob`, or memory.
pub trait Source: Any + Send + Sync {
    /// The number of bytes that can be read.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`, or fails. A call can be slow to start, so ask for megabytes.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|start| self.get(start..));
        rest.unwrap_or_default().read_exact(buffer)
    }
}

/// A source under the path that the user knows it by. A member of an archive is `ARCHIVE/MEMBER`.
#[derive(Clone)]
pub struct File {
    /// The path that messages show. The core never opens it.
    pub path: String,
    /// The bytes of the file, which all its clones share.
    pub source: Arc<dyn Source>,
}

impl File {
    /// A file whose bytes are already in memory, such as an unpacked member of an archive.
    pub fn in_memory(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            source: Arc::new(bytes.into()),
        }
    }

    /// The length of the file in bytes.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// Whether the two read the very same source, and not just equal bytes.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    /// The `length` bytes at `offset`. The range is checked before anything is allocated.
    pub fn bytes(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        if offset.checked_add(length).is_none_or(|end| end > self.size()) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if length > crate::base::limits::IN_MEMORY_BYTES {
            let limit = crate::base::limits::IN_MEMORY_BYTES >> 20;
            return Err(crate::base::limits::exceeded("a part that is read whole", limit, "MiB").into());
        }
        let mut bytes = vec![0; length as usize];
        self.source.read_exact_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// An unbuffered `Read + Seek` from the start of the file.
    pub fn reader(&self) -> Reader {
        Reader {
            source: self.source.clone(),
            position: 0,
        }
    }
}

/// A position in a [`File`], for libraries that want `Read + Seek`. Every read goes to the source.
pub struct Reader {
    source: Arc<dyn Source>,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self
            .source
            .size()
            .saturating_sub(self.position)
            .min(buffer.len() as u64) as usize;
        if length > 0 {
            self.source.read_exact_at(self.position, &mut buffer[..length])?;
            self.position += length as u64;
        }
        Ok(length)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.source.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl File {
    /// Some of the bytes as a file of the same path, unless they reach past the end.
    pub fn part(&self, bytes: Range<u64>) -> Option<Self> {
        (bytes.start <= bytes.end && bytes.end <= self.size()).then(|| Self {
            path: self.path.clone(),
            source: Arc::new(Part {
                whole: self.clone(),
                bytes,
            }),
        })
    }
}

struct Part {
    whole: File,
    bytes: Range<u64>,
}

impl Source for Part {
    fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.whole.source.read_exact_at(self.bytes.start + offset, buffer)
    }
}

//! A browser's `Blob` as the core's `ByteSource`, and the way back. Only a worker can wait for its bytes.

use std::any::Any;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use js_sys::{Array, Function, Uint8Array};
use profscope_core::front_end::{ByteSource, File};
use profscope_core::{Problem, Result};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::bytes::{Bytes, blob_of};
use crate::pausing;

/// Bytes cross to JavaScript in pieces of this size.
pub const PIECE_BYTES: usize = 4 << 20;

/// A read of less is too short to be worth a stream.
const STREAMED_BYTES: usize = 1 << 20;

#[wasm_bindgen(typescript_custom_section)]
const CALLBACKS: &str = "export type ReportProgress = (bytes: number) => void;
export type ReadBlock = (offset: number, length: number) => Promise<Uint8Array | undefined>;";

/// What a reader worker lends to the reading of one file.
pub struct Callbacks {
    /// It is called with the length of each read.
    pub progress: Function,
    /// It reads from a stream. Only a job of [`pausing`] may be given one.
    pub read_block: Option<Function>,
}

/// A file under the path that the user knows it by.
#[derive(Serialize, Deserialize, Tsify)]
pub struct NamedBlob {
    pub path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Bytes")]
    pub blob: Bytes,
}

impl NamedBlob {
    /// The blob that `file` reads, or else a new one with its bytes.
    pub fn of(file: &File) -> Result<Self> {
        let source: &dyn Any = &*file.source;
        let blob = match source.downcast_ref::<BlobSource>() {
            Some(source) => source.blob.slice(source.range.clone()),
            None => {
                let mut spool = Spool::default();
                spool.append(file)?;
                spool.to_bytes()
            }
        };
        Ok(Self {
            path: file.path.clone(),
            blob,
        })
    }

    pub fn open(&self, callbacks: Option<Callbacks>) -> File {
        let source = BlobSource {
            blob: self.blob.clone(),
            range: 0..self.blob.size(),
            callbacks,
        };
        File {
            path: self.path.clone(),
            source: Arc::new(source),
        }
    }
}

pub fn part_of(blob: &Bytes, range: Range<u64>, path: String) -> File {
    File {
        path,
        source: Arc::new(BlobSource {
            blob: blob.clone(),
            range,
            callbacks: None,
        }),
    }
}

pub fn changed_on_disk() -> Problem {
    Problem::from_front_end(
        "the file has changed on disk since it was dropped, or can no longer be read",
        "Drop it again once it has been written.",
    )
}

struct BlobSource {
    blob: Bytes,
    range: Range<u64>,
    callbacks: Option<Callbacks>,
}

impl BlobSource {
    /// The `length` bytes at `start` from the stream, if there is one and it is of use.
    fn streamed(&self, start: u64, length: usize) -> Option<Uint8Array> {
        let read_block = self.callbacks.as_ref()?.read_block.as_ref()?;
        if length < STREAMED_BYTES || !pausing::can_pause() {
            return None;
        }
        let block = read_block.call2(&JsValue::NULL, &(start as f64).into(), &length.into());
        pausing::wait_for(&block.unwrap_throw()).dyn_into().ok()
    }
}

impl ByteSource for BlobSource {
    fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let end = offset
            .checked_add(buffer.len() as u64)
            .filter(|&end| end <= self.size());
        let end = end.ok_or(io::ErrorKind::UnexpectedEof)?;
        let range = self.range.start + offset..self.range.start + end;
        let bytes = (self.streamed(range.start, buffer.len())).or_else(|| self.blob.read(range));
        // A file that has changed makes some browsers throw; others give what is left of it.
        let bytes = bytes
            .filter(|bytes| bytes.length() as usize == buffer.len())
            .ok_or_else(changed_on_disk)?;
        bytes.copy_to(buffer);
        if let Some(Callbacks { progress, .. }) = &self.callbacks {
            progress
                .call1(&JsValue::NULL, &buffer.len().into())
                .unwrap_throw();
        }
        Ok(())
    }
}

/// Collects bytes outside wasm memory, to become one blob. Each blob costs a call to another process.
#[derive(Default)]
pub struct Spool {
    pieces: Array,
    size: u64,
}

impl Spool {
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Copies `file`, and says where it will be in the blob.
    pub fn append(&mut self, file: &File) -> Result<Range<u64>> {
        let start = self.size;
        for offset in (0..file.size()).step_by(PIECE_BYTES) {
            self.write_all(&file.bytes(offset, (file.size() - offset).min(PIECE_BYTES as u64))?)?;
        }
        Ok(start..self.size)
    }

    pub fn to_blob(&self) -> Blob {
        blob_of(&self.pieces)
    }

    pub fn to_bytes(&self) -> Bytes {
        Bytes::of(&self.pieces)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pieces.push(&Uint8Array::from(bytes));
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

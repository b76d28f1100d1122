//! Reading a file, and what carries the result from a reader worker to the analysis worker.

use std::ops::Range;
use std::sync::Arc;

use js_sys::Function;
use profscope_core::internal::file::File;
use profscope_core::internal::format::{self, Content, Format, Opened, ReadOptions, Saved};
use profscope_core::internal::profile::Profile;
use profscope_core::internal::workspace;
use profscope_core::{Problem, Result};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::blob::{NamedBlob, Spool, part_of};
use crate::bytes::Bytes;
use crate::wire::{Answer, Packed, list};

/// A file as it was dropped.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Origin {
    pub file: NamedBlob,
    /// Overrides detection.
    pub format: Option<String>,
    /// The user chose this very file, and not a folder around it.
    pub named: bool,
}

impl Origin {
    pub fn of(origin: &workspace::Origin) -> Result<Self> {
        let format = origin.format.map(|format| format.name.to_owned());
        Ok(Self { file: NamedBlob::of(&origin.file)?, format, named: origin.named })
    }

    pub fn open(&self, progress: Option<Function>) -> workspace::Origin {
        let format = self.format.as_deref().and_then(Format::named);
        workspace::Origin { file: self.file.open(progress), format, named: self.named }
    }
}

/// One thing that a file holds: `Opened`, with a place for its bytes instead of a `File`.
#[derive(Serialize, Deserialize)]
pub struct Parcel {
    path: String,
    content: Result<Found>,
}

#[derive(Serialize, Deserialize)]
enum Found {
    Profile(Box<Profile>),
    Saved(Box<Saved>),
    Binary(Kept),
    Text(Kept, Problem),
}

#[derive(Serialize, Deserialize)]
enum Kept {
    /// Too large to copy: it is read from the dropped file for as long as that stays as it is.
    InOrigin,
    InCopies(Range<u64>),
}

impl Parcel {
    pub fn open(self, origin: &File, copies: &Bytes) -> Opened {
        let file = |kept| match kept {
            Kept::InOrigin => origin.clone(),
            Kept::InCopies(range) => part_of(copies, range, self.path.clone()),
        };
        let content = self.content.map(|found| match found {
            Found::Profile(profile) => Content::Profile(profile),
            Found::Saved(saved) => Content::Saved(saved),
            Found::Binary(kept) => Content::Binary(file(kept)),
            Found::Text(kept, refusal) => Content::Text { file: file(kept), refusal },
        });
        Opened { path: self.path, content }
    }
}

/// Reads a batch of files. It copies their binaries and texts, which the user may rebuild or edit next.
#[wasm_bindgen]
pub struct Reader {
    copies: Spool,
    room: u64,
}

#[wasm_bindgen]
impl Reader {
    /// `room` is how many bytes may be copied from files that could be read again instead.
    #[wasm_bindgen(constructor)]
    pub fn new(room: u32) -> Self {
        Self { copies: Spool::default(), room: room.into() }
    }

    /// The file's parcels: one, or an archive's members. `bytes` are its own, if they are at hand.
    pub fn read(
        &mut self,
        origin: Ts<Origin>,
        bytes: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_param_type = "(bytes: number) => void")] progress: Function,
    ) -> Answer<Vec<Ts<Packed>>> {
        let workspace::Origin { mut file, format, .. } = origin.to_rust()?.open(Some(progress));
        if let Some(bytes) = bytes {
            file = File::in_memory(file.path, bytes);
        }
        let mut parcels = Vec::new();
        format::open(
            &file,
            ReadOptions { format, ..ReadOptions::default() },
            &mut |Opened { path, content }| {
                let content = content.and_then(|content| self.pack(content, &file));
                parcels.push(Packed::new(&Parcel { path, content }));
            },
        );
        list(&parcels)
    }

    /// Ends the batch. Its parcels refer to this blob.
    pub fn copies(self) -> Bytes {
        self.copies.to_bytes()
    }
}

/// Part `index` of `count`, or nothing if the file has to be read whole.
#[wasm_bindgen(js_name = readPart)]
pub fn read_part(
    origin: Ts<Origin>,
    index: u32,
    count: u32,
    #[wasm_bindgen(unchecked_param_type = "(bytes: number) => void")] progress: Function,
) -> Answer<Option<Ts<Packed>>> {
    let workspace::Origin { file, format, .. } = origin.to_rust()?.open(Some(progress));
    let part = format::read_part(&file, ReadOptions { format, ..ReadOptions::default() }, index, count);
    Ok(part.map(|part| Packed::new(&part).into_ts()).transpose()?)
}

impl Reader {
    fn pack(&mut self, content: Content, origin: &File) -> Result<Found> {
        let mut keep = |file: File| {
            if Arc::ptr_eq(&file.source, &origin.source) && self.copies.size() + file.size() > self.room {
                return Ok(Kept::InOrigin);
            }
            self.copies.append(&file).map(Kept::InCopies)
        };
        Ok(match content {
            Content::Profile(profile) => Found::Profile(profile),
            Content::Saved(saved) => Found::Saved(saved),
            Content::Binary(file) => Found::Binary(keep(file)?),
            Content::Text { file, refusal } => Found::Text(keep(file)?, refusal),
        })
    }
}

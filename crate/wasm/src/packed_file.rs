//! Reading a file, and what carries the result from a reader worker to the analysis worker.

use std::ops::Range;

use js_sys::{Function, Promise};
use profscope_core::Result;
use profscope_core::front_end::{self, Content, File, Format, Opened, Reason};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::blob::{Callbacks, NamedBlob, Spool, part_of};
use crate::bytes::Bytes;
use crate::pausing;
use crate::wire::{Answer, Packed};

/// A file as it was dropped: the core's `Origin`, whose fields these are.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub file: NamedBlob,
    #[tsify(optional)]
    pub format: Option<String>,
    #[tsify(optional)]
    pub folder: Option<String>,
    pub sources_only: bool,
    #[tsify(optional, type = "string")]
    pub second_look: Option<Reason>,
    pub drop: u32,
    pub written_after: u32,
    #[tsify(optional)]
    pub handle: Option<u32>,
}

impl Origin {
    pub fn of(origin: &front_end::Origin) -> Result<Self> {
        let &front_end::Origin {
            ref file,
            format,
            ref folder,
            sources_only,
            second_look,
            drop,
            written_after,
            handle,
        } = origin;
        let format = format.map(|format| format.name.to_owned());
        Ok(Self {
            file: NamedBlob::of(file)?,
            format,
            folder: folder.clone(),
            sources_only,
            second_look,
            drop,
            written_after,
            handle,
        })
    }

    pub fn open(self, callbacks: Option<Callbacks>) -> front_end::Origin {
        let Self {
            file,
            format,
            folder,
            sources_only,
            second_look,
            drop,
            written_after,
            handle,
        } = self;
        let format = format.as_deref().and_then(Format::named);
        front_end::Origin {
            file: file.open(callbacks),
            format,
            folder,
            sources_only,
            second_look,
            drop,
            written_after,
            handle,
        }
    }
}

/// One thing that a file holds: `Opened`, with a place for its bytes instead of a `File`.
#[derive(Serialize, Deserialize)]
pub struct PackedFile {
    path: String,
    content: Result<Content<Kept>>,
}

#[derive(Serialize, Deserialize)]
enum Kept {
    /// It is read from the dropped file, for as long as that stays as it is.
    InOrigin,
    /// Under this path, which for a compressed file is not the packed file's.
    InCopies(String, Range<u64>),
}

impl PackedFile {
    pub fn open(self, origin: &File, copies: &Bytes) -> Opened {
        let file = |kept| match kept {
            Kept::InOrigin => Ok(origin.clone()),
            Kept::InCopies(path, range) => Ok(part_of(copies, range, path)),
        };
        Opened {
            path: self.path,
            content: self.content.and_then(|content| content.map_file(file)),
        }
    }
}

/// What a reader found in one file.
#[derive(Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    /// One, or an archive's members.
    pub packed: Vec<Packed>,
    /// A saved file is among them.
    pub has_saved: bool,
    /// The workspace may read the dropped file again. Posting one to a worker takes time.
    pub needs_origin: bool,
}

/// Reads a batch of files. It copies the named binaries and texts, which the user may rebuild or edit next.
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
        Self {
            copies: Spool::default(),
            room: room.into(),
        }
    }

    /// `bytes` are the file's own, if they are at hand.
    pub fn read(
        &mut self,
        origin: Ts<Origin>,
        bytes: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_param_type = "ReportProgress")] progress: Function,
    ) -> Answer<Ts<Contents>> {
        let mut origin = origin.to_rust()?.open(Some(Callbacks {
            progress,
            read_block: None,
        }));
        if let Some(bytes) = bytes {
            origin.file = File::in_memory(origin.file.path, bytes);
        }
        Ok(self.contents(&origin).into_ts()?)
    }

    /// Ends the batch. What it has packed refers to these bytes.
    pub fn copies(self) -> Bytes {
        self.copies.to_bytes()
    }
}

/// All that was found in a batch of files.
#[derive(Serialize, Tsify)]
pub struct Batch {
    contents: Vec<Contents>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Bytes")]
    copies: Bytes,
}

/// Reads one large file as a batch of its own. `room` is that of a [`Reader`].
#[wasm_bindgen(js_name = readLarge, unchecked_return_type = "Promise<Batch>")]
pub fn read_large(
    origin: Ts<Origin>,
    room: u32,
    #[wasm_bindgen(unchecked_param_type = "ReportProgress")] progress: Function,
    #[wasm_bindgen(unchecked_param_type = "ReadBlock | undefined")] read_block: Option<Function>,
) -> Answer<Promise> {
    let origin = origin.to_rust()?.open(Some(Callbacks { progress, read_block }));
    Ok(pausing::start(move || {
        let mut reader = Reader::new(room);
        let batch = Batch {
            contents: vec![reader.contents(&origin)],
            copies: reader.copies(),
        };
        batch.into_js().unwrap_throw().into()
    }))
}

/// Reads part `index` of `count`, or gives nothing if the file has to be read whole.
#[wasm_bindgen(js_name = readPart, unchecked_return_type = "Promise<Packed | undefined>")]
pub fn read_part(
    origin: Ts<Origin>,
    index: u32,
    count: u32,
    #[wasm_bindgen(unchecked_param_type = "ReportProgress")] progress: Function,
    #[wasm_bindgen(unchecked_param_type = "ReadBlock | undefined")] read_block: Option<Function>,
) -> Answer<Promise> {
    let origin = origin.to_rust()?.open(Some(Callbacks { progress, read_block }));
    Ok(pausing::start(move || {
        let part = front_end::read_part(&origin.file, origin.options(), index, count);
        part.map(|part| Packed::new(&part).into_js().unwrap_throw())
            .into()
    }))
}

impl Reader {
    fn contents(&mut self, origin: &front_end::Origin) -> Contents {
        let mut contents = Contents::default();
        front_end::open(&origin.file, origin.options(), &mut |Opened { path, content }| {
            let is_text = matches!(content, Ok(Content::PassedOver { .. } | Content::Source(_)));
            contents.needs_origin |= !is_text || origin.handle.is_none();
            contents.has_saved |= matches!(content, Ok(Content::Saved(_)));
            let content = content.and_then(|content| content.map_file(|file| self.keep(file, origin)));
            contents.packed.push(Packed::new(&PackedFile { path, content }));
        });
        contents
    }

    /// A file with a handle is copied later, if a run needs it.
    fn keep(&mut self, file: File, origin: &front_end::Origin) -> Result<Kept> {
        let is_too_large = self.copies.size() + file.size() > self.room;
        if file.is_same(&origin.file) && (origin.handle.is_some() || is_too_large) {
            return Ok(Kept::InOrigin);
        }
        let range = self.copies.append(&file)?;
        Ok(Kept::InCopies(file.path, range))
    }
}

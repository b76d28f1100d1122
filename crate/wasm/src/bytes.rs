//! Bytes outside wasm memory: a `Blob`, or an array where workers cannot read blobs. That is so in
//! WebKit, for a page that was opened from disk.

use std::ops::Range;

use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

#[wasm_bindgen(typescript_custom_section)]
const BYTES: &str = "export type Bytes = Blob | { size: number; array: Uint8Array<ArrayBuffer> };";

#[wasm_bindgen]
extern "C" {
    /// The content of a file, as JavaScript holds it.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Bytes", is_type_of = JsValue::is_object)]
    pub type Bytes;

    #[wasm_bindgen(method, getter = size)]
    fn float_size(this: &Bytes) -> f64;

    #[wasm_bindgen(method, getter)]
    fn array(this: &Bytes) -> Option<Uint8Array>;

    /// Chromium collects the blocks that a busy worker has read only once they seem to fill a gigabyte.
    /// Buffers that are never touched take no memory, and bring that moment forward.
    #[wasm_bindgen(js_name = ArrayBuffer)]
    type Ballast;

    #[wasm_bindgen(constructor, catch, js_class = ArrayBuffer)]
    fn new(length: f64) -> Result<Ballast, JsValue>;
}

#[wasm_bindgen(js_name = readsBlobs)]
pub fn reads_blobs() -> bool {
    thread_local! {
        static READS: bool = blob_of(&Array::of1(&Uint8Array::new_with_length(1))).unchecked_into::<Bytes>().read(0..1).is_some();
    }
    READS.with(|&reads| reads)
}

pub fn blob_of(arrays: &Array) -> Blob {
    Blob::new_with_u8_array_sequence(arrays).unwrap_throw()
}

impl Bytes {
    /// Joins `arrays`, in a form that other workers can read.
    pub fn of(arrays: &Array) -> Self {
        if arrays.length() == 0 || reads_blobs() {
            return blob_of(arrays).unchecked_into();
        }
        let arrays = || arrays.iter().map(JsValue::unchecked_into::<Uint8Array>);
        let whole = Uint8Array::new_with_length(arrays().map(|array| array.length()).sum());
        arrays().fold(0, |start, array| {
            whole.set(&array, start);
            start + array.length()
        });
        Self::of_array(&whole)
    }

    pub fn of_array(array: &Uint8Array) -> Self {
        let bytes = Object::new();
        Reflect::set(&bytes, &"size".into(), &array.length().into()).unwrap_throw();
        Reflect::set(&bytes, &"array".into(), array).unwrap_throw();
        bytes.unchecked_into()
    }

    pub fn size(&self) -> u64 {
        self.float_size() as u64
    }

    pub fn slice(&self, Range { start, end }: Range<u64>) -> Self {
        match self.array() {
            _ if (start, end) == (0, self.size()) => self.clone(),
            Some(array) => Self::of_array(&array.slice(start as u32, end as u32)),
            None => {
                let blob: &Blob = self.unchecked_ref();
                blob.slice_with_f64_and_f64(start as f64, end as f64)
                    .unwrap_throw()
                    .unchecked_into()
            }
        }
    }

    /// A copy. Nothing, or too little, if a file has changed on disk.
    pub fn read(&self, range: Range<u64>) -> Option<Uint8Array> {
        if let Some(array) = self.array() {
            return Some(array.slice(range.start as u32, range.end as u32));
        }
        if range.start >= 256 << 20 {
            _ = Ballast::new(4.0 * (range.end - range.start) as f64);
        }
        let buffer = FileReaderSync::new()
            .ok()?
            .read_as_array_buffer(self.slice(range).unchecked_ref());
        Some(Uint8Array::new(&buffer.ok()?.into()))
    }
}

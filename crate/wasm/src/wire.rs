//! How values cross to JavaScript, and on to other workers.

use js_sys::Uint8Array;
use postcard::ser_flavors::{Flavor, Size};
use profscope_core::Problem;
use profscope_core::front_end::Message;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Thrown as a plain `Message`. The page takes any `Error` for a crash, and replaces the worker.
#[derive(Debug)]
pub struct Refusal(pub Problem);

/// A value for JavaScript, or the problem to throw.
pub type Answer<T> = Result<T, Refusal>;

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<tsify::Error> for Refusal {
    fn from(error: tsify::Error) -> Self {
        Self(Problem::from_front_end(
            format!("the page and its core disagree: {error}"),
            "Please report this as a bug.",
        ))
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(problem): Refusal) -> Self {
        Message::from(&problem)
            .into_js()
            .expect("a message is only text")
            .into()
    }
}

pub fn list<T: Tsify + Serialize>(values: &[T]) -> Answer<Vec<Ts<T>>> {
    values.iter().map(|value| Ok(value.into_ts()?)).collect()
}

/// A value in postcard, for another worker with the same code. Its buffer can be moved there.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Packed(
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    Uint8Array,
);

impl Packed {
    pub fn new(value: &impl Serialize) -> Self {
        const CANNOT_FAIL: &str = "the model has no type that postcard lacks";
        // Fresh memory is slow to touch, so the bytes go straight to where they stay.
        let size = postcard::serialize_with_flavor(value, Size::default()).expect(CANNOT_FAIL);
        let filling = Filling {
            array: Uint8Array::new_with_length(size as u32),
            end: 0,
            waiting: Vec::new(),
        };
        Self(postcard::serialize_with_flavor(value, filling).expect(CANNOT_FAIL))
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> T {
        postcard::from_bytes(&self.0.to_vec()).expect("the same code packed it")
    }
}

/// Fills an array of JavaScript's in pieces.
struct Filling {
    array: Uint8Array,
    end: u32,
    waiting: Vec<u8>,
}

impl Filling {
    #[cold]
    fn flush(&mut self) {
        let start = self.end;
        self.end += self.waiting.len() as u32;
        self.array.subarray(start, self.end).copy_from(&self.waiting);
        self.waiting.clear();
    }
}

impl Flavor for Filling {
    type Output = Uint8Array;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match bytes {
            // Most are varints, for which a call to copy them costs more than the copy.
            [] | [_] | [_, _] | [_, _, _] => bytes.iter().for_each(|&byte| self.waiting.push(byte)),
            _ => self.waiting.extend_from_slice(bytes),
        }
        if self.waiting.len() >= 256 << 10 {
            self.flush();
        }
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<Uint8Array> {
        self.flush();
        Ok(self.array)
    }
}

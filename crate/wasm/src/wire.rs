//! How values cross to JavaScript, and on to other workers.

use js_sys::Uint8Array;
use profscope_core::Problem;
use profscope_core::internal::workspace::api::Message;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Thrown as a plain `Message`. The page takes any `Error` for a crash, and replaces the worker.
#[derive(Debug)]
pub struct Refusal(pub Problem);

pub type Answer<T> = Result<T, Refusal>;

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<tsify::Error> for Refusal {
    fn from(error: tsify::Error) -> Self {
        Self(Problem::from_door(
            format!("the page and its core disagree: {error}"),
            "Please report this as a bug.",
        ))
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(problem): Refusal) -> Self {
        Message::from(&problem).into_js().expect("a message is only text").into()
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
        Self(postcard::to_stdvec(value).expect("the model has no type that postcard lacks")[..].into())
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> T {
        postcard::from_bytes(&self.0.to_vec()).expect("the same code packed it")
    }
}

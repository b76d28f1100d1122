//! Lets the core's synchronous code wait for a promise, in browsers that have JavaScript Promise Integration.
//!
//! wasm-bindgen's own support would make the module fail to load in all other browsers.

use std::cell::Cell;

use js_sys::{Promise, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/pausing.js")]
extern "C" {
    #[wasm_bindgen(js_name = canPause)]
    pub fn can_pause() -> bool;
    fn enter(entry: &JsValue) -> Promise;
    fn swap(value: &JsValue) -> JsValue;
    /// With no arguments and no result, it gets no wrapper. JavaScript on the stack would forbid the pause.
    fn pause();
}

type Job = Box<dyn FnOnce() -> JsValue>;

thread_local! {
    static NEXT: Cell<Option<Job>> = const { Cell::new(None) };
}

/// Starts `job`, which may call [`wait_for`] if the browser [`can_pause`]. One job runs at a time.
pub fn start(job: impl FnOnce() -> JsValue + 'static) -> Promise {
    NEXT.set(Some(Box::new(job)));
    enter(&Reflect::get(&wasm_bindgen::exports(), &"runNextJob".into()).unwrap_throw())
}

/// The value of `promise`, which must not reject. Only a job may call this.
pub fn wait_for(promise: &JsValue) -> JsValue {
    swap(promise);
    pause();
    swap(&JsValue::UNDEFINED)
}

#[wasm_bindgen(js_name = runNextJob, skip_typescript)]
pub fn run_next_job() -> JsValue {
    NEXT.take().unwrap_throw()()
}

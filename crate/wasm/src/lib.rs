//! The page's door to the core. Reader workers use [`Reader`] and [`Resolver`]; the analysis worker
//! holds a [`Workspace`]. Workers share no memory, so what passes between them is bytes and blobs.

mod blob;
mod job;
mod parcel;
#[cfg(test)]
mod tests;
mod wire;
mod workspace;

pub use self::job::Resolver;
pub use self::parcel::{Reader, read_part};
pub use self::workspace::Workspace;

/// A panic would end as a bare trap. Thrown as an error, its text reaches the file's row.
#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start, private)]
fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

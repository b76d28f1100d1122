//! The page's front end to the core. Reader workers use [`Reader`] and [`Resolver`]; the analysis worker
//! holds a [`Workspace`]. Workers share no memory, so what passes between them is bytes and blobs.

mod blob;
mod bytes;
mod job;
mod loading;
mod packed_file;
mod pausing;
mod series;
#[cfg(test)]
mod tests;
mod wire;
mod workspace;

pub use self::job::Resolver;
pub use self::packed_file::{Reader, read_large, read_part};
pub use self::series::Series;
pub use self::workspace::Workspace;

#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start, private)]
fn start() {
    // The allocator would grow the memory 64 KiB at a time, and each step is slow. Unused pages are free.
    let mut first_heap = Vec::<u8>::new();
    _ = first_heap.try_reserve(128 << 20);
    std::hint::black_box(first_heap);
    // A panic would end as a bare trap. Thrown as an error, its text reaches the file's row.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

//! From the bytes of a file to what a reader reads: unpacking, lines, pasted text and JSON.

pub mod backlog;
mod container;
pub mod decimal;
mod head;
pub mod json;
mod lines;
pub mod names;
pub mod paste;
mod skipped;
mod stream;

pub use self::container::{Archive, Compression, Expansion, Unpacker, is_worth_a_thread, unpack_ahead};
pub use self::head::{HEAD_BYTES, Head};
pub use self::lines::{Line, Lines};
pub use self::skipped::Skipped;
pub use self::stream::{BLOCK_SIZE, Stream};

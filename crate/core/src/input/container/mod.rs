//! Compressed streams and archives. They are unpacked as they are read, and nothing is written anywhere.

mod ahead;
mod archive;
mod compressed;
mod damage;
mod expansion;

pub use self::ahead::{is_worth_a_thread, unpack_ahead};
pub use self::archive::Archive;
pub use self::compressed::{Compression, Unpacker};
pub use self::expansion::Expansion;

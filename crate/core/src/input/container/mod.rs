//! Compressed streams and archives. They are unpacked as they are read, and nothing is written anywhere.

mod archive;
mod compressed;
mod damage;
mod expansion;

pub use self::archive::Archive;
pub use self::compressed::{Compression, Unpacker};
pub use self::expansion::Expansion;

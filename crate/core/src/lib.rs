//! Everything that understands profiles. It is plain synchronous Rust and opens no file.

mod analysis;
mod binary;
mod demangle;
mod encoding;
mod file;
mod format;
mod harmless;
mod limits;
mod path;
mod pattern;
mod problem;
mod profile;
mod resolve;
mod spans;
mod wire;
mod workspace;

pub use problem::{Problem, Result};

/// What the page and the command are built on. It changes with them, and is no part of the public API.
#[doc(hidden)]
pub mod internal {
    pub mod analysis {
        pub use crate::analysis::*;
    }
    pub mod binary {
        pub use crate::binary::*;
    }
    pub mod file {
        pub use crate::file::*;
    }
    pub mod format {
        pub use crate::format::*;
    }
    pub mod profile {
        pub use crate::profile::*;
    }
    pub mod resolve {
        pub use crate::resolve::*;
    }
    pub mod workspace {
        pub use crate::workspace::*;
    }
    pub use crate::harmless::visible;
    pub use crate::problem::{Kind, Place, plural};
}

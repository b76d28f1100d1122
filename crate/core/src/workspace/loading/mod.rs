//! The plan for loading a drop, which the page, the command and `Analyzer` all follow.
//!
//! A drop is whatever the user gave to one side at one time. A front end takes these steps:
//!
//! 1. It opens each file with `format::open`, and gives what comes out to `Engine::add`. Where
//!    reading is slow, it goes by `Origin::turn`.
//! 2. It calls `Workspace::admit`, which decides whether the profiles that were not named count.
//! 3. It calls `Workspace::join_pieces`, which reads the recordings that are folders.
//! 4. It calls `Workspace::second_look`, and opens again the files that this names.

mod admission;
mod fetching;
pub mod origin;
pub mod panel;
pub mod passed;
mod pieces;
mod plan;
mod program;
pub mod record;
mod repeats;
mod restore;
mod unopened;

pub use self::admission::Unread;
pub use self::restore::SavedState;

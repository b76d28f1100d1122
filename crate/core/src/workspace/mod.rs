//! State only: the builds that are open, with their runs, binaries and sources, and the plan for loading a drop.

mod build;
pub mod code;
mod cover;
mod edit;
mod item;
mod jobs;
pub mod loading;
mod recorded_files;
mod run;
mod side;
pub mod sources;
mod state;

pub use self::build::Build;
pub use self::cover::Cover;
pub use self::edit::Edit;
pub use self::item::ItemId;
pub use self::jobs::{Job, Ticket};
pub use self::run::{LeftBehind, Run, SavedLines, ShelvedRun, TakenRun};
pub use self::side::{PerSide, Side};
pub use self::state::{Revision, Workspace};

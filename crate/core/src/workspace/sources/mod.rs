//! The source files that were dropped, which of them a recorded path means, and whether they fit.

mod files;
mod finder;
mod fit;

pub use self::files::{SourceFile, Sources};
pub use self::finder::{SourceFinder, agreed_text};
pub use self::fit::{Misfit, misfits};

//! The source files that were dropped, which of them a recorded path means, and whether they fit.

mod excerpt;
mod files;
mod finder;
mod fit;

pub use self::excerpt::{LEFT_OUT, excerpt, is_excerpt};
pub use self::files::{SourceFacts, SourceFile, Sources};
pub use self::finder::{MissingSource, SourceFinder, agreed_text, files_with_lines};
pub use self::fit::{Misfit, lines_with_cost, misfits};

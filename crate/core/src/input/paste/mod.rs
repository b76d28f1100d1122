//! Repairs text that was pasted, mailed, logged or joined on its way here.
//!
//! No line that a format can read is ever dropped, and whatever is dropped gets a notice.

mod line_ends;
mod margin;
mod prose;
mod repair;
mod wrapping;

pub use self::line_ends::{after_joint, trim_line};
pub use self::margin::{leading_number, without_margin};
pub use self::prose::Prose;
pub use self::repair::Repair;
pub use self::wrapping::{Wrapping, has_callee, is_wrapping};

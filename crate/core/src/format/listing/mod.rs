//! Text that lists each stack one frame a line, innermost first, with the stack's count above or below it.
//! DTrace, bpftrace, BCC, async-profiler and Go's runtime print stacks in this way.

mod frame_text;
mod stacks;
mod words;

pub use self::frame_text::FrameText;
pub use self::stacks::Listing;
pub use self::words::{indent, integer, is_hex_number};

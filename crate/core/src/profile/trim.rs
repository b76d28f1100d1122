//! Frames that a format wants removed, but that can be told only once they have names.

use serde::{Deserialize, Serialize};

/// The name of the frame that stands for [`Trim::Skid`] in a stack.
pub const SKID_MARK: &str = "[skid]";

/// A rule for removing frames from every stack of a profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trim {
    /// pprof's `drop_frames` and `keep_frames`: regular expressions for a whole name less its
    /// parameters.
    Pattern {
        /// A frame that matches this goes, with all that it calls.
        drop: String,
        /// A frame that matches this stays although it matches `drop`. It may be empty.
        keep: String,
    },
    /// Every leaf has the same caller, which goes if it is the signal trampoline.
    SignalReturn,
    /// The allocator's frames at the leaf end go, so that their caller has the cost.
    Allocator,
    /// A frame named [`SKID_MARK`] stands between a stack that was walked late and the exact place of its
    /// sample. It goes, with the frames that were entered in between.
    Skid,
}

//! Frames that a format wants removed, but that can be told only once they have names.

use serde::{Deserialize, Serialize};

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
}

//! Frames that a format wants removed, but that can be told only once they have names.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trim {
    /// pprof's `drop_frames` and `keep_frames`: regular expressions for a whole name less its
    /// parameters. `keep` may be empty.
    Pattern { drop: String, keep: String },
    /// Every leaf has the same caller, which goes if it is the signal trampoline.
    SignalReturn,
    /// The allocator's frames at the leaf end go, so that their caller has the cost.
    Allocator,
}

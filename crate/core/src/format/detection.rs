//! How sure a format is that a file is its own.

/// What a format makes of the start of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// The file is not of this format.
    No,
    /// The file could be of this format, which is enough for one that the user named.
    Maybe,
    /// The file has the format's signature or a whole structure. Only this makes a run of a file that was not
    /// named.
    Sure,
}

impl Detection {
    /// Makes a verdict of two tests. `is_sure` is asked only if the format is possible at all.
    pub fn of(is_possible: bool, is_sure: impl FnOnce() -> bool) -> Self {
        if !is_possible {
            Self::No
        } else if is_sure() {
            Self::Sure
        } else {
            Self::Maybe
        }
    }
}

//! Why a thread was off the processor, as the label on the samples of the metric `off_cpu`.

use super::{ContextId, Profile};

/// Why a thread was off the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It slept, or waited for a lock or for input.
    Blocked,
    /// It could have run on, but the processor was given to another.
    Preempted,
}

impl Wait {
    /// The key of the label.
    pub const LABEL: &str = "wait";

    /// The value of the label.
    pub fn word(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Preempted => "preempted",
        }
    }

    /// What a label says, if it is that of a wait.
    pub fn labelled(key: &str, value: &str) -> Option<Self> {
        let mut all = [Self::Blocked, Self::Preempted].into_iter();
        all.find(|wait| key == Self::LABEL && wait.word() == value)
    }

    /// What the labels of `context` say, if it is that of a wait.
    pub fn of(profile: &Profile, context: ContextId) -> Option<Self> {
        let mut labels = profile.contexts[context].labels.iter();
        labels.find_map(|&(key, value)| Self::labelled(&profile.strings[key], &profile.strings[value]))
    }
}

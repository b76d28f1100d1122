//! What a reader has found out about how far a recording can be trusted.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Counts of the samples that mislead, taken while a file is read. Filters do not change them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// How many samples were recorded, of which the other counts are parts. It is 0 where nobody counted.
    pub samples: u64,
    /// How many stacks were walked by frame pointers, and broke off in code that keeps none.
    pub broken_stacks: u64,
    /// How many stacks lost their outer frames at the profiler's limit.
    pub cut_stacks: u64,
    /// The limit at which those were cut. Of several limits this is the first.
    pub depth_limit: Option<DepthLimit>,
    /// The unlike events that the metric `samples` counts, each once and in the order of their names.
    pub events: Vec<String>,
}

/// The most frames that a profiler records of one stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthLimit {
    /// The number of frames.
    pub frames: u32,
    /// How to raise the limit, in whole sentences. It is empty where there is no way.
    pub remedy: String,
}

/// The depth limit of a profiler that does not mark the stacks which it cuts.
pub struct UnstatedLimit {
    /// The most frames that it records.
    pub frames: u32,
    /// The depths that a cut stack can have once it is read, since frames are added and dropped on the way.
    pub depths: RangeInclusive<u32>,
    /// How to raise the limit, in whole sentences. It is empty where there is no way.
    pub remedy: &'static str,
}

impl Quality {
    /// Adds the counts of another recording, or of another part of this one.
    pub fn add(&mut self, other: &Self) {
        self.samples = self.samples.saturating_add(other.samples);
        self.broken_stacks = self.broken_stacks.saturating_add(other.broken_stacks);
        self.cut_stacks = self.cut_stacks.saturating_add(other.cut_stacks);
        if self.depth_limit.is_none() {
            self.depth_limit.clone_from(&other.depth_limit);
        }
        for event in &other.events {
            self.add_event(event);
        }
    }

    /// Counts `stacks` more stacks as cut at `frames` frames.
    pub fn add_cut_stacks(&mut self, stacks: u64, frames: u32, remedy: &str) {
        if stacks > 0 {
            self.cut_stacks = self.cut_stacks.saturating_add(stacks);
            self.depth_limit.get_or_insert_with(|| DepthLimit {
                frames,
                remedy: remedy.into(),
            });
        }
    }

    /// Notes that `samples` counts `event`.
    pub fn add_event(&mut self, event: &str) {
        if let Err(place) = self.events.binary_search_by(|known| known.as_str().cmp(event)) {
            self.events.insert(place, event.into());
        }
    }
}

//! The slices of one thread, or the spans of one async track. Events are in no order, so all of them wait here.

use std::cmp::Reverse;

use super::threads::ThreadId;
use super::time::{Extent, Time};
use crate::profile::{FrameId, StringId};

/// The end of a slice whose closing event has not been found.
const NO_END: Time = Time::MAX;

/// A stretch of time with a name.
#[derive(Clone, Copy)]
pub struct Slice {
    pub start: Time,
    pub end: Time,
    pub frame: FrameId,
    pub thread: ThreadId,
}

/// An event that begins or ends a slice.
struct Edge {
    time: Time,
    /// An end closes only a beginning with the same text here.
    name: StringId,
    /// The index of the slice that the event begins. An end has none.
    begins: Option<u32>,
}

#[derive(Default)]
pub struct Track {
    /// The slices, in the order in which the file begins them.
    slices: Vec<Slice>,
    edges: Vec<Edge>,
}

/// How many events of a track have no partner.
#[derive(Default)]
pub struct Unpaired {
    pub beginnings: u64,
    pub ends: u64,
}

impl Track {
    /// Adds a slice whose end is known.
    #[inline]
    pub fn add(&mut self, slice: Slice) {
        self.slices.push(slice);
    }

    /// Adds a slice that an end with this `name` will close.
    #[inline]
    pub fn begin(&mut self, start: Time, name: StringId, frame: FrameId, thread: ThreadId) {
        self.edges.push(Edge {
            time: start,
            name,
            begins: Some(self.slices.len() as u32),
        });
        self.slices.push(Slice {
            start,
            end: NO_END,
            frame,
            thread,
        });
    }

    /// Adds an end, which closes the innermost slice that is open under this `name` at that `time`.
    #[inline]
    pub fn end(&mut self, time: Time, name: StringId) {
        self.edges.push(Edge {
            time,
            name,
            begins: None,
        });
    }

    /// Gives the slices their ends, once the trace has been read, and includes them in `extent`.
    pub fn pair(&mut self, extent: &mut Extent) -> Unpaired {
        let mut edges = std::mem::take(&mut self.edges);
        // The sort is stable, since py-spy puts whole stacks of events on one time.
        edges.sort_by_key(|edge| (edge.name, edge.time));
        let mut unpaired = Unpaired::default();
        let mut open = Vec::new();
        for namesakes in edges.chunk_by(|one, next| one.name == next.name) {
            for edge in namesakes {
                if let Some(slice) = edge.begins {
                    open.push(slice);
                } else if let Some(slice) = open.pop() {
                    self.slices[slice as usize].end = edge.time;
                } else {
                    unpaired.ends += 1;
                }
            }
            unpaired.beginnings += open.len() as u64;
            open.clear();
        }
        for slice in &self.slices {
            extent.include(slice.start);
            if slice.end != NO_END {
                extent.include(slice.end);
            }
        }
        unpaired
    }

    /// The slices that take any time, each after those that it begins in. One with no end lasts until `end`.
    /// Of two equal slices the first in the file is the outer, unless the file has `children_first`.
    pub fn into_nested_order(self, end: Time, children_first: bool) -> Vec<Slice> {
        let mut slices = self.slices;
        for slice in slices.iter_mut().filter(|slice| slice.end == NO_END) {
            slice.end = end;
        }
        slices.retain(|slice| slice.start < slice.end);
        if children_first {
            slices.reverse();
        }
        slices.sort_by_key(|slice| (slice.start, Reverse(slice.end)));
        slices
    }
}

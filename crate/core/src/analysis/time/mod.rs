//! Costs in the order of time: a track for each thread, sums by bucket, the slices of a flame chart, the curve
//! of the heap, and what stands out in a range.

pub mod buckets;
pub mod chart;
pub mod groups;
pub mod heap;
pub mod standout;
pub mod tracks;

//! Bounds the size of stacks that were estimated from a call graph.
//!
//! A format of stacks spells each one out from its root, so a chain of calls takes the square of its length.

use std::sync::Arc;

use crate::base::limits::{ESTIMATED_DEPTH, ESTIMATED_FRAMES};
use crate::base::numbers::grouped;
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Column, Profile, ProfileCopier, StackId};

/// The frame that stands for those that were taken out of a stack.
const GAP: &str = "(calls left out)";

/// Shortens the deepest stacks of `profile`, with a notice, if all together have too many frames.
/// A shortened stack keeps its outermost frames and its innermost one.
pub fn shorten(profile: &mut Arc<Profile>, notices: &mut Vec<Problem>) -> Result<()> {
    let mut depths = Column::<StackId, u32>::default();
    for node in profile.stacks.values() {
        depths.push(node.parent.map_or(1, |parent| depths[parent] + 1));
    }
    let Some(most) = depth_that_fits(
        profile
            .samples
            .values()
            .iter()
            .map(|it| depths[it.stack])
            .collect(),
    ) else {
        return Ok(());
    };
    let mut builder = Builder::like(profile)?;
    let gap = builder.named_frame(GAP.as_bytes());
    let mut copy = ProfileCopier::new(profile, &mut builder);
    let mut stacks = Column::<StackId, StackId>::default();
    // For each stack: the copy of as much of its start as a shortened stack keeps.
    let mut starts = Column::<StackId, StackId>::default();
    for (id, node) in profile.stacks.iter() {
        let frame = copy.frame(node.item);
        let caller = match node.parent {
            Some(parent) if depths[id] > most => Some(copy.into.push(Some(starts[parent]), gap)),
            parent => parent.map(|parent| stacks[parent]),
        };
        stacks.push(copy.into.push(caller, frame));
        let is_past_start = depths[id] > most - 2;
        starts.push(
            node.parent
                .filter(|_| is_past_start)
                .map_or(stacks[id], |parent| starts[parent]),
        );
    }
    copy.samples(|sample| Some(stacks[profile.samples[sample].stack]))?;
    let what = format!(
        "stacks deeper than {} frames have `{GAP}` before their last one, so the totals of functions that deep are too low",
        grouped(most.into())
    );
    let notice = Problem::new(what).remedy("A format that holds calls in place of stacks keeps them all.");
    if !notices.contains(&notice) {
        notices.push(notice);
    }
    *profile = Arc::new(builder.finish()?);
    Ok(())
}

/// The depth to which stacks of these `depths` must be shortened, if any must.
fn depth_that_fits(mut depths: Vec<u32>) -> Option<u32> {
    depths.sort_unstable();
    let mut room = ESTIMATED_FRAMES;
    for (index, &depth) in depths.iter().enumerate() {
        let each = room / (depths.len() - index) as u64;
        if u64::from(depth) > each {
            let most = (each as u32).max(ESTIMATED_DEPTH);
            return (depths.last() > Some(&most)).then_some(most);
        }
        room -= u64::from(depth);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{ContextId, Metric};

    /// A chain of calls in which each function costs 1.
    fn chain(length: usize) -> Profile {
        let mut builder = Builder::with_metrics([Metric::samples()]).unwrap();
        let mut stack = None;
        for level in 0..length {
            let frame = builder.named_frame(format!("f{level}").as_bytes());
            let callee = builder.push(stack, frame);
            builder.add_sample(callee, ContextId::NONE, &[1]).unwrap();
            stack = Some(callee);
        }
        builder.finish().unwrap()
    }

    #[test]
    fn only_too_many_frames_are_shortened_and_self_costs_stay() {
        // 10,000 stacks of at most 1,055 frames have 9,994,015, and of at most 1,056 over 10,000,000.
        for (length, deepest, caller) in [(4_000, 4_000, "f3998"), (10_000, 1_055, GAP), (50_000, 256, GAP)] {
            let mut notices = Vec::new();
            let mut profile = Arc::new(chain(length));
            shorten(&mut profile, &mut notices).unwrap();
            let last = profile.samples.values()[length - 1].stack;
            let names: Vec<_> = profile
                .stacks
                .path_upward(last)
                .map(|it| profile.name(it))
                .collect();
            assert_eq!(names.len(), deepest);
            assert_eq!(names[..2], [&format!("f{}", length - 1), caller]);
            assert_eq!(names[deepest - 1], "f0");
            assert_eq!(profile.total(0), length as i64);
            assert_eq!(notices.len(), usize::from(caller == GAP));
        }
    }
}

//! The order of the tracks, and which of them belong together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::tracks::Tracks;
use crate::analysis::stacks::contexts::family;
use crate::workspace::Side;

/// A thread with less than one part in so many of the busiest one's cost counts as idle.
const IDLE_PART: i64 = 1_000;

/// Threads of one side whose names differ only in their numbers, or that are idle.
pub struct Group<'a> {
    pub side: Side,
    /// What their names have in common. The idle threads have none.
    pub family: Option<&'a str>,
    /// The indexes of their tracks, busiest first.
    pub tracks: Vec<usize>,
}

/// The groups of the candidate and then of the baseline, each with the busiest first and the idle last.
pub fn groups(tracks: &Tracks) -> Vec<Group<'_>> {
    let all = &tracks.tracks;
    let busiest = all.iter().map(|track| track.cost).max().unwrap_or(0);
    let mut members = BTreeMap::<_, Vec<usize>>::new();
    for (index, track) in all.iter().enumerate() {
        let is_idle = track.is_idle || track.cost < busiest / IDLE_PART;
        let family = (!is_idle).then(|| family(&track.label));
        members
            .entry((tracks.run(track).side, family))
            .or_default()
            .push(index);
    }
    let mut groups = Vec::new();
    for ((side, family), mut tracks) in members {
        tracks.sort_by_key(|&index| Reverse(all[index].cost));
        groups.push(Group { side, family, tracks });
    }
    groups.sort_by_cached_key(|group| {
        let cost: i128 = group
            .tracks
            .iter()
            .map(|&index| i128::from(all[index].cost))
            .sum();
        Reverse((group.side, group.family.is_some(), cost))
    });
    groups
}

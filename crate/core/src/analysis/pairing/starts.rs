//! Tells functions of one name in one file apart by where they start, as with the methods of two classes.

use std::collections::BTreeSet;

use super::member::Member;
use crate::base::names::is_rust_closure;
use crate::base::path::base_name;
use crate::profile::Start;
use crate::workspace::{PerSide, Run, Side};

/// Extends the variants of `namesakes`, which nothing else tells apart, and sorts them by those.
///
/// They stay one function if no run has two, or if it is not clear which of one side is which of the other.
pub fn separate_by_start(namesakes: &mut [Member], runs: &[Run]) {
    let function = |member: &Member| runs[member.run].profile.functions[member.function];
    let start = |member: &Member| function(member).start;
    let recorded_name = |member: &Member| &runs[member.run].profile.strings[function(member).name];
    // Functions that a rule has given one name are meant to add up.
    let is_comparable =
        |member: &Member| start(member).is_known() && recorded_name(member) == recorded_name(&namesakes[0]);
    // Debug info numbers Rust's closures, which pairs them across builds more surely than their order does.
    if !namesakes.iter().all(is_comparable) || is_rust_closure(recorded_name(&namesakes[0])) {
        return;
    }
    let in_runs: BTreeSet<_> = namesakes
        .iter()
        .map(|member| (member.run, start(member)))
        .collect();
    let distinct_runs: BTreeSet<_> = in_runs.iter().map(|&(run, _)| run).collect();
    if in_runs.len() == distinct_runs.len() {
        return;
    }
    let starts = PerSide::from_fn(|side| {
        let of_side = namesakes.iter().filter(|member| member.side == side);
        Vec::from_iter(of_side.map(start).collect::<BTreeSet<_>>())
    });
    let Some(places) = Places::of(&starts) else { return };
    for member in namesakes.iter_mut() {
        let place = places.text(member.side, start(member));
        let file = if member.variant.is_empty() {
            base_name(&member.file)
        } else {
            &member.variant
        };
        member.variant = format!("{file}:{place}");
        member.is_told_by_start = true;
    }
    namesakes.sort_by(|a, b| a.variant.cmp(&b.variant));
}

/// The starts by which the functions of both sides go.
struct Places<'a> {
    /// The starts of each side, in rising order.
    starts: &'a PerSide<Vec<Start>>,
    /// The starts of the side that has the most.
    leading: &'a [Start],
    /// Edits have moved the functions, so they pair by their order.
    have_moved: bool,
}

impl<'a> Places<'a> {
    fn of(starts: &'a PerSide<Vec<Start>>) -> Option<Self> {
        let PerSide { baseline, candidate } = starts;
        let leading = if baseline.len() > candidate.len() {
            baseline
        } else {
            candidate
        };
        let have_moved = starts
            .values()
            .flatten()
            .any(|start| leading.binary_search(start).is_err());
        (!have_moved || baseline.len() == candidate.len()).then_some(Self {
            starts,
            leading,
            have_moved,
        })
    }

    /// The line of the function that starts at `start` on `side`, and its column if another is on that line.
    fn text(&self, side: Side, start: Start) -> String {
        let order = if self.have_moved {
            &self.starts[side]
        } else {
            self.leading
        };
        let rank = order.partition_point(|&other| other < start);
        let Start { line, column } = self.leading[rank];
        let near = self.leading[rank.saturating_sub(1)..].iter().take(3);
        if near.filter(|other| other.line == line).count() > 1 {
            format!("{line}:{column}")
        } else {
            line.to_string()
        }
    }
}

//! Every way to read a tree whose blanks were collapsed, so that only its bars are left.
//!
//! A bar shows that an ancestor has a later sibling. Rows under the same bars make a *run*, in which
//! each row is the next sibling or the first child of the one before. A reading cuts the run into
//! *families* of siblings, each under the last row of the family before it.

use std::ops::Range;

use hashbrown::HashMap;

use super::counts::Counts;
use super::text::Thread;
use super::work::Work;
use crate::base::problem::Result;

/// Rows that their bars do not tell apart, so that each may be a child or a sibling of the one before.
pub struct Run {
    /// The row that the run stands under, or `None` for the thread itself.
    pub parent: Option<usize>,
    /// The thread's rows in this run. A *place* is an index into this list.
    pub rows: Vec<usize>,
    /// For each place, whether its children are in a run of their own, and a sibling follows it.
    pub open: Vec<bool>,
    /// The families that some possible reading has, sorted by start and then by end. Empty if the
    /// run has no possible reading.
    pub families: Vec<Family>,
}

/// Neighbouring rows of a run that could be all the children of one parent.
pub struct Family {
    pub places: Range<usize>,
    /// The family's counts add up to less than its parent's.
    pub leaves_self: bool,
}

pub fn runs(thread: &Thread, counts: &Counts, work: &mut Work) -> Result<Vec<Run>> {
    let mut runs = Vec::<Run>::new();
    // The runs that can still be continued, with their bars.
    let mut path = Vec::<(usize, usize)>::new();
    for (index, row) in thread.rows.iter().enumerate() {
        while path.len() > 1 && path[path.len() - 1].1 > row.bars {
            path.pop();
        }
        let run = match path.last_mut() {
            Some((run, bars)) if row.bars <= *bars => {
                *bars = row.bars;
                *run
            }
            outer => {
                let parent = outer.and_then(|(outer, _)| {
                    *runs[*outer].open.last_mut()? = true;
                    runs[*outer].rows.last().copied()
                });
                runs.push(Run {
                    parent,
                    rows: Vec::new(),
                    open: Vec::new(),
                    families: Vec::new(),
                });
                path.push((runs.len() - 1, row.bars));
                runs.len() - 1
            }
        };
        runs[run].rows.push(index);
        runs[run].open.push(false);
    }
    for run in &mut runs {
        run.families = run.possible_families(thread, counts, work)?;
    }
    Ok(runs)
}

impl Run {
    /// The parent of a family that starts at `place`.
    pub fn parent_at(&self, place: usize) -> Option<usize> {
        place
            .checked_sub(1)
            .map_or(self.parent, |before| Some(self.rows[before]))
    }

    fn possible_families(&self, thread: &Thread, counts: &Counts, work: &mut Work) -> Result<Vec<Family>> {
        let length = self.rows.len();
        let mut families = Vec::new();
        let mut reached = vec![false; length + 1];
        let earliest_starts = self.earliest_starts(thread, counts);
        reached[0] = true;
        for start in 0..length {
            if !reached[start] {
                continue;
            }
            let parent = self.parent_at(start);
            let mut sum = 0u64;
            for last in (start..length).take_while(|&last| earliest_starts[last] <= start) {
                let end = last + 1;
                let size = last + 1 - start;
                work.spend(size)?;
                sum = sum.saturating_add(counts.rows[self.rows[last]]);
                if !counts.fit(parent, size, sum) {
                    break;
                }
                let leaves_self = sum.saturating_add(counts.slack(size)) < counts.of(parent);
                if (end == length || !self.open[last]) && (parent.is_some() || !leaves_self) {
                    reached[end] = true;
                    families.push(Family {
                        places: start..end,
                        leaves_self,
                    });
                }
            }
        }
        let mut finishes = vec![false; length + 1];
        finishes[length] = true;
        for Family { places, .. } in families.iter().rev() {
            finishes[places.start] |= finishes[places.end];
        }
        families.retain(|family| finishes[family.places.end]);
        Ok(families)
    }

    /// For each place, how early its family can start: siblings are sorted, and differ in name.
    fn earliest_starts(&self, thread: &Thread, counts: &Counts) -> Vec<usize> {
        let names_are_sorted = !thread.header.is_unwindpmp && counts.are_exact();
        let hides_order =
            |cut: &str, other: &str| cut.strip_suffix("...").is_some_and(|cut| other.starts_with(cut));
        let can_follow = |before: usize, row: usize| {
            let first = thread.rows[before].name.as_str();
            let second = thread.rows[row].name.as_str();
            let in_order = !names_are_sorted
                || first > second
                || hides_order(first, second)
                || hides_order(second, first);
            counts.rows[before] > counts.rows[row] || (counts.rows[before] == counts.rows[row] && in_order)
        };
        let mut after_namesake = HashMap::new();
        let earliest = |(place, &row): (usize, &usize)| {
            let name = thread.rows[row].name.as_str();
            let after = after_namesake
                .insert(name, place + 1)
                .filter(|_| !name.ends_with("..."));
            if place > 0 && can_follow(self.rows[place - 1], row) {
                after.unwrap_or(0)
            } else {
                place
            }
        };
        self.rows.iter().enumerate().map(earliest).collect()
    }
}

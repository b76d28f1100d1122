//! Chooses among the possible readings of a collapsed tree, by what the rest of the file is sure of.

use hashbrown::HashSet;

use super::counts::{Counts, Parents};
use super::runs::{Family, Run, runs};
use super::text::Thread;
use super::work::Work;
use crate::base::problem::Result;

/// The likeliest reading of trees that have lost their blanks, and the lines that it is not sure of.
#[derive(Default)]
pub struct Rebuilt {
    /// The parents of the rows, for each thread.
    pub parents: Vec<Parents>,
    /// Lines that are a child of the one before in one reading and its sibling in another.
    pub ambiguous: Vec<u64>,
    /// The first line of each run that has no possible reading.
    pub impossible: Vec<u64>,
}

pub fn rebuild(threads: &[Thread], counts: &[Counts], work: &mut Work) -> Result<Rebuilt> {
    let mut rebuilt = Rebuilt::default();
    let mut evidence = Evidence::default();
    let mut all_runs = Vec::new();
    for (thread, counts) in threads.iter().zip(counts) {
        let runs = runs(thread, counts, work)?;
        evidence.collect(thread, counts, &runs, &mut rebuilt.ambiguous);
        all_runs.push(runs);
    }
    for ((thread, counts), runs) in threads.iter().zip(counts).zip(all_runs) {
        let mut parents = vec![None; thread.rows.len()];
        for run in runs {
            if run.families.is_empty() {
                rebuilt.impossible.push(thread.rows[run.rows[0]].line);
                fill_greedily(&run, counts, &mut parents);
            } else {
                evidence.choose(thread, &run, &mut parents);
            }
        }
        rebuilt.parents.push(parents);
    }
    rebuilt.ambiguous.sort_by(Ord::cmp);
    Ok(rebuilt)
}

/// What holds in every possible reading, by name.
#[derive(Default)]
struct Evidence<'a> {
    /// Pairs of a caller, or `None` for a thread, and its callee.
    calls: HashSet<(Option<&'a str>, &'a str)>,
    /// Functions that have samples of their own.
    resters: HashSet<&'a str>,
    /// The least share of a row with children. The children of smaller ones may have been pruned.
    floor: Option<u32>,
}

impl<'a> Evidence<'a> {
    fn collect(&mut self, thread: &'a Thread, counts: &Counts, runs: &[Run], ambiguous: &mut Vec<u64>) {
        let mut rests: Vec<_> = counts.rows.iter().map(|&count| count > 0).collect();
        for run in runs {
            // For each place, the first and the last start of a family that holds it.
            let mut starts = vec![None; run.rows.len()];
            for Family { places, leaves_self } in &run.families {
                for known in &mut starts[places.clone()] {
                    known.get_or_insert((places.start, 0)).1 = places.start;
                }
                if let Some(parent) = run.parent_at(places.start) {
                    rests[parent] &= leaves_self;
                }
            }
            for (place, (&row, starts)) in run.rows.iter().zip(starts).enumerate() {
                let Some((first, last)) = starts else {
                    rests[row] = false;
                    continue;
                };
                if first == last {
                    self.calls.insert(call(thread, run.parent_at(first), row));
                } else if last == place {
                    ambiguous.push(thread.rows[row].line);
                }
                if let Some(parent) = run.parent_at(place).filter(|_| first == place) {
                    let share = thread.rows[parent].share;
                    self.floor = Some(self.floor.map_or(share, |floor| floor.min(share)));
                }
            }
        }
        let resting = thread.rows.iter().zip(rests).filter(|(_, rests)| *rests);
        self.resters.extend(resting.map(|(row, _)| row.name.as_str()));
    }

    /// Takes the reading with the fewest surprises; of equal ones, that with the longer early families.
    fn choose(&self, thread: &Thread, run: &Run, parents: &mut Parents) {
        // For each place: the least cost of the rest of the run, and where its first family then ends.
        let mut best = vec![(u64::MAX, 0); run.rows.len()];
        best.push((0, 0));
        for family in run.families.iter().rev() {
            let cost = self.cost(thread, run, family) + best[family.places.end].0;
            if cost < best[family.places.start].0 {
                best[family.places.start] = (cost, family.places.end);
            }
        }
        let mut start = 0;
        while start < run.rows.len() {
            let end = best[start].1;
            run.rows[start..end]
                .iter()
                .for_each(|&row| parents[row] = run.parent_at(start));
            start = end;
        }
    }

    fn cost(&self, thread: &Thread, run: &Run, family: &Family) -> u64 {
        let never_rests = |row: usize| !self.resters.contains(thread.rows[row].name.as_str());
        let parent = run.parent_at(family.places.start);
        let cost_of_place = |place: usize| {
            let row = run.rows[place];
            let is_leaf = place + 1 < family.places.end && !run.open[place];
            let is_unpruned = self.floor.is_some_and(|floor| thread.rows[row].share >= floor);
            2 * u64::from(!self.calls.contains(&call(thread, parent, row)))
                + u64::from(is_leaf && is_unpruned && never_rests(row))
        };
        u64::from(family.leaves_self && parent.is_some_and(never_rests))
            + family.places.clone().map(cost_of_place).sum::<u64>()
    }
}

fn call(thread: &Thread, parent: Option<usize>, row: usize) -> (Option<&str>, &str) {
    (
        parent.map(|parent| thread.rows[parent].name.as_str()),
        &thread.rows[row].name,
    )
}

/// Finds parents for a run that somebody edited: a row is a sibling while there is room, and else a child.
fn fill_greedily(run: &Run, counts: &Counts, parents: &mut Parents) {
    let mut start = 0;
    let mut sum = 0u64;
    for (place, &row) in run.rows.iter().enumerate() {
        sum = sum.saturating_add(counts.rows[row]);
        if !counts.fit(run.parent_at(start), place + 1 - start, sum) {
            start = place;
            sum = counts.rows[row];
        }
        parents[row] = run.parent_at(start);
    }
}

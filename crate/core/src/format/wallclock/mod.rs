//! The call trees that gdbpmp, gdbprof and unwindpmp print.
//!
//! They hold percentages, so counts are exact only up to 10,000 samples a thread. They have no files
//! or lines, and do not mark what was pruned, inverted, or collapsed by a web page.

mod counts;
mod doubts;
mod rebuild;
mod runs;
mod sum;
#[cfg(test)]
mod tests;
mod text;
mod work;

use std::collections::BTreeSet;

use self::counts::{Counts, Parents};
use self::doubts::Doubts;
use self::sum::Sum;
use self::text::{Row, Thread};
use self::work::Work;
use super::{Input, no_samples};
use crate::base::problem::Result;
use crate::format::Detection;
use crate::input::{Head, Skipped};
use crate::profile::{Builder, Metric, Profile};

/// Judges whether `head` starts a tree that gdbpmp, gdbprof or unwindpmp printed.
pub fn detect(head: &Head) -> Detection {
    let is_data = |line: &[u8]| {
        memchr::memchr2(b'%', b'T', line).is_some()
            && matches!(
                text::classify(&text::printed(line)),
                text::Kind::Row { .. } | text::Kind::Header(text::Header { samples: Some(_), .. })
            )
    };
    let is_noise = |line: &[u8]| !matches!(text::classify(&text::printed(line)), text::Kind::Other);
    Detection::of(head.is_made_of(is_data), || {
        head.share_of(is_data, is_noise) >= 0.4
    })
}

/// Reads the printed trees of all threads, and works their counts out from the percentages.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    builder.profile.header.wall_clock = true;
    let mut skipped = Skipped::default();
    let mut reader = Reader::default();
    let understood = text::read_threads(input, &mut skipped, &mut builder, |threads, builder| {
        reader.add(threads, builder)
    })?;
    if understood == 0 {
        skipped.refuse_if_most(0, "part of a wallclock tree")?;
    }
    reader.doubts.report(&mut builder);
    reader.sum.add_to(&mut builder, &mut reader.work)?;
    if builder.profile.samples.is_empty() {
        return Err(no_samples());
    }
    skipped.report(understood, &mut builder);
    builder.finish()
}

/// What is kept from one batch of threads to the next.
#[derive(Default)]
struct Reader {
    sum: Sum,
    doubts: Doubts,
    work: Work,
    /// The shares in the threads whose headers give no count.
    uncounted_shares: BTreeSet<u32>,
    /// Some tree does not add up by its columns, so the columns of the later ones are not trusted either.
    is_collapsed: bool,
}

impl Reader {
    fn add(&mut self, threads: &[Thread], builder: &mut Builder) -> Result<()> {
        let counts = self.count(threads);
        let parents = self.find_parents(threads, &counts)?;
        for ((thread, counts), parents) in threads.iter().zip(counts).zip(parents) {
            let (own, missing) = counts.settle(&parents);
            self.doubts.note_missing(&thread.header, missing);
            self.sum.add(thread, &parents, &own, builder)?;
        }
        Ok(())
    }

    fn count(&mut self, threads: &[Thread]) -> Vec<Counts> {
        let uncounted = threads.iter().filter(|thread| thread.header.samples.is_none());
        let shares = uncounted.flat_map(|thread| &thread.rows).map(|row| row.share);
        let known = self.uncounted_shares.len();
        self.uncounted_shares.extend(shares);
        if self.uncounted_shares.len() > known {
            self.doubts.guessed_count = Some(counts::smallest_total(&self.uncounted_shares));
        }
        let guess = self.doubts.guessed_count;
        let counts: Vec<_> = threads
            .iter()
            .map(|thread| Counts::new(thread, thread.header.samples.or(guess).unwrap_or(0)))
            .collect();
        self.doubts.are_approximate |= !counts.iter().all(Counts::are_exact);
        counts
    }

    fn find_parents(&mut self, threads: &[Thread], counts: &[Counts]) -> Result<Vec<Parents>> {
        let by_columns: Vec<_> = threads
            .iter()
            .map(|thread| parents_by_column(&thread.rows))
            .collect();
        let mut trees = counts.iter().zip(&by_columns);
        self.is_collapsed |= !trees.all(|(counts, parents)| counts.all_fit(parents));
        if !self.is_collapsed {
            return Ok(by_columns);
        }
        let rebuilt = rebuild::rebuild(threads, counts, &mut self.work)?;
        self.doubts.ambiguous.extend(&rebuilt.ambiguous);
        self.doubts.impossible.extend(&rebuilt.impossible);
        Ok(rebuilt.parents)
    }
}

fn parents_by_column(rows: &[Row]) -> Parents {
    let mut path = Vec::<usize>::new();
    let parent = |(index, row): (usize, &Row)| {
        while path.pop_if(|above| rows[*above].column >= row.column).is_some() {}
        let parent = path.last().copied();
        path.push(index);
        parent
    };
    rows.iter().enumerate().map(parent).collect()
}

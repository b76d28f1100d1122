//! The call trees that gdbpmp, gdbprof and unwindpmp print.
//!
//! They hold percentages, so counts are exact only up to 10,000 samples a thread. They have no files
//! or lines, and do not mark what was pruned, inverted, or collapsed by a web page.

mod counts;
mod rebuild;
mod runs;
#[cfg(test)]
mod tests;
mod text;
mod work;

use self::counts::{Counts, EXACT_SAMPLES, Parents};
use self::text::{Row, Thread};
use self::work::Work;
use super::{Input, no_samples};
use crate::base::problem::{Kind, Problem, Result, plural};
use crate::format::Detection;
use crate::input::{Head, Skipped};
use crate::profile::{Builder, Metric, Profile};

const UNNAMED: &str = "???";
const ENTRY_POINTS: [&str; 7] = [
    "main",
    "_start",
    "start_thread",
    "clone",
    "clone3",
    "__clone",
    "__clone3",
];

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
    let mut work = Work::default();
    let (threads, understood) = text::read_threads(input, &mut skipped, &mut builder)?;
    if understood == 0 {
        skipped.refuse_if_most(0, "part of a wallclock tree")?;
    }
    let counts = count(&threads, &mut builder);
    let parents = find_parents(&threads, &counts, &mut work, &mut builder)?;
    let mut trees = Vec::new();
    for ((thread, counts), parents) in threads.iter().zip(counts).zip(parents) {
        let (own, missing) = counts.settle(&parents);
        trees.push(Tree {
            thread,
            parents,
            own,
            missing,
        });
    }
    report_missing(&trees, &mut builder);
    let inverted = trees.iter().map(Tree::evidence_of_inversion).sum::<i128>() > 0;
    if inverted {
        builder.notice(Problem::new(
            "the tree was printed inverted, so its stacks were reversed",
        ));
    }
    for tree in &trees {
        tree.add_to(&mut builder, inverted, &mut work)?;
    }
    if builder.profile.samples.is_empty() {
        return Err(no_samples());
    }
    skipped.report(understood, &mut builder);
    builder.finish()
}

fn count(threads: &[Thread], builder: &mut Builder) -> Vec<Counts> {
    let uncounted = threads.iter().filter(|thread| thread.header.samples.is_none());
    let shares: Vec<_> = uncounted
        .flat_map(|thread| &thread.rows)
        .map(|row| row.share)
        .collect();
    let guess = (!shares.is_empty()).then(|| counts::smallest_total(shares));
    if let Some(guess) = guess {
        let what =
            format!("the sample count is not given; {guess} a thread is the least that fits the percentages");
        builder.notice(Problem::new(what).remedy("The shares are right, but the true counts may be larger."));
    }
    let counts: Vec<_> = threads
        .iter()
        .map(|thread| Counts::new(thread, thread.header.samples.or(guess).unwrap_or(0)))
        .collect();
    if !counts.iter().all(Counts::are_exact) {
        builder.notice(Problem::new(format!(
            "counts are approximate: a percentage is exact only up to {EXACT_SAMPLES} samples a thread"
        )));
    }
    counts
}

fn find_parents(
    threads: &[Thread],
    counts: &[Counts],
    work: &mut Work,
    builder: &mut Builder,
) -> Result<Vec<Parents>> {
    let by_columns: Vec<_> = threads
        .iter()
        .map(|thread| parents_by_column(&thread.rows))
        .collect();
    if counts
        .iter()
        .zip(&by_columns)
        .all(|(counts, parents)| counts.all_fit(parents))
    {
        return Ok(by_columns);
    }
    let rebuilt = rebuild::rebuild(threads, counts, work)?;
    let mut notice = |what: String, lines: &[u64]| {
        let notice = Problem::new(what).examples(lines.iter().take(3).map(|line| format!("line {line}")));
        builder.notice(notice.remedy("For the exact tree, open the raw text with its blanks."));
    };
    if !rebuilt.ambiguous.is_empty() {
        let lines = plural(rebuilt.ambiguous.len(), "ambiguous line");
        let what = format!(
            "the tree has lost its blanks: {lines} could be a child or a sibling, and the likelier was taken"
        );
        notice(what, &rebuilt.ambiguous);
    }
    if !rebuilt.impossible.is_empty() {
        let places = plural(rebuilt.impossible.len(), "place");
        let what = format!(
            "the tree does not add up in {places}, as if edited or cut: there parents were guessed and counts capped"
        );
        notice(what, &rebuilt.impossible);
    }
    Ok(rebuilt.parents)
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

fn report_missing(trees: &[Tree], builder: &mut Builder) {
    let is_short = |tree: &&Tree| tree.missing > 0 && tree.thread.header.samples.is_some();
    let describe = |tree: &Tree| format!("{}: {}", tree.thread.header.label, plural(tree.missing, "sample"));
    let examples: Vec<_> = trees.iter().filter(is_short).take(3).map(describe).collect();
    if !examples.is_empty() {
        let kind = if trees.last().as_ref().is_some_and(is_short) {
            Kind::Truncated
        } else {
            Kind::Invalid
        };
        let notice = Problem::new("the tree is truncated: some samples that a header counts are on no line");
        builder.notice(
            notice
                .of_kind(kind)
                .examples(examples)
                .remedy("Copy the whole output."),
        );
    }
}

struct Tree<'a> {
    thread: &'a Thread,
    parents: Parents,
    /// Each row's self count.
    own: Vec<u64>,
    /// Samples of the thread that no row has.
    missing: u64,
}

impl Tree<'_> {
    /// The samples whose stacks end in an entry point, less those whose stacks begin in one.
    fn evidence_of_inversion(&self) -> i128 {
        // For each row, whether the first and the last name on the way to it are entry points.
        let mut ends = Vec::<Option<(bool, bool)>>::new();
        for (row, parent) in self.thread.rows.iter().zip(&self.parents) {
            let above = parent.and_then(|parent| ends[parent]);
            let is_entry = ENTRY_POINTS.contains(&row.name.as_str());
            let own = (above.map_or(is_entry, |(first, _)| first), is_entry);
            ends.push(if row.name == UNNAMED { above } else { Some(own) });
        }
        let vote = |(first, last): (bool, bool)| i128::from(last) - i128::from(first);
        ends.iter()
            .zip(&self.own)
            .map(|(ends, &own)| ends.map_or(0, vote) * i128::from(own))
            .sum()
    }

    fn add_to(&self, builder: &mut Builder, inverted: bool, work: &mut Work) -> Result<()> {
        let Thread { header, rows } = self.thread;
        if self.own.iter().all(|&own| own == 0) {
            return Ok(());
        }
        let context = builder.thread(&header.label);
        let frame =
            |row: &Row| builder.named_frame(if row.name.is_empty() { UNNAMED } else { &row.name }.as_bytes());
        let frames: Vec<_> = rows.iter().map(frame).collect();
        let mut stacks = Vec::new();
        for (row, &parent) in self.parents.iter().enumerate() {
            let mut stack = None;
            if !inverted {
                stack = Some(builder.push(parent.and_then(|parent| stacks[parent]), frames[row]));
                stacks.push(stack);
            } else if self.own[row] > 0 {
                let is_extra = !header.is_unwindpmp && rows[row].name == UNNAMED;
                let outermost = parent.filter(|_| is_extra).unwrap_or(row);
                for row in std::iter::successors(Some(outermost), |&row| self.parents[row]) {
                    work.spend(1)?;
                    stack = Some(builder.push(stack, frames[row]));
                }
            }
            if let Some(stack) = stack.filter(|_| self.own[row] > 0) {
                builder.add_sample(stack, context, &[self.own[row] as i64])?;
            }
        }
        Ok(())
    }
}

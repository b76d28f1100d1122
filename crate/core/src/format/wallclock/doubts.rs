//! What had to be guessed or was missing in the trees of a file, for its notices.

use super::counts::EXACT_SAMPLES;
use super::text::Header;
use crate::base::problem::{Kind, Problem, plural};
use crate::profile::Builder;

const EXAMPLES: usize = 3;

/// The doubts about all threads so far.
#[derive(Default)]
pub struct Doubts {
    /// The count that is taken for a thread whose header gives none.
    pub guessed_count: Option<u64>,
    pub are_approximate: bool,
    /// Lines that are a child of the one before in one reading and its sibling in another.
    pub ambiguous: Lines,
    /// Lines from which on a tree has no possible reading.
    pub impossible: Lines,
    /// The first threads that count more samples than their rows have.
    short_threads: Vec<String>,
    is_last_thread_short: bool,
}

/// A number of lines, and the first of them.
#[derive(Default)]
pub struct Lines {
    count: usize,
    first: Vec<u64>,
}

impl Lines {
    pub fn extend(&mut self, lines: &[u64]) {
        self.count += lines.len();
        self.first.extend(lines.iter().take(EXAMPLES - self.first.len()));
    }

    fn notice(&self, what: String) -> Problem {
        Problem::new(what)
            .examples(self.first.iter().map(|line| format!("line {line}")))
            .remedy("For the exact tree, open the raw text with its blanks.")
    }
}

impl Doubts {
    /// Notes that `missing` samples of the next thread are on no row.
    pub fn note_missing(&mut self, header: &Header, missing: u64) {
        self.is_last_thread_short = missing > 0 && header.samples.is_some();
        if self.is_last_thread_short && self.short_threads.len() < EXAMPLES {
            self.short_threads
                .push(format!("{}: {}", header.label, plural(missing, "sample")));
        }
    }

    /// Gives the profile a notice for each kind of doubt.
    pub fn report(self, builder: &mut Builder) {
        if let Some(guess) = self.guessed_count {
            let what = format!(
                "the sample count is not given; {guess} a thread is the least that fits the percentages"
            );
            builder.notice(
                Problem::new(what).remedy("The shares are right, but the true counts may be larger."),
            );
        }
        if self.are_approximate {
            builder.notice(Problem::new(format!(
                "counts are approximate: a percentage is exact only up to {EXACT_SAMPLES} samples a thread"
            )));
        }
        if self.ambiguous.count > 0 {
            let lines = plural(self.ambiguous.count, "ambiguous line");
            builder.notice(self.ambiguous.notice(format!(
                "the tree has lost its blanks: {lines} could be a child or a sibling, and the likelier was taken"
            )));
        }
        if self.impossible.count > 0 {
            let places = plural(self.impossible.count, "place");
            builder.notice(self.impossible.notice(format!(
                "the tree does not add up in {places}, as if edited or cut: there parents were guessed and counts capped"
            )));
        }
        if !self.short_threads.is_empty() {
            let kind = if self.is_last_thread_short {
                Kind::Truncated
            } else {
                Kind::Invalid
            };
            let notice =
                Problem::new("the tree is truncated: some samples that a header counts are on no line");
            builder.notice(
                notice
                    .of_kind(kind)
                    .examples(self.short_threads)
                    .remedy("Copy the whole output."),
            );
        }
    }
}

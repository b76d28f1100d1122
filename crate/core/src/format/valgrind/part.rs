//! One dump or run within a file, and how to tell that it is whole.

use crate::base::problem::{Kind, Place, Problem};

/// The program that a file's `creator:` line names.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Creator {
    #[default]
    Unnamed,
    /// Callgrind, or profscope, which closes its parts in the same way.
    Callgrind,
    Xdebug,
    Other,
}

impl Creator {
    pub fn named(name: &str) -> Self {
        match name.split([' ', '-']).next() {
            Some("callgrind" | "profscope") => Self::Callgrind,
            Some("xdebug") => Self::Xdebug,
            _ => Self::Other,
        }
    }
}

/// The counts of a `summary:` or `totals:` line.
pub struct Stated {
    pub line: u64,
    pub counts: Vec<i64>,
}

/// What has been seen so far of one part of a file.
#[derive(Default)]
pub struct Part {
    pub has_body: bool,
    /// The part's last line was the one that ends it, so a row that follows is not its own.
    pub is_closed: bool,
    pub summary: Option<Stated>,
    pub totals: Option<Stated>,
}

/// The header line that shows a part to be whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    /// Cachegrind's `summary:`, which is the sum of the rows.
    Summary,
    /// Xdebug's `summary:`, which measures something else.
    OtherSummary,
    Totals,
    NotRequired,
}

impl Part {
    /// The key of the closing line, if that has not come yet.
    pub fn awaits(&self, closing: Closing) -> Option<&'static str> {
        match closing {
            Closing::Summary | Closing::OtherSummary if self.summary.is_none() => Some("summary:"),
            Closing::Totals if self.totals.is_none() => Some("totals:"),
            _ => None,
        }
    }

    /// A notice, if the sums that it states are not `sums`, which its rows came to.
    pub fn wrong_summary(&self, closing: Closing, sums: &[i64], events: &[String]) -> Option<Problem> {
        let stated = if closing == Closing::Summary {
            &self.summary
        } else {
            &self.totals
        }
        .as_ref()?;
        let index = sums
            .iter()
            .zip(&stated.counts)
            .position(|(sum, stated)| sum != stated)?;
        let event = &events[index];
        let said = stated.counts[index];
        let sum = sums[index];
        let what = format!("the summary gives {said} for {event}, but the rows add up to {sum}");
        Some(Problem::new(what).at(Place::Line(stated.line)))
    }
}

pub fn truncated(sign: &str) -> Problem {
    Problem::new(format!(
        "the file is truncated: {sign}, so costs may be missing too"
    ))
    .of_kind(Kind::Truncated)
    .remedy("Let the program exit by itself, and copy the file once it has been written.")
}

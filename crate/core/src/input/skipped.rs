//! Lines that a reader did not understand. A few are a notice; most of the file is a refusal.

use super::lines::Line;
use crate::base::need::Need;
use crate::base::problem::{Kind, Problem, Result, plural};
use crate::profile::Builder;

const EXAMPLES: usize = 3;

/// A count of the lines that a reader did not understand, with the first few as examples.
#[derive(Default)]
pub struct Skipped {
    count: u64,
    examples: Vec<String>,
}

impl Skipped {
    /// Counts `line` as not understood.
    pub fn add(&mut self, line: &Line) {
        self.count += 1;
        if self.examples.len() < EXAMPLES {
            self.examples
                .push(format!("line {}: {}", line.number, line.excerpt()));
        }
    }

    /// Whether no line has been skipped so far.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Refuses the file if more lines were skipped than `understood`. This is for formats with no
    /// signature, where a few readable lines prove nothing.
    pub fn refuse_if_most(&self, understood: u64, format: &str) -> Result<()> {
        if self.count <= understood {
            return Ok(());
        }
        let what = format!(
            "{} of {} are not {format}",
            self.count,
            plural(self.count + understood, "line")
        );
        Err(Problem::new(what)
            .of_kind(Kind::Unknown)
            .examples(self.examples.clone())
            .remedy("If this is a profile, remove the other text, or name its format.")
            .needing(Need::Format))
    }

    /// Adds a notice of the skipped lines, if there are any, and of how many were `understood`.
    pub fn report(self, understood: u64, builder: &mut Builder) {
        if self.count > 0 {
            let what = format!(
                "{} of {} skipped",
                self.count,
                plural(self.count + understood, "line")
            );
            builder.notice(Problem::new(what).examples(self.examples));
        }
    }
}

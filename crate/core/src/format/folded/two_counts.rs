//! Tells a differential file, whose lines have two counts, from one whose names end in numbers.

use hashbrown::HashSet;

use super::line::split_count;
use super::stacks::Stacks;
use crate::base::problem::Result;
use crate::input::decimal::Decimal;
use crate::profile::{Metric, StackId};

/// The lines so far, while each has ended in two numbers. The first may be a count or the end of a name.
#[derive(Default)]
pub struct Undecided {
    lines: Vec<TwoCounts>,
    /// The stacks that the lines have if both numbers are counts.
    stacks: HashSet<(Option<StackId>, Box<[u8]>)>,
}

impl Undecided {
    /// Keeps a line if it may have two counts. A file of such lines has each stack once.
    pub fn accepts(&mut self, callers: Option<StackId>, leaf: &[u8], after: Decimal) -> bool {
        let Some((name, before)) = split_count(leaf) else {
            return false;
        };
        let is_new = self.stacks.insert((callers, name.into()));
        self.lines.extend(is_new.then(|| TwoCounts {
            callers,
            leaf: leaf.into(),
            name_length: name.len(),
            before,
            after,
        }));
        is_new
    }

    /// Whether any line has more than the two counts of idle time.
    pub fn has_a_stack(&self) -> bool {
        self.lines
            .iter()
            .any(|line| line.callers.is_some() || line.name_length > 0)
    }

    /// Adds the lines with their first number as the end of a name.
    pub fn add_with_one_count(self, stacks: &mut Stacks) -> Result<()> {
        self.lines
            .iter()
            .try_for_each(|line| stacks.add(line.callers, &line.leaf, &[line.after]))
    }

    /// Adds the lines with their numbers as the metrics `before` and `after`.
    pub fn add_with_two_counts(self, stacks: &mut Stacks) -> Result<()> {
        let builder = &mut stacks.builder;
        builder.profile.metrics[0].name = "before".into();
        builder.profile.default_metric = builder.add_metric(Metric {
            name: "after".into(),
            ..Metric::samples()
        })?;
        self.lines.iter().try_for_each(|line| {
            stacks.add(
                line.callers,
                &line.leaf[..line.name_length],
                &[line.before, line.after],
            )
        })
    }
}

/// A line that ends in two numbers.
struct TwoCounts {
    callers: Option<StackId>,
    /// The last name with the first number still on it.
    leaf: Box<[u8]>,
    name_length: usize,
    before: Decimal,
    after: Decimal,
}

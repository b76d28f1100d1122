//! What becomes of the runs as they are read.

use profscope_core::internal::profile::Profile;
use profscope_core::internal::workspace::api::{Rule, Side};
use profscope_core::internal::workspace::{Merge, Workspace};

use crate::failure::Result;

#[derive(Clone)]
pub enum Sums {
    /// Each side is added up, for looking at.
    OfEachSide,
    /// All is added up, for `merge`.
    Merge(Vec<Rule>),
    /// The baseline is taken from the rest, for `diff`.
    Difference(Vec<Rule>),
}

/// Adds up runs as they come, so that none has to be kept.
pub struct Adder<'a> {
    sums: &'a Sums,
    parts: Vec<Part>,
}

struct Part {
    side: Side,
    /// That of its first run: binaries and sources are matched by their nearness to it.
    path: String,
    merge: Merge,
}

impl<'a> Adder<'a> {
    pub fn new(sums: &'a Sums) -> Self {
        Self { sums, parts: Vec::new() }
    }

    pub fn add(&mut self, side: Side, path: &str, profile: Profile) -> Result<()> {
        let (part_side, role) = match self.sums {
            Sums::OfEachSide => (side, Side::Candidate),
            Sums::Merge(_) | Sums::Difference(_) => (Side::Candidate, side),
        };
        let index = self.parts.iter().position(|part| part.side == part_side).unwrap_or(self.parts.len());
        if index == self.parts.len() {
            let merge = match self.sums {
                Sums::OfEachSide => Merge::viewing(),
                Sums::Merge(rules) => Merge::new(rules)?,
                Sums::Difference(rules) => Merge::difference(rules)?,
            };
            self.parts.push(Part { side: part_side, path: path.into(), merge });
        }
        Ok(self.parts[index].merge.add(role, path, profile)?)
    }

    /// Puts each sum on the shelf, as one run.
    pub fn finish(self, workspace: &mut Workspace) -> Result<()> {
        for Part { side, path, merge } in self.parts {
            workspace.add_resolved(side, &path, merge.finish()?);
        }
        Ok(())
    }
}

//! What becomes of the runs as they are read.

use profscope_core::front_end::{Merge, Metric, Profile, Rule, Side, TakenRun, Workspace, counterpart};

use crate::failure::Result;

/// How runs are added up while they are read.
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
    /// Those that all its runs have.
    metrics: Vec<Metric>,
    runs: usize,
    has_named_run: bool,
}

impl Part {
    fn shares_a_metric_with(&self, profile: &Profile) -> bool {
        self.metrics
            .iter()
            .any(|metric| counterpart(metric, profile).is_some())
    }
}

impl<'a> Adder<'a> {
    pub fn new(sums: &'a Sums) -> Self {
        Self {
            sums,
            parts: Vec::new(),
        }
    }

    pub fn add(&mut self, run: TakenRun) -> Result<()> {
        let TakenRun {
            side,
            path,
            profile,
            is_named,
        } = run;
        let (part_side, role) = match self.sums {
            Sums::OfEachSide => (side, Side::Candidate),
            Sums::Merge(_) | Sums::Difference(_) => (Side::Candidate, side),
        };
        // For looking at, the profiles of a folder that measure different things are added up apart.
        let may_stay_apart = !is_named && matches!(self.sums, Sums::OfEachSide);
        let takes_it =
            |part: &Part| part.side == part_side && (!may_stay_apart || part.shares_a_metric_with(&profile));
        let index = self.parts.iter().position(takes_it).unwrap_or(self.parts.len());
        if index == self.parts.len() {
            let merge = match self.sums {
                Sums::OfEachSide => Merge::viewing(),
                Sums::Merge(rules) => Merge::new(rules)?,
                Sums::Difference(rules) => Merge::difference(rules)?,
            };
            let metrics = profile.metrics.clone();
            self.parts.push(Part {
                side: part_side,
                path: path.clone(),
                merge,
                metrics,
                runs: 0,
                has_named_run: false,
            });
        }
        let part = &mut self.parts[index];
        part.metrics
            .retain(|metric| counterpart(metric, &profile).is_some());
        part.runs += 1;
        part.has_named_run |= is_named;
        Ok(part.merge.add(role, &path, profile)?)
    }

    /// Puts each sum on the shelf, as one run.
    pub fn finish(self, workspace: &mut Workspace) -> Result<()> {
        for Part {
            side,
            path,
            merge,
            runs,
            has_named_run,
            ..
        } in self.parts
        {
            workspace.add_sum(
                TakenRun {
                    side,
                    path,
                    profile: merge.finish()?,
                    is_named: has_named_run,
                },
                // A difference is no sum of its runs.
                if matches!(self.sums, Sums::Difference(_)) {
                    1
                } else {
                    runs
                },
            );
        }
        Ok(())
    }
}

//! Costs by source line.

use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::files::{FileId, Files, file_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::index::StackNode;
use crate::analysis::stacks::measurement::{MeasuredRun, Measurement};
use crate::analysis::terms::Side;
use crate::base::problem::Result;
use crate::profile::{Frame, Id, Profile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub side: Side,
    pub entry: PairedId,
    pub file: FileId,
    /// 0 for cost that has no line.
    pub number: u32,
}

/// Self and total costs.
pub struct Tallies<K> {
    pub own: Tally<K>,
    pub total: Tally<K>,
}

impl<K: Id> Tallies<K> {
    /// Has `add_run` add each run in turn.
    pub fn of(
        measurement: &Measurement,
        mut add_run: impl FnMut(&MeasuredRun, &mut Self) -> Result<()>,
    ) -> Result<Self> {
        let mut tallies = Self { own: Tally::new(&measurement.sides), total: Tally::new(&measurement.sides) };
        for run in &measurement.runs {
            add_run(run, &mut tallies)?;
            tallies.own.end_run()?;
            tallies.total.end_run()?;
        }
        Ok(tallies)
    }

    /// Adds the run's stacks under `key`, counting each once in a total.
    pub fn add_stacks(&mut self, run: &MeasuredRun, key: impl FnMut(&StackNode) -> Option<K>) {
        run.weighted.scan(key, |key, step, is_outermost| {
            self.own.add(key, step.own);
            self.total.add(key, if is_outermost { step.total } else { 0 });
        });
    }
}

/// Whether the lines of `profile` lie in breakdowns and call sites, not on the frames of stacks.
pub fn is_flat(profile: &Profile) -> bool {
    profile.is_call_graph() || (!profile.breakdowns.is_empty() && !profile.has_stacks())
}

/// The lines of one run, of the function `only` or of all.
pub struct RunLines<'a> {
    pub measurement: &'a Measurement,
    pub run: &'a MeasuredRun,
    pub files: &'a Files,
    pub only: Option<PairedId>,
}

impl RunLines<'_> {
    fn line(&self, frame: &Frame) -> Option<Line> {
        let entry = self.measurement.entry_of(self.run)[frame.function];
        self.only.is_none_or(|only| only == entry).then(|| {
            let file = self.files.id(self.run.index, file_of(self.measurement.profile(self.run), frame));
            Line { side: self.run.weight.side, entry, file, number: frame.line }
        })
    }

    /// Adds the self and total cost of each line under the key that `key` gives it.
    pub fn add_to<K: Id>(&self, tallies: &mut Tallies<K>, mut key: impl FnMut(Line) -> K) -> Result<()> {
        let (run, profile) = (self.run, self.measurement.profile(self.run));
        if !is_flat(profile) {
            tallies.add_stacks(run, |step| self.line(&profile.frames[step.frame]).map(&mut key));
            return Ok(());
        }
        for (sample, _) in run.weighted.kept.iter().filter(|(_, kept)| **kept) {
            let Some(line) = self.line(&profile.frames[profile.leaf(sample)]) else { continue };
            profile.for_each_position(sample, |position, costs| {
                let (key, cost) = (
                    key(Line { number: position.line, ..line }),
                    costs[run.metric].saturating_mul(run.factor),
                );
                tallies.own.add(key, cost);
                tallies.total.add(key, cost);
                Ok(())
            })?;
        }
        self.measured_calls(|line, _, cost| tallies.total.add(key(line), cost));
        Ok(())
    }

    /// Adds the cost of what each line calls, or has inlined, under the key that `key` gives the pair.
    pub fn add_callees_to<K: Id>(&self, tally: &mut Tally<K>, mut key: impl FnMut(Line, PairedId) -> K) {
        let (weighted, profile) = (&self.run.weighted, self.measurement.profile(self.run));
        if is_flat(profile) {
            return self.measured_calls(|line, callee, cost| tally.add(key(line, callee), cost));
        }
        weighted.scan(
            |step| Some(key(self.line(&profile.frames[weighted.caller(step)?.frame])?, step.entry)),
            |key, step, is_outermost| tally.add(key, if is_outermost { step.total } else { 0 }),
        );
    }

    /// The calls of a call graph that leave their caller's cycle.
    fn measured_calls(&self, mut each: impl FnMut(Line, PairedId, i64)) {
        let (run, profile) = (self.run, self.measurement.profile(self.run));
        let Some(graph) = &run.weighted.graph else { return };
        for (id, call) in profile.calls.iter().filter(|(_, call)| run.contexts[call.context]) {
            let callee = self.measurement.entry_of(run)[call.callee];
            if let Some(line) =
                self.line(&profile.frames[call.site]).filter(|line| !graph.is_recursive(line.entry, callee))
            {
                each(line, callee, profile.call_costs.of(run.metric)[id].saturating_mul(run.factor));
            }
        }
    }
}

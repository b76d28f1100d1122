//! Costs by source line.

use super::tallies::Tallies;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::files::{FileId, Files};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::{Layer, Measurement};
use crate::analysis::stacks::node_costs::Visit;
use crate::analysis::stacks::self_costs::MeasuredRun;
use crate::analysis::stacks::tree::{NodeId, SiteId};
use crate::base::problem::Result;
use crate::profile::{Column, FrameId, Id};
use crate::workspace::Side;

/// A line of a function, as one side numbers it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub side: Side,
    pub function: PairedId,
    pub file: FileId,
    /// It is 0 for cost that has no line.
    pub number: u32,
}

/// Adds up the lines of the function `only`, or of all. `files` must have theirs.
pub struct Lines<'a> {
    pub measurement: &'a Measurement,
    pub files: &'a Files,
    pub only: Option<PairedId>,
}

impl Lines<'_> {
    /// The self and total cost of each line, under the key that `key` gives it.
    pub fn costs<K: Id>(&self, mut key: impl FnMut(Line) -> K) -> Result<Tallies<K>> {
        let tree = self.measurement.tree();
        let mut known = Column::<SiteId, Option<K>>::default();
        Tallies::of(self.measurement, |layer, costs| {
            if let Some(run) = &layer.flat_run {
                return self.add_flat_run(run, costs, &mut key);
            }
            let mut of_site = |id: SiteId| {
                let site = &tree.sites[id];
                Some(
                    *known
                        .reach(id)
                        .get_or_insert_with(|| key(self.line(site.run, site.frame))),
                )
            };
            let add = |key, visit| costs.add(key, visit);
            match self.only {
                Some(only) => {
                    let nodes = tree.nodes_of(only).iter().copied();
                    layer
                        .costs
                        .scan_some(tree, nodes, |node| of_site(tree.nodes[node].site), add);
                }
                None => layer.costs.scan(tree, |node| of_site(node.site), add),
            }
            Ok(())
        })
    }

    /// The cost of what each line of `function` calls or has inlined, under the key that `key` gives the pair.
    pub fn callees<K: Id>(
        &self,
        function: PairedId,
        mut key: impl FnMut(Line, PairedId) -> K,
    ) -> Result<Tally<K>> {
        let tree = self.measurement.tree();
        let mut nodes: Vec<_> = tree
            .nodes_of(function)
            .iter()
            .flat_map(|&node| tree.children(node))
            .collect();
        nodes.sort_unstable();
        let mut tally = Tally::new(&self.measurement.sides);
        for Layer {
            weight,
            costs,
            flat_run,
            ..
        } in self.measurement.layers_and_variances()
        {
            tally.start_run(*weight);
            match flat_run {
                Some(run) => {
                    self.measured_calls(run, |line, callee, cost| tally.add(key(line, callee), cost))
                }
                None => {
                    let of_call = |node: NodeId| {
                        let site = tree.site(tree.nodes[node].parent?);
                        Some(key(self.line(site.run, site.frame), tree.nodes[node].function))
                    };
                    costs.scan_some(tree, nodes.iter().copied(), of_call, |key, visit| {
                        tally.add(key, visit.total)
                    });
                }
            }
            tally.end_run()?;
        }
        Ok(tally)
    }

    fn line(&self, run: usize, frame: FrameId) -> Line {
        let functions = self.measurement.functions();
        let profile = &functions.runs[run].profile;
        let frame = &profile.frames[frame];
        Line {
            side: functions.runs[run].side,
            function: functions.of_run[run][frame.function],
            file: self.files.id(run, profile.file_of(frame)),
            number: frame.line,
        }
    }

    fn wanted_line(&self, run: &MeasuredRun, frame: FrameId) -> Option<Line> {
        let function = self.measurement.profile(run).frames[frame].function;
        let paired = self.measurement.functions().of_run[run.costs.run][function];
        self.only
            .is_none_or(|only| only == paired)
            .then(|| self.line(run.costs.run, frame))
    }

    fn add_flat_run<K: Id>(
        &self,
        run: &MeasuredRun,
        costs: &mut Tallies<K>,
        mut key: impl FnMut(Line) -> K,
    ) -> Result<()> {
        let profile = self.measurement.profile(run);
        let mut is_met = Column::<PairedId, bool>::default();
        for sample in self.measurement.kept_samples(run) {
            let Some(line) = self.wanted_line(run, profile.leaf(sample)) else {
                continue;
            };
            // A profile that states totals has one line for a function, which so gets all of its total.
            if let Some(graph) = run
                .graph
                .as_ref()
                .filter(|it| it.stated_total(line.function).is_some())
                && !std::mem::replace(is_met.reach(line.function), true)
            {
                costs
                    .total
                    .add(key(line), graph.stated_in_recursion(line.function));
            }
            profile.for_each_position(sample, |position, row| {
                let cost = row[run.costs.column].saturating_mul(run.costs.factor);
                costs.add(
                    key(Line {
                        number: position.line,
                        ..line
                    }),
                    Visit {
                        own: cost,
                        total: cost,
                    },
                );
                Ok(())
            })?;
        }
        self.measured_calls(run, |line, _, cost| costs.total.add(key(line), cost));
        Ok(())
    }

    /// Calls `each` with the line, callee and cost of the calls of a call graph that leave their caller's cycle.
    fn measured_calls(&self, run: &MeasuredRun, mut each: impl FnMut(Line, PairedId, i64)) {
        let Some(graph) = &run.graph else { return };
        let profile = self.measurement.profile(run);
        for (id, call) in profile
            .calls
            .iter()
            .filter(|(_, call)| run.costs.contexts[call.context])
        {
            let callee = self.measurement.functions().of_run[run.costs.run][call.callee];
            if let Some(line) = self.wanted_line(run, call.site)
                && !graph.is_recursive(line.function, callee)
            {
                each(
                    line,
                    callee,
                    profile.call_costs.of(run.costs.column)[id].saturating_mul(run.costs.factor),
                );
            }
        }
    }
}

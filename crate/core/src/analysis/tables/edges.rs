//! Who calls whom, and at what cost.

use hashbrown::HashMap;

use crate::analysis::costs::sides::Sides;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::call_graph::Edge;
use crate::analysis::stacks::index::{StackIndex, StackNodeId};
use crate::analysis::stacks::measurement::Measurement;
use crate::base::problem::Result;
use crate::profile::{Column, Id, Lookup, id};

id!(EdgeId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair {
    pub caller: PairedId,
    pub callee: PairedId,
}

/// Which calls to look at: all of them would be as many as the stacks.
#[derive(Clone)]
pub struct Near {
    into: Vec<PairedId>,
    out_of: Option<PairedId>,
}

impl Near {
    pub fn callers_of(entries: &[PairedId]) -> Self {
        Self { into: entries.into(), out_of: None }
    }

    pub fn callees_of(entry: PairedId) -> Self {
        Self { into: Vec::new(), out_of: Some(entry) }
    }

    pub fn both_sides_of(entry: PairedId) -> Self {
        Self { into: vec![entry], out_of: Some(entry) }
    }

    fn has(&self, pair: Pair) -> bool {
        self.out_of == Some(pair.caller) || self.into.contains(&pair.callee)
    }

    /// The steps at which those calls arrive, in order.
    fn steps(&self, weighted: &StackIndex) -> Vec<StackNodeId> {
        let callers = self.out_of.iter().flat_map(|&entry| weighted.steps_of(entry));
        let mut steps: Vec<_> = callers.flat_map(|&caller| weighted.children(Some(caller))).collect();
        self.into.iter().for_each(|&entry| steps.extend(weighted.steps_of(entry)));
        steps.sort_by_key(|step| step.index());
        steps.dedup();
        steps
    }
}

pub struct Edges {
    pub pairs: Column<EdgeId, Pair>,
    /// A stack that holds a pair several times counts once.
    pub costs: Tally<EdgeId>,
    pub counts: Tally<EdgeId>,
    /// Its measured cost holds the same work several times over.
    pub recursive: Column<EdgeId, bool>,
}

impl Edges {
    /// The edges `near` that `wanted` accepts. Calls are counted over `count_sides`.
    pub fn new(
        measurement: &Measurement,
        count_sides: &Sides,
        near: Near,
        wanted: impl Fn(Pair) -> bool,
    ) -> Result<Self> {
        let (mut pairs, mut lookup, mut recursive) =
            (Column::default(), Lookup::default(), Column::default());
        let (mut costs, mut counts) = (Tally::new(&measurement.sides), Tally::new(count_sides));
        for run in &measurement.runs {
            let mut edge = |caller, callee| {
                let pair = Pair { caller, callee };
                wanted(pair).then(|| lookup.intern(&mut pairs, pair))
            };
            match measurement.graph(run) {
                Some(graph) => {
                    let calls = if near.into.is_empty() {
                        near.out_of.map(|entry| graph.calls_of(entry))
                    } else {
                        None
                    };
                    let is_near = |call: &&Edge| near.has(Pair { caller: call.caller, callee: call.callee });
                    for call in calls.unwrap_or(&graph.edges).iter().filter(is_near) {
                        let Some(edge) = edge(call.caller, call.callee) else { continue };
                        costs.add(edge, call.cost);
                        counts.add(edge, call.count);
                        *recursive.reach(edge) |= graph.is_recursive(call.caller, call.callee);
                    }
                }
                None => run.weighted.scan_some(
                    near.steps(&run.weighted),
                    |step| edge(run.weighted.caller(step)?.entry, step.entry),
                    |edge, step, is_outermost| costs.add(edge, if is_outermost { step.total } else { 0 }),
                ),
            }
            costs.end_run()?;
            counts.end_run()?;
        }
        Ok(Self { pairs, costs, counts, recursive })
    }

    pub fn is_recursive(&self, edge: EdgeId) -> bool {
        self.recursive.get(edge) == Some(&true)
    }
}

/// For each pair `near`, the call site with most cost: its file and line.
/// In a comparison that is the candidate's, where it has the call.
pub fn heaviest_sites(measurement: &Measurement, near: Near) -> HashMap<Pair, (&str, u32)> {
    let mut weights = HashMap::<(Pair, usize, &str, u32), i128>::new();
    for run in &measurement.runs {
        let (profile, entry_of) = (measurement.profile(run), measurement.entry_of(run));
        let mut add = |site, callee, cost: i64| {
            let site = &profile.frames[site];
            let pair = Pair { caller: entry_of[site.function], callee };
            if site.line > 0 && near.has(pair) {
                let place = (pair, run.weight.side.index(), &profile.strings[site.file], site.line);
                *weights.entry(place).or_default() += i128::from(cost).abs();
            }
        };
        if profile.is_call_graph() {
            profile.calls.iter().for_each(|(id, call)| {
                add(call.site, entry_of[call.callee], profile.call_costs.of(run.metric)[id])
            });
        } else {
            for step in near.steps(&run.weighted).into_iter().map(|step| &run.weighted.steps[step]) {
                run.weighted
                    .caller(step)
                    .into_iter()
                    .for_each(|caller| add(caller.frame, step.entry, step.total));
            }
        }
    }
    let mut sites: Vec<_> = weights.into_iter().collect();
    sites.sort_by_key(|&((_, side, file, line), weight)| (side, weight, file, line));
    sites.into_iter().map(|((pair, _, file, line), _)| (pair, (file, line))).collect()
}

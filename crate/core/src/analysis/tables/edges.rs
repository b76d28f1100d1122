//! Who calls whom, and at what cost.

use hashbrown::HashMap;

use crate::analysis::costs::cost::RunWeight;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::call_graph::{CallGraph, Edge};
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::stacks::tree::{NodeId, StackTree};
use crate::base::problem::Result;
use crate::profile::{Column, FrameId, Lookup, id};
use crate::workspace::Side;

id!(
    /// A row of [`Edges`].
    EdgeId
);

/// A function, and one that it calls.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair {
    pub caller: PairedId,
    pub callee: PairedId,
}

/// Which calls to look at: all of them would be as many as the stacks.
pub struct Near {
    into: Vec<PairedId>,
    out_of: Option<PairedId>,
}

impl Near {
    pub fn callers_of(functions: &[PairedId]) -> Self {
        Self {
            into: functions.into(),
            out_of: None,
        }
    }

    pub fn callees_of(function: PairedId) -> Self {
        Self {
            into: Vec::new(),
            out_of: Some(function),
        }
    }

    pub fn both_sides_of(function: PairedId) -> Self {
        Self {
            into: vec![function],
            out_of: Some(function),
        }
    }

    fn has(&self, pair: Pair) -> bool {
        self.out_of == Some(pair.caller) || self.into.contains(&pair.callee)
    }

    /// The nodes at which those calls arrive, in order.
    fn nodes(&self, tree: &StackTree) -> Vec<NodeId> {
        let callers = self.out_of.iter().flat_map(|&function| tree.nodes_of(function));
        let mut nodes: Vec<_> = callers.flat_map(|&caller| tree.children(caller)).collect();
        nodes.extend(self.into.iter().flat_map(|&function| tree.nodes_of(function)));
        // The list is made of sorted stretches, on which the stable sort is quick.
        nodes.sort();
        nodes.dedup();
        nodes.retain(|&node| tree.nodes[node].parent.is_some() && !tree.continues_parent(node));
        nodes
    }

    /// The measured edges of those calls.
    fn edges<'a>(&self, graph: &'a CallGraph) -> impl Iterator<Item = &'a Edge> {
        let candidates = match self.out_of {
            Some(caller) if self.into.is_empty() => graph.calls_of(caller),
            _ => &graph.edges,
        };
        candidates.iter().filter(|edge| {
            self.has(Pair {
                caller: edge.caller,
                callee: edge.callee,
            })
        })
    }
}

/// Some of the calls between functions, each pair once.
pub struct Edges {
    pub pairs: Column<EdgeId, Pair>,
    /// The cost of the calls. A stack that holds a pair several times counts once.
    pub costs: Tally<EdgeId>,
    /// The number of calls, where the profiles count that.
    pub counts: Tally<EdgeId>,
    recursive: Column<EdgeId, bool>,
}

impl Edges {
    /// The edges `near` that are wanted.
    pub fn new(measurement: &Measurement, near: &Near, is_wanted: impl Fn(Pair) -> bool) -> Result<Self> {
        let tree = measurement.tree();
        let has_stacks = measurement
            .layers
            .iter()
            .any(|layer| measurement.graph(layer).is_none());
        let nodes = if has_stacks { near.nodes(tree) } else { Vec::new() };
        let mut pairs = Column::default();
        let mut lookup = Lookup::default();
        let mut edge_of = |caller, callee| {
            let pair = Pair { caller, callee };
            is_wanted(pair).then(|| lookup.intern(&mut pairs, pair))
        };
        let mut costs = Tally::new(&measurement.sides);
        let mut counts = Tally::new(&measurement.sides);
        let mut recursive = Column::default();
        for layer in measurement.layers_and_variances() {
            costs.start_run(layer.weight);
            counts.start_run(RunWeight {
                normaliser: 1.0,
                ..layer.weight
            });
            if let Some(graph) = measurement.graph(layer) {
                for call in near.edges(graph) {
                    let Some(edge) = edge_of(call.caller, call.callee) else {
                        continue;
                    };
                    costs.add(edge, call.cost);
                    counts.add(edge, call.count);
                    *recursive.reach(edge) |= graph.is_recursive(call.caller, call.callee);
                }
            } else {
                let of_call = |node: NodeId| {
                    let callee = &tree.nodes[node];
                    edge_of(tree.nodes[callee.parent?].function, callee.function)
                };
                layer
                    .costs
                    .scan_some(tree, nodes.iter().copied(), of_call, |edge, it| {
                        costs.add(edge, it.total)
                    });
            }
            costs.end_run()?;
            counts.end_run()?;
        }
        Ok(Self {
            pairs,
            costs,
            counts,
            recursive,
        })
    }

    /// Whether the measured cost of `edge` holds the same work several times over.
    pub fn is_recursive(&self, edge: EdgeId) -> bool {
        self.recursive.get(edge) == Some(&true)
    }
}

/// A line from which a call is made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallSite<'a> {
    pub file: &'a str,
    pub line: u32,
}

/// For each pair `near`, the call site with most cost. In a comparison that is the candidate's, where it
/// has the call.
pub fn heaviest_sites<'a>(measurement: &'a Measurement, near: &Near) -> HashMap<Pair, CallSite<'a>> {
    let functions = measurement.functions();
    let tree = measurement.tree();
    let nodes = near.nodes(tree);
    let mut weights = HashMap::<(Pair, Side, CallSite), i128>::new();
    let mut add = |run: usize, frame: FrameId, callee, cost: i64| {
        let profile = &functions.runs[run].profile;
        let frame = &profile.frames[frame];
        let pair = Pair {
            caller: functions.of_run[run][frame.function],
            callee,
        };
        if frame.line > 0 && near.has(pair) {
            let site = CallSite {
                file: &profile.strings[frame.file],
                line: frame.line,
            };
            *weights.entry((pair, functions.runs[run].side, site)).or_default() += i128::from(cost).abs();
        }
    };
    for layer in &measurement.layers {
        if let Some(run) = layer.flat_run.as_ref().filter(|run| run.graph.is_some()) {
            let profile = measurement.profile(run);
            for (id, call) in profile.calls.iter() {
                let callee = functions.of_run[run.costs.run][call.callee];
                add(
                    run.costs.run,
                    call.site,
                    callee,
                    profile.call_costs.of(run.costs.column)[id],
                );
            }
            continue;
        }
        for (node, subtree) in layer.costs.subtrees(tree, nodes.iter().copied()) {
            if let Some(site) = tree.nodes[node].parent.map(|caller| tree.site(caller)) {
                add(
                    site.run,
                    site.frame,
                    tree.nodes[node].function,
                    layer.costs.sum(subtree),
                );
            }
        }
    }
    let mut sites: Vec<_> = weights.into_iter().collect();
    sites.sort_unstable_by_key(|&((_, side, site), weight)| (side, weight, site));
    sites
        .into_iter()
        .map(|((pair, _, site), _)| (pair, site))
        .collect()
}

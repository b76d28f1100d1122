//! Who calls whom, and at what cost.

use hashbrown::HashMap;

use crate::analysis::costs::cost::RunWeight;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::call_graph::{CallGraph, Edge};
use crate::analysis::stacks::measurement::{Layer, Measurement};
use crate::analysis::stacks::node_costs::Visit;
use crate::analysis::stacks::tree::{NodeId, StackTree};
use crate::base::problem::Result;
use crate::profile::{Column, FrameId, Id, Lookup, id};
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
        candidates.iter().filter(|edge| self.has(pair_of(edge)))
    }
}

/// Some of the calls between functions, each pair once.
pub struct Edges {
    pub pairs: Column<EdgeId, Pair>,
    /// The cost of the calls. A stack that holds a pair several times counts once.
    pub costs: Tally<EdgeId>,
    /// The number of calls, where the profiles count that. No filter on stacks changes it.
    pub counts: Tally<EdgeId>,
    lookup: Lookup<EdgeId>,
    recursive: Column<EdgeId, bool>,
    indirect: Column<EdgeId, bool>,
}

/// A call on the stacks.
struct StackCall {
    /// The node at which it arrives.
    node: NodeId,
    pair: Pair,
    /// It passes through other functions.
    is_indirect: bool,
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
        let call = |node: NodeId| {
            let callee = &tree.nodes[node];
            let pair = Pair {
                caller: tree.nodes[callee.parent?].function,
                callee: callee.function,
            };
            is_wanted(pair).then_some(StackCall {
                node,
                pair,
                is_indirect: false,
            })
        };
        let calls: Vec<_> = nodes.into_iter().filter_map(call).collect();
        Self::of(measurement, &calls, |graph| {
            near.edges(graph).filter(|it| is_wanted(pair_of(it))).collect()
        })
    }

    /// The edges between `functions`, as if all others were hidden: a call through those is an indirect one.
    pub fn among(measurement: &Measurement, functions: &[PairedId]) -> Result<Self> {
        let tree = measurement.tree();
        let mut is_kept = measurement.functions().paired.map(|_| false);
        for &function in functions {
            is_kept[function] = true;
        }
        let mut calls = Vec::new();
        let mut kept_callers = Vec::<NodeId>::new();
        for (node, callee) in tree.nodes.iter().filter(|(_, node)| is_kept[node.function]) {
            let has_ended = |caller: &mut NodeId| tree.nodes[*caller].end as usize <= node.index();
            while kept_callers.pop_if(has_ended).is_some() {}
            if let Some(&caller) = kept_callers.last().filter(|_| !tree.continues_parent(node)) {
                calls.push(StackCall {
                    node,
                    pair: Pair {
                        caller: tree.nodes[caller].function,
                        callee: callee.function,
                    },
                    is_indirect: callee.parent != Some(caller),
                });
            }
            kept_callers.push(node);
        }
        let is_between = |edge: &&Edge| is_kept[edge.caller] && is_kept[edge.callee];
        Self::of(measurement, &calls, |graph| {
            graph.edges.iter().filter(is_between).collect()
        })
    }

    /// Adds up `calls`, which are in order, and in a call graph the edges that `measured` picks.
    fn of<'a>(
        measurement: &'a Measurement,
        calls: &[StackCall],
        measured: impl Fn(&'a CallGraph) -> Vec<&'a Edge>,
    ) -> Result<Self> {
        let mut edges = Self {
            pairs: Column::default(),
            costs: Tally::new(&measurement.sides),
            counts: Tally::new(&measurement.sides),
            lookup: Lookup::default(),
            recursive: Column::default(),
            indirect: Column::default(),
        };
        for layer in measurement.layers_and_variances() {
            edges.costs.start_run(layer.weight);
            edges.counts.start_run(RunWeight {
                normaliser: 1.0,
                ..layer.weight
            });
            edges.add_stacks(measurement, layer, calls);
            if let Some(graph) = layer.call_graph() {
                edges.add_measured(measurement, graph, &measured(graph));
            }
            edges.costs.end_run()?;
            edges.counts.end_run()?;
        }
        Ok(edges)
    }

    fn add_stacks(&mut self, measurement: &Measurement, layer: &Layer, calls: &[StackCall]) {
        // Where the direct calls were measured, only the indirect ones need the estimated stacks.
        let is_measured = measurement.graph(layer).is_some();
        let calls = calls.iter().filter(|call| call.is_indirect || !is_measured);
        let mut rest = calls.clone();
        let edge_at = |node: NodeId| {
            let call = rest.find(|call| call.node == node)?;
            let edge = self.lookup.intern(&mut self.pairs, call.pair);
            *self.indirect.reach(edge) |= call.is_indirect;
            Some(edge)
        };
        let add = |edge, visit: Visit| self.costs.add(edge, visit.total);
        layer
            .costs
            .scan_some(measurement.tree(), calls.map(|call| call.node), edge_at, add);
    }

    /// After a filter the costs come from the stacks, and `calls` give only the counts of what is left. No
    /// stack holds a recursive call, so such a call is left if both its ends are.
    fn add_measured(&mut self, measurement: &Measurement, graph: &CallGraph, calls: &[&Edge]) {
        let shape = &measurement.shape;
        let is_on_stacks = |function| !shape.tree.nodes_of(function).is_empty();
        for call in calls {
            let pair = pair_of(call);
            let is_recursive = graph.is_recursive(call.caller, call.callee);
            let is_left = || match is_recursive {
                true => {
                    is_on_stacks(call.caller) && is_on_stacks(call.callee) && !shape.has_folded(call.caller)
                }
                false => self.lookup.find(&self.pairs, &pair).is_some(),
            };
            if shape.is_reshaped() && !is_left() {
                continue;
            }
            let edge = self.lookup.intern(&mut self.pairs, pair);
            if !shape.is_reshaped() {
                self.costs.add(edge, call.cost);
            }
            self.counts.add(edge, call.count);
            *self.recursive.reach(edge) |= graph.repeats_cost(call) || (is_recursive && shape.is_reshaped());
        }
    }

    /// Whether the measured cost of `edge` holds the same work several times over.
    pub fn is_recursive(&self, edge: EdgeId) -> bool {
        self.recursive.get(edge) == Some(&true)
    }

    /// Whether some of the calls of `edge` pass through other functions.
    pub fn is_indirect(&self, edge: EdgeId) -> bool {
        self.indirect.get(edge) == Some(&true)
    }
}

fn pair_of(edge: &Edge) -> Pair {
    Pair {
        caller: edge.caller,
        callee: edge.callee,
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
    let mut heaviest = HashMap::new();
    for ((pair, side, site), weight) in weights {
        let best = heaviest.entry(pair).or_insert((side, weight, site));
        *best = (side, weight, site).max(*best);
    }
    heaviest
        .into_iter()
        .map(|(pair, (_, _, site))| (pair, site))
        .collect()
}

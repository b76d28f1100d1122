//! Unfolds a call graph into stacks, by sharing each function's costs among its callers in proportion.
//!
//! The shape is an estimate. Each function's self cost, in each file that it has code in, is kept to the last count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::call_graph::{CallGraph, Edge, RunCosts};
use super::index::Stacks;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::profile::{Column, FrameId, Node, StackId, StringId};

/// Paths can be exponentially many. One below this share of the total joins the heavier ones.
const NARROWEST: f64 = 1e-4;
/// Past this many stacks, each further call is drawn under its caller's heaviest stack only.
const STACK_BUDGET: usize = 400_000;
/// Calls into a function rarely add up to its cost exactly; only a larger gap makes it a root too.
const ROOT_GAP: f64 = 0.05;

/// Stacks that a call graph could have come from.
pub struct Estimate {
    /// Each frame stands for all that its function has in its file.
    pub stacks: Stacks,
    /// The self cost of each stack.
    pub costs: Column<StackId, i64>,
}

/// Unfolds `graph`, which was made from `costs`.
pub fn unfold(graph: &CallGraph, functions: &FunctionIndex, costs: &RunCosts) -> Estimate {
    let parts = parts_by_file(functions, costs);
    let narrowest = NARROWEST
        * graph
            .own
            .values()
            .iter()
            .map(|own| own.unsigned_abs() as f64)
            .sum::<f64>();
    let mut stacks = Stacks::default();
    let mut own = Column::default();
    // For each function that is still to come: the stacks that call it, with the cost of those calls.
    let mut callers =
        Column::<PairedId, Vec<(Option<StackId>, f64)>>::filled(Vec::new(), functions.paired.len());
    let mut done = Column::filled(false, functions.paired.len());
    // They tell where the program began, whichever metric is unfolded.
    let mut stated = Column::filled(None, functions.paired.len());
    for (function, &total) in functions.runs[costs.run].profile.stated_totals.iter() {
        stated[functions.of_run[costs.run][function]] = Some(total);
    }

    for component in &graph.components {
        let ceiling: f64 = component.iter().map(|&member| outgoing(graph, member)).sum();
        if let Some(root) = root_of(&stated, component, &callers) {
            callers[root].push((None, ceiling.max(f64::MIN_POSITIVE)));
        }
        for function in unfolding_order(graph, component, &callers) {
            done[function] = true;
            let Some((main, inlined)) = parts[function].split_first() else {
                continue;
            };
            let mut from = std::mem::take(&mut callers[function]);
            let called: f64 = from.iter().map(|(_, weight)| weight).sum();
            if from.is_empty() || (component.len() == 1 && called < ceiling * (1.0 - ROOT_GAP)) {
                from.push((None, (ceiling - called).max(f64::MIN_POSITIVE)));
            }
            from.sort_by(|a, b| b.1.total_cmp(&a.1));
            let whole: f64 = from.iter().map(|(_, weight)| weight).sum();
            let mut instances = Vec::with_capacity(from.len());
            for ((parent, weight), cost) in from.iter().copied().zip(apportion(main.own, &from, whole)) {
                instances.push((
                    stacks.push(Node {
                        parent,
                        item: main.frame,
                    }),
                    weight / whole,
                ));
                own.push(cost);
            }
            for part in inlined {
                let shares = from.iter().zip(apportion(part.own, &from, whole));
                for (&(parent, _), cost) in shares.filter(|&(_, cost)| cost != 0) {
                    stacks.push(Node {
                        parent,
                        item: part.frame,
                    });
                    own.push(cost);
                }
            }
            for edge in graph
                .calls_of(function)
                .iter()
                .filter(|edge| !done[edge.callee] && edge.cost != 0)
            {
                // Within a cycle an edge holds the same cost once for every turn.
                let cost = (edge.cost.unsigned_abs() as f64).min(ceiling);
                let wide = instances.partition_point(|(_, share)| share * cost >= narrowest);
                let kept = &instances[..if stacks.len() < STACK_BUDGET {
                    wide.max(1)
                } else {
                    1
                }];
                let kept_share: f64 = kept.iter().map(|(_, share)| share).sum();
                let weight = |share: f64| (cost * share / kept_share).max(f64::MIN_POSITIVE);
                callers[edge.callee].extend(kept.iter().map(|&(stack, share)| (Some(stack), weight(share))));
            }
        }
    }
    Estimate { stacks, costs: own }
}

/// The code that one function has in one file.
struct Part {
    file: StringId,
    frame: FrameId,
    own: i64,
}

/// The parts of each function. The first is in its own file if any is, and all its calls are drawn under that.
fn parts_by_file(functions: &FunctionIndex, costs: &RunCosts) -> Column<PairedId, Vec<Part>> {
    let profile = &functions.runs[costs.run].profile;
    let mut own = Column::<FrameId, i64>::filled(0, profile.frames.len());
    for (id, sample) in profile.samples.iter() {
        if costs.contexts[sample.context] {
            own[profile.leaf(id)] += profile.costs.of(costs.column)[id] * costs.factor;
        }
    }
    let mut all = functions.paired.map(|_| Vec::<Part>::new());
    for (id, frame) in profile.frames.iter() {
        let parts = &mut all[functions.of_run[costs.run][frame.function]];
        let file = profile.file_of(frame);
        match parts.iter_mut().rfind(|part| part.file == file) {
            Some(part) => part.own += own[id],
            None => {
                let is_at_home = file == profile.functions[frame.function].file;
                let place = if is_at_home { 0 } else { parts.len() };
                parts.insert(
                    place,
                    Part {
                        file,
                        frame: id,
                        own: own[id],
                    },
                );
            }
        }
    }
    all
}

/// The size of a function's self cost and of the calls that leave its cycle.
fn outgoing(graph: &CallGraph, function: PairedId) -> f64 {
    let calls = graph
        .calls_of(function)
        .iter()
        .filter(|edge| !graph.share_a_cycle(edge.caller, edge.callee));
    calls
        .map(|edge| edge.cost)
        .chain([graph.own[function]])
        .map(|cost| cost.unsigned_abs() as f64)
        .sum()
}

/// Where a cycle that nothing calls was entered, if stated totals tell: at the member with the largest. Python's
/// imports call its outermost function again.
fn root_of(
    stated: &Column<PairedId, Option<i64>>,
    cycle: &[PairedId],
    callers: &Column<PairedId, Vec<(Option<StackId>, f64)>>,
) -> Option<PairedId> {
    let stated = cycle.iter().filter_map(|&member| Some((stated[member]?, member)));
    let is_uncalled = cycle.iter().all(|&member| callers[member].is_empty());
    stated.max().filter(|_| is_uncalled).map(|(_, member)| member)
}

/// The members of a cycle in the order of their unfolding. Calls against this order are dropped, so the next
/// is always the one that loses the least part of the calls into it.
fn unfolding_order(
    graph: &CallGraph,
    cycle: &[PairedId],
    callers: &Column<PairedId, Vec<(Option<StackId>, f64)>>,
) -> Vec<PairedId> {
    if cycle.len() == 1 {
        return cycle.to_vec();
    }
    let calls_within = |caller| {
        let is_within = move |edge: &&Edge| edge.callee != caller && graph.share_a_cycle(caller, edge.callee);
        graph
            .calls_of(caller)
            .iter()
            .filter(is_within)
            .map(|edge| (edge.callee, edge.cost.unsigned_abs() as f64))
    };
    let from_outside = |member: PairedId| callers[member].iter().map(|(_, weight)| weight).sum::<f64>();
    let mut waiting: HashMap<_, _> = cycle
        .iter()
        .map(|&member| (member, Incoming::from_outside(from_outside(member))))
        .collect();
    for (callee, cost) in cycle.iter().flat_map(|&member| calls_within(member)) {
        waiting.entry(callee).and_modify(|incoming| incoming.all += cost);
    }
    let mut queue: BinaryHeap<_> = waiting
        .iter()
        .map(|(&member, incoming)| incoming.rank(member))
        .collect();
    let mut order = Vec::with_capacity(cycle.len());
    // Ranks only rise, so a member's latest comes out first.
    while let Some((_, Reverse(member))) = queue.pop() {
        if waiting.remove(&member).is_none() {
            continue;
        }
        order.push(member);
        for (callee, cost) in calls_within(member) {
            if let Some(incoming) = waiting.get_mut(&callee) {
                incoming.placed += cost;
                queue.push(incoming.rank(callee));
            }
        }
    }
    order
}

/// The cost of the calls into a member of a cycle.
struct Incoming {
    /// From callers that have their place in the order, or lie outside the cycle.
    placed: f64,
    all: f64,
}

impl Incoming {
    fn from_outside(cost: f64) -> Self {
        Self {
            placed: cost,
            all: cost,
        }
    }

    /// A rank that is higher the more of the calls into `member` have their place.
    /// The bits of floats with no sign sort as the floats do. An empty sum is -0.0.
    fn rank(&self, member: PairedId) -> (u64, Reverse<PairedId>) {
        (
            (self.placed / self.all.max(f64::MIN_POSITIVE)).abs().to_bits(),
            Reverse(member),
        )
    }
}

/// Divides `cost` in proportion to the weights, into whole parts that add up to it.
fn apportion<T>(cost: i64, parts: &[(T, f64)], whole: f64) -> impl Iterator<Item = i64> {
    const ONE: i128 = 1 << 52;
    let mut weight_so_far = 0.0;
    let mut given = 0;
    parts.iter().enumerate().map(move |(index, (_, weight))| {
        weight_so_far += weight;
        let fraction = if index + 1 == parts.len() {
            ONE
        } else {
            ((weight_so_far / whole * ONE as f64) as i128).min(ONE)
        };
        let due = ((i128::from(cost) * fraction + i128::from(cost.signum()) * ONE / 2) / ONE) as i64;
        due - std::mem::replace(&mut given, due)
    })
}

//! Call edges: made from stacks for writing, and mended after reading.

use hashbrown::HashMap;
use petgraph::graph::DiGraph;

use crate::base::problem::Result;
use crate::profile::{
    Builder, Call, Column, ContextId, Frame, FunctionId, Id, Profile, ProfileCopier, StackId,
};

/// `profile` with no contexts, self costs on stacks of depth one, and an edge for each call.
///
/// A call into a function that is already running costs nothing. So the calls into a function add up
/// to its inclusive cost, which is how other tools compute that, and its cycles still show.
pub fn flatten(profile: &Profile) -> Result<Profile> {
    let mut builder = Builder::like(profile)?;
    let mut copy = ProfileCopier::new(profile, &mut builder);
    for context in profile.contexts.ids() {
        copy.replace_context(context, ContextId::NONE);
    }
    for (id, frame) in profile.frames.iter() {
        let function = copy.function(frame.function);
        let file = copy.string(frame.file);
        let line = copy.into.frame(Frame {
            file,
            line: frame.line,
            ..Frame::of(function)
        });
        copy.replace_frame(id, line);
    }
    let leaves: Column<_, _> = (profile.samples.ids())
        .map(|sample| {
            let leaf = copy.frame(profile.leaf(sample));
            copy.into.push(None, leaf)
        })
        .collect();
    copy.samples(|sample| Some(leaves[sample]))?;
    copy.calls(|_| true)?;

    let totals: Vec<_> = (0..profile.metrics.len())
        .map(|metric| subtree_costs(profile, metric))
        .collect();
    let reenters = reentries(profile);
    let mut costs = Vec::new();
    for (stack, node) in profile.stacks.iter() {
        let Some(caller) = node.parent else { continue };
        let call = Call {
            site: copy.frame(profile.stacks[caller].item),
            callee: copy.function(profile.frames[node.item].function),
            context: ContextId::NONE,
        };
        costs.clear();
        costs.extend(
            totals
                .iter()
                .filter(|_| !reenters[stack])
                .map(|totals| totals[stack]),
        );
        copy.into.add_call(call, 0, &costs)?;
    }
    builder.finish()
}

/// Whether any function of `profile` calls itself through others.
pub fn has_cycle(profile: &Profile) -> bool {
    let ends = |call: &Call| {
        let caller = profile.frames[call.site].function;
        (caller != call.callee).then(|| (caller.index() as u32, call.callee.index() as u32))
    };
    let graph = DiGraph::<(), ()>::from_edges(profile.calls.values().iter().filter_map(ends));
    petgraph::algo::toposort(&graph, None).is_err()
}

fn subtree_costs(profile: &Profile, metric: usize) -> Column<StackId, i64> {
    let mut costs = Column::filled(0, profile.stacks.len());
    for (sample, &cost) in profile.costs.of(metric).iter() {
        costs[profile.samples[sample].stack] += cost;
    }
    profile.stacks.accumulate(&mut costs);
    costs
}

/// For each stack, whether its innermost function is also among its callers.
fn reentries(profile: &Profile) -> Column<StackId, bool> {
    let stacks = &profile.stacks;
    let mut first_child = Column::<StackId, Option<StackId>>::filled(None, stacks.len());
    let mut next_sibling = first_child.clone();
    let mut first_root = None;
    for (stack, node) in stacks.iter() {
        let first = node
            .parent
            .map_or(&mut first_root, |parent| &mut first_child[parent]);
        next_sibling[stack] = first.replace(stack);
    }
    let function = |stack: StackId| profile.frames[stacks[stack].item].function;
    let mut running = Column::<FunctionId, u32>::filled(0, profile.functions.len());
    let mut reenters = Column::filled(false, stacks.len());
    let mut entered = first_root;
    while let Some(stack) = entered {
        reenters[stack] = running[function(stack)] > 0;
        running[function(stack)] += 1;
        entered = first_child[stack];
        let mut finished = Some(stack);
        while let (None, Some(stack)) = (entered, finished) {
            running[function(stack)] -= 1;
            entered = next_sibling[stack];
            finished = stacks[stack].parent;
        }
    }
    reenters
}

/// Mends the calls of early Xdebug, which never names a callee's file, so that they lead to functions that do
/// not exist. Each such call goes to the one function of that name, if there is just one.
pub fn find_callees_by_name(profile: Profile) -> Result<Profile> {
    let mut exists = Column::filled(false, profile.functions.len());
    profile
        .frames
        .values()
        .iter()
        .for_each(|frame| exists[frame.function] = true);
    if !exists.values().contains(&false) {
        return Ok(profile);
    }
    let mut only = HashMap::new();
    for (id, function) in profile.functions.iter().filter(|&(id, _)| exists[id]) {
        only.entry((function.name, function.module))
            .and_modify(|only| *only = None)
            .or_insert(Some(id));
    }
    let mut builder = Builder::like(&profile)?;
    let mut copy = ProfileCopier::new(&profile, &mut builder);
    for (id, function) in profile.functions.iter().filter(|&(id, _)| !exists[id]) {
        if let Some(&Some(real)) = only.get(&(function.name, function.module)) {
            let real = copy.function(real);
            copy.replace_function(id, real);
        }
    }
    copy.all()?;
    builder.finish()
}

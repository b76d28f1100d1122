//! Joins the exact place of a sample to a stack that was walked a few instructions later: `Trim::Skid`.

use crate::profile::{FunctionId, Profile, SKID_MARK, StackId};

/// How many calls deep a program is taken to get between an event and its interrupt.
const MOST_CALLS: usize = 2;

/// Hangs each exact place below its own caller, which leaves the marks without samples. The frames must
/// have their names.
pub fn rejoin(profile: &mut Profile) {
    for stack in profile.stacks.ids().collect::<Vec<_>>() {
        let node = profile.stacks[stack];
        if let Some(mark) = node.parent.map(|parent| profile.stacks[parent])
            && profile.name(mark.item) == SKID_MARK
        {
            let function = profile.frames[node.item].function;
            profile.stacks[stack].parent = mark.parent.and_then(|walked| caller(profile, function, walked));
        }
    }
}

/// The stack that had called `function`, given the stack that was `walked` after it ran.
fn caller(profile: &Profile, function: FunctionId, walked: StackId) -> Option<StackId> {
    let frame = |stack: StackId| profile.frames[profile.stacks[stack].item];
    let upward = std::iter::successors(Some(walked), |&stack| profile.stacks[stack].parent);
    let real = upward.filter(|&stack| !frame(stack).inlined);
    let exact = profile.functions[function];
    // Without names, the likeliest is that the program stayed in its function.
    let may_be_same = |stack: &StackId| {
        let other = profile.functions[frame(*stack).function];
        other.module == exact.module && (other.unresolved || exact.unresolved)
    };
    let mut nearest = real.clone().take(1 + MOST_CALLS);
    let own = nearest
        .find(|&stack| frame(stack).function == function)
        .or_else(|| real.take(1).find(may_be_same));
    match own {
        // The function was still running, or had called on.
        Some(own) => profile.stacks[own].parent,
        // It had returned.
        None => Some(walked),
    }
}

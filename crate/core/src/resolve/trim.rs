//! Applies a profile's [`Trim`]s.

use super::{Given, skid};
use crate::base::path::base_name;
use crate::base::pattern::Pattern;
use crate::base::problem::{Problem, Result};
use crate::binary::Binaries;
use crate::profile::{
    Address, Builder, Column, FileOffset, FrameId, FunctionId, Node, Profile, ProfileCopier, StackId, Trim,
};

/// `raw` without the signal trampoline above its leaves; `None` if it has none.
pub fn signal_returns(raw: &Profile, profile_path: &str, given: &Given) -> Result<Option<Profile>> {
    let leaf = |stack: StackId| raw.stacks[stack];
    let caller = || {
        raw.samples
            .values()
            .iter()
            .find_map(|sample| leaf(sample.stack).parent)
    };
    let Some(caller) = raw.trims.contains(&Trim::SignalReturn).then(caller).flatten() else {
        return Ok(None);
    };
    let trampoline = raw.stacks[caller].item;
    let returns_to = |frame: FrameId| match raw.frames[frame].address? {
        Address::Offset(FileOffset(offset)) => Some(Address::Offset(FileOffset(offset.checked_add(1)?))),
        Address::Virtual(_) | Address::Relative(_) => None,
    };
    let module = |frame: FrameId| raw.functions[raw.frames[frame].function].module;
    let is_trampoline = || {
        let binary = given.serving(&raw.modules[module(trampoline)?], profile_path)?;
        Some(
            binary
                .symbol_at(binary.locate(returns_to(trampoline)?)?)?
                .name
                .raw()
                == "__restore_rt",
        )
    };
    if is_trampoline() != Some(true) {
        return Ok(None);
    }
    let trimmed = with_leaves(raw, |stack| {
        let Node { parent, item } = leaf(stack);
        let skip = |caller: Option<StackId>, is_skipped: &dyn Fn(FrameId) -> bool| match caller.map(leaf) {
            Some(caller) if is_skipped(caller.item) => caller.parent,
            _ => caller,
        };
        let repeats_leaf =
            |frame| module(frame) == module(item) && returns_to(frame) == raw.frames[item].address;
        Node {
            parent: skip(skip(parent, &|frame| frame == trampoline), &repeats_leaf),
            item,
        }
    });
    trimmed.map(Some)
}

/// Applies the trims that go by names.
pub fn by_name(mut profile: Profile, trims: &[Trim]) -> Result<Profile> {
    for trim in trims {
        let ends = match trim {
            Trim::SignalReturn => continue,
            Trim::Skid => {
                skid::rejoin(&mut profile);
                profile = with_leaves(&profile, |stack| profile.stacks[stack])?;
                continue;
            }
            Trim::Allocator => before_allocator(&profile),
            Trim::Pattern { drop, keep } => match matching(&profile, drop, keep) {
                Ok(is_dropped) => before_first_match(&profile, &is_dropped),
                Err(cause) => {
                    let what = format!(
                        "the frames that it asks to drop were kept: {}",
                        cause.details().what
                    );
                    profile.notices.push(Problem::new(what));
                    continue;
                }
            },
        };
        if ends.iter().any(|(stack, &end)| stack != end) {
            profile = with_leaves(&profile, |stack| profile.stacks[ends[stack]])?;
        }
    }
    Ok(profile)
}

/// For each stack, the one that is left of it.
type Ends = Column<StackId, StackId>;

fn before_allocator(profile: &Profile) -> Ends {
    let mut callers = Column::<StackId, Option<StackId>>::default();
    for (stack, node) in profile.stacks.iter() {
        let frame = profile.frames[node.item];
        let above = node.parent.and_then(|parent| callers[parent]);
        let is_allocator = is_allocator(profile.name(node.item))
            || base_name(profile.module_path(frame.function)).starts_with("libtcmalloc")
            || (frame.inlined && above != node.parent);
        callers.push(if is_allocator { above } else { Some(stack) });
    }
    callers
        .iter()
        .map(|(stack, caller)| caller.unwrap_or(stack))
        .collect()
}

fn is_allocator(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "malloc",
        "calloc",
        "realloc",
        "memalign",
        "posix_memalign",
        "aligned_alloc",
        "valloc",
        "pvalloc",
        "operator new",
        "operator new[]",
        "cpp_alloc",
        "DoSampledAllocation",
    ];
    // In a program that is linked statically, only their names tell tcmalloc's inner functions.
    const STARTS: [&str; 6] = [
        "tc_",
        "tcmalloc::",
        "do_malloc",
        "do_calloc",
        "do_realloc",
        "do_memalign",
    ];
    let name = without_parameters(name);
    let name = name.strip_prefix("(anonymous namespace)::").unwrap_or(name);
    NAMES.contains(&name) || STARTS.iter().any(|start| name.starts_with(start))
}

fn matching(profile: &Profile, drop: &str, keep: &str) -> Result<Column<FunctionId, bool>> {
    let whole = |regex: &str| Pattern::new(&format!("^(?:{regex})$"), false);
    let drop = whole(drop)?;
    let keep = whole(keep)?;
    let is_dropped = |name| Ok(drop.is_match(name)? && !keep.is_match(name)?);
    let names = profile
        .functions
        .values()
        .iter()
        .map(|function| &profile.strings[function.name]);
    names.map(|name| is_dropped(without_parameters(name))).collect()
}

/// Ends each stack before its first dropped function. Matches at the root are spared, so that a stack never
/// vanishes.
fn before_first_match(profile: &Profile, is_dropped: &Column<FunctionId, bool>) -> Ends {
    let mut ends = Ends::default();
    let mut is_past_root = Column::<StackId, bool>::default();
    for (stack, node) in profile.stacks.iter() {
        let matches = is_dropped[profile.frames[node.item].function];
        let parent = node.parent.filter(|&parent| is_past_root[parent]);
        ends.push(
            parent
                .filter(|&parent| matches || ends[parent] != parent)
                .map_or(stack, |parent| ends[parent]),
        );
        is_past_root.push(parent.is_some() || !matches);
    }
    ends
}

fn without_parameters(name: &str) -> &str {
    // PowerPC's first ABI puts a dot before the names of entry points.
    let name = name.strip_prefix('.').unwrap_or(name);
    let is_in_name = |at: usize| {
        name[at..].starts_with("(anonymous namespace)")
            || (name[..at].ends_with("operator") && name[at..].starts_with("()"))
    };
    name.match_indices('(')
        .find(|&(at, _)| !is_in_name(at))
        .map_or(name, |(at, _)| &name[..at])
}

/// `profile` with each sample moved to the caller and frame that `leaf` gives for its stack.
fn with_leaves(profile: &Profile, leaf: impl Fn(StackId) -> Node<StackId, FrameId>) -> Result<Profile> {
    let leaves = profile.samples.map(|sample| leaf(sample.stack));
    let mut is_caller = Column::<StackId, bool>::filled(false, profile.stacks.len());
    for caller in leaves.values().iter().filter_map(|leaf| leaf.parent) {
        is_caller[caller] = true;
    }
    for (stack, node) in profile.stacks.iter().rev() {
        if let Some(parent) = node.parent.filter(|_| is_caller[stack]) {
            is_caller[parent] = true;
        }
    }
    let mut builder = Builder::like(profile)?;
    let mut copy = ProfileCopier::new(profile, &mut builder);
    // Modules with no frames still tell which of the given files belong to the profile.
    for module in profile.modules.ids() {
        copy.module(module);
    }
    let mut callers = Column::<StackId, Option<StackId>>::default();
    let mut push = |node: &Node<StackId, FrameId>, callers: &Column<StackId, Option<StackId>>| {
        let frame = copy.frame(node.item);
        copy.into
            .push(node.parent.and_then(|parent| callers[parent]), frame)
    };
    for (stack, node) in profile.stacks.iter() {
        callers.push(is_caller[stack].then(|| push(node, &callers)));
    }
    let stacks = leaves.map(|leaf| push(leaf, &callers));
    copy.samples(|sample| Some(stacks[sample]))?;
    copy.calls(|_| true)?;
    builder.finish()
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{folded_lines, try_read};
    use crate::profile::{Profile, Trim};
    use crate::resolve::testing::resolved;

    #[test]
    fn trims_go_by_names() {
        let pattern = |drop: &str, keep: &str| Trim::Pattern {
            drop: drop.into(),
            keep: keep.into(),
        };
        for (case, trim, stack, expected) in [
            (
                "a match goes with its callees",
                pattern("b", ""),
                "a;b(int);c 1",
                "a 1",
            ),
            (
                "the whole name must match",
                pattern("b", ""),
                "a;bb;c 1",
                "a;bb;c 1",
            ),
            (
                "matches at the root stay",
                pattern("a|c", ""),
                "a;a;b;c 1",
                "a;a;b 1",
            ),
            ("keep wins", pattern("b|c", "b"), "a;b;c 1", "a;b 1"),
            (
                "the allocator's caller pays",
                Trim::Allocator,
                "f;operator new(unsigned long);tc_new 1",
                "f 1",
            ),
            (
                "so it does where tcmalloc is linked statically",
                Trim::Allocator,
                "f;tc_malloc;(anonymous namespace)::do_malloc_pages(void*, unsigned long) 1",
                "f 1",
            ),
            (
                "only leading frames go",
                Trim::Allocator,
                "malloc;hook;malloc 1",
                "malloc;hook 1",
            ),
            (
                "a stack never vanishes",
                Trim::Allocator,
                "calloc;malloc 1",
                "calloc;malloc 1",
            ),
        ] {
            let raw = Profile {
                trims: vec![trim],
                ..try_read(stack).unwrap()
            };
            assert_eq!(folded_lines(&resolved(&raw, "heap", &[])), [expected], "{case}");
        }
    }
}

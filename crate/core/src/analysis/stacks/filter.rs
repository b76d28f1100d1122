//! Filters reshape a run's stacks. Views and exports all start from the result.

use std::borrow::Cow;

use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::terms::Action;
use crate::profile::{Column, Frame, FrameId, FunctionId, Node, Profile, StackId, Tree};

pub type Stacks = Tree<StackId, FrameId>;

pub struct Filter {
    pub action: Action,
    pub target: Target,
}

pub enum Target {
    Entries(Column<PairedId, bool>),
    InlinedFrames,
}

pub struct Filtered<'a> {
    /// Equal stacks are not merged.
    pub stacks: Cow<'a, Stacks>,
    /// Where the cost of each original stack has gone. Absent if no filter was applied.
    homes: Option<Column<StackId, Option<StackId>>>,
}

impl<'a> Filtered<'a> {
    pub fn new(
        stacks: &'a Stacks,
        profile: &Profile,
        entry_of: &Column<FunctionId, PairedId>,
        filters: &[Filter],
    ) -> Self {
        let mut filtered = Self { stacks: Cow::Borrowed(stacks), homes: None };
        for filter in filters {
            let matched = |frame: &Frame| {
                let entry = entry_of[frame.function];
                match &filter.target {
                    Target::Entries(entries) => entries[entry].then_some(entry),
                    Target::InlinedFrames => frame.inlined.then_some(entry),
                }
            };
            let (stacks, homes) = reshape(&filtered.stacks, filter.action, &profile.frames.map(matched));
            filtered.stacks = Cow::Owned(stacks);
            filtered.homes = Some(match filtered.homes {
                Some(earlier) => earlier.map(|home| homes[(*home)?]),
                None => homes,
            });
        }
        filtered
    }

    /// The stack that now has the cost of `original`, unless it was removed.
    #[inline]
    pub fn home(&self, original: StackId) -> Option<StackId> {
        self.homes.as_ref().map_or(Some(original), |homes| homes[original])
    }
}

/// What has become of a stack, as far as its children need to know.
#[derive(Clone, Copy, Default)]
struct Fate {
    home: Option<StackId>,
    /// What its children hang under.
    anchor: Option<StackId>,
    /// It passes through the target; for `Squash`, it ends in it.
    inside: bool,
}

fn reshape(
    old: &Stacks,
    action: Action,
    matched: &Column<FrameId, Option<PairedId>>,
) -> (Stacks, Column<StackId, Option<StackId>>) {
    let mut new = Stacks::from(Vec::with_capacity(old.len()));
    let mut fates = Column::<StackId, Fate>::from(Vec::with_capacity(old.len()));
    for &Node { parent, item } in old.values() {
        let above = parent.map_or(Fate::default(), |parent| fates[parent]);
        let is_target = matched[item].is_some();
        let inside = above.inside || is_target;
        let recursion = (action == Action::FoldRecursion && above.inside && is_target).then(|| {
            let mut callers = std::iter::successors(above.anchor, |&stack| new[stack].parent);
            callers.find(|&stack| matched[new[stack].item] == matched[item]).map(|outer| new[outer].parent)
        });
        let mut kept = |parent, inside| {
            let stack = Some(new.push(Node { parent, item }));
            Fate { home: stack, anchor: stack, inside }
        };
        fates.push(match action {
            Action::Focus if !inside => Fate::default(),
            Action::Drop if inside => Fate { inside, ..Fate::default() },
            Action::Collapse if above.inside => above,
            Action::Squash if above.inside && is_target => above,
            Action::Squash => kept(above.anchor, is_target),
            Action::Hide if is_target && above.anchor.is_some() => Fate { home: above.anchor, ..above },
            // With no caller to take its self cost, it keeps that: cost never disappears.
            Action::Hide if is_target => Fate { anchor: None, ..kept(None, false) },
            // The inner call takes the outer one's place, so that its cost stays on its own line.
            Action::FoldRecursion => kept(recursion.flatten().unwrap_or(above.anchor), inside),
            _ => kept(above.anchor, inside),
        });
    }
    (new, fates.map(|fate| fate.home))
}

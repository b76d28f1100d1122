//! Filters reshape the stacks, whatever their costs. Views and exports all start from the result.
//!
//! All but folding recursion keep the order of the nodes, so each is one pass that skips or copies ranges.

use std::rc::Rc;

use super::index::StackIndex;
use super::tree::{NodeId, SiteId, StackNode, StackTree};
use crate::analysis::options::Action;
use crate::analysis::pairing::function_index::PairedId;
use crate::profile::{Column, Id, Node, Tree};

/// For each node before a filter, the node that has its self cost afterwards, unless that was removed.
type Homes = Column<NodeId, Option<NodeId>>;

/// The stacks after some filters.
pub struct Shape {
    pub tree: Rc<StackTree>,
    /// One for each filter, in order.
    homes: Vec<Rc<Homes>>,
    /// For each filter, whether its target is in none of the runs.
    pub is_idle: Vec<bool>,
    /// For each function, whether a filter has folded its recursive calls into it.
    folded: Column<PairedId, bool>,
    /// For each function, whether a filter has hidden it. It is absent after a filter that does anything else.
    hidden: Option<Column<PairedId, bool>>,
}

impl Shape {
    pub fn unfiltered(stacks: &StackIndex) -> Self {
        Self {
            tree: stacks.tree.clone(),
            homes: Vec::new(),
            is_idle: Vec::new(),
            folded: Column::default(),
            hidden: Some(Column::default()),
        }
    }

    /// This shape after one more filter, which does `action` to the sites that are `targets`.
    pub fn then(&self, action: Action, targets: &Column<SiteId, bool>) -> Self {
        let (tree, homes) = match action {
            Action::FoldRecursion => fold_recursion(&self.tree, targets),
            _ => thin_out(&self.tree, action, targets),
        };
        let mut shape = Self {
            tree: Rc::new(tree),
            homes: self.homes.clone(),
            is_idle: self.is_idle.clone(),
            folded: self.folded.clone(),
            hidden: self.hidden.clone().filter(|_| action == Action::Hide),
        };
        let marks = match action {
            Action::Collapse | Action::Squash | Action::FoldRecursion => Some(&mut shape.folded),
            _ => shape.hidden.as_mut(),
        };
        if let Some(marks) = marks {
            for (_, site) in self.tree.sites.iter().filter(|&(id, _)| targets[id]) {
                *marks.reach(site.function) = true;
            }
        }
        shape.homes.push(Rc::new(homes));
        shape.is_idle.push(!targets.values().contains(&true));
        shape
    }

    /// Whether any filter has been applied.
    pub fn is_reshaped(&self) -> bool {
        !self.homes.is_empty()
    }

    /// Whether the filters only hide other functions, which leaves the total of `function` as it was.
    pub fn keeps_total_of(&self, function: PairedId) -> bool {
        self.hidden
            .as_ref()
            .is_some_and(|hidden| hidden.get(function) != Some(&true))
    }

    /// Whether a filter has folded the recursive calls of `function` into it.
    pub fn has_folded(&self, function: PairedId) -> bool {
        self.folded.get(function) == Some(&true)
    }

    /// The node that now has the self cost of `original`, a node of the index, unless that was removed.
    #[inline]
    pub fn home(&self, original: NodeId) -> Option<NodeId> {
        self.homes.iter().try_fold(original, |node, homes| homes[node])
    }
}

/// Applies a filter that only takes nodes out.
fn thin_out(old: &StackTree, action: Action, targets: &Column<SiteId, bool>) -> (StackTree, Homes) {
    let old_nodes = old.nodes.values();
    let mut nodes = Vec::<StackNode>::with_capacity(old_nodes.len());
    let mut homes = Vec::<Option<NodeId>>::with_capacity(old_nodes.len());
    while let Some(node) = old_nodes.get(homes.len()) {
        let is_target = targets[node.site];
        let mut caller = node.parent.and_then(|parent| homes[parent.index()]);
        let is_under_target = || caller.is_some_and(|caller| targets[nodes[caller.index()].site]);
        match action {
            Action::Focus if !is_target && caller.is_none() => {
                homes.push(None);
                continue;
            }
            Action::Drop if is_target => {
                homes.resize(node.end as usize, None);
                continue;
            }
            Action::Squash if is_target && is_under_target() => {
                homes.push(caller);
                continue;
            }
            // A hidden root stays as a leaf, since no caller could take its self cost. Its children become roots.
            Action::Hide if is_under_target() => caller = None,
            Action::Hide if is_target && caller.is_some() => {
                homes.push(caller);
                continue;
            }
            _ => {}
        }
        let kept = Some(NodeId::new(nodes.len()));
        nodes.push(StackNode {
            parent: caller,
            end: nodes.len() as u32 + 1,
            ..*node
        });
        if action == Action::Collapse && is_target {
            homes.resize(node.end as usize, kept);
        } else {
            homes.push(kept);
        }
    }
    nodes.shrink_to_fit();
    (
        StackTree::from_preorder(nodes.into(), old.sites.clone()),
        homes.into(),
    )
}

/// An inner call of a target takes the outer one's place, so that its cost stays on its own line.
fn fold_recursion(old: &StackTree, targets: &Column<SiteId, bool>) -> (StackTree, Homes) {
    let mut folded = Tree::<NodeId, SiteId>::from(Vec::with_capacity(old.nodes.len()));
    // For each function, the end of its outermost call so far. Most nodes lie in none, and need no search.
    let mut running_until = Column::<_, u32>::default();
    for (id, node) in old.nodes.iter() {
        let mut parent = node.parent;
        if targets[node.site] {
            let until = running_until.reach(node.function);
            if (id.index() as u32) < *until {
                let mut callers = std::iter::successors(parent, |&caller| folded[caller].parent);
                let is_outer = |&caller: &NodeId| {
                    old.nodes[caller].function == node.function && targets[old.nodes[caller].site]
                };
                parent = callers
                    .find(is_outer)
                    .map_or(parent, |outer| folded[outer].parent);
            } else {
                *until = node.end;
            }
        }
        folded.push(Node {
            parent,
            item: node.site,
        });
    }
    let (tree, places) = StackTree::from_tree(&folded, old.sites.clone());
    (tree, places.map(|&place| Some(place)))
}

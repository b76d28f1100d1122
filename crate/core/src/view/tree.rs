//! The call tree as rows, and single nodes of it.

use super::cells::CostCell;
use super::context::ViewContext;
use super::labels::{Subject, subject};
use super::state::View;
use super::window::Window;
use crate::analysis::keys::{CallPath, NodeKey, RowKey, Selection};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::search::Search;
use crate::analysis::stacks::call_tree::{CallTree, TreeNode, TreeNodeId};
use crate::analysis::stacks::outline::{Opening, OutlineOptions, Toggle};
use crate::base::escape::visible;
use crate::base::problem::{Problem, Result};
use crate::base::wire::{answers, requests};

requests! {
    /// Asks for rows of the call tree. At first the hottest path is open.
    #[derive(Default)]
    pub struct TreeQuery {
        /// Starts from the functions that have self cost, and lists their callers.
        pub inverted: bool,
        /// The branches that were opened or closed. Later toggles override earlier ones.
        pub toggles: Vec<Toggle>,
        /// The tree is opened down to this, unless a toggle closes the way.
        pub reveal: Option<Selection>,
        /// Opens every node with at least this share, and leaves out the others: for a printed tree.
        pub open_above: Option<f64>,
        /// The deepest level to list, counted from 1.
        pub max_depth: Option<u32>,
        /// Marks the rows that match.
        pub search: Search,
        /// The rows to give.
        pub window: Window,
        /// A selection whose row to find.
        pub locate: Option<Selection>,
    }

    /// Asks about a node that an earlier answer held.
    pub struct NodeQuery {
        /// Whether the node is of the inverted tree.
        pub inverted: bool,
        /// The node.
        pub node: NodeKey,
    }
}

answers! {
    /// A window on the open rows of the tree.
    pub struct Tree {
        /// The number of open rows.
        pub row_count: u32,
        /// The rows in the window.
        pub rows: Vec<TreeRow>,
        /// The index among all open rows of the one that was to be found.
        pub located: Option<u32>,
    }

    /// One call path.
    pub struct TreeRow {
        /// The key for toggling the row, or asking about it.
        pub node: NodeKey,
        /// The last function of the path.
        pub subject: Subject,
        /// The number of rows above it on its path; 0 for a root.
        pub depth: u32,
        /// The index of its parent's row.
        pub parent_row: Option<u32>,
        /// Whether the row can be opened.
        pub has_children: bool,
        /// Whether its children are listed.
        pub open: bool,
        /// The self cost on this path.
        pub own: CostCell,
        /// The total cost on this path.
        pub total: CostCell,
        /// The function lies in a cycle of a call graph. The tree leaves out the calls that close the cycle, so
        /// the row's total may be too high or too low.
        pub in_cycle: bool,
        /// The function calls itself in a call graph. The row holds all those calls.
        pub calls_itself: bool,
        /// Whether it matches the search, as every row does when nothing is searched for.
        pub matches: bool,
    }

    /// One node of a tree, up close.
    pub struct NodeDetails {
        /// What selecting the node selects.
        pub selection: Selection,
        /// The last function of its path.
        pub subject: Subject,
        /// The self cost on this path.
        pub own: CostCell,
        /// The total cost on this path.
        pub total: CostCell,
    }
}

impl TreeQuery {
    fn outline_options(&self) -> OutlineOptions {
        let Self {
            inverted,
            toggles,
            reveal,
            open_above,
            max_depth,
            ..
        } = self.clone();
        OutlineOptions {
            inverted,
            toggles,
            reveal,
            open_above,
            max_depth,
        }
    }
}

/// Answers a [`TreeQuery`].
pub fn tree(context: &ViewContext, query: &TreeQuery) -> Result<Tree> {
    let analysis = &context.analysis;
    let matches = analysis.matches(&query.search)?;
    let outline = analysis.outline(&query.outline_options())?;
    let tree = &mut *analysis.tree(query.inverted);
    let located = query
        .locate
        .as_ref()
        .and_then(|selection| analysis.locate(tree, selection));
    let located = located.and_then(|node| outline.rows.iter().position(|row| row.node == node));
    let mut rows = Vec::new();
    for listed in query.window.of(&outline.rows) {
        let node = &tree.nodes[listed.node];
        let (own, total) = cells(context, node, query.inverted)?;
        rows.push(TreeRow {
            node: node.key,
            subject: node_subject(context, node),
            depth: node.depth,
            parent_row: listed.parent_row,
            has_children: node.has_children,
            open: listed.open,
            own,
            total,
            in_cycle: analysis.measurement.has_cut_cycle(node.function),
            calls_itself: analysis.measurement.calls_itself(node.function),
            matches: matches[node.function],
        });
    }
    Ok(Tree {
        row_count: outline.rows.len() as u32,
        rows,
        located: located.map(|index| index as u32),
    })
}

/// Answers a [`NodeQuery`].
pub fn node(context: &ViewContext, query: &NodeQuery) -> Result<NodeDetails> {
    let tree = context.analysis.tree(query.inverted);
    let id = tree
        .find(query.node)
        .ok_or_else(|| Problem::new("that call path is no longer shown"))?;
    details(context, &tree, id)
}

/// The node that `selection` stands for: its own path's, or else its function's heaviest.
pub fn selected_node(context: &ViewContext, selection: &Selection, inverted: bool) -> Result<NodeDetails> {
    let tree = &mut *context.analysis.tree(inverted);
    let id = located(context, tree, selection)?;
    details(context, tree, id)
}

/// The selection's stack as a debugger prints one: a full name on each line, innermost first.
pub fn stack_text(context: &ViewContext, selection: &Selection) -> Result<String> {
    let tree = &mut *context.analysis.tree(is_inverted(selection));
    let id = located(context, tree, selection)?;
    let mut path = tree.path(id);
    if !tree.inverted {
        path.reverse();
    }
    Ok(path
        .into_iter()
        .map(|function| format!("{}\n", visible(context.functions().full_name(function))))
        .collect())
}

/// The call path of each branch that `view` has opened or closed, as far as the tree has it.
pub fn toggled_paths(context: &ViewContext, view: &View) -> Result<Vec<(Vec<PairedId>, Opening)>> {
    if view.toggles.is_empty() {
        return Ok(Vec::new());
    }
    // Listing the rows makes the nodes that the toggles are on.
    let View {
        inverted,
        toggles,
        revealed,
        ..
    } = view.clone();
    context.analysis.outline(&OutlineOptions {
        inverted,
        toggles,
        reveal: revealed,
        ..OutlineOptions::default()
    })?;
    let tree = context.analysis.tree(inverted);
    Ok(view
        .toggles
        .iter()
        .filter_map(|toggle| Some((tree.path(tree.find(toggle.node)?), toggle.state)))
        .collect())
}

/// The selection of the node at the end of `path`, which must not be empty.
pub fn path_selection(functions: &FunctionIndex, path: &[PairedId], inverted: bool) -> Selection {
    let keys: Vec<_> = path.iter().map(|&function| functions.key(function)).collect();
    let function = keys.last().cloned().unwrap_or_default();
    Selection {
        row: RowKey::Path(CallPath {
            functions: keys,
            inverted,
        }),
        function,
    }
}

fn is_inverted(selection: &Selection) -> bool {
    matches!(selection.row, RowKey::Path(CallPath { inverted: true, .. }))
}

fn located(context: &ViewContext, tree: &mut CallTree, selection: &Selection) -> Result<TreeNodeId> {
    context
        .analysis
        .locate(tree, selection)
        .ok_or_else(|| Problem::new("that function has no cost in this view"))
}

fn details(context: &ViewContext, tree: &CallTree, id: TreeNodeId) -> Result<NodeDetails> {
    let node = &tree.nodes[id];
    let (own, total) = cells(context, node, tree.inverted)?;
    let selection = path_selection(context.functions(), &tree.path(id), tree.inverted);
    Ok(NodeDetails {
        selection,
        subject: node_subject(context, node),
        own,
        total,
    })
}

fn node_subject(context: &ViewContext, node: &TreeNode) -> Subject {
    Subject {
        inlined: node.inlined,
        ..subject(context, node.function)
    }
}

/// The cells for the self and the total cost of `node`.
fn cells(context: &ViewContext, node: &TreeNode, inverted: bool) -> Result<(CostCell, CostCell)> {
    let own = context
        .costs
        .cell(&node.own, &context.analysis.table()?.own_noise);
    Ok((
        own,
        context
            .costs
            .cell(&node.total, context.analysis.path_noise(inverted)?),
    ))
}

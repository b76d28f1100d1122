//! The call tree as rows, and single nodes of it.

use hashbrown::{HashMap, HashSet};

use crate::analysis::costs::noise::Noise;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::call_tree::{CallTree, NodeId};
use crate::analysis::tables::table::Table;
use crate::base::escape::visible;
use crate::base::problem::{Problem, Result};
use crate::view::api::{
    AnalysisOptions, NodeDetails, NodeKey, NodeQuery, Opening, Selection, Subject, Toggle, Tree, TreeQuery,
    TreeRow,
};
use crate::workspace::Workspace;

/// Opening everything stops here: an inverted tree can have a node for every frame of every sample.
const MOST_ROWS: usize = 2_000_000;
/// The hottest path is opened while it holds at least this share.
const HOT: f64 = 0.01;

#[derive(PartialEq)]
pub struct OutlineKey(bool, Vec<Toggle>, Option<Selection>, Option<f64>, Option<u32>);

pub struct Line {
    node: NodeId,
    parent_row: Option<u32>,
    open: bool,
}

impl Workspace {
    pub fn tree(&mut self, options: &AnalysisOptions, query: &TreeQuery) -> Result<Tree> {
        let scene = self.scene(options)?;
        let (table, matches, tree) =
            (scene.functions()?, scene.matches(&query.search)?, &mut *scene.tree(query.inverted));
        let key = OutlineKey(
            query.inverted,
            query.toggles.clone(),
            query.reveal.clone(),
            query.open_above,
            query.max_depth,
        );
        let lines = scene.kept.outline.get(key, || scene.outline(tree, query))?;
        let located = query.locate.as_ref().and_then(|selection| scene.locate(tree, selection));
        let row = |line: &Line| {
            let node = &tree.nodes[line.node];
            TreeRow {
                node: NodeKey(node.key),
                subject: Subject { inlined: node.inlined, ..scene.subject(node.entry) },
                depth: node.depth,
                parent_row: line.parent_row,
                has_children: node.has_children,
                open: line.open,
                own: scene.gauge.figure(&node.own, &table.own_noise),
                total: scene.gauge.figure(&node.total, scene.path_noise(table, query.inverted)),
                matches: matches[node.entry],
            }
        };
        Ok(Tree {
            row_count: lines.len() as u32,
            rows: query.window.of(&lines).iter().map(row).collect(),
            located: located
                .and_then(|node| lines.iter().position(|line| line.node == node))
                .map(|index| index as u32),
        })
    }

    pub fn node(&mut self, options: &AnalysisOptions, query: &NodeQuery) -> Result<NodeDetails> {
        let scene = self.scene(options)?;
        let (table, tree) = (scene.functions()?, scene.tree(query.inverted));
        let id = tree.find(query.node.0).ok_or_else(|| Problem::new("that call path is no longer shown"))?;
        let node = &tree.nodes[id];
        let mut path: Vec<_> = tree.ancestry(id).map(|node| scene.key(tree.nodes[node].entry)).collect();
        path.reverse();
        Ok(NodeDetails {
            selection: Selection { function: scene.key(node.entry), path, inverted: query.inverted },
            subject: Subject { inlined: node.inlined, ..scene.subject(node.entry) },
            own: scene.gauge.figure(&node.own, &table.own_noise),
            total: scene.gauge.figure(&node.total, scene.path_noise(table, query.inverted)),
        })
    }

    /// One full name a line, innermost first, as a debugger prints a stack.
    pub fn stack_text(&mut self, options: &AnalysisOptions, selection: &Selection) -> Result<String> {
        let scene = self.scene(options)?;
        let tree = &mut *scene.tree(selection.inverted && !selection.path.is_empty());
        let node = scene
            .locate(tree, selection)
            .ok_or_else(|| Problem::new("that function has no cost in this view"))?;
        let mut lines: Vec<_> = tree
            .ancestry(node)
            .map(|node| visible(scene.catalog().full_name(tree.nodes[node].entry)))
            .collect();
        if tree.inverted {
            lines.reverse();
        }
        Ok(lines.join("\n") + "\n")
    }
}

impl Analysis {
    /// The roots of an inverted tree are the rows of self cost, and must get their verdicts.
    pub(super) fn path_noise<'a>(&self, table: &'a Table, inverted: bool) -> &'a Noise {
        if inverted { &table.own_noise } else { &table.total_noise }
    }

    /// Heaviest first; in a comparison, the largest real change first.
    fn ranked_children(&self, tree: &mut CallTree, parent: Option<NodeId>) -> Result<Vec<NodeId>> {
        let mut children: Vec<_> = tree.children(&self.measurement, parent, 0.0).collect();
        if self.sides().is_comparison() && children.len() > 1 {
            let noise = self.path_noise(self.functions()?, tree.inverted);
            let rank = |total| (noise.is_real(total), self.sides().magnitude(total));
            children.sort_by_key(|&child| std::cmp::Reverse(rank(&tree.nodes[child].total)));
        }
        Ok(children)
    }

    fn open_at_first(&self, tree: &mut CallTree, query: &TreeQuery) -> Result<HashSet<NodeId>> {
        let (mut open, mut hottest) = (HashSet::new(), None);
        while let Some(&node) = self.ranked_children(tree, hottest)?.first()
            && (hottest.is_none() || tree.nodes[node].width >= HOT)
        {
            open.insert(node);
            hottest = Some(node);
        }
        if let Some(node) = query.reveal.as_ref().and_then(|selection| self.locate(tree, selection)) {
            open.extend(tree.ancestry(node).skip(1));
        }
        Ok(open)
    }

    fn outline(&self, tree: &mut CallTree, query: &TreeQuery) -> Result<Vec<Line>> {
        let open_at_first = self.open_at_first(tree, query)?;
        let toggles: HashMap<_, _> = query
            .toggles
            .iter()
            .enumerate()
            .map(|(time, toggle)| (toggle.node.0, (time, toggle.state)))
            .collect();
        let mut lines = Vec::new();
        // Each waiting node with its parent's row, and the time of the last "open all" above it.
        let mut waiting = Vec::<(NodeId, Option<u32>, Option<usize>)>::new();
        let mut parent = Some((None, None, None));
        loop {
            if let Some((node, row, all_since)) = parent.take() {
                let children = self.ranked_children(tree, node)?.into_iter().rev();
                let is_listed =
                    |&child: &NodeId| query.open_above.is_none_or(|share| tree.nodes[child].width >= share);
                waiting.extend(children.filter(is_listed).map(|child| (child, row, all_since)));
            }
            let Some((id, parent_row, mut all_since)) = waiting.pop() else { return Ok(lines) };
            let node = &tree.nodes[id];
            let toggle = toggles.get(&node.key).filter(|(time, _)| all_since.is_none_or(|all| *time > all));
            if let Some(&(time, Opening::All)) = toggle {
                all_since = Some(time);
            }
            let wanted = match toggle {
                Some((_, state)) => *state != Opening::Closed,
                None if all_since.is_some() || query.open_above.is_some() => {
                    lines.len() + waiting.len() < MOST_ROWS
                }
                None => open_at_first.contains(&id),
            };
            let open =
                wanted && node.has_children && query.max_depth.is_none_or(|deepest| node.depth + 1 < deepest);
            parent = open.then_some((Some(id), Some(lines.len() as u32), all_since));
            lines.push(Line { node: id, parent_row, open });
        }
    }
}

//! The frames of a flame graph that are on screen and wide enough to see.

use hashbrown::HashMap;

use crate::analysis::stacks::call_tree::TreeNode;
use crate::base::problem::Result;
use crate::view::api::{AnalysisOptions, Flame, FlameFrame, FlameQuery, NodeKey};
use crate::workspace::Workspace;

impl Workspace {
    pub fn flame(&mut self, options: &AnalysisOptions, query: &FlameQuery) -> Result<Flame> {
        let scene = self.scene(options)?;
        let (matches, tree, sides) =
            (scene.matches(&query.search)?, &mut *scene.tree(query.inverted), scene.sides());
        let noise = match sides.is_comparison() {
            true => Some(scene.path_noise(scene.functions()?, query.inverted)),
            false => None,
        };
        let (from, to) = match scene.follow(tree, &query.zoom.path).map(|node| &tree.nodes[node]) {
            Some(anchor) => {
                (anchor.x + query.zoom.from * anchor.width, anchor.x + query.zoom.to * anchor.width)
            }
            None if query.zoom.path.is_empty() => (query.zoom.from, query.zoom.to),
            None => (0.0, 1.0),
        };
        let (mut subjects, mut subject_of) = (Vec::new(), HashMap::new());
        let mut frame = |node: &TreeNode| FlameFrame {
            node: NodeKey(node.key),
            subject: *subject_of.entry(node.entry).or_insert_with(|| {
                subjects.push(scene.subject(node.entry));
                subjects.len() as u32 - 1
            }),
            depth: node.depth,
            x: node.x,
            width: node.width,
            inlined: node.inlined,
            matches: matches[node.entry],
            change: noise.map_or(0.0, |_| {
                (sides.change(&node.total).to_f64() / sides.weight(&node.total).max(f64::MIN_POSITIVE)) as f32
            }),
            verdict: noise.map(|noise| noise.verdict(&node.total)),
        };

        let narrowest = (to - from) / query.pixels.max(1.0);
        let on_screen = query.levels.start..query.levels.start.saturating_add(query.levels.length);
        let (mut frames, mut levels, mut waiting) = (Vec::new(), 0, vec![None]);
        while let Some(parent) = waiting.pop() {
            if let Some(node) = parent.map(|node| &tree.nodes[node]) {
                levels = levels.max(node.depth + 1);
                frames.extend(on_screen.contains(&node.depth).then(|| frame(node)));
            }
            let children = tree.children(&scene.measurement, parent, narrowest);
            let wide = children
                .take_while(|&child| tree.nodes[child].width >= narrowest && tree.nodes[child].x < to);
            let first = waiting.len();
            waiting
                .extend(wide.filter(|&child| tree.nodes[child].x + tree.nodes[child].width > from).map(Some));
            waiting[first..].reverse();
        }
        let located = query.locate.as_ref().and_then(|selection| scene.locate(tree, selection));
        let located = located.map(|node| frame(&tree.nodes[node]));
        Ok(Flame { from, to, frames, subjects, levels, located })
    }
}

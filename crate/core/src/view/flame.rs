//! The frames of a flame graph that are on screen and wide enough to see.

use hashbrown::HashMap;

use super::context::ViewContext;
use super::labels::{Subject, subject};
use super::window::Window;
use crate::analysis::costs::noise::Verdict;
use crate::analysis::keys::{FunctionKey, NodeKey, Selection};
use crate::analysis::pairing::search::Search;
use crate::analysis::stacks::call_tree::TreeNode;
use crate::base::problem::Result;
use crate::base::wire::{answers, requests};

requests! {
    /// Asks for the frames that are on screen.
    pub struct FlameQuery {
        /// Starts from the functions that have self cost.
        pub inverted: bool,
        /// The part of the graph that fills the width.
        pub zoom: Zoom,
        /// The width on screen. Frames narrower than a pixel are left out.
        pub pixels: f64,
        /// The levels on screen.
        pub levels: Window,
        /// Marks the frames that match.
        pub search: Search,
        /// A selection whose frame to find.
        pub locate: Option<Selection>,
    }

    /// The part of a flame graph that fills the width. It hangs on a frame, so it outlasts new files.
    pub struct Zoom {
        /// The path of that frame, from the root; empty for the whole graph.
        pub path: Vec<FunctionKey>,
        /// The left edge of the screen, where that frame spans 0 to 1.
        pub from: f64,
        /// The right edge of the screen, in the same measure.
        pub to: f64,
    }
}

answers! {
    /// A part of the graph, which as a whole spans 0 to 1. In a comparison a width is baseline plus candidate.
    pub struct Flame {
        /// The left edge of the screen.
        pub from: f64,
        /// The right edge of the screen.
        pub to: f64,
        /// The frames, parents before children and from left to right.
        pub frames: Vec<FlameFrame>,
        /// The functions of those frames, each once.
        pub subjects: Vec<Subject>,
        /// The number of levels that have a frame between the edges, on screen or below it.
        pub levels: u32,
        /// The frame that was to be found, also if it is off screen or too narrow to draw.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub located: Option<FlameFrame>,
    }

    /// One rectangle of the graph.
    pub struct FlameFrame {
        /// The key for asking about the frame.
        pub node: NodeKey,
        /// An index into `Flame::subjects`.
        pub subject: u32,
        /// Its level, counted from 0.
        pub depth: u32,
        /// Its left edge.
        pub x: f64,
        /// Its part of the whole graph's width.
        pub width: f64,
        /// Whether its code lies inside the frame above.
        pub inlined: bool,
        /// Whether it matches the search.
        pub matches: bool,
        /// The net change as a part of `width`, -1 to 1.
        pub change: f32,
        /// The verdict on that change, in a comparison.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub verdict: Option<Verdict>,
    }
}

impl Default for Zoom {
    fn default() -> Self {
        Self {
            path: Vec::new(),
            from: 0.0,
            to: 1.0,
        }
    }
}

/// Answers a [`FlameQuery`].
pub fn flame(context: &ViewContext, query: &FlameQuery) -> Result<Flame> {
    let analysis = &context.analysis;
    let sides = analysis.sides();
    let matches = analysis.matches(&query.search)?;
    let noise = sides
        .is_comparison()
        .then(|| analysis.path_noise(query.inverted))
        .transpose()?;
    let tree = &mut *analysis.tree(query.inverted);
    let zoom = &query.zoom;
    let [from, to] = match analysis.follow(tree, &zoom.path).map(|node| &tree.nodes[node]) {
        Some(anchor) => [zoom.from, zoom.to].map(|edge| anchor.x + edge * anchor.width),
        None if zoom.path.is_empty() => [zoom.from, zoom.to],
        None => [0.0, 1.0],
    };
    let mut subjects = Vec::new();
    let mut subject_of = HashMap::new();
    let mut frame = |node: &TreeNode| FlameFrame {
        node: node.key,
        subject: *subject_of.entry(node.function).or_insert_with(|| {
            subjects.push(subject(context, node.function));
            subjects.len() as u32 - 1
        }),
        depth: node.depth,
        x: node.x,
        width: node.width,
        inlined: node.inlined,
        matches: matches[node.function],
        change: noise.map_or(0.0, |_| {
            (sides.change(&node.total).to_f64() / sides.weight(&node.total).max(f64::MIN_POSITIVE)) as f32
        }),
        verdict: noise.map(|noise| noise.verdict(&node.total)),
    };

    let narrowest = (to - from) / query.pixels.max(1.0);
    let on_screen = query.levels.start..query.levels.start.saturating_add(query.levels.length);
    let mut frames = Vec::new();
    let mut levels = 0;
    let mut waiting = vec![None];
    while let Some(parent) = waiting.pop() {
        if let Some(node) = parent.map(|node| &tree.nodes[node]) {
            levels = levels.max(node.depth + 1);
            frames.extend(on_screen.contains(&node.depth).then(|| frame(node)));
        }
        let children = tree.children(&analysis.measurement, parent, narrowest);
        let wide =
            children.take_while(|&child| tree.nodes[child].width >= narrowest && tree.nodes[child].x < to);
        let first = waiting.len();
        waiting.extend(
            wide.filter(|&child| tree.nodes[child].x + tree.nodes[child].width > from)
                .map(Some),
        );
        waiting[first..].reverse();
    }
    let located = query
        .locate
        .as_ref()
        .and_then(|selection| analysis.locate(tree, selection));
    let located = located.map(|node| frame(&tree.nodes[node]));
    Ok(Flame {
        from,
        to,
        frames,
        subjects,
        levels,
        located,
    })
}

//! The frames of a flame graph that are on screen and wide enough to see.

use std::rc::Rc;

use hashbrown::HashMap;

use super::chart::{Chart, Placed, chart, locate};
use super::context::ViewContext;
use super::labels::{Subject, subject};
use super::window::Window;
use crate::analysis::costs::noise::{Noise, Verdict};
use crate::analysis::keys::{FunctionKey, NodeKey, Selection};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::search::Search;
use crate::analysis::ranges::length_of;
use crate::analysis::stacks::call_tree::TreeNode;
use crate::base::problem::Result;
use crate::base::time::duration;
use crate::base::wire::{answers, requests};
use crate::profile::Column;

requests! {
    /// Asks for the frames that are on screen.
    pub struct FlameQuery {
        /// Starts from the functions that have self cost.
        pub inverted: bool,
        /// Lays one thread out along the axis of time, if the runs have times, one side is shown and the
        /// graph is not inverted.
        #[serde(default)]
        pub by_time: bool,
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
        /// What the axis is, in a graph that is ordered by time.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub chart: Option<Chart>,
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
        /// In a chart, how long it lasts between the edges of the screen.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub duration: Option<String>,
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
    let is_comparison = analysis.sides().is_comparison();
    let framer = Framer {
        context,
        matches: analysis.matches(&query.search)?,
        noise: is_comparison
            .then(|| analysis.path_noise(query.inverted))
            .transpose()?,
        subjects: Vec::new(),
        subject_of: HashMap::new(),
    };
    let has_times = context
        .functions()
        .runs
        .iter()
        .all(|run| length_of(run).is_some());
    if query.by_time && has_times && !is_comparison && !query.inverted {
        by_time(framer, query)
    } else {
        Ok(by_cost(framer, query))
    }
}

fn by_cost(mut framer: Framer, query: &FlameQuery) -> Flame {
    let analysis = &framer.context.analysis;
    let tree = &mut *analysis.tree(query.inverted);
    let zoom = &query.zoom;
    let [from, to] = match analysis.follow(tree, &zoom.path).map(|node| &tree.nodes[node]) {
        Some(anchor) => [zoom.from, zoom.to].map(|edge| anchor.x + edge * anchor.width),
        None => zoom.without_anchor(),
    };
    let narrowest = (to - from) / query.pixels.max(1.0);
    let mut frames = Vec::new();
    let mut levels = 0;
    let mut waiting = vec![None];
    while let Some(parent) = waiting.pop() {
        if let Some(node) = parent.map(|node| &tree.nodes[node]) {
            levels = levels.max(node.depth + 1);
            frames.extend(query.shows_level(node.depth).then(|| framer.frame(node)));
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
    let located = located.map(|node| framer.frame(&tree.nodes[node]));
    Flame {
        from,
        to,
        frames,
        subjects: framer.subjects,
        levels,
        located,
        chart: None,
    }
}

fn by_time(mut framer: Framer, query: &FlameQuery) -> Result<Flame> {
    let context = framer.context;
    let tree = &mut *context.analysis.tree(false);
    let [from, to] = query.zoom.without_anchor();
    let (axis, placed) = chart(context, tree, from..to, query.pixels)?;
    let mut located = None;
    if let Some(selection) = &query.locate {
        located = locate(context, tree, &placed, selection);
        if located.is_none() && to - from < 1.0 {
            let (_, all) = chart(context, tree, 0.0..1.0, query.pixels)?;
            located = locate(context, tree, &all, selection);
        }
    }
    let mut frame = |call: &Placed| FlameFrame {
        x: call.x,
        width: call.width,
        duration: Some(duration(call.nanoseconds)),
        ..framer.frame(&tree.nodes[call.node])
    };
    let depth = |call: &Placed| tree.nodes[call.node].depth;
    let on_screen = placed.iter().filter(|call| query.shows_level(depth(call)));
    Ok(Flame {
        from,
        to,
        frames: on_screen.map(&mut frame).collect(),
        levels: placed.iter().map(|call| depth(call) + 1).max().unwrap_or(0),
        located: located.as_ref().map(frame),
        subjects: framer.subjects,
        chart: Some(axis),
    })
}

impl FlameQuery {
    fn shows_level(&self, depth: u32) -> bool {
        (self.levels.start..self.levels.start.saturating_add(self.levels.length)).contains(&depth)
    }
}

impl Zoom {
    /// The edges of the screen where there is no frame to hang on: all of the graph, if this zoom needs one.
    fn without_anchor(&self) -> [f64; 2] {
        if self.path.is_empty() {
            [self.from, self.to]
        } else {
            [0.0, 1.0]
        }
    }
}

/// Makes the frames of one answer, and lists their functions.
struct Framer<'a> {
    context: &'a ViewContext<'a>,
    matches: Rc<Column<PairedId, bool>>,
    /// What judges the changes, in a comparison.
    noise: Option<&'a Noise>,
    subjects: Vec<Subject>,
    subject_of: HashMap<PairedId, u32>,
}

impl Framer<'_> {
    fn frame(&mut self, node: &TreeNode) -> FlameFrame {
        let sides = self.context.analysis.sides();
        FlameFrame {
            node: node.key,
            subject: *self.subject_of.entry(node.function).or_insert_with(|| {
                self.subjects.push(subject(self.context, node.function));
                self.subjects.len() as u32 - 1
            }),
            depth: node.depth,
            x: node.x,
            width: node.width,
            inlined: node.inlined,
            matches: self.matches[node.function],
            change: self.noise.map_or(0.0, |_| {
                (sides.change(&node.total).to_f64() / sides.weight(&node.total).max(f64::MIN_POSITIVE)) as f32
            }),
            verdict: self.noise.map(|noise| noise.verdict(&node.total)),
            duration: None,
        }
    }
}

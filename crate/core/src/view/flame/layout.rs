//! Chooses the frames that are on screen, in the order of cost or of time.

use super::framer::Framer;
use super::query::{Flame, FlameFrame, FlameQuery};
use crate::analysis::ranges::length_of;
use crate::base::problem::Result;
use crate::base::time::duration;
use crate::view::chart::{Placed, chart, locate};
use crate::view::context::ViewContext;

/// Answers a [`FlameQuery`].
pub fn flame(context: &ViewContext, query: &FlameQuery) -> Result<Flame> {
    let framer = Framer::new(context, query)?;
    let has_times = context
        .functions()
        .runs
        .iter()
        .all(|run| length_of(run).is_some());
    if query.by_time && has_times && !context.analysis.sides().is_comparison() && !query.inverted {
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
    let is_on_screen = |x: f64, width: f64| x < to && x + width > from;
    let mut frames = Vec::new();
    let mut thin = Vec::new();
    let mut levels = 0;
    let mut waiting = vec![None];
    while let Some(parent) = waiting.pop() {
        let mut level_below = 0;
        if let Some(node) = parent {
            let level = framer.trunks.level(tree, node);
            if query.shows_level(level) && !framer.trunks.hides(node) {
                frames.push(framer.frame(tree, node));
            }
            level_below = level + 1;
        }
        let mut x = parent.map_or(0.0, |node| tree.nodes[node].x);
        let first = waiting.len();
        for child in tree.children(&analysis.measurement, parent, narrowest) {
            let node = &tree.nodes[child];
            if node.width < narrowest {
                break;
            }
            waiting.extend(is_on_screen(node.x, node.width).then_some(Some(child)));
            x = node.x + node.width;
        }
        waiting[first..].reverse();

        let narrow = tree.narrower_than(parent, narrowest);
        let has_block = narrow.width >= narrowest && is_on_screen(x, narrow.width);
        if has_block && query.shows_level(level_below) {
            thin.push(framer.block(&narrow, level_below, x));
        }
        levels = levels.max(level_below + u32::from(has_block));
    }
    let located = query
        .locate
        .as_ref()
        .and_then(|selection| analysis.locate(tree, selection));
    Flame {
        located: located.map(|node| framer.frame(tree, node)),
        frames,
        thin,
        levels,
        ..framer.finish(from, to)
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
    let frame = |framer: &mut Framer, call: &Placed| FlameFrame {
        duration: Some(duration(call.nanoseconds)),
        ..framer.frame_at(tree, call.node, call.x, call.width)
    };
    let mut frames = Vec::new();
    let mut levels = 0;
    for call in &placed {
        let level = framer.trunks.level(tree, call.node);
        levels = levels.max(level + 1);
        if query.shows_level(level) && !framer.trunks.hides(call.node) {
            frames.push(frame(&mut framer, call));
        }
    }
    Ok(Flame {
        located: located.map(|call| frame(&mut framer, &call)),
        frames,
        levels,
        chart: Some(axis),
        ..framer.finish(from, to)
    })
}

//! Turns the nodes of a call tree into the frames of one answer.

use std::rc::Rc;

use hashbrown::HashMap;

use super::colouring::Painter;
use super::query::{Flame, FlameFrame, FlameQuery, ThinBlock, Trunk};
use crate::analysis::costs::noise::Noise;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::call_tree::{CallTree, Narrow, TreeNodeId};
use crate::analysis::stacks::trunks::Trunks;
use crate::base::numbers::grouped;
use crate::base::problem::{Result, plural};
use crate::profile::Column;
use crate::view::context::ViewContext;
use crate::view::labels::{Subject, mention, subject};

/// A trunk lists the names of at most this many of its innermost calls.
const MOST_NAMES: usize = 24;

/// Makes the frames of one answer, and lists their functions and colours.
pub struct Framer<'a> {
    pub context: &'a ViewContext<'a>,
    /// The trunks that are folded.
    pub trunks: Trunks,
    has_trunks: bool,
    matches: Rc<Column<PairedId, bool>>,
    /// What judges the changes, in a comparison.
    noise: Option<&'a Noise>,
    painter: Painter<'a>,
    subjects: Vec<Subject>,
    subject_of: HashMap<PairedId, u32>,
}

impl<'a> Framer<'a> {
    pub fn new(context: &'a ViewContext<'a>, query: &FlameQuery) -> Result<Self> {
        let analysis = &context.analysis;
        let is_comparison = analysis.sides().is_comparison();
        // The function that the page opens on must have a frame of its own, and so must what a search finds.
        let hottest = analysis.hottest()?.map(|hottest| hottest.function);
        let matches = analysis.matches(&query.search)?;
        let is_kept =
            |function| Some(function) == hottest || (!query.search.text.is_empty() && matches[function]);
        let trunks = Trunks::new(&mut analysis.tree(query.inverted), &analysis.measurement, is_kept);
        Ok(Self {
            context,
            has_trunks: !trunks.is_empty(),
            trunks: if query.fold_trunks {
                trunks
            } else {
                Trunks::default()
            },
            matches,
            noise: is_comparison
                .then(|| analysis.path_noise(query.inverted))
                .transpose()?,
            painter: Painter::new(context, query.colour_by),
            subjects: Vec::new(),
            subject_of: HashMap::new(),
        })
    }

    /// The frame of `id`, or of the trunk that it is folded into. It lies where the order of cost puts it.
    pub fn frame(&mut self, tree: &CallTree, id: TreeNodeId) -> FlameFrame {
        let node = &tree.nodes[self.trunks.holding(id).map_or(id, |chain| chain[0])];
        self.frame_at(tree, id, node.x, node.width)
    }

    /// The same frame at another place.
    pub fn frame_at(&mut self, tree: &CallTree, id: TreeNodeId, x: f64, width: f64) -> FlameFrame {
        let depth = self.trunks.level(tree, id);
        let sides = self.context.analysis.sides();
        let chain = self.trunks.holding(id);
        let node = &tree.nodes[chain.map_or(id, |chain| chain[0])];
        let function_of = |call: &TreeNodeId| tree.nodes[*call].function;
        let trunk = chain.map(|chain| Trunk {
            calls: chain.len() as u32,
            names: chain[chain.len().saturating_sub(MOST_NAMES)..]
                .iter()
                .map(|call| mention(self.context.functions(), function_of(call)))
                .collect(),
        });
        let calls = chain.unwrap_or(std::slice::from_ref(&id));
        FlameFrame {
            node: node.key,
            subject: *self.subject_of.entry(node.function).or_insert_with(|| {
                self.subjects.push(subject(self.context, node.function));
                self.subjects.len() as u32 - 1
            }),
            fill: match trunk {
                Some(_) => self.painter.neutral(),
                None => self.painter.paint(node, width),
            },
            depth,
            x,
            width,
            inlined: node.inlined,
            matches: calls.iter().any(|call| self.matches[function_of(call)]),
            change: self.noise.map_or(0.0, |_| {
                (sides.change(&node.total).to_f64() / sides.weight(&node.total).max(f64::MIN_POSITIVE)) as f32
            }),
            verdict: self.noise.map(|noise| noise.verdict(&node.total)),
            duration: None,
            trunk,
        }
    }

    /// The block for the siblings `narrow`, which start at `x`.
    pub fn block(&self, narrow: &Narrow, depth: u32, x: f64) -> ThinBlock {
        let sides = self.context.analysis.sides();
        let cost = (!sides.is_comparison()).then(|| {
            let cost = sides.shown_cost(narrow.sums[sides.shown()]);
            self.context.costs.cell_of(&cost, sides.shown())
        });
        ThinBlock {
            depth,
            x,
            width: narrow.width,
            text: plural(grouped(narrow.count.into()), "thin frame"),
            total: cost,
        }
    }

    /// An answer from `from` to `to` that has the functions and colours of the frames so far, and nothing else yet.
    pub fn finish(self, from: f64, to: f64) -> Flame {
        let (fills, legend) = self.painter.finish();
        Flame {
            from,
            to,
            frames: Vec::new(),
            thin: Vec::new(),
            subjects: self.subjects,
            fills,
            legend,
            levels: 0,
            has_trunks: self.has_trunks,
            located: None,
            chart: None,
        }
    }
}

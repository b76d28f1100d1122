//! What ran in a spike: the call path that most sets one range of time apart from another.

use crate::analysis::costs::cost::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::call_tree::{TreeNode, TreeNodeId};
use crate::base::problem::Result;
use crate::workspace::Side;

/// A call path that has less than this part of the cost of both sides is not looked at.
const NARROWEST: f64 = 0.01;
/// The path goes on into a callee that has at least this part of its growth.
const NEARLY_ALL: f64 = 0.9;
/// Growth stands out if it is this part of the range's total, or if it doubles the path's cost.
const LARGE: f64 = 0.05;

/// A call path whose total cost has really grown.
pub struct Standout {
    /// Its functions, outermost first.
    pub path: Vec<PairedId>,
    /// The total cost of the last of them, on that path.
    pub cost: Cost,
}

/// The path that has most growth with least unchanged cost beside it. `analysis` must be of a comparison.
pub fn standout(analysis: &Analysis) -> Result<Option<Standout>> {
    let measurement = &analysis.measurement;
    let sides = analysis.sides();
    let noise = analysis.path_noise(false)?;
    let growth = |node: &TreeNode| sides.change(&node.total).to_f64();
    let large = LARGE * sides.value(&measurement.total(), Side::Candidate).to_f64();
    let has_grown = |node: &TreeNode| {
        let usual = sides.value(&node.total, Side::Baseline).to_f64();
        growth(node) > large.min(usual) && noise.is_real(&node.total)
    };
    let tree = &mut *analysis.tree(false);

    let mut best: Option<(f64, TreeNodeId)> = None;
    let mut waiting = vec![None];
    while let Some(parent) = waiting.pop() {
        for child in tree.children(measurement, parent, NARROWEST) {
            let node = &tree.nodes[child];
            if node.width < NARROWEST {
                break;
            }
            let score = growth(node).powi(2) / sides.weight(&node.total);
            if best.is_none_or(|(highest, _)| score > highest) && has_grown(node) {
                best = Some((score, child));
            }
            waiting.push(Some(child));
        }
    }
    let Some((_, mut last)) = best else {
        return Ok(None);
    };

    let least = NEARLY_ALL * growth(&tree.nodes[last]);
    let is_system_code = |node: &TreeNode| analysis.functions().is_system_code(node.function);
    loop {
        // The program's own function says more than the library that it calls.
        let is_own = !is_system_code(&tree.nodes[last]);
        let mut callees = tree.children(measurement, Some(last), NARROWEST);
        let goes_on =
            |node: &TreeNode| growth(node) >= least && has_grown(node) && !(is_own && is_system_code(node));
        match callees.find(|&callee| goes_on(&tree.nodes[callee])) {
            Some(callee) => last = callee,
            None => break,
        }
    }
    Ok(Some(Standout {
        path: tree.path(last),
        cost: tree.nodes[last].total,
    }))
}

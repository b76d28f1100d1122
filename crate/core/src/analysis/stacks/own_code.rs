//! Where the program's own code is hottest, counting what the libraries do on its behalf.

use super::measurement::{Layer, Measurement};
use super::tree::NodeId;
use crate::analysis::pairing::function_index::PairedId;
use crate::base::names::Owner;
use crate::profile::Column;

/// Own code that leads to less than this part of all cost is not what the profile is about.
const LEAST_SHARE: f64 = 0.05;

/// For each function, the cost of the stacks on which it is the innermost of the program's own. One side
/// must be shown. It is absent if all code is the program's own, or next to none is.
pub fn costs_with_libraries(measurement: &Measurement) -> Option<Column<PairedId, i64>> {
    let packages = measurement.functions().packages();
    // Code with no symbols counts as a library's. Its cost is scattered over addresses, none of which would stand out.
    let is_own = packages
        .of
        .map(|&package| packages.list[package].owner == Owner::Own);
    if !is_own.values().contains(&false) {
        return None;
    }
    let nodes = measurement.tree().nodes.values();
    let mut innermost = Column::<NodeId, Option<PairedId>>::from(Vec::with_capacity(nodes.len()));
    for node in nodes {
        let own = is_own[node.function].then_some(node.function);
        innermost.push(own.or_else(|| innermost[node.parent?]));
    }
    let mut sums = is_own.map(|_| 0i64);
    let mut all = 0.0;
    let mut reached = 0.0;
    for Layer { costs, .. } in &measurement.layers {
        all += costs.width(costs.all());
        for (node, span) in costs.each() {
            if let Some(function) = innermost[node] {
                sums[function] += costs.sum(span);
                reached += costs.width(span);
            }
        }
    }
    (reached >= LEAST_SHARE * all).then_some(sums)
}

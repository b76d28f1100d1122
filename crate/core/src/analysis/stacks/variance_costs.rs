//! The sampling variance on each stack, for comparisons whose samples do not all weigh the same.
//!
//! Variances add up as costs do. So they are laid on the stacks as one more layer of each side, and pass
//! through every filter, table and tree with the costs.

use std::rc::Rc;

use super::index::StackIndex;
use super::node_costs::{CostCollector, NodeCosts};
use super::tree::NodeId;
use crate::profile::{SampleId, Weights};
use crate::workspace::{PerSide, Side};

/// Weights count as even if none is more than this many times another.
const EVEN: f64 = 1.01;
/// Variances are stored as whole numbers that add up to about this.
const WHOLE: f64 = (1u64 << 50) as f64;

/// The variances of all runs of one side.
pub struct VarianceCosts {
    pub side: Side,
    /// The variance that 1 stands for.
    pub unit: f64,
    pub costs: Rc<NodeCosts>,
}

/// Collects the variances of the samples that a comparison counts.
pub struct VarianceCollector<'a> {
    stacks: &'a StackIndex,
    samples: PerSide<Vec<(NodeId, f64)>>,
    /// The first weight of each side.
    first: PerSide<Option<f64>>,
    is_uneven: bool,
    has_negative: bool,
}

impl<'a> VarianceCollector<'a> {
    pub fn new(stacks: &'a StackIndex) -> Self {
        Self {
            stacks,
            samples: PerSide::default(),
            first: PerSide::default(),
            is_uneven: false,
            has_negative: false,
        }
    }

    /// Adds `cost` of `sample` in `run`. That is in a unit `factor` times finer than that of `weights`.
    pub fn add(&mut self, run: usize, weights: &Weights, factor: i64, sample: SampleId, cost: i64) {
        self.has_negative |= cost < 0;
        if cost <= 0 {
            return;
        }
        let recorded = &self.stacks.functions.runs[run];
        let weight = weights.get(sample) * factor as f64;
        let first = *self.first[recorded.side].get_or_insert(weight);
        self.is_uneven |= weight > EVEN * first || first > EVEN * weight;
        let node = self.stacks.of_run[run][recorded.profile.samples[sample].stack];
        self.samples[recorded.side].push((node, weight * cost as f64));
    }

    /// There are none where the mean weight tells as much, or where costs can cancel out.
    pub fn finish(self, collector: &mut CostCollector) -> Vec<VarianceCosts> {
        if !self.is_uneven || self.has_negative {
            return Vec::new();
        }
        let of_side = |side| {
            let unit = self.samples[side]
                .iter()
                .map(|(_, variance)| variance)
                .sum::<f64>()
                / WHOLE;
            for &(node, variance) in &self.samples[side] {
                collector.add(node, (variance / unit).ceil() as i64);
            }
            VarianceCosts {
                side,
                unit,
                costs: Rc::new(collector.take()),
            }
        };
        Side::BOTH.map(of_side).into()
    }
}

//! Stacks of bare addresses, added up while the memory map that follows them is still to come.

use crate::base::problem::{Problem, Result, plural};
use crate::format::mappings::{MapText, Mappings};
use crate::profile::{Builder, Column, ContextId, Lookup, Node, SampleId, StackId, Tree};

/// An address, and the stack of the return addresses above it.
pub type Leaf = Node<StackId, u64>;

/// The distinct stacks of addresses in a file, with `N` costs each.
pub struct Records<const N: usize> {
    pub callers: Tree<StackId, u64>,
    pub leaves: Column<SampleId, Leaf>,
    costs: Column<SampleId, [i64; N]>,
    /// The sampling variances of those costs. The column is empty unless they were scaled up.
    variances: Column<SampleId, [f64; N]>,
    caller_lookup: Lookup<StackId>,
    leaf_lookup: Lookup<SampleId>,
}

impl<const N: usize> Records<N> {
    pub fn new() -> Self {
        Self {
            callers: Tree::default(),
            leaves: Column::default(),
            costs: Column::default(),
            variances: Column::default(),
            caller_lookup: Lookup::default(),
            leaf_lookup: Lookup::default(),
        }
    }

    /// Adds `costs` to a stack, whose `callers` start with the innermost.
    #[inline(never)]
    pub fn add(&mut self, leaf: u64, callers: &[u64], costs: [i64; N]) -> Result<SampleId> {
        let push = |parent, &address| Some(self.caller_lookup.child(&mut self.callers, parent, address));
        let parent = callers.iter().rev().fold(None, push);
        let sample = self
            .leaf_lookup
            .intern(&mut self.leaves, Leaf { parent, item: leaf });
        if self.costs.len() < self.leaves.len() {
            self.costs.push([0; N]);
        }
        for (sum, cost) in self.costs[sample].iter_mut().zip(costs) {
            *sum = sum.checked_add(cost).ok_or_else(Problem::overflow)?;
        }
        Ok(sample)
    }

    /// Adds the `variances` of the costs that the record `sample` has just been given.
    pub fn add_variances(&mut self, sample: SampleId, variances: [f64; N]) {
        if self.variances.len() < self.leaves.len() {
            self.variances.push([0.0; N]);
        }
        for (sum, variance) in self.variances[sample].iter_mut().zip(variances) {
            *sum += variance;
        }
    }

    /// Makes the first two costs of every record change places, and so on for each further two.
    pub fn swap_pairs(&mut self) {
        self.costs
            .values_mut()
            .as_flattened_mut()
            .chunks_exact_mut(2)
            .for_each(<[_]>::reverse);
        self.variances
            .values_mut()
            .as_flattened_mut()
            .chunks_exact_mut(2)
            .for_each(<[_]>::reverse);
    }

    /// Ends each stack before the addresses at its end that are `unwanted`, but keeps at least one. No record
    /// may be added after this.
    pub fn drop_innermost(&mut self, unwanted: &dyn Fn(u64) -> bool) {
        for leaf in self.leaves.values_mut() {
            while let Some(caller) = leaf.parent.filter(|_| unwanted(leaf.item)) {
                *leaf = self.callers[caller];
                leaf.item = leaf.item.saturating_sub(1);
            }
        }
    }

    /// Adds every record, with as many of its costs as `builder` has metrics. `push` puts the frames of an address on a
    /// stack, and is told if it is a caller's.
    pub fn add_to(
        &self,
        builder: &mut Builder,
        mut push: impl FnMut(&mut Builder, Option<StackId>, u64, bool) -> StackId,
    ) -> Result<()> {
        let mut stacks = Column::<StackId, Option<StackId>>::filled(None, self.callers.len());
        let mut new_callers = Vec::new();
        for (record, leaf) in self.leaves.iter() {
            let upward = std::iter::successors(leaf.parent, |&caller| self.callers[caller].parent);
            new_callers.extend(upward.take_while(|&caller| stacks[caller].is_none()));
            while let Some(caller) = new_callers.pop() {
                let Node { parent, item } = self.callers[caller];
                stacks[caller] = Some(push(
                    builder,
                    parent.and_then(|parent| stacks[parent]),
                    item,
                    true,
                ));
            }
            let stack = push(
                builder,
                leaf.parent.and_then(|parent| stacks[parent]),
                leaf.item,
                false,
            );
            let metrics = builder.profile.metrics.len().min(N);
            let sample = builder.add_sample(stack, ContextId::NONE, &self.costs[record][..metrics])?;
            for (metric, &variance) in self
                .variances
                .get(record)
                .into_iter()
                .flatten()
                .take(metrics)
                .enumerate()
            {
                builder.add_variance(sample, metric, variance);
            }
        }
        Ok(())
    }

    /// Adds every record, each caller at the byte before its return address: a call that never
    /// returns can be the last instruction of its function.
    pub fn add_mapped(&self, builder: &mut Builder, mappings: &Mappings) -> Result<()> {
        self.add_to(builder, |builder, caller, address, is_caller| {
            let frame = mappings.frame(address.saturating_sub(is_caller.into()), builder);
            builder.push(caller, frame)
        })
    }

    /// Finishes the map, with a notice if it leaves leaves without a module.
    pub fn mappings(&self, map: MapText, builder: &mut Builder) -> Mappings {
        let has_map = !map.is_empty();
        let mappings = map.finish();
        let outside = self
            .leaves
            .values()
            .iter()
            .filter(|leaf| mappings.module(leaf.item).is_none())
            .count();
        if outside > 0 && has_map {
            let what = format!(
                "{} of {} end outside every file in the memory map",
                outside,
                plural(self.leaves.len(), "stack")
            );
            builder.notice(Problem::new(what).remedy(
                "That is generated code, or a library that dlclose unloaded before the profile was written: keep it loaded until then.",
            ));
        } else if outside > 0 {
            let what = "there is no memory map, so only a program with fixed addresses (-no-pie) can name the frames";
            builder.notice(Problem::new(what));
        }
        mappings
    }
}

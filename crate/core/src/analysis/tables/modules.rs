//! The self cost in each module that needs a binary or has one, before any filter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::costs::metrics;
use crate::base::wire::answers;
use crate::profile::{Metric, Module, Symbols};
use crate::workspace::Run;

answers! {
    /// What is known of the code in a module, from best to worst.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum ModuleStatus {
        /// Its binary gives names and lines.
        Lines,
        /// Its binary has no debug info.
        NamesOnly,
        /// No binary was given for it.
        Missing,
        /// The binary of its name is another build.
        Mismatched,
    }
}

/// The modules of some runs, with most unnamed cost first.
pub struct ModuleCosts<'a> {
    pub modules: Vec<ModuleCost<'a>>,
    /// The total of the runs.
    pub total: i128,
}

/// One module, over all the runs that have it.
pub struct ModuleCost<'a> {
    /// The module as the run that is worst off has it.
    pub module: &'a Module,
    pub status: ModuleStatus,
    pub cost: i128,
    /// The part of `cost` in frames that have no name.
    pub unnamed: i128,
}

/// One module in one run.
#[derive(Clone, Copy, Default)]
struct Sums {
    cost: i64,
    unnamed: i64,
    has_addresses: bool,
}

impl<'a> ModuleCosts<'a> {
    pub fn new(runs: impl Iterator<Item = &'a Run>, metric: &Metric) -> Self {
        let mut modules = BTreeMap::new();
        let mut total = 0;
        for profile in runs.map(|run| &*run.profile) {
            let Some((column, factor)) = metrics::column_in(profile, metric) else {
                continue;
            };
            let scaled = |cost: i64| i128::from(cost) * i128::from(factor);
            total += scaled(profile.total(column));
            let mut sums = profile.modules.map(|_| Sums::default());
            // No binary can name a frame whose place in its module is not known.
            for frame in profile.frames.values().iter().filter(|it| it.address.is_some()) {
                let function = &profile.functions[frame.function];
                if let Some(module) = function.module.filter(|_| function.unresolved) {
                    sums[module].has_addresses = true;
                }
            }
            let is_listed = |(module, sums): (&Module, &Sums)| status(module, sums.has_addresses).is_some();
            if !profile.modules.values().iter().zip(sums.values()).any(is_listed) {
                continue;
            }
            for (sample, &cost) in profile.costs.of(column).iter() {
                let function = &profile.functions[profile.frames[profile.leaf(sample)].function];
                if let Some(module) = function.module {
                    sums[module].cost += cost;
                    sums[module].unnamed += if function.unresolved { cost } else { 0 };
                }
            }
            for (module, sums) in profile.modules.values().iter().zip(sums.values()) {
                let Some(status) = status(module, sums.has_addresses) else {
                    continue;
                };
                let new = ModuleCost {
                    module,
                    status,
                    cost: 0,
                    unnamed: 0,
                };
                let known = modules.entry((&module.path, &module.build_id)).or_insert(new);
                if status > known.status {
                    known.module = module;
                    known.status = status;
                }
                known.cost += scaled(sums.cost);
                known.unnamed += scaled(sums.unnamed);
            }
        }
        let mut modules: Vec<_> = modules.into_values().collect();
        modules.sort_by_key(|it| Reverse((it.unnamed.abs(), it.cost.abs())));
        Self { modules, total }
    }
}

/// Absent for a module whose names came with the profile.
fn status(module: &Module, has_addresses: bool) -> Option<ModuleStatus> {
    match module.symbols {
        Symbols::Found { has_lines: true, .. } => Some(ModuleStatus::Lines),
        Symbols::Found { .. } => Some(ModuleStatus::NamesOnly),
        Symbols::Mismatched { .. } => Some(ModuleStatus::Mismatched),
        Symbols::None => has_addresses.then_some(ModuleStatus::Missing),
    }
}

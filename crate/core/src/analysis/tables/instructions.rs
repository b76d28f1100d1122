//! Costs by instruction address.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::table::RowId;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::stacks::self_costs::MeasuredRun;
use crate::analysis::stacks::tree::{Site, StackNode};
use crate::base::problem::Result;
use crate::profile::{Address, Column, FunctionId, Lookup, ModuleId};
use crate::workspace::Side;

/// The cost at one address.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// The samples at the address, whichever function is inlined there.
    pub own: i64,
    /// The same, with the calls made from it.
    pub total: i64,
    /// The function that was asked for is among the address's frames.
    pub is_wanted: bool,
}

impl Hit {
    pub fn add(&mut self, other: Self) {
        self.own = self.own.saturating_add(other.own);
        self.total = self.total.saturating_add(other.total);
        self.is_wanted |= other.is_wanted;
    }
}

/// A module, as the run with the index `run` has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunModule {
    pub run: usize,
    pub module: ModuleId,
}

/// Costs by module and address. What several runs have at one address may all lie under the first of them.
pub type Hits = BTreeMap<RunModule, BTreeMap<Address, Hit>>;

/// The costs of `side` at the addresses of the compiled functions that hold the code of `function`.
/// Each run that has such code has an entry for its module.
pub fn hits(measurement: &Measurement, side: Side, function: PairedId) -> Result<Hits> {
    let functions = measurement.functions();
    let mut hits = Hits::new();
    add_stacks(measurement, side, function, &mut hits);
    for layer in measurement
        .layers
        .iter()
        .filter(|layer| layer.weight.side == side)
    {
        if let Some(run) = &layer.flat_run {
            add_flat_run(measurement, run, function, &mut hits)?;
        }
    }
    // The branch records of every run count, also of one whose samples lie under an earlier run.
    for (run, traced) in functions.runs.iter().enumerate() {
        let profile = &traced.profile;
        if traced.side == side && !profile.trace.is_empty() {
            let own = profile
                .functions
                .iter()
                .filter(|&(id, _)| functions.of_run[run][id] == function);
            for module in own.filter_map(|(_, it)| it.module) {
                hits.entry(RunModule { run, module }).or_default();
            }
        }
    }
    Ok(hits)
}

fn add_stacks(measurement: &Measurement, side: Side, function: PairedId, hits: &mut Hits) {
    let tree = measurement.tree();
    let place = |site: &Site| {
        let run = &measurement.functions().runs[site.run];
        let frame = &run.profile.frames[site.frame];
        let module = run.profile.functions[frame.function]
            .module
            .filter(|_| run.side == side)?;
        Some((
            RunModule {
                run: site.run,
                module,
            },
            frame.address?,
        ))
    };
    let sites = || tree.sites.values().iter();
    let wanted: HashSet<_> = sites()
        .filter(|site| site.function == function)
        .filter_map(place)
        .collect();
    let holds_it = |site: &&Site| !site.inlined && place(site).is_some_and(|at| wanted.contains(&at));
    let holders: HashSet<_> = sites().filter(holds_it).map(|site| site.function).collect();
    let shown: HashSet<_> = sites()
        .filter(|site| holders.contains(&site.function))
        .filter_map(place)
        .collect();

    let mut places = Column::<RowId, _>::default();
    let mut lookup = Lookup::default();
    let row_of_site = tree.sites.map(|site| {
        place(site)
            .filter(|at| shown.contains(at))
            .map(|at| lookup.intern(&mut places, at))
    });
    for layer in measurement
        .layers
        .iter()
        .filter(|it| it.weight.side == side && it.flat_run.is_none())
    {
        layer.costs.scan(
            tree,
            |node: &StackNode| row_of_site[node.site],
            |row, visit| {
                let (module, address) = places[row];
                let hit = Hit {
                    own: visit.own,
                    total: visit.total,
                    is_wanted: wanted.contains(&places[row]),
                };
                hits.entry(module)
                    .or_default()
                    .entry(address)
                    .or_default()
                    .add(hit);
            },
        );
    }
}

fn add_flat_run(
    measurement: &Measurement,
    run: &MeasuredRun,
    wanted: PairedId,
    hits: &mut Hits,
) -> Result<()> {
    let profile = measurement.profile(run);
    let costs = &run.costs;
    let paired = &measurement.functions().of_run[costs.run];
    let mut add = |function: FunctionId, address: Option<Address>, own: i64, total: i64| {
        if let Some((module, address)) = profile.functions[function].module.zip(address) {
            let [own, total] = [own, total].map(|cost| cost.saturating_mul(costs.factor));
            let of_module = hits
                .entry(RunModule {
                    run: costs.run,
                    module,
                })
                .or_default();
            of_module.entry(address).or_default().add(Hit {
                own,
                total,
                is_wanted: true,
            });
        }
    };
    for sample in measurement.kept_samples(run) {
        let function = profile.frames[profile.leaf(sample)].function;
        if paired[function] == wanted {
            profile.for_each_position(sample, |position, row| {
                add(
                    function,
                    position.address.map(Address::Virtual),
                    row[costs.column],
                    row[costs.column],
                );
                Ok(())
            })?;
        }
    }
    let Some(graph) = &run.graph else { return Ok(()) };
    for (id, call) in profile
        .calls
        .iter()
        .filter(|(_, call)| costs.contexts[call.context])
    {
        let site = &profile.frames[call.site];
        if paired[site.function] == wanted && !graph.is_recursive(wanted, paired[call.callee]) {
            add(
                site.function,
                site.address,
                0,
                profile.call_costs.of(costs.column)[id],
            );
        }
    }
    Ok(())
}

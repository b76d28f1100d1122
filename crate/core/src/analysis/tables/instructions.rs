//! Costs by instruction address.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::lines::is_flat;
use super::table::RowId;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::index::StackNode;
use crate::analysis::stacks::measurement::{MeasuredRun, Measurement};
use crate::base::problem::Result;
use crate::profile::{Address, Column, Frame, Lookup, ModuleId};

#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// Samples at the address, whichever function is inlined there.
    pub own: i64,
    /// With the calls made from it.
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

pub type Hits = BTreeMap<ModuleId, BTreeMap<Address, Hit>>;

/// The costs of one run at the addresses of the compiled functions that hold the code of `entry`.
pub fn hits(measurement: &Measurement, run: &MeasuredRun, entry: PairedId) -> Result<Hits> {
    if is_flat(measurement.profile(run)) {
        of_breakdowns(measurement, run, entry)
    } else {
        Ok(of_stacks(measurement, run, entry))
    }
}

fn of_stacks(measurement: &Measurement, run: &MeasuredRun, entry: PairedId) -> Hits {
    let (profile, entry_of) = (measurement.profile(run), measurement.entry_of(run));
    let place = |frame: &Frame| profile.functions[frame.function].module.zip(frame.address);
    let frames = || profile.frames.values().iter();
    let wanted: HashSet<_> =
        frames().filter(|frame| entry_of[frame.function] == entry).filter_map(place).collect();
    let holders: HashSet<_> = frames()
        .filter(|frame| !frame.inlined && place(frame).is_some_and(|at| wanted.contains(&at)))
        .map(|frame| frame.function)
        .collect();
    let shown: HashSet<_> =
        frames().filter(|frame| holders.contains(&frame.function)).filter_map(place).collect();

    let (mut places, mut lookup) = (Column::<RowId, _>::default(), Lookup::default());
    let mut found = Column::<RowId, Hit>::default();
    let key = |step: &StackNode| {
        place(&profile.frames[step.frame])
            .filter(|at| shown.contains(at))
            .map(|at| lookup.intern(&mut places, at))
    };
    run.weighted.scan(key, |row, step, is_outermost| {
        found.reach(row).add(Hit {
            own: step.own,
            total: if is_outermost { step.total } else { 0 },
            is_wanted: step.entry == entry,
        });
    });
    let mut hits = Hits::new();
    for (&(module, address), &hit) in places.values().iter().zip(found.values()) {
        hits.entry(module).or_default().insert(address, hit);
    }
    hits
}

fn of_breakdowns(measurement: &Measurement, run: &MeasuredRun, entry: PairedId) -> Result<Hits> {
    let (profile, entry_of, mut hits) = (measurement.profile(run), measurement.entry_of(run), Hits::new());
    let mut add = |function, address: Option<Address>, own: i64, total: i64| {
        if let Some((module, address)) = profile.functions[function].module.zip(address) {
            let [own, total] = [own, total].map(|cost| cost.saturating_mul(run.factor));
            hits.entry(module).or_default().entry(address).or_default().add(Hit {
                own,
                total,
                is_wanted: true,
            });
        }
    };
    for (sample, _) in run.weighted.kept.iter().filter(|(_, kept)| **kept) {
        let function = profile.frames[profile.leaf(sample)].function;
        if entry_of[function] == entry {
            profile.for_each_position(sample, |position, costs| {
                add(function, position.address.map(Address::Virtual), costs[run.metric], costs[run.metric]);
                Ok(())
            })?;
        }
    }
    for (id, call) in profile.calls.iter().filter(|(_, call)| run.contexts[call.context]) {
        let site = &profile.frames[call.site];
        let leaves_cycle = || {
            run.weighted.graph.as_ref().is_some_and(|graph| !graph.is_recursive(entry, entry_of[call.callee]))
        };
        if entry_of[site.function] == entry && leaves_cycle() {
            add(site.function, site.address, 0, profile.call_costs.of(run.metric)[id]);
        }
    }
    Ok(hits)
}

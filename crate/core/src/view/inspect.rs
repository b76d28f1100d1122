//! One function's names, costs, callers and callees.

use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::tables::edges::{Edges, Near, Pair, heaviest_sites};
use crate::analysis::tables::table::{Group, row_of};
use crate::base::problem::Result;
use crate::view::api::{AnalysisOptions, FunctionKey, Inspection, Neighbour};
use crate::view::labels::place;
use crate::view::units::rough_percent;
use crate::workspace::Workspace;

const LISTED: usize = 300;

impl Workspace {
    pub fn inspect(&mut self, options: &AnalysisOptions, function: &FunctionKey) -> Result<Inspection> {
        let scene = self.scene(options)?;
        let (entry, table, sides, catalog) =
            (scene.entry(function)?, scene.functions()?, scene.sides(), scene.catalog());
        let near = Near::both_sides_of(entry);
        let edges = Edges::new(&scene.measurement, &scene.call_gauge.sides, near.clone(), |_| true)?;
        let (sites, total) = (heaviest_sites(&scene.measurement, near), table.costs.total.get(row_of(entry)));
        let counts_calls = scene.calls()?.is_some();

        let neighbours = |other_end: &dyn Fn(Pair) -> Option<PairedId>| {
            let has_cost = |&(edge, _): &(_, PairedId)| {
                !edges.costs.get(edge).is_zero() || !edges.counts.get(edge).is_zero()
            };
            let mut found: Vec<_> = edges
                .pairs
                .iter()
                .filter_map(|(edge, &pair)| Some((edge, other_end(pair)?)))
                .filter(has_cost)
                .collect();
            found.sort_by_key(|&(edge, other)| {
                let cost = edges.costs.get(edge);
                let is_telling =
                    !edges.is_recursive(edge) && (!sides.is_comparison() || table.total_noise.is_real(&cost));
                (std::cmp::Reverse((is_telling, sides.magnitude(&cost), cost.sums)), catalog.name(other))
            });
            let neighbour = |&(edge, other): &(_, PairedId)| {
                let cost = edges.costs.get(edge);
                // Of the candidate's total, unless the function is gone.
                let side = if total.sums[sides.shown().index()] == 0 {
                    sides.shown().other()
                } else {
                    sides.shown()
                }
                .index();
                let has_part = !edges.is_recursive(edge)
                    && !scene.is_in_cycle(entry)
                    && total.sums[side] != 0
                    && cost.sums[side] != 0;
                Neighbour {
                    subject: scene.subject(other),
                    cost: scene.gauge.figure(&cost, &table.total_noise),
                    part: if has_part {
                        rough_percent(cost.sums[side] as f64 / total.sums[side] as f64, false)
                    } else {
                        String::new()
                    },
                    site: sites.get(&edges.pairs[edge]).map(|&(file, line)| place(file, line)),
                    calls: counts_calls
                        .then(|| scene.call_gauge.figure(&edges.counts.get(edge), &scene.call_noise)),
                }
            };
            (found.iter().take(LISTED).map(neighbour).collect(), found.len().saturating_sub(LISTED) as u32)
        };
        let (callers, more_callers) = neighbours(&|pair| (pair.callee == entry).then_some(pair.caller));
        let (callees, more_callees) = neighbours(&|pair| (pair.caller == entry).then_some(pair.callee));

        let (recorded, linkage) = catalog.recorded_names(entry);
        let mangled = [linkage, recorded]
            .into_iter()
            .find(|name| name.starts_with('_') && *name != catalog.full_name(entry));
        Ok(Inspection {
            subject: scene.subject(entry),
            whole_name: catalog.full_name(entry).into(),
            mangled_name: mangled.map(str::to_owned),
            own: scene.gauge.figure(&table.costs.own.get(row_of(entry)), &table.own_noise),
            total: scene.gauge.figure(&total, &table.total_noise),
            calls: scene
                .calls_of(Group::Function(entry))?
                .map(|calls| scene.call_gauge.figure(&calls, &scene.call_noise)),
            in_cycle: scene.is_in_cycle(entry),
            callers,
            callees,
            more_callers,
            more_callees,
        })
    }
}

//! Self and total cost by function, line, file or binary.

use hashbrown::HashMap;

use super::lines::{Line, RunLines, Tallies};
use crate::analysis::costs::noise::Noise;
use crate::analysis::costs::sides::Sides;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::files::{FileId, Files, file_of};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedFunction, PairedId};
use crate::analysis::stacks::index::StackNode;
use crate::analysis::stacks::measurement::{MeasuredRun, Measurement};
use crate::base::problem::Result;
use crate::profile::{Column, Id, Lookup, StringId, id};

id!(RowId);

/// What a row stands for. It means the same in every table of one catalog.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Function(PairedId),
    /// All frames of a module that have no symbol.
    Unresolved(StringId),
    /// The number is the candidate's, unless only the baseline has the line; 0 if it has none or pairs with none.
    Line {
        entry: PairedId,
        file: FileId,
        number: u32,
        baseline_only: bool,
    },
    File(FileId),
    Module(StringId),
}

pub struct Table {
    pub groups: Column<RowId, Group>,
    lookup: Lookup<RowId>,
    pub costs: Tallies<RowId>,
    pub own_noise: Noise,
    pub total_noise: Noise,
    /// The totals come from trees unfolded from call edges.
    pub estimated: bool,
}

#[derive(Default)]
struct Rows {
    groups: Column<RowId, Group>,
    lookup: Lookup<RowId>,
}

impl Rows {
    fn of(&mut self, group: Group) -> RowId {
        self.lookup.intern(&mut self.groups, group)
    }
}

/// The row of a function in a table by function.
pub fn row_of(entry: PairedId) -> RowId {
    RowId::new(entry.index())
}

impl Table {
    /// The unresolved frames of each module that `folds` accepts make one row.
    pub fn by_function(measurement: &Measurement, folds: impl Fn(&str) -> bool) -> Result<Self> {
        let catalog = &measurement.catalog;
        let mut rows =
            Rows { groups: catalog.entries.ids().map(Group::Function).collect(), lookup: Lookup::default() };
        let counts = unresolved_counts(catalog);
        let row = |(id, entry): (PairedId, &PairedFunction)| {
            let is_folded = entry.unresolved && counts[&entry.module] > 1 && folds(catalog.module(id));
            if is_folded { rows.of(Group::Unresolved(entry.module)) } else { row_of(id) }
        };
        let row_of_entry: Column<PairedId, RowId> = catalog.entries.iter().map(row).collect();
        let costs = Tallies::of(measurement, |run, costs| {
            let Some(graph) = measurement.graph(run) else {
                costs.add_stacks(run, |step| Some(row_of_entry[step.entry]));
                return Ok(());
            };
            for (entry, &total) in graph.totals()?.iter() {
                costs.own.add(row_of_entry[entry], graph.own[entry]);
                costs.total.add(row_of_entry[entry], total);
            }
            Ok(())
        })?;
        Ok(Self::new(measurement, rows, costs, measurement.is_estimated() && measurement.reshaped))
    }

    pub fn by_module(measurement: &Measurement) -> Result<Self> {
        let mut rows = Rows::default();
        let row_of_entry: Column<PairedId, _> =
            measurement.catalog.entries.map(|entry| rows.of(Group::Module(entry.module)));
        let costs = Tallies::of(measurement, |run, costs| {
            costs.add_stacks(run, |step| Some(row_of_entry[step.entry]));
            Ok(())
        })?;
        Ok(Self::new(measurement, rows, costs, measurement.is_estimated()))
    }

    pub fn by_file(measurement: &Measurement, files: &Files) -> Result<Self> {
        let mut rows = Rows::default();
        let row_of_file: Column<FileId, _> =
            files.files.ids().map(|file| rows.of(Group::File(file))).collect();
        let costs = Tallies::of(measurement, |run, costs| {
            add_files(measurement, run, costs, |file| row_of_file[files.id(run.index, file)]);
            Ok(())
        })?;
        Ok(Self::new(measurement, rows, costs, measurement.is_estimated()))
    }

    /// `pair` gives a line's number in the table, and whether only the baseline has it.
    pub fn by_line(
        measurement: &Measurement,
        files: &Files,
        mut pair: impl FnMut(Line) -> (u32, bool),
    ) -> Result<Self> {
        let mut rows = Rows::default();
        let costs = Tallies::of(measurement, |run, costs| {
            RunLines { measurement, run, files, only: None }.add_to(costs, |line| {
                let (number, baseline_only) = pair(line);
                rows.of(Group::Line { entry: line.entry, file: line.file, number, baseline_only })
            })
        })?;
        Ok(Self::new(measurement, rows, costs, false))
    }

    fn new(
        measurement: &Measurement,
        Rows { groups, lookup }: Rows,
        costs: Tallies<RowId>,
        estimated: bool,
    ) -> Self {
        let noise = |tally: &Tally<RowId>| {
            Noise::of_all(&measurement.sides, measurement.errors, tally.costs().map(|(_, cost)| cost))
        };
        Self {
            own_noise: noise(&costs.own),
            total_noise: noise(&costs.total),
            groups,
            lookup,
            costs,
            estimated,
        }
    }

    pub fn find(&self, group: Group) -> Option<RowId> {
        match group {
            Group::Function(entry) => Some(row_of(entry)),
            _ => self.lookup.find(&self.groups, &group),
        }
    }

    pub fn has_cost(&self, row: RowId) -> bool {
        !self.costs.own.get(row).is_zero() || !self.costs.total.get(row).is_zero()
    }
}

/// The number of unresolved entries in each module.
pub fn unresolved_counts(catalog: &FunctionIndex) -> HashMap<StringId, u32> {
    let mut counts = HashMap::new();
    for entry in catalog.entries.values().iter().filter(|entry| entry.unresolved) {
        *counts.entry(entry.module).or_default() += 1;
    }
    counts
}

fn add_files(
    measurement: &Measurement,
    run: &MeasuredRun,
    costs: &mut Tallies<RowId>,
    row: impl Fn(StringId) -> RowId,
) {
    let profile = measurement.profile(run);
    let of_frame = |frame| row(file_of(profile, &profile.frames[frame]));
    let of_function =
        |step: &StackNode| Some(row(profile.functions[profile.frames[step.frame].function].file));
    match (&run.weighted.graph, measurement.reshaped) {
        (None, _) => costs.add_stacks(run, |step| Some(of_frame(step.frame))),
        (Some(_), true) => costs.add_stacks(run, of_function),
        // Self cost is measured, under its line's file. Only what lies below a file's functions is estimated.
        (Some(_), false) => {
            run.weighted.scan(of_function, |row, step, is_outermost| {
                costs.total.add(row, if is_outermost { step.total - step.own } else { -step.own });
            });
            for (sample, _) in run.weighted.kept.iter().filter(|(_, kept)| **kept) {
                let (row, cost) =
                    (of_frame(profile.leaf(sample)), profile.costs.of(run.metric)[sample] * run.factor);
                costs.own.add(row, cost);
                costs.total.add(row, cost);
            }
        }
    }
}

/// How often each function was called, where the profiles count that.
pub fn call_counts(measurement: &Measurement, sides: &Sides) -> Result<Option<Tally<RowId>>> {
    let mut counts = Tally::new(sides);
    for run in &measurement.runs {
        let edges = measurement.graph(run).into_iter().flat_map(|graph| &graph.edges);
        edges.for_each(|edge| counts.add(row_of(edge.callee), edge.count));
        counts.end_run()?;
    }
    let any = counts.costs().next().is_some();
    Ok(any.then_some(counts))
}

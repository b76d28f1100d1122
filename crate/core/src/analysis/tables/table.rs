//! Self and total cost by function, line, file or binary.

use hashbrown::HashMap;

use super::lines::{Line, Lines};
use super::tallies::Tallies;
use crate::analysis::costs::cost::RunWeight;
use crate::analysis::costs::noise::Noise;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::files::FileId;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::stacks::node_costs::Visit;
use crate::analysis::stacks::targets::file_of_site;
use crate::analysis::stacks::tree::StackNode;
use crate::base::problem::Result;
use crate::profile::{Column, Id, Lookup, StringId, Totals, id};
use crate::workspace::PerSide;

id!(
    /// A row of a [`Table`].
    RowId
);

/// What a row stands for. It means the same in every table of one [`FunctionIndex`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Group {
    Function(PairedId),
    /// All frames that have no symbol, in the module that pairs by this name.
    Unnamed(StringId),
    /// The numbers are 0 on a side that does not have the line, and on both for cost that has no row of its own.
    Line {
        function: PairedId,
        file: FileId,
        numbers: PerSide<u32>,
    },
    File(FileId),
    Binary(StringId),
}

/// Rows with their costs, in no particular order.
pub struct Table {
    rows: Rows,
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
pub fn row_of(function: PairedId) -> RowId {
    RowId::new(function.index())
}

impl Table {
    /// A row for each function, but one for all the unnamed frames of each module that `folds` accepts.
    pub fn by_function(measurement: &Measurement, folds: impl Fn(StringId) -> bool) -> Result<Self> {
        let functions = measurement.functions();
        let mut rows = Rows {
            groups: functions.ids().map(Group::Function).collect(),
            lookup: Lookup::default(),
        };
        let mut row_of_function = Column::<PairedId, RowId>::default();
        for (id, function) in functions.paired.iter() {
            let is_folded = function.unresolved && folds(function.module);
            row_of_function.push(if is_folded {
                rows.of(Group::Unnamed(function.module))
            } else {
                row_of(id)
            });
        }
        let costs = Tallies::of(measurement, |layer, costs| {
            match measurement.graph(layer) {
                Some(graph) => {
                    for (id, &total) in graph.totals()?.iter() {
                        costs.add(
                            row_of_function[id],
                            Visit {
                                own: graph.own[id],
                                total,
                            },
                        );
                    }
                }
                None if rows.groups.len() == functions.paired.len() => {
                    for &(function, mut visit) in measurement.function_sums(layer) {
                        let stated = layer.call_graph().and_then(|graph| graph.stated_total(function));
                        if let Some(total) = stated.filter(|_| measurement.shape.keeps_total_of(function)) {
                            visit.total = total.max(visit.own);
                        }
                        costs.add(row_of(function), visit);
                    }
                }
                None => {
                    let row = |node: &StackNode| Some(row_of_function[node.function]);
                    layer
                        .costs
                        .scan(measurement.tree(), row, |row, visit| costs.add(row, visit));
                }
            }
            Ok(())
        })?;
        Ok(Self::new(
            measurement,
            rows,
            costs,
            measurement.has_estimated_totals(),
        ))
    }

    pub fn by_binary(measurement: &Measurement) -> Result<Self> {
        let mut rows = Rows::default();
        let row_of_function = measurement
            .functions()
            .paired
            .map(|it| rows.of(Group::Binary(it.module)));
        let costs = Tallies::of(measurement, |layer, costs| {
            let row = |node: &StackNode| Some(row_of_function[node.function]);
            layer
                .costs
                .scan(measurement.tree(), row, |row, visit| costs.add(row, visit));
            Ok(())
        })?;
        Ok(Self::new(measurement, rows, costs, measurement.is_estimated()))
    }

    pub fn by_file(measurement: &Measurement) -> Result<Self> {
        let functions = measurement.functions();
        let files = functions.files()?;
        let tree = measurement.tree();
        let mut rows = Rows::default();
        let row_of_file: Column<FileId, _> = files
            .paired
            .ids()
            .map(|file| rows.of(Group::File(file)))
            .collect();
        let row_of_site = tree
            .sites
            .map(|site| row_of_file[files.id(site.run, file_of_site(functions, site))]);
        let row = |node: &StackNode| Some(row_of_site[node.site]);
        let costs = Tallies::of(measurement, |layer, costs| {
            layer.costs.scan(tree, row, |row, visit| costs.add(row, visit));
            Ok(())
        })?;
        Ok(Self::new(measurement, rows, costs, measurement.is_estimated()))
    }

    /// A row for each line, given the `numbers` that it has on both sides.
    pub fn by_line(measurement: &Measurement, mut numbers: impl FnMut(Line) -> PerSide<u32>) -> Result<Self> {
        let mut rows = Rows::default();
        let lines = Lines {
            measurement,
            files: measurement.functions().files()?,
            only: None,
        };
        let costs = lines.costs(|line| {
            rows.of(Group::Line {
                function: line.function,
                file: line.file,
                numbers: numbers(line),
            })
        })?;
        Ok(Self::new(measurement, rows, costs, false))
    }

    fn new(measurement: &Measurement, rows: Rows, costs: Tallies<RowId>, estimated: bool) -> Self {
        let noise = |tally: &Tally<RowId>| {
            Noise::of_all(measurement.variance_model(), tally.costs().map(|(_, cost)| cost))
        };
        Self {
            own_noise: noise(&costs.own),
            total_noise: noise(&costs.total),
            rows,
            costs,
            estimated,
        }
    }

    /// What each row stands for.
    pub fn groups(&self) -> &Column<RowId, Group> {
        &self.rows.groups
    }

    /// The row of `group`, which must be of this table's kind.
    pub fn find(&self, group: Group) -> Option<RowId> {
        match group {
            Group::Function(function) => Some(row_of(function)),
            _ => self.rows.lookup.find(&self.rows.groups, &group),
        }
    }

    pub fn has_cost(&self, row: RowId) -> bool {
        !self.costs.own.get(row).is_zero() || !self.costs.total.get(row).is_zero()
    }

    /// How heavy or how changed `row` is: by its self cost, and then by its total.
    pub fn size(&self, row: RowId) -> [u128; 2] {
        [&self.costs.own, &self.costs.total].map(|costs| self.own_noise.sides().magnitude(&costs.get(row)))
    }
}

/// The number of functions that have no symbol, in each module that has some.
pub fn unnamed_counts(functions: &FunctionIndex) -> HashMap<StringId, u32> {
    let mut counts = HashMap::new();
    for function in functions
        .paired
        .values()
        .iter()
        .filter(|function| function.unresolved)
    {
        *counts.entry(function.module).or_default() += 1;
    }
    counts
}

/// How often each function was called, where the profiles count that. They do not say which calls a filter on
/// stacks leaves, so all count.
pub fn call_counts(measurement: &Measurement) -> Result<Option<Tally<RowId>>> {
    let mut counts = Tally::new(&measurement.sides);
    for layer in &measurement.layers {
        counts.start_run(RunWeight {
            normaliser: 1.0,
            ..layer.weight
        });
        if let Some((graph, run)) = layer.call_graph().zip(layer.flat_run.as_ref()) {
            let profile = measurement.profile(run);
            let paired = &measurement.functions().of_run[run.costs.run];
            // A metric of calls also has those whose callers were not recorded.
            match profile
                .metric_named("calls")
                .filter(|&it| profile.metrics[it].totals == Totals::Shared)
            {
                Some(metric) => {
                    for (sample, &calls) in profile.costs.of(metric).iter() {
                        counts.add(
                            row_of(paired[profile.frames[profile.leaf(sample)].function]),
                            calls,
                        );
                    }
                }
                None => graph
                    .edges
                    .iter()
                    .for_each(|edge| counts.add(row_of(edge.callee), edge.count)),
            }
        }
        counts.end_run()?;
    }
    let has_any = counts.costs().next().is_some();
    Ok(has_any.then_some(counts))
}

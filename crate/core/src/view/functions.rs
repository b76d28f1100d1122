//! The table of functions, lines, files or binaries.

use super::cells::{CostCell, CostFormatter};
use super::changes::move_note;
use super::context::{ViewContext, formatter};
use super::labels::{Subject, subject};
use super::window::Window;
use crate::analysis::keys::{RowKey, Selection};
use crate::analysis::pairing::search::Search;
use crate::analysis::tables::sheet::{Grouping, OrderOptions, RecordedNames, Sheet, SheetOptions, Sort};
use crate::analysis::tables::table::{Group, RowId};
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::base::wire::{answers, requests};
use crate::workspace::PerSide;

requests! {
    /// Asks for rows of the table. The default asks for all functions by self cost, with nothing folded.
    #[derive(Default)]
    pub struct FunctionsQuery {
        /// What a row stands for.
        pub grouping: Grouping,
        /// The order of the rows.
        pub sort: Sort,
        /// Keeps the rows that match.
        pub search: Search,
        /// The names of further metrics, whose self costs come in `FunctionRow::columns`.
        pub columns: Vec<String>,
        /// Makes one row of each binary's unnamed frames.
        pub fold_unresolved: bool,
        /// The base names of the binaries that `fold_unresolved` spares.
        pub unfolded: Vec<String>,
        /// Leaves out the rows with no real change in the sorted column.
        pub fold_noise: bool,
        /// The rows to give.
        pub window: Window,
        /// A selection whose row to find.
        pub locate: Option<Selection>,
        /// Fills `FunctionRow::recorded`.
        pub recorded_names: bool,
    }
}

answers! {
    /// A window on the table.
    pub struct Functions {
        /// The number of rows in the whole table.
        pub row_count: u32,
        /// The rows in the window.
        pub rows: Vec<FunctionRow>,
        /// The number of rows with no real change, whether they are folded or not.
        pub noise_count: u32,
        /// The index in the whole table of the row that was to be found.
        pub located: Option<u32>,
        /// Whether totals come from trees unfolded from call edges.
        pub estimated: bool,
    }

    /// One row of the table.
    pub struct FunctionRow {
        /// What selecting or filtering this row acts on.
        pub key: RowKey,
        /// What the row is called.
        pub subject: Subject,
        /// The line's number when grouped by line; else 0.
        pub line: u32,
        /// The self cost.
        pub own: CostCell,
        /// The total cost, in which a recursive stack counts once.
        pub total: CostCell,
        /// The number of calls, where the profiles count them.
        pub calls: Option<CostCell>,
        /// The self cost in each further metric.
        pub columns: Vec<CostCell>,
        /// The function lies in a cycle of a call graph, so its total is a lower bound.
        pub in_cycle: bool,
        /// The function's text differs between the builds. Only the sources of both can tell.
        pub edited: bool,
        /// The single runs, if each side has three or more.
        pub runs: Option<Dots>,
        /// The number of unnamed frames that this row stands for; else 0.
        pub folded: u32,
        /// What explains its change: `moved into its caller parse: inlining seems to have changed`.
        pub note: Option<String>,
        /// Its names for a program to read, if they were asked for.
        pub recorded: Option<Recorded>,
    }

    /// The self cost of each run with the machine's drift taken out, where the largest is 1.
    pub struct Dots {
        /// The baseline's runs.
        pub base: Vec<f32>,
        /// The candidate's runs.
        pub candidate: Vec<f32>,
    }

    /// The names of a row, whole and as the profile holds them. They are not safe to show.
    pub struct Recorded {
        /// The function's name, or else the name of the line, file or binary.
        pub name: String,
        /// The path of the source file.
        pub file: String,
        /// The base name of the binary.
        pub module: String,
    }
}

/// Answers a [`FunctionsQuery`].
pub fn functions(context: &ViewContext, query: &FunctionsQuery) -> Result<Functions> {
    let options = SheetOptions {
        grouping: query.grouping,
        unfolded: query.fold_unresolved.then(|| query.unfolded.clone()),
        columns: query.columns.clone(),
    };
    let sheet = context
        .pipeline
        .sheet(context.workspace, context.options, &context.analysis, &options)?;
    let order = sheet.order(&OrderOptions {
        sort: query.sort.clone(),
        search: query.search.clone(),
        fold_noise: query.fold_noise,
    })?;
    let formatters: Vec<_> = sheet
        .columns
        .iter()
        .map(|column| formatter(&column.analysis))
        .collect();
    let rows = query
        .window
        .of(&order.rows)
        .iter()
        .map(|&id| row(context, &sheet, &formatters, id, query));
    let located = query
        .locate
        .as_ref()
        .and_then(|selection| sheet.locate(&order, selection));
    Ok(Functions {
        row_count: order.rows.len() as u32,
        rows: rows.collect::<Result<_>>()?,
        noise_count: order.noise_count,
        located: located.map(|index| index as u32),
        estimated: sheet.table.estimated,
    })
}

/// `formatters` has one for each further column of `sheet`.
fn row(
    context: &ViewContext,
    sheet: &Sheet,
    formatters: &[CostFormatter],
    id: RowId,
    query: &FunctionsQuery,
) -> Result<FunctionRow> {
    let table = &sheet.table;
    let group = table.groups()[id];
    let columns = sheet.columns.iter().zip(formatters);
    let recorded = query
        .recorded_names
        .then(|| sheet.recorded_names(group))
        .transpose()?;
    let drift = context.analysis.measurement.drift().map_or(1.0, |it| it.factor);
    let edits = context
        .pipeline
        .edits(context.workspace, context.analysis.measurement.functions())?;
    let is_of_one_function = matches!(group, Group::Function(_) | Group::Line { .. });
    Ok(FunctionRow {
        key: sheet.key(group)?,
        subject: group_subject(context, sheet, group)?,
        line: if let Group::Line { numbers, .. } = group {
            sheet.line_number(numbers)
        } else {
            0
        },
        own: context.costs.cell(&table.costs.own.get(id), &table.own_noise),
        total: context.costs.cell(&table.costs.total.get(id), &table.total_noise),
        calls: sheet.calls_of(group)?.map(|calls| context.calls_cell(&calls)),
        columns: columns
            .map(|(column, costs)| costs.cell(&column.own(group), &column.table.own_noise))
            .collect(),
        in_cycle: is_of_one_function && context.analysis.measurement.is_in_cycle(sheet.function_in(group)),
        edited: matches!(group, Group::Function(function) if edits.functions[function]),
        runs: table.costs.own.per_run(id).map(|runs| dots(runs, drift)),
        folded: if let Group::Unnamed(module) = group {
            sheet.unnamed_counts[&module]
        } else {
            0
        },
        note: note(context, group)?,
        recorded: recorded.map(|RecordedNames { name, file, module }| Recorded { name, file, module }),
    })
}

fn group_subject(context: &ViewContext, sheet: &Sheet, group: Group) -> Result<Subject> {
    let function = subject(context, sheet.function_in(group));
    if let Group::Function(_) = group {
        return Ok(function);
    }
    let RecordedNames { name, file, module } = sheet.recorded_names(group)?;
    let (folder, last) = name.split_at(name.len() - base_name(&name).len());
    let plain = Subject {
        scope: shown(folder),
        name: shown(last),
        full_name: shown(&name),
        file: shown(&file),
        ..function.clone()
    };
    Ok(match group {
        Group::Line { .. } if file.is_empty() => function,
        Group::Line { numbers, .. } => {
            let is_gone =
                context.analysis.sides().is_comparison() && numbers.candidate == 0 && numbers.baseline > 0;
            let side = if is_gone { " in the baseline" } else { "" };
            let place = if sheet.line_number(numbers) == 0 {
                shown(base_name(&file))
            } else {
                shown(last)
            };
            // Some profilers spell the line in the function's name.
            let is_spelled = function.name.ends_with(&format!("{place})"));
            let place = if is_spelled {
                String::new()
            } else {
                format!(" {place}")
            };
            Subject {
                scope: function.scope,
                name: format!("{}{place}{side}", function.name),
                full_name: format!("{} {}", function.full_name, plain.full_name),
                ..plain
            }
        }
        Group::Unnamed(_) => plain,
        _ => Subject {
            module: shown(&module),
            inlined: false,
            unresolved: false,
            ..plain
        },
    })
}

fn note(context: &ViewContext, group: Group) -> Result<Option<String>> {
    let functions = context.functions();
    if !context.analysis.sides().is_comparison() || !functions.pairing.across_builds {
        return Ok(None);
    }
    Ok(match group {
        Group::Function(function) => move_note(&context.analysis, function)?,
        Group::Line { file, numbers, .. } if numbers == PerSide::default() => {
            let has_file = !functions.files()?.paired[file].path.is_empty();
            has_file.then(|| "all lines that cannot be paired: that takes the source of both builds".into())
        }
        _ => None,
    })
}

/// The dots show what the verdict is judged from, so `drift` is taken out of them.
fn dots(mut runs: PerSide<Vec<f64>>, drift: f64) -> Dots {
    runs.candidate.iter_mut().for_each(|value| *value /= drift);
    let largest = runs
        .values()
        .flatten()
        .fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let relative = |values: Vec<f64>| values.into_iter().map(|value| (value / largest) as f32).collect();
    Dots {
        base: relative(runs.baseline),
        candidate: relative(runs.candidate),
    }
}

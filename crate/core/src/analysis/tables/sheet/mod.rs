//! The table of functions as the user has set it up: its grouping, its further columns and its order.

mod order;

use std::rc::Rc;

use hashbrown::HashMap;

pub use self::order::{Order, OrderOptions, Sort, SortBy};
use crate::analysis::costs::cost::Cost;
use crate::analysis::keys::{LineKey, RowKey, Selection};
use crate::analysis::memo::Memo;
use crate::analysis::pairing::align::LineRows;
use crate::analysis::pairing::files::{FileId, Files};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::line_pairs::LinePairing;
use crate::analysis::pairing::members::unresolved_name;
use crate::analysis::results::Analysis;
use crate::analysis::tables::lines::Line;
use crate::analysis::tables::table::{Group, Table, row_of, unnamed_counts};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::base::wire::requests;
use crate::profile::StringId;
use crate::workspace::{PerSide, Run, Side};

requests! {
    /// What a row of the table of functions stands for.
    #[derive(Copy, Default, Eq, Hash)]
    pub enum Grouping {
        /// A function.
        #[default]
        Function,
        /// A line of a function.
        Line,
        /// A source file.
        File,
        /// An executable or a library.
        Module,
    }
}

/// What decides which rows and columns a sheet has.
#[derive(Clone, PartialEq)]
pub struct SheetOptions {
    pub grouping: Grouping,
    /// If set, each binary's unnamed frames make one row, except in the binaries with these names.
    pub unfolded: Option<Vec<String>>,
    /// The names of further metrics.
    pub columns: Vec<String>,
}

/// One table, and the same rows in further metrics.
pub struct Sheet {
    analysis: Rc<Analysis>,
    pub table: Rc<Table>,
    pub columns: Vec<SheetColumn>,
    /// The number of functions with no symbol, in each module that has some.
    pub unnamed_counts: HashMap<StringId, u32>,
    /// The function with most cost in each group that has several.
    heaviest: HashMap<Group, PairedId>,
    orders: Memo<OrderOptions, Order, 2>,
}

/// The rows of a sheet in a further metric.
pub struct SheetColumn {
    pub name: String,
    pub analysis: Rc<Analysis>,
    pub table: Rc<Table>,
}

/// What a row is called, whole and in the profile's own words.
pub struct RecordedNames {
    pub name: String,
    pub file: String,
    pub module: String,
}

impl SheetColumn {
    /// The self cost of `group` in this metric.
    pub fn own(&self, group: Group) -> Cost {
        self.table
            .find(group)
            .map(|row| self.table.costs.own.get(row))
            .unwrap_or_default()
    }
}

impl Sheet {
    /// `columns` has an analysis for each of the further metrics in `options`.
    pub fn new(
        analysis: Rc<Analysis>,
        columns: Vec<Rc<Analysis>>,
        options: &SheetOptions,
        lines: LinePairing,
    ) -> Result<Self> {
        let functions = analysis.functions();
        let unnamed_counts = unnamed_counts(functions);
        let mut folded = Vec::new();
        if let Some(unfolded) = &options.unfolded {
            folded.extend(
                unnamed_counts
                    .iter()
                    .filter(|(_, count)| **count > 1)
                    .map(|(&module, _)| module),
            );
            for function in functions.ids().filter(|&id| functions.paired[id].unresolved) {
                if unfolded.iter().any(|name| functions.is_in_binary(function, name)) {
                    folded.retain(|&module| module != functions.paired[function].module);
                }
            }
        }
        let mut numbering = LineNumbering {
            analysis: &analysis,
            lines,
            rows: HashMap::new(),
        };
        let mut table_of = |analysis: &Analysis| -> Result<Rc<Table>> {
            let measurement = &analysis.measurement;
            Ok(Rc::new(match options.grouping {
                Grouping::Function if folded.is_empty() => return analysis.table().cloned(),
                Grouping::Function => Table::by_function(measurement, |module| folded.contains(&module))?,
                Grouping::Module => Table::by_binary(measurement)?,
                Grouping::File => Table::by_file(measurement)?,
                Grouping::Line => {
                    let files = functions.files()?;
                    Table::by_line(measurement, |line| numbering.numbers(files, line))?
                }
            }))
        };
        let table = table_of(&analysis)?;
        let column = |(name, analysis): (&String, Rc<Analysis>)| {
            Ok(SheetColumn {
                name: name.clone(),
                table: table_of(&analysis)?,
                analysis,
            })
        };
        let columns = options
            .columns
            .iter()
            .zip(columns)
            .map(column)
            .collect::<Result<_>>()?;
        let heaviest = heaviest_functions(&analysis, options.grouping)?;
        Ok(Self {
            analysis,
            table,
            columns,
            unnamed_counts,
            heaviest,
            orders: Memo::default(),
        })
    }

    /// The function to show up close for a row: its own, or the heaviest of its group.
    pub fn function_in(&self, group: Group) -> PairedId {
        match group {
            Group::Function(function) | Group::Line { function, .. } => function,
            Group::Unnamed(_) | Group::File(_) | Group::Binary(_) => self.heaviest[&group],
        }
    }

    /// The key by which a front end speaks of the row of `group`.
    pub fn key(&self, group: Group) -> Result<RowKey> {
        let functions = self.analysis.functions();
        let recorded_path = |file| {
            functions
                .files()
                .map(|files| files.paired[file].recorded_path().into())
        };
        Ok(match group {
            Group::Function(function) => RowKey::Function(functions.key(function)),
            Group::Unnamed(_) => RowKey::Unnamed(self.binary_of(group)),
            Group::Binary(_) => RowKey::Binary(self.binary_of(group)),
            Group::File(file) => RowKey::File(recorded_path(file)?),
            Group::Line {
                function,
                file,
                numbers,
            } => {
                let side = self.numbering_side(numbers);
                let function = functions.key(function);
                RowKey::Line(LineKey::new(
                    function,
                    recorded_path(file)?,
                    &functions.runs,
                    side,
                    numbers[side],
                ))
            }
        })
    }

    /// The place in `order` of the selected row, or else of the first row that holds the selected function.
    pub fn locate(&self, order: &Order, selection: &Selection) -> Option<usize> {
        let functions = self.analysis.functions();
        let selected = functions.find(&selection.function)?;
        let paired = &functions.paired[selected];
        let file_at = |path| functions.files().ok()?.find(path);
        let place = |is_wanted: &dyn Fn(Group) -> bool| {
            order
                .rows
                .iter()
                .position(|&row| is_wanted(self.table.groups()[row]))
        };
        let own_row = match &selection.row {
            RowKey::File(path) => file_at(path).and_then(|file| place(&|group| group == Group::File(file))),
            RowKey::Line(line) => file_at(&line.file).and_then(|selected_file| {
                place(&|group| {
                    matches!(group, Group::Line { function, file, numbers }
                        if function == selected && file == selected_file && is_same_line(line, &functions.runs, numbers))
                })
            }),
            _ => None,
        };
        own_row.or_else(|| {
            place(&|group| match group {
                Group::Function(function) | Group::Line { function, .. } => function == selected,
                Group::Binary(module) => module == paired.module,
                Group::Unnamed(module) => paired.unresolved && module == paired.module,
                Group::File(file) => self.path(file).is_ok_and(|path| path == functions.file(selected)),
            })
        })
    }

    /// The number that a line's row shows: that of the side which is shown, or else the other's.
    pub fn line_number(&self, numbers: PerSide<u32>) -> u32 {
        numbers[self.numbering_side(numbers)]
    }

    fn numbering_side(&self, numbers: PerSide<u32>) -> Side {
        let side = self.analysis.sides().shown();
        if numbers[side] == 0 && numbers[side.other()] > 0 {
            side.other()
        } else {
            side
        }
    }

    pub fn recorded_names(&self, group: Group) -> Result<RecordedNames> {
        let functions = self.analysis.functions();
        let function = self.function_in(group);
        let own_name = || functions.name(function).to_owned();
        let or = |text: &str, missing: &str| if text.is_empty() { missing } else { text }.to_owned();
        let mut module = self.binary_of(group);
        let (name, file) = match group {
            Group::Function(_) => (
                functions.name_as_held(function).into(),
                functions.file(function).into(),
            ),
            Group::Unnamed(_) => (unresolved_name(&module), String::new()),
            Group::Binary(_) => (or(&module, "(no binary)"), String::new()),
            Group::File(file) => {
                module.clear();
                (or(&self.path(file)?, "(no file)"), self.path(file)?)
            }
            Group::Line { file, numbers, .. } => match self.path(file)? {
                path if path.is_empty() => (own_name(), path),
                path => (format!("{path}:{}", self.line_number(numbers)), path),
            },
        };
        Ok(RecordedNames { name, file, module })
    }

    /// How often the function of a row was called, where the profiles count that.
    pub fn calls_of(&self, group: Group) -> Result<Option<Cost>> {
        match group {
            Group::Function(function) => self.analysis.calls_of(function),
            _ => Ok(None),
        }
    }

    fn path(&self, file: FileId) -> Result<String> {
        Ok(self.analysis.functions().files()?.paired[file].path.clone())
    }

    fn binary_of(&self, group: Group) -> String {
        base_name(self.analysis.functions().module_path(self.function_in(group))).to_owned()
    }
}

/// Whether `line` is the one that has `numbers` on the sides of `runs`.
fn is_same_line(line: &LineKey, runs: &[Run], numbers: PerSide<u32>) -> bool {
    match line.number {
        0 => numbers == PerSide::default(),
        number => line.side(runs).is_some_and(|side| numbers[side] == number),
    }
}

/// Gives each line its numbers on both sides.
struct LineNumbering<'a> {
    analysis: &'a Analysis,
    lines: LinePairing<'a>,
    rows: HashMap<FileId, Option<LineRows>>,
}

impl LineNumbering<'_> {
    fn numbers(&mut self, files: &Files, line: Line) -> PerSide<u32> {
        let compares = self.analysis.sides().is_comparison();
        let alone = PerSide::from_fn(|side| if side == line.side { line.number } else { 0 });
        if !self.analysis.functions().pairing.across_builds {
            return if compares {
                PerSide::from_fn(|_| line.number)
            } else {
                alone
            };
        }
        let rows = self
            .rows
            .entry(line.file)
            .or_insert_with(|| self.lines.rows(&files.paired[line.file]));
        match rows
            .as_ref()
            .and_then(|rows| rows.numbers(line.side, line.number))
        {
            Some(numbers) => numbers,
            None if compares => PerSide::default(),
            None => alone,
        }
    }
}

fn heaviest_functions(analysis: &Analysis, grouping: Grouping) -> Result<HashMap<Group, PairedId>> {
    let functions = analysis.functions();
    let table = analysis.table()?;
    let mut heaviest = HashMap::new();
    let mut offer = |group, function| {
        let best = heaviest.entry(group).or_insert(function);
        if table.size(row_of(function)) > table.size(row_of(*best)) {
            *best = function;
        }
    };
    for (id, function) in functions.paired.iter() {
        match grouping {
            Grouping::Module => offer(Group::Binary(function.module), id),
            Grouping::Function if function.unresolved => offer(Group::Unnamed(function.module), id),
            _ => {}
        }
    }
    if grouping == Grouping::File {
        let files = functions.files()?;
        for (index, run) in functions.runs.iter().enumerate() {
            for frame in run.profile.frames.values() {
                for path in [
                    run.profile.file_of(frame),
                    run.profile.functions[frame.function].file,
                ] {
                    offer(
                        Group::File(files.id(index, path)),
                        functions.of_run[index][frame.function],
                    );
                }
            }
        }
    }
    Ok(heaviest)
}

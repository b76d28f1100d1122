//! The rows of the table of functions under each grouping, and what they are called.

use std::rc::Rc;

use hashbrown::HashMap;

use super::source::alignment;
use crate::analysis::costs::metrics;
use crate::analysis::pairing::files::{Files, file_of};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::members::unresolved_name;
use crate::analysis::results::{Analysis, once};
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::tables::table::{Group, Table, row_of, unresolved_counts};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::StringId;
use crate::view::api::{Grouping, Recorded, Side, Subject};
use crate::view::cells::CostFormatter;
use crate::view::labels::{hue, shown};
use crate::workspace::sources::Sources;

#[derive(Clone, PartialEq)]
pub struct SheetKey {
    pub grouping: Grouping,
    /// The modules to leave unfolded, if unresolved frames are folded.
    pub unfolded: Option<Vec<String>>,
    pub columns: Vec<String>,
}

pub struct Sheet {
    pub table: Rc<Table>,
    /// The same rows in further metrics.
    pub columns: Vec<(CostFormatter, Table)>,
    pub unresolved_counts: HashMap<StringId, u32>,
    /// The function with most cost in each group that is no function.
    heaviest: HashMap<Group, PairedId>,
}

impl Analysis {
    pub(super) fn sheet(&self, key: &SheetKey, sources: &Sources) -> Result<Rc<Sheet>> {
        self.kept.sheet.get(key.clone(), || {
            let unresolved_counts = unresolved_counts(self.catalog());
            let folds = key.unfolded.is_some() && unresolved_counts.values().any(|&count| count > 1);
            let is_plain = key.grouping == Grouping::Function && !folds;
            let table = if is_plain {
                self.functions()?.clone()
            } else {
                self.table(&self.measurement, key, sources)?.into()
            };
            let column = |name: &String| {
                let metric = metrics::choose(&self.catalog().runs, Some(name))?;
                let measurement =
                    Measurement::new(self.measurement.catalog.clone(), metric.clone(), &self.request)?;
                Ok((
                    CostFormatter::new(metric, measurement.sides.clone()),
                    self.table(&measurement, key, sources)?,
                ))
            };
            let columns = key.columns.iter().map(column).collect::<Result<_>>()?;
            let heaviest = if is_plain { HashMap::new() } else { self.heaviest(key.grouping)? };
            Ok(Sheet { table, columns, unresolved_counts, heaviest })
        })
    }

    pub(super) fn files(&self) -> Result<&Files> {
        once(&self.kept.files, || Files::new(self.catalog(), None))
    }

    fn table(&self, measurement: &Measurement, key: &SheetKey, sources: &Sources) -> Result<Table> {
        let folds = |module: &str| {
            key.unfolded.as_ref().is_some_and(|unfolded| unfolded.iter().all(|name| name != module))
        };
        match key.grouping {
            Grouping::Function => Table::by_function(measurement, folds),
            Grouping::Module => Table::by_module(measurement),
            Grouping::File => Table::by_file(measurement, self.files()?),
            Grouping::Line => {
                let (files, mut alignments) = (self.files()?, HashMap::new());
                let by_content = self.sides().is_comparison() && self.catalog().pairing.across_builds;
                Table::by_line(measurement, files, |line| {
                    if !by_content {
                        return (line.number, false);
                    }
                    let aligned = alignments
                        .entry(line.file)
                        .or_insert_with(|| alignment(self, &files.files[line.file], sources));
                    let row = aligned.as_ref().and_then(|aligned| {
                        Some(aligned.rows[aligned.row(line.side, line.number)? as usize])
                    });
                    match row.map(|row| row.lines) {
                        Some([_, Some(number)]) => (number, false),
                        Some([Some(number), None]) => (number, true),
                        _ => (0, false),
                    }
                })
            }
        }
    }

    fn heaviest(&self, grouping: Grouping) -> Result<HashMap<Group, PairedId>> {
        let (catalog, functions) = (self.catalog(), self.functions()?);
        let size = |entry| {
            [&functions.costs.own, &functions.costs.total]
                .map(|costs| self.sides().magnitude(&costs.get(row_of(entry))))
        };
        let mut heaviest = HashMap::new();
        let mut offer = |group, entry| {
            let best = heaviest.entry(group).or_insert(entry);
            *best = if size(entry) > size(*best) { entry } else { *best };
        };
        for (id, entry) in catalog.entries.iter() {
            offer(Group::Module(entry.module), id);
            if entry.unresolved {
                offer(Group::Unresolved(entry.module), id);
            }
        }
        for (index, run) in catalog.runs.iter().enumerate().filter(|_| grouping == Grouping::File) {
            let (profile, files) = (&run.profile, self.files()?);
            for frame in profile.frames.values() {
                for file in [file_of(profile, frame), profile.functions[frame.function].file] {
                    offer(Group::File(files.id(index, file)), catalog.entry_of[index][frame.function]);
                }
            }
        }
        Ok(heaviest)
    }

    /// The function that selecting the row selects.
    pub(super) fn entry_in(&self, sheet: &Sheet, group: Group) -> PairedId {
        match group {
            Group::Function(entry) | Group::Line { entry, .. } => entry,
            _ => sheet.heaviest[&group],
        }
    }

    pub(super) fn recorded(&self, sheet: &Sheet, group: Group) -> Result<Recorded> {
        let (catalog, entry) = (self.catalog(), self.entry_in(sheet, group));
        let module = base_name(catalog.module_path(entry)).to_owned();
        let path = |file| self.files().map(|files| files.files[file].path.clone());
        let or = |text: &str, missing: &str| if text.is_empty() { missing } else { text }.to_owned();
        Ok(match group {
            Group::Function(_) => {
                Recorded { name: catalog.name(entry).into(), file: catalog.file(entry).into(), module }
            }
            Group::Unresolved(_) => Recorded { name: unresolved_name(&module), file: String::new(), module },
            Group::Module(_) => Recorded { name: or(&module, "(no binary)"), file: String::new(), module },
            Group::File(file) => {
                Recorded { name: or(&path(file)?, "(no file)"), file: path(file)?, module: String::new() }
            }
            Group::Line { file, number, .. } => match path(file)? {
                file if file.is_empty() => Recorded { name: catalog.name(entry).into(), file, module },
                file => Recorded { name: format!("{file}:{number}"), file, module },
            },
        })
    }

    pub(super) fn group_subject(&self, sheet: &Sheet, group: Group) -> Result<Subject> {
        let function = self.subject(self.entry_in(sheet, group));
        if let Group::Function(_) = group {
            return Ok(function);
        }
        let Recorded { name, file, module } = self.recorded(sheet, group)?;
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
            Group::Line { number, baseline_only, .. } => {
                let side =
                    if baseline_only { format!(" in the {}", Side::Baseline.name()) } else { String::new() };
                let place = if number == 0 { shown(base_name(&file)) } else { shown(last) };
                let name = format!("{} {place}{side}", function.name);
                Subject {
                    scope: function.scope,
                    name,
                    full_name: format!("{} {}", function.full_name, plain.full_name),
                    ..plain
                }
            }
            Group::Unresolved(_) => plain,
            _ => Subject {
                module: shown(&module),
                inlined: false,
                unresolved: false,
                hue: hue(&module),
                ..plain
            },
        })
    }
}

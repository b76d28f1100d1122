//! Finding functions by what a user typed.

use memchr::memmem::Finder;

use super::table::RowId;
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::stacks::measurement::Measurement;
use crate::base::pattern::Pattern;
use crate::base::problem::Result;
use crate::profile::{Column, Id};

/// Blind to case.
pub enum Matcher {
    Everything,
    Text(Box<Finder<'static>>),
    Pattern(Pattern),
}

impl Matcher {
    pub fn new(text: &str, is_regex: bool) -> Result<Self> {
        Ok(match (text, is_regex) {
            ("", _) => Self::Everything,
            (_, true) => Self::Pattern(Pattern::new(text, true)?),
            (_, false) => Self::Text(Box::new(Finder::new(&text.to_lowercase()).into_owned())),
        })
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self {
            Self::Everything => Ok(true),
            Self::Text(finder) => Ok(finder.find(text.to_lowercase().as_bytes()).is_some()),
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }

    /// By full name, file or binary.
    pub fn entries(&self, catalog: &FunctionIndex) -> Result<Column<PairedId, bool>> {
        if let Self::Everything = self {
            return Ok(Column::filled(true, catalog.entries.len()));
        }
        let mut places = Column::filled(None, catalog.strings.ids().len());
        let mut matches = Column::default();
        for (id, entry) in catalog.entries.iter() {
            let mut is_match = self.is_match(catalog.full_name(id))?;
            for place in
                [entry.file, entry.module].into_iter().filter(|&place| !catalog.strings[place].is_empty())
            {
                is_match |= match places[place] {
                    Some(known) => known,
                    None => *places[place].insert(self.is_match(&catalog.strings[place])?),
                };
            }
            matches.push(is_match);
        }
        Ok(matches)
    }
}

/// The functions of exactly that name, in any of its forms; if there are none, those that it matches as a
/// pattern. So `main` does not take `__libc_start_main`, and `operator[]` needs no escaping.
pub fn named(catalog: &FunctionIndex, name: &str) -> Result<Column<PairedId, bool>> {
    let is_named = |entry| {
        let full = catalog.full_name(entry);
        let without_parameters =
            full.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('));
        !name.is_empty()
            && (without_parameters || catalog.name(entry) == name || catalog.short_name(entry).text == name)
    };
    let exact: Column<_, _> = catalog.entries.ids().map(is_named).collect();
    if exact.values().contains(&true) {
        return Ok(exact);
    }
    let pattern = Pattern::new(name, false)?;
    catalog.entries.ids().map(|entry| pattern.is_match(catalog.full_name(entry))).collect()
}

/// The cost of the stacks that hold any of `entries`, each counted once.
pub fn cost_through(measurement: &Measurement, entries: &Column<PairedId, bool>) -> Cost {
    let mut cost = Cost::default();
    for run in &measurement.runs {
        let mut sum = 0;
        run.weighted.scan(
            |step| entries[step.entry].then(|| RowId::new(0)),
            |_, step, is_outermost| sum += if is_outermost { step.total } else { 0 },
        );
        cost.add_run(run.weight, sum);
    }
    cost
}

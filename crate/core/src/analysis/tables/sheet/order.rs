//! Which rows of a sheet are listed, and in what order.

use std::cmp::Reverse;
use std::rc::Rc;

use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::Noise;
use crate::analysis::pairing::search::{Matcher, Search};
use crate::analysis::tables::table::{Group, RowId};
use crate::base::problem::Result;
use crate::base::wire::requests;
use crate::workspace::Side;

use super::{Sheet, SheetColumn};

requests! {
    /// The order of the rows.
    #[derive(Default)]
    pub struct Sort {
        /// The column that orders them.
        pub by: SortBy,
        /// The smallest come first; for names, Z comes before A.
        pub reversed: bool,
    }

    /// A column to sort by. In a comparison, a column of changes puts the real ones first, by size.
    #[derive(Default)]
    pub enum SortBy {
        /// The self cost.
        #[default]
        Own,
        /// The total cost.
        Total,
        /// The baseline's self cost.
        Base,
        /// The candidate's self cost.
        Candidate,
        /// The number of calls.
        Calls,
        /// The row's name.
        Name,
        /// The self cost in the further metric with this name.
        Metric(String),
    }
}

/// What decides which rows are listed, and in what order.
#[derive(Clone, PartialEq)]
pub struct OrderOptions {
    pub sort: Sort,
    pub search: Search,
    /// Leaves out the rows with no real change in the sorted column.
    pub fold_noise: bool,
}

/// The rows that are listed.
pub struct Order {
    pub rows: Vec<RowId>,
    /// How many rows match the search and have no real change, whether they are listed or not.
    pub noise_count: u32,
}

impl Sheet {
    pub fn order(&self, options: &OrderOptions) -> Result<Rc<Order>> {
        self.orders.get(options.clone(), || self.sorted(options))
    }

    fn sorted(
        &self,
        OrderOptions {
            sort,
            search,
            fold_noise,
        }: &OrderOptions,
    ) -> Result<Order> {
        let sides = self.analysis.sides();
        let matcher = Matcher::new(search)?;
        let matches = self.analysis.matches(search)?;
        let mut ranked = Vec::new();
        let mut noise_count = 0;
        for (row, &group) in self.table.groups().iter().filter(|&(row, _)| self.has_cost(row)) {
            let is_match = match group {
                _ if search.text.is_empty() => true,
                Group::Function(function) => matches[function],
                Group::Line { function, .. } if matches[function] => true,
                _ => matcher.is_match(&self.recorded_names(group)?.name)?,
            };
            let (cost, noise) = self.sorted_cost(&sort.by, row)?;
            let is_noise = sides.is_comparison() && !noise.is_real(&cost);
            noise_count += u32::from(is_match && is_noise);
            if !is_match || (is_noise && *fold_noise) {
                continue;
            }
            let of_side = |side: Side| cost.sums[side].unsigned_abs().into();
            let rank = match sort.by {
                SortBy::Name => (false, 0, 0),
                SortBy::Base => (false, of_side(Side::Baseline), 0),
                SortBy::Candidate => (false, of_side(Side::Candidate), 0),
                _ => (
                    !is_noise,
                    noise.sides().magnitude(&cost),
                    sides.magnitude(&self.table.costs.total.get(row)),
                ),
            };
            ranked.push((Reverse(rank), row));
        }
        // Most rows tie with others, and a sort that leaves ties alone is far quicker.
        ranked.sort_unstable_by_key(|&(rank, _)| rank);
        let mut named = Vec::new();
        for equals in ranked
            .chunk_by_mut(|a, b| a.0 == b.0)
            .filter(|equals| equals.len() > 1)
        {
            for &(_, row) in &*equals {
                named.push((self.sort_name(self.table.groups()[row], &sort.by)?, row));
            }
            named.sort_unstable();
            for (place, (_, row)) in equals.iter_mut().zip(named.drain(..)) {
                place.1 = row;
            }
        }
        if sort.reversed {
            ranked.reverse();
        }
        Ok(Order {
            rows: ranked.into_iter().map(|(.., row)| row).collect(),
            noise_count,
        })
    }

    fn has_cost(&self, row: RowId) -> bool {
        let group = self.table.groups()[row];
        let in_column = |it: &SheetColumn| it.table.find(group).is_some_and(|row| it.table.has_cost(row));
        self.table.has_cost(row) || self.columns.iter().any(in_column)
    }

    /// The cost that the rows are sorted `by`, and what judges it.
    fn sorted_cost(&self, by: &SortBy, row: RowId) -> Result<(Cost, &Noise)> {
        let table = &self.table;
        let group = table.groups()[row];
        Ok(match by {
            SortBy::Total => (table.costs.total.get(row), &table.total_noise),
            SortBy::Calls => (
                self.calls_of(group)?.unwrap_or_default(),
                &self.analysis.call_noise,
            ),
            SortBy::Metric(name) if let Some(column) = self.columns.iter().find(|it| it.name == *name) => {
                (column.own(group), &column.table.own_noise)
            }
            _ => (table.costs.own.get(row), &table.own_noise),
        })
    }

    /// What orders rows of equal cost: a text, and then a number.
    fn sort_name(&self, group: Group, by: &SortBy) -> Result<(&str, u32)> {
        let functions = self.analysis.functions();
        Ok(match group {
            Group::Function(function) if *by == SortBy::Name => ("", functions.name_rank(function)),
            Group::Function(function) => ("", functions.tie_rank(function)),
            Group::Line {
                function, numbers, ..
            } => (functions.name(function), self.line_number(numbers)),
            Group::File(file) => (&functions.files()?.paired[file].path, 0),
            Group::Binary(module) | Group::Unnamed(module) => (&functions.strings[module], 0),
        })
    }
}

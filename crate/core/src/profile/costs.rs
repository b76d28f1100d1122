//! The costs of a table's rows, one column per metric.

use serde::{Deserialize, Serialize};

use super::column::{Column, Id};
use crate::base::problem::{Problem, Result};

/// A cost for every row of a table in every metric. `I` is the table's type of id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Costs<I> {
    rows: usize,
    /// Every column has `rows` values.
    columns: Vec<Column<I, i64>>,
}

impl<I: Id> Costs<I> {
    /// The cost of every row in the metric with this index.
    pub fn of(&self, metric: usize) -> &Column<I, i64> {
        &self.columns[metric]
    }

    /// The costs of one row, in the order of the metrics.
    pub fn row(&self, row: I) -> impl ExactSizeIterator<Item = i64> {
        self.columns.iter().map(move |column| column[row])
    }

    /// Appends a metric in which every row costs 0.
    pub(super) fn add_metric(&mut self) {
        self.columns.push(Column::filled(0, self.rows));
    }

    /// Makes sure that `row` exists; rows arrive in order.
    #[inline]
    pub(super) fn reach(&mut self, row: I) {
        if row.index() == self.rows {
            self.rows += 1;
            for column in &mut self.columns {
                column.push(0);
            }
        }
    }

    /// Adds `cost` to one row in one metric. An overflow is an error.
    #[inline]
    pub(super) fn add(&mut self, row: I, metric: usize, cost: i64) -> Result<()> {
        let cell = &mut self.columns[metric][row];
        *cell = cell.checked_add(cost).ok_or_else(Problem::overflow)?;
        Ok(())
    }

    /// Multiplies every cost in one metric by `factor`. An overflow is an error.
    pub(super) fn multiply(&mut self, metric: usize, factor: i64) -> Result<()> {
        for cell in self.columns[metric].values_mut() {
            *cell = cell.checked_mul(factor).ok_or_else(Problem::overflow)?;
        }
        Ok(())
    }
}

impl<I> Default for Costs<I> {
    fn default() -> Self {
        Self {
            rows: 0,
            columns: Vec::new(),
        }
    }
}

/// The sum of the positive costs and the sum of the negative ones.
///
/// While both fit in 64 bits so does every partial sum, and analysis can add without checking.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    positive: i64,
    negative: i64,
}

impl Bounds {
    /// Includes each of `costs` times `factor`.
    pub fn include(&mut self, costs: &[i64], factor: i64) -> Result<()> {
        for &cost in costs {
            let cost = cost.checked_mul(factor).ok_or_else(Problem::overflow)?;
            if cost < 0 {
                self.negative = self.negative.checked_add(cost).ok_or_else(Problem::overflow)?;
            } else {
                self.positive = self.positive.checked_add(cost).ok_or_else(Problem::overflow)?;
            }
        }
        Ok(())
    }
}

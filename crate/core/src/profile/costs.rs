//! The costs of a table's rows, one column per metric.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::column::{Column, Id, retain_marked};
use crate::base::problem::{Problem, Result};

/// So many metrics, which is all that most profiles have, get a value in every row.
const FULL_METRICS: usize = 16;
/// A further metric gets a value in every row so far while at least one row in so many has a cost.
const SPARSENESS: usize = 8;

/// A cost for every row of a table in every metric. `I` is the table's type of id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Costs<I> {
    rows: usize,
    /// The first [`FULL_METRICS`] metrics. Every column has `rows` values.
    full: Vec<Column<I, i64>>,
    further: Vec<SparseColumn<I>>,
}

/// The costs in one metric, in memory that follows the rows which have any.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct SparseColumn<I> {
    /// The costs of the first rows.
    start: Column<I, i64>,
    /// The costs of later rows, by their index. A row that is in neither costs 0.
    later: BTreeMap<usize, i64>,
    /// How many rows were given a cost while they lay past `start`.
    arrivals: usize,
    /// A value for every row, which is made only if it is asked for and `start` is too short.
    #[serde(skip, default = "OnceLock::new")]
    whole: OnceLock<Column<I, i64>>,
}

impl<I: Id> Costs<I> {
    /// The cost of every row in the metric with this index. To visit all metrics, [`Self::get`] and
    /// [`Self::values`] take less memory.
    #[inline]
    pub fn of(&self, metric: usize) -> &Column<I, i64> {
        match self.full.get(metric) {
            Some(column) => column,
            None => self.further[metric - FULL_METRICS].whole(self.rows),
        }
    }

    /// The cost of one row in one metric.
    #[inline]
    pub fn get(&self, row: I, metric: usize) -> i64 {
        match self.full.get(metric) {
            Some(column) => column[row],
            None => self.further[metric - FULL_METRICS].get(row),
        }
    }

    /// The costs in one metric, of which some or all that are 0 may be left out.
    pub fn values(&self, metric: usize) -> impl Iterator<Item = i64> {
        let (start, later) = match self.full.get(metric) {
            Some(column) => (column, None),
            None => {
                let column = &self.further[metric - FULL_METRICS];
                (&column.start, Some(column.later.values()))
            }
        };
        start.values().iter().chain(later.into_iter().flatten()).copied()
    }

    /// The costs of one row, in the order of the metrics.
    pub fn row(&self, row: I) -> impl ExactSizeIterator<Item = i64> {
        (0..self.full.len() + self.further.len()).map(move |metric| self.get(row, metric))
    }

    /// Appends a metric in which every row costs 0.
    pub(super) fn add_metric(&mut self) {
        if self.full.len() < FULL_METRICS {
            self.full.push(Column::filled(0, self.rows));
        } else {
            self.further.push(SparseColumn::new());
        }
    }

    /// Keeps only the metrics that `is_kept` marks, of at most [`FULL_METRICS`].
    pub(super) fn retain_metrics(&mut self, is_kept: &[bool]) {
        debug_assert!(self.further.is_empty());
        retain_marked(&mut self.full, is_kept);
    }

    /// Makes sure that `row` exists; rows arrive in order.
    #[inline]
    pub(super) fn reach(&mut self, row: I) {
        if row.index() == self.rows {
            self.rows += 1;
            for column in &mut self.full {
                column.push(0);
            }
            for column in &mut self.further {
                column.whole.take();
            }
        }
    }

    /// Adds `cost` to one row in one metric. An overflow is an error.
    #[inline]
    pub(super) fn add(&mut self, row: I, metric: usize, cost: i64) -> Result<()> {
        let cell = match self.full.get_mut(metric) {
            Some(column) => &mut column[row],
            None if cost == 0 => return Ok(()),
            None => self.further[metric - FULL_METRICS].cell(row, self.rows),
        };
        *cell = cell.checked_add(cost).ok_or_else(Problem::overflow)?;
        Ok(())
    }

    /// Multiplies every cost in one metric by `factor`. An overflow is an error.
    pub(super) fn multiply(&mut self, metric: usize, factor: i64) -> Result<()> {
        let (start, later) = match self.full.get_mut(metric) {
            Some(column) => (column, None),
            None => {
                let column = &mut self.further[metric - FULL_METRICS];
                column.whole.take();
                (&mut column.start, Some(column.later.values_mut()))
            }
        };
        for cell in start.values_mut().iter_mut().chain(later.into_iter().flatten()) {
            *cell = cell.checked_mul(factor).ok_or_else(Problem::overflow)?;
        }
        Ok(())
    }
}

impl<I> Default for Costs<I> {
    fn default() -> Self {
        Self {
            rows: 0,
            full: Vec::new(),
            further: Vec::new(),
        }
    }
}

impl<I: Id> SparseColumn<I> {
    fn new() -> Self {
        Self {
            start: Column::default(),
            later: BTreeMap::new(),
            arrivals: 0,
            whole: OnceLock::new(),
        }
    }

    fn get(&self, row: I) -> i64 {
        let cost = self.start.get(row).or_else(|| self.later.get(&row.index()));
        cost.copied().unwrap_or(0)
    }

    /// The cost of `row`, to be changed. The table has `rows` rows.
    fn cell(&mut self, row: I, rows: usize) -> &mut i64 {
        self.whole.take();
        if row.index() >= self.start.len() && !self.later.contains_key(&row.index()) {
            self.arrivals += 1;
            if rows <= SPARSENESS * self.arrivals {
                self.start.reach(I::new(rows - 1));
                for (index, cost) in std::mem::take(&mut self.later) {
                    self.start[I::new(index)] = cost;
                }
            }
        }
        if row.index() < self.start.len() {
            &mut self.start[row]
        } else {
            self.later.entry(row.index()).or_default()
        }
    }

    fn whole(&self, rows: usize) -> &Column<I, i64> {
        if self.start.len() == rows {
            return &self.start;
        }
        self.whole
            .get_or_init(|| (0..rows).map(|index| self.get(I::new(index))).collect())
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
        self.include_all(costs.iter().copied(), factor)
    }

    /// Includes each cost that `costs` gives, times `factor`.
    pub fn include_all(&mut self, costs: impl Iterator<Item = i64>, factor: i64) -> Result<()> {
        for cost in costs {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::SampleId;

    #[test]
    fn a_further_metric_has_the_costs_that_a_first_one_would() {
        type CostOfRow = fn(usize) -> i64;
        let cases: [(&str, CostOfRow); 5] = [
            ("in no row", |_| 0),
            ("in every row", |row| row as i64 + 1),
            ("in a few rows", |row| i64::from(row % 40 == 39)),
            ("in the first rows", |row| i64::from(row < 10)),
            ("in the last rows", |row| i64::from(row > 100)),
        ];
        for (case, cost) in cases {
            let mut costs = Costs::<SampleId>::default();
            (0..=FULL_METRICS).for_each(|_| costs.add_metric());
            for row in (0..200).chain(0..200) {
                costs.reach(SampleId::new(row));
                for metric in [0, FULL_METRICS] {
                    costs.add(SampleId::new(row), metric, cost(row)).unwrap();
                }
                assert_eq!(costs.of(FULL_METRICS), costs.of(0), "{case}");
            }
            for metric in [0, FULL_METRICS] {
                costs.multiply(metric, 10).unwrap();
            }
            assert_eq!(costs.of(FULL_METRICS), costs.of(0), "{case}");
            assert_eq!(
                costs.values(FULL_METRICS).sum::<i64>(),
                costs.values(0).sum::<i64>(),
                "{case}"
            );
        }
    }
}

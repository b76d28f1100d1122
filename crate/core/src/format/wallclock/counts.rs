//! From percentages back to samples.

use std::collections::BTreeSet;

use super::text::{Thread, WHOLE};

/// Up to this many samples, two decimals of a percentage tell every count apart.
pub const EXACT_SAMPLES: u64 = WHOLE as u64;

/// For each row of a thread, the earlier row that calls it.
pub type Parents = Vec<Option<usize>>;

/// A thread's inclusive counts.
pub struct Counts {
    pub total: u64,
    pub rows: Vec<u64>,
    /// How far rounding can put one row off.
    slack: u64,
}

impl Counts {
    pub fn new(thread: &Thread, total: u64) -> Self {
        let rows = thread.rows.iter().map(|row| count(row.share, total)).collect();
        Self {
            total,
            rows,
            slack: if total > EXACT_SAMPLES {
                total.div_ceil(EXACT_SAMPLES)
            } else {
                0
            },
        }
    }

    pub fn are_exact(&self) -> bool {
        self.slack == 0
    }

    /// The count of a row, or of the whole thread.
    pub fn of(&self, parent: Option<usize>) -> u64 {
        parent.map_or(self.total, |row| self.rows[row])
    }

    pub fn slack(&self, children: usize) -> u64 {
        self.slack.saturating_mul(children as u64)
    }

    /// Whether so many children with this sum can stand under `parent`.
    pub fn fit(&self, parent: Option<usize>, children: usize, sum: u64) -> bool {
        sum <= self.of(parent).saturating_add(self.slack(children))
    }

    pub fn sum(&self, rows: &[usize]) -> u64 {
        rows.iter()
            .fold(0, |sum, &row| sum.saturating_add(self.rows[row]))
    }

    pub fn all_fit(&self, parents: &Parents) -> bool {
        families(parents).all(|(parent, children)| self.fit(parent, children.len(), self.sum(&children)))
    }

    /// Makes every family fit its parent. Gives the rows' self counts, and the samples that no row has.
    pub fn settle(mut self, parents: &Parents) -> (Vec<u64>, u64) {
        let mut own = vec![0; parents.len()];
        let mut missing = 0;
        for (parent, children) in families(parents) {
            let mut rest = self.of(parent);
            let sum = self.sum(&children);
            let is_rounding = sum.abs_diff(rest) <= self.slack(children.len());
            if let Some(&largest) = children.iter().rev().max_by_key(|&&row| self.rows[row])
                && is_rounding
                && (sum > rest || parent.is_none())
            {
                self.rows[largest] = rest.saturating_sub(sum - self.rows[largest]);
            }
            for row in children {
                self.rows[row] = self.rows[row].min(rest);
                rest -= self.rows[row];
            }
            *parent.map_or(&mut missing, |row| &mut own[row]) = rest;
        }
        (own, missing)
    }
}

/// The thread and then each row, with its children.
fn families(parents: &Parents) -> impl Iterator<Item = (Option<usize>, Vec<usize>)> {
    let mut children = vec![Vec::new(); parents.len() + 1];
    for (row, parent) in parents.iter().enumerate() {
        children[parent.map_or(0, |parent| parent + 1)].push(row);
    }
    children
        .into_iter()
        .enumerate()
        .map(|(index, children)| (index.checked_sub(1), children))
}

fn count(share: u32, total: u64) -> u64 {
    ((u128::from(share) * u128::from(total) + u128::from(WHOLE / 2)) / u128::from(WHOLE)) as u64
}

/// The fewest samples that would print as these shares.
pub fn smallest_total(shares: &BTreeSet<u32>) -> u64 {
    let prints_as = |share: u32, total: u64| {
        2 * (count(share, total) * u64::from(WHOLE)).abs_diff(u64::from(share) * total) <= total
    };
    (1..EXACT_SAMPLES)
        .find(|&total| shares.iter().all(|&share| prints_as(share, total)))
        .unwrap_or(EXACT_SAMPLES)
}

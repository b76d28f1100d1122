//! How far the cost of each sample would differ by chance, where the recorded samples weigh differently.

use serde::{Deserialize, Serialize};

use super::column::{Column, retain_marked};
use super::sample::SampleId;

/// The sampling variance of each sample's cost, in the metrics whose reader knows it. That is the sum of
/// the squares of the weights that were added up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variances(Vec<Column<SampleId, f64>>);

impl Variances {
    /// Whether the metric with this index has any.
    pub fn are_known(&self, metric: usize) -> bool {
        self.0.get(metric).is_some_and(|column| !column.is_empty())
    }

    /// The variance of `sample` in the metric with this index, or 0 if that has none.
    pub fn get(&self, sample: SampleId, metric: usize) -> f64 {
        let variance = self.0.get(metric).and_then(|column| column.get(sample));
        variance.copied().unwrap_or(0.0)
    }

    #[inline]
    pub(super) fn add(&mut self, sample: SampleId, metric: usize, variance: f64) {
        if metric >= self.0.len() {
            self.0.resize_with(metric + 1, Column::default);
        }
        *self.0[metric].reach(sample) += variance;
    }

    /// Keeps only the metrics that `is_kept` marks.
    pub(super) fn retain_metrics(&mut self, is_kept: &[bool]) {
        retain_marked(&mut self.0, is_kept);
    }

    /// Follows the costs of `metric` as they are multiplied by `factor`.
    pub(super) fn multiply(&mut self, metric: usize, factor: i64) {
        for variance in self.0.get_mut(metric).into_iter().flat_map(Column::values_mut) {
            *variance *= (factor as f64).powi(2);
        }
    }
}

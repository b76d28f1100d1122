//! The cost of one thing on both sides, with what noise is judged from.

use crate::workspace::{PerSide, Side};

/// The cost of one thing: a function, a call path, a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The sum over each side's runs.
    pub sums: PerSide<i64>,
    /// How the runs scatter. It means something only where each side has runs enough.
    pub spreads: PerSide<Spread>,
    /// The sampling variance of each sum, in a comparison whose samples weigh differently; else 0.
    pub variances: PerSide<f64>,
}

/// How one run's values count.
#[derive(Clone, Copy, Debug)]
pub struct RunWeight {
    pub side: Side,
    /// The factor that takes the run's own speed out, or under `Scale::Share` brings its total to its side's mean.
    pub normaliser: f64,
    /// The values are no costs, but the side's sampling variances, in units of `normaliser`.
    pub is_variance: bool,
}

impl RunWeight {
    /// The weight of a run that counts as it is.
    pub fn plain(side: Side) -> Self {
        Self {
            side,
            normaliser: 1.0,
            is_variance: false,
        }
    }
}

/// The runs' values by Welford's method, which stays at exactly 0 for equal counts however large.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    runs: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Spread {
    /// Adds the value of one more run.
    pub fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.runs += 1.0;
        self.mean += distance / self.runs;
        self.squared_deviations += distance * (value - self.mean);
    }

    /// The variance over `runs` runs, of which those never added count as zero.
    pub fn variance(&self, runs: usize) -> f64 {
        let runs = runs as f64;
        let of_zeros = self.mean * self.mean * self.runs * (runs - self.runs) / runs;
        (self.squared_deviations + of_zeros) / (runs - 1.0)
    }
}

impl Cost {
    /// A cost that only `side` has.
    pub fn on(side: Side, value: i64) -> Self {
        let mut cost = Self::default();
        cost.sums[side] = value;
        cost
    }

    /// Adds all that one run has of the thing. The runs' bounds have been checked, so this cannot overflow.
    pub fn add_run(&mut self, run: RunWeight, value: i64) {
        if run.is_variance {
            self.variances[run.side] += value as f64 * run.normaliser;
            return;
        }
        self.sums[run.side] += value;
        self.spreads[run.side].add(value as f64 * run.normaliser);
    }

    /// Whether neither side has any of it.
    pub fn is_zero(&self) -> bool {
        self.sums == PerSide::default()
    }
}

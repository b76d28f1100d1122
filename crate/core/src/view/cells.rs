//! Turns costs into the figures that are shown.

use super::api::{Comparison, CostCell, CostText, Scale, Side, Verdict};
use super::units::{Unit, grouped, percent, rough_percent};
use crate::analysis::costs::noise::Noise;
use crate::analysis::costs::sides::{Ratio, Sides};
use crate::analysis::costs::tally::Cost;
use crate::base::escape::visible;
use crate::profile::{Metric, decimal_text};

/// The decimals that `CostText::exact` gives a mean or a share beyond the metric's own.
const EXTRA_DECIMALS: u8 = 9;

pub struct CostFormatter {
    pub metric: Metric,
    pub sides: Sides,
    unit: Unit,
}

impl CostFormatter {
    pub fn new(metric: Metric, sides: Sides) -> Self {
        let largest = Side::BOTH.iter().map(|&side| sides.whole(side).to_f64().abs()).fold(0.0, f64::max);
        Self { unit: Unit::for_column(&metric, largest), metric, sides }
    }

    /// For a plain sum, outside any comparison.
    pub fn of_sum(metric: Metric, total: i64) -> Self {
        Self::new(metric, Sides::new(&[(Side::Candidate, total)], Scale::Sum))
    }

    /// For [`Self::of_sum`].
    pub fn sum(&self, cost: i128) -> CostText {
        self.amount(Ratio { numerator: cost, denominator: 1 }, Side::Candidate, false)
    }

    pub fn figure(&self, cost: &Cost, noise: &Noise) -> CostCell {
        let of_side = |side| self.amount(self.sides.value(cost, side), side, false);
        let comparison = self.sides.is_comparison().then(|| {
            let (change, verdict) = (self.sides.change(cost), noise.verdict(cost));
            let bound = |margin: f64| self.estimate(change.to_f64() + margin);
            let margin = noise.margin(cost);
            Comparison {
                base: of_side(Side::Baseline),
                change: self.amount(change, Side::Baseline, true),
                relative: self.relative(cost, verdict),
                verdict,
                low: margin.map(|margin| bound(-margin)),
                high: margin.map(bound),
            }
        });
        CostCell { value: of_side(self.sides.shown()), comparison }
    }

    /// One side of `cost`, as if there were no other.
    pub fn figure_of(&self, cost: &Cost, side: Side) -> CostCell {
        CostCell { value: self.amount(self.sides.value(cost, side), side, false), comparison: None }
    }

    /// The change as a part of the baseline; absent where that is zero.
    pub fn growth(&self, cost: &Cost) -> Option<f64> {
        let base = self.sides.value(cost, Side::Baseline).to_f64().abs();
        (base > 0.0).then(|| self.sides.change(cost).to_f64() / base)
    }

    /// A cost in the unit that suits it alone, with the metric's name if that unit is only a count.
    pub fn phrase(&self, value: f64, largest: f64, signed: bool, with_name: bool) -> String {
        if self.sides.scale == Scale::Share {
            return self.text(value, signed);
        }
        let unit = Unit::for_value(&self.metric, largest);
        let name = if with_name && unit.is_count() { visible(&self.metric.name) } else { "".into() };
        format!("{} {name}", unit.text(value, signed)).trim_end().to_owned()
    }

    fn relative(&self, cost: &Cost, verdict: Verdict) -> String {
        match (verdict, self.growth(cost)) {
            (Verdict::New, _) => "new".into(),
            (Verdict::Gone, _) => "gone".into(),
            (Verdict::Same, _) | (_, None) => String::new(),
            // Thousands of percent fit no column, and are hard to picture.
            (_, Some(growth @ 9.0..)) if cost.sums[Side::Baseline.index()] > 0 => {
                format!("×{}", grouped((growth + 1.0).round() as u128))
            }
            (_, Some(growth)) => rough_percent(growth, true),
        }
    }

    fn amount(&self, value: Ratio, whole_of: Side, signed: bool) -> CostText {
        if value.numerator == 0 {
            return CostText { exact: "0".into(), ..CostText::default() };
        }
        self.described(value.to_f64(), self.exact(value), whole_of, signed)
    }

    /// The end of an interval, which has no exact value.
    fn estimate(&self, value: f64) -> CostText {
        let decimals = if self.sides.scale == Scale::Share { 0 } else { self.metric.decimals };
        let rounded: f64 = format!("{:.5e}", value / 10f64.powi(decimals.into())).parse().unwrap_or(0.0);
        self.described(value, rounded.to_string(), Side::Baseline, true)
    }

    fn described(&self, value: f64, exact: String, whole_of: Side, signed: bool) -> CostText {
        let whole = self.sides.whole(whole_of).to_f64().abs();
        let share = if whole > 0.0 { value / whole } else { 0.0 };
        let percent = if whole > 0.0 { percent(share, signed) } else { String::new() };
        CostText { text: self.text(value, signed), exact, share, percent }
    }

    fn text(&self, value: f64, signed: bool) -> String {
        match self.sides.scale {
            // A difference of two percentages is in points.
            Scale::Share if signed => percent(value, true).replace('%', " pp"),
            Scale::Share => percent(value, false),
            Scale::PerRun | Scale::Sum => self.unit.text(value, signed),
        }
    }

    fn exact(&self, Ratio { numerator, denominator }: Ratio) -> String {
        let decimals = if self.sides.scale == Scale::Share { 0 } else { self.metric.decimals };
        if numerator % denominator == 0 {
            return decimal_text(numerator / denominator, decimals);
        }
        let one = 10i128.pow(EXTRA_DECIMALS.into());
        let fraction = ((numerator % denominator) as f64 / denominator as f64 * one as f64).round() as i128;
        decimal_text((numerator / denominator).saturating_mul(one) + fraction, decimals + EXTRA_DECIMALS)
    }
}

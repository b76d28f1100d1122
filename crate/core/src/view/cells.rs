//! The one place where a cost becomes text.

use super::decimal::Decimal;
use super::units::{Unit, noun, percent, rough_percent};
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::{Judgement, Noise, Verdict};
use crate::analysis::costs::sides::{Ratio, Sides};
use crate::analysis::options::Scale;
use crate::base::escape::visible;
use crate::base::numbers::grouped;
use crate::base::wire::answers;
use crate::profile::Metric;
use crate::workspace::Side;

answers! {
    /// One number, in each form that is shown or written.
    #[derive(Default)]
    pub struct CostText {
        /// The number rounded, in its column's unit: `445 ms`. A change has its sign. It is empty for zero.
        pub text: String,
        /// All its digits, in the metric's own unit: `445120000`.
        #[cfg_attr(feature = "typescript", tsify(type = "string"))]
        pub exact: Decimal,
        /// Its part of the unfiltered total, for a bar. That of a change is of the baseline's total.
        pub share: f64,
        /// That share as text: `33.0%`.
        pub percent: String,
    }

    /// One cost, as a cell of a table shows it.
    pub struct CostCell {
        /// The cost; in a comparison, the candidate's.
        pub value: CostText,
        /// How it has changed, in a comparison.
        pub comparison: Option<Comparison>,
    }

    /// How one cost differs between the sides.
    pub struct Comparison {
        /// The baseline's cost.
        pub base: CostText,
        /// The candidate's cost less the baseline's.
        pub change: CostText,
        /// The change relative to `base`: `+107%`, `×12`, `new` or `gone`.
        pub relative: String,
        /// Whether the change is real, and of what kind.
        pub verdict: Verdict,
        /// The lower end of the change's 95% interval, where one can be known.
        pub low: Option<CostText>,
        /// The upper end of that interval.
        pub high: Option<CostText>,
    }
}

impl CostText {
    /// The rounded text, with `0` for zero: for where a blank would not be understood.
    pub fn or_zero(&self) -> &str {
        if self.text.is_empty() { "0" } else { &self.text }
    }
}

impl CostCell {
    /// The number that the cell leads with: the cost, or in a comparison its change.
    pub fn leading(&self) -> &CostText {
        self.comparison
            .as_ref()
            .map_or(&self.value, |comparison| &comparison.change)
    }
}

impl Comparison {
    /// `relative` where it is a number, for a place that gives the verdict too.
    pub fn growth(&self) -> &str {
        if matches!(self.verdict, Verdict::New | Verdict::Gone) {
            ""
        } else {
            &self.relative
        }
    }
}

/// Writes the costs of one metric in one scale, all in the same unit.
pub struct CostFormatter {
    metric: Metric,
    sides: Sides,
    unit: Unit,
}

impl CostFormatter {
    pub fn new(metric: Metric, sides: Sides) -> Self {
        let largest = Side::BOTH
            .iter()
            .map(|&side| sides.whole(side).to_f64().abs())
            .fold(0.0, f64::max);
        Self {
            unit: Unit::for_column(&metric, largest),
            metric,
            sides,
        }
    }

    /// A formatter for the parts of a plain sum, outside any comparison.
    pub fn of_sum(metric: Metric, total: i128) -> Self {
        Self::new(
            metric,
            Sides::of_sum(total.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
        )
    }

    /// A formatter for other runs of the same column, which keeps its unit.
    pub fn for_sides(&self, sides: Sides) -> Self {
        Self {
            metric: self.metric.clone(),
            sides,
            unit: self.unit,
        }
    }

    /// One part of the sum that [`Self::of_sum`] was given.
    pub fn part(&self, cost: i128) -> CostText {
        self.exact_text(
            Ratio {
                numerator: cost,
                denominator: 1,
            },
            Side::Candidate,
            false,
        )
    }

    /// The cell for `cost`, whose change `noise` judges.
    pub fn cell(&self, cost: &Cost, noise: &Noise) -> CostCell {
        self.judged_cell(cost, || noise.judge(cost))
    }

    /// The cell for `cost`. `judge` is asked in a comparison.
    pub fn judged_cell(&self, cost: &Cost, judge: impl FnOnce() -> Judgement) -> CostCell {
        let comparison = self.sides.is_comparison().then(|| self.comparison(cost, judge()));
        CostCell {
            comparison,
            ..self.cell_of(cost, self.sides.shown())
        }
    }

    /// The cell for one side of `cost`, as if there were no other.
    pub fn cell_of(&self, cost: &Cost, side: Side) -> CostCell {
        CostCell {
            value: self.exact_text(self.sides.value(cost, side), side, false),
            comparison: None,
        }
    }

    /// `value` for a sentence, in the unit that suits `largest`. A unit that is only a count is followed
    /// by the metric's name if `with_name` is set.
    pub fn phrase(&self, value: f64, largest: f64, signed: bool, with_name: bool) -> String {
        if self.sides.scale == Scale::Share {
            return self.rounded(value, signed);
        }
        let unit = Unit::for_value(&self.metric, largest);
        let name = if with_name && unit.is_count() {
            visible(noun(&self.metric.name, value))
        } else {
            "".into()
        };
        format!("{} {name}", unit.text(value, signed))
            .trim_end()
            .to_owned()
    }

    /// What follows a value in a sentence: ` per run` if it is a mean.
    pub fn per_run(&self) -> &'static str {
        if self.sides.shows_means() { " per run" } else { "" }
    }

    /// What follows a change in a sentence: ` (+28%)`, unless the baseline is zero.
    pub fn growth_remark(&self, cost: &Cost) -> String {
        self.sides.growth(cost).map_or(String::new(), |growth| {
            format!(" ({})", rough_percent(growth, true))
        })
    }

    fn comparison(
        &self,
        cost: &Cost,
        Judgement {
            verdict, interval, ..
        }: Judgement,
    ) -> Comparison {
        let change = self.sides.change(cost);
        let change_text = self.exact_text(change, Side::Baseline, true);
        // An end that was widened to the change must not be rounded past it.
        let end = |value: f64| match value == change.to_f64() {
            true => change_text.clone(),
            false => self.bound(value),
        };
        Comparison {
            base: self.cell_of(cost, Side::Baseline).value,
            relative: self.relative(cost, verdict),
            verdict,
            low: interval.map(|it| end(it.low)),
            high: interval.map(|it| end(it.high)),
            change: change_text,
        }
    }

    fn relative(&self, cost: &Cost, verdict: Verdict) -> String {
        match (verdict, self.sides.growth(cost)) {
            (Verdict::New | Verdict::Gone, _) => verdict.word().into(),
            (Verdict::Same, _) | (_, None) => String::new(),
            // Thousands of percent fit no column, and are hard to picture.
            (_, Some(growth @ 9.0..)) if cost.sums.baseline > 0 => {
                format!("×{}", grouped((growth + 1.0).round() as u128))
            }
            (_, Some(growth)) => rough_percent(growth, true),
        }
    }

    fn exact_text(&self, value: Ratio, whole_of: Side, signed: bool) -> CostText {
        if value.numerator == 0 {
            return CostText::default();
        }
        self.text(
            value.to_f64(),
            Decimal::of_ratio(value, self.decimals()),
            whole_of,
            signed,
        )
    }

    /// The end of an interval, which has no exact value.
    fn bound(&self, value: f64) -> CostText {
        if value == 0.0 {
            return CostText::default();
        }
        self.text(
            value,
            Decimal::estimate(value / 10f64.powi(self.decimals().into())),
            Side::Baseline,
            true,
        )
    }

    fn text(&self, value: f64, exact: Decimal, whole_of: Side, signed: bool) -> CostText {
        let whole = self.sides.whole(whole_of).to_f64().abs();
        let share = if whole > 0.0 { value / whole } else { 0.0 };
        let percent = if whole > 0.0 {
            percent(share, signed)
        } else {
            String::new()
        };
        CostText {
            text: self.rounded(value, signed),
            exact,
            share,
            percent,
        }
    }

    fn rounded(&self, value: f64, signed: bool) -> String {
        match self.sides.scale {
            // A difference of two percentages is in points.
            Scale::Share if signed => percent(value, true).replace('%', " pp"),
            Scale::Share => percent(value, false),
            Scale::PerRun | Scale::Sum => self.unit.text(value, signed),
        }
    }

    /// The decimals that values in the scale are stored with.
    fn decimals(&self) -> u8 {
        if self.sides.scale == Scale::Share {
            0
        } else {
            self.metric.decimals
        }
    }
}

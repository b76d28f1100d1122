//! Heights to draw: the total with a dot for each run, and the sparks of one cost.

use super::answer::{TrendBuild, TrendDot, TrendMark};
use super::context::TrendContext;
use crate::analysis::costs::statistics::mean;
use crate::analysis::series::build_costs::Stage;
use crate::analysis::series::builds::Followed;
use crate::analysis::series::changes::level_of;
use crate::analysis::series::scatter::Point;
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::time::round_step;

/// The bars of a chart in a line of text, from the lowest up.
pub const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// A line of bars has at most this many. In a longer series, each stands for several builds.
const MOST_BARS: usize = 32;
/// A cost that has not changed is drawn on at least this part of its size, so that its noise looks as small as it is.
const STEADY_SPAN: f64 = 0.5;
/// The axis of the total spans at least this part of it, for the same reason.
const LEAST_AXIS: f64 = 0.1;
const MOST_MARKS: f64 = 4.0;

/// A range of costs that fills some height.
struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    /// An axis for `values`, which spans at least `least` of the largest of them.
    fn around(values: impl Iterator<Item = f64> + Clone, least: f64) -> Self {
        let high = values.clone().fold(f64::MIN, f64::max);
        let low = values.fold(high - least * high.abs(), f64::min);
        Self { low, high }
    }

    fn height(&self, value: f64) -> f32 {
        if self.high > self.low {
            ((value - self.low) / (self.high - self.low)) as f32
        } else {
            0.0
        }
    }
}

/// The builds with the heights of their totals, and the marks on that axis.
pub fn total(context: &TrendContext) -> (Vec<TrendBuild>, Vec<TrendMark>) {
    let builds = &context.lineup.builds;
    let totals = context.lineup.run_values(Followed::Total, Stage::Filtered);
    let tight = Axis::around(totals.iter().flatten().copied(), LEAST_AXIS);
    let step = round_step(((tight.high - tight.low) / MOST_MARKS).ceil() as u64) as f64;
    let marks = (tight.low / step).floor() as i64..=(tight.high / step).ceil() as i64;
    let axis = Axis::around(marks.clone().map(|count| count as f64 * step), 0.0);
    let costs = context.ends().costs;
    let text = |value: f64| costs.phrase(value, tight.high, false, false);
    let points: Vec<_> = totals.iter().map(|runs| Point::new(runs, 0.0)).collect();
    let listed = |(index, runs): (usize, &Vec<f64>)| {
        let dots = builds[index]
            .runs()
            .iter()
            .zip(runs)
            .map(|(run, &total)| TrendDot {
                text: format!("{}: {}", shown(base_name(&run.path)), text(total)),
                height: axis.height(total),
            });
        TrendBuild {
            name: builds[index].build.name.clone(),
            label: context.label(index),
            total: context.cost_in(Followed::Total, index),
            level: axis.height(level_at(context, &points, index)),
            runs: dots.collect(),
        }
    };
    let mark = |count: i64| TrendMark {
        text: text(count as f64 * step),
        height: axis.height(count as f64 * step),
    };
    (
        totals.iter().enumerate().map(listed).collect(),
        marks.map(mark).collect(),
    )
}

/// The level of the total at `build`, as its changes have it. Creep goes evenly from one level to the next.
fn level_at(context: &TrendContext, points: &[Point], build: usize) -> f64 {
    let changes = &context.findings.of_total;
    let Some(change) = changes
        .iter()
        .find(|it| build < it.last_build())
        .or(changes.last())
    else {
        return level_of(points);
    };
    let [before, after] =
        [&change.levels.baseline, &change.levels.candidate].map(|it| level_of(&points[it.clone()]));
    let moving = change.last_build() + 1 - change.build();
    let along = (build + 1).saturating_sub(change.build()).min(moving);
    before + (after - before) * along as f64 / moving as f64
}

/// The heights of a cost along the series, and the same as a line of bars.
pub fn sparks(values: &[f64], has_changed: bool) -> (Vec<f32>, String) {
    let axis = Axis::around(
        values.iter().copied(),
        if has_changed { 0.0 } else { STEADY_SPAN },
    );
    let bar =
        |builds: &[f64]| BARS[((axis.height(mean(builds)) * BARS.len() as f32) as usize).min(BARS.len() - 1)];
    let bars = values.chunks(values.len().div_ceil(MOST_BARS)).map(bar);
    (
        values.iter().map(|&value| axis.height(value)).collect(),
        bars.collect(),
    )
}

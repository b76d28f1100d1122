//! The samples that a written file gets, thread by thread.

use crate::profile::{Dimension, Profile, SampleId, StackId, StringId, UnitSize};

/// One sample of the file.
pub struct Step {
    pub thread: StringId,
    /// There is none for a pause.
    pub stack: Option<StackId>,
    pub weight: i64,
}

/// The steps of all threads in the metric with this index. They are in the order of time if all costs have one.
/// If the file `has_unit` and that is a time, pauses keep each step about where it was.
pub fn steps(profile: &Profile, metric: usize, has_unit: bool) -> Vec<Step> {
    let timeline = &profile.timeline;
    let thread_of = |sample: SampleId| profile.contexts[profile.samples[sample].context].thread;
    let step = |sample: SampleId, weight| Step {
        thread: thread_of(sample),
        stack: Some(profile.samples[sample].stack),
        weight,
    };
    let Some(bounds) = timeline
        .bounds()
        .filter(|_| timeline.total(metric) == profile.total(metric))
    else {
        let with_cost = profile.costs.of(metric).iter().filter(|&(_, &cost)| cost > 0);
        let mut steps: Vec<_> = with_cost.map(|(sample, &cost)| step(sample, cost)).collect();
        steps.sort_by_key(|step| step.thread);
        return steps;
    };
    let unit =
        UnitSize::of(&profile.metrics[metric].unit).filter(|it| has_unit && it.dimension == Dimension::Time);
    let one = 10i128.pow(profile.metrics[metric].decimals.into());
    let mut rows: Vec<_> = (0..timeline.rows())
        .filter(|&row| timeline.cost(row, metric) > 0)
        .collect();
    rows.sort_by_key(|&row| thread_of(timeline.sample(row)));
    let mut steps = Vec::<Step>::new();
    let mut clock = 0;
    for row in rows {
        let step = step(timeline.sample(row), timeline.cost(row, metric));
        if steps.last().is_some_and(|last| last.thread != step.thread) {
            clock = 0;
        }
        let when = timeline.when(row);
        let due = unit.map_or(0, |unit| {
            i128::from(when.start - bounds.start) * one / i128::from(unit.size)
        });
        // Samples come a little late now and then, which is no pause.
        let least = if when.length == 0 { step.weight } else { 1 };
        if let Ok(weight) = i64::try_from(due - clock)
            && weight >= least
        {
            clock = due;
            steps.push(Step {
                stack: None,
                weight,
                ..step
            });
        }
        clock += i128::from(step.weight);
        steps.push(step);
    }
    steps
}

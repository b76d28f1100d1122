//! What to distrust in a series: how its noise is judged, and builds or runs that mislead.

use super::context::TrendContext;
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::costs::whole_runs::outliers;
use crate::analysis::series::build_costs::Stage;
use crate::analysis::series::builds::Followed;
use crate::analysis::series::scatter::TELLING_BUILDS;
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::path::base_name;
use crate::base::problem::first_few;
use crate::base::problem::{gist, plural};
use crate::view::advice::Advice;
use crate::view::quality::MIXED_RATES_WARNING;
use crate::view::units::rough_percent;

/// A warning names at most this many runs.
const MOST_NAMED: usize = 3;
/// Periods that differ by more than this factor are other rates, and no error of measuring them.
const SAME_RATE: f64 = 1.2;

/// How far the changes can be trusted.
pub fn noise_note(context: &TrendContext) -> String {
    let lineup = &context.lineup;
    if lineup.is_exact() {
        return "The counts are exact, so every difference is real unless the runs of one build disagree."
            .into();
    }
    let drift = if context.findings.has_speeds() {
        "the machine's drift, "
    } else {
        ""
    };
    let allowing = format!("allowing for {drift}the number of functions and the number of builds");
    match lineup.run_count() > lineup.builds.len() {
        true => format!("Changes are judged against the scatter of runs and builds, {allowing}."),
        false if lineup.builds.len() >= TELLING_BUILDS => {
            format!("With one run a build, the noise is taken from the series itself, {allowing}.")
        }
        false => format!("So few runs say little of the noise. Give each build {REPLICATES} or more."),
    }
}

/// What is amiss in the series.
pub fn warnings(context: &TrendContext) -> Vec<Advice> {
    let mut texts = Vec::from_iter(far_runs(context));
    texts.extend(beside_the_machine(context));
    let builds = context.lineup.builds.iter();
    let periods = builds.filter_map(|it| it.build.costs.period_nanoseconds);
    let rates_differ = (periods.clone().max().zip(periods.min()))
        .is_some_and(|(most, least)| most as f64 > SAME_RATE * least as f64);
    if rates_differ && context.lineup.metric.counts_samples() {
        texts.push(MIXED_RATES_WARNING.into());
    }
    texts.extend(
        (context.left_out.iter())
            .map(|name| format!("{} is left out, since there is no profile in it.", shown(name))),
    );
    let idle = context.idle_filters.iter();
    texts.extend(idle.map(|filter| format!("The filter \"{filter}\" matches no function in any build.")));
    of_builds(context)
        .into_iter()
        .chain(texts.into_iter().map(Advice::fact))
        .collect()
}

/// The warnings of the builds, with what they have in common said once.
fn of_builds(context: &TrendContext) -> Vec<Advice> {
    let mut kinds = Vec::<(String, &(String, Option<Need>), Vec<usize>)>::new();
    for (index, lined_up) in context.lineup.builds.iter().enumerate() {
        for warning in &lined_up.build.warnings {
            let gist = gist(&warning.0);
            match kinds.iter_mut().find(|(known, ..)| *known == gist) {
                Some((.., builds)) if builds.ends_with(&[index]) => {}
                Some((.., builds)) => builds.push(index),
                None => kinds.push((gist, warning, vec![index])),
            }
        }
    }
    let told = kinds.into_iter().map(|(_, (text, need), builds)| {
        let others = match builds.len() - 1 {
            0 => String::new(),
            more if more + 1 == context.build_count() => ", and likewise every other build".into(),
            more => format!(", and likewise {}", plural(more, "more build")),
        };
        Advice {
            text: format!("{}{others}: {text}", context.label(builds[0])),
            need: need.clone(),
        }
    });
    told.collect()
}

/// Says so if some function changed where all did.
fn beside_the_machine(context: &TrendContext) -> Option<String> {
    let findings = &context.findings;
    let of_functions = || findings.of_functions.iter().flat_map(|(_, changes)| changes);
    let change =
        (findings.of_machine().iter()).find(|change| of_functions().any(|it| it.may_coincide(change)))?;
    Some(format!(
        "The machine's speed seems to have changed in {}, and code that waits for memory feels that most. \
         To be sure of the changes there, record those builds again, in turns.",
        context.label(change.build())
    ))
}

fn far_runs(context: &TrendContext) -> Option<String> {
    let mut far = Vec::new();
    let totals = context.lineup.run_values(Followed::Total, Stage::Filtered);
    for (index, build) in context.lineup.builds.iter().enumerate() {
        let distances = outliers(&totals[index], build.sample_cost());
        far.extend(build.runs().iter().zip(distances).filter_map(|(run, distance)| {
            let name = shown(base_name(&run.path));
            Some(format!(
                "{name} of {} ({})",
                context.label(index),
                rough_percent(distance?, true)
            ))
        }));
    }
    let list = first_few(far, MOST_NAMED).join(", ");
    (!list.is_empty())
        .then(|| format!("Far from the other runs of its build, and counted in its costs: {list}."))
}

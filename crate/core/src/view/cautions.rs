//! What to distrust in a comparison: how its noise is judged, and runs or scales that mislead.

use hashbrown::HashSet;

use super::advice::Advice;
use super::units::rough_percent;
use crate::analysis::active_runs::recorded;
use crate::analysis::compare::total::TotalChange;
use crate::analysis::costs::metrics;
use crate::analysis::costs::sides::REPLICATES;
use crate::analysis::costs::variance_model::Errors;
use crate::analysis::options::Scale;
use crate::analysis::stacks::measurement::Measurement;
use crate::base::escape::shown;
use crate::base::path::base_name;
use crate::base::problem::plural;
use crate::profile::Module;
use crate::workspace::{PerSide, Run, Side};

/// How far the verdicts of a comparison can be trusted.
pub fn noise_note(measurement: &Measurement) -> String {
    let more = format!("Give each side {REPLICATES} or more runs to judge the noise between runs.");
    match measurement.errors {
        Errors::None => {
            "The counts are exact, so every difference is real unless the runs of one side disagree.".into()
        }
        _ if measurement.drift().is_some() => {
            "Verdicts allow for the machine's drift, the scatter between runs and the number of functions."
                .into()
        }
        _ if measurement.sides.is_replicated() => {
            "Changes are judged against the scatter between runs, allowing for the number of functions."
                .into()
        }
        Errors::Sampling(_) if measurement.sides.lengths.is_some() => {
            "Intervals cover sampling error only.".into()
        }
        Errors::Sampling(_) => format!("Intervals cover sampling error only. {more}"),
        Errors::Unknown => {
            format!("The error of these measurements is not known, so any difference may be noise. {more}")
        }
    }
}

/// Says how many functions a table of changes leaves out, unless `count` is 0.
pub fn quiet_note(count: u32) -> Option<String> {
    (count > 0).then(|| format!("{} unchanged or within noise.", plural(count, "function")))
}

/// What is amiss in the comparison. With one side there is nothing.
pub fn warnings(measurement: &Measurement) -> Vec<Advice> {
    let sides = &measurement.sides;
    if !sides.is_comparison() {
        return Vec::new();
    }
    let all = recorded(&measurement.functions().runs);
    let runs = PerSide::from_fn(|side| Vec::from_iter(all.iter().filter(|run| run.side == side).cloned()));
    let mut texts = Vec::from_iter(same_build(&runs));
    if sides.scale == Scale::Sum && sides.runs.baseline != sides.runs.candidate {
        let PerSide { baseline, candidate } = PerSide::from_fn(|side| plural(sides.runs[side], "run"));
        texts.push(format!(
            "These are sums over {baseline} and {candidate}. Per run is the fair scale."
        ));
    }
    for (side, title) in [(Side::Baseline, "baseline"), (Side::Candidate, "candidate")] {
        let distances = metrics::outlying_runs(&runs[side], measurement.metric());
        let far = runs[side].iter().zip(distances).filter_map(|(run, distance)| {
            Some(format!(
                "{} ({})",
                shown(base_name(&run.path)),
                rough_percent(distance?, true)
            ))
        });
        let far: Vec<_> = far.collect();
        if !far.is_empty() {
            texts.push(format!(
                "Far from the median of the {title}'s runs, and counted in its costs: {}.",
                far.join(", ")
            ));
        }
    }
    let unsteadiness = TotalChange::new(measurement).unsteadiness;
    if let Some(scatter) = unsteadiness.filter(|_| sides.scale != Scale::Share) {
        texts.push(format!(
            "Whole runs vary by {}, which hides changes. If the machine was busy, the scale Share takes that out.",
            rough_percent(scatter, false)
        ));
    }
    texts.into_iter().map(Advice::fact).collect()
}

/// Says so if both sides ran one program file, and no library shows that something was rebuilt.
fn same_build(runs: &PerSide<Vec<Run>>) -> Option<String> {
    let modules = |side: Side| {
        let all = runs[side].iter().flat_map(|run| run.profile.modules.values());
        all.filter(|module| !module.build_id.is_empty())
    };
    let ids = PerSide::from_fn(|side| modules(side).map(|it| &it.build_id).collect::<HashSet<_>>());
    // A library that is rarely sampled can be missing from one side, but a rebuild shows on both.
    let is_alike = ids.baseline.is_subset(&ids.candidate) || ids.candidate.is_subset(&ids.baseline);
    let is_program = |it: &&Module| !it.path.starts_with('[') && !base_name(&it.path).contains(".so");
    let program = modules(Side::Candidate).find(is_program)?;
    (is_alike && ids.baseline.contains(&program.build_id)).then(|| {
        format!(
            "Both sides have the same build id for {}, so they ran the same binary. \
             If you meant to compare two builds of it, one side has the wrong profiles.",
            shown(base_name(&program.path))
        )
    })
}

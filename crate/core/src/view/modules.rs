//! The binaries that the runs went through, and what to do about those that are missing.

use std::collections::BTreeMap;

use crate::analysis::costs::metrics;
use crate::analysis::run::Run;
use crate::base::path::base_name;
use crate::profile::{Metric, Module, Symbols};
use crate::view::api::{ModuleRow, ModuleStatus, Side};
use crate::view::cells::CostFormatter;
use crate::view::labels::shown;
use crate::view::units::rough_percent;

/// With more of the cost unnamed than this, the view itself says so.
const CONSPICUOUS: f64 = 0.05;

#[derive(Default)]
struct ModuleCost<'a> {
    /// Of the runs that have it, the one that is worst off.
    module: Option<(&'a Module, ModuleStatus)>,
    cost: i128,
    unresolved: i128,
}

pub fn module_rows(runs: &[Run], metric: &Metric) -> Vec<ModuleRow> {
    modules_with_rows(runs, metric).into_iter().map(|(_, row)| row).collect()
}

/// By unresolved cost, most first.
fn modules_with_rows<'a>(runs: &'a [Run], metric: &Metric) -> Vec<(&'a Module, ModuleRow)> {
    let (mut modules, mut total) = (BTreeMap::<(&str, &str), ModuleCost>::new(), 0);
    for profile in runs.iter().map(|run| &*run.profile) {
        let Some((column, factor)) = metrics::column_in(profile, metric) else { continue };
        let factor = i128::from(factor);
        total += i128::from(profile.total(column)) * factor;
        let mut costs = profile.modules.map(|_| (0i64, 0i64, false));
        for function in profile.functions.values().iter().filter(|function| function.unresolved) {
            function.module.into_iter().for_each(|module| costs[module].2 = true);
        }
        for (sample, &cost) in profile.costs.of(column).iter() {
            let function = &profile.functions[profile.frames[profile.leaf(sample)].function];
            if let Some(sums) = function.module.map(|module| &mut costs[module]) {
                (sums.0, sums.1) = (sums.0 + cost, sums.1 + if function.unresolved { cost } else { 0 });
            }
        }
        for (module, &(cost, unresolved, has_addresses)) in
            profile.modules.values().iter().zip(costs.values())
        {
            let status = match module.symbols {
                Symbols::Found { has_lines: true, .. } => ModuleStatus::Lines,
                Symbols::Found { .. } => ModuleStatus::NamesOnly,
                Symbols::Mismatched { .. } => ModuleStatus::Mismatched,
                Symbols::None if has_addresses => ModuleStatus::Missing,
                Symbols::None => continue,
            };
            let sum = modules.entry((&module.path, &module.build_id)).or_default();
            sum.module =
                sum.module.filter(|&(_, known)| known as u8 >= status as u8).or(Some((module, status)));
            (sum.cost, sum.unresolved) =
                (sum.cost + i128::from(cost) * factor, sum.unresolved + i128::from(unresolved) * factor);
        }
    }
    let gauge = CostFormatter::of_sum(metric.clone(), total.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    let mut sums: Vec<_> = modules.into_values().collect();
    sums.sort_by_key(|sum| std::cmp::Reverse((sum.unresolved.abs(), sum.cost.abs())));
    let row = |sum: ModuleCost<'a>| {
        let (module, status) = sum.module?;
        let (name, unresolved) = (shown(base_name(&module.path)), gauge.sum(sum.unresolved));
        let (advice, warns) = advice(module, &name, unresolved.share);
        let row = ModuleRow {
            name,
            path: shown(&module.path),
            build_id: shown(&module.build_id),
            status,
            cost: gauge.sum(sum.cost),
            unresolved,
            advice,
            warns,
        };
        Some((module, row))
    };
    sums.into_iter().filter_map(row).collect()
}

fn advice(module: &Module, name: &str, unresolved: f64) -> (String, bool) {
    let share = rough_percent(unresolved, false);
    let wanted = match name {
        _ if name.starts_with("[kernel") || name.contains(".ko") => {
            "Drop a copy of /proc/kallsyms, made as root on that machine."
        }
        _ if name.starts_with('[') || module.path.starts_with("//") => "It has no file to take names from.",
        _ if name.ends_with(".map") => "Drop it.",
        _ => "Drop it or its debug file.",
    };
    match &module.symbols {
        Symbols::None if unresolved == 0.0 => {
            (format!("{name} has unnamed frames, but no self cost. {wanted}"), false)
        }
        Symbols::None => (format!("{name} holds {share} of the cost. {wanted}"), true),
        Symbols::Mismatched { file, build_id } => {
            let (file, needed) = (shown(file), shown(&module.build_id));
            (
                format!(
                    "{file} is another build, and is not used: its build id is {}, and the profile needs {needed}.",
                    shown(build_id)
                ),
                true,
            )
        }
        Symbols::Found { file, fits: false, .. } => (
            format!(
                "{} was matched by name, and the profile's addresses do not fit it. It is probably another build, and its names wrong.",
                shown(file)
            ),
            true,
        ),
        Symbols::Found { file, has_lines, matched_by_name, .. } => {
            let matched = format!(
                "{}, matched by {}.",
                shown(file),
                if *matched_by_name { "name" } else { "build id" }
            );
            match (has_lines, unresolved > 0.0) {
                (true, _) => (matched, false),
                (false, true) => (
                    format!(
                        "{matched} It is stripped, and {share} of the cost has no name: drop its debug file."
                    ),
                    true,
                ),
                (false, false) => (
                    format!(
                        "{matched} It has no debug info: drop its debug file for lines and inlined functions."
                    ),
                    false,
                ),
            }
        }
    }
}

/// What the user must know before trusting the names in a view.
pub fn missing_binaries(runs: &[Run], metric: &Metric) -> Vec<String> {
    let mut warnings = Vec::new();
    for side in [Side::Candidate, Side::Baseline] {
        let (of_side, others): (Vec<_>, Vec<_>) = runs.iter().cloned().partition(|run| run.side == side);
        let rows = modules_with_rows(&of_side, metric);
        let is_conspicuous =
            rows.iter().map(|(_, row)| row.unresolved.share.abs()).sum::<f64>() > CONSPICUOUS;
        let worst = rows.iter().enumerate().filter(|(index, (module, row))| {
            matches!(module.symbols, Symbols::Found { fits: false, .. })
                || (is_conspicuous && *index == 0 && row.warns)
        });
        let prefix = if others.is_empty() { "" } else { ["Baseline: ", "Candidate: "][side.index()] };
        warnings.extend(worst.map(|(_, (_, row))| format!("{prefix}{}", row.advice)));
    }
    warnings
}

//! The binaries that the runs went through, and what is needed for those that are missing.

use super::advice::Advice;
use super::cells::{CostFormatter, CostText};
use super::units::rough_percent;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::tables::modules::{ModuleCost, ModuleCosts, ModuleStatus};
use crate::base::escape::shown;
use crate::base::need::Need;
use crate::base::path::base_name;
use crate::base::wire::answers;
use crate::profile::{Metric, Module, Symbols};
use crate::workspace::{Run, Side};

/// With more of the cost unnamed than this, the view itself says so.
const CONSPICUOUS: f64 = 0.05;

answers! {
    /// A module that needs a binary or has one.
    pub struct ModuleRow {
        /// Its base name.
        pub name: String,
        /// Its path, as it was recorded.
        pub path: String,
        /// Its build id in hex, where the profile has one.
        pub build_id: String,
        /// What is known of its code.
        pub status: ModuleStatus,
        /// The self cost in it.
        pub cost: CostText,
        /// The part of that cost that has no name.
        pub unresolved: CostText,
        /// What was used for it, or what is needed.
        pub advice: Advice,
        /// Whether the advice is a warning.
        pub warns: bool,
    }
}

/// The modules of `runs`, with most unnamed cost first.
pub fn module_rows(runs: &[Run], metric: &Metric) -> Vec<ModuleRow> {
    let ModuleCosts { modules, total } = ModuleCosts::new(runs.iter(), metric);
    let costs = CostFormatter::of_sum(metric.clone(), total);
    modules.iter().map(|module| row(module, &costs)).collect()
}

/// What the user must know before trusting the names in a view.
pub fn missing_binaries(runs: &[Run], metric: &Metric) -> Vec<Advice> {
    let mut warnings = Vec::new();
    for (side, title) in [(Side::Candidate, "Candidate: "), (Side::Baseline, "Baseline: ")] {
        let ModuleCosts { modules, total } =
            ModuleCosts::new(runs.iter().filter(|run| run.side == side), metric);
        let costs = CostFormatter::of_sum(metric.clone(), total);
        let unnamed: f64 = modules
            .iter()
            .map(|module| costs.part(module.unnamed).share.abs())
            .sum();
        let prefix = if has_both_sides(runs) { title } else { "" };
        for (index, module) in modules.iter().enumerate() {
            let ModuleRow { advice, warns, .. } = row(module, &costs);
            let is_misfit = matches!(module.module.symbols, Symbols::Found { fits: false, .. });
            if is_misfit || (index == 0 && warns && unnamed > CONSPICUOUS) {
                warnings.push(Advice {
                    text: format!("{prefix}{}", advice.text),
                    ..advice
                });
            }
        }
    }
    warnings
}

/// What would name the code of `module`, given what has been found for it so far.
pub fn need_of(module: &Module) -> Option<Need> {
    let name = shown(base_name(&module.path));
    match module.symbols {
        _ if name.starts_with("[kernel") || name.contains(".ko") => Some(Need::KernelSymbols),
        _ if name.starts_with('[') || module.path.starts_with("//") => None,
        Symbols::Found { fits: true, .. } => Some(Need::DebugFile { name }),
        // A debug file alone names nothing: only the binary says where its code lies in the file.
        _ => Some(Need::Binary { name }),
    }
}

fn row(
    &ModuleCost {
        module,
        status,
        cost,
        unnamed,
    }: &ModuleCost,
    costs: &CostFormatter,
) -> ModuleRow {
    let unresolved = costs.part(unnamed);
    let (advice, warns) = advice(module, unresolved.share);
    ModuleRow {
        name: shown(base_name(&module.path)),
        path: shown(&module.path),
        build_id: shown(&module.build_id),
        status,
        cost: costs.part(cost),
        unresolved,
        advice,
        warns,
    }
}

/// What to say of `module`, in which the part `unnamed` of all cost has no name, and whether that is a warning.
fn advice(module: &Module, unnamed: f64) -> (Advice, bool) {
    let name = shown(base_name(&module.path));
    let share = rough_percent(unnamed, false);
    let need = need_of(module);
    match &module.symbols {
        Symbols::None => {
            let mut text = match unnamed {
                0.0 => format!("{name} has unnamed frames, but no self cost."),
                _ => format!("{name} holds {share} of the cost, and its code has no names."),
            };
            if need.is_none() {
                text += " It has no file to take names from.";
            }
            (Advice { text, need }, unnamed != 0.0)
        }
        Symbols::Mismatched { file, build_id } => {
            let text = format!(
                "{} is another build, and is not used: its build id is {}, and the profile needs {}.",
                shown(base_name(file)),
                shown(build_id),
                shown(&module.build_id)
            );
            (Advice::fact(text), true)
        }
        Symbols::Found {
            file, fits: false, ..
        } => {
            let text = format!(
                "{} was matched by name, and the profile's addresses do not fit it. It is probably another build, and its names wrong.",
                shown(base_name(file))
            );
            (Advice::fact(text), true)
        }
        Symbols::Found {
            file,
            has_lines,
            matched_by_name,
            ..
        } => {
            let matched = format!(
                "{}, matched by {}.",
                shown(file),
                if *matched_by_name { "name" } else { "build id" }
            );
            let need = need.filter(|need| !has_lines && *need != Need::KernelSymbols);
            let text = match has_lines {
                true => matched,
                false if unnamed > 0.0 => {
                    format!("{name} is stripped, so {share} of the cost has no name.")
                }
                false => format!("{matched} It has no debug info, so no lines or inlined functions."),
            };
            (Advice { text, need }, !has_lines && unnamed > 0.0)
        }
    }
}

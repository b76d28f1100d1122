//! What is wrong with the binaries of all runs, in as few words as a terminal has room for.

use super::modules::{ModuleRow, module_rows};
use super::units::rough_percent;
use crate::analysis::active_runs::{recorded, shown_runs};
use crate::analysis::costs::metrics;
use crate::analysis::options::AnalysisOptions;
use crate::analysis::tables::modules::ModuleStatus;
use crate::base::numbers::counted;
use crate::workspace::Workspace;

const MOST_NAMED: usize = 3;

/// The gist of all notices about missing, stripped and refused binaries. It is safe to show.
#[derive(Default)]
pub struct UnnamedCode {
    /// One clause on the code that has no names, costliest binary first. There is none if all has names.
    pub summary: Option<String>,
    /// A sentence for each binary that is another build, with both ids.
    pub refusals: Vec<String>,
}

/// What the runs that `options` show lack in names.
pub fn unnamed_code(workspace: &Workspace, options: &AnalysisOptions) -> UnnamedCode {
    let runs = shown_runs(workspace, options);
    let Ok(metric) = metrics::choose(&runs, options.metric.as_deref()) else {
        return UnnamedCode::default();
    };
    let mut modules = module_rows(recorded(&runs), &metric);
    modules.retain(|module| module.unresolved.share != 0.0 || module.status >= ModuleStatus::Missing);
    let refused = modules
        .iter()
        .filter(|module| module.status == ModuleStatus::Mismatched);
    UnnamedCode {
        summary: summary(&modules),
        refusals: refused.map(|module| module.advice.text.clone()).collect(),
    }
}

fn summary(modules: &[ModuleRow]) -> Option<String> {
    let mut names = Vec::new();
    for name in modules.iter().map(with_cause) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let mut list = names.chunks(MOST_NAMED).next()?.join(", ");
    if let more @ 1.. = names.len().saturating_sub(MOST_NAMED) {
        list += &format!(" and {}", counted(more, "more binary", "more binaries"));
    }
    Some(
        match modules.iter().map(|module| module.unresolved.share.abs()).sum() {
            0.0 => format!("some callers have no name, in {list}"),
            share => format!(
                "{} of the cost has no name, in {list}",
                rough_percent(share, false)
            ),
        },
    )
}

fn with_cause(module: &ModuleRow) -> String {
    let cause = match module.status {
        ModuleStatus::Missing => "no binary",
        ModuleStatus::Mismatched => "another build",
        ModuleStatus::NamesOnly => "stripped",
        ModuleStatus::Lines => "no symbol",
    };
    format!("{} ({cause})", module.name)
}

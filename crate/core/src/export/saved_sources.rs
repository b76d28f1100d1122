//! The source text that goes into a saved file: whole files, or only the lines around the cost.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::pairing::function_index::FunctionIndex;
use crate::analysis::pairing::line_pairs::LinePairing;
use crate::base::problem::{Problem, Result};
use crate::format::saved::{Saver, schema};
use crate::workspace::sources::{excerpt, lines_with_cost, misfits};
use crate::workspace::{ItemId, PerSide, Run, Side, Workspace};

/// The lines that an excerpt has before and after each that has cost.
const CONTEXT: u32 = 5;

/// The numbers of the lines to keep of each source file.
type KeptLines = BTreeMap<ItemId, BTreeSet<u32>>;

/// Saves the files that the runs have lines in, and gives those that could not be read.
pub fn save_sources(
    workspace: &Workspace,
    functions: &FunctionIndex,
    excerpts_only: bool,
    saver: &mut Saver,
) -> Result<Vec<Problem>> {
    let runs = workspace.admitted_runs();
    let kept = excerpts_only
        .then(|| kept_lines(workspace, functions, &runs))
        .transpose()?;
    // The checksums that tell another version are not saved, so their verdict is.
    let misfits = misfits(workspace.sources(), &runs);
    let mut unread = Vec::new();
    for (side, source) in workspace.sources_in_use() {
        let text = match (source.text(), kept.as_ref().map(|kept| kept.get(&source.item))) {
            (Err(problem), _) => {
                unread.push(problem);
                continue;
            }
            (Ok(_), Some(None)) => continue,
            (Ok(text), Some(Some(lines))) => excerpt(&text, |number| lines.contains(&number)),
            (Ok(text), None) => text.to_string(),
        };
        let misfit = misfits.iter().find(|misfit| misfit.source == source.item);
        saver.source(&schema::Source {
            path: source.file.path.clone(),
            baseline: side == Side::Baseline,
            text,
            is_exact: source.facts.is_exact,
            doubt: misfit.map(|misfit| misfit.warning.clone()),
        })?;
    }
    Ok(unread)
}

/// The lines around the cost, and in a comparison the lines of the other build that stand beside those.
fn kept_lines(workspace: &Workspace, functions: &FunctionIndex, runs: &[Run]) -> Result<KeptLines> {
    let around = |line: u32| line.saturating_sub(CONTEXT)..=line.saturating_add(CONTEXT);
    let mut kept = lines_with_cost(workspace.sources(), runs);
    for lines in kept.values_mut() {
        *lines = lines.iter().copied().flat_map(around).collect();
    }
    let pairing = LinePairing::new(functions, workspace.sources());
    for file in functions.files()?.paired.values() {
        let Some(alignment) = pairing.alignment(file) else {
            continue;
        };
        let items = PerSide::from_fn(|side| pairing.matching(file, side)[0].item);
        for row in alignment.rows {
            let lines = Side::BOTH.map(|side| Some((items[side], row.lines[side]?)));
            let is_kept = |(item, line): &(ItemId, u32)| kept.get(item).is_some_and(|it| it.contains(line));
            if lines.iter().flatten().any(is_kept) {
                for (item, line) in lines.into_iter().flatten() {
                    kept.entry(item).or_default().insert(line);
                }
            }
        }
    }
    Ok(kept)
}

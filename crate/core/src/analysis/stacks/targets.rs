//! The frames that a filter or a switch acts on.

use super::index::StackIndex;
use super::self_costs::is_flat;
use super::tree::{Site, SiteId};
use crate::analysis::keys::{LineKey, RowKey};
use crate::analysis::options::{Action, Filter, StackOptions, Target};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::line_pairs::LinePairing;
use crate::analysis::pairing::search;
use crate::base::problem::{Problem, Result};
use crate::profile::{Column, StringId};
use crate::workspace::PerSide;

/// One step that reshapes the stacks: a filter, or a switch.
#[derive(Clone, PartialEq)]
pub struct Transform {
    pub action: Action,
    frames: Frames,
}

#[derive(Clone, PartialEq)]
enum Frames {
    Of(Target),
    /// A line, with its number on each side. A line that cannot be paired has 0 on both.
    Line(LineKey, PerSide<u32>),
    SystemCode,
    Inlined,
}

impl Transform {
    /// The steps that `options` ask for. The switches come last, so that a filter can name a function
    /// that they hide.
    pub fn all_of(
        options: &StackOptions,
        functions: &FunctionIndex,
        lines: LinePairing,
    ) -> Result<Vec<Self>> {
        let StackOptions {
            filters,
            hide_system_code,
            hide_inlined,
        } = options;
        let mut steps = Vec::new();
        for Filter { action, target } in filters {
            let frames = match target {
                Target::Row(RowKey::Line(line)) => {
                    let files = functions.files()?;
                    let numbers = files
                        .find(&line.file)
                        .and_then(|file| lines.numbers(&files.paired[file], line));
                    Frames::Line(line.clone(), numbers.unwrap_or_default())
                }
                _ => Frames::Of(target.clone()),
            };
            steps.push(Self {
                action: *action,
                frames,
            });
        }
        steps.extend(hide_system_code.then_some(Self {
            action: Action::Hide,
            frames: Frames::SystemCode,
        }));
        steps.extend(hide_inlined.then_some(Self {
            action: Action::Hide,
            frames: Frames::Inlined,
        }));
        Ok(steps)
    }

    /// For each site of `stacks`, whether the step acts on it.
    pub fn sites(&self, stacks: &StackIndex) -> Result<Column<SiteId, bool>> {
        let functions = &*stacks.functions;
        let sites = &stacks.tree.sites;
        let chosen: Column<PairedId, bool> = match &self.frames {
            Frames::Inlined => return Ok(sites.map(|site| site.inlined)),
            Frames::Of(Target::Row(RowKey::File(path))) => return sites_in_file(stacks, path),
            Frames::Line(line, numbers) => return sites_on_line(stacks, line, *numbers),
            Frames::Of(target) => whole_functions(functions, target)?,
            Frames::SystemCode => functions.ids().map(|id| functions.is_system_code(id)).collect(),
        };
        Ok(sites.map(|site| chosen[site.function]))
    }
}

/// For each function, whether `target` stands for all of it.
pub fn whole_functions(functions: &FunctionIndex, target: &Target) -> Result<Column<PairedId, bool>> {
    let ids = functions.ids();
    Ok(match target {
        Target::Pattern(pattern) => search::named(functions, pattern)?,
        Target::Package(key) => functions.packages().members(key, |id| functions.file(id)),
        Target::Row(RowKey::Binary(name)) => ids.map(|id| functions.is_in_binary(id, name)).collect(),
        Target::Row(RowKey::Unnamed(name)) => ids
            .map(|id| functions.paired[id].unresolved && functions.is_in_binary(id, name))
            .collect(),
        Target::Row(RowKey::Function(key)) => {
            let found = functions.find(key);
            ids.map(|id| Some(id) == found).collect()
        }
        Target::Row(RowKey::File(_) | RowKey::Line(_) | RowKey::Path(_) | RowKey::Branch(_)) => {
            ids.map(|_| false).collect()
        }
    })
}

/// Whether a filter can act on a single line of these runs, which takes lines on the frames of stacks.
pub fn can_filter_lines(functions: &FunctionIndex) -> bool {
    !functions.runs.iter().any(|run| is_flat(&run.profile))
}

/// The path of the file that `site` lies in.
pub fn file_of_site(functions: &FunctionIndex, site: &Site) -> StringId {
    let profile = &functions.runs[site.run].profile;
    profile.file_of(&profile.frames[site.frame])
}

fn sites_in_file(stacks: &StackIndex, path: &str) -> Result<Column<SiteId, bool>> {
    let files = stacks.functions.files()?;
    let file = files.find(path);
    Ok(stacks
        .tree
        .sites
        .map(|site| Some(files.id(site.run, file_of_site(&stacks.functions, site))) == file))
}

fn sites_on_line(stacks: &StackIndex, line: &LineKey, numbers: PerSide<u32>) -> Result<Column<SiteId, bool>> {
    let functions = &*stacks.functions;
    if !can_filter_lines(functions) {
        return Err(
            Problem::new("a filter cannot act on one line of a profile that has no stacks")
                .remedy("Remove that filter, and filter the line's function or file."),
        );
    }
    let function = functions.find(&line.function);
    let files = functions.files()?;
    let file = files.find(&line.file);
    Ok(stacks.tree.sites.map(|site| {
        let run = &functions.runs[site.run];
        let number = numbers[run.side];
        Some(site.function) == function
            && number > 0
            && run.profile.frames[site.frame].line == number
            && Some(files.id(site.run, file_of_site(functions, site))) == file
    }))
}

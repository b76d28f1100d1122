//! Which files a function has cost in, and which dropped texts are theirs.

use std::rc::Rc;

use super::listing::Lister;
use crate::analysis::pairing::align::Alignment;
use crate::analysis::pairing::files::{FileId, Files, SourceFile};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::tables::lines::{RunLines, Tallies};
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::view::api::{AnalysisOptions, Side, Source, SourceChoice, SourceQuery};
use crate::view::labels::shown;
use crate::workspace::Workspace;
use crate::workspace::sources::{self, Sources};

impl Workspace {
    pub fn source(&mut self, options: &AnalysisOptions, query: &SourceQuery) -> Result<Source> {
        let scene = self.scene(options)?;
        let entry = scene.entry(&query.function)?;
        let files = Files::new(scene.catalog(), Some(entry))?;
        let ranked = scene.files_by_heat(entry, &files)?;
        let index = query.file.filter(|&index| (index as usize) < ranked.len()).unwrap_or(0);
        let paths = ranked.iter().map(|&file| shown(&files.files[file].path)).collect();
        let mut source = Source {
            files: paths,
            file: index,
            listings: Vec::new(),
            advice: None,
            warnings: Vec::new(),
            ties: Vec::new(),
        };
        let Some(&id) = ranked.get(index as usize) else {
            source.advice = Some(scene.why_no_lines(entry));
            return Ok(source);
        };
        let file = &files.files[id];
        let sides: Vec<_> =
            Side::BOTH.into_iter().filter(|side| scene.sides().runs[side.index()] > 0).collect();
        let texts = Side::BOTH.map(|side| text(&scene, file, side, &self.sources));
        let lister = Lister { scene: &scene, entry, files: &files, file: id };
        let listed = match &texts {
            [Some(base), Some(candidate)] if sides.len() == 2 => vec![lister.aligned([base, candidate])?],
            _ => {
                let recorded = sides.iter().filter(|side| file.recorded[side.index()].is_some());
                recorded
                    .map(|&side| lister.of_side(side, texts[side.index()].as_deref()))
                    .collect::<Result<_>>()?
            }
        };

        let mut advice = Vec::new();
        for &side in sides
            .iter()
            .rev()
            .filter(|side| texts[side.index()].is_none() && file.recorded[side.index()].is_some())
        {
            let name = shown(base_name(&file.path));
            let found = matching(&scene, file, side, &self.sources);
            source.ties.extend(
                found
                    .iter()
                    .filter(|_| found.len() > 1)
                    .map(|tie| SourceChoice { item: tie.item, path: shown(&tie.file.path) }),
            );
            advice.push(match found.as_slice() {
                [] if sides.len() == 2 => {
                    format!("Drop the {}'s {name} to pair the lines of the two builds.", side.name())
                }
                [] => format!("Drop {name} to see its text."),
                [one] => one.text().err().map_or(String::new(), |problem| problem.to_string()),
                _ => format!("Several files could be {name}: choose one."),
            });
        }
        for misfit in self.misfit_sources().iter().filter(|misfit| sides.contains(&misfit.side)) {
            if matching(&scene, file, misfit.side, &self.sources).iter().any(|it| it.item == misfit.source) {
                source.warnings.push(misfit.warning.clone());
            }
        }
        if scene.measurement.is_estimated() && scene.measurement.reshaped {
            advice.push("Filters do not apply to the lines of a call graph.".into());
        }
        source.listings = listed;
        source.advice = (!advice.is_empty()).then(|| advice.join(" "));
        Ok(source)
    }
}

fn matching<'a>(
    scene: &Analysis,
    file: &SourceFile,
    side: Side,
    sources: &'a Sources,
) -> Vec<&'a sources::SourceFile> {
    let runs = &scene.catalog().runs;
    // A new function is best seen beside the baseline's text of its file, which does not mention it.
    let of_other_side = || {
        Some((
            runs.iter().position(|run| run.side == side)?,
            &file.recorded[side.other().index()].as_ref()?.1,
        ))
    };
    let recorded =
        file.recorded[side.index()].as_ref().map(|(run, path)| (*run, path)).or_else(of_other_side);
    recorded.map_or(Vec::new(), |(run, path)| sources.matching(path, &runs[run], runs))
}

/// The text of `file` on `side`, unless it is missing or a tie between different texts.
fn text(scene: &Analysis, file: &SourceFile, side: Side, sources: &Sources) -> Option<Rc<str>> {
    sources::agreed_text(&matching(scene, file, side, sources))
}

pub fn alignment(scene: &Analysis, file: &SourceFile, sources: &Sources) -> Option<Alignment> {
    let [base, candidate] = Side::BOTH.map(|side| text(scene, file, side, sources));
    Some(Alignment::new([&base?, &candidate?]))
}

impl Analysis {
    /// The files in which `entry` has cost on a line.
    fn files_by_heat(&self, entry: PairedId, files: &Files) -> Result<Vec<FileId>> {
        let mut has_lines = files.files.map(|_| false);
        let costs = Tallies::of(&self.measurement, |run, costs| {
            RunLines { measurement: &self.measurement, run, files, only: Some(entry) }.add_to(costs, |line| {
                has_lines[line.file] |= line.number > 0;
                line.file
            })
        })?;
        let mut ranked: Vec<_> = costs.total.costs().filter(|&(file, _)| has_lines[file]).collect();
        ranked.sort_by(|a, b| self.sides().weight(&b.1).total_cmp(&self.sides().weight(&a.1)));
        Ok(ranked.into_iter().map(|(file, _)| file).collect())
    }

    fn why_no_lines(&self, entry: PairedId) -> String {
        let catalog = self.catalog();
        let (run, function) = catalog.entries[entry].origin;
        let profile = &catalog.runs[run].profile;
        let has_address =
            profile.frames.values().iter().any(|frame| frame.function == function && frame.address.is_some());
        match shown(base_name(catalog.module_path(entry))) {
            module if module.is_empty() || !has_address => {
                "The profile has no lines for this function.".into()
            }
            module if catalog.entries[entry].unresolved => {
                format!("Drop {module} or its debug file to name this code.")
            }
            module => format!("Lines need debug info: drop the debug file of {module}, or build with -g."),
        }
    }
}

//! A function's cost on the lines of its source.

use std::rc::Rc;

use hashbrown::HashMap;

use super::super::Workspace;
use super::super::api::{
    Lens, LineCallee, LineCost, Listing, Side, Source, SourceChoice, SourceLine, SourceQuery, SourceRow,
};
use super::super::scene::Scene;
use super::super::sources::{self, Sources};
use super::super::subjects::shown;
use crate::analysis::align::Alignment;
use crate::analysis::catalog::EntryId;
use crate::analysis::files::{FileId, Files, SourceFile};
use crate::analysis::lines::{Line, RunLines, Tallies};
use crate::analysis::table::RowId;
use crate::analysis::tally::{Cost, Tally};
use crate::path::base_name;
use crate::problem::Result;
use crate::profile::{Column, Id, Lookup};

impl Workspace {
    pub fn source(&mut self, lens: &Lens, query: &SourceQuery) -> Result<Source> {
        let scene = self.scene(lens)?;
        let entry = scene.entry(&query.function)?;
        let files = Files::new(scene.catalog(), Some(entry))?;
        let ranked = scene.files_by_heat(entry, &files)?;
        let index = query.file.filter(|&index| (index as usize) < ranked.len()).unwrap_or(0);
        let paths = ranked.iter().map(|&file| shown(&files.files[file].path)).collect();
        let mut source =
            Source { files: paths, file: index, listings: Vec::new(), advice: None, ties: Vec::new() };
        let Some(&id) = ranked.get(index as usize) else {
            source.advice = Some(scene.why_no_lines(entry));
            return Ok(source);
        };
        let file = &files.files[id];
        let sides: Vec<_> =
            Side::BOTH.into_iter().filter(|side| scene.sides().runs[side.index()] > 0).collect();
        let texts = Side::BOTH.map(|side| text(&scene, file, side, &self.sources));
        let lister = Lister { scene: &scene, entry, files: &files, file: id };
        source.listings = match &texts {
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
        if source.listings.iter().any(is_beyond_text) {
            advice.push(
                "Some lines lie past the end of this text: it is not the version that was profiled.".into(),
            );
        }
        if scene.measurement.is_estimated() && scene.measurement.reshaped {
            advice.push("Filters do not apply to the lines of a call graph.".into());
        }
        source.advice = (!advice.is_empty()).then(|| advice.join(" "));
        Ok(source)
    }
}

fn matching<'a>(
    scene: &Scene,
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
fn text(scene: &Scene, file: &SourceFile, side: Side, sources: &Sources) -> Option<Rc<str>> {
    sources::agreed_text(&matching(scene, file, side, sources))
}

pub fn alignment(scene: &Scene, file: &SourceFile, sources: &Sources) -> Option<Alignment> {
    let [base, candidate] = Side::BOTH.map(|side| text(scene, file, side, sources));
    Some(Alignment::new([&base?, &candidate?]))
}

fn is_beyond_text(listing: &Listing) -> bool {
    let is_made_up = |line: &SourceLine| line.number > 0 && line.text == PAST_THE_END;
    listing.rows.iter().any(|row| row.line.iter().chain(&row.base).any(is_made_up))
}

const PAST_THE_END: &str = "(past the end of the file)";

impl Scene {
    /// The files in which `entry` has cost on a line.
    fn files_by_heat(&self, entry: EntryId, files: &Files) -> Result<Vec<FileId>> {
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

    fn why_no_lines(&self, entry: EntryId) -> String {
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

struct Lister<'a> {
    scene: &'a Scene,
    entry: EntryId,
    files: &'a Files,
    file: FileId,
}

/// Where a line's cost is listed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    /// The row of the text.
    Row(u32),
    /// A line that the text does not have: 0, or past its end.
    Loose(u32, usize),
    Elsewhere,
}

impl Lister<'_> {
    fn aligned(&self, texts: [&str; 2]) -> Result<Listing> {
        let (alignment, lines) = (Alignment::new(texts), texts.map(|text| text.lines().collect::<Vec<_>>()));
        let line = |side: usize, number: Option<u32>| {
            number.map(|number| source_line(number, lines[side][number as usize - 1]))
        };
        let row = |row: &crate::analysis::align::AlignedRow| SourceRow {
            base: line(0, row.lines[0]),
            line: line(1, row.lines[1]),
            edited: row.edited,
            cost: None,
        };
        let slot = |line: Line| match (line.number, alignment.row(line.side, line.number)) {
            (_, Some(row)) => Slot::Row(row),
            (0, None) => Slot::Loose(0, Side::Candidate.index()),
            (number, None) => Slot::Loose(number, line.side.index()),
        };
        self.listing(None, true, alignment.rows.iter().map(row).collect(), slot)
    }

    fn of_side(&self, side: Side, text: Option<&str>) -> Result<Listing> {
        let row = |(number, text)| SourceRow {
            line: Some(source_line(number, text)),
            base: None,
            edited: false,
            cost: None,
        };
        let rows: Vec<_> = (1..).zip(text.unwrap_or("").lines()).map(row).collect();
        let length = rows.len() as u32;
        let slot = |line: Line| match line.number {
            _ if line.side != side => Slot::Elsewhere,
            number if (1..=length).contains(&number) => Slot::Row(number - 1),
            number => Slot::Loose(number, Side::Candidate.index()),
        };
        self.listing(self.scene.sides().is_comparison().then_some(side), text.is_some(), rows, slot)
    }

    /// Puts the costs on `rows`, and adds rows for the lines that they lack.
    fn listing(
        &self,
        side: Option<Side>,
        has_text: bool,
        mut rows: Vec<SourceRow>,
        slot: impl Fn(Line) -> Slot,
    ) -> Result<Listing> {
        let mut costs: Vec<_> = self
            .costs(side, |line| if line.file == self.file { slot(line) } else { Slot::Elsewhere })?
            .into_iter()
            .collect();
        costs.sort_by_key(|&(slot, _)| slot);
        let mut hottest = (0, (0.0, 0.0));
        for (slot, (cost, rank)) in costs {
            let index = match slot {
                Slot::Row(index) => index as usize,
                Slot::Loose(number, side) => {
                    let text = [["", PAST_THE_END], ["(no line)"; 2]][usize::from(number == 0)]
                        [usize::from(has_text)];
                    let mut lines = [None, None];
                    lines[side] = Some(source_line(number, text));
                    let [base, line] = lines;
                    rows.push(SourceRow { line, base, edited: false, cost: None });
                    rows.len() - 1
                }
                Slot::Elsewhere => continue,
            };
            rows[index].cost = Some(cost);
            if rank > hottest.1 && !matches!(slot, Slot::Loose(0, _)) {
                hottest = (index, rank);
            }
        }
        let file = &self.files.files[self.file];
        let recorded =
            side.and_then(|side| file.recorded[side.index()].as_ref()).map_or(&file.path, |(_, path)| path);
        let aligned = side.is_none() && self.scene.sides().is_comparison();
        Ok(Listing { side, path: shown(recorded), has_text, aligned, rows, hottest: hottest.0 as u32 })
    }

    /// Each slot's cost, and how hot it is: by total, then by self cost.
    fn costs(
        &self,
        side: Option<Side>,
        slot: impl Fn(Line) -> Slot,
    ) -> Result<HashMap<Slot, (LineCost, (f64, f64))>> {
        let (scene, measurement) = (self.scene, &self.scene.measurement);
        let (mut slots, mut slot_lookup) = (Column::<RowId, Slot>::default(), Lookup::default());
        let (mut calls, mut call_lookup) = (Column::<RowId, (Slot, EntryId)>::default(), Lookup::default());
        let mut call_costs = Tally::new(scene.sides());
        let costs = Tallies::of(measurement, |run, costs| {
            let lines = RunLines { measurement, run, files: self.files, only: Some(self.entry) };
            lines.add_callees_to(&mut call_costs, |line, callee| {
                call_lookup.intern(&mut calls, (slot(line), callee))
            });
            call_costs.end_run()?;
            lines.add_to(costs, |line| slot_lookup.intern(&mut slots, slot(line)))
        })?;

        let table = scene.functions()?;
        let figure = |cost: &Cost, noise| match side {
            Some(side) => scene.gauge.figure_of(cost, side),
            None => scene.gauge.figure(cost, noise),
        };
        let size = |cost: &Cost| scene.sides().change(cost).to_f64().abs();
        let mut callees = HashMap::<Slot, Vec<(EntryId, Cost)>>::new();
        call_costs
            .costs()
            .for_each(|(call, cost)| callees.entry(calls[call].0).or_default().push((calls[call].1, cost)));
        let listed = || {
            slots.iter().filter(|&(row, &slot)| slot != Slot::Elsewhere && !costs.total.get(row).is_zero())
        };
        let largest = listed().map(|(row, _)| size(&costs.total.get(row))).fold(f64::MIN_POSITIVE, f64::max);
        let line_cost = |(row, &slot): (RowId, &Slot)| {
            let (own, total) = (costs.own.get(row), costs.total.get(row));
            let mut called = callees.remove(&slot).unwrap_or_default();
            called.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)).then(a.0.index().cmp(&b.0.index())));
            let callee = |(entry, cost): (EntryId, Cost)| LineCallee {
                subject: scene.subject(entry),
                total: figure(&cost, &table.total_noise),
            };
            let cost = LineCost {
                own: figure(&own, &table.own_noise),
                total: figure(&total, &table.total_noise),
                heat: size(&total) / largest,
                callees: called.into_iter().map(callee).collect(),
            };
            (slot, (cost, (size(&total), size(&own) + scene.sides().weight(&total))))
        };
        Ok(listed().map(line_cost).collect())
    }
}

fn source_line(number: u32, text: &str) -> SourceLine {
    SourceLine { number, text: sources::shown_line(text) }
}

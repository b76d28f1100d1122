//! The lines of one source file, with one function's cost on them.

use hashbrown::HashMap;

use crate::analysis::costs::tally::{Cost, Tally};
use crate::analysis::pairing::align::{AlignedRow, Alignment};
use crate::analysis::pairing::files::{FileId, Files};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::tables::lines::{Line, RunLines, Tallies};
use crate::analysis::tables::table::RowId;
use crate::base::problem::Result;
use crate::profile::{Column, Id, Lookup};
use crate::view::api::{LineCallee, LineCost, Listing, Side, SourceLine, SourceRow};
use crate::view::labels::shown;
use crate::workspace::sources;

pub struct Lister<'a> {
    pub scene: &'a Analysis,
    pub entry: PairedId,
    pub files: &'a Files,
    pub file: FileId,
}

/// The hottest line is that with most total cost, and then with most self cost.
type Rank = (f64, f64);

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
    pub fn aligned(&self, texts: [&str; 2]) -> Result<Listing> {
        let (alignment, lines) = (Alignment::new(texts), texts.map(|text| text.lines().collect::<Vec<_>>()));
        let line = |side: usize, number: Option<u32>| {
            number.map(|number| source_line(number, lines[side][number as usize - 1]))
        };
        let row = |row: &AlignedRow| SourceRow {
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

    pub fn of_side(&self, side: Side, text: Option<&str>) -> Result<Listing> {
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
        let mut hottest = (0, Rank::default());
        for (slot, (cost, rank)) in costs {
            let index = match slot {
                Slot::Row(index) => index as usize,
                Slot::Loose(number, side) => {
                    let text = match number {
                        0 => "(no line)",
                        _ if has_text => "(past the end of the file)",
                        _ => "",
                    };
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

    fn costs(
        &self,
        side: Option<Side>,
        slot: impl Fn(Line) -> Slot,
    ) -> Result<HashMap<Slot, (LineCost, Rank)>> {
        let (scene, measurement) = (self.scene, &self.scene.measurement);
        let (mut slots, mut slot_lookup) = (Column::<RowId, Slot>::default(), Lookup::default());
        let (mut calls, mut call_lookup) = (Column::<RowId, (Slot, PairedId)>::default(), Lookup::default());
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
        let mut callees = HashMap::<Slot, Vec<(PairedId, Cost)>>::new();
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
            let callee = |(entry, cost): (PairedId, Cost)| LineCallee {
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

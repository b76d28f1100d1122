//! The lines of one source file, with one function's cost on them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cells::CostCell;
use super::context::ViewContext;
use super::inspect::LISTED;
use super::labels::{Subject, subject};
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::Noise;
use crate::analysis::keys::LineKey;
use crate::analysis::pairing::align::{AlignedRow, Alignment};
use crate::analysis::pairing::files::{FileId, Files};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::tables::lines::{Line, Lines};
use crate::analysis::tables::table::RowId;
use crate::base::escape::shown;
use crate::base::problem::Result;
use crate::base::wire::answers;
use crate::profile::{Column, Lookup};
use crate::workspace::sources::LEFT_OUT;
use crate::workspace::{PerSide, Side};

/// What is shown for a line that a report was saved without.
const NO_TEXT: &str = "(not in this report)";

answers! {
    /// A source file with costs.
    pub struct Listing {
        /// The side that it shows, where it shows only one side of a comparison.
        pub side: Option<Side>,
        /// The file's path, as it was recorded.
        pub path: String,
        /// With the text, every line of the file has a row; without it, only the lines with cost.
        pub has_text: bool,
        /// It shows both texts, aligned by content, so rows have `base` too.
        pub aligned: bool,
        /// The rows, in the order of the text.
        pub rows: Vec<SourceRow>,
        /// The row to open at: the selected line's, or else the hottest.
        pub hottest: u32,
        /// The row of the selected line.
        pub marked: Option<u32>,
    }

    /// One row of a listing.
    pub struct SourceRow {
        /// The line that is shown; absent for one that only the baseline has.
        pub line: Option<SourceLine>,
        /// The baseline's line, in an aligned listing.
        pub base: Option<SourceLine>,
        /// Whether the line differs between the builds.
        pub edited: bool,
        /// If not 0, the row stands for this many lines that a report was saved without, and has no line.
        pub left_out: u32,
        /// The function's cost on the line, if it has any.
        pub cost: Option<LineCost>,
    }

    /// One line of a text.
    pub struct SourceLine {
        /// Its number, counted from 1. Cost with no line has 0.
        pub number: u32,
        /// Its text, safe to show.
        pub text: String,
    }

    /// The cost of one function on one line.
    pub struct LineCost {
        /// The self cost.
        pub own: CostCell,
        /// The cost with all that the line calls.
        pub total: CostCell,
        /// The total relative to that of the hottest row, 0 to 1.
        pub heat: f64,
        /// What the line calls or has inlined, heaviest first.
        pub callees: Vec<LineCallee>,
        /// The number of callees beyond those listed.
        pub more_callees: u32,
    }

    /// A function that a line calls or has inlined.
    pub struct LineCallee {
        /// What it is called.
        pub subject: Subject,
        /// Its total cost under this line.
        pub total: CostCell,
    }
}

/// Makes the listings of one function in one file.
pub struct Lister<'a> {
    pub context: &'a ViewContext<'a>,
    pub function: PairedId,
    pub files: &'a Files,
    pub file: FileId,
    /// The line to open at, if one of this file is selected.
    pub selected: Option<&'a LineKey>,
}

/// Where a line's cost is listed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    /// In this row of the text.
    Row(u32),
    /// After the text, which does not have the line: its number is 0, or past the end.
    Loose {
        number: u32,
        is_base: bool,
    },
    Elsewhere,
}

/// The costs in one slot.
#[derive(Default)]
struct SlotCosts {
    own: Cost,
    total: Cost,
    callees: Vec<(PairedId, Cost)>,
}

impl Lister<'_> {
    /// One listing of both texts.
    pub fn aligned(&self, alignment: &Alignment, texts: PerSide<&str>) -> Result<Listing> {
        let lines = PerSide::from_fn(|side| texts[side].lines().collect::<Vec<_>>());
        let row = |row: &AlignedRow| {
            let line =
                |side| row.lines[side].map(|number| source_line(number, lines[side][number as usize - 1]));
            SourceRow {
                base: line(Side::Baseline),
                line: line(Side::Candidate),
                edited: row.edited,
                left_out: 0,
                cost: None,
            }
        };
        let slot = |side, number| match alignment.line_rows.row(side, number) {
            Some(row) => Slot::Row(row),
            None => Slot::Loose {
                number,
                is_base: number > 0 && side == Side::Baseline,
            },
        };
        Ok(Listing {
            aligned: true,
            ..self.listing(None, true, alignment.rows.iter().map(row).collect(), slot)?
        })
    }

    /// The listing of one side, or with no `side` of two that are one build. It has the text if that is there.
    pub fn of_side(&self, side: Option<Side>, text: Option<&str>) -> Result<Listing> {
        let row = |(number, text)| SourceRow {
            line: Some(source_line(number, text)),
            base: None,
            edited: false,
            left_out: 0,
            cost: None,
        };
        let rows: Vec<_> = (1..).zip(text.unwrap_or("").lines()).map(row).collect();
        let length = rows.len() as u32;
        let slot = |of_line, number| match number {
            _ if side.is_some_and(|side| side != of_line) => Slot::Elsewhere,
            _ if (1..=length).contains(&number) => Slot::Row(number - 1),
            _ => Slot::Loose {
                number,
                is_base: false,
            },
        };
        self.listing(
            side.filter(|_| self.context.analysis.sides().is_comparison()),
            text.is_some(),
            rows,
            slot,
        )
    }

    /// Puts the costs on `rows`, and adds rows for the lines that they lack.
    fn listing(
        &self,
        side: Option<Side>,
        has_text: bool,
        mut rows: Vec<SourceRow>,
        slot_of: impl Fn(Side, u32) -> Slot,
    ) -> Result<Listing> {
        let sides = self.context.analysis.sides();
        let slots = self.costs(|line| {
            if line.file == self.file {
                slot_of(line.side, line.number)
            } else {
                Slot::Elsewhere
            }
        })?;
        let selected = self.selected.filter(|line| line.number > 0).and_then(|line| {
            let side = line.side(&self.context.functions().runs)?;
            Some(slot_of(side, line.number))
        });
        let largest = slots
            .values()
            .map(|costs| self.size(&costs.total))
            .fold(f64::MIN_POSITIVE, f64::max);
        let mut marked = None;
        let mut hottest = 0;
        let mut hottest_rank = (0.0, 0.0);
        for (slot, costs) in slots {
            let index = match slot {
                Slot::Row(index) => index,
                Slot::Loose { number, is_base } => {
                    rows.push(loose_row(number, is_base, has_text));
                    rows.len() as u32 - 1
                }
                Slot::Elsewhere => continue,
            };
            let rank = (
                self.size(&costs.total),
                self.size(&costs.own) + sides.weight(&costs.total),
            );
            if rank > hottest_rank && !matches!(slot, Slot::Loose { number: 0, .. }) {
                hottest = index;
                hottest_rank = rank;
            }
            if Some(slot) == selected {
                marked = Some(index);
            }
            rows[index as usize].cost = Some(self.line_cost(costs, side, largest)?);
        }
        let file = &self.files.paired[self.file];
        let path = side
            .and_then(|side| file.recorded[side].as_ref())
            .map_or(&file.path, |recorded| &recorded.path);
        let (rows, new_index) = with_gaps(rows);
        let moved = |index: u32| new_index.get(index as usize).copied().unwrap_or(0);
        Ok(Listing {
            side,
            path: shown(path),
            has_text,
            aligned: false,
            rows,
            hottest: moved(marked.unwrap_or(hottest)),
            marked: marked.map(moved),
        })
    }

    /// The costs in each slot of this listing that has any.
    fn costs(&self, slot_of: impl Fn(Line) -> Slot) -> Result<BTreeMap<Slot, SlotCosts>> {
        let lines = Lines {
            measurement: &self.context.analysis.measurement,
            files: self.files,
            only: Some(self.function),
        };
        let mut slots = Column::<RowId, Slot>::default();
        let mut slot_lookup = Lookup::default();
        let costs = lines.costs(|line| slot_lookup.intern(&mut slots, slot_of(line)))?;
        let mut by_slot = BTreeMap::new();
        for (row, total) in costs
            .total
            .costs()
            .filter(|&(row, _)| slots[row] != Slot::Elsewhere)
        {
            by_slot.insert(
                slots[row],
                SlotCosts {
                    own: costs.own.get(row),
                    total,
                    callees: Vec::new(),
                },
            );
        }
        let mut calls = Column::<RowId, (Slot, PairedId)>::default();
        let mut call_lookup = Lookup::default();
        let call_costs = lines.callees(self.function, |line, callee| {
            call_lookup.intern(&mut calls, (slot_of(line), callee))
        })?;
        for (call, cost) in call_costs.costs() {
            let (slot, callee) = calls[call];
            by_slot
                .entry(slot)
                .and_modify(|costs| costs.callees.push((callee, cost)));
        }
        Ok(by_slot)
    }

    /// `largest` is the size of the hottest row.
    fn line_cost(
        &self,
        SlotCosts {
            own,
            total,
            mut callees,
        }: SlotCosts,
        side: Option<Side>,
        largest: f64,
    ) -> Result<LineCost> {
        let context = self.context;
        let table = context.analysis.table()?;
        let cell = |cost: &Cost, noise: &Noise| match side {
            Some(side) => context.costs.cell_of(cost, side),
            None => context.costs.cell(cost, noise),
        };
        // The bits of floats with no sign sort as the floats do.
        callees.sort_by_cached_key(|(function, cost)| (Reverse(self.size(cost).to_bits()), *function));
        let callee = |(function, cost)| LineCallee {
            subject: subject(context, function),
            total: cell(&cost, &table.total_noise),
        };
        Ok(LineCost {
            own: cell(&own, &table.own_noise),
            total: cell(&total, &table.total_noise),
            heat: self.size(&total) / largest,
            more_callees: callees.len().saturating_sub(LISTED) as u32,
            callees: callees.into_iter().take(LISTED).map(callee).collect(),
        })
    }

    /// The size of `cost`, or in a comparison that of its change.
    fn size(&self, cost: &Cost) -> f64 {
        self.context.analysis.sides().change(cost).to_f64().abs()
    }
}

/// Makes one row of each stretch of lines that a report was saved without, and gives each old row's new index.
fn with_gaps(rows: Vec<SourceRow>) -> (Vec<SourceRow>, Vec<u32>) {
    let mut kept = Vec::<SourceRow>::new();
    let mut new_index = Vec::new();
    for row in rows {
        let is_left_out =
            row.cost.is_none() && row.line.iter().chain(&row.base).all(|line| line.text == NO_TEXT);
        match kept.last_mut() {
            _ if !is_left_out => kept.push(row),
            Some(gap) if gap.left_out > 0 => gap.left_out += 1,
            _ => kept.push(SourceRow {
                line: None,
                base: None,
                edited: false,
                left_out: 1,
                cost: None,
            }),
        }
        new_index.push(kept.len() as u32 - 1);
    }
    (kept, new_index)
}

fn loose_row(number: u32, is_base: bool, has_text: bool) -> SourceRow {
    let text = match number {
        0 => "(no line)",
        _ if has_text => "(past the end of the file)",
        _ => "",
    };
    let line = |is_wanted: bool| is_wanted.then(|| source_line(number, text));
    SourceRow {
        line: line(!is_base),
        base: line(is_base),
        edited: false,
        left_out: 0,
        cost: None,
    }
}

fn source_line(number: u32, text: &str) -> SourceLine {
    SourceLine {
        number,
        text: shown_line(text),
    }
}

/// A line of source that is safe to show, with its tabs expanded.
pub fn shown_line(line: &str) -> String {
    const TAB: usize = 4;
    if line == LEFT_OUT {
        return NO_TEXT.into();
    }
    let mut expanded = String::new();
    for (index, piece) in line.split('\t').take(1_000).enumerate() {
        if index > 0 {
            expanded.push_str(&" ".repeat(TAB - expanded.chars().count() % TAB));
        }
        expanded.push_str(piece);
    }
    shown(expanded.trim_end())
}

//! Source lines and instructions, with their costs beside them.

use profscope_core::front_end::{CostCell, Listing, Routine, Side, SourceLine, SourceRow};

use super::Column::{Name, Number, Word};
use super::{Cell, DIM, Report, STRONG, Table};

const LEFT_OUT: &str = "⋮";

impl Report {
    /// The lines that have cost, and `context` lines around each.
    pub fn listing(&mut self, listing: &Listing, context: usize) {
        let side = match listing.side {
            Some(Side::Baseline) => " in the baseline",
            Some(Side::Candidate) => " in the candidate",
            None => "",
        };
        let advice = if listing.has_text {
            ""
        } else {
            " (name this file or its folder to see the text)"
        };
        self.line(DIM, &format!("{}{side}{advice}", listing.path));

        let numbers = ["Self", "%", "Total", "%", "Old", "Line"].map(Number);
        let mut table = Table::new([&numbers[..], &[Word(""), Name("")]].concat());
        let context = if listing.has_text { context } else { 0 };
        for row in excerpts(&listing.rows, context, |row| row.cost.is_some()) {
            match row.filter(|row| row.left_out == 0) {
                Some(row) => add_source_row(&mut table, row),
                None => table.row(with_costs(
                    [None; 2],
                    [Cell::default(), Cell::styled(DIM, LEFT_OUT)],
                )),
            }
        }
        self.table(&table);
    }

    /// The instructions that have cost, and `context` instructions around each.
    pub fn routine(&mut self, routine: &Routine, context: usize) {
        self.line(DIM, &format!("{} in {}", routine.name, routine.module));
        let numbers = ["Self", "%", "Total", "%", "Address"].map(Number);
        let mut table = Table::new([&numbers[..], &[Name("Instruction"), Word("Line")]].concat());
        for row in excerpts(&routine.rows, context, |row| {
            row.own.is_some() || row.total.is_some()
        }) {
            let Some(row) = row else {
                table.row(with_costs([None; 2], [Cell::styled(DIM, LEFT_OUT)]));
                continue;
            };
            let remarks = row.target.iter().chain(&row.branch);
            let text = remarks.fold(Cell::new(&row.text), |text, remark| text.remark(remark));
            let place = Cell::styled(DIM, row.place.as_deref().unwrap_or_default());
            let costs = [row.own.as_ref(), row.total.as_ref()];
            table.row(with_costs(costs, [Cell::styled(DIM, &row.address), text, place]));
        }
        self.table(&table);
    }
}

/// An edited line takes two rows, as in a unified diff.
fn add_source_row(table: &mut Table, row: &SourceRow) {
    let mut add = |costs, old: Option<&SourceLine>, new: Option<&SourceLine>, mark| {
        let [old_number, new_number] = [old, new].map(|line| match line.map(|line| line.number) {
            None => Cell::default(),
            Some(0) => Cell::styled(DIM, "?"),
            Some(number) => Cell::styled(DIM, &number.to_string()),
        });
        let text = new
            .or(old)
            .map(|line| line.text.trim_end().replace('\t', "    "))
            .unwrap_or_default();
        table.row(with_costs(
            costs,
            [
                old_number,
                new_number,
                Cell::styled(STRONG, mark),
                Cell::new(&text),
            ],
        ));
    };
    let costs = row
        .cost
        .as_ref()
        .map_or([None; 2], |cost| [Some(&cost.own), Some(&cost.total)]);
    match (row.base.as_ref(), row.line.as_ref()) {
        (old, None) => add(costs, old, None, "-"),
        (old, new) if row.edited => {
            if old.is_some() {
                add([None; 2], old, None, "-");
            }
            add(costs, None, new, "+");
        }
        (old, new) => add(costs, old, new, ""),
    }
}

fn with_costs<const N: usize>(costs: [Option<&CostCell>; 2], rest: [Cell; N]) -> Vec<Cell> {
    costs
        .into_iter()
        .flat_map(|cost| cost.map(Cell::figure).unwrap_or_default())
        .chain(rest)
        .collect()
}

/// The rows within `context` of one that is `wanted`, with `None` where rows between them are left out.
fn excerpts<T>(rows: &[T], context: usize, wanted: impl Fn(&T) -> bool) -> Vec<Option<&T>> {
    let mut shown = Vec::new();
    let mut done = 0;
    for index in (0..rows.len()).filter(|index| wanted(&rows[*index])) {
        let start = index.saturating_sub(context).max(done);
        if start > done && !shown.is_empty() {
            shown.push(None);
        }
        done = rows.len().min(index.saturating_add(context).saturating_add(1));
        shown.extend(rows[start..done].iter().map(Some));
    }
    shown
}

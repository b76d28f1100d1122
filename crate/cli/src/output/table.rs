//! Tables that fit the terminal. Numbers are never cut; names give way.

use std::io::IsTerminal;

use super::{Cell, STRONG};

const GAP: usize = 2;
/// Names are not cut shorter than this, even if the line then wraps.
const NARROWEST_NAME: usize = 12;
/// In a file nothing is cut, but one long name must not push all other rows' next column far out.
const WIDEST_PADDING: usize = 60;

/// The title of a column, and how its cells are laid out.
#[derive(Clone, Copy)]
pub enum Column {
    Number(&'static str),
    /// Short text that is never cut.
    Word(&'static str),
    /// Gives way when room is short. Of several, the first keeps the most.
    Name(&'static str),
}

impl Column {
    fn title(self) -> &'static str {
        let (Self::Number(title) | Self::Word(title) | Self::Name(title)) = self;
        title
    }
}

/// A column that is empty in every row is left out.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(columns: impl Into<Vec<Column>>) -> Self {
        Self {
            columns: columns.into(),
            rows: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: impl Into<Vec<Cell>>) {
        self.rows.push(cells.into());
    }

    pub(super) fn draw(&self, out: &mut String, room: Option<usize>) {
        let widths = self.widths(room);
        let titles: Vec<_> = self
            .columns
            .iter()
            .map(|column| Cell::styled(STRONG, column.title()))
            .collect();
        let has_titles = !self.rows.is_empty() && titles.iter().any(|title| title.width() > 0);
        for row in has_titles.then_some(&titles).into_iter().chain(&self.rows) {
            // Blanks are written only once text follows them, so that no line ends in any.
            let mut blanks = 0;
            for ((cell, column), &width) in row.iter().zip(&self.columns).zip(&widths) {
                if width == 0 {
                    continue;
                }
                let mut used = 0;
                if let Column::Number(_) = column {
                    used = width - cell.width();
                    blanks += used;
                }
                if cell.width() > 0 {
                    out.extend(std::iter::repeat_n(' ', std::mem::take(&mut blanks)));
                    used += cell.draw(out, room.map_or(usize::MAX, |_| width));
                }
                blanks += width.saturating_sub(used) + GAP;
            }
            out.push('\n');
        }
    }

    fn widths(&self, room: Option<usize>) -> Vec<usize> {
        let natural = |(index, column): (usize, &Column)| {
            let cells = self.rows.iter().filter_map(|row| row.get(index));
            let widest = cells.map(Cell::width).max().unwrap_or(0);
            if widest == 0 {
                0
            } else {
                widest.max(column.title().len())
            }
        };
        let mut widths: Vec<_> = self.columns.iter().enumerate().map(natural).collect();
        let is_name = |index: &usize| matches!(self.columns[*index], Column::Name(_));
        let names: Vec<_> = (0..widths.len()).filter(is_name).collect();
        for &index in &names {
            widths[index] = widths[index].min(room.unwrap_or(WIDEST_PADDING).max(NARROWEST_NAME));
        }
        let needed: usize = widths
            .iter()
            .filter(|width| **width > 0)
            .map(|width| width + GAP)
            .sum();
        for _ in room.map_or(needed, |room| room + GAP)..needed {
            let weight = |index: &&usize| widths[**index] * if **index == names[0] { 1 } else { 3 };
            match names
                .iter()
                .filter(|index| widths[**index] > NARROWEST_NAME)
                .max_by_key(weight)
            {
                Some(&index) => widths[index] -= 1,
                None => break,
            }
        }
        widths
    }
}

/// `COLUMNS` where it is set; else the width of the terminal that standard output goes to, if it does.
pub fn terminal_width() -> Option<usize> {
    let measured = || {
        Some(
            terminal_size::terminal_size()
                .filter(|_| std::io::stdout().is_terminal())?
                .0
                .0,
        )
    };
    let set = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse::<u16>().ok());
    set.or_else(measured).filter(|width| *width > 0).map(usize::from)
}

//! A table of numbers, in either form: an object of columns, or a `schema` with rows of `data`.

use crate::base::problem::{Problem, Result};
use crate::input::decimal::Decimal;
use crate::input::json::{Json, SAVE_AGAIN};

/// Milliseconds and weights have fractions, and are kept in millionths. So a time is in nanoseconds.
pub const ONE: i64 = 1_000_000;
/// What stands for `null`, and for a cell that is no number.
const NULL: i64 = i64::MIN;

/// The columns that have whole numbers, and those that have fractions. No two tables use a name differently.
const WHOLE: &str = "stack prefix prefixOffset frame func address line inlineDepth lib location name resource \
    fileName source lineNumber columnNumber filename threadCPUDelta";
const FRACTIONAL: &str = "time timeDeltas weight";

/// The columns of one table that matter.
#[derive(Default)]
pub struct Table {
    columns: Vec<(&'static str, Vec<i64>)>,
    /// What the column `weight` counts, in a table of samples.
    pub weight_type: String,
}

/// One column. Past its end, as where a table lacks it, all cells are empty.
#[derive(Clone, Copy, Default)]
pub struct Cells<'a>(&'a [i64]);

/// The rows of a table, which may come before their schema. They may be short.
#[derive(Default)]
struct Rows {
    /// In millionths.
    cells: Vec<i64>,
    ends: Vec<usize>,
}

impl Table {
    pub fn read(json: &mut Json) -> Result<Self> {
        let mut table = Self::default();
        let mut schema = Vec::new();
        let mut rows = Rows::default();
        json.each_member(|json, key| {
            match (key, known(key)) {
                (b"schema", _) => json.each_member(|json, key| {
                    let position = usize::try_from(json.integer()?).ok();
                    schema.extend(known(key).zip(position));
                    Ok(())
                })?,
                (b"data", _) => json.each_of_many(|json| rows.read(json))?,
                (b"weightType", _) => table.weight_type = String::from_utf8_lossy(json.string()?).into(),
                (_, Some((name, scale))) => {
                    let mut cells = Vec::new();
                    json.each_of_many(|json| cell(json, scale).map(|cell| cells.push(cell)))?;
                    table.set(name, cells);
                }
                _ => json.skip()?,
            }
            Ok(())
        })?;
        schema.sort();
        schema.dedup_by_key(|(column, _)| *column);
        for ((name, scale), position) in schema {
            table.set(name, rows.column(position, scale));
        }
        Ok(table)
    }

    pub fn column(&self, name: &str) -> Cells<'_> {
        let found = self.columns.iter().find(|(its, _)| *its == name);
        Cells(found.map_or(&[], |(_, cells)| cells))
    }

    fn set(&mut self, name: &'static str, cells: Vec<i64>) {
        self.columns.retain(|(its, _)| *its != name);
        self.columns.push((name, cells));
    }
}

impl Cells<'_> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn number(self, row: usize) -> Option<i64> {
        self.0.get(row).copied().filter(|&cell| cell != NULL)
    }

    /// A reference to a row of another table. Some columns have -1 for none.
    #[inline]
    pub fn index(self, row: usize) -> Option<usize> {
        Some(
            u64::try_from(self.number(row)?)
                .ok()?
                .try_into()
                .unwrap_or(usize::MAX),
        )
    }

    /// A line or a column in a source file, or 0.
    pub fn position(self, row: usize) -> u32 {
        self.number(row)
            .and_then(|number| number.try_into().ok())
            .unwrap_or(0)
    }
}

impl Rows {
    fn read(&mut self, json: &mut Json) -> Result<()> {
        json.each_item(|json| cell(json, ONE).map(|cell| self.cells.push(cell)))?;
        self.ends.push(self.cells.len());
        Ok(())
    }

    fn column(&self, position: usize, scale: i64) -> Vec<i64> {
        let mut start = 0;
        let cell = |&end: &usize| match self.cells[std::mem::replace(&mut start, end)..end].get(position) {
            Some(&cell) if cell != NULL => cell / (ONE / scale),
            _ => NULL,
        };
        self.ends.iter().map(cell).collect()
    }
}

/// The name of a column that matters, and what its numbers are multiplied by.
fn known(key: &[u8]) -> Option<(&'static str, i64)> {
    let among =
        |names: &'static str, scale| Some((names.split(' ').find(|name| name.as_bytes() == key)?, scale));
    among(WHOLE, 1).or_else(|| among(FRACTIONAL, ONE))
}

/// Reads a value, and gives it times `scale` if it is a number. One too large to hold becomes the largest.
#[inline]
pub fn cell(json: &mut Json, scale: i64) -> Result<i64> {
    if !matches!(json.peek()?, b'0'..=b'9' | b'-') {
        return json.skip().map(|()| NULL);
    }
    let Decimal { digits, decimals, .. } = json.decimal()?;
    let scaled = digits.saturating_mul(scale.into());
    let rounded = match decimals {
        0 => scaled,
        _ => Decimal::new(scaled, -i64::from(decimals), 0).digits,
    };
    Ok(rounded.clamp((NULL + 1).into(), i64::MAX.into()) as i64)
}

/// The refusal of a profile in which `what` refers to a row that is not there.
pub fn dangling(what: &str) -> Problem {
    Problem::new(format!("{what} that the profile does not have")).remedy(SAVE_AGAIN)
}

//! JSON for programs. Counts keep all their digits, and names their exact text.

use std::collections::HashMap;
use std::io::{self, Write};

use profscope_core::front_end::{CostCell, CostText, FunctionKey, FunctionRow, Recorded, Summary, visible};
use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use crate::failure::Result;

pub fn print(value: &impl Serialize) -> Result<()> {
    let mut bytes = Vec::new();
    let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, Escaping);
    value.serialize(&mut serializer).map_err(io::Error::from)?;
    bytes.push(b'\n');
    super::print(&bytes)
}

/// A count, written digit for digit.
pub struct Exact<'a>(pub &'a CostText);

impl<'a> Exact<'a> {
    /// The cost, or in a comparison its change.
    pub fn of(figure: &'a CostCell) -> Self {
        Self(figure.leading())
    }
}

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.exact.to_string())
            .map_err(S::Error::custom)?
            .serialize(serializer)
    }
}

/// What the numbers of an answer count.
#[derive(Serialize)]
pub struct Measure<'a> {
    pub metric: &'a str,
    pub unit: &'a str,
}

impl<'a> Measure<'a> {
    pub fn of(summary: &'a Summary) -> Self {
        let row = summary.metrics.iter().find(|row| row.name == summary.metric);
        Self {
            metric: &summary.metric,
            unit: row.map_or("", |row| &row.unit),
        }
    }
}

/// Who a row is about, in the profile's own words.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Names<'a> {
    name: &'a str,
    file: &'a str,
    module: &'a str,
}

impl<'a> Names<'a> {
    /// A row that has only a name.
    pub fn named(name: &'a str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// The query must have asked for recorded names.
    pub fn of(row: &'a FunctionRow) -> Self {
        row.recorded.as_ref().map_or_else(Self::default, Self::recorded)
    }

    pub fn recorded(Recorded { name, file, module }: &'a Recorded) -> Self {
        Self { name, file, module }
    }

    pub fn by_key(rows: &'a [FunctionRow]) -> HashMap<&'a FunctionKey, Self> {
        rows.iter().map(|row| (&row.subject.key, Self::of(row))).collect()
    }
}

/// Escapes the characters that JSON allows but a terminal obeys.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if visible(fragment) == fragment {
            return out.write_all(fragment.as_bytes());
        }
        fragment
            .encode_utf16()
            .try_for_each(|unit| match u8::try_from(unit) {
                Ok(plain @ b' '..=b'~') => out.write_all(&[plain]),
                _ => write!(out, "\\u{unit:04x}"),
            })
    }
}

/// How one cost differs between the sides.
#[derive(Serialize)]
pub struct Change<'a> {
    base: Exact<'a>,
    candidate: Exact<'a>,
    change: Exact<'a>,
    low: Option<Exact<'a>>,
    high: Option<Exact<'a>>,
    verdict: &'static str,
}

impl<'a> Change<'a> {
    /// There is none outside a comparison.
    pub fn of(figure: &'a CostCell) -> Option<Self> {
        figure.comparison.as_ref().map(|comparison| Self {
            base: Exact(&comparison.base),
            candidate: Exact(&figure.value),
            change: Exact(&comparison.change),
            low: comparison.low.as_ref().map(Exact),
            high: comparison.high.as_ref().map(Exact),
            verdict: comparison.verdict.word(),
        })
    }
}

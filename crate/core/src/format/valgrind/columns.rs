//! What the two writers share: the header, and rows of counts with their running totals.

use std::borrow::Cow;

use super::digits;
use super::row::add_to;
use super::syntax::UNKNOWN;
use crate::base::escape::one_line;
use crate::base::problem::Result;
use crate::format::Output;
use crate::format::whole::{UnitPlace, WholeMetric, whole_metrics};
use crate::profile::{FrameId, Metric, Profile};

/// Rows are gathered to this size, so that each does not cost a call through the output.
const BATCH_BYTES: usize = 64 << 10;

/// Writes the lines of a file, with one column of counts for each recorded metric.
pub struct Columns {
    /// Every metric of the profile, as it is written.
    pub wholes: Vec<WholeMetric>,
    /// The metrics that have a column, in order.
    pub metrics: Vec<usize>,
    text: Vec<u8>,
    /// The counts of the last row, as they were written.
    counts: Vec<i64>,
    totals: Vec<i64>,
}

impl Columns {
    pub fn new(profile: &Profile, output: &mut Output, format: &str) -> Result<Self> {
        let all = 0..profile.metrics.len();
        let mut metrics: Vec<_> = all
            .clone()
            .filter(|&index| profile.metrics[index].formula.is_none())
            .collect();
        if metrics.is_empty() {
            metrics.extend(all);
        }
        // Valgrind's tools compare files by the order of their events. Elsewhere the first is the default.
        if !is_from_valgrind(profile) {
            metrics.sort_by_key(|&index| index != output.metric);
        }
        let wholes = whole_metrics(profile, format, UnitPlace::Name, &mut output.notices)?;
        let zeros = vec![0; metrics.len()];
        Ok(Self {
            wholes,
            metrics,
            text: Vec::new(),
            counts: zeros.clone(),
            totals: zeros,
        })
    }

    /// The same columns with nothing written, for a piece of the file that is made apart.
    pub fn for_piece(&self) -> Self {
        Self {
            wholes: self.wholes.clone(),
            metrics: self.metrics.clone(),
            text: Vec::new(),
            counts: self.counts.clone(),
            totals: vec![0; self.metrics.len()],
        }
    }

    /// Writes `piece` after all so far, and counts it towards the totals.
    pub fn append(&mut self, mut piece: Self, output: &mut Output) -> Result<()> {
        self.flush(output)?;
        piece.flush(output)?;
        add_to(&mut self.totals, &piece.totals)
    }

    pub fn line(&mut self, parts: &[&str]) {
        for part in parts {
            self.text.extend_from_slice(one_line(part).as_bytes());
        }
        self.text.push(b'\n');
    }

    /// Writes a header line. The annotators misread one that has no value.
    pub fn header(&mut self, key: &str, value: &str) {
        self.line(&[key, ": ", if value.trim().is_empty() { UNKNOWN } else { value }]);
    }

    pub fn events(&mut self) {
        let names: Vec<_> = self
            .metrics
            .iter()
            .map(|&index| event_name(&self.wholes[index].metric))
            .collect();
        self.header("events", &names.join(" "));
    }

    /// Begins a row.
    #[inline]
    pub fn position(&mut self, address: Option<u64>, line: u32) {
        if let Some(address) = address {
            self.text.extend_from_slice(format!("{address:#x} ").as_bytes());
        }
        digits::push(&mut self.text, line.into());
    }

    /// Ends a row with `costs`, which are in the order of the profile's metrics.
    #[inline]
    pub fn costs(&mut self, costs: &[i64], output: &mut Output) -> Result<()> {
        self.end_row(costs);
        if self.text.len() >= BATCH_BYTES {
            self.flush(output)
        } else {
            Ok(())
        }
    }

    /// Ends a row as [`Self::costs`] does, and counts it towards the totals.
    #[inline]
    pub fn self_costs(&mut self, costs: &[i64], output: &mut Output) -> Result<()> {
        self.costs(costs, output)?;
        add_to(&mut self.totals, &self.counts)
    }

    /// Does as [`Self::self_costs`] does in a piece, whose text is all kept.
    #[inline]
    pub fn self_costs_of_piece(&mut self, costs: &[i64]) -> Result<()> {
        self.end_row(costs);
        add_to(&mut self.totals, &self.counts)
    }

    #[inline]
    fn end_row(&mut self, costs: &[i64]) {
        for (count, &index) in self.counts.iter_mut().zip(&self.metrics) {
            *count = self.wholes[index].cost(costs[index]);
        }
        push_counts(&mut self.text, &self.counts);
    }

    /// Writes the sums of the self costs since the last such line, and all that is still gathered.
    pub fn close(&mut self, key: &str, output: &mut Output) -> Result<()> {
        self.text.extend_from_slice(key.as_bytes());
        push_counts(&mut self.text, &self.totals);
        self.totals.fill(0);
        self.flush(output)
    }

    fn flush(&mut self, output: &mut Output) -> Result<()> {
        output.bytes.write_all(&self.text)?;
        self.text.clear();
        Ok(())
    }
}

#[inline]
fn push_counts(text: &mut Vec<u8>, counts: &[i64]) {
    for &count in counts {
        text.push(b' ');
        digits::push(text, count);
    }
    text.push(b'\n');
}

pub fn is_from_valgrind(profile: &Profile) -> bool {
    matches!(profile.header.format.as_str(), "cachegrind" | "callgrind")
}

/// The name of `metric` as one word, as `events:` needs it.
pub fn event_name(metric: &Metric) -> Cow<'_, str> {
    let splits = |character: char| character.is_whitespace() || character.is_control();
    match metric.name.as_str() {
        "" => "cost".into(),
        name if name.contains(splits) => name.replace(splits, "_").into(),
        name => name.into(),
    }
}

/// The file that a frame's line is in.
pub fn file_of(profile: &Profile, frame: FrameId) -> &str {
    let frame = &profile.frames[frame];
    match &profile.strings[frame.file] {
        "" => &profile.strings[profile.functions[frame.function].file],
        file => file,
    }
}

pub fn or_unknown(name: &str) -> &str {
    if name.trim().is_empty() { UNKNOWN } else { name }
}

//! `positionTicks`: the lines on which a node's own samples fell.

use crate::base::problem::Result;
use crate::input::json::Json;

/// How many of a node's hits were on one line.
#[derive(Clone, Copy)]
pub struct LineTicks {
    /// The line, counted from 1, or 0 where none is known.
    pub line: u32,
    pub ticks: u32,
}

impl LineTicks {
    /// Reads one item of `positionTicks`.
    pub fn read(json: &mut Json) -> Result<Self> {
        let mut line = 0;
        let mut ticks = 0;
        json.each_member(|json, key| match key {
            b"line" => json.integer().map(|number| line = number),
            b"ticks" => json.integer().map(|number| ticks = number),
            _ => json.skip(),
        })?;
        Ok(Self {
            line: line.try_into().unwrap_or(0),
            ticks: saturated(ticks),
        })
    }
}

/// Those of `lines` that a function which begins on the line `first` can have, and no line for the rest of the
/// node's `hits`. V8 gives some ticks the line of an inlined callee, even of one in another script.
pub fn with_rest(lines: &[LineTicks], first: u32, hits: i64) -> impl Iterator<Item = LineTicks> + Clone {
    let sum =
        |lines: &mut dyn Iterator<Item = LineTicks>| lines.map(|line| i64::from(line.ticks)).sum::<i64>();
    let hits = hits.max(sum(&mut lines.iter().copied()));
    let lines = lines.iter().copied().filter(move |it| it.line >= first);
    let placed = sum(&mut lines.clone());
    let rest = LineTicks {
        line: 0,
        ticks: saturated(hits.saturating_sub(placed)),
    };
    lines.chain([rest]).filter(|line| line.ticks > 0)
}

/// Divides `cost` among `lines` in proportion to their ticks, into whole parts that add up to it. V8 counts
/// ticks apart from the list of samples, and the two often differ by a few.
pub fn divide(cost: i64, lines: impl Iterator<Item = LineTicks> + Clone) -> impl Iterator<Item = i64> {
    let all: i128 = lines.clone().map(|line| i128::from(line.ticks)).sum();
    let mut ticks_so_far = 0;
    let mut given = 0;
    lines.map(move |line| {
        ticks_so_far += i128::from(line.ticks);
        let due = if ticks_so_far == all {
            cost
        } else {
            ((i128::from(cost) * ticks_so_far + all / 2) / all) as i64
        };
        due - std::mem::replace(&mut given, due)
    })
}

fn saturated(ticks: i64) -> u32 {
    ticks.clamp(0, u32::MAX.into()) as u32
}

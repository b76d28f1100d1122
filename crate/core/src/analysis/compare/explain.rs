//! Why a comparison's rows changed: what moved, what was renamed, and what explains the total.

use hashbrown::HashMap;

use crate::analysis::costs::cost::Cost;
use crate::analysis::pairing::align::likeness;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::stacks::measurement::Measurement;
use crate::analysis::tables::edges::{Edges, Near};
use crate::analysis::tables::table::{Table, row_of};
use crate::base::names::bare_name;
use crate::base::path::base_name;
use crate::base::problem::Result;
use crate::profile::Id;
use crate::workspace::Side;

/// Only this many of the largest changes are looked into.
const EXAMINED: usize = 40;
/// Two costs are taken for the same if they differ by less than this part.
const ALIKE: f64 = 0.25;
/// What explains this part of a change explains most of it.
pub const MOST: f64 = 0.5;
/// A subtree stands out if its part of the change passes its part of the cost by this much.
const DISTINCT: f64 = 0.25;

/// Cost that only moved between a function and its callers, because inlining changed.
pub struct Move {
    pub function: PairedId,
    pub callers: Vec<PairedId>,
    /// The cost went into the callers; or else it came out of them.
    pub into_callers: bool,
}

/// A function that is gone, and a new one that looks like it under another name.
pub struct Rename {
    pub gone: PairedId,
    pub new: PairedId,
}

/// What can be said of the changed functions of a comparison.
pub struct Explanation {
    /// The functions whose self cost really changed, most first.
    pub changed: Vec<PairedId>,
    pub moves: Vec<Move>,
    pub renames: Vec<Rename>,
}

impl Explanation {
    /// Looks into the largest changes in `table`, which is by function, with nothing folded.
    pub fn new(measurement: &Measurement, table: &Table) -> Result<Self> {
        let sides = &measurement.sides;
        let mut changed: Vec<_> = table
            .costs
            .own
            .costs()
            .filter(|(_, cost)| table.own_noise.is_real(cost))
            .collect();
        changed.sort_by_cached_key(|(_, cost)| std::cmp::Reverse(sides.magnitude(cost)));
        let changed: Vec<_> = changed
            .into_iter()
            .map(|(row, _)| PairedId::new(row.index()))
            .collect();

        let facts = Facts { measurement, table };
        let one_sided: Vec<_> = changed
            .iter()
            .copied()
            .take(EXAMINED)
            .filter(|&function| facts.is_one_sided(function))
            .collect();
        let mut callers = HashMap::<PairedId, Vec<(PairedId, Cost)>>::new();
        if !one_sided.is_empty() {
            let edges = Edges::new(measurement, &Near::callers_of(&one_sided), |pair| {
                pair.caller != pair.callee
            })?;
            for (edge, pair) in edges.pairs.iter() {
                callers
                    .entry(pair.callee)
                    .or_default()
                    .push((pair.caller, edges.costs.get(edge)));
            }
            callers
                .values_mut()
                .for_each(|list| list.sort_by(|a, b| sides.weight(&b.1).total_cmp(&sides.weight(&a.1))));
        }
        let callers = |function| {
            callers
                .get(&function)
                .into_iter()
                .flatten()
                .map(|&(caller, _)| caller)
                .collect::<Vec<_>>()
        };

        let mut renames = Vec::<Rename>::new();
        for &gone in one_sided.iter().filter(|&&function| facts.change(function) < 0.0) {
            let is_free =
                |new: &PairedId| facts.change(*new) > 0.0 && renames.iter().all(|pair| pair.new != *new);
            let same_caller =
                |new| !callers(gone).is_empty() && callers(gone).first() == callers(new).first();
            let likeness = |new| Some((new, facts.likeness(gone, new, same_caller(new))?));
            let best = one_sided
                .iter()
                .copied()
                .filter(is_free)
                .filter_map(likeness)
                .max_by(|a, b| a.1.total_cmp(&b.1));
            renames.extend(best.map(|(new, _)| Rename { gone, new }));
        }
        let unexplained = one_sided.iter().filter(|&&function| {
            renames
                .iter()
                .all(|&Rename { gone, new }| function != gone && function != new)
        });
        let moves = unexplained
            .filter_map(|&function| facts.as_move(function, callers(function)))
            .collect();
        Ok(Self {
            changed,
            moves,
            renames,
        })
    }

    /// Whether the change in `function` is part of a move or a rename.
    pub fn is_moved(&self, function: PairedId) -> bool {
        self.moves
            .iter()
            .any(|moved| moved.function == function || moved.callers.contains(&function))
            || self
                .renames
                .iter()
                .any(|&Rename { gone, new }| function == gone || function == new)
    }
}

/// The function below which most of the total's change lies, if that is a distinct part of the program.
/// It explains a change that is spread over many callees.
pub fn changed_subtree(measurement: &Measurement, table: &Table) -> Option<PairedId> {
    let sides = &measurement.sides;
    let whole = measurement.total();
    let change = |cost: &Cost| sides.change(cost).to_f64();
    let smaller = if change(&whole) > 0.0 {
        Side::Baseline
    } else {
        Side::Candidate
    };
    let stands_out = |cost: &Cost| {
        let explained = change(cost) / change(&whole);
        let share = sides.value(cost, smaller).to_f64() / sides.value(&whole, smaller).to_f64();
        explained >= MOST && explained - share >= DISTINCT && table.total_noise.is_real(cost)
    };
    // It grows with the change, and shrinks with the unchanged cost that comes along.
    let focus = |cost: &Cost| change(cost).powi(2) / sides.weight(cost);
    let own = |row| sides.weight(&table.costs.own.get(row));
    let candidates = table.costs.total.costs().filter(|(_, cost)| stands_out(cost));
    let best = candidates.max_by(|a, b| {
        focus(&a.1)
            .total_cmp(&focus(&b.1))
            .then(own(a.0).total_cmp(&own(b.0)))
    });
    best.map(|(row, _)| PairedId::new(row.index()))
}

/// Whether `name` is only a place in memory, as profilers write for a frame without a symbol: `0x4a10`,
/// `libc.so.6+0x4a10` or `[00007f3a5c0104a0]`.
fn is_address(name: &str) -> bool {
    let last = name.rsplit('+').next().unwrap_or(name);
    let word = last
        .trim_matches(['[', ']', '(', ')', '<', '>'])
        .split(' ')
        .next()
        .unwrap_or(last);
    let digits = word.strip_prefix("0x").or((word.len() >= 8).then_some(word));
    digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

struct Facts<'a> {
    measurement: &'a Measurement,
    table: &'a Table,
}

impl Facts<'_> {
    fn change(&self, function: PairedId) -> f64 {
        self.table
            .own_noise
            .change(&self.table.costs.own.get(row_of(function)))
    }

    fn is_one_sided(&self, function: PairedId) -> bool {
        self.table
            .costs
            .total
            .get(row_of(function))
            .sums
            .values()
            .any(|&sum| sum == 0)
            && !self.measurement.functions().paired[function].unresolved
            && !is_address(self.measurement.functions().name(function))
    }

    fn as_move(&self, function: PairedId, mut callers: Vec<PairedId>) -> Option<Move> {
        let change = self.change(function);
        callers.retain(|&caller| self.change(caller) * change < 0.0);
        let offset: f64 = callers.iter().map(|&caller| self.change(caller)).sum();
        ((change + offset).abs() < ALIKE * change.abs()).then_some(Move {
            function,
            callers,
            into_callers: change < 0.0,
        })
    }

    /// How much `new` looks like `gone` under another name, if it does at all.
    fn likeness(&self, gone: PairedId, new: PairedId, same_caller: bool) -> Option<f64> {
        let functions = self.measurement.functions();
        let before = -self.change(gone);
        let after = self.change(new);
        let cost = before.min(after) / before.max(after);
        let [old_name, new_name] = [gone, new].map(|function| {
            bare_name(functions.full_name(function))
                .chars()
                .take(80)
                .collect::<String>()
        });
        let name = likeness([&old_name, &new_name]);
        let same_file = base_name(functions.file(gone)) == base_name(functions.file(new));
        let by_name = name >= 0.6 && cost >= 0.4 && (same_caller || same_file);
        let by_place = same_caller && same_file && cost >= 1.0 - ALIKE;
        (by_name || by_place).then_some(name + cost)
    }
}

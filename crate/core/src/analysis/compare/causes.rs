//! The few functions that a sentence about a comparison should name.

use super::explain::{MOST, Move, Rename, changed_subtree};
use super::total::TotalChange;
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::drift::Drift;
use crate::analysis::options::Scale;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::paths::{costs_under, heaviest_path};
use crate::analysis::tables::table::row_of;
use crate::base::problem::Result;

const MOST_CAUSES: usize = 3;
/// No more causes are named once they explain this part of the change.
const ENOUGH: f64 = 0.8;
/// A move or a rename is mentioned if it is at least this part of the largest change.
const WORTH_TELLING: f64 = 0.05;
/// A drift is mentioned if it is at least this large.
const NOTABLE_DRIFT: f64 = 0.01;
/// The most callers that are named before a function.
const CALLERS: usize = 2;

/// What explains a comparison.
pub struct Causes<'a> {
    /// The total has really changed. Unless there is `drift`, the causes are those that went the same way.
    pub total_changed: bool,
    /// What all functions have in common, if that is worth telling. The causes lie beyond it.
    pub drift: Option<&'a Drift>,
    /// The largest first.
    pub causes: Vec<Cause>,
    /// Together they are most of the total's change.
    pub explain_most: bool,
    /// The one cause is a function with all that it calls, and not its self cost.
    pub includes_callees: bool,
    pub moved: Option<&'a Move>,
    pub renamed: Option<&'a Rename>,
}

/// A function whose cost has changed.
pub struct Cause {
    pub function: PairedId,
    /// Its cost, wherever it is called from.
    pub cost: Cost,
    /// The last calls on the way to it, if most of its change lies under them.
    pub main_path: Option<MainPath>,
}

/// The end of a call path, and the cost of its last function there.
pub struct MainPath {
    /// From the outermost caller that is named, down to the function itself.
    pub calls: Vec<PairedId>,
    pub cost: Cost,
}

impl<'a> Causes<'a> {
    /// `analysis` must be of a comparison.
    pub fn new(analysis: &'a Analysis) -> Result<Self> {
        let measurement = &analysis.measurement;
        let sides = analysis.sides();
        let table = analysis.table()?;
        let explanation = analysis.explanation()?;
        let total = measurement.total();
        let change = sides.change(&total).to_f64();
        let total_changed =
            TotalChange::new(measurement).judgement.verdict.is_real() && sides.scale != Scale::Share;
        let drift = measurement
            .drift()
            .filter(|it| (it.factor - 1.0).abs() >= NOTABLE_DRIFT);
        let follows_total = total_changed && drift.is_none();
        let change_of = |function| table.own_noise.change(&table.costs.own.get(row_of(function)));

        let explains = |&&function: &&PairedId| {
            !explanation.is_moved(function) && (!follows_total || change_of(function) * change > 0.0)
        };
        let mut named = Vec::new();
        let mut explained = 0.0;
        for &function in explanation.changed.iter().filter(explains).take(MOST_CAUSES) {
            if follows_total && explained >= ENOUGH {
                break;
            }
            named.push(function);
            explained += change_of(function) / change;
        }
        let is_spread = total_changed && explained < MOST;
        let subtree = is_spread.then(|| changed_subtree(measurement, table)).flatten();
        let causes = match subtree {
            Some(function) => vec![cause(
                analysis,
                function,
                table.costs.total.get(row_of(function)),
                true,
            )],
            None => named
                .into_iter()
                .map(|it| cause(analysis, it, table.costs.own.get(row_of(it)), false))
                .collect(),
        };

        let largest = explanation
            .changed
            .first()
            .map_or(0.0, |&function| change_of(function).abs());
        let matters = |function| change_of(function).abs() >= WORTH_TELLING * largest;
        Ok(Self {
            total_changed,
            drift,
            causes,
            explain_most: follows_total && (explained >= MOST || subtree.is_some()),
            includes_callees: subtree.is_some(),
            moved: explanation.moves.first().filter(|moved| matters(moved.function)),
            renamed: explanation
                .renames
                .first()
                .filter(|renamed| matters(renamed.gone)),
        })
    }
}

/// The main path is the longest end of the heaviest path that holds all of `cost`, or else most of its change.
fn cause(analysis: &Analysis, function: PairedId, cost: Cost, includes_callees: bool) -> Cause {
    let sides = analysis.sides();
    let heaviest = heaviest_path(&analysis.measurement, function);
    let mut ends = Vec::new();
    for length in (2..=heaviest.len().min(CALLERS + 1)).rev() {
        let calls = heaviest[heaviest.len() - length..].to_vec();
        let (own, total) = costs_under(&analysis.measurement, &calls);
        ends.push(MainPath {
            calls,
            cost: if includes_callees { total } else { own },
        });
    }
    let part = |end: &MainPath| sides.change(&end.cost).to_f64() / sides.change(&cost).to_f64();
    let holds_all = ends.iter().position(|end| end.cost.sums == cost.sums);
    let chosen = holds_all.or_else(|| ends.iter().position(|end| (MOST..=1.0).contains(&part(end))));
    Cause {
        function,
        cost,
        main_path: chosen.map(|index| ends.swap_remove(index)),
    }
}

//! The last stage: a measurement with the tables and trees that views make of it, each on first use.

use std::cell::{OnceCell, RefCell, RefMut};
use std::cmp::Reverse;
use std::rc::Rc;

use super::compare::explain::Explanation;
use super::costs::cost::Cost;
use super::costs::noise::Noise;
use super::costs::sides::Sides;
use super::costs::tally::Tally;
use super::costs::variance_model::{Errors, VarianceModel};
use super::keys::{FunctionKey, RowKey, Selection};
use super::memo::{Memo, once};
use super::pairing::function_index::{FunctionIndex, PairedId};
use super::pairing::search::{Matcher, Search};
use super::stacks::call_tree::{CallTree, TreeNodeId};
use super::stacks::measurement::Measurement;
use super::stacks::outline::{Outline, OutlineOptions};
use super::stacks::own_code::costs_with_libraries;
use super::stacks::paths::{heaviest_inverted_path, heaviest_path};
use super::tables::branches::{BranchLists, BranchOptions};
use super::tables::table::{RowId, Table, call_counts, row_of};
use crate::base::problem::{Problem, Result};
use crate::profile::Column;

/// The runs as one set of options shows them. What it tells never changes.
pub struct Analysis {
    pub measurement: Measurement,
    /// What judges numbers of calls, which are exact whatever the metric is.
    pub call_noise: Noise,
    table: OnceCell<Result<Rc<Table>>>,
    calls: OnceCell<Result<Option<Tally<RowId>>>>,
    explanation: OnceCell<Result<Explanation>>,
    own_sums: OnceCell<Column<PairedId, i64>>,
    hottest: OnceCell<Result<Option<Hottest>>>,
    top_down: OnceCell<RefCell<CallTree>>,
    bottom_up: OnceCell<RefCell<CallTree>>,
    matches: Memo<Search, Column<PairedId, bool>, 1>,
    paths: Memo<(PairedId, bool), Vec<PairedId>, 2>,
    outlines: Memo<OutlineOptions, Outline, 1>,
    branches: Memo<BranchOptions, BranchLists, 1>,
}

/// The function that most deserves a first look.
#[derive(Clone, Copy)]
pub struct Hottest {
    pub function: PairedId,
    /// Its self cost with that of the libraries that it calls, if it was chosen from own code by that.
    pub with_libraries: Option<i64>,
}

impl Analysis {
    pub fn new(measurement: Measurement) -> Self {
        Self {
            call_noise: Noise::of_one(VarianceModel::new(&measurement.sides.for_counts(), Errors::None)),
            measurement,
            table: OnceCell::new(),
            calls: OnceCell::new(),
            explanation: OnceCell::new(),
            own_sums: OnceCell::new(),
            hottest: OnceCell::new(),
            top_down: OnceCell::new(),
            bottom_up: OnceCell::new(),
            matches: Memo::default(),
            paths: Memo::default(),
            outlines: Memo::default(),
            branches: Memo::default(),
        }
    }

    pub fn functions(&self) -> &FunctionIndex {
        self.measurement.functions()
    }

    pub fn sides(&self) -> &Sides {
        &self.measurement.sides
    }

    /// The sides, if both have runs.
    pub fn compared_sides(&self) -> Result<&Sides> {
        if !self.sides().is_comparison() {
            return Err(
                Problem::new("there is nothing to compare with").remedy("Give profiles for both sides.")
            );
        }
        Ok(self.sides())
    }

    /// The table by function, with nothing folded.
    pub fn table(&self) -> Result<&Rc<Table>> {
        once(&self.table, || {
            Table::by_function(&self.measurement, |_| false).map(Rc::new)
        })
    }

    /// How often `function` was called, where the profiles count that.
    pub fn calls_of(&self, function: PairedId) -> Result<Option<Cost>> {
        Ok(self.calls()?.map(|calls| calls.get(row_of(function))))
    }

    /// Whether any call is counted.
    pub fn counts_calls(&self) -> Result<bool> {
        Ok(self.calls()?.is_some())
    }

    /// Why the functions of a comparison changed.
    pub fn explanation(&self) -> Result<&Explanation> {
        once(&self.explanation, || {
            Explanation::new(&self.measurement, self.table()?)
        })
    }

    /// The call tree, which grows where it is looked at.
    pub fn tree(&self, inverted: bool) -> RefMut<'_, CallTree> {
        let tree = if inverted { &self.bottom_up } else { &self.top_down };
        tree.get_or_init(|| CallTree::new(&self.measurement, inverted).into())
            .borrow_mut()
    }

    /// What judges the totals of a tree. The roots of an inverted one are the rows of self cost, and must
    /// get their verdicts.
    pub fn path_noise(&self, inverted: bool) -> Result<&Noise> {
        let table = self.table()?;
        Ok(if inverted {
            &table.own_noise
        } else {
            &table.total_noise
        })
    }

    /// The rows of a tree that are open to view.
    pub fn outline(&self, options: &OutlineOptions) -> Result<Rc<Outline>> {
        self.outlines.get(options.clone(), || {
            let noise = self.path_noise(options.inverted)?;
            let tree = &mut *self.tree(options.inverted);
            let revealed = options
                .reveal
                .as_ref()
                .and_then(|selection| self.locate(tree, selection));
            Ok(Outline::new(tree, &self.measurement, noise, options, revealed))
        })
    }

    /// The branches, ranges and loops of one side.
    pub fn branches(&self, options: &BranchOptions) -> Result<Rc<BranchLists>> {
        self.branches
            .get(options.clone(), || BranchLists::new(self.functions(), options))
    }

    /// For each function, whether it matches `search`.
    pub fn matches(&self, search: &Search) -> Result<Rc<Column<PairedId, bool>>> {
        self.matches.get(search.clone(), || {
            Matcher::new(search)?.functions(self.functions())
        })
    }

    /// The function that `key` stands for.
    pub fn function(&self, key: &FunctionKey) -> Result<PairedId> {
        self.functions()
            .find(key)
            .ok_or_else(|| Problem::new("that function is in none of the open profiles"))
    }

    /// The selection's own path where it still exists in `tree`, and else its function's heaviest.
    pub fn locate(&self, tree: &mut CallTree, selection: &Selection) -> Option<TreeNodeId> {
        if let RowKey::Path(path) = &selection.row
            && path.inverted == tree.inverted
            && let Some(node) = self.follow(tree, &path.functions)
        {
            return Some(node);
        }
        let function = self.functions().find(&selection.function)?;
        // A function that has self cost is a root of the inverted tree.
        if tree.inverted
            && let Some(root) = tree.root(&self.measurement, function)
        {
            return Some(root);
        }
        let heaviest = if tree.inverted {
            heaviest_inverted_path
        } else {
            heaviest_path
        };
        let path = self.paths.get((function, tree.inverted), || {
            Ok(heaviest(&self.measurement, function))
        });
        tree.follow(&self.measurement, &path.ok()?)
    }

    /// The node of `tree` at the end of `path`.
    pub fn follow(&self, tree: &mut CallTree, path: &[FunctionKey]) -> Option<TreeNodeId> {
        let functions: Option<Vec<_>> = path.iter().map(|key| self.functions().find(key)).collect();
        tree.follow(&self.measurement, &functions?)
    }

    /// Those of the `chosen` functions that have cost, heaviest or most changed first.
    pub fn heaviest_first(&self, chosen: &Column<PairedId, bool>) -> Result<Vec<PairedId>> {
        let table = self.table()?;
        let mut found: Vec<_> = chosen
            .ids()
            .filter(|&id| chosen[id] && table.has_cost(row_of(id)))
            .collect();
        found.sort_by_cached_key(|&id| Reverse(table.size(row_of(id))));
        Ok(found)
    }

    /// The self cost of each function, if one side is shown.
    pub fn own_sums(&self) -> &Column<PairedId, i64> {
        self.own_sums.get_or_init(|| self.measurement.own_sums())
    }

    /// The hottest function of the program's own, or else of all. In a comparison, the largest real change.
    pub fn hottest(&self) -> Result<Option<Hottest>> {
        let find = || {
            // The flame graph of one profile needs no table, so none is made for this alone.
            if let Some(mut hottest) = self.hottest_of_one_side() {
                // An estimate from a call graph must not pass the total that is known.
                if self.measurement.is_estimated() && !self.measurement.is_in_cycle(hottest.function) {
                    let total = self.table()?.costs.total.get(row_of(hottest.function));
                    let total = total.sums[self.sides().shown()];
                    hottest.with_libraries = hottest.with_libraries.map(|sum| sum.min(total));
                }
                return Ok(Some(hottest));
            }
            Ok(self.first_of_table()?.map(|function| Hottest {
                function,
                with_libraries: None,
            }))
        };
        once(&self.hottest, find).copied()
    }

    fn hottest_of_one_side(&self) -> Option<Hottest> {
        if self.sides().is_comparison() {
            return None;
        }
        let name = |function| self.functions().name(function);
        let with_libraries = costs_with_libraries(&self.measurement);
        let sums = with_libraries.as_ref().unwrap_or_else(|| self.own_sums());
        let rank = |id: PairedId| (sums[id].unsigned_abs(), sums[id]);
        let with_cost = sums.ids().filter(|&id| sums[id] != 0);
        let function = with_cost.max_by(|&a, &b| rank(a).cmp(&rank(b)).then_with(|| name(b).cmp(name(a))))?;
        Some(Hottest {
            function,
            with_libraries: with_libraries.map(|sums| sums[function]),
        })
    }

    fn first_of_table(&self) -> Result<Option<PairedId>> {
        let name = |function| self.functions().name(function);
        let sides = self.sides();
        let table = self.table()?;
        let rank = |function: PairedId| {
            let own = table.costs.own.get(row_of(function));
            let is_real = sides.is_comparison() && table.own_noise.is_real(&own);
            ((is_real, sides.magnitude(&own), own.sums), function)
        };
        let with_cost = self
            .functions()
            .ids()
            .filter(|&function| table.has_cost(row_of(function)));
        let hottest = with_cost
            .map(rank)
            .max_by(|a, b| a.0.cmp(&b.0).then_with(|| name(b.1).cmp(name(a.1))));
        Ok(hottest.map(|(_, function)| function))
    }

    fn calls(&self) -> Result<Option<&Tally<RowId>>> {
        once(&self.calls, || call_counts(&self.measurement)).map(Option::as_ref)
    }
}

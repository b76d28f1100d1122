//! The runs as one options shows them. What views derive from that is made on first use, and kept.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use crate::analysis::compare::explain::Explanation;
use crate::analysis::costs::metrics;
use crate::analysis::costs::noise::{Errors, Noise};
use crate::analysis::costs::sides::Sides;
use crate::analysis::costs::tally::Tally;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::stacks::call_tree::{CallTree, NodeId};
use crate::analysis::stacks::contexts::Choice;
use crate::analysis::stacks::filter::{Filter, Target};
use crate::analysis::stacks::measurement::{Measurement, Request};
use crate::analysis::stacks::paths::{heaviest_inverted_path, heaviest_path};
use crate::analysis::tables::search;
use crate::analysis::tables::table::{RowId, Table, call_counts};
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result};
use crate::profile::{Certainty, Column, Metric};
use crate::view::Kept;
use crate::view::api::{self, Action, AnalysisOptions, FunctionKey, Scale, Search, Selection};
use crate::view::cells::CostFormatter;

pub struct Analysis {
    options: AnalysisOptions,
    pub full_names: Cell<bool>,
    pub request: Request,
    pub measurement: Measurement,
    pub gauge: CostFormatter,
    /// For numbers of calls, which are exact whatever the metric is.
    pub call_gauge: CostFormatter,
    pub call_noise: Noise,
    functions: OnceCell<Result<Rc<Table>>>,
    calls: OnceCell<Result<Option<Tally<RowId>>>>,
    explanation: OnceCell<Result<Explanation>>,
    trees: [OnceCell<RefCell<CallTree>>; 2],
    matches: Memo<Search, Column<PairedId, bool>>,
    paths: Memo<(PairedId, bool), Vec<PairedId>>,
    pub kept: Kept,
}

/// Remembers the value for the last key asked for: scrolling asks the same again and again.
pub struct Memo<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<Rc<V>> {
        let value = match self.0.take().filter(|(known, _)| *known == key) {
            Some((_, value)) => value,
            None => Rc::new(make()?),
        };
        self.0.replace(Some((key, value.clone())));
        Ok(value)
    }
}

pub fn once<T>(cell: &OnceCell<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Problem::clone)
}

impl Analysis {
    pub fn new(catalog: Rc<FunctionIndex>, options: &AnalysisOptions) -> Result<Self> {
        let metric = metrics::choose(&catalog.runs, options.metric.as_deref())?;
        let request = request(&catalog, options)?;
        let measurement = Measurement::new(catalog, metric, &request)?;
        let gauge = CostFormatter::new(measurement.metric.clone(), measurement.sides.clone());
        let run_sides: Vec<_> = measurement.runs.iter().map(|run| (run.weight.side, 0)).collect();
        let call_scale = if measurement.sides.scale == Scale::Sum { Scale::Sum } else { Scale::PerRun };
        let call_gauge = CostFormatter::new(
            Metric::new("calls", "count", Certainty::Exact),
            Sides::new(&run_sides, call_scale),
        );
        let (functions, calls, explanation, trees, matches, paths, kept) = Default::default();
        Ok(Self {
            options: AnalysisOptions { full_names: false, ..options.clone() },
            full_names: options.full_names.into(),
            call_noise: Noise::of_one(&call_gauge.sides, Errors::None),
            request,
            measurement,
            gauge,
            call_gauge,
            functions,
            calls,
            explanation,
            trees,
            matches,
            paths,
            kept,
        })
    }

    /// Takes over `options` if that changes no number.
    pub fn adopt(&self, options: &AnalysisOptions) -> bool {
        self.full_names.set(options.full_names);
        self.options == AnalysisOptions { full_names: false, ..options.clone() }
    }

    pub fn catalog(&self) -> &FunctionIndex {
        &self.measurement.catalog
    }

    pub fn sides(&self) -> &Sides {
        &self.measurement.sides
    }

    /// The sides, if both have runs.
    pub fn compared_sides(&self) -> Result<&Sides> {
        let refusal =
            || Problem::new("there is nothing to compare with").remedy("Give profiles for both sides.");
        Some(self.sides()).filter(|sides| sides.is_comparison()).ok_or_else(refusal)
    }

    /// By function, with nothing folded.
    pub fn functions(&self) -> Result<&Rc<Table>> {
        once(&self.functions, || Table::by_function(&self.measurement, |_| false).map(Rc::new))
    }

    pub fn calls(&self) -> Result<Option<&Tally<RowId>>> {
        once(&self.calls, || call_counts(&self.measurement, &self.call_gauge.sides)).map(Option::as_ref)
    }

    pub fn explanation(&self) -> Result<&Explanation> {
        once(&self.explanation, || Explanation::new(&self.measurement, self.functions()?))
    }

    pub fn tree(&self, inverted: bool) -> RefMut<'_, CallTree> {
        self.trees[usize::from(inverted)]
            .get_or_init(|| CallTree::new(&self.measurement, inverted).into())
            .borrow_mut()
    }

    pub fn matches(&self, query: &Search) -> Result<Rc<Column<PairedId, bool>>> {
        self.matches
            .get(query.clone(), || search::Matcher::new(&query.text, query.regex)?.entries(self.catalog()))
    }

    pub fn key(&self, entry: PairedId) -> FunctionKey {
        key_of(self.catalog(), entry)
    }

    pub fn entry(&self, key: &FunctionKey) -> Result<PairedId> {
        find(self.catalog(), key).ok_or_else(|| Problem::new("that function is in none of the open profiles"))
    }

    /// The selection's own path where it still exists in `tree`, and else its function's heaviest.
    pub fn locate(&self, tree: &mut CallTree, selection: &Selection) -> Option<NodeId> {
        let own = (selection.inverted == tree.inverted).then(|| self.follow(tree, &selection.path)).flatten();
        own.or_else(|| {
            let (entry, inverted) = (find(self.catalog(), &selection.function)?, tree.inverted);
            let heaviest = if inverted { heaviest_inverted_path } else { heaviest_path };
            let path = self.paths.get((entry, inverted), || Ok(heaviest(&self.measurement, entry))).ok()?;
            tree.follow(&self.measurement, &path)
        })
    }

    pub fn follow(&self, tree: &mut CallTree, path: &[FunctionKey]) -> Option<NodeId> {
        let entries: Option<Vec<_>> = path.iter().map(|key| find(self.catalog(), key)).collect();
        tree.follow(&self.measurement, &entries?)
    }

    /// The functions that a filter's target stands for.
    pub fn targets(catalog: &FunctionIndex, target: &api::Target) -> Result<Column<PairedId, bool>> {
        Ok(match target {
            api::Target::Function(key) => {
                let found = find(catalog, key);
                catalog.entries.ids().map(|entry| Some(entry) == found).collect()
            }
            api::Target::Module(name) => {
                let is_in =
                    |entry| catalog.module(entry) == name || base_name(catalog.module_path(entry)) == name;
                catalog.entries.ids().map(is_in).collect()
            }
            api::Target::Pattern(pattern) => search::named(catalog, pattern)?,
        })
    }
}

pub fn key_of(catalog: &FunctionIndex, entry: PairedId) -> FunctionKey {
    FunctionKey(format!("{:016x}", catalog.entries[entry].key))
}

pub fn find(catalog: &FunctionIndex, key: &FunctionKey) -> Option<PairedId> {
    catalog.find(u64::from_str_radix(&key.0, 16).ok()?)
}

fn request(catalog: &FunctionIndex, options: &AnalysisOptions) -> Result<Request> {
    let filter = |filter: &api::Filter| {
        Ok(Filter {
            action: filter.action,
            target: Target::Entries(Analysis::targets(catalog, &filter.target)?),
        })
    };
    let mut filters = options.filters.iter().map(filter).collect::<Result<Vec<_>>>()?;
    // The switches come last, so that a filter can name a function that they hide.
    if options.hide_system_code {
        let system = catalog.entries.ids().map(|entry| catalog.is_system_code(entry)).collect();
        filters.push(Filter { action: Action::Hide, target: Target::Entries(system) });
    }
    if options.hide_inlined {
        filters.push(Filter { action: Action::Hide, target: Target::InlinedFrames });
    }
    let contexts = Choice {
        threads: options.threads.clone(),
        thread_pattern: options.thread_pattern.clone(),
        hide_idle: options.hide_idle_threads,
        labels: options.labels.iter().map(|label| (label.key.clone(), label.value.clone())).collect(),
    };
    Ok(Request { contexts, filters, scale: options.scale, only: options.only })
}

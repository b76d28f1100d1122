//! The options and the view as the saved format holds them. The words here are part of that format.

use crate::base::problem::{Result, excerpt};
use crate::format::saved::{damaged, schema};
use crate::view::api::{
    Action, AnalysisOptions, Filter, FunctionKey, Grouping, Label, Renames, Restored, Rule, Scale, Search,
    Selection, Side, Sort, SortBy, Tab, Target, View, Zoom,
};

type Words<T> = &'static [(&'static str, T)];

const ACTIONS: Words<Action> = &[
    ("focus", Action::Focus),
    ("hide", Action::Hide),
    ("drop", Action::Drop),
    ("collapse", Action::Collapse),
    ("squash", Action::Squash),
    ("fold-recursion", Action::FoldRecursion),
];
const RENAMES: Words<Renames> = &[("functions", Renames::Functions), ("files", Renames::Files)];
const SCALES: Words<Scale> = &[("per-run", Scale::PerRun), ("sum", Scale::Sum), ("share", Scale::Share)];
const SIDES: Words<Side> = &[("baseline", Side::Baseline), ("candidate", Side::Candidate)];
const TABS: Words<Tab> = &[
    ("tree", Tab::Tree),
    ("flame", Tab::Flame),
    ("functions", Tab::Functions),
    ("graph", Tab::Graph),
    ("branches", Tab::Branches),
];
const GROUPINGS: Words<Grouping> = &[
    ("function", Grouping::Function),
    ("line", Grouping::Line),
    ("file", Grouping::File),
    ("module", Grouping::Module),
];
const SORTS: Words<SortBy> = &[
    ("self", SortBy::Own),
    ("total", SortBy::Total),
    ("baseline", SortBy::Base),
    ("candidate", SortBy::Candidate),
    ("calls", SortBy::Calls),
    ("name", SortBy::Name),
];

fn word<T: PartialEq>(words: Words<T>, value: &T) -> String {
    words.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word).into()
}

fn meaning<T: Clone>(words: Words<T>, word: &str) -> Option<T> {
    words.iter().find(|(known, _)| *known == word).map(|(_, value)| value.clone())
}

/// For a choice that changes numbers, and so has no default to fall back on.
fn required<T: Clone>(words: Words<T>, word: &str) -> Result<T> {
    meaning(words, word).ok_or_else(|| damaged(format!("it has the unknown setting \"{}\"", excerpt(word))))
}

pub fn saved_options(
    options: &AnalysisOptions,
    function: &mut impl FnMut(&FunctionKey) -> u32,
) -> schema::Options {
    let options = options.clone();
    let filter = |Filter { action, target }| {
        let plain = schema::Filter { action: word(ACTIONS, &action), ..Default::default() };
        match target {
            Target::Function(key) => schema::Filter { function: function(&key), ..plain },
            Target::Module(name) => schema::Filter { module: Some(name), ..plain },
            Target::Pattern(pattern) => schema::Filter { pattern: Some(pattern), ..plain },
        }
    };
    let rule = |rule: Rule| schema::Pair { key: word(RENAMES, &rule.renames), value: rule.expression };
    schema::Options {
        metric: options.metric,
        threads: options.threads,
        thread_pattern: options.thread_pattern,
        hide_idle_threads: options.hide_idle_threads,
        labels: options.labels.into_iter().map(|Label { key, value }| schema::Pair { key, value }).collect(),
        filters: options.filters.into_iter().map(filter).collect(),
        hide_system_code: options.hide_system_code,
        hide_inlined: options.hide_inlined,
        merge_instantiations: options.merge_instantiations,
        rules: options.rules.into_iter().map(rule).collect(),
        literal: options.literal,
        scale: word(SCALES, &options.scale),
        only: options.only.map(|side| word(SIDES, &side)),
        full_names: options.full_names,
    }
}

pub fn saved_view(view: &View, function: &mut impl FnMut(&FunctionKey) -> u32) -> schema::View {
    let selection = view.selection.as_ref();
    schema::View {
        tab: view.tab.map(|tab| word(TABS, &tab)),
        inverted: view.inverted,
        selected: selection.map_or(0, |selection| function(&selection.function)),
        selected_path: selection.iter().flat_map(|selection| &selection.path).map(&mut *function).collect(),
        selected_inverted: selection.is_some_and(|selection| selection.inverted),
        zoom_path: view.zoom.path.iter().map(function).collect(),
        zoom_from: view.zoom.from,
        zoom_to: view.zoom.to,
        search: view.search.text.clone(),
        search_is_regex: view.search.regex,
        grouping: word(GROUPINGS, &view.grouping),
        sort: word(SORTS, &view.sort.by),
        sort_metric: if let SortBy::Metric(name) = &view.sort.by { Some(name.clone()) } else { None },
        sort_reversed: view.sort.reversed,
        columns: view.columns.clone(),
    }
}

/// `keys` has one for each of the state's functions. The others get a key that finds nothing.
pub fn restored(state: &schema::State, keys: &[Option<FunctionKey>]) -> Result<Restored> {
    let known = |function: u32| keys.get(function.checked_sub(1)? as usize)?.clone();
    let key = |function| known(function).unwrap_or(FunctionKey(String::new()));
    let path = |functions: Vec<u32>| functions.into_iter().map(key).collect();
    let (options, view) = (state.options.clone(), state.view.clone());
    let filter = |filter: schema::Filter| {
        let target = filter.module.map(Target::Module).or(filter.pattern.map(Target::Pattern));
        let target = target.unwrap_or_else(|| Target::Function(key(filter.function)));
        Ok(Filter { action: required(ACTIONS, &filter.action)?, target })
    };
    let rule =
        |rule: schema::Pair| Ok(Rule { renames: required(RENAMES, &rule.key)?, expression: rule.value });
    let options = AnalysisOptions {
        metric: options.metric,
        threads: options.threads,
        thread_pattern: options.thread_pattern,
        hide_idle_threads: options.hide_idle_threads,
        labels: options.labels.into_iter().map(|schema::Pair { key, value }| Label { key, value }).collect(),
        filters: options.filters.into_iter().map(filter).collect::<Result<_>>()?,
        hide_system_code: options.hide_system_code,
        hide_inlined: options.hide_inlined,
        merge_instantiations: options.merge_instantiations,
        rules: options.rules.into_iter().map(rule).collect::<Result<_>>()?,
        literal: options.literal,
        scale: required(SCALES, &options.scale)?,
        only: options.only.map(|side| required(SIDES, &side)).transpose()?,
        full_names: options.full_names,
    };
    let (from, to) = (view.zoom_from, view.zoom_to);
    let has_width = from < to && (to - from).is_finite();
    let view = View {
        tab: view.tab.and_then(|tab| meaning(TABS, &tab)),
        inverted: view.inverted,
        selection: known(view.selected).map(|function| Selection {
            function,
            path: path(view.selected_path),
            inverted: view.selected_inverted,
        }),
        zoom: if has_width { Zoom { path: path(view.zoom_path), from, to } } else { Zoom::default() },
        search: Search { text: view.search, regex: view.search_is_regex },
        grouping: meaning(GROUPINGS, &view.grouping).unwrap_or_default(),
        sort: Sort {
            by: view.sort_metric.map(SortBy::Metric).or(meaning(SORTS, &view.sort)).unwrap_or_default(),
            reversed: view.sort_reversed,
        },
        columns: view.columns,
    };
    Ok(Restored { options, view })
}

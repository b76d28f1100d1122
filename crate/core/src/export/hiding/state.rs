//! The options and the view of hidden runs. What the user typed becomes a list of the aliases that it matched.

use std::collections::{BTreeMap, BTreeSet};

use super::aliases::Aliases;
use crate::analysis::pairing::files::Files;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::results::{Analysis, find, key_of};
use crate::analysis::stacks::contexts::Survey;
use crate::analysis::tables::search::Matcher;
use crate::base::pattern::Pattern;
use crate::base::problem::Result;
use crate::profile::{Column, Metric};
use crate::view::api::{
    AnalysisOptions, Filter, FunctionKey, Grouping, Label, Search, Selection, Sort, SortBy, Target, View,
    Zoom,
};

/// Up to this many aliases are spelled out in a pattern; more are packed by their numbers.
const SPELLED_OUT: usize = 8;

pub struct Translator<'a> {
    pub scene: &'a Analysis,
    pub hidden: &'a FunctionIndex,
    /// What each entry of the scene has become.
    pub entries: Column<PairedId, PairedId>,
    pub aliases: &'a mut Aliases,
}

impl Translator<'_> {
    pub fn options(&mut self, options: &AnalysisOptions) -> Result<AnalysisOptions> {
        let &AnalysisOptions {
            ref metric,
            ref threads,
            ref thread_pattern,
            hide_idle_threads,
            ref labels,
            ref filters,
            hide_system_code,
            hide_inlined,
            merge_instantiations,
            // The aliases are those of the names after the rules.
            rules: _,
            literal,
            scale,
            only,
            full_names,
        } = options;
        let mut label = |Label { key, value }: &Label| Label {
            key: self.aliases.of("label", key),
            value: self.aliases.of("value", value),
        };
        let labels = labels.iter().map(&mut label).collect();
        let mut filter =
            |Filter { action, target }: &Filter| Ok(Filter { action: *action, target: self.target(target)? });
        let filters = filters.iter().map(&mut filter).collect::<Result<_>>()?;
        Ok(AnalysisOptions {
            metric: metric.as_ref().map(|name| self.aliases.metric_name(name)),
            threads: self.threads(threads, thread_pattern.as_deref(), &self.scene.measurement.metric)?,
            thread_pattern: None,
            hide_idle_threads,
            labels,
            filters,
            hide_system_code,
            hide_inlined,
            merge_instantiations,
            rules: Vec::new(),
            literal,
            scale,
            only,
            full_names,
        })
    }

    pub fn view(&mut self, view: &View) -> Result<View> {
        let &View { tab, inverted, ref selection, ref zoom, ref search, grouping, ref sort, ref columns } =
            view;
        let path = |path: &[FunctionKey]| path.iter().map(|key| self.key(key)).collect();
        let selection = selection.as_ref().map(|selection| Selection {
            function: self.key(&selection.function),
            path: path(&selection.path),
            inverted: selection.inverted,
        });
        let zoom = Zoom { path: path(&zoom.path), from: zoom.from, to: zoom.to };
        let by = match &sort.by {
            SortBy::Metric(name) => SortBy::Metric(self.aliases.metric_name(name)),
            by @ (SortBy::Own
            | SortBy::Total
            | SortBy::Base
            | SortBy::Candidate
            | SortBy::Calls
            | SortBy::Name) => by.clone(),
        };
        Ok(View {
            tab,
            inverted,
            selection,
            zoom,
            search: self.search(search, grouping)?,
            grouping,
            sort: Sort { by, reversed: sort.reversed },
            columns: columns.iter().map(|name| self.aliases.metric_name(name)).collect(),
        })
    }

    /// A key is a hash of a name, so one that finds nothing must not leave either.
    fn key(&self, key: &FunctionKey) -> FunctionKey {
        find(self.scene.catalog(), key)
            .map_or(FunctionKey(String::new()), |entry| key_of(self.hidden, self.entries[entry]))
    }

    fn threads(&mut self, listed: &[String], pattern: Option<&str>, metric: &Metric) -> Result<Vec<String>> {
        let Some(pattern) = pattern else {
            return Ok(listed.iter().map(|label| self.aliases.thread(label)).collect());
        };
        let (pattern, mut chosen) = (Pattern::new(pattern, false)?, Vec::new());
        for label in Survey::new(&self.scene.catalog().runs, metric).threads.into_keys() {
            if pattern.is_match(label)? && (listed.is_empty() || listed.iter().any(|other| other == label)) {
                chosen.push(self.aliases.thread(label));
            }
        }
        // The order of the labels is that of the real names.
        chosen.sort_by(Ord::cmp);
        Ok(chosen)
    }

    fn target(&mut self, target: &Target) -> Result<Target> {
        let catalog = self.scene.catalog();
        let text = match target {
            Target::Function(key) => return Ok(Target::Function(self.key(key))),
            Target::Pattern(all) if all.is_empty() => return Ok(Target::Pattern(String::new())),
            Target::Module(text) | Target::Pattern(text) => text,
        };
        let entries = self.translated(&Analysis::targets(catalog, target)?);
        if let (Target::Module(_), Some(&first)) = (target, entries.first()) {
            let module = Target::Module(self.hidden.module(first).into());
            let is_in = Analysis::targets(self.hidden, &module)?;
            if is_in.ids().filter(|&entry| is_in[entry]).eq(entries.iter().copied()) {
                return Ok(module);
            }
        }
        Ok(match entries[..] {
            [entry] => Target::Function(key_of(self.hidden, entry)),
            _ => Target::Pattern(
                self.pattern(text, entries.iter().map(|&entry| self.hidden.name(entry).into()).collect()),
            ),
        })
    }

    fn search(&mut self, search: &Search, grouping: Grouping) -> Result<Search> {
        if search.text.is_empty() {
            return Ok(Search::default());
        }
        let (catalog, matcher) = (self.scene.catalog(), Matcher::new(&search.text, search.regex)?);
        let entries = self.translated(&*self.scene.matches(search)?);
        let mut names: BTreeSet<_> =
            entries.iter().map(|&entry| self.hidden.name(entry).to_owned()).collect();
        // The rows of these groupings go by their own names.
        match grouping {
            Grouping::Function => {}
            Grouping::Module => {
                for entry in catalog.entries.ids() {
                    if matcher.is_match(catalog.module(entry))? {
                        names.insert(self.hidden.module(self.entries[entry]).into());
                    }
                }
            }
            Grouping::File | Grouping::Line => {
                for file in Files::new(catalog, None)?.files.values() {
                    if matcher.is_match(&file.path)? {
                        names.insert(self.aliases.path(&file.path));
                    }
                }
            }
        }
        names.remove("");
        Ok(Search { text: self.pattern(&search.text, names), regex: true })
    }

    fn translated(&self, chosen: &Column<PairedId, bool>) -> Vec<PairedId> {
        let mut entries: Vec<_> =
            chosen.ids().filter(|&entry| chosen[entry]).map(|entry| self.entries[entry]).collect();
        entries.sort_by(Ord::cmp);
        entries
    }

    /// Matches `names` and no other; the name of a line's row has its number after the file.
    fn pattern(&mut self, typed: &str, names: BTreeSet<String>) -> String {
        if names.is_empty() {
            return self.aliases.of("pattern", typed);
        }
        let escaped = names.iter().map(|name| Pattern::escape(name));
        let choices =
            if names.len() <= SPELLED_OUT { escaped.collect::<Vec<_>>().join("|") } else { packed(escaped) };
        self.aliases.release(format!(r"^({choices})(:\d+)?$"))
    }
}

/// Writes `function_10|function_12|function_21` as `function_(1[02]|2[1])`, which keeps the pattern for
/// tens of thousands of functions within the limit.
fn packed(names: impl Iterator<Item = String>) -> String {
    let (mut numbered, mut choices) = (BTreeMap::<String, BTreeMap<String, String>>::new(), Vec::new());
    for name in names {
        let (word, number) =
            name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        match number.len().checked_sub(1).map(|last| number.split_at(last)) {
            Some((tens, unit)) => {
                *numbered.entry(word.into()).or_default().entry(tens.into()).or_default() += unit
            }
            None => choices.push(name),
        }
    }
    for (word, numbers) in numbered {
        let numbers: Vec<_> = numbers.iter().map(|(tens, units)| format!("{tens}[{units}]")).collect();
        choices.push(format!("{word}({})", numbers.join("|")));
    }
    choices.join("|")
}

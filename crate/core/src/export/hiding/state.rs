//! The options and the view of hidden runs. What the user typed becomes a list of the aliases that it matched.

use std::collections::{BTreeMap, BTreeSet};

use super::aliases::Aliases;
use crate::analysis::keys::{CallPath, FunctionKey, LineKey, RowKey, Selection};
use crate::analysis::options::{
    AnalysisOptions, Filter, Label, PairingOptions, SampleOptions, StackOptions, Target,
};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::search::{Matcher, Search};
use crate::analysis::stacks::contexts::{Survey, chosen_threads};
use crate::analysis::stacks::outline::Toggle;
use crate::analysis::stacks::targets::whole_functions;
use crate::analysis::tables::sheet::{Grouping, Sort, SortBy};
use crate::base::pattern::Pattern;
use crate::base::problem::Result;
use crate::profile::Column;
use crate::view::context::ViewContext;
use crate::view::flame::Zoom;
use crate::view::state::View;
use crate::view::tree::toggled_paths;

/// Up to this many aliases are spelled out in a pattern; more are packed by their numbers.
const SPELLED_OUT: usize = 8;

/// Takes each type apart with all its fields named, so that a new field does not compile until it is dealt with.
pub struct Translator<'a> {
    pub context: &'a ViewContext<'a>,
    pub hidden: &'a FunctionIndex,
    /// What each function of `context` has become in `hidden`.
    pub paired: Column<PairedId, PairedId>,
    pub aliases: &'a mut Aliases,
}

impl Translator<'_> {
    pub fn options(&mut self, options: &AnalysisOptions) -> Result<AnalysisOptions> {
        let &AnalysisOptions {
            ref pairing,
            ref metric,
            ref samples,
            ref stacks,
            scale,
            only,
            full_names,
        } = options;
        // The aliases are those of the names after the rules.
        let &PairingOptions {
            rules: _,
            literal,
            merge_instantiations,
            merge_lines,
            split_generics,
        } = pairing;
        let &SampleOptions {
            threads: _,
            thread_pattern: _,
            hide_idle_threads,
            ref labels,
            time,
            base_time,
        } = samples;
        let &StackOptions {
            ref filters,
            hide_system_code,
            hide_inlined,
        } = stacks;
        let label = |Label { key, value }: &Label| {
            let (key, value) = self.aliases.label(key, value);
            Label { key, value }
        };
        let labels = labels.iter().map(label).collect();
        let filter = |Filter { action, target }: &Filter| {
            Ok(Filter {
                action: *action,
                target: self.target(target)?,
            })
        };
        let filters = filters.iter().map(filter).collect::<Result<_>>()?;
        Ok(AnalysisOptions {
            pairing: PairingOptions {
                rules: Vec::new(),
                literal,
                merge_instantiations,
                merge_lines,
                split_generics,
            },
            metric: metric.as_ref().map(|name| self.aliases.metric_name(name)),
            samples: SampleOptions {
                threads: self.threads(samples)?,
                thread_pattern: None,
                hide_idle_threads,
                labels,
                time,
                base_time,
            },
            stacks: StackOptions {
                filters,
                hide_system_code,
                hide_inlined,
            },
            scale,
            only,
            full_names,
        })
    }

    pub fn view(&mut self, view: &View) -> Result<View> {
        let &View {
            tab,
            inverted,
            by_time,
            colour_by,
            unfold_trunks,
            timeline_span,
            ref selection,
            ref zoom,
            ref search,
            grouping,
            ref sort,
            ref columns,
            show_noise,
            ref unfolded,
            toggles: _,
            ref revealed,
            ref centre,
            graph_size,
            branch_list,
            mispredicted_first,
            // No series is saved with its names hidden.
            builds: _,
        } = view;
        let by = match &sort.by {
            SortBy::Metric(name) => SortBy::Metric(self.aliases.metric_name(name)),
            by @ (SortBy::Own
            | SortBy::Total
            | SortBy::Base
            | SortBy::Candidate
            | SortBy::Calls
            | SortBy::Name) => by.clone(),
        };
        let mut toggles = Vec::new();
        for (path, state) in toggled_paths(self.context, view)? {
            let path: Vec<_> = path.into_iter().map(|function| self.paired[function]).collect();
            toggles.push(Toggle {
                node: self.hidden.node_key(&path),
                state,
            });
        }
        Ok(View {
            builds: None,
            tab,
            inverted,
            by_time,
            colour_by,
            unfold_trunks,
            timeline_span,
            selection: selection.as_ref().map(|selection| self.selection(selection)),
            zoom: Zoom {
                path: self.path(&zoom.path),
                from: zoom.from,
                to: zoom.to,
            },
            search: self.search(search, grouping)?,
            grouping,
            sort: Sort {
                by,
                reversed: sort.reversed,
            },
            columns: columns
                .iter()
                .map(|name| self.aliases.metric_name(name))
                .collect(),
            show_noise,
            unfolded: unfolded.iter().map(|name| self.binary(name)).collect(),
            toggles,
            revealed: revealed.as_ref().map(|selection| self.selection(selection)),
            centre: centre.as_ref().map(|key| self.key(key)),
            graph_size,
            branch_list,
            mispredicted_first,
        })
    }

    fn selection(&mut self, Selection { row, function }: &Selection) -> Selection {
        Selection {
            row: self.row(row),
            function: self.key(function),
        }
    }

    fn row(&mut self, row: &RowKey) -> RowKey {
        match row {
            RowKey::Function(key) => RowKey::Function(self.key(key)),
            &RowKey::Line(LineKey {
                ref function,
                ref file,
                ref runs,
                number,
            }) => RowKey::Line(LineKey {
                function: self.key(function),
                file: self.file(file),
                runs: runs.clone(),
                number,
            }),
            RowKey::File(path) => RowKey::File(self.file(path)),
            RowKey::Binary(name) => RowKey::Binary(self.binary(name)),
            RowKey::Unnamed(name) => RowKey::Unnamed(self.binary(name)),
            &RowKey::Path(CallPath {
                ref functions,
                inverted,
            }) => RowKey::Path(CallPath {
                functions: self.path(functions),
                inverted,
            }),
            // A hidden profile keeps its addresses.
            RowKey::Branch(_) => row.clone(),
        }
    }

    fn path(&self, path: &[FunctionKey]) -> Vec<FunctionKey> {
        path.iter().map(|key| self.key(key)).collect()
    }

    /// A key is a hash of a name, so one that finds nothing must not leave either.
    fn key(&self, key: &FunctionKey) -> FunctionKey {
        let found = self.context.functions().find(key);
        found
            .map(|function| self.hidden.key(self.paired[function]))
            .unwrap_or_default()
    }

    fn file(&mut self, path: &str) -> String {
        let files = self.context.functions().files().ok();
        let paired = files.and_then(|files| Some(files.paired[files.find(path)?].path.as_str()));
        self.aliases.path(paired.unwrap_or(path))
    }

    fn binary(&mut self, name: &str) -> String {
        let functions = self.context.functions();
        match functions
            .ids()
            .find(|&function| functions.is_in_binary(function, name))
        {
            Some(function) => self.hidden.module(self.paired[function]).into(),
            None => self.aliases.of("binary", name),
        }
    }

    fn threads(&mut self, samples: &SampleOptions) -> Result<Vec<String>> {
        if samples.thread_pattern.is_none() {
            return Ok(samples
                .threads
                .iter()
                .map(|label| self.aliases.thread(label))
                .collect());
        }
        let survey = Survey::new(
            &self.context.functions().runs,
            self.context.analysis.measurement.metric(),
        );
        let chosen = chosen_threads(
            &SampleOptions {
                hide_idle_threads: false,
                ..samples.clone()
            },
            &survey,
        )?;
        let mut aliases: Vec<_> = chosen
            .into_iter()
            .map(|label| self.aliases.thread(label))
            .collect();
        aliases.sort();
        Ok(aliases)
    }

    fn target(&mut self, target: &Target) -> Result<Target> {
        let typed = match target {
            Target::Pattern(all) if all.is_empty() => return Ok(target.clone()),
            Target::Pattern(typed) | Target::Package(typed) | Target::Row(RowKey::Binary(typed)) => typed,
            Target::Row(row) => return Ok(Target::Row(self.row(row))),
        };
        let functions = self.translated(&whole_functions(self.context.functions(), target)?);
        // Two versions of a library may have one alias, which then stands for more than the name did.
        if let (Target::Row(row), [_, ..]) = (target, &functions[..]) {
            let binary = Target::Row(self.row(row));
            let is_in = whole_functions(self.hidden, &binary)?;
            if is_in
                .ids()
                .filter(|&function| is_in[function])
                .eq(functions.iter().copied())
            {
                return Ok(binary);
            }
        }
        if let [function] = functions[..] {
            return Ok(Target::Row(RowKey::Function(self.hidden.key(function))));
        }
        let names = functions
            .iter()
            .map(|&function| self.hidden.name(function).into())
            .collect();
        Ok(Target::Pattern(self.pattern(typed, names)))
    }

    fn search(&mut self, search: &Search, grouping: Grouping) -> Result<Search> {
        if search.text.is_empty() {
            return Ok(Search::default());
        }
        let functions = self.context.functions();
        let matcher = Matcher::new(search)?;
        let found = self.translated(&*self.context.analysis.matches(search)?);
        let mut names: BTreeSet<_> = found
            .iter()
            .map(|&function| self.hidden.name(function).to_owned())
            .collect();
        // The rows of these groupings go by their own names.
        match grouping {
            Grouping::Function => {}
            Grouping::Module => {
                for function in functions.ids() {
                    if matcher.is_match(functions.module(function))? {
                        names.insert(self.hidden.module(self.paired[function]).into());
                    }
                }
            }
            Grouping::File | Grouping::Line => {
                for file in functions.files()?.paired.values() {
                    if matcher.is_match(&file.path)? {
                        names.insert(self.aliases.path(&file.path));
                    }
                }
            }
        }
        names.remove("");
        Ok(Search {
            text: self.pattern(&search.text, names),
            regex: true,
        })
    }

    fn translated(&self, chosen: &Column<PairedId, bool>) -> Vec<PairedId> {
        let mut found: Vec<_> = chosen
            .ids()
            .filter(|&function| chosen[function])
            .map(|function| self.paired[function])
            .collect();
        found.sort_by(Ord::cmp);
        found
    }

    /// Matches `names` and no other; the name of a line's row has its number after the file.
    fn pattern(&mut self, typed: &str, names: BTreeSet<String>) -> String {
        if names.is_empty() {
            return self.aliases.of("pattern", typed);
        }
        let escaped = names.iter().map(|name| Pattern::escape(name));
        let choices = if names.len() <= SPELLED_OUT {
            escaped.collect::<Vec<_>>().join("|")
        } else {
            packed(escaped)
        };
        self.aliases.release(format!(r"^({choices})(:\d+)?$"))
    }
}

/// Writes `function_10|function_12|function_21` as `function_(1[02]|2[1])`, which keeps the pattern for
/// tens of thousands of functions within the limit.
fn packed(names: impl Iterator<Item = String>) -> String {
    let mut numbered = BTreeMap::<String, BTreeMap<String, String>>::new();
    let mut choices = Vec::new();
    for name in names {
        let (word, number) = name.split_at(
            name.trim_end_matches(|letter: char| letter.is_ascii_digit())
                .len(),
        );
        match number.len().checked_sub(1).map(|last| number.split_at(last)) {
            Some((tens, unit)) => {
                *numbered
                    .entry(word.into())
                    .or_default()
                    .entry(tens.into())
                    .or_default() += unit
            }
            None => choices.push(name),
        }
    }
    for (word, numbers) in numbered {
        let numbers: Vec<_> = numbers
            .iter()
            .map(|(tens, units)| format!("{tens}[{units}]"))
            .collect();
        choices.push(format!("{word}({})", numbers.join("|")));
    }
    choices.join("|")
}

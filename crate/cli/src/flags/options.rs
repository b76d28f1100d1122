//! The flags that change what is counted.

use clap::Args;
use profscope_core::Problem;
use profscope_core::front_end::{
    AnalysisOptions, BaseTime, Label, PairingOptions, Renames, Rule, SampleOptions, StackOptions, TimeRange,
    check_rule,
};

use super::filters::{FILTERS, Filters};
use crate::failure::{Failure, Result};

const NAMES: &str = "Names";

/// The flags that choose what to count.
#[derive(Args)]
pub struct AnalysisFlags {
    /// What to count: an event or sample type of the profile (`profscope info` lists them)
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    /// Keep the threads whose label, `NAME (ID)`, matches
    #[arg(long, value_name = "REGEX", help_heading = FILTERS)]
    thread: Option<String>,
    /// Keep the samples with this label; values of one key are alternatives
    #[arg(long, value_name = "KEY=VALUE", value_parser = label, help_heading = FILTERS)]
    label: Vec<Label>,
    /// Keep what was recorded in this range, counted from each run's first sample: 1.5..2, 300ms.. or ..0.7
    #[arg(long, value_name = "START..END", value_parser = time_range, help_heading = FILTERS)]
    time: Option<TimeRange>,
    /// The baseline's range, or `rest` for all outside --time; without --base, of the same runs
    #[arg(long, value_name = "START..END", value_parser = base_time, help_heading = FILTERS)]
    base_time: Option<BaseTime>,
    #[command(flatten)]
    filters: Filters,
    /// Give the cost of system and standard libraries and the kernel to their callers
    #[arg(long, help_heading = FILTERS)]
    hide_system: bool,
    /// Leave out the threads that do nothing but wait
    #[arg(long, help_heading = FILTERS)]
    hide_idle: bool,
    /// Give the cost of inlined functions to the functions that hold their code
    #[arg(long, help_heading = FILTERS)]
    no_inlined: bool,
    /// Ignore the filters, rules and metric that a saved file holds
    #[arg(long, help_heading = FILTERS)]
    no_saved_filters: bool,
    /// Make one function of all instances of a template
    #[arg(long, help_heading = NAMES)]
    merge_instantiations: bool,
    /// Show names with their parameters and template arguments
    #[arg(long, help_heading = NAMES)]
    full_names: bool,
    #[command(flatten)]
    pub renames: RenameFlags,
}

impl AnalysisFlags {
    /// What is left of a saved file's options to build on.
    pub fn kept(&self, saved: Option<AnalysisOptions>) -> AnalysisOptions {
        saved.filter(|_| !self.no_saved_filters).unwrap_or_default()
    }

    /// Whether a range of time was given.
    pub fn chooses_time(&self) -> bool {
        self.time.is_some() || self.base_time.is_some()
    }

    /// Whether the baseline was given a time of its own.
    pub fn has_base_time(&self) -> bool {
        self.base_time.is_some()
    }

    /// Each kind of flag that was given replaces its counterpart in `saved`.
    pub fn over(&self, saved: AnalysisOptions) -> Result<AnalysisOptions> {
        fn given_or<T>(given: Vec<T>, saved: Vec<T>) -> Vec<T> {
            if given.is_empty() { saved } else { given }
        }
        let rules = self.renames.rules()?;
        // Patterns are written for the names that the command shows, so a report must reopen with those.
        let has_patterns = !rules.is_empty() || !self.filters.0.is_empty();
        let time = self.time.or(saved.samples.time);
        if self.base_time == Some(BaseTime::Rest) && time.is_none() {
            return Err(Failure::Usage(
                "--base-time rest means all outside a range: give --time too".into(),
            ));
        }
        Ok(AnalysisOptions {
            metric: self.metric.clone().or(saved.metric),
            samples: SampleOptions {
                threads: if self.thread.is_some() {
                    Vec::new()
                } else {
                    saved.samples.threads
                },
                thread_pattern: self.thread.clone().or(saved.samples.thread_pattern),
                hide_idle_threads: self.hide_idle || saved.samples.hide_idle_threads,
                labels: given_or(self.label.clone(), saved.samples.labels),
                time,
                base_time: self.base_time.or(saved.samples.base_time),
            },
            stacks: StackOptions {
                filters: given_or(self.filters.0.clone(), saved.stacks.filters),
                hide_system_code: self.hide_system || saved.stacks.hide_system_code,
                hide_inlined: self.no_inlined || saved.stacks.hide_inlined,
            },
            pairing: PairingOptions {
                rules: given_or(rules, saved.pairing.rules),
                literal: saved.pairing.literal,
                merge_instantiations: self.merge_instantiations || saved.pairing.merge_instantiations,
                split_generics: saved.pairing.split_generics,
                merge_lines: saved.pairing.merge_lines.or(has_patterns.then_some(false)),
            },
            full_names: self.full_names || saved.full_names,
            ..saved
        })
    }
}

fn label(text: &str) -> std::result::Result<Label, &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok(Label {
        key: key.into(),
        value: value.into(),
    })
}

fn time_range(text: &str) -> std::result::Result<TimeRange, String> {
    text.parse().map_err(|problem: Problem| problem.to_string())
}

fn base_time(text: &str) -> std::result::Result<BaseTime, String> {
    match text {
        "rest" => Ok(BaseTime::Rest),
        _ => time_range(text).map(BaseTime::Range),
    }
}

/// The flags that give rename rules.
#[derive(Args)]
pub struct RenameFlags {
    /// Rewrite every file name with s/PATTERN/REPLACEMENT/FLAGS, as Perl does
    #[arg(long, value_name = "EXPR", help_heading = NAMES)]
    mod_filename: Vec<String>,
    /// Rewrite every function name in the same way
    #[arg(long, value_name = "EXPR", help_heading = NAMES)]
    mod_funcname: Vec<String>,
}

impl RenameFlags {
    pub fn rules(&self) -> Result<Vec<Rule>> {
        let files = self
            .mod_filename
            .iter()
            .map(|expression| (Renames::Files, expression));
        let functions = self
            .mod_funcname
            .iter()
            .map(|expression| (Renames::Functions, expression));
        let rule = |(renames, expression): (_, &String)| {
            let rule = Rule {
                renames,
                expression: expression.clone(),
            };
            check_rule(&rule)?;
            Ok(rule)
        };
        files.chain(functions).map(rule).collect()
    }
}

/// Tells the instances of a generic Rust function apart, unless a saved file did not. JSON has one row for them.
pub fn for_people(options: &mut AnalysisOptions) {
    options.pairing.split_generics.get_or_insert(true);
}

/// Names functions as the page does when the same files are dropped on it.
pub fn for_the_page(options: &mut AnalysisOptions) {
    for_people(options);
    options.pairing.merge_lines.get_or_insert(true);
}

//! `profscope annotate`

use clap::Args;
use profscope_core::front_end::{
    AnalysisOptions, AssemblyQuery, CostCell, Engine, FunctionKey, FunctionsQuery, SourceQuery, Window,
};

use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, Inputs, ScaleFlag};
use crate::input::{Plan, Viewed, Wanted, find_sources};
use crate::output::{DIM, Report, STRONG, messages};

/// Show the cost of each source line or instruction of the hottest functions
///
/// Source files are taken from the arguments and --sources, else from beside the profile, their recorded path or the
/// current folder. With --base the values are changes, and edited lines are marked.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope annotate perf.data
  profscope annotate cachegrind.out.123 --sources src/ --function parse
  profscope annotate cpu.prof ./app --assembly -n 1")]
pub struct Annotate {
    #[command(flatten)]
    inputs: Inputs,
    /// Annotate this function: a name, or else a regular expression
    #[arg(long, value_name = "FUNCTION")]
    function: Option<String>,
    /// Show instructions in place of source lines
    #[arg(long)]
    assembly: bool,
    /// Show N lines or instructions around each that has cost
    #[arg(long, value_name = "N", default_value_t = 3)]
    context: usize,
    /// Annotate at most N functions, or with 0 all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 3)]
    limit: u32,
    #[command(flatten)]
    scale: ScaleFlag,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Annotate {
    pub fn run(self) -> Result<()> {
        let Viewed {
            engine, mut options, ..
        } = Viewed::open(&self.inputs, &self.options, Plan::default())?;
        options.scale = self.scale.or(options.scale);
        let mut report = Report::of(&engine.summary(&options)?);
        let (functions, all) = self.functions(engine, &options)?;
        if !self.inputs.read.search.no_search {
            find_sources(engine, Wanted::OfFunctions(&options, &functions))?;
        }
        for function in &functions {
            let inspection = engine.inspect(&options, function)?;
            let subject = &inspection.subject;
            let [own, total] = [&inspection.own, &inspection.total].map(in_words);
            report.gap();
            report.line(
                STRONG,
                &format!("{}{}: self {own}, total {total}", subject.scope, subject.name),
            );
            if inspection.in_cycle {
                report.line(
                    DIM,
                    "It lies in a cycle of calls, so its totals are lower bounds.",
                );
            }
            if self.assembly {
                let query = AssemblyQuery {
                    function: function.clone(),
                    side: None,
                };
                let assembly = engine.assembly(&options, &query)?;
                let problem = assembly
                    .problem
                    .as_ref()
                    .map(messages::text_of)
                    .unwrap_or_default();
                problem.lines().for_each(|line| report.paragraph(line));
                if subject.inlined && !assembly.routines.is_empty() {
                    report.paragraph(
                        "It is inlined. These are the functions that hold its code, with all their cost.",
                    );
                }
                assembly
                    .routines
                    .iter()
                    .for_each(|routine| report.routine(routine, self.context));
            } else {
                self.source(&mut report, engine, &options, function)?;
            }
        }
        if self.function.is_some() {
            report.gap();
            report.rest(functions.len(), all);
        }
        report.print()
    }

    /// The functions to annotate, and how many there were to choose from.
    fn functions(&self, engine: &mut Engine, options: &AnalysisOptions) -> Result<(Vec<FunctionKey>, u32)> {
        let window = if self.limit == 0 {
            Window::ALL
        } else {
            Window {
                start: 0,
                length: self.limit,
            }
        };
        let Some(name) = &self.function else {
            let functions = engine.functions(
                options,
                &FunctionsQuery {
                    window,
                    ..FunctionsQuery::default()
                },
            )?;
            return Ok((
                functions.rows.into_iter().map(|row| row.subject.key).collect(),
                functions.row_count,
            ));
        };
        match &engine.find(options, name)?[..] {
            [] => Err(Failure::no_function(name)),
            found => Ok((window.of(found).to_vec(), found.len() as u32)),
        }
    }

    fn source(
        &self,
        report: &mut Report,
        engine: &mut Engine,
        options: &AnalysisOptions,
        function: &FunctionKey,
    ) -> Result<()> {
        let query = |file| SourceQuery {
            function: function.clone(),
            file,
            row: None,
        };
        let files = engine.source(options, &query(None))?.files.len();
        if files == 0 {
            report.line(DIM, "The profile has no lines for it.");
        }
        for file in 0..files {
            let source = engine.source(options, &query(Some(file as u32)))?;
            source
                .warnings
                .iter()
                .for_each(|warning| report.paragraph(warning));
            source
                .listings
                .iter()
                .for_each(|listing| report.listing(listing, self.context));
        }
        Ok(())
    }
}

fn in_words(figure: &CostCell) -> String {
    let (amount, share) = match &figure.comparison {
        Some(comparison) => (&comparison.change, &comparison.relative),
        None => (&figure.value, &figure.value.percent),
    };
    if amount.text.is_empty() {
        "0".into()
    } else {
        format!("{} ({share})", amount.text)
    }
}

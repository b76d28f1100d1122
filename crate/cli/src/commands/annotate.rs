//! `profscope annotate`

use clap::Args;
use profscope_core::internal::workspace::Workspace;
use profscope_core::internal::workspace::api::{
    AnalysisOptions, AssemblyQuery, CostCell, FunctionKey, SourceQuery, Window,
};

use super::top::plain_query;
use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, Inputs, ScaleFlag};
use crate::input::{Plan, Viewed, find_sources};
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
        let Viewed { workspace, mut options, .. } =
            Viewed::open(&self.inputs, &self.options, Plan::default())?;
        options.scale = self.scale.or(options.scale);
        let mut report = Report::of(&workspace.summary(&options)?);
        let (functions, all) = self.functions(workspace, &options)?;
        if !self.inputs.read.search.no_search {
            find_sources(workspace, &options, &functions)?;
        }
        for function in &functions {
            let inspection = workspace.inspect(&options, function)?;
            let (subject, [own, total]) =
                (&inspection.subject, [&inspection.own, &inspection.total].map(in_words));
            report.gap();
            report.line(STRONG, &format!("{}{}: self {own}, total {total}", subject.scope, subject.name));
            if inspection.in_cycle {
                report.line(DIM, "It lies in a cycle of calls, so its totals are lower bounds.");
            }
            if self.assembly {
                let query = AssemblyQuery { function: function.clone(), side: None };
                let assembly = workspace.assembly(&options, &query)?;
                let problem = assembly.problem.as_ref().map(messages::text_of).unwrap_or_default();
                problem.lines().for_each(|line| report.paragraph(line));
                if subject.inlined && !assembly.routines.is_empty() {
                    report.paragraph(
                        "It is inlined. These are the functions that hold its code, with all their cost.",
                    );
                }
                assembly.routines.iter().for_each(|routine| report.routine(routine, self.context));
            } else {
                self.source(&mut report, workspace, &options, function)?;
            }
        }
        if self.function.is_some() {
            report.gap();
            report.rest(functions.len(), all);
        }
        report.print()
    }

    /// The functions to annotate, and how many there were to choose from.
    fn functions(
        &self,
        workspace: &mut Workspace,
        options: &AnalysisOptions,
    ) -> Result<(Vec<FunctionKey>, u32)> {
        let window = if self.limit == 0 { Window::ALL } else { Window { start: 0, length: self.limit } };
        let Some(name) = &self.function else {
            let functions = workspace.functions(options, &plain_query(window, false))?;
            return Ok((
                functions.rows.into_iter().map(|row| row.subject.key).collect(),
                functions.row_count,
            ));
        };
        match &workspace.find(options, name)?[..] {
            [] => Err(Failure::Input(format!("no function matches `{name}`\n`profscope top` lists them."))),
            found => Ok((window.of(found).to_vec(), found.len() as u32)),
        }
    }

    fn source(
        &self,
        report: &mut Report,
        workspace: &mut Workspace,
        options: &AnalysisOptions,
        function: &FunctionKey,
    ) -> Result<()> {
        let query = |file| SourceQuery { function: function.clone(), file };
        let files = workspace.source(options, &query(None))?.files.len();
        if files == 0 {
            report.line(DIM, "The profile has no lines for it.");
        }
        for file in 0..files {
            let source = workspace.source(options, &query(Some(file as u32)))?;
            source.warnings.iter().for_each(|warning| report.paragraph(warning));
            source.listings.iter().for_each(|listing| report.listing(listing, self.context));
        }
        Ok(())
    }
}

fn in_words(figure: &CostCell) -> String {
    let (amount, share) = match &figure.comparison {
        Some(comparison) => (&comparison.change, &comparison.relative),
        None => (&figure.value, &figure.value.percent),
    };
    if amount.text.is_empty() { "0".into() } else { format!("{} ({share})", amount.text) }
}

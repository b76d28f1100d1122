//! `profscope convert`

use clap::Args;
use profscope_core::front_end::ExportTarget;

use crate::failure::Result;
use crate::flags::{AnalysisFlags, Inputs, ScaleFlag, WriteFlags, target_names};
use crate::input::{Plan, Sums, Viewed};
use crate::output::Export;

/// Write profiles in another format, or as a table or a flame graph
///
/// Filters apply to what is written. With --base, functions pair as in `compare`: a profile format holds the
/// difference, and a table, a flame graph and a profscope file hold the comparison.
#[derive(Args)]
#[command(after_help = "\
Examples:
  perf script | profscope convert - --to folded
  profscope convert after/ --base before/ --to svg -o change.svg
  profscope convert perf.data --to profscope --hide-names --key-file key.csv -o shared.profscope")]
pub struct Convert {
    #[command(flatten)]
    inputs: Inputs,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = target_names())]
    to: ExportTarget,
    #[command(flatten)]
    write: WriteFlags,
    /// Put the text of the source files given into a profscope file
    #[arg(long, conflicts_with = "hide_names")]
    with_sources: bool,
    #[command(flatten)]
    scale: ScaleFlag,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        Export::check(&self.write, Some(&self.to))?;
        let sums = self.to.one_profile.then_some(Sums::OfEachSide);
        let plan = Plan {
            sums,
            // A sum has no times, so only a single run keeps them in a format of one profile.
            keeps_times: self.to.holds_times,
            writes: Some(&self.write),
            ..Plan::default()
        };
        let Viewed {
            engine,
            mut options,
            view,
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.scale = self.scale.or(options.scale);
        Export {
            flags: &self.write,
            target: self.to,
            view,
            include_sources: self.with_sources,
        }
        .write(engine, &options)
    }
}

//! `profscope merge`, which is also `cg_merge`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use profscope_core::front_end::{
    AnalysisOptions, ExportQuery, ExportTarget, PairingOptions, Rule, Side, default_target, export_targets,
};

use crate::failure::Result;
use crate::flags::{ReadFlags, RenameFlags, WriteFlags, target_names};
use crate::input::{Input, Lister, Loaded, Plan, Sums, load, warn_of_recordings};
use crate::output::{Export, messages};

/// Add profiles up into one, as cg_merge does
///
/// A file named twice counts twice. The order and the grouping of merges change no count.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope merge -o all.out cachegrind.out.*
  profscope merge @profiles.txt --to pprof -o fleet.pb.gz")]
pub struct Merge {
    /// Profiles, binaries, debug files, archives and folders; `-` is standard input, `@LIST` a file of paths
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: SumFlags,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        self.flags
            .write(Sums::Merge, |lister| lister.list(Side::Candidate, &self.files))
    }
}

/// What `merge` and `diff` have in common.
#[derive(Args)]
pub struct SumFlags {
    #[command(flatten)]
    write: WriteFlags,
    /// The format to write [default: that of the inputs if it can be written, else pprof]
    #[arg(long, value_name = "FORMAT", value_parser = target_names(export_targets()))]
    to: Option<ExportTarget>,
    /// The metric to write, if the format holds only one
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    #[command(flatten)]
    renames: RenameFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl SumFlags {
    pub fn write(
        self,
        sums: fn(Vec<Rule>) -> Sums,
        inputs: impl FnOnce(&mut Lister) -> Result<Vec<Input>>,
    ) -> Result<()> {
        let sums = sums(self.renames.rules()?);
        Export::check(&self.write, self.to.as_ref())?;
        // Edits move lines, so a difference is by function.
        let functions_only = matches!(sums, Sums::Difference(_));
        let plan = Plan {
            takes_series: false,
            functions_only,
            sums: Some(sums),
            writes: Some(&self.write),
            keeps_times: false,
        };
        let Loaded { engine, notices, .. } = load(inputs, &self.read, plan)?;
        let target = self.to.unwrap_or_else(|| {
            let (.., sum) = engine
                .workspace
                .profiles()
                .next()
                .expect("loading fails unless there is a profile");
            let (target, notice) = default_target(sum);
            notice
                .iter()
                .for_each(|notice| messages::notice(&messages::brief(&notice.into())));
            target
        });
        let pairing = PairingOptions {
            literal: true,
            ..PairingOptions::default()
        };
        let options = AnalysisOptions {
            metric: self.metric,
            pairing,
            ..AnalysisOptions::default()
        };
        notices.print_briefly(engine, &options);
        warn_of_recordings(engine, &options);
        let export = Export {
            builds: Vec::new(),
            target,
            query: ExportQuery::default(),
            page: None,
        };
        export.write(&self.write, engine, &options)
    }
}

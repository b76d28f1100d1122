//! The flags of the commands that write a file.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use profscope_core::front_end::ExportTarget;

/// The flags of a command that writes a file.
#[derive(Args)]
pub struct WriteFlags {
    /// Write to OUT, which is replaced only once all has been written [default: standard output]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Replace every name and path with a numbered alias
    #[arg(long)]
    pub hide_names: bool,
    /// Write what each alias stands for to FILE, as CSV
    #[arg(long, value_name = "FILE", requires = "hide_names", value_hint = ValueHint::FilePath)]
    pub key_file: Option<PathBuf>,
}

/// Parses `--to`, which takes the name of one of `targets`.
pub fn target_names(targets: Vec<ExportTarget>) -> impl TypedValueParser<Value = ExportTarget> {
    let names = PossibleValuesParser::new(targets.iter().map(|target| target.name.clone()));
    names.try_map(move |name| {
        targets
            .iter()
            .find(|target| target.name == name)
            .cloned()
            .ok_or("unknown format")
    })
}

//! The flags of the commands that write a file.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use profscope_core::front_end::{ExportTarget, export_targets};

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

/// Parses `--to`.
pub fn target_names() -> impl TypedValueParser<Value = ExportTarget> {
    PossibleValuesParser::new(export_targets().into_iter().map(|target| target.name)).try_map(|name| {
        export_targets()
            .into_iter()
            .find(|target| target.name == name)
            .ok_or("unknown format")
    })
}

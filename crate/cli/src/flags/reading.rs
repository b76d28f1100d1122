//! The flags that say what to read, and how.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use profscope_core::front_end::{Format, formats};

const READING: &str = "Reading";

/// The files of both sides, and how to read them.
#[derive(Args)]
pub struct Inputs {
    /// Profiles, binaries, debug files, archives and folders; `-` is standard input, `@LIST` a file of paths
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// The baseline to compare with: every file up to the next flag
    #[arg(long, value_name = "FILE", num_args = 1.., value_hint = ValueHint::AnyPath)]
    pub base: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadFlags,
}

/// The flags that say how files are read.
#[derive(Args)]
pub struct ReadFlags {
    /// Read profiles as this format, whatever they look like
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), help_heading = READING)]
    pub format: Option<&'static Format>,
    /// Take source files from this folder or archive, and nothing else: no profile in it is added
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath, help_heading = READING)]
    pub sources: Vec<PathBuf>,
    #[command(flatten)]
    pub search: SearchFlags,
}

/// The flags that say where to look for files that are not named.
#[derive(Args)]
pub struct SearchFlags {
    /// Use only the files named: do not look for binaries, debug files or sources
    #[arg(long, help_heading = READING)]
    pub no_search: bool,
    /// Also look for binaries and debug files in this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = READING)]
    pub debug_dir: Vec<PathBuf>,
    /// Of a universal binary, take the code for this processor, such as arm64 or x86_64
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub arch: Option<String>,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    PossibleValuesParser::new(formats().into_iter().map(|format| format.name))
        .try_map(|name| Format::named(&name).ok_or("unknown format"))
}

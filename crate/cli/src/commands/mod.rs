//! One module per command, and the parser that lists them.

mod annotate;
mod branches;
mod compare;
mod convert;
mod diff;
mod info;
mod manual;
mod merge;
mod open;
mod showing;
mod symbolize;
mod timeline;
mod top;
mod tree;
mod trend;

use std::path::PathBuf;

use clap::{Arg, ArgAction, Args, Parser, Subcommand};

use crate::failure::Result;
use crate::output::messages;

/// Shows where the time went in a profile, and what changed between builds.
///
/// Files are told by their content. Profiles, binaries, debug files, archives and folders are all plain
/// arguments, in any order, and several profiles are added up. Nothing is ever sent over the network.
#[derive(Parser)]
#[command(name = "profscope", version, propagate_version = true, max_term_width = 110, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[arg(short, long, global = true, help = QUIET)]
    quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Open(open::Open),
    Top(top::Top),
    Tree(tree::Tree),
    Timeline(timeline::Timeline),
    Annotate(annotate::Annotate),
    Compare(compare::Compare),
    Trend(trend::Trend),
    Info(info::Info),
    Convert(convert::Convert),
    Merge(merge::Merge),
    Diff(diff::Diff),
    Branches(branches::Branches),
    Symbolize(symbolize::Symbolize),
    Completions(manual::Completions),
    Man(manual::Man),
}

const QUIET: &str = "Leave out the notices";

const EXAMPLES: &str = "\
Examples:
  profscope open perf.data
  profscope top perf.data
  profscope compare after/ --base before/
  profscope trend builds/
  profscope convert cpu.prof ./app --to svg -o flame.svg

Exit status: 0 success, 1 bad input, 2 bad usage, 3 growth found by `--fail-above`,
4 no decision under `--strict`.";

/// Exits where the arguments are wrong, or ask for help.
pub fn parse() -> Command {
    let called = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    match called.file_stem().and_then(|name| name.to_str()) {
        Some("cg_merge") => Command::Merge(stand_in("merge")),
        Some("cg_diff") => Command::Diff(stand_in("diff")),
        _ => {
            let Arguments { command, quiet } = Arguments::parse();
            if quiet {
                messages::be_quiet();
            }
            command
        }
    }
}

/// Parses the arguments as those of one command, which goes by the name of Valgrind's tool.
fn stand_in<T: Args>(command: &str) -> T {
    let tool = format!("cg_{command}");
    let parser = T::augment_args(clap::Command::new(&tool));
    let examples = parser
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let matches = parser
        .after_help(examples.replace(&format!("profscope {command}"), &tool))
        .version(concat!("(profscope) ", env!("CARGO_PKG_VERSION")))
        // The cg_diff that was written in Perl has this spelling too.
        .arg(Arg::new("v").short('v').action(ArgAction::Version).hide(true))
        .arg(
            Arg::new("quiet")
                .short('q')
                .long("quiet")
                .action(ArgAction::SetTrue)
                .help(QUIET),
        )
        .get_matches();
    if matches.get_flag("quiet") {
        messages::be_quiet();
    }
    T::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Open(command) => command.run(),
            Self::Top(command) => command.run(),
            Self::Tree(command) => command.run(),
            Self::Timeline(command) => command.run(),
            Self::Annotate(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Trend(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Convert(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Branches(command) => command.run(),
            Self::Symbolize(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}

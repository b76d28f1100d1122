//! `profscope completions` and `profscope man`

use std::path::PathBuf;

use clap::{Args, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::Arguments;
use crate::failure::{Failure, Result};
use crate::output::print;

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope completions bash > ~/.local/share/bash-completion/completions/profscope
  profscope completions fish > ~/.config/fish/completions/profscope.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "profscope", &mut script);
        print(&script)
    }
}

/// Print the man page, or write those of all commands into a folder
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope man | man -l -
  profscope man ~/.local/share/man/man1")]
pub struct Man {
    /// The folder for profscope.1, profscope-top.1 and the others
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let Some(folder) = self.folder else {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page)?;
            return print(&page);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
            .map_err(|error| Failure::of_file(&folder, error))
    }
}

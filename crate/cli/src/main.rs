//! The `profscope` command. It parses arguments, opens files, asks the core and prints.

mod commands;
mod failure;
mod flags;
mod gate;
mod input;
mod output;

use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

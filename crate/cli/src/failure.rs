//! Why a command stops, and the exit status that says so.

use std::path::Path;
use std::process::ExitCode;
use std::{fmt, io};

use profscope_core::Problem;
use profscope_core::front_end::{Kind, visible};

use crate::output::messages;

/// A value, or why the command has to end.
pub type Result<T> = std::result::Result<T, Failure>;

/// Its texts are safe to print.
#[derive(Debug)]
pub enum Failure {
    Input(String),
    /// What was given for a side or a build holds no profile.
    NoProfile(String),
    Usage(String),
    /// `--fail-above` found what it was set to find.
    Grown(String),
    /// The gate could not decide, under `--strict`.
    Inconclusive(String),
    /// Whoever reads our output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub fn of_file(path: impl AsRef<Path>, what: impl fmt::Display) -> Self {
        Self::Input(about(path.as_ref(), what))
    }

    /// There is no profile in `path`, as `what` says.
    pub fn no_profile(path: impl AsRef<Path>, what: &str) -> Self {
        Self::NoProfile(about(path.as_ref(), what))
    }

    /// No function goes by `name`, which a flag gave.
    pub fn no_function(name: &str) -> Self {
        Self::Input(format!(
            "no function matches `{}`\n`profscope top` lists them.",
            visible(name)
        ))
    }

    pub fn report(self) -> ExitCode {
        let (status, text) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Input(text) | Self::NoProfile(text) => (1, text),
            Self::Usage(text) => (2, text),
            Self::Grown(text) => (3, text),
            Self::Inconclusive(text) => (4, text),
        };
        messages::error(&text);
        ExitCode::from(status)
    }
}

fn about(path: &Path, what: impl fmt::Display) -> String {
    visible(&format!("{}: {what}", path.display())).into_owned()
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        match problem.details().kind {
            Kind::ClosedPipe => Self::ClosedPipe,
            _ => Self::Input(messages::problem_text(&problem)),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Problem::from(error).into()
    }
}

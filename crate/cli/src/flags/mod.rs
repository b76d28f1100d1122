//! The groups of flags that several commands share.

mod filters;
mod options;
mod reading;
mod report;
mod view;
mod writing;

use clap::{Args, ValueEnum};
use profscope_core::front_end::{Scale, Window};

pub use self::options::{AnalysisFlags, RenameFlags, for_people, for_the_page};
pub use self::reading::{Inputs, ReadFlags, SearchFlags};
pub use self::report::{REPORT, ReportFlags};
pub use self::view::ViewFlags;
pub use self::writing::{WriteFlags, target_names};

/// As many rows as fit on a screen.
const ROWS_FOR_PEOPLE: u32 = 20;

/// The flags of a command that lists rows.
#[derive(Args)]
pub struct ListFlags {
    /// Print at most N rows, or with 0 all [default: 20, or all with --json]
    #[arg(short = 'n', long, value_name = "N")]
    pub limit: Option<u32>,
    /// Print JSON, with exact counts
    #[arg(long)]
    pub json: bool,
}

impl ListFlags {
    pub fn window(&self) -> Window {
        match self.limit.unwrap_or(if self.json { 0 } else { ROWS_FOR_PEOPLE }) {
            0 => Window::ALL,
            length => Window { start: 0, length },
        }
    }
}

/// The flag that chooses the scale of a comparison.
#[derive(Args)]
pub struct ScaleFlag {
    /// How the runs of each side become one number in a comparison [default: per-run]
    #[arg(long)]
    scale: Option<ScaleName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScaleName {
    PerRun,
    Sum,
    Share,
}

impl ScaleFlag {
    pub fn or(&self, saved: Scale) -> Scale {
        self.scale.map_or(saved, |name| match name {
            ScaleName::PerRun => Scale::PerRun,
            ScaleName::Sum => Scale::Sum,
            ScaleName::Share => Scale::Share,
        })
    }
}

/// A share from 0 to 1, from `3%` or `3`.
pub fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    let number = number.filter(|number| number.is_finite() && *number >= 0.0);
    number
        .map(|number| number / 100.0)
        .ok_or("expected a percentage, such as 3%")
}

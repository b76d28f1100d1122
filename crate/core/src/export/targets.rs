//! What can be read, and what can be written.

use crate::base::problem::Problem;
use crate::base::wire::answers;
use crate::format::{FORMATS, Format, Language};
use crate::profile::Profile;

answers! {
    /// Something that can be written.
    pub struct ExportTarget {
        /// Its name: that of a profile format, or `csv`, `markdown`, `svg` or `profscope`.
        pub name: String,
        /// What a menu calls it.
        pub title: String,
        /// How the names of its files end, without the dot.
        pub extension: String,
        /// It is not text, and must not go to a terminal.
        pub binary: bool,
        /// It holds one profile, so a comparison has to choose a side or the difference.
        pub one_profile: bool,
        /// It holds when the samples were taken, or at least their order.
        pub holds_times: bool,
    }

    /// A format that can be read.
    pub struct FormatRow {
        /// The name by which detection is overridden.
        pub name: String,
        /// What a menu calls it.
        pub title: String,
        /// A command that records it.
        pub made_by: String,
        /// The programs that this command records.
        pub language: Language,
        /// Whether it is the first thing to try for such a program.
        pub is_usual: bool,
    }
}

/// A target that is no profile format.
#[derive(Clone, Copy, PartialEq)]
pub enum Report {
    Picture,
    Csv,
    Markdown,
    Saved,
}

impl Report {
    const ALL: [Self; 4] = [Self::Picture, Self::Csv, Self::Markdown, Self::Saved];

    /// The report whose target has `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|report| report.target().name == name)
    }

    fn target(self) -> ExportTarget {
        let (name, title, extension) = match self {
            Self::Picture => ("svg", "Flame graph (SVG)", "svg"),
            Self::Csv => ("csv", "Table of functions (CSV)", "csv"),
            Self::Markdown => ("markdown", "Table of functions (Markdown)", "md"),
            Self::Saved => ("profscope", "profscope (runs and view)", "profscope"),
        };
        let binary = self == Self::Saved;
        ExportTarget {
            name: name.into(),
            title: title.into(),
            extension: extension.into(),
            binary,
            one_profile: false,
            holds_times: self == Self::Saved,
        }
    }
}

/// Everything that can be written: the profile formats, and then the reports.
pub fn export_targets() -> Vec<ExportTarget> {
    FORMATS
        .iter()
        .filter_map(profile_target)
        .chain(Report::ALL.map(Report::target))
        .collect()
}

/// The saved file inside the page. It is not among [`export_targets`], since only a front end has the page.
pub fn report_target() -> ExportTarget {
    ExportTarget {
        name: "html".into(),
        title: "Report that reopens this view".into(),
        extension: "html".into(),
        ..Report::Saved.target()
    }
}

/// The target to write `profile` to if the user names none, and a notice if that is a surprise.
pub fn default_target(profile: &Profile) -> (ExportTarget, Option<Problem>) {
    let (format, notice) = Format::default_for(profile);
    (
        profile_target(format).expect("the default format has a writer"),
        notice,
    )
}

/// The formats that can be read.
pub fn formats() -> Vec<FormatRow> {
    let readable = FORMATS.iter().filter(|format| format.read.is_some());
    readable
        .map(|it| FormatRow {
            name: it.name.into(),
            title: it.title.into(),
            made_by: it.made_by.into(),
            language: it.language,
            is_usual: it.is_usual,
        })
        .collect()
}

fn profile_target(format: &Format) -> Option<ExportTarget> {
    let writer = format.write.as_ref()?;
    Some(ExportTarget {
        name: format.name.into(),
        title: format.title.into(),
        extension: writer.extension.into(),
        binary: writer.binary,
        one_profile: true,
        holds_times: writer.holds_times,
    })
}

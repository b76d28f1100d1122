//! Everything that leaves the command: tables, JSON, messages and files.

pub mod advice;
pub mod browser;
pub mod cache;
mod cells;
mod code;
mod destination;
mod export;
mod interruption;
pub mod json;
pub mod messages;
mod notices;
mod page;
mod table;

use std::io::Write;

use anstyle::{Ansi256Color, Color, Style};
use profscope_core::front_end::width;
use profscope_core::front_end::{Summary, plural, titled};

pub use self::cells::Cell;
pub use self::destination::Destination;
pub use self::export::{Export, SAVED};
pub use self::notices::Notices;
pub use self::page::page;
pub use self::table::{Column, Table, terminal_width};
use crate::failure::Result;

pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
/// Orange and blue, in shades that can be read on light and on dark.
pub const MORE: Style = Style::new().fg_color(Some(Color::Ansi256(Ansi256Color(166))));
pub const LESS: Style = Style::new().fg_color(Some(Color::Ansi256(Ansi256Color(32))));

/// Text for people. It is printed all at once, so that an error leaves standard output empty.
#[derive(Default)]
pub struct Report(String);

impl Report {
    /// A report that opens with the metric, the total and what filters have left of it.
    pub fn of(summary: &Summary) -> Self {
        let mut report = Self::default();
        report.line(STRONG, &headline(summary));
        if let Some(note) = &summary.range_note {
            report.line(DIM, note);
        }
        report
    }

    pub fn line(&mut self, style: Style, text: &str) {
        Cell::styled(style, text).draw(&mut self.0, usize::MAX);
        self.0.push('\n');
    }

    /// Prose, broken between words where the terminal ends.
    pub fn paragraph(&mut self, text: &str) {
        let room = table::terminal_width().unwrap_or(usize::MAX);
        let mut line = String::new();
        for word in text.split_inclusive(' ') {
            if !line.is_empty() && width(&line) + width(word.trim_end()) > room {
                self.line(Style::new(), std::mem::take(&mut line).trim_end());
            }
            line += word;
        }
        if !line.is_empty() {
            self.line(Style::new(), &line);
        }
    }

    /// An empty line, unless nothing comes before it.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn table(&mut self, table: &Table) {
        table.draw(&mut self.0, table::terminal_width());
    }

    /// Owns up to the rows that `--limit` has left out.
    pub fn rest(&mut self, shown: usize, all: u32) {
        let rest = (all as usize).saturating_sub(shown);
        if rest > 0 {
            self.line(
                DIM,
                &format!("{} (--limit 0 shows all)", plural(rest, "more row")),
            );
        }
    }

    /// Colours are dropped unless standard output is a terminal that wants them.
    pub fn print(&self) -> Result<()> {
        let mut out = anstream::AutoStream::auto(std::io::stdout());
        if out.current_choice() == anstream::ColorChoice::Never {
            // Stripped in one piece: through the stream, each run of text would be a write of its own.
            return print(anstream::adapter::strip_str(&self.0).to_string().as_bytes());
        }
        Ok(out.write_all(self.0.as_bytes())?)
    }
}

pub fn headline(summary: &Summary) -> String {
    let text = titled(&summary.metric, &summary.headline);
    summary
        .showing
        .iter()
        .fold(text, |text, showing| format!("{text}, {showing}"))
}

pub fn print(bytes: &[u8]) -> Result<()> {
    let mut destination = Destination::open(None)?;
    destination.write_verbatim(bytes)?;
    destination.finish()
}

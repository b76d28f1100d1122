//! Keeps names text in CSV, Markdown and XML.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::base::escape::visible;
use crate::base::problem::{Problem, Result};

/// Writes rows as CSV.
pub struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(bytes: W) -> Self {
        Self(csv::Writer::from_writer(bytes))
    }

    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cow<'a, str>>) -> Result<()> {
        let cells = cells.into_iter().map(|cell| cell.into_owned());
        self.0
            .write_record(cells)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => Problem::from(error),
                other => io::Error::other(format!("{other:?}")).into(),
            })
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
/// Where the separator is a semicolon, it also starts a cell after each of those.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    const STARTS: [char; 4] = ['=', '+', '-', '@'];
    let is_formula = |cell: &str| cell.trim_start_matches([' ', '"']).starts_with(STARTS);
    let text = visible(text);
    if !text.split(';').any(is_formula) {
        return text;
    }
    let cells = text.split(';').map(|cell| {
        if is_formula(cell) {
            format!("'{cell}")
        } else {
            cell.into()
        }
    });
    cells.collect::<Vec<_>>().join(";").into()
}

/// For a sentence that may hold names. The word joiner keeps hosts from making links and mentions.
pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '!' => {
                escaped.extend(['\\', character]);
            }
            '@' | '#' => escaped.extend(['\\', character, '\u{2060}']),
            _ => escaped.push(character),
        }
    }
    escaped
        .replace("://", ":\u{2060}//")
        .replace("www.", "www\u{2060}.")
}

/// For a table's cell. Nothing in a code span is markup, but a bar would still end the cell.
pub fn code_cell(text: &str) -> String {
    // Renderers disagree on whether a backslash before `\|` escapes the backslash.
    code_span(&visible(text).replace("\\|", "\\\u{2060}|").replace('|', "\\|"))
}

pub fn code_span(text: &str) -> String {
    let text = visible(text);
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let padding = if longest > 0 || text.is_empty() || text.ends_with('\\') {
        " "
    } else {
        ""
    };
    format!(
        "{fence}{padding}{text}{padding}{fence}",
        fence = "`".repeat(longest + 1)
    )
}

/// A paragraph that may begin with a name, which must not make it a list, a rule or a block of code.
pub fn markdown_paragraph(text: &str) -> String {
    let text = markdown_text(text.trim());
    let after_number = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let is_numbered = after_number.starts_with(". ") || after_number.starts_with(") ");
    if is_numbered || text.starts_with(['-', '+', '=']) {
        format!("\u{2060}{text}")
    } else {
        text
    }
}

/// For an element's content or an attribute's value.
pub fn xml_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in visible(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&apos;"),
            // XML cannot hold these at all.
            '\u{fffe}' | '\u{ffff}' => escaped.extend(character.escape_default()),
            _ => escaped.push(character),
        }
    }
    escaped
}

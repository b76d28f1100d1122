//! The cells of a table: text that is safe to print, and knows how to get shorter.

use anstyle::Style;
use profscope_core::front_end::{
    Comparison, CostCell, CostText, Subject, Verdict, cut_to_width, visible, width,
};

use super::{DIM, LESS, MORE};

/// The text of one cell of a table, in parts that are styled and cut in their own ways.
#[derive(Default)]
pub struct Cell {
    /// Dim, and never cut: the branches of a tree.
    lead: String,
    /// Dim, and the first to go when room is short: namespaces, or folders.
    scope: String,
    text: String,
    style: Style,
    /// Dim, after the text.
    remark: String,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        Self::styled(Style::new(), text)
    }

    pub fn styled(style: Style, text: &str) -> Self {
        Self {
            text: visible(text).into(),
            style,
            ..Self::default()
        }
    }

    pub fn scoped(scope: &str, text: &str) -> Self {
        Self {
            scope: visible(scope).into(),
            ..Self::new(text)
        }
    }

    pub fn path(path: &str) -> Self {
        let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |end| end + 1));
        Self::scoped(folder, name)
    }

    pub fn name(subject: &Subject) -> Self {
        Self::scoped(&subject.scope, &subject.name).remark(if subject.inlined { "inlined" } else { "" })
    }

    /// Where a function lives: its binary, or else its file.
    pub fn home(subject: &Subject) -> Self {
        let home = if subject.module.is_empty() {
            &subject.file
        } else {
            &subject.module
        };
        Self::styled(DIM, &Self::path(home).text)
    }

    pub fn amount(amount: &CostText) -> Self {
        if amount.text.is_empty() {
            Self::styled(DIM, "-")
        } else {
            Self::new(&amount.text)
        }
    }

    pub fn percent(amount: &CostText) -> Self {
        Self::styled(
            DIM,
            if amount.text.is_empty() {
                ""
            } else {
                &amount.percent
            },
        )
    }

    /// A cost and its share; in a comparison, its change and how large that is.
    pub fn figure(figure: &CostCell) -> [Self; 2] {
        match &figure.comparison {
            None => [Self::amount(&figure.value), Self::percent(&figure.value)],
            Some(comparison) if comparison.change.text.is_empty() => {
                [Self::styled(DIM, "-"), Self::default()]
            }
            Some(comparison) => {
                [&comparison.change.text, &comparison.relative].map(|text| Self::judged(comparison, text))
            }
        }
    }

    /// `text` in the colour of the verdict.
    pub fn judged(comparison: &Comparison, text: &str) -> Self {
        let style = match comparison.verdict {
            Verdict::More | Verdict::New => MORE,
            Verdict::Less | Verdict::Gone => LESS,
            Verdict::Noise | Verdict::Same => DIM,
        };
        Self::styled(style, text)
    }

    pub fn lead(self, lead: String) -> Self {
        Self { lead, ..self }
    }

    pub fn remark(mut self, remark: &str) -> Self {
        if !remark.is_empty() {
            self.remark += &format!(" ({})", visible(remark));
        }
        self
    }

    pub fn width(&self) -> usize {
        width(&self.lead) + width(&self.scope) + width(&self.text) + width(&self.remark)
    }

    /// Appends as much of the cell as fits in `room`, and says how wide that is.
    pub(super) fn draw(&self, out: &mut String, room: usize) -> usize {
        let room = room.saturating_sub(width(&self.lead)).max(1);
        let text = cut_to_width(&self.text, room);
        let remark = if width(&text) + width(&self.remark) <= room {
            &self.remark
        } else {
            ""
        };
        let scope = last_scopes(&self.scope, room.saturating_sub(width(&text) + width(remark)));
        let mut drawn = 0;
        for (style, part) in [
            (DIM, &*self.lead),
            (DIM, &scope),
            (self.style, &text),
            (DIM, remark),
        ] {
            if !part.is_empty() {
                *out += &format!("{style}{part}{style:#}");
                drawn += width(part);
            }
        }
        drawn
    }
}

/// As many whole namespaces or folders from the end of `scope` as fit in `room`.
fn last_scopes(scope: &str, room: usize) -> String {
    if width(scope) <= room {
        return scope.into();
    }
    let starts = scope
        .rmatch_indices([':', '/', '\\', '.'])
        .map(|(end, _)| &scope[end + 1..]);
    let rest = starts
        .filter(|rest| !rest.starts_with(':'))
        .take_while(|rest| width(rest) < room)
        .last();
    rest.map_or_else(String::new, |rest| format!("…{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_scopes_before_its_end() {
        for (case, cell, room, expected) in [
            (
                "all of it fits",
                Cell::scoped("acme::Book::", "add"),
                15,
                "acme::Book::add",
            ),
            (
                "the outer scope goes first",
                Cell::scoped("acme::Book::", "add"),
                14,
                "…Book::add",
            ),
            (
                "then the inner one",
                Cell::scoped("acme::Book::", "add"),
                9,
                "…add",
            ),
            ("only then the end", Cell::scoped("acme::", "insert"), 4, "ins…"),
            (
                "a path loses folders",
                Cell::path("/usr/include/stdio.h"),
                17,
                "…include/stdio.h",
            ),
            ("wide characters count twice", Cell::new("日本語"), 5, "日本…"),
        ] {
            let mut drawn = String::new();
            let columns = cell.draw(&mut drawn, room);
            assert_eq!(
                anstream::adapter::strip_str(&drawn).to_string(),
                expected,
                "{case}"
            );
            assert_eq!(columns, width(expected), "{case}");
        }
    }
}

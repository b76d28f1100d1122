//! `Copyright 2024` is a folded stack. Lines like it are counted, and pointed out if they look out of place.

use super::Line;
use crate::problem::Problem;
use crate::profile::Builder;
use crate::sort::SharedSort;

const EXAMPLES: usize = 3;

type Example = (u64, String);

#[derive(Default)]
pub struct Prose {
    /// One name, of several words.
    sentences: Vec<Example>,
    /// From paragraphs in which no stack has a caller. Those from `paragraph` on are of the current one.
    apart: Vec<Example>,
    paragraph: usize,
    paragraph_has_callers: bool,
    has_callers: bool,
    last_line: u64,
}

impl Prose {
    /// `lone_name` is set if the stack has no callers.
    #[inline]
    pub fn see(&mut self, line: &Line, lone_name: Option<&[u8]>) {
        if std::mem::replace(&mut self.last_line, line.number) + 1 != line.number {
            (self.paragraph, self.paragraph_has_callers) = (self.apart.len(), false);
        }
        let Some(name) = lone_name else {
            (self.paragraph_has_callers, self.has_callers) = (true, true);
            return self.apart.truncate(self.paragraph);
        };
        if self.sentences.len() < EXAMPLES && name.contains(&b' ') {
            self.sentences.push((line.number, line.excerpt()));
        }
        if self.apart.len() < EXAMPLES && !self.paragraph_has_callers && !name.is_empty() {
            self.apart.push((line.number, line.excerpt()));
        }
    }

    pub fn report(self, among_other_text: bool, builder: &mut Builder) {
        let apart = self.apart.into_iter().filter(|_| self.has_callers);
        let mut suspects: Vec<_> =
            apart.chain(self.sentences.into_iter().filter(|_| among_other_text)).collect();
        suspects.order_by(Ord::cmp);
        suspects.dedup();
        if !suspects.is_empty() {
            let examples = suspects.iter().take(EXAMPLES).map(|(line, text)| format!("line {line}: {text}"));
            let what = "some lines that were counted as stacks may be other text that ends in a number";
            builder.notice(
                Problem::new(what).examples(examples).remedy("If they are, remove them from the file."),
            );
        }
    }
}

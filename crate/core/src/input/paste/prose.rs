//! `Copyright 2024` and `$ head -n 20` are folded stacks. Such lines are counted, and pointed out if they look out of place.

use super::wrapping::is_wrapping;
use crate::base::problem::{Problem, excerpt_of};
use crate::profile::{Builder, Profile};

const EXAMPLES: usize = 3;

/// A line that may be quoted in the notice. Examples sort by their line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Example {
    number: u64,
    excerpt: String,
}

impl Example {
    fn new(number: u64, line: &[u8]) -> Self {
        Self {
            number,
            excerpt: excerpt_of(line),
        }
    }
}

/// The first few lines of a folded file that were counted as stacks, but may be other text.
#[derive(Default)]
pub struct Prose {
    /// Lines whose stack is one name of several words.
    sentences: Vec<Example>,
    /// Lines whose stack is one name that looks like a prompt with its command, each with that name.
    prompts: Vec<(Example, Vec<u8>)>,
    /// Lines from paragraphs in which no stack has a caller. Those from `paragraph` on are of the current
    /// one.
    apart: Vec<Example>,
    paragraph: usize,
    paragraph_has_callers: bool,
    has_callers: bool,
    last_line: u64,
}

impl Prose {
    /// Takes note of the stack on line `number`. `lone_name` is set if the stack has no callers.
    #[inline]
    pub fn see(&mut self, number: u64, line: &[u8], lone_name: Option<&[u8]>) {
        if std::mem::replace(&mut self.last_line, number) + 1 != number {
            self.paragraph = self.apart.len();
            self.paragraph_has_callers = false;
        }
        let Some(name) = lone_name else {
            self.paragraph_has_callers = true;
            self.has_callers = true;
            self.apart.truncate(self.paragraph);
            return;
        };
        if self.prompts.len() < EXAMPLES && is_wrapping(line) {
            self.prompts.push((Example::new(number, line), name.into()));
        }
        if self.sentences.len() < EXAMPLES && name.contains(&b' ') {
            self.sentences.push(Example::new(number, line));
        }
        if self.apart.len() < EXAMPLES && !self.paragraph_has_callers && !name.is_empty() {
            self.apart.push(Example::new(number, line));
        }
    }

    /// Adds a notice that quotes the suspect lines, if there are any. Names of several words are suspect
    /// only `among_other_text`.
    pub fn report(self, among_other_text: bool, builder: &mut Builder) {
        let apart = self.apart.into_iter().filter(|_| self.has_callers);
        let sentences = self.sentences.into_iter().filter(|_| among_other_text);
        let prompts = self
            .prompts
            .into_iter()
            .filter(|(_, name)| !is_in_a_call(name, &builder.profile));
        let mut suspects: Vec<_> = apart
            .chain(sentences)
            .chain(prompts.map(|(line, _)| line))
            .collect();
        suspects.sort_by(Ord::cmp);
        suspects.dedup();
        if !suspects.is_empty() {
            let examples = suspects
                .iter()
                .take(EXAMPLES)
                .map(|line| format!("line {}: {}", line.number, line.excerpt));
            let what = "some lines that were counted as stacks may be other text that ends in a number";
            builder.notice(
                Problem::new(what)
                    .examples(examples)
                    .remedy("If they are, remove them from the file."),
            );
        }
    }
}

/// Whether `name` calls or is called somewhere, which shows that it is a function.
fn is_in_a_call(name: &[u8], profile: &Profile) -> bool {
    let has_name = |frame| profile.name(frame).as_bytes() == name;
    profile.stacks.values().iter().any(|node| {
        node.parent
            .is_some_and(|caller| has_name(node.item) || has_name(profile.stacks[caller].item))
    })
}

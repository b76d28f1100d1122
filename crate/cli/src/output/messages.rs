//! Errors and notices, on standard error.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use anstyle::{AnsiColor, Style};
use profscope_core::Problem;
use profscope_core::front_end::{Message, plural, visible};

use super::advice::last_step;

pub fn error(text: &str) {
    say("error", AnsiColor::Red.on_default().bold(), text);
}

pub fn notice(text: &str) {
    say("notice", AnsiColor::Yellow.on_default().bold(), text);
}

fn say(kind: &str, style: Style, text: &str) {
    let lines: Vec<_> = text.lines().map(visible).collect();
    // With standard error closed there is nobody left to tell.
    writeln!(
        anstream::stderr(),
        "{style}{kind}:{style:#} {}",
        lines.join("\n  ")
    )
    .ok();
}

/// All of `problem`, with the step that it needs in the command's words.
pub fn problem_text(problem: &Problem) -> String {
    match &problem.details().need {
        Some(need) => format!("{problem}\n{}", last_step(need)),
        None => problem.to_string(),
    }
}

/// The same, for a problem that is part of an answer.
pub fn text_of(message: &Message) -> String {
    let places = message
        .file
        .iter()
        .chain(&message.place)
        .map(|place| format!("{place}: "));
    let examples = message.examples.iter().map(|example| format!("\n    {example}"));
    let remedy = message
        .remedy
        .iter()
        .cloned()
        .chain(message.need.iter().map(last_step))
        .map(|remedy| format!("\n{remedy}"));
    places
        .chain([message.what.clone()])
        .chain(examples)
        .chain(remedy)
        .collect()
}

/// Notices in the order met. What many files have in common is said once.
#[derive(Default)]
pub struct Notices {
    /// Each with the other files that it holds for.
    firsts: Vec<(Problem, Vec<String>)>,
    by_gist: HashMap<String, usize>,
    seen: HashSet<String>,
}

impl Notices {
    pub fn add(&mut self, notice: &Problem) {
        if !self.seen.insert(notice.to_string()) {
            return;
        }
        let details = notice.details();
        // One fault gives each file other counts.
        let is_count = |word: &&str| word.chars().all(|it| it.is_ascii_digit() || ",.%".contains(it));
        let gist = details.what.split(' ').filter(|word| !is_count(word)).collect();
        let index = *self.by_gist.entry(gist).or_insert(self.firsts.len());
        match self.firsts.get_mut(index) {
            Some((first, others)) if first.details().file != details.file => {
                others.extend(details.file.clone())
            }
            _ => self.firsts.push((notice.clone(), Vec::new())),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.firsts.iter().map(|(first, others)| {
            let first = problem_text(first);
            let mut others: Vec<_> = others.iter().map(|other| visible(other)).collect();
            others.sort();
            others.dedup();
            match &others[..] {
                [] => first,
                [other] => format!("{first}\nLikewise {other}."),
                [other, rest @ ..] => {
                    format!(
                        "{first}\nLikewise {other} and {}.",
                        plural(rest.len(), "more file")
                    )
                }
            }
        })
    }

    pub fn print(&self) {
        self.texts().for_each(|text| notice(&text));
    }
}

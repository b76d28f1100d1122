//! Errors and notices, on standard error.

use std::collections::HashMap;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use profscope_core::Problem;
use profscope_core::internal::workspace::api::Message;
use profscope_core::internal::{plural, visible};

pub fn error(text: &str) {
    say("error", AnsiColor::Red.on_default().bold(), text);
}

pub fn notice(text: &str) {
    say("notice", AnsiColor::Yellow.on_default().bold(), text);
}

fn say(kind: &str, style: Style, text: &str) {
    let lines: Vec<_> = text.lines().map(visible).collect();
    // With standard error closed there is nobody left to tell.
    writeln!(anstream::stderr(), "{style}{kind}:{style:#} {}", lines.join("\n  ")).ok();
}

pub fn text_of(message: &Message) -> String {
    let places = message.file.iter().chain(&message.place).map(|place| format!("{place}: "));
    let examples = message.examples.iter().map(|example| format!("\n    {example}"));
    let remedy = message.remedy.iter().map(|remedy| format!("\n{remedy}"));
    places.chain([message.what.clone()]).chain(examples).chain(remedy).collect()
}

/// Notices in the order met. What many files have in common is said once.
#[derive(Default)]
pub struct Notices {
    /// Each with the other files that it holds for.
    firsts: Vec<(Problem, Vec<String>)>,
    by_text: HashMap<String, usize>,
}

impl Notices {
    pub fn add(&mut self, notice: &Problem) {
        let details = notice.details();
        let index = *self.by_text.entry(details.what.clone()).or_insert(self.firsts.len());
        match self.firsts.get_mut(index) {
            None => self.firsts.push((notice.clone(), Vec::new())),
            Some((first, _)) if first.details().file == details.file => {}
            Some((_, others)) => others.extend(details.file.clone()),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.firsts.iter().map(|(first, others)| {
            let mut others: Vec<_> = others.iter().map(|other| visible(other)).collect();
            others.sort();
            others.dedup();
            match &others[..] {
                [] => first.to_string(),
                [other] => format!("{first}\nThe same holds for {other}."),
                [other, rest @ ..] => {
                    format!("{first}\nThe same holds for {other} and {}.", plural(rest.len(), "more file"))
                }
            }
        })
    }

    pub fn print(&self) {
        self.texts().for_each(|text| notice(&text));
    }
}

//! Errors and notices, on standard error.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anstyle::{AnsiColor, Style};
use profscope_core::Problem;
use profscope_core::front_end::{Message, visible};

use super::advice::last_step;

static IS_QUIET: AtomicBool = AtomicBool::new(false);
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// From now on, notices are left out.
pub fn be_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
}

pub fn error(text: &str) {
    say("error", AnsiColor::Red.on_default().bold(), text);
}

/// Says `text`, unless it has been said.
pub fn notice(text: &str) {
    let is_new = SAID
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(text.into());
    if is_new && !IS_QUIET.load(Ordering::Relaxed) {
        say("notice", AnsiColor::Yellow.on_default().bold(), text);
    }
}

/// Says what the user has to do next, without which the command has been of no use.
pub fn step(text: &str) {
    text.lines().for_each(|line| write_line(&visible(line)));
}

fn say(kind: &str, style: Style, text: &str) {
    let lines: Vec<_> = text.lines().map(visible).collect();
    write_line(&format!("{style}{kind}:{style:#} {}", lines.join("\n  ")));
}

fn write_line(line: &str) {
    // With standard error closed there is nobody left to tell.
    writeln!(anstream::stderr(), "{line}").ok();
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
    let examples = message.examples.iter().map(|example| format!("\n    {example}"));
    let remedies = remedies(message).map(|remedy| format!("\n{remedy}"));
    [cause(message)]
        .into_iter()
        .chain(examples)
        .chain(remedies)
        .collect()
}

/// `message` in one line, with only the first of its examples.
pub fn brief(message: &Message) -> String {
    let mut text = cause(message);
    match &message.examples[..] {
        [] => {}
        [only] => text += &format!(" ({})", only.trim()),
        [first, ..] => text += &format!(" ({}, …)", first.trim()),
    }
    remedies(message).fold(text, |text, remedy| followed_by(&text, &remedy))
}

/// `text` as a sentence, and then another on the same line.
pub fn followed_by(text: &str, sentence: &str) -> String {
    format!("{}. {sentence}", text.strip_suffix('.').unwrap_or(text))
}

fn cause(message: &Message) -> String {
    let places = message.file.iter().chain(&message.place);
    places
        .map(|place| format!("{place}: "))
        .chain([message.what.clone()])
        .collect()
}

fn remedies(message: &Message) -> impl Iterator<Item = String> {
    message
        .remedy
        .iter()
        .cloned()
        .chain(message.need.iter().map(last_step))
}

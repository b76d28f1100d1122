//! The notices of many files, with what they have in common said once.

use std::collections::{HashMap, HashSet};

use profscope_core::Problem;
use profscope_core::front_end::{AnalysisOptions, Engine, Kind, Message, gist, plural, visible};

use super::messages::{brief, followed_by, notice, problem_text};

/// Notices in the order met.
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
        let index = *self
            .by_gist
            .entry(gist(&details.what))
            .or_insert(self.firsts.len());
        match self.firsts.get_mut(index) {
            Some((first, others)) if first.details().file != details.file => {
                others.extend(details.file.clone())
            }
            _ => self.firsts.push((notice.clone(), Vec::new())),
        }
    }

    /// Each notice in full.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.firsts.iter().map(|(first, others)| match likewise(others) {
            Some(others) => format!("{}\n{others}", problem_text(first)),
            None => problem_text(first),
        })
    }

    /// The first notice of each kind.
    pub fn each(&self) -> impl Iterator<Item = &Problem> {
        self.firsts.iter().map(|(first, _)| first)
    }

    /// Prints each notice in full.
    pub fn print(&self) {
        self.texts().for_each(|text| notice(&text));
    }

    /// Prints a line for each notice that is not about a binary.
    pub fn print_each_briefly(&self) {
        for (first, others) in self.firsts.iter().filter(|(first, _)| !is_of_binary(first)) {
            let text = brief(&Message::from(first));
            notice(&likewise(others).map_or(text.clone(), |others| followed_by(&text, &others)));
        }
    }

    /// Prints a line for each notice, and one for all that are about the binaries of the runs in `engine`.
    pub fn print_briefly(&self, engine: &Engine, options: &AnalysisOptions) {
        self.print_each_briefly();
        if self.each().any(is_of_binary) {
            let unnamed = engine.unnamed_code(options);
            unnamed.refusals.iter().for_each(|refusal| notice(refusal));
            if let Some(summary) = unnamed.summary {
                notice(&followed_by(&summary, "`profscope info` says what to add."));
            }
        }
    }
}

fn is_of_binary(notice: &Problem) -> bool {
    notice.details().kind == Kind::Binary
}

fn likewise(files: &[String]) -> Option<String> {
    let mut files: Vec<_> = files.iter().map(|file| visible(file)).collect();
    files.sort();
    files.dedup();
    Some(match files.split_first()? {
        (file, []) => format!("Likewise {file}."),
        (file, rest) => format!("Likewise {file} and {}.", plural(rest.len(), "more file")),
    })
}

//! The notices of many files, with what they have in common said once.

use std::collections::{HashMap, HashSet};

use profscope_core::Problem;
use profscope_core::front_end::{AnalysisOptions, Engine, Kind, Message, plural, visible};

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

    /// Each notice in full.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.firsts.iter().map(|(first, others)| match likewise(others) {
            Some(others) => format!("{}\n{others}", problem_text(first)),
            None => problem_text(first),
        })
    }

    /// Prints each notice in full.
    pub fn print(&self) {
        self.texts().for_each(|text| notice(&text));
    }

    /// Prints a line for each notice, and one for all that are about the binaries of the runs in `engine`.
    pub fn print_briefly(&self, engine: &Engine, options: &AnalysisOptions) {
        let is_of_binary = |(first, _): &&(Problem, _)| first.details().kind == Kind::Binary;
        let (of_binaries, others): (Vec<_>, Vec<_>) = self.firsts.iter().partition(is_of_binary);
        for (first, others) in others {
            let text = brief(&Message::from(first));
            notice(&likewise(others).map_or(text.clone(), |others| followed_by(&text, &others)));
        }
        if !of_binaries.is_empty() {
            let unnamed = engine.unnamed_code(options);
            unnamed.refusals.iter().for_each(|refusal| notice(refusal));
            if let Some(summary) = unnamed.summary {
                notice(&followed_by(&summary, "`profscope info` says what to add."));
            }
        }
    }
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

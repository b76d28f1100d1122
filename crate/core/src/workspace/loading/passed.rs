//! The files that were passed over, and the few cases in which they are opened after all.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::origin::Origin;
use crate::base::numbers::counted;
use crate::base::problem::Problem;
use crate::format::{Content, Passed, Reason};

const EXAMPLES: usize = 3;

/// The files of one side that were passed over.
#[derive(Default)]
pub struct PassedFiles {
    /// By path.
    files: BTreeMap<String, PassedFile>,
    drops: HashMap<u32, Tally>,
}

/// One file that was passed over.
pub struct PassedFile {
    pub passed: Passed,
    /// The front end's, if this is a file of its own and no member of an archive.
    pub handle: Option<u32>,
    drop: u32,
    /// The file to open for a second look: this one, or its archive.
    origin_path: String,
}

/// What one drop has held so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// A profile, a binary, code, or something that has an error of its own.
    has_use: bool,
    has_more_than_guesses: bool,
}

/// Files to open again, with `Origin::second_look` set to `reason`, since their drop held nothing better.
pub struct SecondLook {
    /// Why the files were passed over at first.
    pub reason: Reason,
    /// The paths of the files, or of the archives that hold them.
    pub paths: BTreeSet<String>,
}

impl PassedFiles {
    /// Takes note of one thing that came out of `origin`. `content` is absent for an error.
    pub(crate) fn note(&mut self, origin: &Origin, path: &str, content: Option<&Content>) {
        let tally = self.drops.entry(origin.drop).or_default();
        let Some(Content::PassedOver { passed, text }) = content else {
            tally.has_use = true;
            tally.has_more_than_guesses |=
                origin.second_look.is_none() && origin.format.is_none() && !origin.sources_only;
            self.files.remove(path);
            return;
        };
        // Whoever gives sources knows that there are other files among them.
        if origin.sources_only {
            tally.has_use |= text.is_some();
            return;
        }
        tally.has_use |= passed.reason == Reason::Saved;
        // Whoever names a format has vouched for the guesses.
        let is_no_guess = !matches!(
            passed.reason,
            Reason::Guess | Reason::Housekeeping | Reason::OwnOutput
        );
        tally.has_more_than_guesses |= is_no_guess && origin.format.is_none();
        let handle = origin.handle.filter(|_| path == origin.file.path);
        let file = PassedFile {
            passed: passed.clone(),
            handle,
            drop: origin.drop,
            origin_path: origin.file.path.clone(),
        };
        self.files.insert(path.into(), file);
    }

    pub fn clear(&mut self) {
        self.files.clear();
    }

    /// Whether files were given, and none of them was of any use.
    pub fn is_all(&self) -> bool {
        !self.files.is_empty() && !self.drops.values().any(|tally| tally.has_use)
    }

    /// The files for each reason that has any, by path.
    pub fn by_reason(&self) -> BTreeMap<Reason, Vec<(&str, &PassedFile)>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (path, file) in &self.files {
            groups
                .entry(file.passed.reason)
                .or_default()
                .push((path.as_str(), file));
        }
        groups
    }

    /// One notice for all, and one for each profile that is empty, since that is a run that failed.
    pub(super) fn notices(&self, is_worth_naming: impl Fn(&str) -> bool) -> Vec<Problem> {
        let mut groups = self.by_reason();
        let empty = groups.remove(&Reason::EmptyProfile).unwrap_or_default();
        let mut notices: Vec<_> = empty
            .iter()
            .filter_map(|(_, file)| file.passed.cause.clone())
            .collect();
        if groups.is_empty() {
            return notices;
        }
        let count = groups.values().map(Vec::len).sum();
        let counts: Vec<_> = groups
            .iter()
            .map(|(reason, files)| reason.counted(files.len()))
            .collect();
        let what = format!(
            "passed over {}: {}",
            counted(count, "file", "files"),
            counts.join(", ")
        );
        let doubtful = groups
            .iter()
            .filter(|(reason, _)| reason.may_hide_a_profile())
            .flat_map(|(_, files)| files);
        let examples = doubtful
            .filter(|(path, _)| is_worth_naming(path))
            .take(EXAMPLES)
            .map(|(path, file)| file.in_one_line(path));
        notices.push(Problem::new(what).examples(examples));
        notices
    }

    /// The saved files of `drop`; or else its guesses, if it holds nothing else.
    pub(super) fn second_look(&self, drop: u32) -> Option<SecondLook> {
        let has_only_guesses = self
            .drops
            .get(&drop)
            .is_some_and(|tally| !tally.has_more_than_guesses);
        let guesses = || self.passed_for(drop, Reason::Guess).filter(|_| has_only_guesses);
        self.passed_for(drop, Reason::Saved).or_else(guesses)
    }

    /// The path of every file, with the reason why it was passed over.
    pub(super) fn with_reasons(&self) -> Vec<(&str, String)> {
        let files = self.by_reason().into_values().flatten();
        files
            .map(|(path, file)| (path, file.cause().unwrap_or(file.passed.reason.name()).to_owned()))
            .collect()
    }

    fn passed_for(&self, drop: u32, reason: Reason) -> Option<SecondLook> {
        let files = self
            .files
            .values()
            .filter(|file| file.drop == drop && file.passed.reason == reason);
        let paths: BTreeSet<_> = files.map(|file| file.origin_path.clone()).collect();
        (!paths.is_empty()).then_some(SecondLook { reason, paths })
    }
}

impl PassedFile {
    /// What is known of it beyond its reason.
    pub fn cause(&self) -> Option<&str> {
        self.passed
            .cause
            .as_ref()
            .map(|cause| cause.details().what.as_str())
    }

    fn in_one_line(&self, path: &str) -> String {
        self.cause()
            .map_or(path.into(), |cause| format!("{path}: {cause}"))
    }
}

impl Reason {
    /// `3 build products`.
    pub fn counted(self, count: usize) -> String {
        let (one, many) = match self {
            Self::EmptyProfile => ("empty profile", "empty profiles"),
            Self::Guess => ("that might be a profile", "that might be profiles"),
            Self::Saved => ("saved report", "saved reports"),
            Self::Unreadable => ("that cannot be read", "that cannot be read"),
            Self::Foreign => ("of a kind that is not read", "of kinds that are not read"),
            Self::OwnOutput => ("that this command writes", "that this command writes"),
            Self::ProjectData => ("of test or vendored data", "of test or vendored data"),
            Self::BuildProduct => ("build product", "build products"),
            Self::Document => ("document or picture", "documents and pictures"),
            Self::Other => ("other", "others"),
            Self::Housekeeping => (
                "of version control or the system",
                "of version control or the system",
            ),
        };
        counted(count, one, many)
    }

    /// What one such file is.
    fn name(self) -> &'static str {
        match self {
            Self::Saved => "a saved report",
            Self::OwnOutput => "this command's output",
            Self::BuildProduct => "a build product",
            Self::Document => "a document or a picture",
            Self::Housekeeping => "a file of version control or the system",
            _ => "no profile, binary or code",
        }
    }

    /// Whether a run that the user meant could be among such files.
    pub fn may_hide_a_profile(self) -> bool {
        self <= Self::Foreign
    }
}

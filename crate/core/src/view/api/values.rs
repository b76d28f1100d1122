//! The pieces that answers are made of.

use super::{ProblemKind, Verdict};
use crate::base::escape::visible;
use crate::base::problem::{Place, Problem};
use crate::base::wire::{answers, requests};

requests! {
    /// Stands for a function. It stays valid as files come and go, and when a binary names its address.
    #[derive(Eq, Hash)]
    pub struct FunctionKey(pub String);

    /// Rows `start..start + length` of a list.
    #[derive(Copy)]
    pub struct Window {
        pub start: u32,
        pub length: u32,
    }
}

impl Window {
    pub const ALL: Self = Self { start: 0, length: u32::MAX };

    pub fn of<T>(self, rows: &[T]) -> &[T] {
        let rest = rows.get(self.start as usize..).unwrap_or_default();
        &rest[..rest.len().min(self.length as usize)]
    }
}

answers! {
    /// What a row is about: a function, or in a grouped table a line, a file or a binary.
    /// Its texts are safe to show, and cut if they are very long.
    pub struct Subject {
        /// For a group, its heaviest function.
        pub key: FunctionKey,
        /// `scope` and `name` together are the short name, which no other function has.
        pub scope: String,
        pub name: String,
        pub full_name: String,
        /// The base name.
        pub module: String,
        pub file: String,
        pub inlined: bool,
        /// It has no symbol.
        pub unresolved: bool,
        /// 0 to 359, by binary; the same in every load.
        pub hue: u16,
    }

    #[derive(Default)]
    pub struct CostText {
        /// Rounded, in the column's unit: `445 ms`. A change has its sign. Empty for zero.
        pub text: String,
        /// All digits, in the metric's own unit, as a JSON number: `445120000`.
        pub exact: String,
        /// Of the unfiltered total, for a bar; a change's is of the baseline's total.
        pub share: f64,
        /// That share as text: `33.0%`.
        pub percent: String,
    }

    /// One cost. In a comparison `value` is the candidate's.
    pub struct CostCell {
        pub value: CostText,
        pub comparison: Option<Comparison>,
    }

    pub struct Comparison {
        pub base: CostText,
        /// Candidate minus baseline.
        pub change: CostText,
        /// Relative to `base`: `+107%`, `new` or `gone`.
        pub relative: String,
        pub verdict: Verdict,
        /// The 95% interval of `change`, where one can be known.
        pub low: Option<CostText>,
        pub high: Option<CostText>,
    }

    /// A problem, in the words that the command prints too.
    pub struct Message {
        pub kind: ProblemKind,
        pub file: Option<String>,
        /// `line 212`
        pub place: Option<String>,
        pub what: String,
        pub examples: Vec<String>,
        pub remedy: Option<String>,
    }
}

impl From<&Problem> for Message {
    fn from(problem: &Problem) -> Self {
        let details = problem.details();
        let shown = |text: &String| visible(text).into_owned();
        Self {
            kind: details.kind,
            file: details.file.as_ref().map(shown),
            place: match details.place {
                Place::Whole => None,
                Place::Line(line) => Some(format!("line {line}")),
                Place::Byte(byte) => Some(format!("byte {byte}")),
            },
            what: shown(&details.what),
            examples: details.examples.iter().map(shown).collect(),
            remedy: details.remedy.as_ref().map(shown),
        }
    }
}

//! What a view tells the user beside its numbers. The core states the fact, and the front end the last step.

use crate::base::escape::visible;
use crate::base::need::Need;
use crate::base::problem::{Kind, Place, Problem};
use crate::base::wire::answers;

answers! {
    /// A fact that the user should know, and what they could give to change it.
    pub struct Advice {
        /// One or two sentences that hold for any reader, and are safe to show.
        pub text: String,
        /// What is missing, if anything.
        pub need: Option<Need>,
    }

    /// An error or a notice, with each part safe to show.
    pub struct Message {
        /// The kind of problem, for a front end that acts on some.
        pub kind: Kind,
        /// The path of the file that it is about.
        pub file: Option<String>,
        /// The place in that file: `line 212`.
        pub place: Option<String>,
        /// What is wrong.
        pub what: String,
        /// Excerpts of the input that show it.
        pub examples: Vec<String>,
        /// What to do about it.
        pub remedy: Option<String>,
        /// What the remedy takes, for the front end to word.
        pub need: Option<Need>,
    }
}

impl Advice {
    pub(crate) fn fact(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            need: None,
        }
    }

    pub(super) fn needing(text: impl Into<String>, need: Need) -> Self {
        Self {
            text: text.into(),
            need: Some(need),
        }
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
            need: details.need.clone(),
        }
    }
}

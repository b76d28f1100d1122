//! The words by which the saved format holds choices. They are part of that format, and never change.

use crate::analysis::options::{Action, Renames, Scale};
use crate::analysis::stacks::outline::Opening;
use crate::analysis::tables::sheet::{Grouping, SortBy};
use crate::base::problem::{Result, excerpt};
use crate::format::saved::damaged;
use crate::view::branches::BranchList;
use crate::view::flame::ColourBy;
use crate::view::state::Tab;
use crate::workspace::Side;

/// The word for each value of one choice.
pub struct Words<T: 'static>(&'static [(&'static str, T)]);

pub const ACTIONS: Words<Action> = Words(&[
    ("focus", Action::Focus),
    ("hide", Action::Hide),
    ("drop", Action::Drop),
    ("collapse", Action::Collapse),
    ("squash", Action::Squash),
    ("fold-recursion", Action::FoldRecursion),
]);
pub const RENAMES: Words<Renames> = Words(&[("functions", Renames::Functions), ("files", Renames::Files)]);
pub const SCALES: Words<Scale> = Words(&[
    ("per-run", Scale::PerRun),
    ("sum", Scale::Sum),
    ("share", Scale::Share),
]);
pub const SIDES: Words<Side> = Words(&[("baseline", Side::Baseline), ("candidate", Side::Candidate)]);
pub const TABS: Words<Tab> = Words(&[
    ("tree", Tab::Tree),
    ("flame", Tab::Flame),
    ("functions", Tab::Functions),
    ("graph", Tab::Graph),
    ("branches", Tab::Branches),
    ("trend", Tab::Trend),
]);
pub const COLOURINGS: Words<ColourBy> = Words(&[
    ("package", ColourBy::Package),
    ("binary", ColourBy::Binary),
    ("cost", ColourBy::Cost),
]);
pub const GROUPINGS: Words<Grouping> = Words(&[
    ("function", Grouping::Function),
    ("line", Grouping::Line),
    ("file", Grouping::File),
    ("module", Grouping::Module),
]);
pub const SORTS: Words<SortBy> = Words(&[
    ("self", SortBy::Own),
    ("total", SortBy::Total),
    ("baseline", SortBy::Base),
    ("candidate", SortBy::Candidate),
    ("calls", SortBy::Calls),
    ("name", SortBy::Name),
]);
pub const OPENINGS: Words<Opening> = Words(&[
    ("closed", Opening::Closed),
    ("open", Opening::Open),
    ("all", Opening::All),
]);
pub const BRANCH_LISTS: Words<BranchList> = Words(&[
    ("branches", BranchList::Branches),
    ("instructions", BranchList::Instructions),
    ("loops", BranchList::Loops),
    ("ranges", BranchList::Ranges),
]);

impl<T: Clone + PartialEq> Words<T> {
    /// The word for `value`; empty if it has none.
    pub fn word(&self, value: &T) -> String {
        self.0
            .iter()
            .find(|(_, known)| known == value)
            .map_or("", |(word, _)| word)
            .into()
    }

    /// The value that `word` stands for.
    pub fn meaning(&self, word: &str) -> Option<T> {
        self.0
            .iter()
            .find(|(known, _)| *known == word)
            .map(|(_, value)| value.clone())
    }

    /// The same, for a choice that changes numbers, and so has no default to fall back on.
    pub fn required(&self, word: &str) -> Result<T> {
        self.meaning(word)
            .ok_or_else(|| damaged(format!("it has the unknown setting \"{}\"", excerpt(word))))
    }
}

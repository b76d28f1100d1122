//! All that the trend of a series is made from, and the words for its builds and changes.

use std::ops::Range;

use super::answer::{BuildPair, TrendChange, TrendLink};
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::noise::{Judgement, Verdict};
use crate::analysis::costs::sides::Sides;
use crate::analysis::keys::Selection;
use crate::analysis::series::builds::{Followed, Lineup};
use crate::analysis::series::changes::Change;
use crate::analysis::series::findings::Findings;
use crate::base::escape::shown;
use crate::view::cells::{CostFormatter, CostText};
use crate::workspace::{PerSide, Side};

/// The builds in one order, with what was found in them.
pub struct TrendContext {
    pub lineup: Lineup,
    pub findings: Findings,
    /// Names keep their parameters and template arguments.
    pub full_names: bool,
    /// How the options narrow the numbers.
    pub remarks: Vec<String>,
    /// The names of what looked like builds, and holds no profile.
    pub left_out: Vec<String>,
    /// The texts of the filters that match nothing in any build.
    pub idle_filters: Vec<String>,
}

/// A cost in two ranges of builds, with what writes it.
pub(super) struct Compared {
    pub sides: Sides,
    pub cost: Cost,
    pub costs: CostFormatter,
}

impl TrendContext {
    pub(super) fn build_count(&self) -> usize {
        self.lineup.builds.len()
    }

    /// The name of a build, safe to show.
    pub(super) fn label(&self, build: usize) -> String {
        shown(&self.lineup.builds[build].build.name)
    }

    /// The name of the one build in `builds`, or those of the first and the last.
    pub(super) fn labels(&self, builds: Range<usize>) -> String {
        match builds.len() {
            1 => self.label(builds.start),
            _ => format!("{} to {}", self.label(builds.start), self.label(builds.end - 1)),
        }
    }

    /// The first build against the last, whose totals choose the unit of all costs.
    pub(super) fn ends(&self) -> Compared {
        let last = self.build_count() - 1;
        let ends = PerSide {
            baseline: 0..1,
            candidate: last..last + 1,
        };
        let (sides, cost) = self.lineup.compared(Followed::Total, &ends);
        let costs = CostFormatter::new(self.lineup.metric.clone(), sides);
        Compared { sides, cost, costs }
    }

    pub(super) fn compared(&self, followed: Followed, levels: &PerSide<Range<usize>>) -> Compared {
        let (sides, cost) = self.lineup.compared(followed, levels);
        let costs = self.ends().costs.for_sides(sides);
        Compared { sides, cost, costs }
    }

    /// The mean of the runs of one build.
    pub(super) fn cost_in(&self, followed: Followed, build: usize) -> CostText {
        let Compared { cost, costs, .. } = self.compared(followed, &PerSide::from_fn(|_| build..build + 1));
        costs.cell_of(&cost, Side::Candidate).value
    }

    /// `change` as a table lists it.
    pub(super) fn listed(&self, followed: Followed, change: &Change) -> TrendChange {
        let Compared { sides, cost, costs } = self.compared(followed, &change.levels);
        let measured = sides.change(&cost).to_f64();
        let judgement = Judgement::new(Verdict::of(&sides, &cost, true), measured, measured, None);
        TrendChange {
            build: change.build() as u32,
            last_build: change.last_build() as u32,
            earliest: change.likely.start as u32,
            latest: change.likely.end as u32 - 1,
            place: self.labels(change.build()..change.last_build() + 1),
            note: match change.is_creep() {
                true => Some("creep".into()),
                false => self.doubt(change),
            },
            cost: costs.judged_cell(&cost, || judgement),
            link: self.link(followed, change.build() - 1, change.last_build()),
        }
    }

    /// Which other builds a step may be in, if the runs leave that open.
    pub(super) fn doubt(&self, change: &Change) -> Option<String> {
        let other = change.likely.clone().find(|&build| build != change.build())?;
        Some(match change.likely.len() {
            2 => format!("or {}", self.label(other)),
            _ => format!("or another of {}", self.labels(change.likely.clone())),
        })
    }

    /// The comparison of two builds, with `followed` selected.
    pub(super) fn link(&self, followed: Followed, baseline: usize, candidate: usize) -> TrendLink {
        let name = |build: usize| self.lineup.builds[build].build.name.clone();
        let functions = &self.lineup.functions;
        let selection = match followed {
            Followed::Total => None,
            // A comparison may have a function for each address.
            Followed::Function(function) if functions.paired[function].unresolved => None,
            Followed::Function(function) => {
                Some(Selection::of_function(functions.key_for_any_index(function)))
            }
        };
        TrendLink {
            builds: BuildPair {
                baseline: name(baseline),
                candidate: name(candidate),
            },
            selection,
        }
    }
}

//! The choices that a user makes about an analysis, and its verdicts.

use crate::base::wire::requests;

requests! {
    #[derive(Copy, Eq, Hash)]
    pub enum Side {
        Baseline,
        /// Also the side of a profile that is only viewed.
        Candidate,
    }

    /// How the runs of a side become one number, in a comparison. A side alone is always summed.
    #[derive(Copy, Default)]
    pub enum Scale {
        /// The mean, so that five runs compare with three.
        #[default]
        PerRun,
        Sum,
        /// The part of the side's total, for recordings of unequal length.
        Share,
    }

    #[derive(Copy)]
    pub enum Verdict {
        More,
        Less,
        New,
        Gone,
        /// It differs, but by no more than the runs or the sampling explain.
        Noise,
        Same,
    }

    #[derive(Copy)]
    pub enum Action {
        /// Keeps the stacks through the target, rooted there.
        Focus,
        /// Gives the target's cost to its caller.
        Hide,
        /// Removes the stacks through the target.
        Drop,
        /// Gives the target the cost of its callees.
        Collapse,
        /// Makes consecutive frames of the target one frame: for a whole binary.
        Squash,
        /// Makes the target's recursive calls one frame.
        FoldRecursion,
    }

    #[derive(Copy, Default, Eq, Hash)]
    pub enum Grouping {
        #[default]
        Function,
        Line,
        File,
        Module,
    }
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::More => "more",
            Self::Less => "less",
            Self::New => "new",
            Self::Gone => "gone",
            Self::Noise => "noise",
            Self::Same => "same",
        }
    }
}

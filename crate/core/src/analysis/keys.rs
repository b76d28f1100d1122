//! What a row stands for. A front end selects, filters and copies by these keys, and never looks inside one.

use crate::base::wire::requests;
use crate::workspace::{ItemId, Run, Side};

requests! {
    /// Stands for a function. It stays valid as files and rules come and go, and when a binary names its address.
    #[derive(Default, Eq, Hash)]
    pub struct FunctionKey(pub String);

    /// A hash of a call path, small enough for a JavaScript number. It is the same under all filters.
    #[derive(Copy, Eq, Hash)]
    pub struct NodeKey(pub u64);

    /// What one row of any view stands for.
    pub enum RowKey {
        /// A function, wherever it is called from.
        Function(FunctionKey),
        /// A line of a function.
        Line(LineKey),
        /// A source file, by the path that a run recorded, so that it outlives a rule.
        File(String),
        /// A binary, by its base name.
        Binary(String),
        /// All the frames that have no symbol in the binary with this base name.
        Unnamed(String),
        /// A node of a call tree.
        Path(CallPath),
        /// A row of the branch lists.
        Branch(BranchKey),
    }

    /// A line of a function, as one build numbers it. Edits may have given it another number in the other.
    pub struct LineKey {
        /// The function that the line belongs to.
        pub function: FunctionKey,
        /// The path of its file, as a run recorded it.
        pub file: String,
        /// The runs of that build. They tell its side, also after the sides have been swapped.
        pub runs: Vec<ItemId>,
        /// The line's number. With 0, the key stands for the lines that have no row of their own.
        pub number: u32,
    }

    /// The way to a node of a call tree.
    pub struct CallPath {
        /// The functions from a root of the tree down to the node.
        pub functions: Vec<FunctionKey>,
        /// Whether that tree is the inverted one, in which a node's children are its callers.
        pub inverted: bool,
    }

    /// A branch, or a range of code between two branches.
    pub struct BranchKey {
        /// The address where it starts, in hex.
        pub from: String,
        /// The address where it ends, in hex.
        pub to: String,
    }

    /// What the user has selected.
    pub struct Selection {
        /// The row that was chosen.
        pub row: RowKey,
        /// The function to show up close: the row's own, or the heaviest of a file or a binary.
        pub function: FunctionKey,
    }
}

impl NodeKey {
    /// The key above the roots.
    pub const TOP: Self = Self(0);

    /// The key of this node's child, given the hash of the child's function.
    pub fn child(self, function_hash: u64) -> Self {
        Self((self.0.rotate_left(23) ^ function_hash).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11)
    }
}

impl LineKey {
    /// The line with `number` in those of `runs` that are on `side`.
    pub fn new(function: FunctionKey, file: String, runs: &[Run], side: Side, number: u32) -> Self {
        let of_side = runs.iter().filter(|run| run.side == side);
        Self {
            function,
            file,
            runs: of_side.map(|run| run.item).collect(),
            number,
        }
    }

    /// The side that the line's build is on now, unless none of its runs is among `runs`.
    pub fn side(&self, runs: &[Run]) -> Option<Side> {
        let run = runs.iter().find(|run| self.runs.contains(&run.item))?;
        Some(run.side)
    }
}

impl Selection {
    /// A function, chosen in no particular view.
    pub fn of_function(function: FunctionKey) -> Self {
        Self {
            row: RowKey::Function(function.clone()),
            function,
        }
    }
}

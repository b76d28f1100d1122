//! The keys under which a profile keeps its costs: samples, and measured calls.

use serde::{Deserialize, Serialize};

use super::column::id;
use super::frame::{FrameId, FunctionId};
use super::strings::StringId;

id!(
    /// Identifies a node of a profile's tree of stacks, and so the stack from the root to that node.
    StackId
);
id!(
    /// Identifies a row of a profile's contexts.
    ContextId
);
id!(
    /// Identifies a row of a profile's samples, and of their costs.
    SampleId
);
id!(
    /// Identifies a row of a profile's call edges, and of their counts and costs.
    CallId
);

/// Where a sample was taken, apart from its stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context {
    /// The thread's label, `NAME (ID)`.
    pub thread: StringId,
    /// The sample's labels as keys and values, sorted by their text.
    pub labels: Vec<(StringId, StringId)>,
}

impl ContextId {
    /// The context with no thread and no labels. Every profile has it.
    pub const NONE: Self = Self(std::num::NonZeroU32::MIN);
}

/// The key under which self costs add up. It stands for every recorded sample with this stack and context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sample {
    /// The call stack, whose innermost frame has the self cost.
    pub stack: StackId,
    /// The thread and labels under which the stack was seen.
    pub context: ContextId,
}

/// An edge of a measured call graph: all calls from one place to one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    /// The place in the caller from which the calls were made.
    pub site: FrameId,
    /// The function that was called from `site`.
    pub callee: FunctionId,
    /// The thread and labels under which the calls were made.
    pub context: ContextId,
}

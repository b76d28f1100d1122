//! The keys under which a profile keeps its costs: samples, and measured calls.

use serde::{Deserialize, Serialize};

use super::column::id;
use super::frame::{FrameId, FunctionId};
use super::strings::StringId;

id!(StackId);
id!(ContextId);
id!(SampleId);
id!(CallId);

/// Where a sample was taken, apart from its stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context {
    /// The thread's label, `NAME (ID)`.
    pub thread: StringId,
    /// Keys and values, sorted by their text.
    pub labels: Vec<(StringId, StringId)>,
}

impl ContextId {
    /// No thread and no labels. Every profile has it.
    pub const NONE: Self = Self(std::num::NonZeroU32::MIN);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sample {
    pub stack: StackId,
    pub context: ContextId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub site: FrameId,
    pub callee: FunctionId,
    pub context: ContextId,
}

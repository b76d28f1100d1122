//! The model that every format is read into: columns of integers with typed ids.

mod add;
mod branches;
mod breakdown;
mod builder;
mod column;
mod costs;
mod frame;
mod metric;
mod model;
mod module;
mod quality;
mod sample;
mod strings;
mod tree;
mod trim;
mod unit;

pub use self::add::{ProfileCopier, Sum, counterpart};
pub use self::branches::{BranchTrace, Counts, Location, LocationId, Span, SpanCounts};
pub use self::breakdown::{Breakdown, Position, Rows};
pub use self::builder::Builder;
pub(crate) use self::column::id;
pub use self::column::{Column, Id, Lookup};
pub use self::costs::{Bounds, Costs};
pub use self::frame::{Frame, FrameId, Function, FunctionId, Start};
pub use self::metric::{Certainty, Metric, decimal_text};
pub use self::model::{Header, KernelAnchor, Profile};
pub use self::module::{Address, FileOffset, KERNEL_IMAGE, Module, ModuleId, Symbols, VirtualAddress};
pub use self::quality::{DepthLimit, Quality, UnstatedLimit};
pub use self::sample::{Call, CallId, Context, ContextId, Sample, SampleId, StackId};
pub use self::strings::{StringId, StringLookup, Strings};
pub use self::tree::{Node, Tree};
pub use self::trim::{SKID_MARK, Trim};
pub use self::unit::{Dimension, UnitSize};

//! The stacks of heap profilers that name their own frames: Valgrind's and heaptrack.

use crate::profile::{Builder, Frame, FrameId, Function, ModuleId, StackId, StringId};

/// The name of the frame for a cost that came with no stack.
pub const NO_STACK: &str = "[unknown]";

/// What a profiler says of one frame.
pub struct Site {
    /// The function's name, or the empty string if the profiler found none.
    pub name: StringId,
    /// The address in the process. There is no memory map, so it only serves as a name.
    pub address: u64,
    pub module: Option<ModuleId>,
    pub file: StringId,
    pub line: u32,
    pub inlined: bool,
}

impl Site {
    /// The frame of this site, which is called `0xADDRESS` if it has no name.
    pub fn frame(&self, builder: &mut Builder) -> FrameId {
        let unresolved = self.name == StringId::EMPTY;
        let name = match unresolved {
            true => builder.string(&format!("{:#x}", self.address)),
            false => self.name,
        };
        let function = builder.function(Function {
            file: self.file,
            module: self.module,
            unresolved,
            ..Function::named(name)
        });
        builder.frame(Frame {
            file: self.file,
            line: self.line,
            inlined: self.inlined,
            ..Frame::of(function)
        })
    }
}

/// A stack that may end in the allocator.
#[derive(Clone, Copy)]
pub struct Trace {
    whole: StackId,
    /// The stack without the allocator's frames at its end, which has the cost. It keeps at least one frame.
    pub owner: StackId,
}

impl Trace {
    /// The trace in which `caller` calls `frame`.
    #[inline]
    pub fn new(builder: &mut Builder, caller: Option<Self>, frame: FrameId, is_allocator: bool) -> Self {
        let whole = builder.push(caller.map(|caller| caller.whole), frame);
        let owner = caller
            .filter(|_| is_allocator)
            .map_or(whole, |caller| caller.owner);
        Self { whole, owner }
    }
}

//! Names for what perf could not name.

use crate::base::path::base_name;
use crate::profile::{Builder, Function, FunctionId, ModuleId, StackId};

/// No file system has longer names.
const FILE_NAME_BYTES: usize = 255;

/// Stands in for the stack of a sample that has no address, so that totals agree with perf's.
pub fn no_stack(builder: &mut Builder) -> StackId {
    let frame = builder.named_frame(b"[no stack]");
    builder.push(None, frame)
}

/// A function with no symbol, named by the number that perf prints for it. For a caller that is the
/// return address, one more than its frame's address.
pub fn unnamed_function(builder: &mut Builder, module: Option<ModuleId>, number: u64) -> FunctionId {
    let name = match module.map_or("", |module| base_name(&builder.profile.modules[module].path)) {
        "" => format!("{number:#x}"),
        module => format!(
            "{}+{number:#x}",
            &module[..module.floor_char_boundary(FILE_NAME_BYTES)]
        ),
    };
    let name = builder.string(&name);
    builder.function(Function {
        module,
        unresolved: true,
        ..Function::named(name)
    })
}

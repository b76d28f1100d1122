//! Frames whose names spell their file and line, as those of Python's profilers do.
//!
//! The name stays whole and the function gets no file, so each line is a function of its own until
//! pairing merges them.

use crate::base::names::PlacedName;
use crate::profile::{Builder, Frame, FrameId, Function};

/// The frame called `name`, with the file and line that the name spells, if it spells any.
pub fn placed_frame(builder: &mut Builder, name: &[u8]) -> FrameId {
    let ends_in_number = matches!(name, [.., b'0'..=b'9'] | [.., b'0'..=b'9', b')']);
    let text = ends_in_number.then(|| str::from_utf8(name).ok()).flatten();
    match text.and_then(PlacedName::parse) {
        Some(placed) => frame_at(builder, name, placed.file.as_bytes(), placed.line),
        None => builder.named_frame(name),
    }
}

/// The frame called `name`, at `line` of `file`.
pub fn frame_at(builder: &mut Builder, name: &[u8], file: &[u8], line: u32) -> FrameId {
    let name = builder.text(name);
    let file = builder.text(file);
    let function = builder.function(Function::named(name));
    builder.frame(Frame {
        file,
        line,
        ..Frame::of(function)
    })
}

//! A flame graph as a standalone picture: no script, no style sheet, and no reference to anything outside.

mod colours;
mod legend;
mod picture;
mod text;

pub use self::picture::write_svg;

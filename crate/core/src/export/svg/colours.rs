//! The page's light theme. The colours of frames come with the flame graph.

pub const TEXT: &str = "#1b1f26";
pub const DIM: &str = "#596170";
pub const SCOPE: &str = "#343a45";
pub const MORE: &str = "#e69f00";
pub const LESS: &str = "#56b4e9";
pub const GREY: &str = "#d8dbe1";
pub const FADED: &str = "#f2f3f6";
pub const THIN_LINES: &str = "#c3c8d0";

//! Which functions, files and lines of different runs are the same.

pub mod align;
pub mod files;
pub mod function_index;
pub mod members;
pub mod namesakes;
pub mod rules;
pub mod substitution;

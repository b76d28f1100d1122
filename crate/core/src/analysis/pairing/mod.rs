//! Which functions, files and lines of different runs are the same.

pub mod align;
pub mod edits;
pub mod files;
pub mod function_index;
pub mod line_pairs;
mod member;
pub mod members;
pub mod namesakes;
pub mod packages;
mod rule_list;
pub mod rule_trial;
pub mod rules;
pub mod search;
mod starts;
pub mod substitution;

//! Writes out what the views show. Tables and pictures ask the views' own queries, and profiles go through
//! the same pairing and filters, so an export cannot differ from the screen.

pub mod copy;
pub mod derived;
mod escaping;
pub mod heading;
pub mod hiding;
mod left_out;
pub mod markdown;
pub mod merge;
mod paired_names;
mod profiles;
pub mod query;
pub mod restoring;
mod run_copy;
mod saved_code;
mod saved_sources;
mod saved_words;
mod saving;
mod shortening;
mod svg;
mod table;
pub mod targets;
#[cfg(test)]
mod tests;
pub mod trend;
pub mod write;

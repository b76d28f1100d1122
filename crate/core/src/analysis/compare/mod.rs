//! What a comparison shows.

pub mod explain;

//! What a comparison shows.

pub mod causes;
pub mod explain;
pub mod gate;

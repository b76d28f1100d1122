//! What a comparison shows.

pub mod causes;
pub mod explain;
pub mod gate;
pub mod total;

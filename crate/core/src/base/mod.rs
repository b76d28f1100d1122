//! What every other folder uses, and that knows nothing of profiles.

pub mod bytes;
pub mod clock;
pub mod cores;
pub mod demangle;
pub mod encoding;
pub mod escape;
pub mod file;
pub mod interval_map;
pub mod limits;
pub mod names;
pub mod need;
pub mod numbers;
pub mod path;
pub mod pattern;
pub mod problem;
pub mod time;
pub mod tuning;
pub mod width;
pub mod wire;

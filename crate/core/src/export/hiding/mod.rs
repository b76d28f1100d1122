//! Hides names. An export is then made from copies that never held one, so no writer can let one out.

mod aliases;
mod profiles;
mod runs;
mod state;

pub use self::aliases::{Aliases, is_key_file};
pub use self::runs::{hidden, hidden_profile};

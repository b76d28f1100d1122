//! The number by which a front end speaks of something on the shelf.

use crate::base::wire::requests;

requests! {
    /// A run, a binary or a source file on the shelf. A later one has a higher number.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct ItemId(pub u32);
}

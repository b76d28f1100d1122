//! A package, and whose it is.

use crate::base::wire::answers;

answers! {
    /// Whose code something is. It is a guess from names and paths.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum Owner {
        /// The program's own: whatever is not known to be another's.
        Own,
        /// Code that has no symbols, outside the system's binaries.
        Unnamed,
        /// A dependency that a package manager or a build fetched.
        Library,
        /// A runtime, a standard library, or a library of the operating system.
        System,
        /// The kernel and its modules.
        Kernel,
    }
}

impl Owner {
    /// Whether this is what "system code" means in a switch or a flag.
    pub fn is_system(self) -> bool {
        matches!(self, Self::System | Self::Kernel)
    }
}

/// Code that belongs together: a package, a crate, a namespace, a folder, a file or a binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Package<'a> {
    pub owner: Owner,
    /// It is empty where nothing is known of the code but its name.
    pub name: &'a str,
}

impl<'a> Package<'a> {
    pub const KERNEL: Self = Self::new(Owner::Kernel, "kernel");

    pub const fn new(owner: Owner, name: &'a str) -> Self {
        Self { owner, name }
    }

    pub(super) const fn system(name: &'a str) -> Self {
        Self::new(Owner::System, name)
    }

    pub(super) const fn library(name: &'a str) -> Self {
        Self::new(Owner::Library, name)
    }
}

//! The addresses of a sample's call chain, each with whose code it is in.

use super::fields::Fields;

/// Values in a chain from here up say whose addresses follow.
const FIRST_MARK: u64 = -4095i64 as u64;
pub const KERNEL_MARK: u64 = -128i64 as u64;
pub const USER_MARK: u64 = -512i64 as u64;
/// The value in a chain that says that its user part comes in a later record, whose cookie follows.
pub const DEFERRED_MARK: u64 = -640i64 as u64;

/// Whose code an address is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Kernel,
    User,
    /// A hypervisor or a guest, whose mappings we do not have.
    Other,
}

impl Mode {
    /// The mode that the `misc` field of a record gives.
    pub fn of(misc: u16) -> Self {
        match misc & 7 {
            1 => Self::Kernel,
            2 => Self::User,
            _ => Self::Other,
        }
    }
}

/// One address of a chain.
#[derive(Clone, Copy)]
pub struct Link {
    pub mode: Mode,
    pub address: u64,
    /// Whether the address is ready to look up, and not a return address.
    pub is_exact: bool,
}

impl Link {
    pub fn exact(mode: Mode, address: u64) -> Self {
        Self {
            mode,
            address,
            is_exact: true,
        }
    }

    /// The address of the instruction itself. For a caller that is the last byte of the call.
    pub fn instruction(self) -> u64 {
        self.address.saturating_sub((!self.is_exact).into())
    }
}

/// Appends the addresses of `chain` to `links`, leaf first. They are of `mode` until a mark says otherwise.
/// Gives the cookie if the rest of the chain is deferred.
#[inline]
pub fn read(mut mode: Mode, chain: &[u8], links: &mut Vec<Link>) -> Option<u64> {
    let mut is_exact = true;
    let mut words = Fields(chain).words();
    while let Some(word) = words.next() {
        match word {
            KERNEL_MARK => mode = Mode::Kernel,
            USER_MARK => mode = Mode::User,
            DEFERRED_MARK => return words.next(),
            FIRST_MARK.. => mode = Mode::Other,
            address => links.push(Link {
                mode,
                address,
                is_exact,
            }),
        }
        is_exact = word >= FIRST_MARK;
    }
    None
}

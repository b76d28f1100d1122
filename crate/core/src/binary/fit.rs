//! Whether sampled addresses can have come from a binary, where no build id settles it.
//!
//! A sampled address is the first byte of an instruction, and a return address less one is the last
//! byte of a call. In another build of an x86 program, about seven addresses in ten are neither.

use super::{Architecture, Binary, Role};
use crate::profile::{Address, VirtualAddress};

/// How well a profile's addresses agree with the instructions of a binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fit {
    /// The number of addresses of which anything can be said.
    pub checked: usize,
    /// How many of the checked addresses cannot have been sampled in this binary.
    pub impossible: usize,
}

impl Fit {
    /// Whether the binary can be the one that ran. A few misfits are allowed, because unwinding by frame
    /// pointers now and then takes other data for a return address.
    pub fn is_good(self) -> bool {
        self.impossible * 20 <= self.checked || (self.impossible == 1 && self.checked > 3)
    }

    fn count(&mut self, is_possible: bool) {
        self.checked += 1;
        self.impossible += usize::from(!is_possible);
    }
}

impl Binary {
    /// Counts the `addresses` that cannot have come from this binary. They must be ready to look up, as a
    /// frame's are.
    pub fn fit(&self, addresses: impl IntoIterator<Item = Address>) -> Fit {
        let mut fit = Fit::default();
        let mut located = Vec::new();
        for address in addresses {
            match self.locate(address) {
                Some(address) => located.push(address),
                None => fit.count(false),
            }
        }
        located.sort_unstable();
        let start = |address| self.symbol_at(address).map(|symbol| symbol.address);
        for group in located.chunk_by(|&a, &b| start(a) == start(b)) {
            match (self.identity.role, start(group[0])) {
                // A list taken after a restart has the kernel elsewhere.
                (Role::KernelSymbols, start) => {
                    for _ in group {
                        fit.count(start.is_some());
                    }
                }
                (Role::Code, Some(start)) => self.fit_in_function(start, group, &mut fit),
                (Role::Code, None) => {
                    for &address in group {
                        if self.is_padding(address) {
                            fit.count(false);
                        }
                    }
                }
                _ => {}
            }
        }
        fit
    }

    fn fit_in_function(&self, start: VirtualAddress, addresses: &[VirtualAddress], fit: &mut Fit) {
        const LONGEST_INSTRUCTION: u64 = 15;
        if self.architecture() == Architecture::Other {
            fit.checked += addresses.len();
            return;
        }
        let end = addresses[addresses.len() - 1]
            .0
            .saturating_add(LONGEST_INSTRUCTION);
        let mut instructions = self.instructions(start.0..end).peekable();
        for &address in addresses {
            while instructions
                .next_if(|instruction| instruction.end() <= address)
                .is_some()
            {}
            let Some(around) = instructions.peek() else { return };
            let is_last_byte = around.end().0 - 1 == address.0;
            if address == around.address || (is_last_byte && around.is_call()) {
                fit.count(true);
            } else if !self.precedes_symbol(address) {
                fit.count(false);
            }
        }
    }

    /// Whether `address` lies in the few bytes that align a function. A longer gap may be a function
    /// whose symbol was stripped.
    fn is_padding(&self, address: VirtualAddress) -> bool {
        self.symbol_at(VirtualAddress(address.0 & !15)).is_some()
            && self.precedes_symbol(VirtualAddress(address.0 | 15))
            && !self.precedes_symbol(address)
            && self.identity.has_symtab
    }

    /// Whether a symbol starts just after `address`. Signal handlers and coroutines "return" to the start
    /// of a function that never called them.
    fn precedes_symbol(&self, address: VirtualAddress) -> bool {
        let next = VirtualAddress(address.0.saturating_add(1));
        self.symbol_at(next).is_some_and(|symbol| symbol.address == next)
    }
}

//! The kernel lies at other addresses in every boot, and each of its modules moves by itself.

use super::binding;
use crate::base::file::File;
use crate::binary::{Binary, Role, kernel_address};
use crate::profile::{Address, Module, Profile, VirtualAddress};

/// How far the addresses of a profile lie from those of a binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slide(u64);

impl Slide {
    /// The slide of the kernel in `profile` against `binary`, which serves `module`. It is nothing outside
    /// the kernel, and where either of them does not say where the kernel starts.
    pub fn of(profile: &Profile, module: &Module, binary: &Binary) -> Self {
        let is_list = binary.identity().role == Role::KernelSymbols;
        let distance = || {
            let anchor = profile.header.kernel_anchor.as_ref()?;
            let mut symbols = binary.symbols().iter();
            let symbol = symbols.find(|symbol| symbol.name.raw() == anchor.symbol)?;
            Some(anchor.address.0.wrapping_sub(symbol.address.0))
        };
        let applies = is_list || binding::is_kernel_image(module);
        Self(applies.then(distance).flatten().unwrap_or(0))
    }

    /// Whether the binary has the kernel elsewhere than the profile.
    pub fn is_some(self) -> bool {
        self.0 != 0
    }

    /// Whether `module` is one of the kernel's modules, of which a list from another boot says nothing.
    pub fn loses(self, module: &Module) -> bool {
        self.is_some() && !binding::is_kernel_image(module)
    }

    /// What the binary calls the profile's `address`.
    pub fn undo(self, address: Address) -> Address {
        match address {
            Address::Virtual(VirtualAddress(number)) => {
                Address::Virtual(VirtualAddress(number.wrapping_sub(self.0)))
            }
            Address::Offset(_) | Address::Relative(_) => address,
        }
    }
}

/// The build id of the kernel that `profile` was recorded under, if it says.
pub fn build_id(profile: &Profile) -> Option<&str> {
    let mut modules = profile.modules.values().iter();
    let image = modules.find(|module| binding::is_kernel_image(module) && !module.build_id.is_empty())?;
    Some(&image.build_id)
}

/// Whether `list`, a copy of kallsyms, has the kernel elsewhere than `profile`. Only its start is read.
pub fn is_of_another_boot(list: &File, profile: &Profile) -> bool {
    let anchor = profile.header.kernel_anchor.as_ref();
    anchor.is_some_and(|anchor| {
        kernel_address(list, &anchor.symbol).is_some_and(|listed| listed != anchor.address)
    })
}

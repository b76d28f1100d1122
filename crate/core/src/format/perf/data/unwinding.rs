//! `--call-graph dwarf`: each sample has registers and a copy of the stack's top, and no user frames.
//! With frame pointers on AArch64, the same tables tell the caller of a leaf.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::attr::Attr;
use super::features::Features;
use super::sample::Sample;
use crate::base::problem::{Problem, plural};
use crate::binary::{Binaries, Binary, Registers, StackCopy, Stop, Unwinder};
use crate::profile::{Address, Builder, ModuleId};

const ABI_64: u64 = 2;
/// The kernel's numbers for ip, sp, and the registers in DWARF's order.
type Numbering = (u32, u32, &'static [u32]);
const X86_64: Numbering = (8, 7, &[0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23]);
const AARCH64: Numbering = (
    32,
    31,
    &[
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
        28, 29, 30, 31,
    ],
);
/// The registers that perf asks for on each processor, for a file that has lost the name of its own.
const X86_64_MASK: u64 = 0xff_0fff;
const AARCH64_MASK: u64 = 0x1_ffff_ffff;
const MODULES_SHOWN: usize = 5;
const GIVE_BINARIES: &str = "Open the binaries together with the recording; perf archive collects them.";

/// Unwinds the copied stacks of samples with the binaries at hand, and counts those that end early.
pub struct Unwinding<'a> {
    binaries: Option<&'a dyn Binaries>,
    profile_path: &'a str,
    unwinders: HashMap<ModuleId, Option<(Arc<Binary>, Unwinder)>>,
    found: Vec<u64>,
    /// Counts of stacks: all, and those that ended early for each reason.
    walked: u64,
    without_binary: BTreeMap<ModuleId, u64>,
    past_copy: u64,
    failed: u64,
    foreign: u64,
    /// How many leaves on AArch64 were in a binary that is not at hand.
    unchecked_leaves: u64,
}

impl<'a> Unwinding<'a> {
    pub fn new(binaries: Option<&'a dyn Binaries>, profile_path: &'a str) -> Self {
        Self {
            binaries,
            profile_path,
            unwinders: HashMap::new(),
            found: Vec::new(),
            walked: 0,
            without_binary: BTreeMap::new(),
            past_copy: 0,
            failed: 0,
            foreign: 0,
            unchecked_leaves: 0,
        }
    }

    /// Prepares to unwind a sample. Gives `None` for a kernel thread, and for a processor that cannot be
    /// unwound.
    pub fn start<'s>(
        &mut self,
        features: &Features,
        attr: &Attr,
        sample: &Sample<'s>,
    ) -> Option<(Registers, StackCopy<'s>)> {
        let mask = attr.user_registers;
        let numbers = match features.architecture.as_deref() {
            Some("x86_64") => Some(X86_64),
            Some("aarch64" | "arm64") => Some(AARCH64),
            None if mask & AARCH64_MASK == AARCH64_MASK => Some(AARCH64),
            None if mask & !X86_64_MASK == 0 => Some(X86_64),
            _ => None,
        };
        let value = |number: u32| sample.register(attr, number);
        let start = numbers
            .filter(|_| sample.abi == ABI_64)
            .and_then(|(ip, sp, order)| {
                let values = std::array::from_fn(|index| value(*order.get(index)?));
                Some((
                    Registers {
                        ip: value(ip)?,
                        is_exact: true,
                        values,
                    },
                    StackCopy {
                        start: value(sp)?,
                        bytes: sample.stack,
                    },
                ))
            });
        self.walked += u64::from(sample.abi != 0);
        self.foreign += u64::from(sample.abi != 0 && start.is_none());
        start
    }

    /// The addresses of the frames, leaf first and ready to look up.
    pub fn walk(
        &mut self,
        builder: &mut Builder,
        mut registers: Registers,
        stack: &StackCopy,
        mut locate: impl FnMut(&mut Builder, u64) -> Option<(ModuleId, Address)>,
    ) -> &[u64] {
        self.found.clear();
        // Each frame but the leaf has a return address in the copy.
        while self.found.len() <= stack.bytes.len() / 8 + 1 {
            let is_leaf = self.found.is_empty();
            let address = registers.ip.saturating_sub((!registers.is_exact).into());
            let place = locate(builder, address);
            // A caller outside every mapping is a misreading.
            self.found.extend((is_leaf || place.is_some()).then_some(address));
            let Some((module, place)) = place else {
                self.failed += 1;
                break;
            };
            let Some((binary, unwinder)) = self.unwinder(builder, module) else {
                *self.without_binary.entry(module).or_default() += 1;
                break;
            };
            match binary
                .locate(place)
                .ok_or(Stop::NoRule)
                .and_then(|at| unwinder.step(at, &mut registers, stack))
            {
                Ok(()) => continue,
                Err(Stop::Outermost) => {}
                Err(Stop::PastCopy) => self.past_copy += 1,
                Err(Stop::NoRule) => self.failed += 1,
            }
            break;
        }
        &self.found
    }

    /// Where the function that was interrupted at `place` returns to, if that is still in `link_register`.
    pub fn leaf_caller(
        &mut self,
        builder: &Builder,
        (module, place): (ModuleId, Address),
        link_register: u64,
    ) -> Option<u64> {
        let Some((binary, unwinder)) = self.unwinder(builder, module) else {
            // Generated code has no tables to give.
            self.unchecked_leaves += u64::from(matches!(place, Address::Offset(_)));
            return None;
        };
        unwinder.return_address_in_link(binary.locate(place)?, link_register)
    }

    fn unwinder(&mut self, builder: &Builder, module: ModuleId) -> Option<&mut (Arc<Binary>, Unwinder)> {
        let unwinder = self.unwinders.entry(module).or_insert_with(|| {
            let binary = self
                .binaries?
                .serving(&builder.profile.modules[module], self.profile_path)?;
            Unwinder::of(&binary).map(|unwinder| (binary, unwinder))
        });
        unwinder.as_mut()
    }

    pub fn finish(self, builder: &mut Builder) {
        if self.unchecked_leaves > 0 {
            let what = format!(
                "the innermost function's caller may be missing from {}: on AArch64 only its binary tells",
                plural(self.unchecked_leaves, "stack")
            );
            builder.notice(Problem::new(what).remedy(GIVE_BINARIES));
        }
        let mut modules: Vec<_> = self.without_binary.into_iter().collect();
        modules.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let paths = modules.iter().take(MODULES_SHOWN).map(|&(module, count)| {
            format!(
                "{} in {}",
                plural(count, "stack"),
                builder.profile.modules[module].path
            )
        });
        for (count, why, examples, remedy) in [
            (
                modules.iter().map(|(_, count)| count).sum(),
                "unwinding needs the binaries",
                paths.collect(),
                GIVE_BINARIES,
            ),
            (
                self.past_copy,
                "they are deeper than the part that perf copied",
                Vec::new(),
                "perf copies the most with --call-graph dwarf,65528. For deeper stacks, record with frame pointers.",
            ),
            (
                self.failed,
                "they pass through code that has no unwind tables",
                Vec::new(),
                "Check that the binaries are those that ran, or record with frame pointers.",
            ),
            (
                self.foreign,
                "only x86-64 and AArch64 processes can be unwound",
                Vec::new(),
                "On the machine that recorded it, run: perf script > profile.txt",
            ),
        ] {
            if count > 0 {
                let what = format!(
                    "outer frames are missing from {count} of {}: {why}",
                    plural(self.walked, "stack")
                );
                builder.notice(Problem::new(what).examples(examples).remedy(remedy));
            }
        }
    }
}

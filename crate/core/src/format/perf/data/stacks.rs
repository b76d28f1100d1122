//! A sample's stack: from its call chain, from a call stack of branch records, or by unwinding.

use hashbrown::HashMap;

use super::attr::{Attr, has};
use super::features::Features;
use super::fields::Fields;
use super::sample::{BRANCH_CALL_STACK, Sample};
use super::unwinding::Unwinding;
use crate::base::problem::Problem;
use crate::format::perf::{KERNEL, Processes, no_stack, unnamed_function};
use crate::profile::{Address, Builder, Frame, FrameId, ModuleId, StackId, VirtualAddress};

/// Values in a chain from here up say whose addresses follow.
const FIRST_MARK: u64 = -4095i64 as u64;
const KERNEL_MARK: u64 = -128i64 as u64;
const USER_MARK: u64 = -512i64 as u64;
/// The value in a chain that says that its user part comes in a later record.
const DEFERRED_MARK: u64 = -640i64 as u64;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Kernel,
    User,
    /// A hypervisor or a guest, whose mappings we do not have.
    Other,
}

/// A place and whether it is exact, or else an address outside every mapping.
type FrameKey = Result<((ModuleId, Address), bool), u64>;

/// Makes the stack of each sample, and remembers the frame of each address.
pub struct Stacks<'a> {
    pub processes: Processes,
    unwinding: Unwinding<'a>,
    kernel: Option<ModuleId>,
    /// The addresses of one sample, leaf first. The flag tells an exact address from a return address.
    addresses: Vec<(Mode, u64, bool)>,
    frames: Vec<FrameId>,
    known: HashMap<FrameKey, FrameId>,
    has_deferred_chains: bool,
}

impl<'a> Stacks<'a> {
    pub fn new(unwinding: Unwinding<'a>) -> Self {
        Self {
            processes: Processes::default(),
            unwinding,
            kernel: None,
            addresses: Vec::new(),
            frames: Vec::new(),
            known: HashMap::new(),
            has_deferred_chains: false,
        }
    }

    pub fn of(
        &mut self,
        builder: &mut Builder,
        features: &Features,
        attr: &Attr,
        misc: u16,
        sample: &Sample,
    ) -> StackId {
        let pid = sample.task.map_or(-1, |(pid, _)| pid);
        let mode = match misc & 7 {
            1 => Mode::Kernel,
            2 => Mode::User,
            _ => Mode::Other,
        };
        self.read_chain(mode, sample.chain);
        let user_part = self.addresses.iter().position(|&(mode, ..)| mode == Mode::User);
        if user_part.is_none()
            && attr.has(has::STACK_USER)
            && let Some((registers, stack)) = self.unwinding.start(features, attr, sample)
        {
            let locate = |builder: &mut Builder, address| self.processes.locate(builder, pid, address);
            let found = self.unwinding.walk(builder, registers, &stack, locate);
            self.addresses
                .extend(found.iter().map(|&address| (Mode::User, address, true)));
        }
        if self.addresses.is_empty() {
            self.addresses.extend(sample.ip.map(|ip| (mode, ip, true)));
        }
        if attr.has(has::BRANCH_STACK) && attr.branch_sample_type & BRANCH_CALL_STACK != 0 {
            // The records are the calls that have not returned; frame pointers add only the leaf.
            self.addresses
                .truncate(user_part.map_or(usize::MAX, |leaf| leaf + 1));
            self.addresses
                .extend(sample.branches().map(|call| (Mode::User, call.from, true)));
        }

        self.frames.clear();
        for &(mode, recorded, is_exact) in &self.addresses {
            let address = recorded.saturating_sub((!is_exact).into());
            let place = match mode {
                Mode::User => self.processes.locate(builder, pid, address),
                Mode::Kernel => {
                    let kernel = *self.kernel.get_or_insert_with(|| builder.module(KERNEL, ""));
                    Some((kernel, Address::Virtual(VirtualAddress(address))))
                }
                Mode::Other => None,
            };
            self.frames.push(
                *self
                    .known
                    .entry(place.ok_or(recorded).map(|place| (place, is_exact)))
                    .or_insert_with(|| {
                        // Outside every mapping no file is known to have run, so there is no address for one to name.
                        let (module, address) = place.unzip();
                        let number = address.map_or(recorded, |address| {
                            address.number().wrapping_add((!is_exact).into())
                        });
                        let function = unnamed_function(builder, module, number);
                        builder.frame(Frame {
                            address,
                            ..Frame::of(function)
                        })
                    }),
            );
        }
        builder
            .stack(self.frames.iter().rev().copied())
            .unwrap_or_else(|| no_stack(builder))
    }

    fn read_chain(&mut self, mut mode: Mode, chain: &[u8]) {
        self.addresses.clear();
        let mut is_exact = true;
        for word in Fields(chain).words() {
            match word {
                KERNEL_MARK => mode = Mode::Kernel,
                USER_MARK => mode = Mode::User,
                DEFERRED_MARK => {
                    self.has_deferred_chains = true;
                    return;
                }
                FIRST_MARK.. => mode = Mode::Other,
                _ => self.addresses.push((mode, word, is_exact)),
            }
            is_exact = word >= FIRST_MARK;
        }
    }

    pub fn finish(self, builder: &mut Builder) {
        if self.has_deferred_chains {
            let notice = Problem::new(
                "deferred call chains were left out, so samples in the kernel have no callers in the program",
            );
            builder.notice(
                notice.remedy("Record without \"defer\" in --call-graph, or open the text of perf script."),
            );
        }
        self.unwinding.finish(builder);
    }
}

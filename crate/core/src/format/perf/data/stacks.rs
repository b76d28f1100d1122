//! A sample's stack: from its call chain, from a call stack of branch records, or by unwinding.

use hashbrown::HashMap;

use super::attr::{Attr, has};
use super::chain::{self, Link, Mode};
use super::features::Features;
use super::sample::{BRANCH_CALL_STACK, Sample};
use super::unwinding::Unwinding;
use crate::format::perf::chain_check::{self, Limit, Outcome, Shape};
use crate::format::perf::{KERNEL_PID, Kernel, Processes, no_stack, unnamed_function};
use crate::profile::{Address, Builder, Frame, FrameId, ModuleId, SKID_MARK, StackId, Trim, VirtualAddress};

/// The most calls that a processor's branch records hold.
const BRANCH_LIMIT: Limit = Limit {
    frames: 32,
    remedy: "The processor records no more: use --call-graph fp or dwarf.",
};
/// The BPF program of `--off-cpu` has room for no more.
const OFF_CPU_LIMIT: Limit = Limit {
    frames: 32,
    remedy: "",
};
const RAISE_STATED_LIMIT: &str = "To raise it, record with --call-graph fp,DEPTH.";

/// A place and whether it is exact, or else an address outside every mapping.
type FrameKey = Result<((ModuleId, Address), bool), u64>;

/// The addresses of one sample, before they become frames.
#[derive(Default)]
pub struct Walk {
    pid: i32,
    /// Where the event happened.
    ip: Option<Link>,
    /// The stack as it was when the interrupt came, leaf first.
    links: Vec<Link>,
    /// The cookie of the later record that has the program's part of the stack.
    pub cookie: Option<u64>,
    /// What AArch64's link register held in the program.
    link_register: Option<u64>,
    follows_frame_pointers: bool,
    shape: Shape,
}

impl Walk {
    /// The number of frames that were recorded.
    pub fn depth(&self) -> usize {
        self.links.len()
    }

    /// Appends the program's part of the stack, which was deferred.
    pub fn complete(&mut self, chain: &[u8]) {
        chain::read(Mode::User, chain, &mut self.links);
        self.shape.depth = self.links.len();
    }

    fn user_part(&self) -> Option<usize> {
        self.links.iter().position(|link| link.mode == Mode::User)
    }
}

/// Makes the stack of each sample, and remembers the frame of each address.
pub struct Stacks<'a> {
    pub processes: Processes,
    pub kernel: Kernel,
    unwinding: Unwinding<'a>,
    /// The frames of one sample, leaf first.
    frames: Vec<FrameId>,
    known: HashMap<FrameKey, FrameId>,
    skid_mark: Option<FrameId>,
}

impl<'a> Stacks<'a> {
    pub fn new(unwinding: Unwinding<'a>) -> Self {
        Self {
            processes: Processes::default(),
            kernel: Kernel::default(),
            unwinding,
            frames: Vec::new(),
            known: HashMap::new(),
            skid_mark: None,
        }
    }

    /// Puts the addresses of `sample`, which was taken in `mode`, in place of those of `walk`.
    pub fn walk(
        &mut self,
        builder: &mut Builder,
        features: &Features,
        attr: &Attr,
        mode: Mode,
        sample: &Sample,
        walk: &mut Walk,
    ) {
        let pid = sample.task.map_or(KERNEL_PID, |(pid, _)| pid);
        let has_call_records =
            attr.has(has::BRANCH_STACK) && attr.branch_sample_type & BRANCH_CALL_STACK != 0;
        walk.pid = pid;
        walk.ip = sample.ip.map(|ip| Link::exact(mode, ip));
        walk.links.clear();
        walk.cookie = chain::read(mode, sample.chain, &mut walk.links);
        walk.follows_frame_pointers = !attr.has(has::STACK_USER) && !has_call_records;
        walk.link_register = sample.register(attr, Attr::LINK_REGISTER).filter(|_| {
            walk.follows_frame_pointers && attr.has_link_register(features.architecture.as_deref())
        });
        let stated_limit = attr.max_stack.map(|frames| Limit {
            frames,
            remedy: RAISE_STATED_LIMIT,
        });
        walk.shape = Shape {
            depth: walk.links.len(),
            limit: if sample.is_off_cpu {
                Some(OFF_CPU_LIMIT)
            } else {
                stated_limit
            },
            outcome: Outcome::Sound,
        };

        let user_part = walk.user_part();
        if user_part.is_none()
            && attr.has(has::STACK_USER)
            && let Some((registers, stack)) = self.unwinding.start(features, attr, sample)
        {
            let locate = |builder: &mut Builder, address| self.processes.locate(builder, pid, address);
            let found = self.unwinding.walk(builder, registers, &stack, locate);
            walk.links
                .extend(found.iter().map(|&address| Link::exact(Mode::User, address)));
        }
        if has_call_records {
            if walk.links.is_empty() {
                walk.links.extend(walk.ip);
            }
            // The records are the calls that have not returned; frame pointers add only the leaf.
            walk.links.truncate(user_part.map_or(usize::MAX, |leaf| leaf + 1));
            let before = walk.links.len();
            walk.links
                .extend(sample.branches().map(|call| Link::exact(Mode::User, call.from)));
            walk.shape.depth = walk.links.len() - before;
            walk.shape.limit = Some(BRANCH_LIMIT);
        }
    }

    /// The stack of `walk`, and what its chain looked like.
    pub fn stack(&mut self, builder: &mut Builder, walk: &mut Walk) -> (StackId, Shape) {
        self.add_leaf_caller(builder, walk);
        self.frames.clear();
        let start = self.add_exact_place(builder, walk);
        let first_of_chain = self.frames.len();
        for &link in &walk.links[start..] {
            let frame = self.frame(builder, walk.pid, link);
            self.frames.push(frame);
        }

        let profile = &builder.profile;
        let chain = walk.links[start..].iter().zip(&self.frames[first_of_chain..]);
        let modules = chain
            .filter(|(link, _)| link.mode == Mode::User)
            .map(|(_, &frame)| {
                let module = profile.functions[profile.frames[frame].function].module?;
                Some(profile.modules[module].path.as_str())
            });
        let mut shape = walk.shape;
        if walk.follows_frame_pointers {
            shape.outcome = chain_check::outcome(modules);
        }
        let stack = builder.stack(self.frames.iter().rev().copied());
        (stack.unwrap_or_else(|| no_stack(builder)), shape)
    }

    /// On AArch64 a function that calls nothing keeps no frame record, so the chain lacks its caller.
    fn add_leaf_caller(&mut self, builder: &mut Builder, walk: &mut Walk) {
        let mut find = || {
            let link_register = walk.link_register?;
            let leaf = walk.user_part()?;
            let place = self
                .processes
                .locate(builder, walk.pid, walk.links[leaf].address)?;
            let address = self.unwinding.leaf_caller(builder, place, link_register)?;
            // Some compilers state the rules of a prologue only at its end, when the record is there already.
            let is_in_chain = walk
                .links
                .get(leaf + 1)
                .is_some_and(|next| next.address == address);
            (address != 0 && !is_in_chain).then_some((leaf + 1, address))
        };
        if let Some((index, address)) = find() {
            let caller = Link {
                mode: Mode::User,
                address,
                is_exact: false,
            };
            walk.links.insert(index, caller);
        }
    }

    /// Self cost belongs to the sample's ip. Adds its frame unless the chain starts there, and gives the index
    /// of the first link that may be among its callers.
    fn add_exact_place(&mut self, builder: &mut Builder, walk: &Walk) -> usize {
        let first = walk.links.first();
        let differs = |ip: &Link| first.is_none_or(|first| ip.address != first.address && ip.address != 0);
        let Some(ip) = walk.ip.filter(differs) else {
            return 0;
        };
        let frame = self.frame(builder, walk.pid, ip);
        self.frames.push(frame);
        // The interrupt may have come after the program had entered the kernel.
        let is_later = |link: &&Link| ip.mode == Mode::User && link.mode == Mode::Kernel;
        let start = walk.links.iter().take_while(is_later).count();
        // Which function called the ip's can be told only once the frames have names.
        if walk.links.get(start).is_some_and(|link| link.mode == ip.mode) {
            self.frames.push(*self.skid_mark.get_or_insert_with(|| {
                builder.profile.trims.push(Trim::Skid);
                builder.named_frame(SKID_MARK.as_bytes())
            }));
        }
        start
    }

    #[inline]
    fn frame(&mut self, builder: &mut Builder, pid: i32, link: Link) -> FrameId {
        let address = link.instruction();
        let place = match link.mode {
            Mode::User => self.processes.locate(builder, pid, address),
            Mode::Kernel => {
                if let Some(frame) = self.kernel.generated_frame(builder, address) {
                    return frame;
                }
                let module = self.kernel.module(builder, address);
                Some((module, Address::Virtual(VirtualAddress(address))))
            }
            Mode::Other => None,
        };
        let key = place.map(|place| (place, link.is_exact)).ok_or(link.address);
        *self.known.entry(key).or_insert_with(|| {
            // Outside every mapping no file is known to have run, so there is no address for one to name.
            let (module, address) = place.unzip();
            let number = address.map_or(link.address, |address| {
                address.number().wrapping_add((!link.is_exact).into())
            });
            let function = unnamed_function(builder, module, number);
            builder.frame(Frame {
                address,
                ..Frame::of(function)
            })
        })
    }

    pub fn finish(self, builder: &mut Builder) {
        self.unwinding.finish(builder);
    }
}

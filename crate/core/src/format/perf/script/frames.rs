//! Turns the frame lines of a sample into a stack. Nearly every line was seen before, so lines are
//! looked up by their bytes and parsed only once.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::frame_line::{COOKIE, FrameLine, SourceLine};
use crate::base::encoding::decode;
use crate::base::problem::{Problem, Result};
use crate::base::tuning::same_bytes;
use crate::format::perf::chain_check::{self, Outcome, Shape};
use crate::format::perf::kernel::anchor_in;
use crate::format::perf::{KERNEL_PID, Mapping, Processes, is_jit_map, unnamed_function};
use crate::profile::{
    Address, Builder, FileOffset, Frame, FrameId, Function, KERNEL_IMAGE, ModuleId, StringId, VirtualAddress,
};

/// The cache starts afresh at this size, so that memory does not follow the file's.
const CACHE_BYTES: usize = 48 << 20;
/// Linkers put no executable lower, so a smaller number in a call graph is a file offset.
const LOWEST_ADDRESS: u64 = 0x20_0000;
/// No file is this large, so a greater number is an address.
const HIGHEST_OFFSET: u64 = 1 << 32;
const LOWEST_KERNEL_ADDRESS: u64 = 0xffff_0000_0000_0000;
/// The process id that holds all mappings. A first line need not name its process, and a frame names its
/// module, so one list does.
const ANY_PROCESS: i32 = 0;

/// A parsed line.
struct Known {
    bytes: Range<usize>,
    hash: u64,
    address: u64,
    /// The offset in the module's file, where the line states it.
    offset: Option<u64>,
    /// Whether the line says that no code is mapped at its address.
    is_unmapped: bool,
    is_cookie: bool,
    name: StringId,
    module: Option<ModuleId>,
    inlined: bool,
    /// The line's frame, for a named function with no source line.
    plain: Option<FrameId>,
}

/// A line of the sample that is being read.
struct Pending {
    known: usize,
    source: Option<(StringId, u32)>,
    inlined: bool,
}

/// The frames of the sample that is being read, and a cache of the lines parsed so far.
#[derive(Default)]
pub struct Frames {
    bytes: Vec<u8>,
    known: Vec<Known>,
    /// The index in `known` of each line, by its text.
    lookup: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The lines of this sample so far, leaf first.
    pending: Vec<Pending>,
    modules: HashMap<Vec<u8>, Option<ModuleId>>,
    build_ids: HashMap<String, String>,
    processes: Processes,
    /// Some versions of perf print file offsets in call graphs, others addresses. These are the proofs.
    saw_offsets: bool,
    saw_addresses: bool,
    /// Unnamed frames whose number could be either.
    doubtful: Vec<FrameId>,
}

impl Frames {
    pub fn depth(&self) -> usize {
        self.pending.len()
    }

    pub fn has_modules(&self) -> bool {
        !self.modules.is_empty()
    }

    /// What the frames so far say of how perf printed them.
    pub fn findings(&self) -> Vec<bool> {
        vec![self.has_modules(), self.saw_offsets, self.saw_addresses]
    }

    pub fn map(&mut self, builder: &mut Builder, mapping: &Mapping) -> Result<()> {
        let mut path = mapping.file.path.as_str();
        if path.starts_with(KERNEL_IMAGE) {
            builder.profile.header.kernel_anchor = anchor_in(mapping);
            path = KERNEL_IMAGE;
        }
        self.build_ids.insert(path.into(), mapping.file.build_id.clone());
        self.modules.remove(path.as_bytes());
        // The kernel's symbols go by addresses, and not by offsets.
        if mapping.pid == KERNEL_PID {
            return Ok(());
        }
        self.processes.map(ANY_PROCESS, mapping)
    }

    /// Adds the frame of `line` if the same line was added before.
    #[inline]
    pub fn push_known(&mut self, line: &[u8]) -> bool {
        let hash = self.hasher.hash_one(line);
        let is_same = |&index: &u32| same_bytes(&self.bytes[self.known[index as usize].bytes.clone()], line);
        let Some(&index) = self.lookup.find(hash, is_same) else {
            return false;
        };
        let known = index as usize;
        self.pending.push(Pending {
            known,
            source: None,
            inlined: self.known[known].inlined,
        });
        true
    }

    pub fn push(&mut self, builder: &mut Builder, line: &[u8], frame: &FrameLine) {
        let module = frame.module.and_then(|path| self.module(builder, path));
        let known = self.known.len();
        let hash = self.hasher.hash_one(line);
        self.known.push(Known {
            bytes: self.bytes.len()..self.bytes.len() + line.len(),
            hash,
            address: frame.address,
            offset: frame.offset.filter(|_| frame.address < LOWEST_KERNEL_ADDRESS),
            is_unmapped: frame.name.is_empty() && frame.module.is_some() && module.is_none(),
            is_cookie: frame.name == COOKIE,
            name: builder.text(frame.name),
            module,
            inlined: frame.inlined,
            plain: None,
        });
        self.bytes.extend_from_slice(line);
        self.lookup
            .insert_unique(hash, known as u32, |&index| self.known[index as usize].hash);
        self.pending.push(Pending {
            known,
            source: None,
            inlined: frame.inlined,
        });
    }

    fn module(&mut self, builder: &mut Builder, path: &[u8]) -> Option<ModuleId> {
        *self.modules.entry_ref(path).or_insert_with(|| {
            let path = decode(path);
            let build_id = self.build_ids.get(&*path).map_or("", String::as_str);
            (path != "[unknown]").then(|| builder.module(&path, build_id))
        })
    }

    /// Gives the last frame its source line, unless it has one.
    pub fn add_source(&mut self, builder: &mut Builder, source: &SourceLine) -> bool {
        let Some(last) = self.pending.last_mut().filter(|last| last.source.is_none()) else {
            return false;
        };
        last.source = Some((builder.text(source.file), source.line));
        last.inlined |= source.inlined;
        true
    }

    pub fn discard(&mut self) {
        self.pending.clear();
        if self.bytes.len() + self.known.len() * size_of::<Known>() > CACHE_BYTES {
            self.bytes.clear();
            self.known.clear();
            self.lookup.clear();
        }
    }

    /// Takes off the outermost frame if it is a cookie, and gives that.
    pub fn take_cookie(&mut self) -> Option<u64> {
        let last = self.pending.pop_if(|last| self.known[last.known].is_cookie)?;
        Some(self.known[last.known].address)
    }

    /// What the call graph of the frames added so far looks like.
    pub fn shape(&self, builder: &Builder) -> Shape {
        let depth = self.pending.iter().filter(|line| !line.inlined).count();
        let lines = self.pending.iter().map(|line| &self.known[line.known]);
        // An address of the kernel can be junk too, but not before the program's first frame.
        let of_program = lines.skip_while(|line| line.address >= LOWEST_KERNEL_ADDRESS);
        let modules = of_program.map(|line| {
            let path = line
                .module
                .map_or("", |module| &builder.profile.modules[module].path);
            (!line.is_unmapped).then_some(path)
        });
        // perf prints inlined frames only where it has unwound by DWARF.
        let is_unwound = depth < self.pending.len();
        Shape {
            depth,
            limit: None,
            outcome: if is_unwound {
                Outcome::Sound
            } else {
                chain_check::outcome(modules)
            },
        }
    }

    /// Puts the frames added since the last call in `frames`, outermost first.
    pub fn take(&mut self, builder: &mut Builder, is_call_graph: bool, frames: &mut Vec<FrameId>) {
        frames.clear();
        let mut host = None;
        for index in (0..self.pending.len()).rev() {
            let Pending {
                known,
                source,
                inlined,
            } = self.pending[index];
            let Known {
                address,
                mut module,
                plain,
                ..
            } = self.known[known];
            // An inlined frame is printed without a module, before the frame that holds it. Where that
            // one is marked too, perf took its name from DWARF: it is a real function all the same.
            let inside = host.filter(|&(host, _)| inlined && host == address);
            match inside {
                Some((_, hosts_module)) => module = hosts_module,
                None => host = Some((address, module)),
            }
            let frame = match plain {
                Some(frame) if source.is_none() && !inlined => frame,
                _ => self.frame(builder, index, module, inside.is_some(), is_call_graph),
            };
            frames.push(frame);
        }
        self.discard();
    }

    fn frame(
        &mut self,
        builder: &mut Builder,
        index: usize,
        module: Option<ModuleId>,
        inlined: bool,
        is_call_graph: bool,
    ) -> FrameId {
        let Pending { known, source, .. } = self.pending[index];
        let Known {
            address,
            offset,
            name,
            ..
        } = self.known[known];
        let path = module.map_or("", |module| &builder.profile.modules[module].path);
        let is_file = !path.is_empty() && !path.starts_with(KERNEL_IMAGE) && !is_jit_map(path);
        let offset = offset.filter(|_| is_file);
        let is_open_to_doubt = is_call_graph && is_file && offset.is_none();
        let may_be_offset = is_open_to_doubt && address < HIGHEST_OFFSET;
        self.saw_offsets |= may_be_offset && address < LOWEST_ADDRESS;
        self.saw_addresses |= is_open_to_doubt && (HIGHEST_OFFSET..LOWEST_KERNEL_ADDRESS).contains(&address);
        let (file, line) = source.unwrap_or((StringId::EMPTY, 0));
        if name != StringId::EMPTY {
            let function = builder.function(Function {
                module,
                ..Function::named(name)
            });
            let frame = builder.frame(Frame {
                file,
                line,
                inlined,
                ..Frame::of(function)
            });
            if source.is_none() && !self.pending[index].inlined {
                self.known[known].plain = Some(frame);
            }
            return frame;
        }

        let printed = offset.unwrap_or(address);
        let function = unnamed_function(builder, module, printed);
        let number = printed.saturating_sub(self.is_return_address(index).into());
        let mapped = self
            .processes
            .locate(builder, ANY_PROCESS, number)
            .filter(|&(found, _)| Some(found) == module);
        let place = match mapped {
            _ if may_be_offset || offset.is_some() => Address::Offset(FileOffset(number)),
            Some((_, place)) => place,
            None => Address::Virtual(VirtualAddress(number)),
        };
        let count = builder.profile.frames.len();
        let frame = builder.frame(Frame {
            function,
            file,
            line,
            address: Some(place),
            inlined,
        });
        if may_be_offset && address >= LOWEST_ADDRESS && builder.profile.frames.len() > count {
            self.doubtful.push(frame);
        }
        frame
    }

    /// Whether the frame at `index` has a return address. The leaf is exact, and so is the place where the
    /// program entered the kernel.
    fn is_return_address(&self, index: usize) -> bool {
        let is_kernel = |index: usize| self.known[self.pending[index].known].address >= LOWEST_KERNEL_ADDRESS;
        index > 0 && is_kernel(index) == is_kernel(index - 1)
    }

    /// Settles what the doubtful numbers mean. No frame may be added after this.
    pub fn finish(self, builder: &mut Builder) {
        if self.doubtful.is_empty() || (self.saw_offsets && !self.saw_addresses) {
            return;
        }
        let are_addresses = self.saw_addresses && !self.saw_offsets;
        for frame in self.doubtful {
            let address = &mut builder.profile.frames[frame].address;
            *address = address
                .filter(|_| are_addresses)
                .map(|place| Address::Virtual(VirtualAddress(place.number())));
        }
        if !are_addresses {
            let what =
                "no binary can name the unnamed frames: their numbers may be addresses or file offsets";
            builder.notice(Problem::new(what).remedy("Open the perf.data itself, with the binaries."));
        }
    }
}

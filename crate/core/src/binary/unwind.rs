//! Finds a function's caller from registers and a copy of the stack, by the binary's unwind tables.

use framehop::aarch64::{CacheAarch64, PtrAuthMask, UnwindRegsAarch64, UnwinderAarch64};
use framehop::x86_64::{CacheX86_64, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress, Unwinder as _};

use super::{Architecture, Binary};
use crate::profile::VirtualAddress;

/// Pointer authentication signs a return address in the bits above these.
const AARCH64_ADDRESS_BITS: u64 = (1 << 48) - 1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Registers {
    pub ip: u64,
    pub sp: u64,
    pub fp: u64,
    /// AArch64's link register.
    pub lr: u64,
}

/// The bytes of a stack from `start` up.
pub struct StackCopy<'a> {
    pub start: u64,
    pub bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The registers are now the caller's, with the return address in `ip`.
    Caller,
    Outermost,
    /// The caller's frame lies past the copy of the stack.
    PastCopy,
    Failed,
}

/// It works in the binary's own addresses, so one serves every process that maps the binary.
pub enum Unwinder {
    X86_64(UnwinderX86_64<Vec<u8>>, CacheX86_64),
    Aarch64(UnwinderAarch64<Vec<u8>>, CacheAarch64),
}

impl Unwinder {
    /// `None` for another processor's binary, or one without unwind tables.
    pub fn of(binary: &Binary) -> Option<Self> {
        let addresses = |name| binary.section(name).map(|section| section.addresses());
        let code =
            binary.segments().iter().filter(|segment| segment.executable).map(|segment| segment.addresses());
        let code = code.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let base = binary.segments().iter().map(|segment| segment.address.0).min()?;
        // Built without asynchronous tables, a program keeps a stub of .eh_frame for its start-up code.
        let size = |name| binary.section(name).map_or(0, |section| section.size);
        let mut sections = ExplicitModuleSectionInfo {
            base_svma: base,
            text_svma: addresses(".text"),
            got_svma: addresses(".got"),
            ..Default::default()
        };
        if size(".debug_frame") > size(".eh_frame") {
            sections.debug_frame = Some(binary.section_bytes(".debug_frame")?);
        } else {
            sections.eh_frame = Some(binary.section_bytes(".eh_frame")?);
            sections.eh_frame_svma = addresses(".eh_frame");
            sections.eh_frame_hdr = binary.section_bytes(".eh_frame_hdr");
            sections.eh_frame_hdr_svma = addresses(".eh_frame_hdr");
        }
        let module = framehop::Module::new(String::new(), code, base, sections);
        let mut unwinder = match binary.architecture() {
            Architecture::X86_64 => Self::X86_64(UnwinderX86_64::new(), CacheX86_64::new()),
            Architecture::Aarch64 => Self::Aarch64(UnwinderAarch64::new(), CacheAarch64::new()),
            Architecture::X86 | Architecture::Other => return None,
        };
        match &mut unwinder {
            Self::X86_64(tables, _) => tables.add_module(module),
            Self::Aarch64(tables, _) => tables.add_module(module),
        }
        Some(unwinder)
    }

    /// Steps out of the function at `address`, which below the leaf is a return address less one.
    pub fn step(
        &mut self,
        address: VirtualAddress,
        is_leaf: bool,
        registers: &mut Registers,
        stack: &StackCopy,
    ) -> Step {
        let frame = match FrameAddress::from_return_address(address.0.wrapping_add(1)) {
            Some(frame) if !is_leaf => frame,
            _ => FrameAddress::from_instruction_pointer(address.0),
        };
        let mut read = |address: u64| stack.word(address).ok_or(());
        let Registers { ip, sp, fp, lr } = *registers;
        let caller = match self {
            Self::X86_64(tables, cache) => {
                let mut state = UnwindRegsX86_64::new(ip, sp, fp);
                let caller = tables.unwind_frame(frame, &mut state, cache, &mut read);
                (registers.sp, registers.fp) = (state.sp(), state.bp());
                caller
            }
            Self::Aarch64(tables, cache) => {
                let mut state =
                    UnwindRegsAarch64::new_with_ptr_auth_mask(PtrAuthMask(AARCH64_ADDRESS_BITS), lr, sp, fp);
                let caller = tables.unwind_frame(frame, &mut state, cache, &mut read);
                (registers.sp, registers.fp, registers.lr) = (state.sp(), state.fp(), state.lr());
                caller.map(|caller| caller.map(|caller| caller & AARCH64_ADDRESS_BITS))
            }
        };
        match caller {
            Ok(None | Some(0)) => Step::Outermost,
            Ok(Some(caller)) if registers.sp > sp || is_leaf => {
                registers.ip = caller;
                Step::Caller
            }
            Err(framehop::Error::CouldNotReadStack(_)) => Step::PastCopy,
            _ => Step::Failed,
        }
    }
}

impl StackCopy<'_> {
    fn word(&self, address: u64) -> Option<u64> {
        let index = usize::try_from(address.checked_sub(self.start)?).ok()?;
        self.bytes.get(index..)?.first_chunk().map(|&word| u64::from_le_bytes(word))
    }
}

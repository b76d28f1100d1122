//! Finds a function's caller from registers and a copy of the stack, by the binary's call frame
//! information (DWARF 5, section 6.4). Where that has no rule the walk ends: nothing is guessed from
//! frame pointers, which such programs seldom keep.

use std::ops::Range;

use gimli::{
    BaseAddresses, CfaRule, CieOrFde, DebugFrame, EhFrame, Encoding, EndianSlice, EvaluationResult,
    LittleEndian, Register, RegisterRule, UnwindContext, UnwindExpression, UnwindSection, Value, Vendor,
};
use hashbrown::HashMap;

use super::{Architecture, Binary};
use crate::base::interval_map::IntervalMap;
use crate::profile::VirtualAddress;

type Slice<'a> = EndianSlice<'a, LittleEndian>;

/// Pointer authentication signs a return address in the bits above these.
const AARCH64_ADDRESS_BITS: u64 = (1 << 48) - 1;
/// Real expressions have about ten operations, and no loop.
const EXPRESSION_STEPS: u32 = 200;

/// The registers of one function on a stack, as far as they are known.
#[derive(Clone, Copy, Debug)]
pub struct Registers {
    /// The instruction pointer, as an address in the running process.
    pub ip: u64,
    /// Whether `ip` is where the code was interrupted, and not a return address.
    pub is_exact: bool,
    /// The other registers by their DWARF numbers; `None` where a value is not known.
    pub values: [Option<u64>; 32],
}

/// The bytes of a stack from `start` up.
pub struct StackCopy<'a> {
    /// The address in the running process of the first of `bytes`.
    pub start: u64,
    /// The part of the stack that the profiler copied, which may end before the stack does.
    pub bytes: &'a [u8],
}

/// Why a function has no caller to step to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The rules say that the function has no caller, so the stack is complete.
    Outermost,
    /// The caller's frame lies past the copy of the stack.
    PastCopy,
    /// The binary has no usable rule for this address, so the stack is cut short.
    NoRule,
}

/// The call frame information of one binary. It works in the binary's own addresses, so one serves every
/// process that maps the binary.
pub struct Unwinder {
    architecture: Architecture,
    bases: BaseAddresses,
    eh_frame: Vec<u8>,
    debug_frame: Vec<u8>,
    entries: IntervalMap<Entry>,
    stubs: Vec<Range<u64>>,
    rows: HashMap<VirtualAddress, Option<Row>>,
}

/// Where the rules of a function are.
#[derive(Clone, Copy)]
struct Entry {
    in_eh_frame: bool,
    offset: usize,
}

/// The rules at one address.
struct Row {
    frame_address: CfaRule<usize>,
    registers: Vec<(Register, RegisterRule<usize>)>,
    return_address: Register,
    is_signal_frame: bool,
    /// Where the row's expressions are, and how they are written.
    source: Option<(Entry, Encoding)>,
}

impl Unwinder {
    /// Reads the rules of `binary`, or gives `None` if it is for neither x86-64 nor AArch64.
    pub fn of(binary: &Binary) -> Option<Self> {
        let architecture = binary.architecture();
        if !matches!(architecture, Architecture::X86_64 | Architecture::Aarch64) {
            return None;
        }
        let start = |name| binary.section(name).map_or(0, |section| section.address.0);
        let mut unwinder = Self {
            architecture,
            bases: BaseAddresses::default()
                .set_eh_frame(start(".eh_frame"))
                .set_text(start(".text"))
                .set_got(start(".got")),
            eh_frame: binary.section_bytes(".eh_frame").unwrap_or_default(),
            debug_frame: binary.section_bytes(".debug_frame").unwrap_or_default(),
            entries: IntervalMap::default(),
            stubs: [".plt", ".plt.sec", ".plt.got"]
                .iter()
                .filter_map(|name| Some(binary.section(name)?.addresses()))
                .collect(),
            rows: HashMap::new(),
        };
        let mut entries = unwinder.entries_of(&unwinder.debug_frame(), false);
        // Linkers leave the entries of discarded functions at address 0.
        entries.retain(|(addresses, _)| addresses.start != 0);
        entries.extend(unwinder.entries_of(&unwinder.eh_frame(), true));
        unwinder.entries = IntervalMap::new(&entries);
        Some(unwinder)
    }

    /// Turns the registers of the function at `address`, which is ready to look up, into its caller's.
    pub fn step(
        &mut self,
        address: VirtualAddress,
        registers: &mut Registers,
        stack: &StackCopy,
    ) -> Result<(), Stop> {
        self.load_row(address);
        let row = self.rows[&address].as_ref().ok_or(Stop::NoRule)?;
        let callee = *registers;
        let evaluate = |expression, start| self.evaluate(row, expression, start, &callee, stack);
        let frame_address = match &row.frame_address {
            CfaRule::RegisterAndOffset { register, offset } => {
                self.value(&callee, *register)?.wrapping_add_signed(*offset)
            }
            CfaRule::Expression(expression) => evaluate(expression, None)?,
        };
        // With no rule the return address is still in its register, which only an interrupted function can rely on.
        let mut return_address = self
            .value(&callee, row.return_address)
            .ok()
            .filter(|_| callee.is_exact)
            .ok_or(Stop::NoRule);
        registers.values[self.stack_pointer()] = Some(frame_address);
        for (register, rule) in &row.registers {
            let value = match rule {
                RegisterRule::Undefined => Err(Stop::Outermost),
                RegisterRule::SameValue => self.value(&callee, *register),
                RegisterRule::Register(other) => self.value(&callee, *other),
                // After its `pop` a register's rule points below the stack, and the register has the value.
                RegisterRule::Offset(offset) => match frame_address.wrapping_add_signed(*offset) {
                    slot if slot < stack.start => self.value(&callee, *register),
                    slot => stack.word(slot),
                },
                RegisterRule::ValOffset(offset) => Ok(frame_address.wrapping_add_signed(*offset)),
                RegisterRule::Expression(rule) => {
                    evaluate(rule, Some(frame_address)).and_then(|slot| stack.word(slot))
                }
                RegisterRule::ValExpression(rule) => evaluate(rule, Some(frame_address)),
                _ => Err(Stop::NoRule),
            };
            if *register == row.return_address {
                return_address = value;
            }
            if let Some(slot) = registers.values.get_mut(usize::from(register.0)) {
                *slot = value.ok();
            }
        }
        let mask = if self.architecture == Architecture::Aarch64 {
            AARCH64_ADDRESS_BITS
        } else {
            u64::MAX
        };
        registers.ip = return_address? & mask;
        registers.is_exact = row.is_signal_frame;
        let before = callee.values[self.stack_pointer()];
        let after = registers.values[self.stack_pointer()];
        match registers.ip {
            0 => Err(Stop::Outermost),
            ip if after > before || row.is_signal_frame || (callee.is_exact && ip != callee.ip) => Ok(()),
            _ => Err(Stop::NoRule),
        }
    }

    /// Where the function that was interrupted at `address` returns to, if the rules say that this is still in
    /// the link register of AArch64, which held `link`.
    pub fn return_address_in_link(&mut self, address: VirtualAddress, link: u64) -> Option<u64> {
        self.load_row(address);
        let row = self.rows[&address].as_ref()?;
        let is_moved = |(register, rule): &(Register, RegisterRule<usize>)| {
            *register == row.return_address && *rule != RegisterRule::SameValue
        };
        let is_in_link = self.architecture == Architecture::Aarch64
            && row.return_address == gimli::AArch64::X30
            && !row.registers.iter().any(is_moved);
        is_in_link.then_some(link & AARCH64_ADDRESS_BITS)
    }

    fn load_row(&mut self, address: VirtualAddress) {
        if !self.rows.contains_key(&address) {
            self.rows.insert(address, self.row(address.0));
        }
    }

    fn stack_pointer(&self) -> usize {
        usize::from(if self.architecture == Architecture::Aarch64 {
            gimli::AArch64::SP.0
        } else {
            gimli::X86_64::RSP.0
        })
    }

    fn value(&self, registers: &Registers, register: Register) -> Result<u64, Stop> {
        if (self.architecture, register) == (Architecture::X86_64, gimli::X86_64::RA) {
            return Ok(registers.ip);
        }
        registers
            .values
            .get(usize::from(register.0))
            .copied()
            .flatten()
            .ok_or(Stop::NoRule)
    }

    fn vendor(&self) -> Vendor {
        if self.architecture == Architecture::Aarch64 {
            Vendor::AArch64
        } else {
            Vendor::Default
        }
    }

    fn eh_frame(&self) -> EhFrame<Slice<'_>> {
        let mut section = EhFrame::new(&self.eh_frame, LittleEndian);
        section.set_address_size(8);
        section.set_vendor(self.vendor());
        section
    }

    fn debug_frame(&self) -> DebugFrame<Slice<'_>> {
        let mut section = DebugFrame::new(&self.debug_frame, LittleEndian);
        section.set_address_size(8);
        section.set_vendor(self.vendor());
        section
    }

    /// The functions that `section` has rules for, up to any damage in it.
    fn entries_of<'a, S: UnwindSection<Slice<'a>>>(
        &self,
        section: &S,
        in_eh_frame: bool,
    ) -> Vec<(Range<u64>, Entry)> {
        let mut entries = section.entries(&self.bases);
        let mut found = Vec::new();
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(partial) = entry
                && let Ok(function) = partial.parse(S::cie_from_offset)
            {
                let entry = Entry {
                    in_eh_frame,
                    offset: function.offset(),
                };
                found.push((function.initial_address()..function.end_address(), entry));
            }
        }
        found
    }

    fn row(&self, address: u64) -> Option<Row> {
        match self.entries.at(address) {
            Some(entry) if entry.in_eh_frame => self.row_in(&self.eh_frame(), entry, address),
            Some(entry) => self.row_in(&self.debug_frame(), entry, address),
            None => self
                .stubs
                .iter()
                .any(|stubs| stubs.contains(&address))
                .then(|| self.row_at_entry()),
        }
    }

    fn row_in<'a, S: UnwindSection<Slice<'a>>>(
        &self,
        section: &S,
        entry: Entry,
        address: u64,
    ) -> Option<Row> {
        let function = section
            .fde_from_offset(&self.bases, entry.offset.into(), S::cie_from_offset)
            .ok()?;
        let mut context = UnwindContext::new();
        let row = function
            .unwind_info_for_address(section, &self.bases, &mut context, address)
            .ok()?;
        Some(Row {
            frame_address: row.cfa().clone(),
            registers: row.registers().cloned().collect(),
            return_address: function.cie().return_address_register(),
            is_signal_frame: function.is_signal_trampoline(),
            source: Some((entry, function.cie().encoding())),
        })
    }

    /// The state just after a call, which a PLT stub leaves as it is. lld writes no rules for those.
    fn row_at_entry(&self) -> Row {
        let (offset, return_address, registers) = match self.architecture {
            Architecture::Aarch64 => (0, gimli::AArch64::X30, Vec::new()),
            _ => (
                8,
                gimli::X86_64::RA,
                vec![(gimli::X86_64::RA, RegisterRule::Offset(-8))],
            ),
        };
        let frame_address = CfaRule::RegisterAndOffset {
            register: Register(self.stack_pointer() as u16),
            offset,
        };
        Row {
            frame_address,
            registers,
            return_address,
            is_signal_frame: false,
            source: None,
        }
    }

    fn evaluate(
        &self,
        row: &Row,
        expression: &UnwindExpression<usize>,
        start: Option<u64>,
        registers: &Registers,
        stack: &StackCopy,
    ) -> Result<u64, Stop> {
        let (entry, encoding) = row.source.ok_or(Stop::NoRule)?;
        let expression = if entry.in_eh_frame {
            expression.get(&self.eh_frame())
        } else {
            expression.get(&self.debug_frame())
        };
        let mut evaluation = expression.or(Err(Stop::NoRule))?.evaluation(encoding);
        evaluation.set_max_iterations(EXPRESSION_STEPS);
        if let Some(start) = start {
            evaluation.set_initial_value(start);
        }
        let mut state = evaluation.evaluate();
        loop {
            state = match state.or(Err(Stop::NoRule))? {
                EvaluationResult::Complete => break,
                EvaluationResult::RequiresRegister { register, .. } => {
                    evaluation.resume_with_register(Value::Generic(self.value(registers, register)?))
                }
                EvaluationResult::RequiresMemory { address, size: 8, .. } => {
                    evaluation.resume_with_memory(Value::Generic(stack.word(address)?))
                }
                _ => return Err(Stop::NoRule),
            };
        }
        evaluation
            .value_result()
            .and_then(|value| value.to_u64(u64::MAX).ok())
            .ok_or(Stop::NoRule)
    }
}

impl StackCopy<'_> {
    fn word(&self, address: u64) -> Result<u64, Stop> {
        let index = address
            .checked_sub(self.start)
            .and_then(|index| usize::try_from(index).ok());
        let word = index.and_then(|index| self.bytes.get(index..)?.first_chunk());
        word.map(|&word| u64::from_le_bytes(word)).ok_or(Stop::PastCopy)
    }
}

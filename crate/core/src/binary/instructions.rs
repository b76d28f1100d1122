//! Machine code of x86 and AArch64: where instructions start, where they lead, and their text.

use std::ops::Range;

use iced_x86::{Decoder, DecoderOptions, FlowControl, Formatter, GasFormatter, OpKind};
use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64;

use super::{Architecture, Binary};
use crate::profile::VirtualAddress;

/// One machine instruction, decoded only as far as its length and where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The address of the instruction's first byte.
    pub address: VirtualAddress,
    /// The instruction's length in bytes.
    pub length: u8,
    /// Where the processor goes after the instruction.
    pub flow: Flow,
    /// The destination of a direct call or jump.
    pub target: Option<VirtualAddress>,
}

/// Where the processor goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Execution goes on with the next instruction, as it does after a system call too.
    Next,
    /// The instruction calls an address that it holds itself.
    Call,
    /// The instruction calls an address in a register or in memory.
    IndirectCall,
    /// The instruction always jumps, to an address that it holds itself.
    Jump,
    /// The instruction always jumps, to an address in a register or in memory.
    IndirectJump,
    /// The instruction either jumps or goes on with the next one.
    ConditionalJump,
    /// The instruction returns to the caller.
    Return,
    /// The bytes are no instruction that we know.
    Invalid,
}

impl Instruction {
    /// The address just past this instruction, where the next one starts.
    pub fn end(&self) -> VirtualAddress {
        VirtualAddress(self.address.0.saturating_add(self.length.into()))
    }

    /// Whether the instruction is a call, direct or indirect.
    pub fn is_call(&self) -> bool {
        matches!(self.flow, Flow::Call | Flow::IndirectCall)
    }
}

impl Binary {
    /// Decodes `addresses`, at whose start an instruction must begin. Other processors give none.
    pub fn instructions(&self, addresses: Range<u64>) -> impl Iterator<Item = Instruction> + use<'_> {
        decode(
            self.architecture(),
            VirtualAddress(addresses.start),
            self.code(addresses),
        )
    }

    /// The instructions of every executable section, by address. Decoding starts anew at each symbol.
    pub fn all_instructions(&self) -> impl Iterator<Item = Instruction> {
        let mut sections = self
            .image
            .as_ref()
            .map(|image| image.code_ranges())
            .unwrap_or_default();
        sections.sort_by_key(|section| section.start);
        let symbols = self.symbols().iter().map(|symbol| symbol.address.0);
        let mut bounds: Vec<_> = sections
            .iter()
            .flat_map(|section| [section.start, section.end])
            .chain(symbols)
            .collect();
        bounds.sort_unstable();
        bounds.dedup();
        let is_code = |start: u64| {
            let before = &sections[..sections.partition_point(|section| section.start <= start)];
            before.last().is_some_and(|section| section.contains(&start))
        };
        let parts: Vec<_> = bounds
            .windows(2)
            .filter(|pair| is_code(pair[0]))
            .map(|pair| pair[0]..pair[1])
            .collect();
        parts.into_iter().flat_map(|part| self.instructions(part))
    }
}

/// The instructions in `bytes`, the first of which lies at `start`.
pub(super) fn decode(
    architecture: Architecture,
    VirtualAddress(start): VirtualAddress,
    bytes: &[u8],
) -> Box<dyn Iterator<Item = Instruction> + '_> {
    match (architecture, architecture.x86_bits()) {
        (_, Some(bits)) => Box::new(
            Decoder::with_ip(bits, bytes, start, DecoderOptions::NONE)
                .into_iter()
                .map(x86),
        ),
        (Architecture::Aarch64, _) => {
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            Box::new(
                (start..u64::MAX)
                    .step_by(4)
                    .zip(words)
                    .map(|(address, word)| aarch64(address, word)),
            )
        }
        _ => Box::new(std::iter::empty()),
    }
}

/// The text of each of `instructions`, which were decoded from `bytes`.
pub(super) fn texts(
    architecture: Architecture,
    instructions: &[Instruction],
    mut bytes: &[u8],
) -> Vec<String> {
    let mut formatter = x86_formatter();
    let text_of = |instruction: &Instruction| {
        let own = bytes
            .split_off(..usize::from(instruction.length))
            .unwrap_or_default();
        let Some(bits) = architecture.x86_bits() else {
            return aarch64_text(own, instruction.address);
        };
        let mut decoder = Decoder::with_ip(bits, own, instruction.address.0, DecoderOptions::NONE);
        let mut text = String::new();
        formatter.format(&decoder.decode(), &mut text);
        text
    };
    instructions.iter().map(text_of).collect()
}

impl Architecture {
    fn x86_bits(self) -> Option<u32> {
        match self {
            Self::X86_64 => Some(64),
            Self::X86 => Some(32),
            Self::Aarch64 | Self::Other => None,
        }
    }
}

fn x86(decoded: iced_x86::Instruction) -> Instruction {
    let is_direct = matches!(
        decoded.op0_kind(),
        OpKind::NearBranch16 | OpKind::NearBranch32 | OpKind::NearBranch64
    );
    let flow = match decoded.flow_control() {
        _ if decoded.is_invalid() => Flow::Invalid,
        // The decoder counts `syscall` as a call too.
        FlowControl::Call if is_direct => Flow::Call,
        FlowControl::IndirectCall => Flow::IndirectCall,
        FlowControl::UnconditionalBranch => Flow::Jump,
        FlowControl::IndirectBranch => Flow::IndirectJump,
        FlowControl::ConditionalBranch => Flow::ConditionalJump,
        FlowControl::Return => Flow::Return,
        _ => Flow::Next,
    };
    let target = is_direct.then(|| VirtualAddress(decoded.near_branch_target()));
    Instruction {
        address: VirtualAddress(decoded.ip()),
        length: decoded.len() as u8,
        flow,
        target,
    }
}

fn x86_formatter() -> GasFormatter {
    let mut formatter = GasFormatter::new();
    let options = formatter.options_mut();
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_space_after_operand_separator(true);
    options.set_rip_relative_addresses(true);
    formatter
}

/// The branch encodings of the Arm Architecture Reference Manual, C4.1.
fn aarch64(address: u64, word: u32) -> Instruction {
    let offset = |low: u32, bits: u32| Some(i64::from((word << (32 - low - bits)) as i32 >> (32 - bits)) * 4);
    let (flow, offset) = match word {
        _ if word & 0xfc00_0000 == 0x1400_0000 => (Flow::Jump, offset(0, 26)),
        _ if word & 0xfc00_0000 == 0x9400_0000 => (Flow::Call, offset(0, 26)),
        _ if word & 0xff00_0000 == 0x5400_0000 => (Flow::ConditionalJump, offset(5, 19)),
        _ if word & 0x7e00_0000 == 0x3400_0000 => (Flow::ConditionalJump, offset(5, 19)),
        _ if word & 0x7e00_0000 == 0x3600_0000 => (Flow::ConditionalJump, offset(5, 14)),
        _ if word & 0xfeff_0000 == 0xd61f_0000 => (Flow::IndirectJump, None),
        _ if word & 0xfeff_0000 == 0xd63f_0000 => (Flow::IndirectCall, None),
        _ if word & 0xffff_0000 == 0xd65f_0000 => (Flow::Return, None),
        _ => (Flow::Next, None),
    };
    let target = offset.map(|offset| VirtualAddress(address.wrapping_add_signed(offset)));
    Instruction {
        address: VirtualAddress(address),
        length: 4,
        flow,
        target,
    }
}

fn aarch64_text(bytes: &[u8], address: VirtualAddress) -> String {
    let Ok(decoded) = a64::InstDecoder::default().decode(&mut U8Reader::new(bytes)) else {
        return format!(
            ".inst {:#010x}",
            bytes.first_chunk().map_or(0, |&word| u32::from_le_bytes(word))
        );
    };
    let text = decoded.to_string();
    let base = if decoded.opcode == a64::Opcode::ADRP {
        address.0 & !0xfff
    } else {
        address.0
    };
    decoded.operands.iter().fold(text, |text, operand| match operand {
        a64::Operand::PCOffset(offset) => text.replace(
            &operand.to_string(),
            &format!("{:#x}", base.wrapping_add_signed(*offset)),
        ),
        _ => text,
    })
}

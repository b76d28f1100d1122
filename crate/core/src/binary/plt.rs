//! PLT stubs have no symbols. Each jumps through a slot, whose relocation names the function.

use std::ops::Range;

use hashbrown::HashMap;
use iced_x86::{Decoder, DecoderOptions, FlowControl, Register};
use object::read::elf::{FileHeader, Rel, Rela, Sym};
use object::{Endianness, elf};

use super::elf::{Elf, Header32, Header64, Section, records, string_at, table_bytes};
use super::symbol::{Name, Symbol};
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::Result;
use crate::profile::VirtualAddress;

/// Each stub's addresses, under the address of its slot.
type Stubs = HashMap<u64, Range<u64>>;

/// A symbol `NAME@plt` for each stub of an x86 or AArch64 binary. Other processors give none.
pub fn stubs(elf: &Elf) -> Result<Vec<Symbol>> {
    let mut stubs = Stubs::new();
    for section in [".plt", ".plt.sec", ".plt.got"]
        .into_iter()
        .filter_map(|name| elf.section(name))
    {
        match elf.machine {
            elf::EM_X86_64 | elf::EM_386 => x86_stubs(elf, section, &elf.bytes(section)?, &mut stubs),
            elf::EM_AARCH64 => aarch64_stubs(section, &elf.bytes(section)?, &mut stubs),
            _ => {}
        }
    }
    match elf.section_of_type(elf::SHT_DYNSYM).filter(|_| !stubs.is_empty()) {
        Some(table) if elf.is_64 => name_stubs::<Header64>(elf, table, stubs),
        Some(table) => name_stubs::<Header32>(elf, table, stubs),
        None => Ok(Vec::new()),
    }
}

fn x86_stubs(elf: &Elf, section: &Section, bytes: &[u8], stubs: &mut Stubs) {
    // lld sets no entry size. Only a bare `jmp *slot` fits the short form.
    let size = if section.name == ".plt.got" && matches!(bytes, [0xff | 0xf2, ..]) {
        8
    } else {
        16
    };
    let table = elf
        .section(".got.plt")
        .or_else(|| elf.section(".got"))
        .map_or(0, |got| got.address.0);
    let bits = if elf.machine == elf::EM_386 { 32 } else { 64 };
    for (start, entry) in section.addresses().step_by(size).zip(bytes.chunks(size)) {
        let mut decoder = Decoder::with_ip(bits, entry, start, DecoderOptions::NONE).into_iter();
        let Some(jump) = decoder.find(|jump| jump.flow_control() == FlowControl::IndirectBranch) else {
            continue;
        };
        let slot = match jump.memory_base() {
            Register::EBX => (table as u32).wrapping_add(jump.memory_displacement32()).into(),
            _ => jump.memory_displacement64(),
        };
        stubs.insert(slot, start..start.saturating_add(size as u64));
    }
}

/// A stub is `adrp x16, PAGE; ldr x17, [x16, OFFSET]; add; br x17`, perhaps after `bti c`.
fn aarch64_stubs(section: &Section, bytes: &[u8], stubs: &mut Stubs) {
    const BTI_C: u32 = 0xd503_245f;
    let words: Vec<_> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect();
    for ((index, pair), address) in words.windows(2).enumerate().zip(section.addresses().step_by(4)) {
        let adrp = pair[0];
        let ldr = pair[1];
        if adrp & 0x9f00_001f != 0x9000_0010 || ldr & 0xffc0_03ff != 0xf940_0211 {
            continue;
        }
        let pages = (((adrp >> 5 & 0x7ffff) << 2 | adrp >> 29 & 3) << 11) as i32 >> 11;
        let page = (address & !0xfff).wrapping_add_signed(i64::from(pages) << 12);
        let start = if index > 0 && words[index - 1] == BTI_C {
            address - 4
        } else {
            address
        };
        stubs.insert(
            page + u64::from(ldr >> 10 & 0xfff) * 8 % 0x1000,
            start..address.saturating_add(16),
        );
    }
}

fn name_stubs<H: FileHeader<Endian = Endianness>>(
    elf: &Elf,
    table: &Section,
    mut stubs: Stubs,
) -> Result<Vec<Symbol>> {
    let (symbols, strings) = table_bytes(elf, table)?;
    let mut named = Vec::new();
    let mut add = |slot: H::Word, symbol: u32| {
        let stub = stubs.remove(&slot.into())?;
        let symbol = records::<H::Sym>(&symbols).get(symbol as usize)?;
        let name = string_at(&strings, symbol.st_name(elf.endian));
        (1..=limits::MANGLED_BYTES).contains(&name.len()).then(|| {
            let name = Name::new(format!("{}@plt", decode(name)));
            named.push(Symbol {
                address: VirtualAddress(stub.start),
                size: stub.end - stub.start,
                name,
            });
        })
    };
    for name in [".rela.plt", ".rela.dyn"] {
        for relocation in records::<H::Rela>(&elf.bytes_of(name)?) {
            add(
                relocation.r_offset(elf.endian),
                relocation.r_sym(elf.endian, false),
            );
        }
    }
    for name in [".rel.plt", ".rel.dyn"] {
        for relocation in records::<H::Rel>(&elf.bytes_of(name)?) {
            add(relocation.r_offset(elf.endian), relocation.r_sym(elf.endian));
        }
    }
    Ok(named)
}

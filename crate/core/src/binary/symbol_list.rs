//! Symbols kept as text: `/proc/kallsyms`, and the `perf-PID.map` files that JIT compilers write.

use std::io::{BufRead, BufReader};

use super::Role;
use super::symbol::{Name, Symbol};
use super::symbols::SymbolTable;
use crate::base::bytes;
use crate::base::encoding::{decode, utf8_bytes};
use crate::base::file::File;
use crate::base::problem::{Problem, Result, plural};
use crate::profile::VirtualAddress;

/// How much of a list is read to identify it: enough to get past the per-processor variables with which
/// kallsyms starts.
pub const START_BYTES: u64 = 64 << 10;
/// kallsyms has no sizes, and the last symbol of one module must not reach to the next module.
const LONGEST_KERNEL_FUNCTION: u64 = 256 << 10;
/// The symbols by which recordings say where the kernel lay. They are kept although they have aliases.
const ANCHORS: [&[u8]; 2] = [b"_text", b"_stext"];

/// The kind of list that a file with these first bytes is, if it is one.
pub fn role(start: &[u8]) -> Option<Role> {
    let whole_lines = &start[..memchr::memrchr(b'\n', start).unwrap_or(start.len())];
    let first = lines(whole_lines).take(20);
    let all = |is_entry: fn(&[u8]) -> bool| first.clone().next().is_some() && first.clone().all(is_entry);
    if all(|line| kernel_entry(line).is_some()) {
        Some(Role::KernelSymbols)
    } else {
        all(|line| jit_entry(line).is_some()).then_some(Role::JitSymbols)
    }
}

/// Refuses a copy of kallsyms that was made without privileges, in which every address is 0.
pub fn refuse_hidden_addresses(start: &[u8], role: Role) -> Result<()> {
    if role == Role::KernelSymbols
        && lines(start)
            .filter_map(kernel_entry)
            .all(|entry| entry.address == 0)
    {
        return Err(
            Problem::new("every address in this copy of /proc/kallsyms is 0, so it names no frames")
                .remedy("Copy it as root, before the machine restarts: sudo cat /proc/kallsyms > kallsyms"),
        );
    }
    Ok(())
}

/// Reads a whole list of the kind `role`. It gives the table, and a notice if lines were skipped.
pub fn read(file: &File, role: Role) -> Result<(SymbolTable, Option<Problem>)> {
    let text = utf8_bytes(&file.bytes(0, file.size())?)?;
    let mut count = 0;
    let counted = lines(&text).inspect(|_| count += 1);
    let (symbols, understood) = if role == Role::KernelSymbols {
        let entries: Vec<_> = counted.filter_map(kernel_entry).collect();
        let understood = entries.len();
        (kernel_symbols(entries), understood)
    } else {
        // Generated code is freed and its place used again: the later entry covers the earlier.
        let symbols: Vec<_> = counted.filter_map(jit_entry).collect();
        let understood = symbols.len();
        (symbols, understood)
    };
    let skipped = count - understood;
    let notice = (skipped > 0).then(|| Problem::new(format!("{} skipped", plural(skipped, "line"))));
    Ok((SymbolTable::new(symbols), notice))
}

/// The address of `name` in a copy of kallsyms, which is read only as far as that symbol.
pub fn kernel_address(file: &File, name: &str) -> Option<VirtualAddress> {
    let mut lines = BufReader::new(file.reader())
        .split(b'\n')
        .map_while(std::io::Result::ok);
    lines.find_map(|line| {
        let entry = kernel_entry(line.trim_ascii())?;
        (entry.name == name.as_bytes()).then_some(VirtualAddress(entry.address))
    })
}

struct KernelEntry<'a> {
    address: u64,
    letter: u8,
    name: &'a [u8],
}

fn kernel_symbols(mut entries: Vec<KernelEntry>) -> Vec<Symbol> {
    entries.sort_by_key(|entry| entry.address);
    let mut aliases = entries.chunk_by(|a, b| a.address == b.address).peekable();
    let mut symbols = Vec::new();
    while let Some(here) = aliases.next() {
        let code = here
            .iter()
            .filter(|entry| b"tTwW".contains(&entry.letter) && entry.address != 0);
        let Some(best) = code.max_by_key(|entry| (entry.letter == b'T', !entry.name.starts_with(b"_")))
        else {
            continue;
        };
        let distance = aliases
            .peek()
            .map_or(u64::MAX, |next| next[0].address - best.address);
        let size = distance.min(LONGEST_KERNEL_FUNCTION);
        let anchors = here.iter().filter(|entry| ANCHORS.contains(&entry.name));
        symbols.extend(anchors.chain([best]).map(|entry| Symbol {
            address: VirtualAddress(entry.address),
            size,
            name: Name::new(decode(entry.name)),
        }));
    }
    symbols
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    bytes::pieces(text, b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
}

/// Parses a line such as `ffffffffc0a01000 t name\t[module]`.
fn kernel_entry(line: &[u8]) -> Option<KernelEntry<'_>> {
    let (address, rest) = word(line);
    let (&[letter], rest) = word(rest) else {
        return None;
    };
    let (name, module) = word(rest);
    let fits = matches!(address.len(), 8 | 16) && (letter.is_ascii_alphabetic() || letter == b'?');
    let fits = fits && name.first().is_some_and(|first| !first.is_ascii_digit());
    (fits && matches!(module, [] | [b'[', .., b']'])).then_some(KernelEntry {
        address: hex(address)?,
        letter,
        name,
    })
}

/// Parses a line such as `7f3a1c0004a0 1e8 name, which may have blanks`.
fn jit_entry(line: &[u8]) -> Option<Symbol> {
    let (address, rest) = word(line);
    let (size, name) = word(rest);
    let address = hex(address)?;
    let size = hex(size)?;
    // A row of numbers is something else, and nothing is generated in the first pages of memory.
    let is_name = name
        .iter()
        .any(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace());
    (is_name && address >= 0x10000 && size <= u32::MAX.into()).then(|| Symbol {
        address: VirtualAddress(address),
        size,
        name: Name::new(decode(name)),
    })
}

fn word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(
        text.iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(text.len()),
    );
    (word, rest.trim_ascii_start())
}

fn hex(word: &[u8]) -> Option<u64> {
    bytes::hex(word.strip_prefix(b"0x").unwrap_or(word))
}

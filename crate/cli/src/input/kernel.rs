//! The kernel that runs this machine, as Linux shows it in `/sys` and `/proc`.

use std::fs;

use profscope_core::front_end::{File, RunningKernel};

use super::disk;

/// Where the kernel lists its symbols.
pub const SYMBOLS: &str = "/proc/kallsyms";
/// Where the kernel shows its ELF notes.
const NOTES: &str = "/sys/kernel/notes";
/// The type of the note that GNU's tools keep a build id in.
const NT_GNU_BUILD_ID: u32 = 3;

/// The running kernel, unless this is another system or its build id is hidden.
pub fn running() -> Option<RunningKernel> {
    Some(RunningKernel {
        build_id: build_id_in(&fs::read(NOTES).ok()?)?,
        symbols: SYMBOLS.into(),
    })
}

/// A copy of the list of symbols, which claims to be empty and can only be read from its start.
pub fn symbols() -> Option<File> {
    disk::spool(SYMBOLS.into(), fs::File::open(SYMBOLS).ok()?).ok()
}

/// The build id among `notes`, in hex. A note is three numbers, and then its padded name and contents.
fn build_id_in(mut notes: &[u8]) -> Option<String> {
    loop {
        let name_size = take_number(&mut notes)?;
        let size = take_number(&mut notes)?;
        let kind = take_number(&mut notes)?;
        let name = take_padded(&mut notes, name_size)?;
        let contents = take_padded(&mut notes, size)?;
        if name == b"GNU\0" && kind == NT_GNU_BUILD_ID {
            return Some(contents.iter().map(|byte| format!("{byte:02x}")).collect());
        }
    }
}

fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_ne_bytes(*bytes.split_off(..4)?.first_chunk()?))
}

fn take_padded<'a>(bytes: &mut &'a [u8], size: u32) -> Option<&'a [u8]> {
    let padded = bytes.split_off(..size.checked_next_multiple_of(4)? as usize)?;
    padded.get(..size as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(padded_name: &[u8], name_size: u32, kind: u32, contents: [u8; 4]) -> Vec<u8> {
        let numbers = [name_size, 4, kind].map(u32::to_ne_bytes).concat();
        [&numbers[..], padded_name, &contents].concat()
    }

    #[test]
    fn the_build_id_is_the_note_that_gnu_owns() {
        let other = note(b"Linux\0\0\0", 6, 3, [9; 4]);
        let id = note(b"GNU\0", 4, 3, [0xab, 1, 2, 3]);
        for (case, notes, expected) in [
            ("after another note", [&other[..], &id].concat(), Some("ab010203")),
            ("with no such note", other.clone(), None),
            ("in a note that is cut", id[..18].to_vec(), None),
        ] {
            assert_eq!(build_id_in(&notes).as_deref(), expected, "{case}");
        }
    }
}

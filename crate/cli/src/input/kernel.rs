//! The kernel that runs this machine, as Linux shows it in `/sys` and `/proc`.

use std::fs;

use profscope_core::front_end::{File, RunningKernel, build_id_in_notes};

use super::disk;

/// Where the kernel lists its symbols.
pub const SYMBOLS: &str = "/proc/kallsyms";
/// Where the kernel shows its ELF notes.
const NOTES: &str = "/sys/kernel/notes";

/// The running kernel, unless this is another system or its build id is hidden.
pub fn running() -> Option<RunningKernel> {
    Some(RunningKernel {
        build_id: build_id_in_notes(&fs::read(NOTES).ok()?)?,
        symbols: SYMBOLS.into(),
    })
}

/// A copy of the list of symbols, which claims to be empty and can only be read from its start.
pub fn symbols() -> Option<File> {
    disk::spool(SYMBOLS.into(), fs::File::open(SYMBOLS).ok()?).ok()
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
            assert_eq!(build_id_in_notes(&notes).as_deref(), expected, "{case}");
        }
    }
}

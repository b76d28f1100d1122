//! The machine code of a function, from a binary that was given.

use super::Library;
use super::testing::files;
use crate::binary::Flow;
use crate::profile::VirtualAddress;

#[test]
fn instructions_have_their_text_and_targets() {
    for (path, address, text, flow, callee) in [
        (
            "gperftools/app",
            0x1206,
            "jne 0x11ec",
            Flow::ConditionalJump,
            None,
        ),
        ("gperftools/app", 0x120c, "ret", Flow::Return, None),
        (
            "gperftools/app",
            0x1214,
            "call 0x121e",
            Flow::Call,
            Some("eval_term"),
        ),
        (
            "symbols/meter-aarch64",
            0x21_01cc,
            "cbz w0, 0x210284",
            Flow::ConditionalJump,
            None,
        ),
        (
            "symbols/meter-aarch64",
            0x21_01dc,
            "adrp x22, 0x220000",
            Flow::Next,
            None,
        ),
        ("symbols/meter-aarch64", 0x21_0280, "b 0x2101ec", Flow::Jump, None),
        (
            "symbols/meter-aarch64",
            0x21_01f8,
            "bl 0x2102e0",
            Flow::Call,
            Some("window_sum"),
        ),
    ] {
        let files = files(&[path]);
        let binary = Library::default().with(&files).open(&files[0]).unwrap();
        let function = binary.compiled_function(VirtualAddress(address)).unwrap();
        let listing = function.disassemble();
        let found = listing
            .iter()
            .find(|line| line.instruction.address.0 == address)
            .unwrap();
        assert_eq!(
            (found.text.as_str(), found.instruction.flow, found.target_name),
            (text, flow, callee)
        );
    }
}

//! Expected frames are llvm-symbolizer's, and expected costs google-pprof's.

use proptest::prelude::*;

use super::symbolize::SymbolizedFrame;
use super::testing::{files, identified, resolved, sampled, text_of, whole};
use super::*;
use crate::base::file::File;
use crate::binary::Identity;
use crate::format::testing::{fixture, folded_lines, try_read};
use crate::profile::{Address, FileOffset, Symbols, VirtualAddress};

#[test]
fn debug_info_is_found_in_every_form() {
    const PUSH: &str = "ring_wrap ring.h:7 < ring_push ring.h:15 < smooth meter.c:16 < measure meter.c:23";
    const PERCENT: &str =
        "bank::Money::percent(int) const ledger.cc:9 < bank::Account::with_interest(int) const ledger.cc:43";
    let in_add = format!("{PERCENT} < bank::Account::add(bank::Money) ledger.cc:48");
    let in_main = format!("{PERCENT} < main ledger.cc:61");
    for (case, paths, address, expected, notice) in [
        ("discarded code is ignored", vec!["meter-gc"], 0x119b, PUSH, ""),
        ("zlib, the old way", vec!["meter-zdebug"], 0x119b, PUSH, ""),
        ("zstd", vec!["ledger-zstd"], 0x1165, &in_add, ""),
        ("AArch64", vec!["meter-aarch64"], 0x21_0214, PUSH, ""),
        (
            "32 bits, big-endian",
            vec!["meter-powerpc"],
            0x1001_01d0,
            PUSH,
            "",
        ),
        (
            "by build id, in any order",
            vec!["id/meter.debug", "id/meter"],
            0x119b,
            PUSH,
            "",
        ),
        ("a debug file alone", vec!["id/meter.debug"], 0x119b, PUSH, ""),
        (
            "by debug link",
            vec!["link/meter", "link/meter.debug", "link/stale/meter.debug"],
            0x119b,
            PUSH,
            "",
        ),
        (
            ".dwo files",
            vec!["dwo/meter", "dwo/window.dwo", "dwo/meter.dwo"],
            0x119b,
            PUSH,
            "",
        ),
        (
            "a .dwp file",
            vec!["dwp/meter", "dwp/meter.dwp"],
            0x118e,
            PUSH,
            "",
        ),
        (
            "a missing .dwp file",
            vec!["dwp/meter"],
            0x118e,
            "measure ring.h:7",
            "lacks 2 .dwo files",
        ),
        (
            "dwz",
            vec!["dwz/ledger", "dwz/common.debug"],
            0x10c8,
            &in_main,
            "",
        ),
        (
            "a missing dwz file",
            vec!["dwz/ledger"],
            0x10c8,
            "main ledger.cc:61",
            "common.debug",
        ),
        (
            "MiniDebugInfo",
            vec!["libmeter-mini.so"],
            0x105c,
            "measure.cold :0",
            "",
        ),
        ("a PLT stub", vec!["calls-lld"], 0x191b, "malloc@plt :0", ""),
    ] {
        let files = identified(paths.iter().map(|path| fixture(&format!("symbols/{path}"))));
        let found = symbolize(&files, &[VirtualAddress(address)]).unwrap();
        let frame = |frame: &SymbolizedFrame| {
            format!(
                "{} {}:{}",
                frame.name,
                crate::base::path::base_name(&frame.file),
                frame.line
            )
        };
        assert_eq!(
            found.addresses[0]
                .frames
                .iter()
                .map(frame)
                .collect::<Vec<_>>()
                .join(" < "),
            expected,
            "{case}"
        );
        let notices = text_of(&found.notices);
        assert!(
            notices.contains(notice) && notices.is_empty() == notice.is_empty(),
            "{case}: {notices}"
        );
    }
}

#[test]
fn a_run_takes_the_nearest_binary_and_says_what_is_wrong() {
    let raw = try_read(whole("gperftools/sample.prof")).unwrap();
    let right = |path| format!("gperftools/app as {path}");
    let wrong = |path| format!("gperftools/rebuilt/app as {path}");
    for (case, given, used, notice) in [
        (
            "its own folder is nearest",
            [right("old/runs/app"), wrong("old/app")],
            Some(("old/runs/app", true)),
            "",
        ),
        (
            "then the folders above",
            [right("old/bin/app"), wrong("new/bin/app")],
            Some(("old/bin/app", true)),
            "",
        ),
        (
            "then the recorded path",
            [right("a/pie/app"), wrong("a/bin/app")],
            Some(("a/pie/app", true)),
            "",
        ),
        (
            "then the later file",
            [wrong("a/app"), right("b/app")],
            Some(("b/app", true)),
            "a/app differs",
        ),
        (
            "another build does not fit",
            [wrong("app"), right("other")],
            Some(("app", false)),
            "another build",
        ),
        (
            "another name is not tried",
            [right("one"), right("two")],
            None,
            "2 given files not used",
        ),
    ] {
        let profile = resolved(&raw, "old/runs/cpu.prof", &files(&[&given[0], &given[1]]));
        let app = profile
            .modules
            .values()
            .iter()
            .find(|module| module.path.ends_with("/app"))
            .unwrap();
        let found = match &app.symbols {
            Symbols::Found { file, fits, .. } => Some((file.as_str(), *fits)),
            _ => None,
        };
        let notices = text_of(&profile.notices);
        assert_eq!(found, used, "{case}");
        assert!(
            notices.contains(notice) && notices.contains("libcrunch.so"),
            "{case}: {notices}"
        );
    }
}

#[test]
fn costs_go_to_the_functions_of_the_program_and_its_library() {
    let raw = try_read(whole("gperftools/sample.prof")).unwrap();
    let profile = resolved(
        &raw,
        "cpu.prof",
        &files(&["gperftools/app", "gperftools/libcrunch.so"]),
    );
    for (name, expected) in [
        ("crunch_checksum", 37),
        ("write_report", 13),
        ("parse_records", 11),
        ("never_called", 0),
    ] {
        let own = profile
            .costs
            .of(0)
            .iter()
            .filter(|&(sample, _)| profile.name(profile.leaf(sample)) == name);
        assert_eq!(own.map(|(_, cost)| cost).sum::<i64>(), expected, "{name}");
    }
}

#[test]
fn a_build_id_alone_picks_the_files() {
    const ID: &str = "1bd3d5016cf41eb8cc430a95756c7baab439accf";
    let raw = sampled("/bin/meter", ID, &[Address::Offset(FileOffset(0x119b))]);
    for (case, given, stack, notice) in [
        (
            "names do not matter",
            vec!["symbols/id/meter as a", "symbols/id/meter.debug as b"],
            "measure;smooth;ring_push;ring_wrap 1",
            "",
        ),
        (
            "a namesake is refused",
            vec!["symbols/meter-gc as meter"],
            "meter+0x119b 1",
            ID,
        ),
        (
            "the binary is stripped",
            vec!["symbols/id/meter"],
            "meter+0x119b 1",
            "is stripped: 1 address",
        ),
        (
            "the debug file has no offsets",
            vec!["symbols/id/meter.debug"],
            "meter+0x119b 1",
            "only the debug file",
        ),
    ] {
        let profile = resolved(&raw, "cpu.pb", &files(&given));
        let notices = text_of(&profile.notices);
        assert_eq!(folded_lines(&profile), [stack], "{case}");
        assert!(
            notices.contains(notice) && notices.is_empty() == notice.is_empty(),
            "{case}: {notices}"
        );
    }
}

#[test]
fn lists_and_fixed_programs_name_bare_addresses() {
    let kallsyms = "0000000000000000 A cpu_data\nffffffff81000000 T _stext\nffffffff81000000 T startup\n\
                    ffffffff81000100 D data\nffffffffc0000000 t ext4_read\t[ext4]\n";
    let map = "7f0000001000 40 LazyCompile:~old a.js\n0x7f0000001000 0x20 JS:*hot a.js:3\n";
    let lists = [
        File::in_memory("symbols.txt", kallsyms),
        File::in_memory("perf-7.map", map),
    ];
    let files = identified(lists.into_iter().chain([fixture("symbols/meter-aarch64")]));
    for (case, module, address, expected) in [
        (
            "the kernel",
            "[kernel.kallsyms]_text",
            0xffff_ffff_8100_00ff,
            "startup 1",
        ),
        (
            "data ends a function",
            "[kernel.kallsyms]",
            0xffff_ffff_8100_0100,
            "[kernel.kallsyms]+0xffffffff81000100 1",
        ),
        (
            "a kernel module",
            "/lib/modules/ext4.ko.xz",
            0xffff_ffff_c000_0010,
            "ext4_read 1",
        ),
        (
            "later code covers earlier",
            "/tmp/perf-7.map",
            0x7f00_0000_101f,
            "JS:*hot a.js:3 1",
        ),
        (
            "another process has other code",
            "/tmp/perf-8.map",
            0x7f00_0000_101f,
            "perf-8.map+0x7f000000101f 1",
        ),
        (
            "with no map, a fixed program",
            "",
            0x21_0214,
            "measure;smooth;ring_push;ring_wrap 1",
        ),
    ] {
        let raw = sampled(module, "", &[Address::Virtual(VirtualAddress(address))]);
        assert_eq!(
            folded_lines(&resolved(&raw, "perf.data", &files)),
            [expected],
            "{case}"
        );
    }
}

#[test]
fn files_that_name_no_frames_are_refused_by_name() {
    let program = whole("symbols/meter-aarch64");
    let core = [&program[..16], &[4], &program[17..]].concat();
    for (bytes, expected) in [
        (&program[..40], "it: the ELF file is truncated"),
        (&program[..4000], "it: the ELF file is truncated"),
        (&core, "it: it is a core dump"),
        (
            b"0000000000000000 T _text\n",
            "it: every address in this copy of /proc/kallsyms is 0",
        ),
        (b"main;parse 12\n", "it: it is not a binary"),
    ] {
        let refusal = Identity::of(&File::in_memory("it", bytes))
            .unwrap_err()
            .to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_binary_gives_a_frame_or_a_refusal(
        path in prop::sample::select(vec!["meter-gc", "ledger-zstd", "dwz/ledger", "dwp/meter", "libmeter-mini.so"]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..60),
    ) {
        let mut bytes = whole(&format!("symbols/{path}"));
        for (at, byte) in damage { *at.get_mut(&mut bytes) = byte; }
        let file = File::in_memory(path, bytes);
        let addresses = Vec::from_iter((0x1000..0x1300).step_by(7).map(VirtualAddress));
        let mut files = files(&["symbols/dwz/common.debug", "symbols/dwp/meter.dwp"]);
        let found = Identity::of(&file).and_then(|identity| {
            files.insert(0, BinaryFile::given(9, file, identity));
            symbolize(&files, &addresses)
        });
        match found {
            Ok(found) => prop_assert!(found.addresses.iter().all(|address| !address.frames.is_empty())),
            Err(refusal) => prop_assert_eq!(refusal.details().file.as_deref(), Some(path)),
        }
    }
}

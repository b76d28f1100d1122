//! Mach-O, PE, PDB, WebAssembly and samply's list. Expected frames are llvm-symbolizer's.

use super::testing::{files, resolved, text_of, whole};
use super::*;
use crate::base::file::File;
use crate::binary::Identity;
use crate::format::testing::{folded_lines, try_read};
use crate::profile::{Profile, VirtualAddress};

const DSYM: &str = "shapes.dSYM/Contents/Resources/DWARF/shapes";

/// The fixtures at these paths, in which `dSYM` stands for the file inside one.
fn shapes(paths: &str) -> Vec<BinaryFile> {
    let paths: Vec<_> = paths
        .split(' ')
        .map(|path| format!("symbols/shapes/{}", path.replace("dSYM", DSYM)))
        .collect();
    files(&paths.iter().map(String::as_str).collect::<Vec<_>>())
}

fn frames(files: &[BinaryFile], address: u64) -> crate::Result<String> {
    let found = symbolize(files, &[VirtualAddress(address)])?
        .addresses
        .remove(0)
        .frames;
    Ok(found
        .iter()
        .map(|frame| format!("{}:{}", frame.name, frame.line))
        .collect::<Vec<_>>()
        .join(" < "))
}

fn named(profile: &str, files: &[BinaryFile]) -> Profile {
    resolved(&try_read(whole(profile)).unwrap(), profile, files)
}

#[test]
fn every_kind_of_binary_names_its_addresses() {
    let inlined = |outer: &str| {
        format!(
            "geo::Vec<int>::dot(geo::Vec<int> const&) const:10 < geo::Vec<int>::norm() const:13 < {outer}"
        )
    };
    let longest = inlined("int geo::longest<int>(geo::Vec<int> const*, int):8");
    let area = inlined("geo::Box::area(int) const:21");
    let of_pdb = "geo::Vec<int>::dot:10 < geo::Vec<int>::norm:13 < geo::longest<int>:8";
    for (paths, address, expected) in [
        ("macos/shapes macos/dSYM", 0x1_0000_0490, &*longest),
        ("macos/dSYM", 0x1_0000_0490, &longest),
        ("universal/shapes macos/dSYM", 0x1_0000_0490, &longest),
        ("macos/shapes other/dSYM macos/dSYM", 0x1_0000_0490, &longest),
        ("macos/shapes-globals", 0x1_0000_037c, "checksum:0"),
        ("macos/shapes-globals", 0x1_0000_03d0, "shapes-globals+0x3d0:0"),
        ("windows/shapes.exe windows/shapes.pdb", 0x1_4000_114c, of_pdb),
        ("windows/shapes.pdb", 0x114c, of_pdb),
        ("windows/shapes.pdb", 0x1084, "clamp:24"),
        ("windows/shapes.exe", 0x1_4000_114c, "shapes.exe+0x114c:0"),
        ("publics/shapes.pdb", 0x1120, "geo::longest<int>:0"),
        ("dll/shapes.dll", 0x1_8000_1114, "start:0"),
        ("dll/shapes.dll", 0x1_8000_1120, "shapes.dll+0x1120:0"),
        ("mingw/shapes.exe", 0x1_4000_1020, &area),
        ("wasm/shapes.wasm", 0x9c, &area),
    ] {
        assert_eq!(frames(&shapes(paths), address).unwrap(), expected, "{paths}");
    }
}

#[test]
fn a_universal_binary_needs_something_to_choose_its_slice() {
    let mut universal = shapes("universal/shapes");
    let refusal = frames(&universal, 0x1_0000_0490).unwrap_err().to_string();
    assert!(refusal.contains("x86_64 and arm64"), "{refusal}");
    assert!(universal[0].identity.clone().choose_processor("i386").is_err());
    universal[0].identity.choose_processor("arm64").unwrap();
    assert_eq!(
        universal[0].identity.build_id,
        shapes("macos/shapes")[0].identity.build_id
    );
    assert!(frames(&universal, 0x1_0000_0490).is_ok());
}

#[test]
fn a_samply_profile_takes_its_binary_or_only_its_debug_file() {
    let of_macos = "start;int geo::longest<int>(geo::Vec<int> const*, int);geo::Vec<int>::norm() const;geo::Vec<int>::dot(geo::Vec<int> const&) const 6";
    let of_windows = "start;geo::longest<int>;geo::Vec<int>::norm;geo::Vec<int>::dot 6";
    for (platform, paths, expected) in [
        ("macos", "macos/shapes macos/dSYM", of_macos),
        ("macos", "universal/shapes macos/dSYM", of_macos),
        ("macos", "macos/dSYM other/dSYM", of_macos),
        ("windows", "windows/shapes.exe windows/shapes.pdb", of_windows),
        ("windows", "windows/shapes.pdb other/shapes.pdb", of_windows),
    ] {
        let profile = named(&format!("symbols/shapes/{platform}/samply.json"), &shapes(paths));
        assert_eq!(
            (&*folded_lines(&profile)[1], &*text_of(&profile.notices)),
            (expected, ""),
            "{paths}"
        );
    }
}

#[test]
fn a_debug_file_of_another_build_is_refused_with_both_ids_on_every_platform() {
    let stale = files(&["symbols/link/meter", "symbols/link/stale/meter.debug"]);
    assert!(
        frames(&stale, 0x119b)
            .unwrap_err()
            .to_string()
            .contains("its checksum is not that")
    );
    let of_linux = files(&["firefox/shop", "symbols/id/meter.debug as firefox/shop.debug"]);
    for (profile, given) in [
        (
            "symbols/shapes/macos/samply.json",
            shapes("macos/shapes other/dSYM"),
        ),
        (
            "symbols/shapes/windows/samply.json",
            shapes("windows/shapes.exe other/shapes.pdb"),
        ),
        ("firefox/sample.json.gz", of_linux),
    ] {
        let has_both_ids = |text: String| given.iter().all(|file| text.contains(&file.identity.build_id));
        assert!(
            has_both_ids(text_of(&named(profile, &given[1..]).notices)),
            "{profile}"
        );
        // A binary that has debug info of its own asks for no other.
        if !given[0].identity.has_debug_info {
            assert!(
                has_both_ids(text_of(&named(profile, &given).notices)),
                "{profile}"
            );
            assert!(
                has_both_ids(frames(&given, 0x1_0000_0490).unwrap_err().to_string()),
                "{profile}"
            );
        }
    }
}

#[test]
fn samplys_list_names_what_no_binary_does() {
    let stacks = |paths| folded_lines(&named("firefox/sample.json.gz", &files(paths)));
    let inlined = "start_thread;customer;add_to_cart;find_item;probe 16".to_owned();
    let [listed, both] = [
        &["firefox/names.syms.json"][..],
        &["firefox/names.syms.json", "firefox/shop"],
    ]
    .map(stacks);
    assert!(listed.contains(&"_libc_start_call_main;main;hash 29".into()) && !listed.contains(&inlined));
    assert!(both.contains(&inlined));
}

#[test]
fn a_module_names_the_frames_of_node_only_if_all_its_functions_fit() {
    let path = "symbols/shapes/wasm/run.cpuprofile";
    let module = shapes("wasm/shapes.wasm");
    let text = folded_lines(&named(path, &module)).join("\n");
    assert!(
        text.contains("start;int geo::longest<int>(") && !text.contains("wasm-function"),
        "{text}"
    );

    let moved = String::from_utf8(whole(path)).unwrap().replace(":565", ":566");
    let profile = resolved(&try_read(moved).unwrap(), path, &module);
    assert!(!folded_lines(&profile).join("\n").contains("geo::"));
    assert!(text_of(&profile.notices).contains("shapes.wasm was not used"));
}

#[test]
fn a_cut_file_is_refused_by_its_name() {
    for file in shapes(
        "macos/shapes macos/dSYM universal/shapes windows/shapes.exe windows/shapes.pdb wasm/shapes.wasm",
    ) {
        let half = File::in_memory("half", file.file.bytes(0, file.file.size() / 2).unwrap());
        let refusal = Identity::of(&half).unwrap_err().to_string();
        assert!(
            refusal.starts_with("half: ") && refusal.contains("truncated"),
            "{refusal}"
        );
    }
}

#[test]
fn a_pdb_whose_lines_overrun_their_block_gets_a_notice() {
    let mut file = shapes("windows/shapes.pdb").remove(0);
    let mut bytes = whole("symbols/shapes/windows/shapes.pdb");
    // The number of lines in the first block, which follows the headers of its subsection.
    let subsection = bytes.chunks(4).position(|word| word == [0xf2, 0, 0, 0]).unwrap() * 4;
    bytes[subsection + 24] = 0xff;
    file.file = File::in_memory("shapes.pdb", bytes);
    let notices = symbolize(&[file], &[VirtualAddress(0x114c)]).unwrap().notices;
    assert!(
        format!("{notices:?}").contains("does not fit its room"),
        "{notices:?}"
    );
}

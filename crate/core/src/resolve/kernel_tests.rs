//! Kernel frames of a recording, named from files of the same boot and of others.

use super::testing::{identified, resolved, text_of};
use super::*;
use crate::base::file::File;
use crate::format::built_recording::*;
use crate::format::testing::{fixture, folded_lines, try_read};
use crate::profile::Profile;

/// Where the kernel and its one module lay in the recording.
const TEXT: u64 = 0xffff_ffff_8620_0000;
const MODULE: u64 = 0xffff_ffff_c000_0000;
/// The build id of the fixture `tree`, which stands in for vmlinux with `_start` as its first symbol.
const BUILD_ID: &str = "f4c628f53881668088fe202041dfe189dee7cd6b";

/// A recording with one sample at `ip`, in a kernel that starts with the symbol `anchor`.
fn recording(anchor: &str, build_id: &str, ip: u64) -> Profile {
    try_read(piped(&[
        attr(0, has::CALLCHAIN, 1),
        kernel_mapping(TEXT, &format!("[kernel.kallsyms]{anchor}"), build_id),
        kernel_mapping(MODULE, "/lib/modules/xfs.ko", ""),
        chained(1, ip, &[KERNEL_MARK, ip], &[]),
    ]))
    .unwrap()
}

fn kallsyms(path: &str, text: u64) -> File {
    let lines = [
        format!("{text:x} T _text\n{text:x} T startup\n"),
        format!("{:x} T vfs_read\n{:x} T _etext\n", text + 0x100, text + 0x1000),
        format!("{MODULE:x} t xfs_read\t[xfs]\n"),
    ];
    File::in_memory(path, lines.concat())
}

#[test]
fn a_list_is_moved_to_where_the_kernel_lay() {
    let earlier = TEXT - 0x20_0000;
    for (case, text, ip, expected, notice) in [
        ("the same boot", TEXT, TEXT + 0x110, "vfs_read 1", ""),
        ("its module", TEXT, MODULE, "xfs_read 1", ""),
        ("another boot", earlier, TEXT + 0x110, "vfs_read 1", "was moved"),
        (
            "its module",
            earlier,
            MODULE,
            "xfs.ko+0xffffffffc0000000 1",
            "lay elsewhere",
        ),
    ] {
        let files = identified([kallsyms("kallsyms", text)]);
        let profile = resolved(&recording("_text", "", ip), "perf.data", &files);
        let notices = text_of(&profile.notices);
        assert_eq!(folded_lines(&profile), [expected], "{case}");
        assert!(
            notices.contains(notice) && notices.is_empty() == notice.is_empty(),
            "{case}: {notices}"
        );
    }
}

#[test]
fn vmlinux_is_found_by_its_build_id_or_name_and_moved() {
    for (case, build_id, path, expected) in [
        ("by build id", BUILD_ID, "image", "hash_block 1"),
        ("by name", "", "vmlinux-6.1", "hash_block 1"),
        (
            "another build",
            "abcd",
            "vmlinux",
            "[kernel.kallsyms]+0xffffffff86200013 1",
        ),
    ] {
        let files = identified([File {
            path: path.into(),
            ..fixture("perf-data/tree")
        }]);
        let profile = resolved(&recording("_start", build_id, TEXT + 0x13), "perf.data", &files);
        assert_eq!(folded_lines(&profile), [expected], "{case}");
    }
}

#[test]
fn a_search_takes_the_list_of_the_recorded_kernel_and_boot() {
    const CACHED: &str = "/cache/[kernel.kallsyms]/abcd/kallsyms";
    const RUNNING: &str = "/proc/kallsyms";
    for (case, recorded_id, running_id, running_text, expected) in [
        ("the kernel still runs", "abcd", "abcd", TEXT, Some(RUNNING)),
        ("it has restarted", "abcd", "abcd", TEXT + 0x20_0000, Some(CACHED)),
        ("it was upgraded", "abcd", "1234", TEXT, Some(CACHED)),
        ("another machine recorded", "5678", "abcd", TEXT, None),
        ("the recording has no build id", "", "abcd", TEXT, None),
    ] {
        let on_disk = identified([kallsyms(CACHED, TEXT), kallsyms(RUNNING, running_text)]);
        let places = Places {
            perf_cache: Some("/cache".into()),
            running_kernel: Some(RunningKernel {
                build_id: running_id.into(),
                symbols: RUNNING.into(),
            }),
            ..Places::default()
        };
        let library = Library::default();
        let mut open = |path: &str| on_disk.iter().find(|file| file.file.path == path).cloned();
        let raw = recording("_text", recorded_id, MODULE);
        let mut found = Search::new(library.with(&[]), &places, &mut open).for_profile(&raw, "perf.data");
        assert_eq!(
            found.first().map(|file| file.file.path.as_str()),
            expected,
            "{case}"
        );

        found
            .iter_mut()
            .for_each(|file| file.provenance = Provenance::Searched);
        let of_another_kernel = recording("_text", "9999", TEXT);
        let (usable, _) = vetted(&of_another_kernel, "other.data", &library.with(&found));
        assert!(usable.is_empty(), "{case}");
    }
}

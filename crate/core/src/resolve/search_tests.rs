//! The search for binaries, on a disk that is a list of fixtures.

use super::testing::{files, sampled};
use super::{BinaryFile, Library, Places, Search};
use crate::profile::{Address, Builder, FileOffset, Metric, Profile};

/// The paths of what a search for the binaries of `raw` finds.
fn found(raw: &Profile, places: &Places, on_disk: &[BinaryFile]) -> Vec<String> {
    let library = Library::default();
    let mut open = |path: &str| on_disk.iter().find(|file| file.file.path == path).cloned();
    let found = Search::new(library.with(&[]), places, &mut open).for_profile(raw, "runs/profile");
    found.into_iter().map(|file| file.file.path).collect()
}

#[test]
fn a_search_keeps_only_what_matches() {
    let on_disk = files(&[
        "symbols/meter-gc as runs/meter",
        "symbols/id/meter as /bin/meter",
        "symbols/link/meter.debug as /bin/meter.debug",
        "symbols/id/meter.debug as /cache/1bd3d5016cf41eb8cc430a95756c7baab439accf/debuginfo",
    ]);
    let raw = sampled(
        "/bin/meter",
        &on_disk[1].identity.build_id,
        &[Address::Offset(FileOffset(0x119b))],
    );
    let places = Places {
        debuginfod_cache: Some("/cache".into()),
        ..Places::default()
    };
    assert_eq!(
        found(&raw, &places, &on_disk),
        [1, 3].map(|index| on_disk[index].file.path.as_str())
    );
}

#[test]
fn a_file_without_samples_is_looked_for_only_if_unwinding_may_need_it() {
    let one_build = files(&["symbols/meter-gc as /bin/meter"]);
    let two_builds = files(&["symbols/meter-gc as /bin/meter", "symbols/id/meter as runs/meter"]);
    for (case, unwinds, on_disk, expected) in [
        ("stacks have to be unwound", true, &one_build, vec!["/bin/meter"]),
        ("stacks are recorded whole", false, &one_build, vec![]),
        ("no address tells which build ran", true, &two_builds, vec![]),
    ] {
        let mut builder = Builder::with_metrics([Metric::samples()]).unwrap();
        builder.module("/bin/meter", "");
        let mut raw = builder.profile;
        raw.header.unwinds = unwinds;
        assert_eq!(found(&raw, &Places::default(), on_disk), expected, "{case}");
    }
}

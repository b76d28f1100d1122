use std::io::{Cursor, Write};

use crate::base::encoding::utf8_bytes;
use crate::base::file::File;
use crate::format::testing::{fixture, folded_lines, gzip};
use crate::format::{Content, ReadOptions, open};
use crate::input::{Archive, Expansion, Stream};

const STACKS: &[u8] = b"main;parse 2\n";

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn packed(extension: &str) -> Vec<u8> {
    let file = fixture(&format!("containers/stacks.{extension}"));
    file.bytes(0, file.size()).unwrap()
}

#[test]
fn an_archive_of_no_use_names_the_member_that_is_known() {
    let archive = zip(&[("a", b"1"), ("b", b"2"), ("c", b"3"), ("d", b"v8-version,9\n")]);
    let mut problems = String::new();
    open(
        &File::in_memory("f", archive),
        ReadOptions::default(),
        &mut |opened| {
            problems.extend(opened.content.err().map(|problem| problem.to_string()));
        },
    );
    assert!(problems.contains("f/d: this seems to be a V8 log"), "{problems}");
    assert!(problems.contains("node --cpu-prof"), "{problems}");
}

/// A line for each thing that a file called `f` holds.
fn contents(bytes: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    open(
        &File::in_memory("f", bytes),
        ReadOptions::default(),
        &mut |opened| {
            let what = match opened.content {
                Ok(Content::Profile(profile)) => folded_lines(&profile).join(", "),
                Ok(Content::Binary { identity, .. }) => format!("{:?}", identity.role),
                Ok(Content::Source(file) | Content::Text { file, .. }) => {
                    String::from_utf8(utf8_bytes(&file.bytes(0, file.size()).unwrap()).unwrap()).unwrap()
                }
                Ok(Content::PassedOver { passed, .. }) => format!("passed over, {:?}", passed.reason),
                Ok(Content::Piece(_)) => "piece".into(),
                Ok(Content::Damaged { format, problem }) => {
                    format!("damaged {format}, {}", problem.details().what)
                }
                Ok(Content::Saved(saved)) => format!("{} saved runs", saved.runs.len()),
                Err(problem) => format!("{:?}, {}", problem.details().kind, problem.details().what),
            };
            lines.push(format!("{}: {what}", opened.path));
        },
    );
    lines
}

#[test]
fn joined_streams_add_up_and_cut_ones_are_refused() {
    for (extension, name) in [("gz", "gzip"), ("zst", "zstd"), ("xz", "xz"), ("bz2", "bzip2")] {
        let one = packed(extension);
        let two = one.repeat(2);
        assert_eq!(contents(&one), ["f: main;parse 2"], "{name}");
        assert_eq!(contents(&two), ["f: main;parse 4"], "{name}");
        for length in (8..one.len()).chain(one.len() + 8..two.len()) {
            let expected = format!("f: Truncated, the {name} stream is truncated");
            assert_eq!(contents(&two[..length]), [expected], "cut at {length}");
        }
    }
}

#[test]
fn a_changed_byte_never_changes_a_count() {
    for one in ["gz", "zst", "xz", "bz2"]
        .map(packed)
        .into_iter()
        .chain([zip(&[("a", STACKS)])])
    {
        for index in 0..one.len() {
            let mut changed = one.clone();
            changed[index] ^= 1;
            for line in contents(&changed) {
                assert!(
                    line.ends_with("main;parse 2") || line.contains(", "),
                    "byte {index}: {line}"
                );
            }
        }
    }
}

#[test]
fn archives_give_their_members() {
    let long = "folder/".repeat(30) + "run";
    let id = "0123456789abcdef0123";
    let binary = fixture("gperftools/app");
    let binary = &binary.bytes(0, binary.size()).unwrap();
    let packed_stacks = gzip(STACKS);
    let nested = (0..9).fold(STACKS.to_vec(), |inner, _| gzip(&inner));
    let whole = tar(&[("a", STACKS), ("b", STACKS)]);
    let cut = "f: Truncated, the tar archive is truncated";
    for (case, bytes, expected) in [
        (
            "zeros may pad a gzip stream",
            [gzip(STACKS), vec![0; 99]].concat(),
            vec!["f: main;parse 2"],
        ),
        (
            "profiles, binaries and sources come together",
            zip(&[
                ("run", STACKS),
                ("bin/app", binary),
                ("a.c", b"\xff\xfei\0n\0t\0"),
            ]),
            vec!["f/run: main;parse 2", "f/bin/app: Code", "f/a.c: int"],
        ),
        (
            "housekeeping and unknown members are passed over",
            zip(&[
                ("__MACOSX/a", STACKS),
                ("._a", STACKS),
                ("x.png", b"\x89PNG\0"),
                ("e", b""),
                ("a", STACKS),
            ]),
            vec![
                "f/__MACOSX: passed over, Housekeeping",
                "f/._a: passed over, Housekeeping",
                "f/x.png: passed over, Document",
                "f/e: passed over, Other",
                "f/a: main;parse 2",
            ],
        ),
        (
            "a path cannot leave its archive",
            zip(&[("/../../a", STACKS)]),
            vec!["f/a: main;parse 2"],
        ),
        (
            "a long name is kept",
            tar(&[(&long, STACKS)]),
            vec![&format!("f/{long}: main;parse 2")],
        ),
        (
            "containers nest",
            gzip(&tar(&[("z.zip", &zip(&[("a.gz", &gzip(STACKS))]))])),
            vec!["f/z.zip/a.gz: main;parse 2"],
        ),
        (
            "joined archives are both read",
            tar(&[("a", STACKS)]).repeat(2),
            vec!["f/a: main;parse 2"; 2],
        ),
        (
            "a binary from perf archive has its name back",
            tar(&[(&format!("lib/libc.so/{id}/elf"), binary)]),
            vec![&format!("f/lib/libc.so/{id}/libc.so: Code")],
        ),
        (
            "a bad member spares the others",
            tar(&[("a.gz", &packed_stacks[..15]), ("b", STACKS)]),
            vec!["f/a.gz: passed over, Unreadable", "f/b: main;parse 2"],
        ),
        (
            "a cut member that began as a profile is damaged",
            tar(&[("a.gz", &packed_stacks[..packed_stacks.len() - 4])]),
            vec!["f/a.gz: damaged folded, the gzip stream is truncated"],
        ),
        (
            "notes alone are of no use",
            zip(&[("notes", b"hello")]),
            vec![
                "f/notes: passed over, Other",
                "f: Unknown, the archive holds no profile, binary or source code that profscope reads",
            ],
        ),
        ("a tar cut in a member", whole[..520].to_vec(), vec![cut]),
        (
            "a tar cut between members",
            whole[..1024].to_vec(),
            vec!["f/a: main;parse 2", cut],
        ),
        (
            "a tar cut in a header",
            whole[..1100].to_vec(),
            vec!["f/a: main;parse 2", cut],
        ),
        (
            "a cut zip",
            zip(&[("a", STACKS)])[..60].to_vec(),
            vec!["f: Truncated, the zip archive is truncated"],
        ),
        (
            "nesting has a limit",
            nested,
            vec!["f: TooLarge, the nesting of archives is too large: the limit is 8 layers"],
        ),
    ] {
        assert_eq!(contents(&bytes), expected, "{case}");
    }
}

#[test]
fn a_member_of_a_plain_tar_may_grow_by_its_own_size() {
    let file = File::in_memory("f", tar(&[("large.gz", &[1; 1 << 20])]));
    let stream = Stream::new(file.reader(), 4096);
    let expansion = Expansion::default();
    Archive::Tar
        .for_each_member(stream, Some(&file), &expansion, &mut |_, _, _| {
            expansion.foresee(400 << 20)
        })
        .unwrap();
}

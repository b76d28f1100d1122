//! Test profiles written as text, and read back as text.

use std::io::Write;

use super::{Content, Format, Output, ReadOptions, open};
use crate::base::file::File;
use crate::base::problem::{Problem, Result};
use crate::profile::Profile;

/// Opens `bytes` with `options` as a named file, which must hold one profile or be refused.
pub fn try_read_with(bytes: impl AsRef<[u8]>, options: ReadOptions) -> Result<Profile> {
    let mut contents = Vec::new();
    open(&File::in_memory("test", bytes.as_ref()), options, &mut |opened| {
        contents.push(opened.content)
    });
    assert_eq!(contents.len(), 1, "one file holds one thing");
    match contents.remove(0)? {
        Content::Profile(profile) => Ok(*profile),
        Content::Text { refusal, .. } => Err(refusal),
        _ => panic!("it is no profile"),
    }
}

/// Opens `bytes` as a named file, which must hold one profile or be refused.
pub fn try_read(bytes: impl AsRef<[u8]>) -> Result<Profile> {
    try_read_with(bytes, ReadOptions::default())
}

/// The profile that `text` holds.
pub fn read_text(text: &str) -> Profile {
    try_read(text).unwrap()
}

/// The bytes of `profile` in the format called `format`.
pub fn written(profile: &Profile, format: &str, metric: usize) -> Vec<u8> {
    written_with_notices(profile, format, metric).0
}

/// The bytes of `profile` in the format called `format`, and the writer's notices.
pub fn written_with_notices(profile: &Profile, format: &str, metric: usize) -> (Vec<u8>, Vec<Problem>) {
    let mut bytes = Vec::new();
    let writer = Format::named(format)
        .and_then(|format| format.write.as_ref())
        .unwrap();
    let mut output = Output {
        bytes: &mut bytes,
        metric,
        binaries: None,
        notices: Vec::new(),
    };
    (writer.write)(profile, &mut output).unwrap();
    let notices = output.notices;
    (bytes, notices)
}

/// The stacks and their costs in the default metric, sorted.
pub fn folded_lines(profile: &Profile) -> Vec<String> {
    let text = String::from_utf8(written(profile, "folded", profile.default_metric)).unwrap();
    let mut lines: Vec<_> = text
        .lines()
        .filter(|line| !line.starts_with("# "))
        .map(str::to_owned)
        .collect();
    lines.sort();
    lines
}

/// Checks the stacks that `text` gives, and that a notice has the words `notice`, or that there is none.
pub fn assert_reads(case: &str, text: impl AsRef<[u8]>, stacks: &[&str], notice: &str) {
    let profile = try_read(text).unwrap_or_else(|problem| panic!("{case}: {problem}"));
    assert_eq!(folded_lines(&profile), stacks, "{case}");
    let notices: String = profile.notices.iter().map(ToString::to_string).collect();
    assert!(
        notices.contains(notice) && notices.is_empty() == notice.is_empty(),
        "{case}: {notices}"
    );
}

/// The name and the total of each metric.
pub fn totals(profile: &Profile) -> Vec<(&str, i64)> {
    let metrics = profile.metrics.iter().enumerate();
    metrics
        .map(|(index, metric)| (&*metric.name, profile.total(index)))
        .collect()
}

/// The label of each thread, in the order in which they were met.
pub fn thread_labels(profile: &Profile) -> Vec<&str> {
    profile.contexts.values()[1..]
        .iter()
        .map(|context| &profile.strings[context.thread])
        .collect()
}

/// Describes the first sample's innermost frame as `NAME at FILE:LINE in MODULE`.
pub fn leaf_place(profile: &Profile) -> String {
    let leaf = profile.leaf(profile.samples.ids().next().unwrap());
    let frame = profile.frames[leaf];
    let file = &profile.strings[frame.file];
    let module = profile.module_path(frame.function);
    format!("{} at {file}:{} in {module}", profile.name(leaf), frame.line)
}

/// A file under `tests/fixtures`.
pub fn fixture(path: &str) -> File {
    let whole = format!("{}/../../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"));
    File::in_memory(
        path,
        std::fs::read(&whole).unwrap_or_else(|error| panic!("{whole}: {error}")),
    )
}

/// The bytes of a format's `sample.*` among the fixtures.
pub fn sample_of(format: &str) -> Vec<u8> {
    let folder = format!("{}/../../tests/fixtures/{format}", env!("CARGO_MANIFEST_DIR"));
    let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
    let samples = files.filter(|file| file.file_name().to_string_lossy().starts_with("sample."));
    let path = samples
        .map(|file| file.path())
        .min()
        .unwrap_or_else(|| panic!("{folder} has no sample"));
    std::fs::read(path).unwrap()
}

/// Every cost of a profile, with its thread and its frames, in an order that ids do not affect.
pub fn all_costs(profile: &Profile) -> Vec<String> {
    let frame = |frame| format!("{}:{}", profile.name(frame), profile.frames[frame].line);
    let samples = profile.samples.iter().map(|(id, sample)| {
        let thread = &profile.strings[profile.contexts[sample.context].thread];
        let frames: Vec<_> = profile.stacks.path_upward(sample.stack).map(frame).collect();
        format!(
            "{thread} {frames:?} {:?}",
            profile.costs.row(id).collect::<Vec<_>>()
        )
    });
    let calls = profile.calls.iter().map(|(id, call)| {
        format!(
            "{} {:?}",
            frame(call.site),
            profile.call_costs.row(id).collect::<Vec<_>>()
        )
    });
    let mut lines: Vec<_> = samples.chain(calls).collect();
    lines.sort();
    lines
}

/// `bytes` as a gzip stream.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

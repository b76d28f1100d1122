//! `perf.data`, in file and pipe mode. The layout is that of `linux/perf_event.h`, and of
//! `tools/perf/Documentation/perf.data-file-format.txt` in the kernel's source.
//!
//! The file has addresses and no names: binaries give those later.

mod attr;
#[cfg(test)]
pub mod built;
mod chain;
mod compressed;
mod counting;
mod features;
mod fields;
pub mod folder;
mod header;
mod order;
mod recording;
mod records;
mod sample;
mod stacks;
#[cfg(test)]
mod tests;
mod unwinding;

use self::header::{FILE_HEADER_BYTES, FileHeader, MAGIC, is_of_folder};
use self::recording::Recording;
use self::stacks::Stacks;
use self::unwinding::Unwinding;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::Detection;
use crate::format::Input;
use crate::input::Head;
use crate::profile::Profile;

/// Judges whether `head` starts perf.data. It also claims the big-endian form and the first version, so that
/// the reader can say what to do with them.
pub fn detect(head: &Head) -> Detection {
    let has_magic = [MAGIC, b"2ELIFREP", b"PERFFILE"]
        .iter()
        .any(|magic| head.bytes.starts_with(magic));
    Detection::of(has_magic, || true)
}

/// Reads perf.data in file or pipe mode. A file that is cut after some samples gives those, with a notice.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut recording = Recording::new(Stacks::new(Unwinding::new(input.binaries, input.path)))?;
    recording.builder.profile.timeline = input.timeline();
    let is_folder = is_of_folder(input.stream.peek(FILE_HEADER_BYTES)?);
    let whole = match FileHeader::read(input)? {
        Some(header) if is_folder => read_folder(header, input, &mut recording)?,
        Some(header) => read_file(header, input, &mut recording)?,
        None => records::read(&mut input.stream, None, &mut recording)?,
    };
    let truncated = |what: &str| {
        Problem::new(what)
            .of_kind(Kind::Truncated)
            .remedy("Let perf record finish (Ctrl+C is safe), and copy the file again.")
    };
    if !whole {
        if recording.builder.profile.samples.is_empty() {
            return Err(truncated("the file is truncated before its first sample"));
        }
        let what = "the file is truncated: later samples, event names and build ids may be missing";
        recording.builder.notice(truncated(what));
    }
    recording.finish()
}

/// Reads the rest of a file that is not in pipe mode, and tells whether all of it was there.
fn read_file(header: FileHeader, input: &mut Input, recording: &mut Recording) -> Result<bool> {
    add_attrs(&header, recording)?;
    let end = Some(header.data.end());
    Ok(match (header.data.size, input.file) {
        (0, _) => records::read(&mut input.stream, None, recording).map(|_| false)?,
        // Unwinding wants the build ids, so they are fetched first where that is possible.
        (_, Some(_)) => {
            header.read_features(input, &mut recording.features)?
                & records::read(&mut input.stream, end, recording)?
        }
        (_, None) => {
            records::read(&mut input.stream, end, recording)?
                && header.read_features(input, &mut recording.features)?
        }
    })
}

/// Reads the rest of a folder that has been joined into one file, and tells whether all of it was there.
fn read_folder(header: FileHeader, input: &mut Input, recording: &mut Recording) -> Result<bool> {
    let joined = input.file.and_then(|file| Some((file, folder::pieces_of(file)?)));
    let Some((file, mut pieces)) = joined.filter(|(_, pieces)| pieces.len() > 1) else {
        return Err(folder::lacking("data.0"));
    };
    add_attrs(&header, recording)?;
    let is_finished = header.data.size > 0 && header.data.end() <= pieces[0].end;
    let end = if is_finished {
        header.data.end()
    } else {
        pieces[0].end
    };
    pieces[0] = header.data.offset..end;
    let has_features = is_finished && header.read_features(input, &mut recording.features)?;
    Ok(records::read_side_by_side(file, &pieces, recording)? && has_features)
}

fn add_attrs(header: &FileHeader, recording: &mut Recording) -> Result<()> {
    let mut attrs = header.attrs.iter();
    attrs.try_for_each(|(attr, ids)| recording.add_attr(*attr, ids.iter().copied()))
}

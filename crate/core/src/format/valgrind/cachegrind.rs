//! Writes the part of Cachegrind's format that every generation of its tools reads.

use super::columns::{Columns, file_of, is_from_valgrind, or_unknown};
use super::names::split_id;
use super::syntax::{Dialect, dialect, is_whole};
use crate::base::cores::map_chunks;
use crate::base::problem::Result;
use crate::format::Detection;
use crate::format::Output;
use crate::input::Head;
use crate::profile::{Profile, Rows, SampleId};

/// One core writes so many sections at a time.
const SECTIONS_A_PIECE: usize = 32;
/// The text of so many is held before it goes out.
const SECTIONS_IN_MEMORY: usize = 1024;

/// What stands under one `fn=` line.
struct Section<'a> {
    /// Its file, unless that is also the file of the section before.
    new_file: Option<&'a str>,
    name: &'a str,
    /// Each sample, after its file and name.
    samples: &'a [((&'a str, &'a str), SampleId)],
}

/// Judges whether `head` starts a file of Cachegrind's.
pub fn detect(head: &Head) -> Detection {
    Detection::of(dialect(head) == Some(Dialect::Cachegrind), || is_whole(head))
}

/// Writes the self costs of each line in Cachegrind's format.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    let mut columns = Columns::new(profile, output, "cachegrind")?;
    if profile.header.descriptions.is_empty() {
        columns.header("desc", "Written by profscope");
    }
    profile
        .header
        .descriptions
        .iter()
        .for_each(|description| columns.header("desc", description));
    columns.header("cmd", profile.header.command.as_deref().unwrap_or_default());
    columns.events();

    // Valgrind leaves no name empty, so there a rule has emptied it; cg_diff writes that as it is.
    let keeps_empty = is_from_valgrind(profile);
    let written = |name| if keeps_empty { name } else { or_unknown(name) };
    let mut samples: Vec<_> = (profile.samples.ids())
        .map(|sample| (profile.leaf(sample), sample))
        .map(|(leaf, sample)| {
            (
                (written(file_of(profile, leaf)), written(profile.name(leaf))),
                sample,
            )
        })
        .collect();
    samples.sort_unstable();

    let mut last_file = None;
    let functions = samples.chunk_by(|a, b| a.0 == b.0).map(|samples| {
        let (file, name) = samples[0].0;
        Section {
            new_file: (last_file.replace(file) != Some(file)).then_some(file),
            name,
            samples,
        }
    });
    let mut has_addresses = false;
    for sections in functions.collect::<Vec<_>>().chunks(SECTIONS_IN_MEMORY) {
        let write = |sections: &[Section]| write_piece(profile, sections, columns.for_piece());
        for piece in map_chunks(sections, SECTIONS_A_PIECE, write) {
            let (piece, had_addresses) = piece?;
            columns.append(piece, output)?;
            has_addresses |= had_addresses;
        }
    }
    columns.close("summary:", output)?;
    output.left_out(
        "cachegrind",
        &[
            ("callers", profile.is_call_graph() || profile.has_stacks()),
            ("threads and labels", profile.contexts.len() > 1),
            ("derived events", columns.metrics.len() < profile.metrics.len()),
            ("instruction addresses", has_addresses),
        ],
    );
    Ok(())
}

/// Writes `sections` into `piece`, and tells whether that left out any addresses.
fn write_piece(profile: &Profile, sections: &[Section], mut piece: Columns) -> Result<(Columns, bool)> {
    let mut rows = Rows::new(profile.metrics.len());
    let mut has_addresses = false;
    for &Section {
        new_file,
        name,
        samples,
    } in sections
    {
        if let Some(file) = new_file {
            piece.line(&["fl=", shield(file), file]);
        }
        piece.line(&["fn=", shield(name), name]);
        for &(_, sample) in samples {
            profile.for_each_position(sample, |position, costs| {
                has_addresses |= position.address.is_some();
                rows.push(position.line, costs);
                Ok(())
            })?;
        }
        rows.drain_summed(|line, costs| {
            piece.position(None, line);
            piece.self_costs_of_piece(costs)
        })?;
    }
    Ok((piece, has_addresses))
}

/// What to write before `name`. One that starts like an id gets an id of its own, so that no reader takes it
/// for another name.
fn shield(name: &str) -> &'static str {
    if split_id(name.as_bytes()).is_some() {
        "(0) "
    } else {
        ""
    }
}

//! Writes the part of Cachegrind's format that every generation of its tools reads.

use super::columns::{Columns, file_of, is_from_valgrind, or_unknown};
use super::names::split_id;
use super::syntax::{Dialect, dialect, is_whole};
use crate::base::problem::Result;
use crate::format::Detection;
use crate::format::Output;
use crate::input::Head;
use crate::profile::{Profile, Rows};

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

    let mut rows = Rows::new(profile.metrics.len());
    let mut last_file = None;
    let mut has_addresses = false;
    for function in samples.chunk_by(|a, b| a.0 == b.0) {
        let (file, name) = function[0].0;
        if last_file.replace(file) != Some(file) {
            columns.line(&["fl=", shield(file), file]);
        }
        columns.line(&["fn=", shield(name), name]);
        for &(_, sample) in function {
            profile.for_each_position(sample, |position, costs| {
                has_addresses |= position.address.is_some();
                rows.push(position.line, costs);
                Ok(())
            })?;
        }
        rows.drain_summed(|line, costs| {
            columns.position(None, line);
            columns.self_costs(costs, output)
        })?;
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

/// What to write before `name`. One that starts like an id gets an id of its own, so that no reader takes it
/// for another name.
fn shield(name: &str) -> &'static str {
    if split_id(name.as_bytes()).is_some() {
        "(0) "
    } else {
        ""
    }
}

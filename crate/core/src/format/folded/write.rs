//! Writes folded stacks.

use super::line::{NO_STACKS, is_ignored, unquoted};
use crate::base::escape::one_line;
use crate::base::names::PlacedName;
use crate::base::problem::Result;
use crate::format::Output;
use crate::profile::{Column, Frame, FrameId, Lookup, Profile, StackId, StringId, Tree, UnitSize};

/// Writes one line for each stack of names that has a cost in the chosen metric.
pub fn write(profile: &Profile, output: &mut Output) -> Result<()> {
    // Frames that differ only in line or address make one line.
    let mut tree = Tree::<StackId, StringId>::default();
    let mut lookup = Lookup::default();
    let mut by_name = Column::<StackId, StackId>::default();
    for node in profile.stacks.values() {
        let name = profile.functions[profile.frames[node.item].function].name;
        by_name.push(lookup.child(&mut tree, node.parent.map(|parent| by_name[parent]), name));
    }
    let mut costs = Column::filled(0, tree.len());
    for (sample, &cost) in profile.costs.of(output.metric).iter() {
        costs[by_name[profile.samples[sample].stack]] += cost;
    }

    let names: Column<StringId, _> = profile
        .strings
        .ids()
        .map(|id| written_name(&profile.strings[id]))
        .collect();
    let mut path = Vec::new();
    let mut shielded = names.map(|_| None);
    for (stack, &cost) in costs.iter().filter(|&(_, &cost)| cost != 0) {
        path.extend(tree.path_upward(stack));
        if path
            .last()
            .is_some_and(|&root| *shielded[root].get_or_insert_with(|| needs_shield(&names[root])))
        {
            output.bytes.write_all(b"\\")?;
        }
        while let Some(name) = path.pop() {
            output.bytes.write_all(names[name].as_bytes())?;
            output
                .bytes
                .write_all(if path.is_empty() { b" " } else { b";" })?;
        }
        writeln!(output.bytes, "{}", profile.metrics[output.metric].exact(cost))?;
    }
    if costs.values().iter().all(|&cost| cost == 0) {
        output.bytes.write_all(NO_STACKS)?;
        output.bytes.write_all(b"\n")?;
    }
    let unit = &profile.metrics[output.metric].unit;
    output.left_out(
        "folded",
        &[
            (&format!("the unit ({unit})"), UnitSize::of(unit).is_some()),
            ("the other metrics", profile.metrics.len() > 1),
            ("threads and labels", profile.contexts.len() > 1),
            ("lines", loses_lines(profile)),
            ("calls", profile.is_call_graph()),
        ],
    );
    Ok(())
}

/// Whether any line is known that no name spells.
fn loses_lines(profile: &Profile) -> bool {
    let is_lost = |(id, frame): (FrameId, &Frame)| {
        frame.line != 0 && PlacedName::parse(profile.name(id)).is_none_or(|it| it.line != frame.line)
    };
    !profile.breakdowns.is_empty() || profile.frames.iter().any(is_lost)
}

/// Whether a line that starts with `root` would be read as indented, as a comment or as a quotation.
fn needs_shield(root: &str) -> bool {
    let line = [&root.as_bytes()[..root.len().min(160)], b" 1"].concat();
    root.starts_with(' ') || is_ignored(&line) || unquoted(&line).len() < line.len()
}

fn written_name(name: &str) -> std::borrow::Cow<'_, str> {
    let name = one_line(name);
    if name.contains(';') {
        name.replace(';', ":").into()
    } else {
        name
    }
}

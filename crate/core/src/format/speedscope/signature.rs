//! The members by which a speedscope file, and the program that wrote it, are recognised.

use crate::format::Detection;
use crate::input::Head;

/// The `$schema` that speedscope looks for.
pub const SCHEMA: &str = "https://www.speedscope.app/file-format-schema.json";
/// The `exporter` of the files that are written here.
pub const EXPORTER: &str = "profscope";

/// Judges whether `head` starts a speedscope file, by the members of its JSON.
pub fn detect(head: &Head) -> Detection {
    let has = |key: &str, values: &[&str]| {
        values.iter().any(|value| head.contains(value)) && head.has_json_key(&[key])
    };
    let has_profiles = || has("profiles", &["\"evented\"", "\"sampled\"", "\"endValue\""]);
    let has_frames = || has("shared", &["\"frames\""]);
    let has_schema = has("$schema", &["www.speedscope.app"]);
    // The format's own JSON schema has the same `$schema` and nothing else.
    Detection::of(has_schema || has_frames() || has_profiles(), || {
        has_profiles() || (has_schema && has_frames())
    })
}

//! speedscope's own JSON: a list of frames, and for each thread its samples or its events.
//!
//! It has one unit a thread and no modules, and does not say how many samples a weight stands for.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::read;
pub use self::write::write;
use crate::format::Detection;
use crate::input::Head;

const SCHEMA: &str = "https://www.speedscope.app/file-format-schema.json";
/// The `exporter` of the files that are written here.
const EXPORTER: &str = "profscope";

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

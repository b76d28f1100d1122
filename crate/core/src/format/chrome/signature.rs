//! The members by which a trace is recognised.

use crate::base::problem::Result;
use crate::format::Detection;
use crate::input::Head;
use crate::input::json::Json;

/// One of so many items, from the first on, must be an event.
const JUDGED_ITEMS: usize = 20;

/// Judges whether `head` starts a trace, by the members of its JSON.
pub fn detect(head: &Head) -> Detection {
    let has_events = head.contains("\"ph\"") && head.has_json_that(has_event);
    let is_possible = has_events || head.has_json_key(&["traceEvents", "stackFrames"]);
    Detection::of(is_possible, || has_events)
}

fn has_event(json: &mut Json) -> Result<bool> {
    if json.peek()? == b'{' {
        json.object()?;
        while json.next_key()?.is_some_and(|key| key.bytes() != b"traceEvents") {
            json.skip()?;
        }
    }
    json.array()?;
    for _ in 0..JUDGED_ITEMS {
        if !json.next_item()? {
            break;
        }
        if is_event(json)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether an object has a kind of one letter, and a time or a process. It is left half read if so.
fn is_event(json: &mut Json) -> Result<bool> {
    let mut has_kind = false;
    let mut has_place = false;
    json.object()?;
    while let Some(key) = json.next_key()? {
        if key.bytes() == b"ph" {
            has_kind = matches!(json.text()?, [letter] if letter.is_ascii_alphabetic());
        } else {
            has_place |= matches!(key.bytes(), b"ts" | b"pid");
            json.skip()?;
        }
        if has_kind && has_place {
            return Ok(true);
        }
    }
    Ok(false)
}

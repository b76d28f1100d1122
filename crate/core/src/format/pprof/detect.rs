//! Tells a pprof file, which has no signature, by whether its first fields fit the schema.

use prost::Message;

use super::messages::{Function, Location, Mapping, Sample, ValueType, field};
use super::wire::{Value, next_field};
use crate::format::Detection;
use crate::input::Head;

/// Judges whether `head` starts a pprof profile.
pub fn detect(head: &Head) -> Detection {
    /// This many fields that fit are enough, where the sample types come too late to be seen.
    const CONVINCING: usize = 8;
    let mut rest = head.bytes;
    let mut fitting = 0;
    let mut has_type = false;
    while fitting < CONVINCING
        && let Ok(Some((number, value))) = next_field(&mut rest)
    {
        let fits = match (number, value) {
            (field::SAMPLE_TYPE | field::PERIOD_TYPE, Value::Bytes(bytes)) => {
                ValueType::decode(bytes).is_ok_and(|known| known.name > 0 || bytes.len() <= 4)
            }
            (field::SAMPLE, Value::Bytes(bytes)) => Sample::decode(bytes).is_ok(),
            (field::MAPPING, Value::Bytes(bytes)) => Mapping::decode(bytes).is_ok(),
            (field::LOCATION, Value::Bytes(bytes)) => Location::decode(bytes).is_ok(),
            (field::FUNCTION, Value::Bytes(bytes)) => Function::decode(bytes).is_ok(),
            (field::STRING | field::COMMENT, Value::Bytes(_)) => true,
            (field::DROP_FRAMES..=field::DEFAULT_SAMPLE_TYPE, Value::Number(_)) => true,
            (..=field::DEFAULT_SAMPLE_TYPE, _) => false,
            _ => continue,
        };
        if !fits {
            break;
        }
        fitting += 1;
        has_type |= number == field::SAMPLE_TYPE;
    }
    let is_possible = !head.is_text() && (fitting == CONVINCING || (has_type && fitting >= 2));
    Detection::of(is_possible, || has_type && fitting == CONVINCING)
}

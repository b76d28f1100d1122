//! Packs times as the steps between them. A time takes nine bytes on its way between workers, and a step about three.

use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(times: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
    let mut before = 0;
    let step = |&time: &u64| time.wrapping_sub(std::mem::replace(&mut before, time));
    serializer.collect_seq(times.iter().map(step))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u64>, D::Error> {
    let mut times = Vec::<u64>::deserialize(deserializer)?;
    let mut sum = 0u64;
    for time in &mut times {
        sum = sum.wrapping_add(*time);
        *time = sum;
    }
    Ok(times)
}

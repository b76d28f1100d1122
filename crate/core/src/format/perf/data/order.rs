//! Puts records in the order of their times.
//!
//! perf empties one processor's buffer after another, so a sample can precede the mapping that it
//! needs. When a round over the buffers ends, all up to the latest time of the round before is final.

use std::ops::Range;

use crate::base::problem::Result;

/// The records that wait until no earlier one can come.
pub struct Order {
    /// How many bytes may wait. Past that the older half is taken as final.
    room: usize,
    bytes: Vec<u8>,
    waiting: Vec<(u64, Range<usize>)>,
    latest: u64,
    latest_of_last_round: u64,
    /// The time up to which records had to be let go before they were final.
    forced: u64,
    /// How many records were earlier than `forced`.
    pub late: u64,
}

impl Order {
    pub fn new(room: usize) -> Self {
        Self {
            room,
            bytes: Vec::new(),
            waiting: Vec::new(),
            latest: 0,
            latest_of_last_round: 0,
            forced: 0,
            late: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, time: u64, record: &[u8], each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.latest = self.latest.max(time);
        self.late += u64::from(time < self.forced);
        self.waiting
            .push((time, self.bytes.len()..self.bytes.len() + record.len()));
        self.bytes.extend_from_slice(record);
        if self.bytes.len() + size_of_val(self.waiting.as_slice()) <= self.room {
            return Ok(());
        }
        self.sort();
        self.forced = self.waiting[self.waiting.len() / 2].0;
        self.release(self.forced, each)
    }

    pub fn finish_round(&mut self, each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        // Rounds that bring no later time change nothing, and must cost nothing.
        if self.latest == self.latest_of_last_round {
            return Ok(());
        }
        let limit = std::mem::replace(&mut self.latest_of_last_round, self.latest);
        self.release(limit, each)
    }

    pub fn release(&mut self, limit: u64, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.sort();
        let count = self.waiting.partition_point(|&(time, _)| time <= limit);
        self.waiting
            .drain(..count)
            .try_for_each(|(_, range)| each(&self.bytes[range]))?;
        self.waiting.sort_by_key(|(_, range)| range.start);
        let mut end = 0;
        for (_, range) in &mut self.waiting {
            self.bytes.copy_within(range.clone(), end);
            *range = end..end + range.len();
            end = range.end;
        }
        self.bytes.truncate(end);
        Ok(())
    }

    /// Sorts the records by time. The sort is stable, so records of one time keep the file's order.
    fn sort(&mut self) {
        self.waiting.sort_by_key(|&(time, _)| time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_releases_what_the_round_before_it_had_reached() {
        let mut order = Order::new(1 << 10);
        for (round, expected) in [
            (vec![5, 2], vec![]),
            (vec![9, 4, 6], vec![2, 4, 5]),
            (vec![10, 7], vec![6, 7, 9]),
        ] {
            let mut released = Vec::new();
            let mut each = |record: &[u8]| {
                released.push(record[0]);
                Ok(())
            };
            round
                .iter()
                .for_each(|&time| order.add(time.into(), &[time], &mut each).unwrap());
            order.finish_round(each).unwrap();
            assert_eq!(released, expected);
        }
    }
}

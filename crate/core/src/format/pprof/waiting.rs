//! Samples that wait for the tables at the end of the file. Those that differ only in their values are added
//! up as they come, so that memory follows the distinct ones.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::wire::{Fault, for_each_number, next_field};
use crate::base::problem::{Problem, Result};
use crate::base::tuning::same_bytes;

/// Samples wait in pieces of about this size, each freed once its stacks are built.
const PIECE_BYTES: usize = 1 << 20;
/// Until a sample has come twice, only one in so many can be found again. Go's own profiles have no repeats,
/// and a table of all their samples would cost a sixth more time.
const SPOT_CHECK: usize = 16;
/// The field of a sample that holds its values.
const VALUES: u64 = 2;

/// The samples so far, in the order of their first appearance. Those from before the first repeat was found
/// may be there more than once.
#[derive(Default)]
pub struct Waiting {
    pieces: Vec<Piece>,
    places: HashTable<Place>,
    hasher: DefaultHashBuilder,
    has_repeats: bool,
    /// The key of the sample that is being added.
    key: Vec<u8>,
    /// The values of the sample that is being added.
    values: Vec<i64>,
}

/// Some samples. The key of one is its message without its values.
#[derive(Default)]
pub struct Piece {
    keys: Vec<u8>,
    values: Vec<i64>,
    /// Where each sample ends in the two lists above.
    ends: Vec<Ends>,
}

#[derive(Clone, Copy, Default)]
struct Ends {
    key: u32,
    values: u32,
}

/// Where a sample waits, with its hash, so that growing the table reads no key again.
#[derive(Clone, Copy)]
struct Place {
    hash: u32,
    piece: u32,
    sample: u32,
}

impl Waiting {
    /// Takes `message` apart, for [`Self::add`] to add.
    #[inline]
    pub fn decode(&mut self, mut message: &[u8]) -> std::result::Result<(), Fault> {
        self.key.clear();
        self.values.clear();
        loop {
            let before = message;
            match next_field(&mut message)? {
                Some((VALUES, values)) => for_each_number(values, |value| self.values.push(value as i64))?,
                Some(_) => self
                    .key
                    .extend_from_slice(&before[..before.len() - message.len()]),
                None => return Ok(()),
            }
        }
    }

    /// Adds the sample that was decoded last, and says whether it is a new one.
    #[inline]
    pub fn add(&mut self) -> Result<bool> {
        let hash = self.hasher.hash_one(self.key.as_slice()) as u32 ^ self.values.len() as u32;
        let is_same = |place: &Place| {
            place.hash == hash && {
                let (key, values) = self.pieces[place.piece as usize].sample(place.sample as usize);
                values.len() == self.values.len() && same_bytes(key, &self.key)
            }
        };
        if let Some(place) = self.places.find(spread(hash), is_same) {
            let piece = &mut self.pieces[place.piece as usize];
            let start = piece.starts(place.sample as usize).values as usize;
            for (sum, &value) in piece.values[start..].iter_mut().zip(&self.values) {
                *sum = sum.checked_add(value).ok_or_else(Problem::overflow)?;
            }
            self.has_repeats = true;
            return Ok(false);
        }
        if self
            .pieces
            .last()
            .is_none_or(|piece| piece.is_too_full_for(&self.key))
        {
            // One large block goes back to the system when it is freed, where one that grew in steps may not.
            let room = if self.pieces.is_empty() { 0 } else { PIECE_BYTES };
            self.pieces.push(Piece {
                keys: Vec::with_capacity(room),
                ..Piece::default()
            });
        }
        let last = self.pieces.len() - 1;
        let piece = &mut self.pieces[last];
        let place = Place {
            hash,
            piece: last as u32,
            sample: piece.len() as u32,
        };
        if self.has_repeats || piece.len().is_multiple_of(SPOT_CHECK) {
            self.places
                .insert_unique(spread(hash), place, |place| spread(place.hash));
        }
        piece.push(&self.key, &self.values);
        Ok(true)
    }

    /// All the samples.
    pub fn into_pieces(self) -> Vec<Piece> {
        self.pieces
    }
}

impl Piece {
    /// The number of samples.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The key and the values of the sample with this index.
    #[inline]
    pub fn sample(&self, index: usize) -> (&[u8], &[i64]) {
        let starts = self.starts(index);
        let ends = self.ends[index];
        let key = &self.keys[starts.key as usize..ends.key as usize];
        (key, &self.values[starts.values as usize..ends.values as usize])
    }

    #[inline]
    fn starts(&self, index: usize) -> Ends {
        index
            .checked_sub(1)
            .map_or(Ends::default(), |before| self.ends[before])
    }

    fn is_too_full_for(&self, key: &[u8]) -> bool {
        self.keys.len() + key.len() > PIECE_BYTES || size_of_val(self.values.as_slice()) >= PIECE_BYTES
    }

    #[inline]
    fn push(&mut self, key: &[u8], values: &[i64]) {
        self.keys.extend_from_slice(key);
        self.values.extend_from_slice(values);
        self.ends.push(Ends {
            key: self.keys.len() as u32,
            values: self.values.len() as u32,
        });
    }
}

/// The table takes its tag from a hash's top bits and its slot from the bottom ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

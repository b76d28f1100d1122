//! Packs a timeline's columns for their way between workers, each as one block of bytes. Millions of separate
//! numbers would take serde several times as long.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::profile::{Id, SampleId};

/// Numbers in little-endian order, each in as many bytes as the largest needs.
#[derive(Serialize, Deserialize)]
pub struct Block {
    width: usize,
    bytes: ByteBuf,
}

impl Block {
    fn of(numbers: impl ExactSizeIterator<Item = u64> + Clone) -> Self {
        let bits = numbers.clone().fold(1, |bits, number| bits | number);
        let width = bits.ilog2() as usize / 8 + 1;
        // Each number is written in full, and the next one overwrites its zeros.
        let mut bytes = vec![0; numbers.len() * width + 8 - width];
        for (index, number) in numbers.enumerate() {
            bytes[index * width..][..8].copy_from_slice(&number.to_le_bytes());
        }
        let bytes = ByteBuf::from(bytes);
        Self { width, bytes }
    }

    fn numbers(&self) -> impl Iterator<Item = u64> {
        let mask = u64::MAX >> (64 - 8 * self.width);
        let words = self.bytes.array_windows().step_by(self.width);
        words.map(move |word| u64::from_le_bytes(*word) & mask)
    }
}

/// A column that can be packed.
pub trait Packable {
    type Packed: Serialize + for<'de> Deserialize<'de>;
    fn pack(&self) -> Self::Packed;
    fn unpack(packed: Self::Packed) -> Self;
}

/// Times are packed as the steps between them, which are far smaller. The first time stands apart.
impl Packable for Vec<u64> {
    type Packed = (u64, Block);

    fn pack(&self) -> Self::Packed {
        let first = self.first().copied().unwrap_or(0);
        let step = |index: usize| self[index].wrapping_sub(self[index.saturating_sub(1)]) as i64;
        let zigzag = |step: i64| (step << 1 ^ step >> 63) as u64;
        (first, Block::of((0..self.len()).map(step).map(zigzag)))
    }

    fn unpack((mut time, steps): Self::Packed) -> Self {
        let next = |zigzag: u64| {
            time = time.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
            time
        };
        steps.numbers().map(next).collect()
    }
}

impl Packable for Vec<SampleId> {
    type Packed = Block;

    fn pack(&self) -> Block {
        Block::of(self.iter().map(|sample| sample.index() as u64))
    }

    fn unpack(block: Block) -> Self {
        block
            .numbers()
            .map(|index| SampleId::new(index as usize))
            .collect()
    }
}

impl Packable for Vec<Vec<i64>> {
    type Packed = Vec<Block>;

    fn pack(&self) -> Vec<Block> {
        let block = |costs: &Vec<i64>| Block::of(costs.iter().map(|&cost| cost as u64));
        self.iter().map(block).collect()
    }

    fn unpack(blocks: Vec<Block>) -> Self {
        let costs = |block: &Block| block.numbers().map(|cost| cost as i64).collect();
        blocks.iter().map(costs).collect()
    }
}

pub fn serialize<S: Serializer>(column: &impl Packable, serializer: S) -> Result<S::Ok, S::Error> {
    column.pack().serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>, C: Packable>(deserializer: D) -> Result<C, D::Error> {
    C::Packed::deserialize(deserializer).map(C::unpack)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_every_width_come_back() {
        for largest in (0..64).map(|bits| u64::MAX >> bits) {
            for times in [vec![], vec![largest], vec![7, largest, 0, 1, largest]] {
                assert_eq!(Vec::<u64>::unpack(times.pack()), times);
                let costs = vec![times.iter().map(|&cost| cost as i64).collect(), vec![0]];
                assert_eq!(Vec::<Vec<i64>>::unpack(costs.pack()), costs);
            }
        }
    }
}

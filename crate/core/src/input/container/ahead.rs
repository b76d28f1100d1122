//! Unpacks a large file on a thread of its own, a few blocks ahead of its reader.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use super::compressed::{Compression, Unpacker};
use super::expansion::Expansion;
use crate::base::file::File;
use crate::input::Stream;

/// A smaller file is unpacked before a thread has paid for itself.
const LEAST_PACKED_BYTES: u64 = 256 << 10;
const BLOCKS_AHEAD: usize = 4;

/// Whether [`unpack_ahead`] can be used on `file`, and is worth it. WebAssembly has no threads.
pub fn is_worth_a_thread(file: &File) -> bool {
    cfg!(feature = "parallel") && file.size() >= LEAST_PACKED_BYTES
}

/// Calls `read` with the plain bytes of `file`, which are unpacked `block_size` at a time until that returns.
pub fn unpack_ahead<R>(
    compression: Compression,
    file: &File,
    expansion: &Expansion,
    block_size: usize,
    read: impl FnOnce(&mut dyn Read) -> R,
) -> R {
    let (sender, later) = sync_channel(BLOCKS_AHEAD);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let packed = Stream::new(file.reader(), block_size);
            let mut unpacker = Unpacker::new(compression, packed, expansion, true);
            loop {
                let block = next_block(&mut unpacker, block_size);
                let has_failed = block.is_err();
                if sender.send(block).is_err() || has_failed {
                    break;
                }
            }
        });
        let current = Cursor::default();
        read(&mut Blocks { current, later })
    })
}

/// What one read of `source` gives; nothing at its end.
fn next_block(source: &mut dyn Read, size: usize) -> io::Result<Vec<u8>> {
    let mut block = vec![0; size];
    let length = source.read(&mut block)?;
    block.truncate(length);
    Ok(block)
}

/// The blocks as one stream. An error comes after all the bytes that were unpacked before it.
struct Blocks {
    current: Cursor<Vec<u8>>,
    later: Receiver<io::Result<Vec<u8>>>,
}

impl Read for Blocks {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Ok(block) = self.later.recv()
        {
            self.current = Cursor::new(block?);
        }
        self.current.read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::problem::Problem;
    use crate::format::testing::gzip;

    const BLOCK_SIZE: usize = 1 << 10;

    /// The first `most` bytes or as many as came, and why no more did.
    fn start_of(source: &mut dyn Read, most: u64) -> (Vec<u8>, Option<String>) {
        let mut bytes = Vec::new();
        let failure = source.take(most).read_to_end(&mut bytes).err();
        (bytes, failure.map(|error| Problem::from(error).to_string()))
    }

    #[test]
    fn the_reader_gets_the_bytes_and_then_the_fault() {
        let plain: Vec<_> = (0..3 * BLOCKS_AHEAD * BLOCK_SIZE)
            .map(|at| (at / 100) as u8)
            .collect();
        let packed = gzip(&plain);
        let read = |packed: &[u8], most| {
            let file = File::in_memory("f", packed);
            unpack_ahead(
                Compression::Gzip,
                &file,
                &Expansion::default(),
                BLOCK_SIZE,
                |it| start_of(it, most),
            )
        };
        assert!(read(&packed, u64::MAX) == (plain.clone(), None));
        // The thread must end although nobody takes its blocks.
        assert_eq!(read(&packed, 10), (plain[..10].to_vec(), None));

        let (bytes, failure) = read(&packed[..packed.len() - 4], u64::MAX);
        assert!(bytes == plain);
        assert!(failure.unwrap().contains("truncated"));
    }
}

//! The guard against files that unpack to far more than their size.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::limits::EXPANSION_FREE_BYTES;
use crate::base::problem::{Kind, Problem, Result};

/// How far one file has grown, over all its layers. It is judged against the bytes used so far and
/// not the file's size, so that a large bomb is refused as quickly as a small one.
#[derive(Default)]
pub struct Expansion {
    packed: AtomicU64,
    unpacked: AtomicU64,
    ratio: AtomicU64,
}

impl Expansion {
    /// Notes that the outermost file has been read up to `position`, and may grow by `ratio`.
    pub(super) fn reach(&self, position: u64, ratio: u64) {
        self.ratio.store(ratio, Relaxed);
        self.packed.fetch_max(position, Relaxed);
    }

    /// Counts `unpacked` more bytes, and refuses the file if that takes it past the limit.
    pub(super) fn add(&self, unpacked: usize) -> Result<()> {
        self.unpacked.fetch_add(unpacked as u64, Relaxed);
        self.foresee(0)
    }

    /// Refuses the file if `more` bytes would take it past the limit.
    pub fn foresee(&self, more: u64) -> Result<()> {
        let [packed, unpacked, ratio] =
            [&self.packed, &self.unpacked, &self.ratio].map(|it| it.load(Relaxed));
        let allowed = EXPANSION_FREE_BYTES.max(packed.saturating_mul(ratio));
        if unpacked.saturating_add(more) <= allowed {
            return Ok(());
        }
        let what = format!(
            "unpacked, the file is too large: past {} MiB, the limit on expansion is {ratio} times the packed size",
            EXPANSION_FREE_BYTES >> 20
        );
        Err(Problem::new(what)
            .of_kind(Kind::TooLarge)
            .remedy("If you trust the file, unpack it and open what it holds."))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn expansion_is_judged_against_the_packed_bytes() {
        for (case, packed, unpacked, allowed) in [
            ("a small file may grow freely", 100, 200 << 20, true),
            (
                "a large one may shrink several hundred times",
                30 << 20,
                10 << 30,
                true,
            ),
            ("a bomb may not", 100 << 10, 300 << 20, false),
        ] {
            let expansion = super::Expansion::default();
            expansion.reach(packed, crate::base::limits::EXPANSION_RATIO);
            assert_eq!(expansion.foresee(unpacked).is_ok(), allowed, "{case}");
        }
    }
}

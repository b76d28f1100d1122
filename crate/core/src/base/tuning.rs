//! Plain operations, in the form that WebAssembly runs quickly.

use crate::base::problem::Result;

/// Calls `step` until it gives false. Browsers optimise a hot function only for its next call, so one
/// loop over a whole file would stay slow.
#[inline]
pub fn repeat(mut step: impl FnMut() -> Result<bool>) -> Result<()> {
    #[inline(never)]
    fn batch(step: &mut impl FnMut() -> Result<bool>) -> Result<bool> {
        for _ in 0..256 {
            if !step()? {
                return Ok(false);
            }
        }
        Ok(true)
    }
    while batch(&mut step)? {}
    Ok(())
}

/// Whether `a == b`, for which WebAssembly would compare one byte at a time.
#[inline]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    let word = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
    let (Some(a_end), Some(b_end)) = (a.last_chunk(), b.last_chunk()) else {
        return a == b;
    };
    a.len() == b.len()
        && word(a_end) == word(b_end)
        && a.as_chunks()
            .0
            .iter()
            .zip(b.as_chunks().0)
            .all(|(a, b)| word(a) == word(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_seen_at_any_place() {
        for length in 0..26 {
            let text = vec![b'a'; length];
            assert!(same_bytes(&text, &text) && !same_bytes(&text, &vec![b'a'; length + 1]));
            for place in 0..length {
                let mut other = text.clone();
                other[place] = b'b';
                assert!(!same_bytes(&text, &other), "byte {place} of {length}");
            }
        }
    }
}

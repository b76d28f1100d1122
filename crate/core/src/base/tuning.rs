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

/// `text.find(byte)` for an ASCII `byte`. The standard library's search takes longer to set up than a name is long.
#[inline]
pub fn find_ascii(text: &str, byte: u8) -> Option<usize> {
    memchr::memchr(byte, text.as_bytes())
}

/// `text.split_once(pair)` for two ASCII bytes, for the same reason.
pub fn split_at_pair<'a>(text: &'a str, pair: &[u8; 2]) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let at = memchr::memchr_iter(pair[0], bytes).find(|at| bytes.get(at + 1) == Some(&pair[1]))?;
    Some((&text[..at], &text[at + 2..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_split_as_the_standard_library_splits_it() {
        for text in ["", ":", "::", "a:b::c::d", "é:::", "a:", "a: b::"] {
            assert_eq!(split_at_pair(text, b"::"), text.split_once("::"));
            assert_eq!(split_at_pair(text, b": "), text.split_once(": "));
        }
    }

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

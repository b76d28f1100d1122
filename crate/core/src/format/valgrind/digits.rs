//! Decimal numbers, eight digits at a time in one register. A loop over the digits would mispredict
//! the end of nearly every count, and that was most of the time to read or write a file.

/// Times a byte, this gives that byte in every place.
const EACH: u64 = u64::from_le_bytes([1; 8]);
const ZEROS: u64 = EACH * b'0' as u64;

/// The number that `word` starts with, and how many digits it has.
#[inline(always)]
pub fn leading(word: [u8; 8]) -> (u64, usize) {
    let digits = u64::from_le_bytes(word) ^ ZEROS;
    let over_nine = (digits.wrapping_add(EACH * (0x80 - 10)) | digits) & (EACH * 0x80);
    let length = over_nine.trailing_zeros() / 8;
    // The first digit is the lowest byte, so shifting left puts zeros in front.
    let ones = digits.unbounded_shl(64 - 8 * length);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    (
        fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff,
        length as usize,
    )
}

/// The same for the four bytes of `word`, of which the lowest is the first. It takes half the steps.
#[inline(always)]
pub fn leading_four(word: u32) -> (u32, u32) {
    let digits = word ^ ZEROS as u32;
    let over_nine = (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080;
    let length = over_nine.trailing_zeros() / 8;
    let ones = digits.unbounded_shl(32 - 8 * length);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff;
    ((twos & 0xff) * 100 + (twos >> 16), length)
}

#[inline(always)]
pub fn push(text: &mut Vec<u8>, number: i64) {
    let Ok(number @ ..100_000_000) = u64::try_from(number) else {
        return text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    };
    // Each step splits every lane in two, dividing by a multiplication and a shift.
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let high = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = high | ((fours - high * 100) << 16);
    let high = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    let ones = high | ((twos - high * 10) << 8);
    let unused = (ones | (1 << 56)).trailing_zeros() / 8;
    text.extend_from_slice(&((ones | ZEROS) >> (8 * unused)).to_le_bytes());
    text.truncate(text.len() - unused as usize);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_agree_with_the_standard_library() {
        let around_powers = (0..19).flat_map(|power| [-1, 0, 1].map(|step| 10i64.pow(power) + step));
        for number in around_powers
            .chain((0..10_000).map(|half| half * 10_001))
            .chain([-5, i64::MIN])
        {
            let mut text = Vec::new();
            push(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
            for end in [b' ', b'/', b':', 0xff]
                .into_iter()
                .filter(|_| (0..100_000_000).contains(&number))
            {
                let padded = [&text, &[end][..], b"99999999"].concat();
                assert_eq!(
                    leading(*padded.first_chunk().unwrap()),
                    (number as u64, text.len())
                );
            }
        }
    }
}

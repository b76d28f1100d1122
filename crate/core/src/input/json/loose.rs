//! JSON that many programs write, each in its own way: lists that never end, and numbers in quotes.

use std::io::BufRead;

use super::numbers::{is_number, is_whole_number, split_digits};
use super::{Json, is_blank_or_control};
use crate::base::problem::Result;
use crate::input::decimal::Decimal;

/// With so many digits before its point, a number of thousandths always fits in 64 bits.
const SAFE_DIGITS: usize = 16;

impl Json<'_, '_> {
    /// Whether another item follows, in an array that may have a last comma, and may end with the file.
    #[inline]
    pub fn next_of_open_list(&mut self) -> Result<bool> {
        if self.needs_comma && self.stream.buffered().starts_with(b",{") {
            self.stream.consume(1);
            return Ok(true);
        }
        if self.skip_blanks(is_blank_or_control)?.is_none() || !self.next_item()? {
            return Ok(false);
        }
        let next = self.skip_blanks(is_blank_or_control)?;
        if next == Some(b']') {
            self.stream.consume(1);
        }
        Ok(!matches!(next, None | Some(b']')))
    }

    /// Passes over what is left of a file that has turned out to be cut.
    pub fn skip_rest(&mut self) -> Result<()> {
        Ok(self.stream.skip_rest()?)
    }

    /// Reads a string, or a number as it is written. Any other value is skipped, and gives no text.
    #[inline]
    pub fn text(&mut self) -> Result<&[u8]> {
        match self.peek()? {
            b'"' => self.string(),
            b'0'..=b'9' | b'-' => self.number_text(),
            _ => self.skip().map(|()| &[][..]),
        }
    }

    #[inline]
    fn number_text(&mut self) -> Result<&[u8]> {
        let length = match split_digits(self.stream.buffered()) {
            (digits, [b',' | b']' | b'}', ..]) if is_whole_number(digits) => digits.len(),
            _ => {
                let length = self.word_length()?;
                if !is_number(&self.stream.buffered()[..length]) {
                    return Err(self.expected("a number"));
                }
                length
            }
        };
        Ok(self.stream.advance(length))
    }

    /// Reads a number, in quotes or not, to the nearest thousandth. Any other value is skipped, and gives none.
    #[inline]
    pub fn thousandths(&mut self) -> Result<Option<i128>> {
        if let Some(number) = self.plain_thousandths() {
            return Ok(Some(number.into()));
        }
        let number = Decimal::parse(self.text()?);
        Ok(number.map(|number| Decimal::new(number.digits, 3 - i64::from(number.decimals), 0).digits))
    }

    /// Reads a few digits with up to three decimals, as programs write a time; `None` leaves all else unread.
    #[inline(always)]
    fn plain_thousandths(&mut self) -> Option<u64> {
        let bytes = self.stream.buffered();
        let (whole, after_whole) = split_digits(bytes);
        let (fraction, rest) = match after_whole {
            [b'.', fraction @ ..] if fraction.first()?.is_ascii_digit() => split_digits(fraction),
            _ => (&[][..], after_whole),
        };
        let fits = whole.len() <= SAFE_DIGITS && fraction.len() <= 3;
        if !(fits && is_whole_number(whole) && matches!(rest, [b',' | b']' | b'}', ..])) {
            return None;
        }
        let append = |number: u64, digit: &u8| number * 10 + u64::from(digit - b'0');
        let digits = fraction.iter().fold(whole.iter().fold(0, append), append);
        let number = digits * [1000, 100, 10, 1][fraction.len()];
        let length = bytes.len() - rest.len();
        self.stream.consume(length);
        Some(number)
    }
}

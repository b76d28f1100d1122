//! One line of positions and counts. Nearly all of a file is such lines, so this is the hot loop.

use std::hint::select_unpredictable;

use super::digits;
use crate::base::problem::{Problem, Result};

/// The value in each column that `positions:` lists.
pub type Positions = [u64; 3];

/// What the columns of a row mean.
#[derive(Clone, Copy)]
pub struct Layout {
    pub positions: usize,
    pub line: Option<usize>,
    pub address: Option<usize>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            positions: 1,
            line: Some(0),
            address: None,
        }
    }
}

impl Layout {
    /// Reads the value of a `positions:` line.
    pub fn parse(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        let known = words
            .iter()
            .all(|word| matches!(*word, "instr" | "addr" | "bb" | "line"));
        if !known || !(1..=3).contains(&words.len()) {
            return Err(Problem::new(
                "`positions:` must list one to three of instr, bb and line",
            ));
        }
        Ok(Self {
            positions: words.len(),
            line: words.iter().position(|&word| word == "line"),
            address: words.iter().position(|&word| matches!(word, "instr" | "addr")),
        })
    }
}

/// Why a row could not be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Position,
    Count,
    TooManyCounts,
    TooLarge,
}

/// Reads the fields of the line that `text` starts with.
pub struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    /// Replaces the first `columns` of `positions`, to which relative ones refer.
    #[inline(always)]
    pub fn positions(&mut self, positions: &mut Positions, columns: usize) -> std::result::Result<(), Fault> {
        for position in positions.iter_mut().take(columns) {
            // The kinds alternate at random, so they are told apart by arithmetic and not by branches.
            let sign = self.peek();
            let is_same = sign == b'*';
            let is_down = sign == b'-';
            let is_relative = is_same | is_down | (sign == b'+');
            self.at += usize::from(is_relative);
            let (number, digits) = self.digits().map_err(|_| Fault::Position)?;
            if (digits == 0) != is_same {
                return Err(Fault::Position);
            }
            let step = select_unpredictable(is_down, number.wrapping_neg(), number);
            *position = select_unpredictable(is_relative, *position, 0).wrapping_add(step);
            self.end_field().map_err(|_| Fault::Position)?;
        }
        Ok(())
    }

    /// Reads up to the newline into the start of `counts`, and says how many there were.
    #[inline(always)]
    pub fn counts(&mut self, counts: &mut [i64]) -> std::result::Result<usize, Fault> {
        let mut found = 0;
        while self.peek() != b'\n' {
            let count = match self.peek() {
                b'.' => {
                    self.at += 1;
                    0
                }
                b'-' => {
                    self.at += 1;
                    0i64.checked_sub_unsigned(self.number()?).ok_or(Fault::TooLarge)?
                }
                _ => i64::try_from(self.number()?).map_err(|_| Fault::TooLarge)?,
            };
            self.end_field()?;
            *counts.get_mut(found).ok_or(Fault::TooManyCounts)? = count;
            found += 1;
        }
        Ok(found)
    }

    #[inline(always)]
    pub fn number(&mut self) -> std::result::Result<u64, Fault> {
        match self.digits()? {
            (_, 0) => Err(Fault::Count),
            (number, _) => Ok(number),
        }
    }

    /// The number here, decimal or hexadecimal after `0x`, and its length, which is 0 if there is none.
    #[inline(always)]
    fn digits(&mut self) -> std::result::Result<(u64, usize), Fault> {
        let rest = self.text.get(self.at..).unwrap_or_default();
        let (number, length) = match rest.first_chunk() {
            Some(word) if word[1] != b'x' => match digits::leading(*word) {
                (number, 8) => continue_number::<10>(rest, number, 8)?,
                short => short,
            },
            _ if rest.starts_with(b"0x") && rest.get(2).is_some_and(u8::is_ascii_hexdigit) => {
                continue_number::<16>(rest, 0, 2)?
            }
            _ => continue_number::<10>(rest, 0, 0)?,
        };
        self.at += length;
        Ok((number, length))
    }

    #[inline(always)]
    pub fn end_field(&mut self) -> std::result::Result<(), Fault> {
        let start = self.at;
        while matches!(self.peek(), b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
        if self.at > start || self.peek() == b'\n' {
            Ok(())
        } else {
            Err(Fault::Count)
        }
    }

    /// The byte here. The end of the text counts as a newline.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }
}

/// A row of one line number and one count.
pub struct PlainRow {
    pub line: u32,
    pub count: u32,
    /// The row's length in bytes, with its newline.
    pub length: usize,
}

/// The row that `text` starts with, if it is a line and one count of up to eight digits each.
#[inline(always)]
pub fn plain_row(text: &[u8; 24], last_line: u64) -> Option<PlainRow> {
    short_row(*text.first_chunk()?, last_line).or_else(|| longer_row(text, last_line))
}

/// Reads a row whose line is less than ten from the last and whose count has up to four digits, as most of
/// Callgrind's are.
#[inline(always)]
fn short_row(word: [u8; 8], last_line: u64) -> Option<PlainRow> {
    let [sign, digit, ..] = word;
    let is_same = sign == b'*';
    let is_down = sign == b'-';
    let gap = 2 - u32::from(is_same);
    let from_gap = u64::from_le_bytes(word) >> (8 * gap);
    let (count, count_digits) = digits::leading_four((from_gap >> 8) as u32);
    let size = select_unpredictable(is_same, 0, u64::from(digit ^ b'0'));
    let line = last_line.wrapping_add(select_unpredictable(is_down, size.wrapping_neg(), size));
    let is_short = (is_same | is_down | (sign == b'+'))
        & (size <= 9)
        & (from_gap as u8 == b' ')
        & (count_digits > 0)
        & ((from_gap >> (8 + 8 * count_digits)) as u8 == b'\n')
        & (line <= u32::MAX.into());
    is_short.then_some(PlainRow {
        line: line as u32,
        count,
        length: (gap + count_digits + 2) as usize,
    })
}

#[inline(always)]
fn longer_row(text: &[u8; 24], last_line: u64) -> Option<PlainRow> {
    let is_same = text[0] == b'*';
    let is_down = text[0] == b'-';
    let is_relative = is_same | is_down | (text[0] == b'+');
    let (number, digits) = digits::leading(*text[usize::from(is_relative)..].first_chunk()?);
    let gap = usize::from(is_relative) + digits;
    let (count, count_digits) = digits::leading(*text[gap + 1..].first_chunk()?);
    let end = gap + 1 + count_digits;
    let step = select_unpredictable(is_down, number.wrapping_neg(), number);
    let line = u32::try_from(select_unpredictable(is_relative, last_line, 0).wrapping_add(step)).ok()?;
    let is_plain =
        ((digits == 0) == is_same) & (text[gap] == b' ') & (count_digits > 0) & (text[end] == b'\n');
    is_plain.then_some(PlainRow {
        line,
        count: count as u32,
        length: end + 1,
    })
}

/// Reads on after the first `end` bytes of `text`, which came to `number`.
#[inline]
fn continue_number<const RADIX: u32>(
    text: &[u8],
    mut number: u64,
    mut end: usize,
) -> std::result::Result<(u64, usize), Fault> {
    while let Some(digit) = text.get(end).and_then(|&byte| char::from(byte).to_digit(RADIX)) {
        let next = number
            .checked_mul(RADIX.into())
            .and_then(|number| number.checked_add(digit.into()));
        number = next.ok_or(Fault::TooLarge)?;
        end += 1;
    }
    Ok((number, end))
}

/// Adds `counts` to the start of `sums`.
#[inline(always)]
pub fn add_to(sums: &mut [i64], counts: &[i64]) -> Result<()> {
    for (sum, &count) in sums.iter_mut().zip(counts) {
        *sum = sum.checked_add(count).ok_or_else(Problem::overflow)?;
    }
    Ok(())
}

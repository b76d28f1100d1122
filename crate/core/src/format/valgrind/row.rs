//! One line of positions and counts. Nearly all of a file is such lines, so this is the hot loop.

use crate::problem::{Problem, Result};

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
        Self { positions: 1, line: Some(0), address: None }
    }
}

impl Layout {
    /// Reads the value of a `positions:` line.
    pub fn parse(text: &str) -> Result<Self> {
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        let known = words.iter().all(|word| matches!(*word, "instr" | "addr" | "bb" | "line"));
        if !known || !(1..=3).contains(&words.len()) {
            return Err(Problem::new("`positions:` must list one to three of instr, bb and line"));
        }
        Ok(Self {
            positions: words.len(),
            line: words.iter().position(|&word| word == "line"),
            address: words.iter().position(|&word| matches!(word, "instr" | "addr")),
        })
    }
}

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
            let sign = self.peek();
            self.at += usize::from(matches!(sign, b'+' | b'-' | b'*'));
            if sign != b'*' {
                let number = self.number().map_err(|_| Fault::Position)?;
                *position = match sign {
                    b'+' => position.wrapping_add(number),
                    b'-' => position.wrapping_sub(number),
                    _ => number,
                };
            }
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

    /// Decimal, or hexadecimal after `0x`.
    #[inline(always)]
    pub fn number(&mut self) -> std::result::Result<u64, Fault> {
        let (start, mut number) = (self.at, 0u64);
        while let digit @ 0..=9 = self.peek().wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            self.at += 1;
        }
        // Up to 19 digits cannot have wrapped.
        if (1..=19).contains(&(self.at - start)) && self.peek() != b'x' {
            return Ok(number);
        }
        let (number, length) = long_or_hexadecimal(&self.text[start.min(self.text.len())..])?;
        self.at = start + length;
        Ok(number)
    }

    #[inline(always)]
    pub fn end_field(&mut self) -> std::result::Result<(), Fault> {
        let start = self.at;
        while matches!(self.peek(), b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
        if self.at > start || self.peek() == b'\n' { Ok(()) } else { Err(Fault::Count) }
    }

    /// The end of the text counts as a newline.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }
}

fn long_or_hexadecimal(text: &[u8]) -> std::result::Result<(u64, usize), Fault> {
    let (radix, start) = if text.starts_with(b"0x") { (16, 2) } else { (10, 0) };
    let (mut number, mut end) = (0u64, start);
    while let Some(digit) = text.get(end).and_then(|&byte| char::from(byte).to_digit(radix)) {
        let next = number.checked_mul(radix.into()).and_then(|number| number.checked_add(digit.into()));
        (number, end) = (next.ok_or(Fault::TooLarge)?, end + 1);
    }
    if end > start { Ok((number, end)) } else { Err(Fault::Count) }
}

/// Adds `counts` to the start of `sums`.
#[inline(always)]
pub fn add_to(sums: &mut [i64], counts: &[i64]) -> Result<()> {
    for (sum, &count) in sums.iter_mut().zip(counts) {
        *sum = sum.checked_add(count).ok_or_else(Problem::overflow)?;
    }
    Ok(())
}

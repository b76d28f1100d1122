//! Passes over the values that a reader has no use for, and holds them to the grammar all the same.

use std::io::BufRead;

use super::numbers::{NUMBER_BLOCK_BYTES, continues_whole_numbers, is_number, is_whole_number, split_digits};
use super::{Container, Json};
use crate::base::limits;
use crate::base::problem::Result;

impl Json<'_, '_> {
    /// Passes over a value and checks its grammar, without recursing however deep it nests.
    #[inline]
    pub fn skip(&mut self) -> Result<()> {
        match self.peek()? {
            b'"' => self.string().map(drop),
            b'[' | b'{' => self.skip_container(),
            _ => self.skip_word(),
        }
    }

    fn skip_container(&mut self) -> Result<()> {
        self.skipping.clear();
        loop {
            match self.peek()? {
                b'"' => _ = self.string()?,
                b'[' => self.enter(Container::Array)?,
                b'{' => self.enter(Container::Object)?,
                _ => self.skip_word()?,
            }
            if !self.next_to_skip()? {
                return Ok(());
            }
        }
    }

    fn enter(&mut self, container: Container) -> Result<()> {
        if self.skipping.len() == limits::STACK_DEPTH {
            return Err(limits::exceeded(
                "the JSON's nesting",
                limits::STACK_DEPTH,
                "levels",
            ));
        }
        self.skipping.push(container);
        match container {
            Container::Array => self.array(),
            Container::Object => self.object(),
        }
    }

    /// Goes to the next value inside the one being skipped; false once all its containers have ended.
    #[inline]
    fn next_to_skip(&mut self) -> Result<bool> {
        while let Some(&container) = self.skipping.last() {
            match container {
                Container::Array if self.next_item()? => {
                    self.skip_whole_numbers();
                    return Ok(true);
                }
                Container::Object if self.next_key()?.is_some() => return Ok(true),
                _ => _ = self.skipping.pop(),
            }
        }
        Ok(false)
    }

    /// Passes over a run such as `12,7,`, of which an array may have millions.
    fn skip_whole_numbers(&mut self) {
        let bytes = self.stream.buffered();
        // The first item has no comma before it, so the blocks cannot judge how it starts.
        if !is_whole_number(split_digits(bytes).0) {
            return;
        }
        let mut checked = 0;
        while bytes[checked..]
            .first_chunk()
            .is_some_and(continues_whole_numbers)
        {
            checked += NUMBER_BLOCK_BYTES;
        }
        let length = bytes[..checked]
            .iter()
            .rposition(|&byte| byte == b',')
            .map_or(0, |comma| comma + 1);
        self.stream.consume(length);
    }

    /// Passes over a number, `true`, `false` or `null`.
    fn skip_word(&mut self) -> Result<()> {
        if let (digits, [b',' | b']' | b'}', ..]) = split_digits(self.stream.buffered())
            && is_whole_number(digits)
        {
            self.stream.consume(digits.len());
            return Ok(());
        }
        let length = self.word_length()?;
        let word = &self.stream.buffered()[..length];
        if !is_number(word) && !matches!(word, b"true" | b"false" | b"null") {
            return Err(self.expected("a value"));
        }
        self.stream.consume(length);
        Ok(())
    }
}

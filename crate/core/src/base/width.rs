//! How many columns text takes in a monospaced font.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns of `text`. East Asian scripts and emoji take two for a letter, and accents none.
pub fn width(text: &str) -> usize {
    text.width()
}

/// `text` if it fits in `room` columns, or else as much of its start as fits with `…`.
pub fn cut_to_width(text: &str, room: usize) -> String {
    if width(text) <= room {
        return text.into();
    }
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used < room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

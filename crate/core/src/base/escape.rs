//! Keeps text from a profile from acting as anything but text.

use std::borrow::Cow;

/// For people: controls and direction overrides become escapes such as `\u{1b}`, which neither a
/// terminal nor a browser obeys.
pub fn visible(text: &str) -> Cow<'_, str> {
    escaped(text, is_hidden)
}

/// `text` made [`visible`], and cut if it is very long.
pub fn shown(text: &str) -> String {
    /// No screen shows more of a name, and some names have megabytes.
    const SHOWN_BYTES: usize = 2_000;
    match text.floor_char_boundary(SHOWN_BYTES) {
        end if end < text.len() => format!("{}…", visible(&text[..end])),
        _ => visible(text).into_owned(),
    }
}

/// For line-based files: nothing in the result can end the line that holds it, or make the file look binary.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escaped(text, |character| character < ' ' && character != '\t')
}

fn escaped(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if needs_escape(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_act_is_escaped() {
        for (case, text, expected) in [
            ("ordinary text is kept", "größe<T>::\"a\"", "größe<T>::\"a\""),
            ("a terminal escape is shown", "\x1b[2Jx", "\\u{1b}[2Jx"),
            ("a direction override is shown", "a\u{202e}b", "a\\u{202e}b"),
            ("a newline is shown", "a\nb", "a\\nb"),
        ] {
            assert_eq!(visible(text), expected, "{case}");
        }
    }

    #[test]
    fn a_name_cannot_forge_a_line() {
        assert_eq!(one_line("f\r\nfn=g\t1"), "f\\r\\nfn=g\t1");
    }
}

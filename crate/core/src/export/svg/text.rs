//! Fits text to a width without a font at hand, by counting the columns of a monospaced one.

use crate::base::width::{cut_to_width, width};
use crate::view::labels::Subject;

/// The widest that common monospaced fonts make a letter at 12 pixels.
pub const LETTER: f64 = 7.25;
const FEWEST_LETTERS: usize = 3;

/// The scope and the name as they fit in `room`. Leading scopes go first; then the end is cut.
pub fn fit_label(Subject { scope, name, .. }: &Subject, room: usize) -> (&str, String) {
    if room < FEWEST_LETTERS {
        return ("", String::new());
    }
    let Some(room_for_scope) = room.checked_sub(width(name)) else {
        return ("", cut_to_width(name, room));
    };
    let scope = without_import_path(scope);
    let mut left = width(scope);
    let mut depth = 0;
    let mut start = 0;
    for (at, letter) in scope.char_indices() {
        if start == at && left <= room_for_scope {
            return (&scope[at..], name.clone());
        }
        left = left.saturating_sub(width(&scope[at..][..letter.len_utf8()]));
        match letter {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' | ')' | ']' | '}' => depth -= 1,
            ':' | '.' | '/' if depth <= 0 && !scope[at + 1..].starts_with(':') => start = at + 1,
            _ => {}
        }
    }
    ("", name.clone())
}

/// `example.com/shop/cart.` gives `cart.`, which is what Go's own code calls that package.
fn without_import_path(scope: &str) -> &str {
    let plain = scope.split(['(', '[', '<']).next().unwrap_or(scope);
    let has_host = plain.split_once('/').is_some_and(|(host, _)| host.contains('.'));
    plain
        .rfind('/')
        .filter(|_| has_host)
        .map_or(scope, |at| &scope[at + 1..])
}

/// Lines of at most `room` columns, broken between words.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines
            .last_mut()
            .filter(|line| width(line) + 1 + width(word) <= room)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(cut_to_width(word, room)),
        }
    }
    lines
}

//! Rust's `impl` blocks and closures, as a name spells them and as a programmer says them.

use super::arguments::without_paths;

/// What a segment such as `<Vec<T> as Drop>`, `<impl Ord for [T]>` or `<impl str>` says.
#[derive(Clone, Copy)]
pub struct Impl<'a> {
    /// The type that the method is of.
    pub of: &'a str,
    /// The trait that the method is from; empty for an inherent method.
    pub from: &'a str,
}

impl<'a> Impl<'a> {
    /// Takes `segment` apart, which must be in angle brackets.
    pub fn parse(segment: &'a str) -> Self {
        let inner = segment.strip_prefix('<').unwrap_or(segment);
        let inner = inner.strip_suffix('>').unwrap_or(inner);
        let (of, from) = match inner.strip_prefix("impl ") {
            Some(rest) => split_outside_brackets(rest, " for ").map_or((rest, ""), |(from, of)| (of, from)),
            None => split_outside_brackets(inner, " as ").unwrap_or((inner, "")),
        };
        Self { of, from }
    }

    /// Whether the type is a struct or an enum with a path, which makes a scope by itself: `Vec::push`.
    /// A slice, a reference or a type parameter needs its trait to be understood: `<T as Ord>::cmp`.
    pub fn has_path(self) -> bool {
        let path = split_arguments(self.of).0;
        path.contains("::") && path.split("::").all(is_identifier)
    }

    /// Whether the scope can be written with no angle brackets around it.
    pub fn stands_alone(self) -> bool {
        self.has_path() || (self.from.is_empty() && is_identifier(split_arguments(self.of).0))
    }

    /// The trait's last name, without its arguments.
    pub fn trait_name(self) -> String {
        without_paths(split_arguments(self.from).0)
    }
}

/// A type's text before its arguments, and those in their angle brackets.
pub fn split_arguments(of: &str) -> (&str, &str) {
    let start = of.find('<').filter(|&start| start > 0 && of.ends_with('>'));
    of.split_at(start.unwrap_or(of.len()))
}

/// Whether the segment `name` is a closure: `{{closure}}` in the older mangling, `{closure#0}` in the newer.
pub fn is_closure(name: &str) -> bool {
    name.starts_with("{{closure}}") || name.starts_with("{closure#")
}

/// Whether the function `name` is a closure.
pub fn is_rust_closure(name: &str) -> bool {
    name.rsplit_once("::").is_some_and(|(_, last)| is_closure(last))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
}

fn split_outside_brackets<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '<' | '(' | '[' => depth += 1,
            '>' if text[..at].ends_with('-') => {}
            '>' | ')' | ']' => depth -= 1,
            ' ' if depth == 0 && text[at..].starts_with(word) => {
                return Some((&text[..at], &text[at + word.len()..]));
            }
            _ => {}
        }
    }
    None
}

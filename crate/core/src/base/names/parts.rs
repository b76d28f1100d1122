//! Splits a C++ or Rust name into scopes, template arguments and parameters.
//!
//! Profiles hold names from every language, and cut ones. What does not parse is one part.

use super::stable::{is_hash, split_suffix};
use crate::base::tuning::{find_ascii, split_at_pair};

/// A function's name taken apart. Every part is a slice of the whole name.
pub struct Parts<'a> {
    /// The names between the `::`, outermost first. There is at least one, and the last is the function's
    /// own.
    pub segments: Vec<Segment<'a>>,
    /// The parameter list from its opening parenthesis on, qualifiers included; empty if there is none.
    pub parameters: &'a str,
    /// What the compiler or the linker appended: `.isra.0`, ` (.cold)`, `@plt`.
    pub suffix: &'a str,
}

/// One scope of a name, or the function's own name: `vector<int>` in `std::vector<int>::size`.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    /// The text before the template arguments. It is empty in Rust's `<Type as Trait>`.
    pub name: &'a str,
    /// The template arguments with their angle brackets; empty if there are none.
    pub arguments: &'a str,
}

impl<'a> Parts<'a> {
    /// Takes `whole` apart. A name that does not parse becomes a single segment.
    pub fn of(whole: &'a str) -> Self {
        let name = split_suffix(without_linker_suffix(whole)).0;
        let suffix = &whole[name.len()..];
        let is_plain =
            memchr::memchr2(b'<', b'(', name.as_bytes()).is_none() && split_at_pair(name, b"::").is_none();
        let parsed = if is_plain { None } else { parse(name) };
        let (segments, parameters) = parsed.unwrap_or_else(|| (vec![Segment { name, arguments: "" }], ""));
        Self {
            segments,
            parameters,
            suffix,
        }
    }
}

/// The function's own name with no scope, arguments or parameters.
pub fn bare_name(name: &str) -> &str {
    Parts::of(name)
        .segments
        .last()
        .map_or(name, |segment| segment.name)
}

/// `name` without the `@plt` of a stub, or the `@GLIBC_2.14` of a versioned symbol.
fn without_linker_suffix(name: &str) -> &str {
    let is_suffix = |suffix: &str| {
        suffix
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"@_.".contains(&it))
    };
    let start = find_ascii(name, b'@').filter(|&at| at > 0 && is_suffix(&name[at..]));
    &name[..start.unwrap_or(name.len())]
}

impl Segment<'_> {
    /// Whether this is Rust's `<Type as Trait>` or `<impl Trait for Type>`.
    pub fn is_impl(&self) -> bool {
        self.name.is_empty() && !self.arguments.is_empty()
    }

    /// Whether this is the hash that some tools leave at the end of a Rust name.
    pub fn is_hash(&self) -> bool {
        self.name.strip_prefix('h').is_some_and(is_hash)
    }
}

fn parse(name: &str) -> Option<(Vec<Segment<'_>>, &str)> {
    let bytes = name.as_bytes();
    let mut segments = Vec::<Segment>::new();
    let mut parameters = "";
    let mut start = 0;
    let mut at = 0;
    // Where the current segment's name ended, once a bracket has ended it, and its template arguments.
    let mut name_end = None;
    let mut arguments = "";
    while at < bytes.len() {
        match bytes[at] {
            b'o' if at == start && name[at..].starts_with("operator") => at = operator_end(name, at),
            b'<' if is_placeholder(name, at) => at = closing(bytes, at)?,
            b'<' => {
                let end = closing(bytes, at)?;
                name_end.get_or_insert(at);
                arguments = &name[at..end];
                at = end;
            }
            b'(' if at > start && bytes[at - 1] != b'.' => {
                let end = closing(bytes, at)?;
                name_end.get_or_insert(at);
                // A function can be the scope of a lambda or a local class.
                let is_scope_end = |&gap: &usize| {
                    name[end + gap..].starts_with("::") && is_qualifiers(&name[end..end + gap])
                };
                let scope_end = name[end..].find(':').filter(is_scope_end);
                match scope_end {
                    Some(gap) => at = end + gap,
                    None if is_qualifiers(&name[end..]) => {
                        parameters = &name[at..];
                        at = bytes.len();
                    }
                    None => return None,
                }
            }
            b'(' | b'{' | b'[' => at = closing(bytes, at)?,
            b':' if bytes.get(at + 1) == Some(&b':') => {
                let segment = Segment {
                    name: &name[start..name_end.take().unwrap_or(at)],
                    arguments,
                };
                push(&mut segments, segment);
                at += 2;
                start = at;
                arguments = "";
            }
            b' ' if is_return_type(&name[..at], &name[at + 1..]) => {
                segments.clear();
                at += 1;
                start = at;
                name_end = None;
                arguments = "";
            }
            b' ' => return None,
            _ => at += 1 + word_length(&bytes[at + 1..]),
        }
    }
    let last = Segment {
        name: &name[start..name_end.unwrap_or(at)],
        arguments,
    };
    let goes_on_after_arguments = !arguments.is_empty() && parameters.is_empty() && !name.ends_with('>');
    if goes_on_after_arguments || (last.name.is_empty() && (segments.is_empty() || arguments.is_empty())) {
        return None;
    }
    push(&mut segments, last);
    Some((segments, parameters))
}

/// The number of letters that `text` starts with.
fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
}

fn push<'a>(segments: &mut Vec<Segment<'a>>, segment: Segment<'a>) {
    // Rust writes the arguments of a function as `name::<T>`.
    let is_turbofish = segment.name.is_empty() && !segment.arguments.starts_with("<impl ");
    match segments.last_mut() {
        Some(owner) if is_turbofish && !owner.name.is_empty() => owner.arguments = segment.arguments,
        _ => segments.push(segment),
    }
}

/// Only a template function's name starts with its return type; other blanks are part of the name.
fn is_return_type(before: &str, after: &str) -> bool {
    let is_thunk = before.ends_with("thunk to") || before.ends_with("thunk") || before.ends_with("virtual");
    !is_thunk && !before.ends_with(':') && (after.contains(">(") || after.contains("> ("))
}

fn is_qualifiers(text: &str) -> bool {
    text.split(' ')
        .all(|word| matches!(word, "" | "const" | "volatile" | "&" | "&&" | "noexcept"))
}

/// Whether the angle bracket at `open` starts a name, as in Python's `f.<locals>.<genexpr>` and Java's `<init>`.
fn is_placeholder(name: &str, open: usize) -> bool {
    let (before, rest) = name.split_at(open);
    let is_first_of_several = || before.is_empty() && rest.contains(">.") && !rest.contains("::");
    before.ends_with('.')
        || rest.starts_with("<init>")
        || rest.starts_with("<clinit>")
        || is_first_of_several()
}

/// C++'s operators, each before those that it starts with.
const OPERATORS: [&str; 39] = [
    "<=>", "<<=", ">>=", "->*", "()", "[]", "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<", ">", "=", "!", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", ",",
];

/// Where an operator's name ends: its symbols are no brackets.
fn operator_end(name: &str, start: usize) -> usize {
    let end = start + "operator".len();
    let rest = &name[end..];
    if rest.starts_with(' ') {
        // This is `new`, `delete`, or a conversion to a type, which may have template arguments.
        let parameters = rest.find('(').unwrap_or(rest.len());
        let arguments = rest[..parameters].find('<');
        let arguments = arguments.filter(|&open| closing(rest.as_bytes(), open) == Some(parameters));
        return end + arguments.unwrap_or(parameters);
    }
    // In `operator<<T>`, the second bracket opens the template arguments.
    let is_whole = |symbols: &&str| {
        let after = rest.strip_prefix(symbols);
        after.is_some_and(|after| after.is_empty() || after.starts_with(['(', '<', ' ', '[', ':']))
    };
    let symbols = OPERATORS.into_iter().find(is_whole).map_or(0, str::len);
    end + symbols + usize::from(symbols > 0 && rest[symbols..].starts_with(" <"))
}

/// The index after the bracket that closes the one at `open`.
fn closing(bytes: &[u8], open: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (at, &byte) in bytes.iter().enumerate().skip(open) {
        match byte {
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' if bytes[at - 1] == b'-' => {}
            b'>' | b')' | b']' | b'}' => {
                depth -= 1;
                if depth == 0 {
                    return Some(at + 1);
                }
            }
            _ => {}
        }
    }
    None
}

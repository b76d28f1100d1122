//! Splits a C++ or Rust name into scopes, template arguments and parameters.
//!
//! Profiles hold names from every language, and cut ones. What does not parse is one part.

use super::stable::split_suffix;

/// A function's name taken apart. Every part is a slice of the whole name.
pub struct Parts<'a> {
    /// The names between the `::`, outermost first. There is at least one, and the last is the function's
    /// own.
    pub segments: Vec<Segment<'a>>,
    /// The parameter list from its opening parenthesis on, qualifiers included; empty if there is none.
    pub parameters: &'a str,
    /// What the compiler appended: `.isra.0`, ` (.cold)`.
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
        let (name, suffix) = split_suffix(whole);
        let is_plain = memchr::memchr2(b'<', b'(', name.as_bytes()).is_none() && !name.contains("::");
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

/// One name for all instances of a template; `None` if `name` is no template's.
pub fn without_template_arguments(name: &str) -> Option<String> {
    let parts = Parts::of(name);
    let is_template = parts.segments.iter().any(|segment| !segment.arguments.is_empty());
    is_template.then(|| {
        parts
            .segments
            .iter()
            .map(Segment::folded)
            .collect::<Vec<_>>()
            .join("::")
    })
}

impl Segment<'_> {
    /// The segment's short form, in which template arguments are `<…>`.
    pub fn folded(&self) -> String {
        let mut text = String::new();
        self.fold_into(&mut text);
        text
    }

    /// Appends the short form that [`Self::folded`] gives to `text`.
    pub fn fold_into(&self, text: &mut String) {
        if self.name.is_empty() {
            // Rust's `<Type as Trait>` is known by its type.
            let inner = &self.arguments[1.min(self.arguments.len())..self.arguments.len().saturating_sub(1)];
            let inner = inner
                .rsplit_once(" for ")
                .filter(|_| inner.starts_with("impl"))
                .map_or(inner, |(_, of)| of);
            let end = [inner.find('<'), inner.find(" as ")]
                .into_iter()
                .flatten()
                .min()
                .unwrap_or(inner.len());
            text.push_str(&inner[..end]);
            text.push_str(if inner[end..].starts_with('<') {
                "<…>"
            } else {
                ""
            });
            return;
        }
        match self.name {
            "(anonymous namespace)" => text.push_str("(anon)"),
            lambda if lambda.starts_with("{lambda(") => {
                text.push_str("{lambda");
                text.push_str(lambda.rfind(')').map_or("}", |end| &lambda[end + 1..]));
            }
            name => text.push_str(name),
        }
        text.push_str(if self.arguments.is_empty() { "" } else { "<…>" });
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
            _ => at += 1,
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

fn push<'a>(segments: &mut Vec<Segment<'a>>, segment: Segment<'a>) {
    // Rust writes the arguments of a function as `name::<T>`.
    let is_turbofish = segment.name.is_empty() && !segment.arguments.starts_with("<impl");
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

/// Where an operator's name ends: its symbols are no brackets.
fn operator_end(name: &str, start: usize) -> usize {
    let end = start + "operator".len();
    let rest = &name[end..];
    let length = if rest.starts_with("()") || rest.starts_with("[]") {
        2
    } else if rest.starts_with(' ') {
        rest.find('(').unwrap_or(rest.len())
    } else {
        let symbols = rest
            .find(|symbol| !"<>=!+-*/%&|^~,".contains(symbol))
            .unwrap_or(rest.len());
        symbols + usize::from(symbols > 0 && rest[symbols..].starts_with(" <"))
    };
    end + length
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

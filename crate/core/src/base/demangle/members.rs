//! Reads GCC's older mangling of `Type::member` in an expression, which cpp_demangle does not know.
//!
//! The standard library's `enable_if<...>::type` is full of it. GCC writes `sr`, a type and a name, which is how
//! a cast is written after `cc`. So such a name is demangled as if it had casts, which are then spelled as scopes.

const CAST: &str = "const_cast<";

/// What an open bracket is part of.
enum Open {
    /// The type of a cast.
    Scope,
    /// What a cast is of.
    Member,
    Other,
}

/// `name` demangled, where `demangle` has failed on it as it is.
pub fn demangle_with_members(name: &str, demangle: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut with_casts = name.to_owned();
    for at in marks(name, "sr") {
        with_casts.replace_range(at..at + 2, "cc");
    }
    let text = (with_casts != name).then(|| demangle(&with_casts))??;
    // The letters may have been part of an identifier, which must not come out changed.
    let is_intact = marks(&text, "cc").next().is_none();
    is_intact.then(|| casts_as_scopes(&text))?
}

/// Where `text` has `mark` before the start of a mangled class.
fn marks(text: &str, mark: &'static str) -> impl Iterator<Item = usize> {
    let starts_class = |first: char| matches!(first, 'S' | 'N' | '1'..='9');
    let found = text.match_indices(mark).map(|(at, _)| at);
    found.filter(move |at| text[at + mark.len()..].starts_with(starts_class))
}

/// `text` with each `const_cast<Type>(member)` as `Type::member`.
fn casts_as_scopes(text: &str) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    let mut open = Vec::new();
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(CAST) {
            open.push(Open::Scope);
            rest = after;
            continue;
        }
        rest = &rest[letter.len_utf8()..];
        match letter {
            '<' | '(' => open.push(Open::Other),
            '>' | ')' => match open.pop() {
                Some(Open::Scope) => {
                    rest = rest.strip_prefix('(')?;
                    plain.truncate(plain.trim_end().len());
                    plain.push_str("::");
                    open.push(Open::Member);
                    continue;
                }
                Some(Open::Member) => continue,
                Some(Open::Other) | None => {}
            },
            _ => {}
        }
        plain.push(letter);
    }
    open.iter().all(|it| matches!(it, Open::Other)).then_some(plain)
}

//! Regular expressions as Perl and Python read them, which is what users of Valgrind's scripts type.

use fancy_regex::{Captures, CompileError, Error, Expr, Regex, RegexBuilder};

use crate::base::limits;
use crate::base::problem::{Problem, Result, excerpt};

/// A compiled regular expression in Perl's syntax, with limits on its size and on its work.
#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    /// The expression as it was typed, cut to a length for messages.
    quoted: String,
    required_texts: Vec<String>,
}

impl Pattern {
    /// Compiles `perl_regex`. A refusal quotes it, and says whether it is malformed or too costly.
    pub fn new(perl_regex: &str, ignore_case: bool) -> Result<Self> {
        let quoted = excerpt(perl_regex);
        if perl_regex.len() > limits::PATTERN_BYTES {
            return Err(too_costly(&quoted, limits::PATTERN_BYTES >> 10, "KiB of text"));
        }
        let translated = translate(perl_regex);
        let tree = Expr::parse_tree(&translated).ok();
        // The library unrolls `\g<1>` and `(?P>name)`, to an exponential size.
        if tree.as_ref().is_some_and(|tree| tree.contains_subroutines) {
            let what = format!(
                "cannot read the pattern `{quoted}`: it calls a group, which has no bound on its cost"
            );
            return Err(Problem::new(what).remedy("Write out what the group matches."));
        }
        // The library multiplies counts with no check for overflow.
        let length = tree.as_ref().map_or(0, |tree| spelled_length(&tree.expr, &mut 0));
        if length > limits::COMPILED_PATTERN_BYTES {
            return Err(too_large(&quoted));
        }
        let built = RegexBuilder::new(&translated)
            .case_insensitive(ignore_case)
            .backtrack_limit(limits::PATTERN_BACKTRACKS)
            .delegate_size_limit(limits::COMPILED_PATTERN_BYTES)
            .build();
        let exact_tree = tree.filter(|_| !ignore_case);
        let required_texts = exact_tree.map_or(Vec::new(), |tree| plain_stretches(&tree.expr));
        match built {
            Ok(regex) => Ok(Self {
                regex,
                quoted,
                required_texts,
            }),
            Err(error) => Err(explain(&quoted, &error)),
        }
    }

    /// Whether the pattern matches anywhere in `text`. Too much backtracking is an error.
    pub fn is_match(&self, text: &str) -> Result<bool> {
        self.regex
            .is_match(text)
            .map_err(|error| explain(&self.quoted, &error))
    }

    /// Pieces of plain text that every match holds. There may be more than are listed.
    pub(crate) fn required_texts(&self) -> &[String] {
        &self.required_texts
    }

    /// The first match that begins at `start` or later. It can look behind `start`.
    pub(crate) fn captures_from<'t>(&self, text: &'t str, start: usize) -> Result<Option<Captures<'t, str>>> {
        self.regex
            .captures_from_pos(text, start)
            .map_err(|error| explain(&self.quoted, &error))
    }

    /// A pattern that matches `text` and gives none of its characters a meaning.
    pub fn escape(text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                '\n' => escaped.push_str("\\n"),
                _ if r"\/.^$*+?()[]{}|".contains(character) => escaped.extend(['\\', character]),
                _ => escaped.push(character),
            }
        }
        escaped
    }
}

/// The stretches of plain characters in `expression` that are neither optional, repeated nor one of several.
fn plain_stretches(expression: &Expr) -> Vec<String> {
    let mut stretches = vec![String::new()];
    let mut waiting = vec![expression];
    while let Some(part) = waiting.pop() {
        match (part, stretches.last_mut()) {
            (Expr::Literal { val, casei: false }, Some(stretch)) => stretch.push_str(val),
            (Expr::Concat(parts), _) => waiting.extend(parts.iter().rev()),
            (Expr::Group(inner), _) => waiting.push(inner),
            _ => stretches.push(String::new()),
        }
    }
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

/// At least the length of `expression` with its counts and back-references written out. `longest_group` is the length
/// of the longest group so far, which is the most that a back-reference can stand for.
fn spelled_length(expression: &Expr, longest_group: &mut usize) -> usize {
    let parts = expression
        .children_iter()
        .map(|part| spelled_length(part, longest_group));
    let inside = parts.fold(0, usize::saturating_add).max(1);
    match expression {
        Expr::Literal { val, .. } => val.len(),
        Expr::Repeat { lo, .. } => inside.saturating_mul(*lo).max(inside),
        Expr::Backref { .. } => inside.max(*longest_group),
        Expr::Group(_) => {
            *longest_group = inside.max(*longest_group);
            inside
        }
        _ => inside,
    }
}

fn too_large(quoted: &str) -> Problem {
    too_costly(quoted, limits::COMPILED_PATTERN_BYTES >> 20, "MiB once compiled")
}

fn too_costly(quoted: &str, limit: usize, unit: &str) -> Problem {
    limits::exceeded(&format!("the cost of the pattern `{quoted}`"), limit, unit)
        .remedy("Simplify it: large counts and repeats inside repeats cost the most.")
}

fn explain(quoted: &str, error: &Error) -> Problem {
    let cause = match error {
        Error::RuntimeError(_) => {
            return too_costly(
                quoted,
                limits::PATTERN_BACKTRACKS,
                "backtracking steps for one name",
            );
        }
        Error::ParseError(_, cause) => cause.to_string(),
        Error::CompileError(cause) => match &**cause {
            CompileError::PatternTooComplex => return too_large(quoted),
            CompileError::InnerError(inner) if inner.size_limit().is_some() => return too_large(quoted),
            // The lines before the last draw the translated pattern, which the user has never seen.
            CompileError::InnerError(inner) => {
                let text = inner
                    .syntax_error()
                    .map_or_else(|| inner.to_string(), ToString::to_string);
                text.lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .to_owned()
            }
            other => other.to_string(),
        },
        other => other.to_string(),
    };
    Problem::new(format!(
        "cannot read the pattern `{quoted}`: {}",
        cause.to_lowercase()
    ))
    .remedy("It is a regular expression: put a backslash before a character that should match itself.")
}

/// Spells out as plain characters whatever only Rust's syntax gives a meaning.
fn translate(perl: &str) -> String {
    let mut rust = String::with_capacity(perl.len());
    let mut rest = perl;
    while let Some(character) = take(&mut rest) {
        match character {
            '\\' => _ = translate_escape(&mut rest, &mut rust),
            '[' => translate_class(&mut rest, &mut rust),
            '{' => match count(rest).filter(|_| !rust.is_empty()) {
                Some(count) => {
                    rust.extend([if count.starts_with(',') { "{0" } else { "{" }, count, "}"]);
                    rest = &rest[count.len() + 1..];
                }
                None => push_plain('{', &mut rust),
            },
            '}' => push_plain('}', &mut rust),
            _ => rust.push(character),
        }
    }
    rust
}

/// The `3`, `3,`, `3,5` or `,5` that follows a `{`.
fn count(rest: &str) -> Option<&str> {
    let (count, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != ',')?);
    let commas = count.matches(',').count();
    (after.starts_with('}') && commas <= 1 && count.len() > commas).then_some(count)
}

/// Translates what follows a backslash, and says whether it stands for a set of characters.
fn translate_escape(rest: &mut &str, rust: &mut String) -> bool {
    let Some(character) = take(rest) else {
        rust.push('\\');
        return false;
    };
    match (
        character,
        rest.strip_prefix('{').and_then(|inside| inside.split_once('}')),
    ) {
        ('Q', _) => {
            let (quoted, after) = rest.split_once("\\E").unwrap_or((rest, ""));
            for character in quoted.chars() {
                push_plain(character, rust);
            }
            *rest = after;
        }
        ('g' | 'k', Some((group, after))) => {
            rust.extend(["\\k<", group, ">"]);
            *rest = after;
        }
        ('p' | 'P' | 'x', Some((inside, after))) => {
            rust.push_str(&format!("\\{character}{{{inside}}}"));
            *rest = after;
        }
        ('g', _) if rest.starts_with(|next: char| next.is_ascii_digit()) => rust.push('\\'),
        ('h', _) => rust.push_str("[ \\t]"),
        ('H', _) => rust.push_str("[^ \\t]"),
        _ if character.is_ascii_alphanumeric() => rust.extend(['\\', character]),
        _ => push_plain(character, rust),
    }
    "dDhHpPsSwW".contains(character)
}

/// Rust nests classes and reads `&&`, `--` and `~~` in them as operators; Perl does neither.
fn translate_class(rest: &mut &str, rust: &mut String) {
    rust.push('[');
    if let Some(after) = rest.strip_prefix('^') {
        rust.push('^');
        *rest = after;
    }
    let empty = rust.len();
    let mut can_start_range = false;
    let mut in_range = false;
    while let Some(character) = take(rest) {
        let mut is_set = false;
        match (character, named_class(rest)) {
            (']', _) if rust.len() > empty => return rust.push(']'),
            ('-', _) if can_start_range && !starts_with_set_or_end(rest) => {
                rust.push('-');
                can_start_range = false;
                in_range = true;
                continue;
            }
            ('[', Some(name)) => {
                rust.extend(["[", name]);
                *rest = &rest[name.len()..];
                is_set = true;
            }
            ('\\', _) => is_set = translate_escape(rest, rust),
            _ => push_plain(character, rust),
        }
        can_start_range = !is_set && !in_range;
        in_range = false;
    }
}

/// The `:alpha:]` that follows a `[`.
fn named_class(rest: &str) -> Option<&str> {
    let after = rest
        .strip_prefix(':')?
        .trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '^');
    let length = rest.len() - after.strip_prefix(":]")?.len();
    (length > 3).then(|| &rest[..length])
}

fn starts_with_set_or_end(rest: &str) -> bool {
    matches!(
        rest.as_bytes(),
        [b']', ..] | [b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W', ..]
    )
}

fn push_plain(character: char, rust: &mut String) {
    if character.is_ascii() && !character.is_ascii_alphanumeric() {
        rust.push_str(&format!("\\x{:02x}", character as u8));
    } else {
        rust.push(character);
    }
}

/// Takes the first character off `text`.
pub(crate) fn take(text: &mut &str) -> Option<char> {
    let mut characters = text.chars();
    let first = characters.next();
    *text = characters.as_str();
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_mean_in_perl() {
        for (case, pattern, matching, other) in [
            (
                "escaped angle brackets are plain",
                r"\<int\>",
                "vector<int>",
                "an int here",
            ),
            (
                "a brace that starts no count is plain",
                "::{{closure}}$",
                "main::{{closure}}",
                "main::closure",
            ),
            ("a count is a count", "^a{2,3}b{,1}$", "aab", "ab"),
            (
                "a bracket in a class is plain",
                "operator[[+][]=]",
                "operator[]",
                "operator()",
            ),
            ("a class has no operators", "^[a&&b~~]+$", "a&b~", "c"),
            ("a dash beside a set is plain", r"^[\w-.]+$", "a-b.c", "a,b"),
            ("ranges and named classes work", "^[a-c[:digit:]-]+$", "b7-", "d"),
            ("look-behind works", "(?<=<)float", "pair<float>", "float"),
            (
                "back-references work",
                r"(\w+), \1\b, \g{1}",
                "a, a, a",
                "a, b, a",
            ),
            (
                "what only looks like a call is plain",
                r"(?-i)\\g[(?1]",
                r"\g?",
                "g1",
            ),
            ("quoted text is plain", r"\Qf(*)\E$", "f(*)", "f"),
        ] {
            let pattern = Pattern::new(pattern, false).unwrap();
            assert_eq!(
                (pattern.is_match(matching), pattern.is_match(other)),
                (Ok(true), Ok(false)),
                "{case}"
            );
        }
        assert_eq!(Pattern::new("^lex", true).unwrap().is_match("LEXER"), Ok(true));
    }

    #[test]
    fn a_refusal_quotes_the_pattern_and_gives_the_cause() {
        for (pattern, expected) in [
            ("(open", "cannot read the pattern `(open`: opening parenthesis"),
            (
                "[z-a]",
                "cannot read the pattern `[z-a]`: invalid character class range",
            ),
            (r"(a\g<1>b|c\g<1>d|e\g<1>)", "it calls a group"),
            ("(?<n>a(?P>n)b|c(?P>n)d|e)", "it calls a group"),
            ("((a{999}){999}){999}", "the limit is 16 MiB once compiled"),
            (r"(\w{999}){999}", "the limit is 16 MiB once compiled"),
            (
                r"(a)\1b{18446744073709551615}c",
                "the limit is 16 MiB once compiled",
            ),
            (
                "(?=a)(a{4294967296}){4294967296}",
                "the limit is 16 MiB once compiled",
            ),
            (
                r"(a{9999})(\1{9999})(\2{9999})(\3{9999})(\4{9999})",
                "the limit is 16 MiB once compiled",
            ),
            (
                &"a".repeat(limits::PATTERN_BYTES + 1),
                "the limit is 128 KiB of text",
            ),
            (r"^(a|a|aa)+\1(?=b)", "the limit is 1000000 backtracking steps"),
        ] {
            let error = Pattern::new(pattern, false).and_then(|pattern| pattern.is_match(&"a".repeat(60)));
            let error = error.unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}

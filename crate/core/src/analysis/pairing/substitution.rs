//! `s/PATTERN/REPLACEMENT/FLAGS`, in the dialects of both generations of cg_diff: Perl's and Python's.

use std::borrow::Cow;

use fancy_regex::Captures;

use crate::base::limits;
use crate::base::pattern::{Pattern, take};
use crate::base::problem::{Problem, Result, excerpt};

/// One compiled rule: what it looks for, and what it puts in that place.
#[derive(Clone, Debug)]
pub struct Substitution {
    pattern: Pattern,
    replacement: Vec<Piece>,
    every_match: bool,
}

#[derive(Clone, Debug)]
enum Piece {
    Plain(char),
    Group(usize),
    NamedGroup(String),
}

impl Substitution {
    /// Compiles `expression`. A refusal quotes it.
    pub fn parse(expression: &str) -> Result<Self> {
        Self::parse_trimmed(expression.trim()).map_err(|mut problem| {
            problem.0.what = format!("cannot use `{}`: {}", excerpt(expression), problem.0.what);
            problem.0.remedy.get_or_insert_with(|| {
                "A rule is s/PATTERN/REPLACEMENT/, then g for every match or i to ignore case.".into()
            });
            problem
        })
    }

    fn parse_trimmed(expression: &str) -> Result<Self> {
        let mut rest = expression.strip_prefix('s').unwrap_or_default();
        let opening = take_delimiter(&mut rest).ok_or_else(|| Problem::new("it does not start with s/"))?;
        let pattern = take_part(&mut rest, opening)?;
        let (pattern, opening) = if closing(opening) == opening {
            // Perl drops these backslashes before it reads the pattern, so `s|a\|b||` has alternatives.
            (
                pattern.replace(&format!("\\{opening}"), &opening.to_string()),
                Some(opening),
            )
        } else {
            (pattern.to_owned(), take_delimiter(&mut rest))
        };
        let replacement = take_part(
            &mut rest,
            opening.ok_or_else(|| Problem::new("it has no replacement"))?,
        )?;

        let flags = rest.trim_end_matches(';');
        let mut modes = String::new();
        for flag in flags.chars() {
            match flag {
                'g' | 'i' | 'o' => {}
                'm' | 's' | 'x' => modes.extend(['(', '?', flag, ')']),
                'e' => return Err(Problem::new("the flag e would run the replacement as code")),
                _ => return Err(Problem::new(format!("`{flag}` is not a flag"))),
            }
        }
        Ok(Self {
            pattern: Pattern::new(&(modes + &pattern), flags.contains('i'))?,
            replacement: parse_replacement(replacement)?,
            every_match: flags.contains('g'),
        })
    }

    /// The text of a rule that renames `from`, and no other name, to `to`.
    pub fn exact(from: &str, to: &str) -> String {
        let to = to
            .replace('\\', r"\\")
            .replace('/', r"\/")
            .replace('$', r"\$")
            .replace('\n', r"\n");
        format!("s/^{}$/{to}/", Pattern::escape(from))
    }

    /// Pieces of plain text that every name holds which the rule changes.
    pub fn required_texts(&self) -> &[String] {
        self.pattern.required_texts()
    }

    /// `name` after the substitution; it is borrowed if nothing matched.
    pub fn apply<'a>(&self, name: &'a str) -> Result<Cow<'a, str>> {
        let mut renamed = None::<String>;
        let mut copied = 0;
        let mut next = Some(0);
        while let Some(start) = next
            && let Some(groups) = self.pattern.captures_from(name, start)?
            && let Some(found) = groups.get(0)
        {
            let renamed = renamed.get_or_insert_default();
            renamed.push_str(name.get(copied..found.start()).unwrap_or_default());
            self.expand(&groups, renamed)?;
            copied = found.end();
            // As in Perl, an empty match may follow a longer one, but not another at the same place.
            next = match (self.every_match, found.range().is_empty()) {
                (false, _) => None,
                (true, false) => Some(copied),
                (true, true) => name[copied..]
                    .chars()
                    .next()
                    .map(|skipped| copied + skipped.len_utf8()),
            };
        }
        Ok(renamed.map_or(name.into(), |renamed| (renamed + &name[copied..]).into()))
    }

    fn expand(&self, groups: &Captures<str>, renamed: &mut String) -> Result<()> {
        for piece in &self.replacement {
            match piece {
                Piece::Plain(character) => renamed.push(*character),
                // The library would overflow on a huge number.
                Piece::Group(number) if *number >= groups.len() => {}
                Piece::Group(number) => renamed.extend(groups.get(*number).map(|group| group.as_str())),
                Piece::NamedGroup(name) => renamed.extend(groups.name(name).map(|group| group.as_str())),
            }
            if renamed.len() > limits::NAME_BYTES {
                return Err(limits::exceeded(
                    "a name that a rule makes",
                    limits::NAME_BYTES >> 20,
                    "MiB",
                ));
            }
        }
        Ok(())
    }
}

fn take_delimiter(rest: &mut &str) -> Option<char> {
    *rest = rest.trim_start();
    take(rest).filter(|&delimiter| delimiter.is_ascii_punctuation() && !matches!(delimiter, '\\' | '_'))
}

fn closing(opening: char) -> char {
    match opening {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        same => same,
    }
}

/// The text up to the delimiter that closes `opening`. An escaped delimiter keeps its backslash.
fn take_part<'a>(rest: &mut &'a str, opening: char) -> Result<&'a str> {
    let whole = *rest;
    let closing = closing(opening);
    let mut depth = 0usize;
    while let Some(character) = take(rest) {
        match character {
            '\\' => _ = take(rest),
            _ if character == closing && depth == 0 => return Ok(&whole[..whole.len() - rest.len() - 1]),
            _ if character == closing => depth -= 1,
            _ if character == opening => depth += 1,
            _ => {}
        }
    }
    Err(Problem::new(format!("a closing `{closing}` is missing")))
}

fn parse_replacement(mut rest: &str) -> Result<Vec<Piece>> {
    const BRACKETED: [(&str, char); 3] = [("${", '}'), ("$+{", '}'), ("\\g<", '>')];
    let group = |name: &str| {
        name.parse()
            .map_or_else(|_| Piece::NamedGroup(name.into()), Piece::Group)
    };
    let mut pieces = Vec::new();
    loop {
        let bracketed = BRACKETED
            .iter()
            .find_map(|&(start, end)| rest.strip_prefix(start)?.split_once(end));
        if let Some((name, after)) = bracketed {
            pieces.push(group(name));
            rest = after;
            continue;
        }
        let Some(character) = take(&mut rest) else {
            return Ok(pieces);
        };
        pieces.push(match (character, rest.chars().next()) {
            ('$' | '\\', Some('1'..='9')) => {
                let after = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
                let number = &rest[..rest.len() - after.len()];
                rest = after;
                group(number)
            }
            ('$', Some('&')) => {
                take(&mut rest);
                Piece::Group(0)
            }
            ('\\', _) => Piece::Plain(unescape(take(&mut rest).unwrap_or('\\'))?),
            _ => Piece::Plain(character),
        });
    }
}

fn unescape(character: char) -> Result<char> {
    match character {
        'n' => Ok('\n'),
        't' => Ok('\t'),
        _ if character.is_ascii_alphanumeric() => Err(Problem::new(format!(
            "`\\{character}` is not supported in a replacement"
        ))),
        _ => Ok(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(expression: &str, name: &str) -> String {
        Substitution::parse(expression)
            .unwrap()
            .apply(name)
            .unwrap()
            .into_owned()
    }

    #[test]
    fn rules_rename_as_perl_and_python_do() {
        for (case, expression, name, expected) in [
            ("only the first match changes", r"s/\d+/N/", "a1b22", "aNb22"),
            (
                "g changes every match, i ignores case",
                "s/lex/x/gi",
                "Lex_LEX",
                "x_x",
            ),
            (
                "an escaped delimiter is plain in both halves",
                r"s/\/v\d\//\//",
                "/v1/a.c",
                "/a.c",
            ),
            ("any punctuation delimits", "s#/tmp/##", "/tmp/a.c", "a.c"),
            (
                "an escaped bar delimiter separates alternatives",
                r"s|a\|b|X|",
                "a|b",
                "X|b",
            ),
            ("brackets nest", "s{a{3}} {b}", "aaaa", "ba"),
            ("a letter ends a group's number", r"s/(v)\d/$1N\1N/", "v1", "vNvN"),
            (
                "brackets end it before a digit",
                r"s/(v)\d/${1}0\g<1>0/",
                "v1",
                "v0v0",
            ),
            ("groups have names", r"s/(?P<x>a)b/\g<x>$+{x}/", "ab", "aa"),
            (
                "the whole match is $&",
                "s/take$/[$&]/",
                "heap_take",
                "heap_[take]",
            ),
            (
                "a group that did not match is empty",
                "s/(a)|(b)/<$1$2$3>/g",
                "ab",
                "<a><b>",
            ),
            (
                "an empty match may follow a longer one",
                "s/x*/-/g",
                "äxb",
                "-ä--b-",
            ),
            ("the start is the name's own", "s/^a//g", "aaa", "aa"),
        ] {
            assert_eq!(apply(expression, name), expected, "{case}");
        }
    }

    #[test]
    fn a_refusal_quotes_the_rule() {
        for (expression, cause) in [
            ("version[0-9]", "it does not start with s/"),
            ("s/unfinished/x", "a closing `/` is missing"),
            ("s{a}", "it has no replacement"),
            ("s/a/1+1/e", "the flag e would run"),
            ("s/a/b/c/", "`c` is not a flag"),
            ("s/(a/b/", "cannot read the pattern"),
            (r"s/(a)/\U$1/", r"`\U` is not supported"),
        ] {
            let error = Substitution::parse(expression).unwrap_err().to_string();
            assert!(
                error.starts_with(&format!("cannot use `{expression}`: {cause}")),
                "{error}"
            );
        }
    }

    #[test]
    fn an_exact_rule_renames_one_name() {
        let from = "operator/(a[1]*, {b})\\\n$";
        let to = "$1 \\1 a/b\n";
        let rule = Substitution::exact(from, to);
        assert_eq!(apply(&rule, from), to);
        assert_eq!(apply(&rule, &format!("x{from}")), format!("x{from}"));
    }

    #[test]
    fn a_group_that_does_not_exist_is_empty_whatever_its_number() {
        let rule = Substitution::parse(r"s/(?>a)/\18446744073709551615/").unwrap();
        assert_eq!(rule.apply("ab").unwrap(), "b");
    }
}

//! Names that spell a place in the source too, so that each line of a function has a name of its own.

/// The parts of a name such as `parse (a.py:3)` or `/app/a.py:parse:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedName<'a> {
    /// The name of the function alone.
    pub function: &'a str,
    /// The source file, as the name has it.
    pub file: &'a str,
    /// The line, counted from 1, or 0 where the profiler knew none.
    pub line: u32,
}

impl<'a> PlacedName<'a> {
    /// Takes `name` apart, or gives `None` if it spells no place.
    pub fn parse(name: &'a str) -> Option<Self> {
        let in_brackets = name.strip_suffix(')');
        let (rest, line) = in_brackets.unwrap_or(name).rsplit_once(':')?;
        let line = line.parse().ok()?;
        let (function, file) = match in_brackets {
            Some(_) => split_at_open_bracket(rest).filter(|(_, file)| is_file(file))?,
            // Nothing but the file's looks tells this form from any other name with colons.
            None => {
                split_after_file(rest).filter(|(_, file)| is_python_file(file) || file.starts_with('/'))?
            }
        };
        (!function.is_empty()).then_some(Self { function, file, line })
    }
}

/// Splits `FUNCTION (FILE`. Either part may hold pairs of brackets.
fn split_at_open_bracket(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev() {
        match byte {
            b')' => depth += 1,
            b'(' if depth > 0 => depth -= 1,
            b'(' => return Some((text[..at].strip_suffix(' ')?, &text[at + 1..])),
            _ => {}
        }
    }
    None
}

/// Splits `FILE:FUNCTION` into the function and the file. The file may have a drive, and the function `::`.
fn split_after_file(text: &str) -> Option<(&str, &str)> {
    let is_single = |&at: &usize| !text[..at].ends_with(':') && !text[at + 1..].starts_with(':');
    let at = text.rmatch_indices(':').map(|(at, _)| at).find(is_single)?;
    Some((&text[at + 1..], &text[..at]))
}

/// Whether `text` is more like a file than like a host, which has a number after its colon too.
fn is_file(text: &str) -> bool {
    let has_extension = text
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.starts_with(|first: char| first.is_ascii_alphabetic()));
    has_extension || text.contains(['/', '\\']) || is_python_file(text)
}

/// Whether `text` is a file as Python names one, which it does in angle brackets for code from no file.
fn is_python_file(text: &str) -> bool {
    [".py", ".pyw", ".pyx"]
        .iter()
        .any(|ending| text.ends_with(ending))
        || (text.starts_with('<') && text.ends_with('>'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_spell_its_place() {
        for (name, expected) in [
            ("f (a.py:3)", Some(("f", "a.py", 3))),
            (
                "<module> (<frozen site>:61)",
                Some(("<module>", "<frozen site>", 61)),
            ),
            (r"f (C:\Apps (x86)\a.py:3)", Some(("f", r"C:\Apps (x86)\a.py", 3))),
            ("F<void (int)>::f (a.cc:3)", Some(("F<void (int)>::f", "a.cc", 3))),
            ("/app/a.py:T.f:3", Some(("T.f", "/app/a.py", 3))),
            (r"C:\app\a.py:f:3", Some(("f", r"C:\app\a.py", 3))),
            ("/src/a.cc:T::f:3", Some(("T::f", "/src/a.cc", 3))),
            ("f (a.py)", None),
            ("thread (812)", None),
            ("serve (10.0.0.1:80)", None),
            ("(anonymous a.js:3)", None),
            ("kworker/u8:2:3", None),
            ("T0:812", None),
        ] {
            let parts = PlacedName::parse(name).map(|it| (it.function, it.file, it.line));
            assert_eq!(parts, expected, "{name}");
        }
    }
}

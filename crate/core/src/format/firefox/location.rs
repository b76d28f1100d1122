//! The string that describes a frame in the Gecko format.

use crate::base::bytes::hex;

/// What a frame's string says.
#[derive(Debug, PartialEq)]
pub enum Location<'a> {
    /// Code that has no name yet, by its address in memory.
    Address(u64),
    /// A function of a binary.
    Native {
        name: &'a str,
        module: &'a str,
        file: &'a str,
        line: u32,
    },
    /// A function of a script, or with no name its top level. The place is where it begins.
    Script {
        name: &'a str,
        url: &'a str,
        line: u32,
        column: u32,
    },
    /// What the program says that it is doing.
    Label,
}

impl<'a> Location<'a> {
    pub fn parse(text: &'a str) -> Self {
        let address = || address_in(text.as_bytes()).map(Self::Address);
        address()
            .or_else(|| Self::native(text))
            .or_else(|| Self::script(text))
            .unwrap_or(Self::Label)
    }

    /// `NAME (in MODULE)`, and then perhaps ` + N` or ` (FILE:LINE)`.
    fn native(text: &'a str) -> Option<Self> {
        let (name, rest) = text.rsplit_once(" (in ")?;
        let (module, rest) = rest.split_once(')')?;
        let (file, line) = match rest.strip_prefix(" (") {
            Some(place) => number_after(place.strip_suffix(')')?, ':')?,
            None if rest.is_empty() || number_after(rest, ' ')?.0 == " +" => ("", 0),
            None => return None,
        };
        Some(Self::Native {
            name,
            module,
            file,
            line,
        })
    }

    /// `NAME (URL:LINE:COLUMN)` or only the place, with or without its column, and then perhaps `[N]`.
    fn script(text: &'a str) -> Option<Self> {
        let numbered = text.strip_suffix(']').and_then(|text| number_after(text, '['));
        let text = numbered.map_or(text, |(text, _)| text);
        let (name, place) = match text.strip_suffix(')') {
            Some(text) => text.rsplit_once(" (")?,
            None => ("", text),
        };
        let (rest, last) = number_after(place, ':')?;
        let (url, line, column) =
            number_after(rest, ':').map_or((rest, last, 0), |(url, line)| (url, line, last));
        // A script that another has loaded is `LOADER -> SCRIPT`.
        let url = url.rsplit(" -> ").next().filter(|url| !url.is_empty())?;
        Some(Self::Script {
            name,
            url,
            line,
            column,
        })
    }
}

/// The number in a name that is only `0xHEX`.
pub fn address_in(name: &[u8]) -> Option<u64> {
    hex(name.strip_prefix(b"0x")?)
}

/// What comes before the last `mark`, and the number that follows it.
fn number_after(text: &str, mark: char) -> Option<(&str, u32)> {
    let (before, digits) = text.rsplit_once(mark)?;
    Some((before, digits.parse().ok().filter(|_| !digits.starts_with('+'))?))
}

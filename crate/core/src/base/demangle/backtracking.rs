//! Spots C++ names that would take the demangler exponential time.
//!
//! cpp_demangle parses some constructs a second time when the first reading fails, and has no limit
//! on work. Thirty of them inside one another fit in 150 bytes and never finish. Real names nest few.

const MOST_NESTED: u32 = 10;

/// Whether `name` nests too many constructs that may be read twice. This is a scan and not a parse: it
/// knows only enough of the grammar to pair each `E` with what it closes.
pub fn is_excessive(name: &str) -> bool {
    // What is open, each with the nesting outside it.
    let (mut open, mut nested, mut rest) = (Vec::<(u8, u32)>::new(), 0, name.as_bytes());
    let run = |text: &[u8], is_part: fn(&u8) -> bool| text.iter().take_while(|byte| is_part(byte)).count();
    while nested <= MOST_NESTED {
        let inside = open.last().map_or(0, |&(opener, _)| opener);
        let in_arguments = !matches!(inside, 0 | b'N' | b'Z');
        let digits = run(rest, u8::is_ascii_digit);
        // How many bytes to pass, whether they open something, and whether that may be read twice.
        let (length, opens, is_retried) = match rest {
            [] => return false,
            [b'E', after @ ..] => {
                nested = open.pop().map_or(nested, |(_, outside)| outside);
                let lambda_number = if inside == b'U' { run(after, u8::is_ascii_digit) } else { 0 };
                (1 + lambda_number, false, false)
            }
            _ if digits > 0 && inside == b'L' && rest.get(digits) == Some(&b'E') => (digits, false, false),
            _ if digits > 0 => {
                let identifier = str::from_utf8(&rest[..digits]).ok().and_then(|digits| digits.parse().ok());
                (digits.saturating_add(identifier.unwrap_or(usize::MAX)), false, false)
            }
            [b'S' | b'T' | b'A', after @ ..] => {
                let index = run(after, |byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
                match &after[index..] {
                    [b'_', b'I', ..] => (index + 3, true, inside != b'N'),
                    [b'_', ..] => (index + 2, false, false),
                    _ => (2, false, false),
                }
            }
            [b'C', b'I', ..] => (3, false, true),
            [b'c', b'v', ..] => (2, false, true),
            [b'C' | b'D', b'0'..=b'9', ..] => (2, false, false),
            [b'U', b'l', ..] | [b'D', b'T' | b't', ..] => (2, true, true),
            [b'c' | b'i' | b't', b'l', ..] | [b'n', b'w' | b'a', ..]
                if matches!(inside, b'X' | b'D' | b'c' | b'i' | b't' | b'n') =>
            {
                (2, true, false)
            }
            // Elsewhere an `L` marks internal linkage.
            [b'L', ..] => (1, in_arguments, in_arguments),
            [b'I' | b'J' | b'N' | b'F' | b'X', ..] => (1, true, false),
            [b'_', b'Z', ..] => (2, false, false),
            [b'Z', ..] => (1, true, false),
            _ => (1, false, false),
        };
        if opens {
            open.push((rest[0], nested));
        }
        nested += u32::from(is_retried);
        rest = rest.get(length..).unwrap_or_default();
    }
    true
}

//! Spots C++ names that would take the demangler exponential time.
//!
//! cpp_demangle parses some constructs a second time when the first reading fails, and has no limit
//! on work. Thirty of them inside one another fit in 150 bytes and never finish. Real names nest few.

const MOST_NESTED: u32 = 10;

/// The next few bytes of a mangled name.
struct Token {
    length: usize,
    /// Whether the token starts a construct that an `E` ends.
    opens: bool,
    /// Whether the demangler may read what follows twice.
    is_retried: bool,
}

impl Token {
    fn plain(length: usize) -> Self {
        Self {
            length,
            opens: false,
            is_retried: false,
        }
    }
}

/// A construct whose `E` is still to come.
struct Open {
    /// The first letter of the token that opened it.
    letter: u8,
    /// How many constructs that may be read twice lie around it.
    nested_outside: u32,
}

/// Whether `name` nests too many constructs that may be read twice. This is a scan and not a parse: it
/// knows only enough of the grammar to pair each `E` with what it closes.
pub fn is_excessive(name: &str) -> bool {
    let mut open = Vec::<Open>::new();
    let mut nested = 0;
    let mut rest = name.as_bytes();

    while nested <= MOST_NESTED {
        let inside = open.last().map_or(0, |open| open.letter);
        let in_arguments = !matches!(inside, 0 | b'N' | b'Z');
        let digits = run_length(rest, u8::is_ascii_digit);
        let token = match rest {
            [] => return false,
            [b'E', after @ ..] => {
                nested = open.pop().map_or(nested, |closed| closed.nested_outside);
                let lambda_number = if inside == b'U' {
                    run_length(after, u8::is_ascii_digit)
                } else {
                    0
                };
                Token::plain(1 + lambda_number)
            }
            _ if digits > 0 && inside == b'L' && rest.get(digits) == Some(&b'E') => Token::plain(digits),
            _ if digits > 0 => {
                let identifier = str::from_utf8(&rest[..digits])
                    .ok()
                    .and_then(|digits| digits.parse().ok());
                Token::plain(digits.saturating_add(identifier.unwrap_or(usize::MAX)))
            }
            [b'S' | b'T' | b'A', after @ ..] => {
                let index = run_length(after, |byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
                match &after[index..] {
                    [b'_', b'I', ..] => Token {
                        length: index + 3,
                        opens: true,
                        is_retried: inside != b'N',
                    },
                    [b'_', ..] => Token::plain(index + 2),
                    _ => Token::plain(2),
                }
            }
            [b'C', b'I', ..] => Token {
                length: 3,
                opens: false,
                is_retried: true,
            },
            [b'c', b'v', ..] => Token {
                length: 2,
                opens: false,
                is_retried: true,
            },
            [b'C' | b'D', b'0'..=b'9', ..] => Token::plain(2),
            [b'U', b'l', ..] | [b'D', b'T' | b't', ..] => Token {
                length: 2,
                opens: true,
                is_retried: true,
            },
            [b'c' | b'i' | b't', b'l', ..] | [b'n', b'w' | b'a', ..]
                if matches!(inside, b'X' | b'D' | b'c' | b'i' | b't' | b'n') =>
            {
                Token {
                    length: 2,
                    opens: true,
                    is_retried: false,
                }
            }
            // Elsewhere an `L` marks internal linkage.
            [b'L', ..] => Token {
                length: 1,
                opens: in_arguments,
                is_retried: in_arguments,
            },
            [b'I' | b'J' | b'N' | b'F' | b'X', ..] => Token {
                length: 1,
                opens: true,
                is_retried: false,
            },
            [b'_', b'Z', ..] => Token::plain(2),
            [b'Z', ..] => Token {
                length: 1,
                opens: true,
                is_retried: false,
            },
            _ => Token::plain(1),
        };
        if token.opens {
            open.push(Open {
                letter: rest[0],
                nested_outside: nested,
            });
        }
        nested += u32::from(token.is_retried);
        rest = rest.get(token.length..).unwrap_or_default();
    }
    true
}

/// How many bytes at the start of `text` `is_part` accepts.
fn run_length(text: &[u8], is_part: fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| is_part(byte)).count()
}

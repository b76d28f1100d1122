//! Frames as Massif and DHAT print them: `0xADDRESS: NAME (FILE:LINE)` or `0xADDRESS: NAME (in OBJECT)`.

use crate::base::bytes::hex;
use crate::base::encoding::decode;
use crate::base::path::base_name;
use crate::format::allocations::{NO_STACK, Site, Trace};
use crate::profile::{Builder, Frame, FrameId, StackId};

/// What stands for a name or a file that is not known.
const UNKNOWN: &str = "???";

/// One printed frame.
#[derive(Clone, Copy)]
pub struct Printed {
    frame: FrameId,
    /// The address, or 0 where there is none.
    address: u64,
    is_allocator: bool,
}

impl Printed {
    /// The frame that `text` describes. Text without an address is all name.
    pub fn read(text: &[u8], builder: &mut Builder) -> Self {
        builder.check_encoding(text);
        let text = decode(text);
        let with_address = text.strip_prefix("0x").and_then(|rest| {
            let (digits, rest) = rest.split_once(':')?;
            Some((hex(digits.as_bytes())?, rest.trim_start()))
        });
        let (address, rest) = with_address.unwrap_or((0, &text));
        let Parts {
            name,
            object,
            file,
            line,
        } = Parts::of(rest);
        let mut known = |text| builder.string(if text == UNKNOWN { "" } else { text });
        let site = Site {
            name: known(name),
            file: known(file),
            module: (!object.is_empty()).then(|| builder.module(object, "")),
            address,
            line,
            inlined: false,
        };
        Self {
            frame: site.frame(builder),
            address,
            is_allocator: is_allocator(name, object, file),
        }
    }
}

/// The stack of `frames`, which start with the outermost, without the allocator's at its end.
pub fn stack(builder: &mut Builder, frames: &mut dyn Iterator<Item = Printed>) -> StackId {
    let mut trace = None;
    let mut host = None::<Printed>;
    for printed in frames {
        // Inlined frames repeat an address. So does recursion, but that comes back to the very same frame.
        let at_this_address = host.filter(|host| host.address == printed.address && host.address != 0);
        let frame = match at_this_address {
            Some(host) if host.frame != printed.frame => builder.frame(Frame {
                inlined: true,
                ..builder.profile.frames[printed.frame]
            }),
            _ => printed.frame,
        };
        host = at_this_address.or(Some(printed));
        trace = Some(Trace::new(builder, trace, frame, printed.is_allocator));
    }
    trace.map_or_else(|| builder.lone_stack(NO_STACK), |trace| trace.owner)
}

/// Whether a frame is in Valgrind's replacements for the C library, or in the allocator of the dhat crate.
fn is_allocator(name: &str, object: &str, file: &str) -> bool {
    let last_part = name.rsplit("::").next().unwrap_or(name);
    base_name(object).starts_with("vgpreload_")
        || base_name(file).starts_with("vg_replace_")
        || name.starts_with("<dhat::Alloc as ")
        || last_part.starts_with("__rust_alloc")
        || last_part == "__rust_realloc"
}

/// What follows a frame's address.
#[derive(Default)]
struct Parts<'a> {
    name: &'a str,
    object: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        Self::with_place(text).unwrap_or(Self {
            name: text,
            ..Self::default()
        })
    }

    fn with_place(text: &'a str) -> Option<Self> {
        let (name, place) = split_last_bracket(text)?;
        if let Some(object) = place.strip_prefix("in ") {
            return Some(Self {
                name,
                object,
                ..Self::default()
            });
        }
        // The dhat crate has a column after the line.
        let with_last = split_last_number(place)?;
        let (file, line) = split_last_number(with_last.0).unwrap_or(with_last);
        Some(Self {
            name,
            object: "",
            file,
            line,
        })
    }
}

/// Splits `NAME (INSIDE)`. Both parts may have brackets of their own.
fn split_last_bracket(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_suffix(')')?;
    let mut depth = 1;
    let start = text.bytes().rposition(|byte| {
        depth += isize::from(byte == b')') - isize::from(byte == b'(');
        depth == 0
    })?;
    Some((text[..start].strip_suffix(' ')?, &text[start + 1..]))
}

fn split_last_number(text: &str) -> Option<(&str, u32)> {
    let (rest, digits) = text.rsplit_once(':')?;
    Some((rest, digits.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_bracket_is_a_place() {
        for (text, expected) in [
            ("f(int) (a.cc:7)", ("f(int)", "", "a.cc", 7)),
            (
                "(below main) (in /opt/app (old)/app)",
                ("(below main)", "/opt/app (old)/app", "", 0),
            ),
            ("(below main)", ("(below main)", "", "", 0)),
            ("call(void (*)(int))", ("call(void (*)(int))", "", "", 0)),
            (
                "words::main (src/main.rs:40:17)",
                ("words::main", "", "src/main.rs", 40),
            ),
        ] {
            let Parts {
                name,
                object,
                file,
                line,
            } = Parts::of(text);
            assert_eq!((name, object, file, line), expected);
        }
    }
}

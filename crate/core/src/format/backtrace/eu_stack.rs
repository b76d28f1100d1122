//! `#1  0x00005616 parse - /usr/bin/app`, from the eu-stack of elfutils.

use super::line::{Place, Said, is_mostly, numbered, split_number, unwrapped};
use super::sampler;
use crate::base::bytes::split_last;
use crate::base::problem::Result;
use crate::format::Detection;
use crate::format::Input;
use crate::input::Head;
use crate::input::paste::leading_number;
use crate::profile::{Profile, UnstatedLimit};

/// The most frames that eu-stack prints of one thread, unless it is told otherwise.
const DEFAULT_LIMIT: UnstatedLimit = UnstatedLimit {
    frames: 256,
    depths: 256..=256,
    remedy: "To lift it, run eu-stack with -n 0.",
};

/// Judges whether `head` starts backtraces that eu-stack printed.
pub fn detect(head: &Head) -> Detection {
    let lines = head.lines().map(unwrapped);
    // Its addresses are padded to their full width; a sanitizer's are not, and are followed by `in`.
    let is_frame = |line: &[u8]| {
        numbered(line).is_some_and(|(_, address, rest)| {
            let digits = line[..line.len() - rest.len()]
                .iter()
                .rev()
                .take_while(|&&byte| byte != b'x')
                .count();
            address.is_some() && matches!(digits, 8 | 16) && !rest.starts_with(b" in ")
        })
    };
    let is_data = |line: &[u8]| is_frame(unwrapped(line)) || thread(line).is_some();
    let is_possible = lines.clone().any(is_frame) && head.is_made_of(is_data);
    Detection::of(is_possible, || is_mostly(head, is_data))
}

/// Reads eu-stack's backtraces, each as one sample.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut profile = sampler::read(input, "eu-stack", parse)?;
    profile.count_cut_stacks(0, &DEFAULT_LIMIT);
    Ok(profile)
}

fn parse(line: &[u8]) -> Said<'_> {
    if let Some((number, address @ Some(_), rest)) = numbered(line) {
        // With `-a`, a return address is marked so.
        let rest = rest
            .strip_prefix(b" - 1")
            .filter(|rest| matches!(rest, [] | [b' ', ..]))
            .unwrap_or(rest);
        let is_module =
            |module: &[u8]| module.starts_with(b"/") || module.starts_with(b"[") || !module.contains(&b')');
        let (name, module) = split_last(rest, " - ")
            .filter(|(_, module)| is_module(module))
            .unwrap_or((rest, b""));
        return Said::Frame {
            number,
            address,
            name: name.trim_ascii(),
            place: Place {
                module,
                ..Place::default()
            },
        };
    }
    match (thread(line), line.strip_prefix(b"    ")) {
        (Some(id), _) => Said::Thread(format!("Thread ({id})")),
        (None, Some(source)) => {
            // `file:line:column`, where the column may be absent.
            let place =
                split_number(source.trim_ascii_start()).map(|last| split_number(last.0).unwrap_or(last));
            let (file, line) = place.unwrap_or_default();
            Said::Place(Place {
                file,
                line,
                ..Place::default()
            })
        }
        (None, None) => Said::Nothing,
    }
}

fn thread(line: &[u8]) -> Option<u64> {
    let (id, b":") = leading_number(line.trim_ascii_start().strip_prefix(b"TID ")?)? else {
        return None;
    };
    Some(id)
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{leaf_place, read_text, thread_labels};

    #[test]
    fn a_frame_gives_its_name_and_place() {
        for (frame, expected) in [
            ("read@GLIBC_2.2.5", "read@GLIBC_2.2.5 at :0 in "),
            (
                "f(int) - /bin/app\n    /src/f.c:7:21",
                "f(int) at /src/f.c:7 in /bin/app",
            ),
            ("- /lib/l.so\n    [ab12]@0x7f00+0x12", "0x7f12 at :0 in /lib/l.so"),
            ("- 1 f", "f at :0 in "),
            ("", "0x7f12 at :0 in "),
        ] {
            let profile = read_text(&format!(
                "PID 8 - process\nTID 9:\n#0  0x0000000000007f12 {frame}"
            ));
            assert_eq!(leaf_place(&profile), expected);
            assert_eq!(thread_labels(&profile), ["Thread (9)"]);
        }
    }
}

//! `#1  0x00005616 in parse (text=0x5617 "a") at parse.c:12`, from gdb, pstack and gstack.

use memchr::memmem;

use super::line::{Place, Said, is_mostly, numbered, split_number, unwrapped};
use super::sampler;
use crate::base::bytes::split_last;
use crate::base::encoding::decode;
use crate::base::problem::Result;
use crate::format::Detection;
use crate::format::Input;
use crate::input::Head;
use crate::input::paste::leading_number;
use crate::profile::Profile;

/// Judges whether `head` starts backtraces that gdb printed.
pub fn detect(head: &Head) -> Detection {
    // Sanitizers and other debuggers number their frames too, but list no arguments.
    let frame = |line: &[u8]| {
        numbered(unwrapped(line))
            .filter(|(.., rest)| name_end(rest).is_some())
            .map(|(number, ..)| number)
    };
    let is_data = |line: &[u8]| frame(line).is_some() || thread(line).is_some();
    let is_possible = head.lines().any(|line| frame(line) == Some(0)) && head.is_made_of(is_data);
    Detection::of(is_possible, || is_mostly(head, is_data))
}

/// Reads gdb's backtraces, each as one sample.
pub fn read(input: &mut Input) -> Result<Profile> {
    sampler::read(input, "gdb", parse)
}

fn parse(line: &[u8]) -> Said<'_> {
    if let Some((number, address, rest)) = numbered(line) {
        let rest = rest.strip_prefix(b" in ").unwrap_or(rest).trim_ascii_start();
        let (name, rest) = rest.split_at(name_end(rest).unwrap_or(rest.len()));
        return Said::Frame {
            number,
            address,
            name,
            place: place(rest).unwrap_or_default(),
        };
    }
    if let Some(label) = thread(line) {
        return Said::Thread(label);
    }
    match line {
        // The rest of a wrapped frame. Locals are indented further.
        [b' ', b' ', b' ', b' ', (b'!'..), ..] => Said::Place(place(&line[3..]).unwrap_or_default()),
        _ => Said::Nothing,
    }
}

/// Where the function's name ends in `text`. Names hold brackets, and strings among the arguments hold
/// anything, so brackets are not matched.
fn name_end(text: &[u8]) -> Option<usize> {
    let starts_arguments = |&at: &usize| {
        let rest = &text[at + 2..];
        let is_of_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_#@.".contains(byte);
        let length = rest.iter().take_while(is_of_name).count();
        rest.is_empty() || (length > 0 && rest.get(length) == Some(&b'='))
    };
    let mut brackets =
        memchr::memchr_iter(b'(', text).filter_map(|at| at.checked_sub(1).filter(|&at| text[at] == b' '));
    // `set print frame-arguments presence` prints dots.
    brackets
        .find(starts_arguments)
        .or_else(|| memmem::rfind(text, b" ()"))
        .or_else(|| memmem::rfind(text, b" (...)"))
}

fn place(text: &[u8]) -> Option<Place<'_>> {
    let after = |word: &str| {
        let (before, after) = split_last(text, word)?;
        (matches!(before, [] | [.., b')']) && !after.contains(&b'"')).then_some(after)
    };
    match after(" at ").and_then(split_number) {
        Some((file, line)) => Some(Place {
            file,
            line,
            ..Place::default()
        }),
        None => after(" from ").map(|module| Place {
            module,
            ..Place::default()
        }),
    }
}

/// The thread's label, from a line such as `Thread 3 (Thread 0x7f12 (LWP 812) "worker"):`.
fn thread(line: &[u8]) -> Option<String> {
    let (number, rest) = leading_number(
        line.trim_ascii_start()
            .strip_prefix(b"Thread ")?
            .strip_suffix(b"):")?,
    )?;
    let rest = decode(rest);
    let (target, name) = rest.split_once('"').unwrap_or((&rest, ""));
    let name = name
        .rsplit_once('"')
        .map(|(name, _)| name)
        .filter(|name| !name.is_empty());
    let id_after = |word: &str| leading_number(target.split_once(word)?.1.as_bytes()).map(|(id, _)| id);
    let id = id_after("LWP ")
        .or_else(|| id_after("process "))
        .unwrap_or(number);
    Some(format!("{} ({id})", name.unwrap_or("Thread")))
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, leaf_place, read_text, thread_labels};

    #[test]
    fn a_frame_gives_its_name_and_place() {
        for (frame, expected) in [
            (
                "0x00000012 in f (s=0x1 \") at y.c:1 (\") at x.c:7",
                "f at x.c:7 in ",
            ),
            (
                "f (a=1,\n    b=2)\n    at x.c:7\n        local = g () at y.c:1",
                "f at x.c:7 in ",
            ),
            ("f (\n    a=1) from /lib/l.so", "f at :0 in /lib/l.so"),
            (
                "F<void (int)>::operator()(int) const (__args#0=1)",
                "F<void (int)>::operator()(int) const at :0 in ",
            ),
            (
                "0x1 in G<void ()>::pop() () from l.so",
                "G<void ()>::pop() at :0 in l.so",
            ),
            ("0x00007f12 in ?? () from l.so", "0x7f12 at :0 in l.so"),
            ("?? ()", "?? at :0 in "),
            (
                "\x1b[34m0x12\x1b[m in \x1b[33mf\x1b[m () at \x1b[32mx.c\x1b[m:7",
                "f at x.c:7 in ",
            ),
        ] {
            assert_eq!(
                leaf_place(&read_text(&format!("#0  {frame}\n#1  0x2 in main ()"))),
                expected
            );
        }
    }

    #[test]
    fn each_backtrace_is_a_sample() {
        for (case, text, stacks, notice) in [
            (
                "messages are no frames",
                "#0  f ()\n#1  main ()\n[Detached]\n(gdb) #0  f ()\n#1  main ()",
                vec!["main;f 2"],
                "",
            ),
            (
                "a signal is a frame",
                "#0  f ()\n#1  <signal handler called>",
                vec!["<signal handler called>;f 1"],
                "",
            ),
            (
                "what `up` prints is not",
                "#0  f ()\n#1  main ()\n#1  main ()",
                vec!["main;f 1"],
                "skipped",
            ),
            (
                "a gap is reported",
                "#0  f ()\n#3  main ()",
                vec!["main;f 1"],
                "frames are missing",
            ),
            (
                "a quoted backtrace reads too",
                "> #0  f ()\n> #1  main ()",
                vec!["main;f 1"],
                "",
            ),
        ] {
            assert_reads(case, text, &stacks, notice);
        }
    }

    #[test]
    fn threads_are_labelled_by_name_and_kernel_id() {
        for (header, label) in [
            (
                "Thread 3 (Thread 0x7f12 (LWP 812) \"net (v2)\"):",
                "net (v2) (812)",
            ),
            ("Thread 3 (Thread 0x7f12 (LWP 812)):", "Thread (812)"),
            ("Thread 1 (process 77):", "Thread (77)"),
        ] {
            assert_eq!(
                thread_labels(&read_text(&format!("{header}\n#0  main ()"))),
                [label]
            );
        }
    }
}

//! What `google-pprof --raw` writes: a table of names, and then a CPU profile with no map.
//!
//! Its callers are already less one, and its period is made up.

use hashbrown::HashMap;

use super::layout::{End, Layout, finish};
use crate::base::encoding::decode;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::Input;
use crate::input::{Head, Skipped};
use crate::profile::{Address, Builder, Frame, FrameId, Function, Metric, Profile, VirtualAddress};

/// Whether `head` starts with google-pprof's table of symbols.
pub fn detect(head: &Head) -> bool {
    head.lines().find(|line| !line.is_empty()) == Some(b"--- symbol")
}

/// Reads the table of symbols, and then the samples that it names.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    let names = read_names(input, &mut builder)?;
    let layout = Layout::of(input.stream.peek(64)?).ok_or_else(ends_early)?;
    layout.read_header(&mut input.stream)?;
    let (records, end) = layout.read_records(&mut input.stream)?;
    if let End::Broken(notice) = end {
        builder.notice(notice);
    }
    records.add_to(&mut builder, |builder, caller, address, _| {
        let named = names.get(&address).into_iter().flatten();
        named
            .fold(None, |outer, &frame| Some(builder.push(outer.or(caller), frame)))
            .unwrap_or_else(|| {
                let frame = builder.address_frame(None, Address::Virtual(VirtualAddress(address)));
                builder.push(caller, frame)
            })
    })?;
    finish(builder)
}

/// The frames at each address, outermost first.
fn read_names(input: &mut Input, builder: &mut Builder) -> Result<HashMap<u64, Vec<FrameId>>> {
    let mut lines = input.lines();
    let mut names = HashMap::new();
    let mut skipped = Skipped::default();
    if !lines
        .next()?
        .is_some_and(|line| line.text == b"--- symbol" || line.text.is_empty())
    {
        return Err(Problem::new("it does not start like a gperftools CPU profile").of_kind(Kind::Unknown));
    }
    while let Some(line) = lines.next()? {
        builder.check_encoding(line.text);
        let text = decode(line.text);
        let entry = text.strip_prefix("0x").and_then(|rest| rest.split_once(' '));
        if let Some((Ok(address), name)) =
            entry.map(|(address, name)| (u64::from_str_radix(address, 16), name))
        {
            let frames = inlined_names(name.trim_start())
                .into_iter()
                .enumerate()
                .map(|(depth, name)| {
                    let name = builder.string(name);
                    let function = builder.function(Function::named(name));
                    builder.frame(Frame {
                        inlined: depth > 0,
                        ..Frame::of(function)
                    })
                });
            names.insert(address, frames.collect());
        } else if let Some(program) = text.strip_prefix("binary=") {
            builder.profile.header.command = Some(program.into());
        } else if text == "--- profile" {
            skipped.report(names.len() as u64, builder);
            return Ok(names);
        } else if matches!(&*text, "--- heap" | "--- growth" | "--- contention") {
            return Err(line
                .problem("only CPU profiles can be read in this form")
                .remedy("Open the original profile with its binary."));
        } else if !matches!(&*text, "" | "---" | "--- symbol") {
            skipped.add(&line);
        }
    }
    Err(ends_early())
}

fn ends_early() -> Problem {
    Problem::new("the profile is truncated: no samples follow its symbols")
        .of_kind(Kind::Truncated)
        .remedy("Copy it again as a binary file.")
}

/// Splits the names at one address, outermost first: `A--B` is B inlined into A.
pub(super) fn inlined_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    let mut position = 0;
    while let Some(dashes) = text[position..].find("--").map(|found| position + found) {
        position = dashes + text[dashes..].bytes().take_while(|&byte| byte == b'-').count();
        let before = text[..dashes].strip_suffix("operator");
        let is_operator =
            before.is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '_'));
        if !is_operator || position - dashes > 2 {
            names.push(&text[start..position - 2]);
            start = position;
        }
    }
    names.push(&text[start..]);
    names
        .into_iter()
        .map(without_address)
        .filter(|name| !name.is_empty())
        .collect()
}

/// Takes off the `<0000000000001040>` that google-pprof appends to tell namesakes apart.
fn without_address(name: &str) -> &str {
    let is_address = |digits: &str| {
        matches!(digits.len(), 8 | 16) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    let split = name.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
    split
        .filter(|(_, digits)| is_address(digits))
        .map_or(name, |(name, _)| name)
}

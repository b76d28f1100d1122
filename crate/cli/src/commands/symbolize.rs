//! `profscope symbolize`

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use profscope_core::front_end::{self, Content, Side, SymbolizedAddress, VirtualAddress, symbolize, visible};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::SearchFlags;
use crate::input::{Finder, Input, Lister, Outputs};
use crate::output::Notices;
use crate::output::{json, print};

/// Name the function, file and line at addresses of a binary, inlined frames included
///
/// Addresses are in hex, and the binary's own, as addr2line takes them. If none is given they are read from
/// standard input.
#[derive(Args)]
#[command(
    override_usage = "profscope symbolize [OPTIONS] <BINARY> [DEBUG-FILE]... [ADDRESS]...",
    after_help = "\
Examples:
  profscope symbolize ./app 0x1189 0x11c4
  profscope symbolize libacme.so libacme.debug --json < addresses.txt"
)]
pub struct Symbolize {
    /// The binary, its debug files, and the addresses
    #[arg(value_name = "ARGUMENT", required = true, value_hint = ValueHint::AnyPath)]
    arguments: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Symbolize {
    pub fn run(self) -> Result<()> {
        let mut paths = Vec::new();
        let mut addresses = Vec::new();
        for argument in self.arguments {
            // `cafe` and `add` can be either, so a file of that name wins.
            match argument
                .to_str()
                .filter(|text| text.starts_with("0x") || !Path::new(text).exists())
                .and_then(address)
            {
                Some(address) => addresses.push(address),
                None => paths.push(argument),
            }
        }
        if paths.is_empty() {
            return Err(Failure::Usage("there is no binary among the arguments".into()));
        }
        let mut finder = Finder::new(&self.search)?;
        for input in Lister::new(Outputs::new(None)).list(Side::Candidate, &paths)? {
            add_binaries(&mut finder, &input)?;
        }
        if addresses.is_empty() {
            addresses = read_addresses()?;
        }
        let symbolized = Box::leak(Box::new(symbolize(&finder.with_debug_files(), &addresses)?));
        let mut notices = Notices::default();
        symbolized.notices.iter().for_each(|notice| notices.add(notice));
        notices.print();
        if self.json {
            json::print(&symbolized.addresses.iter().map(Entry::of).collect::<Vec<_>>())
        } else {
            print(lines(&symbolized.addresses).as_bytes())
        }
    }
}

fn add_binaries(finder: &mut Finder, input: &Input) -> Result<()> {
    let file = &input.origin.file;
    let mut has_binary = false;
    let mut refusal = None;
    front_end::open(file, input.origin.options(), &mut |opened| match opened.content {
        Ok(Content::Binary { file, mut identity }) => {
            finder.given(&file, &mut identity);
            has_binary = true;
        }
        Err(problem) => refusal = Some(problem.into()),
        Ok(_) => {}
    });
    if !has_binary && input.is_named() {
        let what = "this is not a binary, a debug file or a map of symbols";
        return Err(refusal.unwrap_or_else(|| Failure::of_file(&file.path, what)));
    }
    Ok(())
}

fn address(text: &str) -> Option<VirtualAddress> {
    let digits = text
        .strip_prefix("0x")
        .or_else(|| text.strip_prefix("0X"))
        .unwrap_or(text);
    u64::from_str_radix(digits, 16).ok().map(VirtualAddress)
}

fn read_addresses() -> Result<Vec<VirtualAddress>> {
    let text = io::read_to_string(io::stdin()).map_err(|error| Failure::of_file("standard input", error))?;
    let words = (1..)
        .zip(text.lines())
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let refusal = |line: u64| {
        Failure::Input(format!(
            "standard input:{line}: expected an address in hex, such as 0x1189"
        ))
    };
    words
        .map(|(line, word)| address(word).ok_or_else(|| refusal(line)))
        .collect()
}

/// A line for each frame, innermost first.
fn lines(addresses: &[SymbolizedAddress]) -> String {
    let mut text = String::new();
    for SymbolizedAddress { address, frames } in addresses {
        for (depth, frame) in frames.iter().enumerate() {
            text.extend([
                if depth == 0 { address } else { "  inlined in" },
                " ",
                &visible(&frame.name),
            ]);
            if !frame.file.is_empty() {
                text.extend([" at ", &visible(&frame.file)]);
            }
            if frame.line > 0 {
                text.extend([":", &frame.line.to_string()]);
            }
            text.push('\n');
        }
    }
    text
}

#[derive(Serialize)]
struct Entry<'a> {
    address: &'a str,
    frames: Vec<Frame<'a>>,
}

#[derive(Serialize)]
struct Frame<'a> {
    name: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> Entry<'a> {
    fn of(symbolized: &'a SymbolizedAddress) -> Self {
        let frames = symbolized.frames.iter().map(|it| Frame {
            name: &it.name,
            file: &it.file,
            line: it.line,
        });
        Self {
            address: &symbolized.address,
            frames: frames.collect(),
        }
    }
}

//! One libFuzzer program for every parser. `PARSER` in the environment says which.

#![no_main]

#[path = "../../../crate/core/tests/damage/company.rs"]
mod company;
mod panics;
#[path = "../../../crate/core/tests/damage/tour.rs"]
mod tour;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::{LazyLock, Mutex};

use flate2::{Compression, write::GzEncoder};
use profscope_core::front_end::{
    Action, AnalysisOptions, Engine, File, Filter, Format, Renames, Rule, Side, Target, check_rule,
};

use self::company::{PAIRS, RECORDINGS};
use self::tour::{Dice, add, tour, tour_binary};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));

libfuzzer_sys::fuzz_target!(init: panics::install(), |bytes: &[u8]| panics::survive(bytes, || run(bytes)));

fn run(bytes: &[u8]) {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let dice = &mut Dice(hasher.finish());
    match PARSER.as_str() {
        "container" => profile(bytes, None, dice),
        "saved" => profile(&saved(bytes, if dice.one_in(8) { 1 } else { 2 }), None, dice),
        "elf" | "macho" | "pe" | "pdb" | "wasm" | "sidecar" => binary(bytes, dice),
        "symbol-list" => symbol_list(bytes, dice),
        "rule" => rule(&String::from_utf8_lossy(bytes), dice),
        name => {
            let format = Format::named(name).expect("PARSER names a parser");
            profile(bytes, (!dice.one_in(4)).then_some(format), dice)
        }
    }
}

fn fixture(path: &'static str) -> File {
    static READ: LazyLock<Mutex<HashMap<&str, File>>> = LazyLock::new(Mutex::default);
    let read = || std::fs::read(format!("{}/../fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    READ.lock()
        .unwrap()
        .entry(path)
        .or_insert_with(|| File::in_memory(path, read()))
        .clone()
}

/// Alone, or compared with itself or with its own start, so that functions pair up and some are new.
fn profile(bytes: &[u8], format: Option<&'static Format>, dice: &mut Dice) {
    let mut engine = Engine::default();
    let Some(options) = add(
        &mut engine,
        Side::Candidate,
        File::in_memory("input", bytes),
        format,
    ) else {
        return;
    };
    let runs = [0, 0, 0, 0, 1, 1, 2, 5][dice.roll(8)];
    for (_, side) in (0..runs).zip([Side::Baseline, Side::Candidate].into_iter().cycle()) {
        let length = if dice.one_in(2) {
            bytes.len()
        } else {
            dice.roll(bytes.len())
        };
        add(
            &mut engine,
            side,
            File::in_memory("other", &bytes[..length]),
            format,
        );
    }
    let company = RECORDINGS
        .iter()
        .filter(|(path, _)| path.split('/').next() == Some(&PARSER));
    if let Some((_, files)) = dice
        .pick(&company.copied().collect::<Vec<_>>())
        .filter(|_| dice.one_in(2))
    {
        files
            .iter()
            .for_each(|path| _ = add(&mut engine, Side::Candidate, fixture(path), None));
    }
    tour(&mut engine, options, dice, 2);
}

/// The input is the records inside the gzip stream, whose checksum no mutation would get past.
fn saved(records: &[u8], version: u16) -> Vec<u8> {
    let head = [b"\x89profscope\r\n\x1a\n".as_slice(), &version.to_le_bytes()].concat();
    let mut packed = GzEncoder::new(head, Compression::none());
    packed.write_all(records).unwrap();
    packed.finish().unwrap()
}

/// A mutation that leaves a binary usable keeps its size, which tells what fixture it came from.
fn binary(bytes: &[u8], dice: &mut Dice) {
    let is_origin = |path| fixture(path).size() == bytes.len() as u64;
    let input = |path| File::in_memory(path, bytes);
    for (recording, files) in RECORDINGS {
        if let Some(&path) = files
            .iter()
            .find(|&&path| is_origin(path))
            .filter(|_| dice.one_in(2))
        {
            let mut engine = Engine::default();
            add(&mut engine, Side::Candidate, fixture(recording), None);
            add(&mut engine, Side::Candidate, input(path), None);
            return tour(&mut engine, AnalysisOptions::default(), dice, 2);
        }
    }
    _ = match PAIRS
        .into_iter()
        .find(|&(binary, debug)| is_origin(binary) || is_origin(debug))
    {
        Some((binary, debug)) if is_origin(binary) => {
            tour_binary(&input(binary), Some(&fixture(debug)), dice)
        }
        Some((binary, debug)) => tour_binary(&fixture(binary), Some(&input(debug)), dice),
        None => tour_binary(&input("input"), None, dice),
    };
}

fn symbol_list(bytes: &[u8], dice: &mut Dice) {
    const RECORDING: &str = "app 7 1.0: 1 cycles:\n\tffffffff81000010 [unknown] ([kernel.kallsyms])\n\
                             \t7f0000001010 [unknown] (/tmp/perf-7.map)\n\n";
    let list = File::in_memory(if dice.one_in(2) { "perf-7.map" } else { "kallsyms" }, bytes);
    if tour_binary(&list, None, dice).is_ok() || dice.one_in(2) {
        let mut engine = Engine::default();
        add(
            &mut engine,
            Side::Candidate,
            File::in_memory("profile", RECORDING),
            None,
        );
        add(&mut engine, Side::Candidate, list, None);
        tour(&mut engine, AnalysisOptions::default(), dice, 1);
    }
}

/// As a rule, or else as the pattern of a filter.
fn rule(text: &str, dice: &mut Dice) {
    const OLD: &str =
        "events: Ir\nfl=/src/v1/größe.cc\nfn=ns::f<int>(char*)\n1 3\nfn=aaaaaaaaaaaaaaaaaaaaaaab\n2 4\n";
    const NEW: &str = "events: Ir\nfl=/src/v2/größe.cc\nfn=größe.part.1\n1 5\nfn=main\n2 1\n";
    let renames = if dice.one_in(4) {
        Renames::Files
    } else {
        Renames::Functions
    };
    let rule = Rule {
        renames,
        expression: text.into(),
    };
    let mut options = AnalysisOptions::default();
    match check_rule(&rule) {
        Ok(()) => options.pairing.rules.push(rule),
        Err(_) if text.starts_with("s/") => return,
        Err(_) => options.stacks.filters.push(Filter {
            action: Action::Hide,
            target: Target::Pattern(text.into()),
        }),
    }
    let mut engine = Engine::default();
    add(&mut engine, Side::Baseline, File::in_memory("old", OLD), None);
    add(&mut engine, Side::Candidate, File::in_memory("new", NEW), None);
    tour(&mut engine, options, dice, 1);
}

//! Every limit on input, each well above real use. `docs/limits.md` lists them for users.

use crate::base::problem::{Kind, Problem, Result};

/// The longest line of a text profile. Folded stacks put a whole stack on a line.
pub const LINE_BYTES: usize = 256 << 20;
/// The longest function name, path or label.
pub const NAME_BYTES: usize = 64 << 20;
/// The longest name that is demangled. A longer one stays mangled.
pub const MANGLED_BYTES: usize = 64 << 10;
/// The longest text that a name may demangle to. Past it the name stays mangled.
pub const DEMANGLED_BYTES: usize = 1 << 20;
/// The longest source path in DWARF. The rest of a longer one is dropped.
pub const PATH_BYTES: usize = 4 << 10;
/// The most functions that are shown inlined into one another at one address.
pub const INLINE_DEPTH: usize = 1_000;
/// How many times over the entries of a binary may refer to its names or ranges.
pub const TABLE_SHARING: usize = 16;
/// The largest size of the symbols in `.gnu_debugdata`, once inflated.
pub const MINI_DEBUG_INFO_BYTES: u32 = 256 << 20;
/// The most frames in one stack, and the most levels to which a skipped JSON value may nest.
pub const STACK_DEPTH: usize = 1_000_000;
/// The most frames that a file's stacks may unfold to for each of its bytes, past one deepest stack.
pub const FRAMES_PER_BYTE: u64 = 32;
/// The longest text of one regular expression.
pub const PATTERN_BYTES: usize = 128 << 10;
/// The largest automaton that a regular expression may compile to.
pub const COMPILED_PATTERN_BYTES: usize = 16 << 20;
/// The most times that a regular expression may backtrack on one name. Only look-around and back-references
/// need to.
pub const PATTERN_BACKTRACKS: usize = 1_000_000;
/// The largest section of perf.data's header, such as its build ids.
pub const PERF_HEADER_BYTES: u64 = 256 << 20;
/// The most bytes of perf.data's records that may wait to be sorted. Past it the older half is taken as
/// final.
pub const PERF_ROUND_BYTES: usize = 500 << 20;
/// The most memory mappings of all recorded processes together.
pub const PERF_MAPPINGS: usize = 20_000_000;
/// A thread's name in perf's output is shortened to this, and so is a process's in a Chrome trace.
pub const THREAD_NAME_BYTES: usize = 256;
/// How many numbers a timeline holds before its rows are merged. A row has two, and one for each metric.
pub const TIMELINE_NUMBERS: usize = 12_000_000;
/// The most events of one Chrome trace that may wait to be sorted.
pub const TRACE_EVENTS: usize = 200_000_000;
/// The most times that a trace's slices may move to another stack, because one that they overlap has ended.
pub const TRACE_MOVES: u64 = 20_000_000;
/// How many times over the constants of a JFR recording may be read, past one longest name.
pub const JFR_SHARING: u64 = 100;
/// The most levels to which the types of a JFR recording may nest.
pub const JFR_NESTING: usize = 32;
/// The most metrics in one profile.
pub const METRICS: usize = 1_000;
/// The most derived events in one Callgrind profile, and the most terms in one formula.
pub const FORMULAS: usize = 100;
/// How many times longer Callgrind's names that are made of ids may be once spelled out, past one longest name.
pub const SPELLING_RATIO: u64 = 1_000;
/// The most frames, over all stacks, that are written for a call graph before its deepest stacks are shortened.
pub const ESTIMATED_FRAMES: u64 = 10_000_000;
/// An estimated stack is never shortened to fewer frames than this.
pub const ESTIMATED_DEPTH: u32 = 256;
/// The most digits that are kept after the decimal point of a count.
pub const DECIMALS: u8 = 9;
/// The largest stream that is held in memory whole, such as a binary inside an archive.
pub const IN_MEMORY_BYTES: u64 = 2_000 << 20;
/// The most archives and compressed streams that may lie inside one another.
pub const NESTING: usize = 8;
/// A file may always unpack to this much, over all its layers.
pub const EXPANSION_FREE_BYTES: u64 = 256 << 20;
/// Past [`EXPANSION_FREE_BYTES`], the most unpacked bytes for each packed one. Deflate gets so far only by
/// repeating a few bytes.
pub const EXPANSION_RATIO: u64 = 500;
/// What [`EXPANSION_RATIO`] is for zstd, xz and bzip2, which get much further on a real profile of one hot
/// stack.
pub const STRONG_EXPANSION_RATIO: u64 = 2_000;
/// The most that a zstd or xz stream may ask its reader to remember.
pub const WINDOW_BYTES: u32 = 512 << 20;
/// The most files in one archive and the archives inside it.
pub const MEMBERS: usize = 500_000;
/// A member's path is shortened to this.
pub const MEMBER_PATH_BYTES: usize = 4 << 10;
/// Text that is longer is not kept as source code.
pub const SOURCE_BYTES: usize = 32 << 20;
/// The largest record of a saved file that holds a name or a source file.
pub const SAVED_TEXT_BYTES: usize = 128 << 20;
/// The largest record of a saved file that holds anything but a name or a source file.
pub const SAVED_RECORD_BYTES: usize = 16 << 20;
/// The most machine code, with its names and lines, that is written to a saved file.
pub const SAVED_CODE_BYTES: usize = 16 << 20;
/// The most runs, sources, metrics and notices that a saved file may have together.
pub const SAVED_PARTS: usize = 1_000_000;
/// The most steps for rebuilding a collapsed wallclock tree, or for reversing an inverted one.
pub const WALLCLOCK_STEPS: usize = 20_000_000;

/// The refusal for input past a limit: `what` is measured in `unit`.
#[cold]
pub fn exceeded(what: &str, limit: impl std::fmt::Display, unit: &str) -> Problem {
    Problem::new(format!("{what} is too large: the limit is {limit} {unit}"))
        .of_kind(Kind::TooLarge)
        .remedy("Check that the file is what you meant to open; if it is, record less at a time.")
}

/// The same for a binary, which no other way of recording would make smaller.
#[cold]
pub fn exceeded_by_binary(what: &str, limit: impl std::fmt::Display, unit: &str) -> Problem {
    exceeded(what, limit, unit)
        .remedy("Check that the file is not damaged, or give a build with less debug info.")
}

/// The refusal of a binary whose entries refer to `what` too often.
#[cold]
pub fn shared_too_often(what: &str) -> Problem {
    exceeded_by_binary(
        &format!("the overlap of its {what}"),
        TABLE_SHARING,
        "times their size",
    )
}

/// Refuses a stack of too many `frames`. Readers call this as a stack grows, since by the end of the file
/// it could have taken all memory.
#[inline]
pub fn check_depth(frames: usize) -> Result<()> {
    if frames > STACK_DEPTH {
        Err(exceeded("a stack's depth", STACK_DEPTH, "frames"))
    } else {
        Ok(())
    }
}

/// Refuses a file whose first `bytes` have unfolded to too many `frames`.
#[inline]
pub fn check_unfolded(frames: u64, bytes: u64) -> Result<()> {
    if frames > STACK_DEPTH as u64 + FRAMES_PER_BYTE * bytes {
        Err(exceeded("the stacks' depth", FRAMES_PER_BYTE, "frames a byte"))
    } else {
        Ok(())
    }
}

//! One module per format, reader beside writer, and the table that lists them all.

mod backtrace;
#[cfg(test)]
mod container_tests;
mod content;
mod cpuprofile;
mod folded;
mod foreign;
mod gperftools;
mod identify;
mod llvm_sample;
mod mappings;
mod open;
mod parts;
mod perf;
mod plain;
mod pprof;
#[cfg(test)]
mod properties;
pub mod saved;
mod speedscope;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod valgrind;
mod wallclock;
mod whole;

use std::io::Write;

use self::backtrace::{eu_stack, gdb};
pub use self::content::{Content, Opened, Passed, Reason};
use self::identify::Detection;
pub use self::open::{needs_bytes, open};
use self::parts::Cutter;
pub use self::parts::{Part, join, read_part};
pub use self::saved::Saved;
use crate::base::file::File;
use crate::base::problem::{Kind, Problem, Result};
use crate::binary::Binaries;
use crate::input::paste::Wrapping;
use crate::input::{Head, Lines, Stream};
use crate::profile::Profile;

/// Detection tries the rows in this order, so formats with a signature come before vague ones.
pub static FORMATS: &[Format] = &[
    Format {
        name: "gperftools",
        title: "gperftools CPU profile",
        made_by: "LD_PRELOAD=libprofiler.so.0 CPUPROFILE=cpu.prof ./app",
        read: Some(Reader::new(gperftools::cpu::detect, gperftools::cpu::read)),
        write: None,
    },
    Format {
        name: "gperftools-heap",
        title: "gperftools heap profile",
        made_by: "LD_PRELOAD=libtcmalloc.so.4 HEAPPROFILE=app ./app",
        read: Some(Reader::new(gperftools::heap::detect, gperftools::heap::read)),
        write: None,
    },
    Format {
        name: "cachegrind",
        title: "Cachegrind",
        made_by: "valgrind --tool=cachegrind ./app",
        read: Some(Reader::new(valgrind::cachegrind::detect, valgrind::read)),
        write: Some(Writer::new(valgrind::cachegrind::write, "cachegrind")),
    },
    Format {
        name: "callgrind",
        title: "Callgrind",
        made_by: "valgrind --tool=callgrind ./app",
        read: Some(Reader::new(valgrind::callgrind::detect, valgrind::read)),
        write: Some(Writer::new(valgrind::callgrind::write, "callgrind")),
    },
    Format {
        name: "perf-data",
        title: "perf.data",
        made_by: "perf record -g -- ./app",
        read: Some(Reader::new(perf::data::detect, perf::data::read)),
        write: None,
    },
    Format {
        name: "branch-trace",
        title: "Branch trace (LBR)",
        made_by: "perf record -b -- ./app && perf script -F ip,brstack --show-mmap-events > trace.txt",
        read: Some(Reader::new(perf::branches::detect, perf::branches::read).vague()),
        write: None,
    },
    Format {
        name: "perf-script",
        title: "perf script",
        made_by: "perf record -g -- ./app && perf script > profile.txt",
        read: Some(
            Reader::new(perf::script::detect, perf::script::read).vague().cut_by(perf::script::CUTTER),
        ),
        write: None,
    },
    Format {
        name: "pprof",
        title: "pprof",
        made_by: "go test -bench . -cpuprofile cpu.pb.gz",
        read: Some(Reader::new(pprof::detect, pprof::read).strict()),
        write: Some(Writer::new(pprof::write, "pb.gz").binary().of_stacks()),
    },
    Format {
        name: "speedscope",
        title: "speedscope JSON",
        made_by: "py-spy record --format speedscope -o profile.json -- python app.py",
        read: Some(Reader::new(speedscope::detect, speedscope::read).strict()),
        write: Some(Writer::new(speedscope::write, "speedscope.json").of_stacks().unsigned()),
    },
    Format {
        name: "cpuprofile",
        title: "V8 CPU profile",
        made_by: "node --cpu-prof app.js",
        read: Some(Reader::new(cpuprofile::detect, cpuprofile::read).strict()),
        write: None,
    },
    Format {
        name: "wallclock",
        title: "Wallclock tree",
        made_by: "gdbpmp.py -p PID -n 1000 -o run.data && gdbpmp.py -i run.data > tree.txt",
        read: Some(Reader::new(wallclock::detect, wallclock::read).vague()),
        write: None,
    },
    Format {
        name: "gdb",
        title: "gdb backtraces",
        made_by: "for i in $(seq 50); do gdb -batch -ex 'thread apply all bt' -p PID; done > stacks.txt",
        read: Some(Reader::new(gdb::detect, gdb::read).vague()),
        write: None,
    },
    Format {
        name: "eu-stack",
        title: "eu-stack backtraces",
        made_by: "for i in $(seq 50); do eu-stack -i -m -s -p PID; done > stacks.txt",
        read: Some(Reader::new(eu_stack::detect, eu_stack::read).vague()),
        write: None,
    },
    Format {
        name: "llvm-sample",
        title: "LLVM sample profile",
        made_by: "llvm-profgen --binary app --perfscript trace.txt --format text --output app.prof",
        read: None,
        write: Some(Writer::new(llvm_sample::write, "prof").of_branches(llvm_sample::write_renamed)),
    },
    Format {
        name: "folded",
        title: "Folded stacks",
        made_by: "py-spy record --format raw -o profile.folded -- python app.py",
        read: Some(
            Reader::new(folded::detect, folded::read)
                .vague()
                .named_by(&["folded", "collapsed"])
                .cut_by(folded::CUTTER),
        ),
        write: Some(Writer::new(folded::write, "folded").of_stacks()),
    },
];

pub struct Format {
    /// What `--format` and `--to` call it.
    pub name: &'static str,
    pub title: &'static str,
    /// A command that records it.
    pub made_by: &'static str,
    pub read: Option<Reader>,
    pub write: Option<Writer>,
}

pub struct Reader {
    /// Judges the first bytes, whatever the file is called.
    detect: fn(&Head) -> Detection,
    read: fn(&mut Input) -> Result<Profile>,
    cutter: Option<Cutter>,
    /// The format has no signature and is found among any other text, so code could pass for it.
    is_vague: bool,
    /// Only a whole structure can be read, so a file that reads is surely of this format.
    is_strict: bool,
    /// Words in a file's name that turn "maybe" into "sure".
    name_words: &'static [&'static str],
}

impl Reader {
    const fn new(detect: fn(&Head) -> Detection, read: fn(&mut Input) -> Result<Profile>) -> Self {
        Self { detect, read, cutter: None, is_vague: false, is_strict: false, name_words: &[] }
    }

    const fn cut_by(self, cutter: Cutter) -> Self {
        Self { cutter: Some(cutter), ..self }
    }

    const fn vague(self) -> Self {
        Self { is_vague: true, ..self }
    }

    const fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    const fn named_by(self, name_words: &'static [&'static str]) -> Self {
        Self { name_words, ..self }
    }
}

pub struct Writer {
    pub write: fn(&Profile, &mut Output) -> Result<()>,
    pub extension: &'static str,
    /// It is not text, and must not go to a terminal.
    pub binary: bool,
    /// It has no call edges, so a call graph has to be unfolded into estimated stacks for it.
    pub needs_stacks: bool,
    /// The format has no negative costs, so it cannot hold a difference in which anything fell.
    pub is_unsigned: bool,
    /// Set if the format is made from branch records and binaries, and not from stacks. It writes what
    /// its last argument gives in place of each function's name, since those come from the binaries.
    pub from_branches: Option<WriteRenamed>,
}

type WriteRenamed = fn(&Profile, &mut Output, &mut dyn FnMut(&str) -> String) -> Result<()>;

impl Writer {
    const fn new(write: fn(&Profile, &mut Output) -> Result<()>, extension: &'static str) -> Self {
        Self { write, extension, binary: false, needs_stacks: false, is_unsigned: false, from_branches: None }
    }

    const fn binary(self) -> Self {
        Self { binary: true, ..self }
    }

    const fn of_stacks(self) -> Self {
        Self { needs_stacks: true, ..self }
    }

    const fn unsigned(self) -> Self {
        Self { is_unsigned: true, ..self }
    }

    const fn of_branches(self, write: WriteRenamed) -> Self {
        Self { from_branches: Some(write), ..self }
    }
}

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    /// The format to write `profile` in if the user names none, and a notice if that is a surprise.
    pub fn default_for(profile: &Profile) -> (&'static Self, Option<Problem>) {
        let row = |name| Self::named(name).expect("the table has the formats to fall back on");
        let Some(own @ Self { write: Some(writer), .. }) = Self::named(&profile.header.format) else {
            return (row("pprof"), None);
        };
        let has_negative_costs = |metric| profile.costs.of(metric).values().iter().any(|&cost| cost < 0);
        if writer.is_unsigned && (0..profile.metrics.len()).any(has_negative_costs) {
            let what = format!("this is written as folded stacks: {} cannot hold negative costs", own.title);
            return (row("folded"), Some(Problem::new(what)));
        }
        (own, None)
    }

    /// Whether files of the format called `name` add up only if they list the very same events.
    pub fn has_fixed_events(name: &str) -> bool {
        matches!(name, "cachegrind" | "callgrind")
    }

    /// The name of the format that a sum of files in the formats `names` is in; empty if there is none.
    pub fn of_sum(names: &[String]) -> &str {
        match names {
            [only] => only,
            _ if names.iter().all(|name| Self::has_fixed_events(name)) => "callgrind",
            _ => "",
        }
    }

    /// The title of the format called `name`. A sum of several formats has none of its own.
    pub fn title_of(name: &str) -> &'static str {
        Self::named(name).map_or("Merged profiles", |format| format.title)
    }
}

#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// Overrides detection.
    pub format: Option<&'static Format>,
    /// The folder that the file was found in, if the user did not name the file itself.
    pub folder: Option<&'a str>,
    /// Every file is source code or nothing.
    pub sources_only: bool,
    /// Reads the unnamed files that would be passed over for this reason.
    pub second_look: Option<Reason>,
    /// Nobody will ask for lines or instructions, so a reader may leave breakdowns out.
    pub functions_only: bool,
    /// For stacks that must be unwound while they are read.
    pub binaries: Option<&'a dyn Binaries>,
    /// Bytes to ask for at a time, where the default will not do.
    pub block_size: Option<usize>,
}

/// What a reader reads.
pub struct Input<'a> {
    /// From the first byte, less any byte order mark.
    pub stream: Stream<'a>,
    pub path: &'a str,
    /// The same bytes with random access, unless they come out of a decompressor.
    pub file: Option<&'a File>,
    pub options: ReadOptions<'a>,
    wrapping: Wrapping,
}

impl<'a> Input<'a> {
    fn new(stream: Stream<'a>, path: &'a str, file: Option<&'a File>, options: ReadOptions<'a>) -> Self {
        Self { stream, path, file, options, wrapping: Wrapping::default() }
    }

    pub fn lines(&mut self) -> Lines<'_, 'a> {
        Lines::new(&mut self.stream, &mut self.wrapping)
    }
}

/// Where a writer writes.
pub struct Output<'a> {
    /// Already buffered.
    pub bytes: &'a mut dyn Write,
    /// The metric to write, if the format holds only one; else the one to make its default.
    pub metric: usize,
    /// For formats that are made from the code as well as from the profile.
    pub binaries: Option<&'a dyn Binaries>,
    /// What the format could not hold.
    pub notices: Vec<Problem>,
}

impl Output<'_> {
    /// Says that `format` has no place for those of `parts` that the profile has.
    pub fn left_out(&mut self, format: &str, parts: &[(&str, bool)]) {
        let lost: Vec<_> = parts.iter().filter(|(_, present)| *present).map(|(part, _)| *part).collect();
        if !lost.is_empty() {
            self.notices.push(Problem::new(format!("left out of the {format} file: {}", lost.join(", "))));
        }
    }
}

fn no_samples() -> Problem {
    Problem::new("the profile has no samples")
        .of_kind(Kind::NoSamples)
        .remedy("Record for longer, while the program works.")
}

/// Whether a writer with no place for lines would lose some.
fn has_lines(profile: &Profile) -> bool {
    profile.frames.values().iter().any(|frame| frame.line > 0) || !profile.breakdowns.is_empty()
}

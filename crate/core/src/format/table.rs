//! The table of formats. Detection, `--format`, `--to`, the export menu and the round-trip tests all
//! read it, so a new format needs only its module and a row here.

// The rows name the module of every format, and an import of each would be a second list to keep.
use super::*;
use crate::base::problem::Problem;
use crate::profile::Profile;

/// Every format that is read or written. Detection tries the rows in this order, so formats with a signature
/// come before vague ones.
pub static FORMATS: &[Format] = &[
    Format {
        name: "gperftools",
        title: "gperftools CPU profile",
        made_by: "LD_PRELOAD=libprofiler.so.0 CPUPROFILE=cpu.prof ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(gperftools::cpu::detect, gperftools::cpu::read)),
        write: None,
    },
    Format {
        name: "go-text",
        title: "Go text profile",
        made_by: "curl -o heap.txt 'localhost:6060/debug/pprof/heap?debug=1'",
        language: Language::Go,
        is_usual: false,
        read: Some(Reader::new(go_text::records::detect, go_text::records::read)),
        write: None,
    },
    Format {
        name: "gperftools-heap",
        title: "gperftools heap profile",
        made_by: "LD_PRELOAD=libtcmalloc.so.4 HEAPPROFILE=app ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(gperftools::heap::detect, gperftools::heap::read)),
        write: None,
    },
    Format {
        name: "jemalloc",
        title: "jemalloc heap profile",
        made_by: "LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=prof:true,prof_final:true ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(jemalloc::detect, jemalloc::read)),
        write: None,
    },
    Format {
        name: "heaptrack",
        title: "heaptrack",
        made_by: "heaptrack ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(heaptrack::detect, heaptrack::read)),
        write: None,
    },
    Format {
        name: "massif",
        title: "Massif",
        made_by: "valgrind --tool=massif ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(valgrind::massif::detect, valgrind::massif::read)),
        write: None,
    },
    Format {
        name: "dhat",
        title: "DHAT",
        made_by: "valgrind --tool=dhat ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(valgrind::dhat::detect, valgrind::dhat::read).strict()),
        write: None,
    },
    Format {
        name: "heapprofile",
        title: "V8 heap profile",
        made_by: "node --heap-prof app.js",
        language: Language::JavaScript,
        is_usual: false,
        read: Some(Reader::new(cpuprofile::heap::detect, cpuprofile::heap::read).strict()),
        write: None,
    },
    Format {
        name: "cprofile",
        title: "Python cProfile",
        made_by: "python -m cProfile -o app.prof app.py",
        language: Language::Python,
        is_usual: false,
        read: Some(Reader::new(cprofile::detect, cprofile::read).strict()),
        write: None,
    },
    Format {
        name: "gprof",
        title: "gprof gmon.out",
        made_by: "gcc -pg app.c -o app && ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(gprof::detect, gprof::read)),
        write: None,
    },
    Format {
        name: "cachegrind",
        title: "Cachegrind",
        made_by: "valgrind --tool=cachegrind ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(valgrind::cachegrind::detect, valgrind::read).fixed_events()),
        write: Some(Writer::new(valgrind::cachegrind::write, "cachegrind")),
    },
    Format {
        name: "callgrind",
        title: "Callgrind",
        made_by: "valgrind --tool=callgrind ./app",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(valgrind::callgrind::detect, valgrind::read).fixed_events()),
        write: Some(Writer::new(valgrind::callgrind::write, "callgrind")),
    },
    Format {
        name: "perf-data",
        title: "perf.data",
        made_by: "perf record -g -- ./app",
        language: Language::Native,
        is_usual: true,
        read: Some(Reader::new(perf::data::detect, perf::data::read)),
        write: None,
    },
    Format {
        name: "jfr",
        title: "Java Flight Recorder",
        made_by: "java -XX:StartFlightRecording:settings=profile,filename=app.jfr -jar app.jar",
        language: Language::Java,
        is_usual: true,
        read: Some(Reader::new(jfr::detect, jfr::read)),
        write: None,
    },
    Format {
        name: "chrome",
        title: "Chrome trace",
        made_by: "clang++ -ftime-trace -c app.cc",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(chrome::detect, chrome::read).strict()),
        write: None,
    },
    Format {
        name: "bpftrace",
        title: "bpftrace stacks",
        made_by: "bpftrace -e 'profile:hz:99 { @[kstack, ustack, comm] = count(); }' > stacks.txt",
        language: Language::Any,
        is_usual: true,
        read: Some(Reader::new(bpftrace::detect, bpftrace::read).vague()),
        write: None,
    },
    Format {
        name: "bcc",
        title: "BCC stacks",
        made_by: "profile-bpfcc -p PID 30 > stacks.txt",
        language: Language::Any,
        is_usual: false,
        read: Some(Reader::new(bcc::detect, bcc::read).vague()),
        write: None,
    },
    Format {
        name: "dtrace",
        title: "DTrace stacks",
        made_by: "dtrace -n 'profile-99 /pid == $target/ { @[ustack()] = count(); }' -c ./app -o stacks.txt",
        language: Language::Any,
        is_usual: false,
        read: Some(Reader::new(dtrace::detect, dtrace::read).vague()),
        write: None,
    },
    Format {
        name: "async-profiler",
        title: "async-profiler text",
        made_by: "asprof -d 30 -o traces -f traces.txt PID",
        language: Language::Java,
        is_usual: false,
        read: Some(Reader::new(async_profiler::detect, async_profiler::read).vague()),
        write: None,
    },
    Format {
        name: "austin",
        title: "Austin",
        made_by: "austin -o run.austin python app.py",
        language: Language::Python,
        is_usual: false,
        read: Some(Reader::new(austin::detect, austin::read).vague()),
        write: None,
    },
    Format {
        name: "branch-trace",
        title: "Branch trace (LBR)",
        made_by: "perf record -b -- ./app && perf script -F ip,brstack --show-mmap-events > trace.txt",
        language: Language::Native,
        is_usual: false,
        read: Some(Reader::new(perf::branches::detect, perf::branches::read).vague()),
        write: None,
    },
    Format {
        name: "perf-script",
        title: "perf script",
        made_by: "perf record -g -- ./app && perf script > profile.txt",
        language: Language::Native,
        is_usual: false,
        read: Some(
            Reader::new(perf::script::detect, perf::script::read)
                .vague()
                .cut_by(perf::script::CUTTER),
        ),
        write: None,
    },
    Format {
        name: "pprof",
        title: "pprof",
        made_by: "go test -bench . -cpuprofile cpu.pb.gz",
        language: Language::Go,
        is_usual: true,
        read: Some(Reader::new(pprof::detect, pprof::read).strict()),
        write: Some(Writer::new(pprof::write, "pb.gz").binary().of_stacks()),
    },
    Format {
        name: "firefox",
        title: "Firefox Profiler, samply",
        made_by: "samply record --save-only -o profile.json.gz ./app",
        language: Language::Native,
        is_usual: true,
        read: Some(Reader::new(firefox::detect, firefox::read).strict()),
        write: None,
    },
    Format {
        name: "speedscope",
        title: "speedscope JSON",
        made_by: "py-spy record --full-filenames -f speedscope -o profile.json -- python app.py",
        language: Language::Python,
        is_usual: true,
        read: Some(Reader::new(speedscope::detect, speedscope::read).strict()),
        write: Some(
            Writer::new(speedscope::write, "speedscope.json")
                .in_order()
                .of_stacks()
                .unsigned(),
        ),
    },
    Format {
        name: "cpuprofile",
        title: "V8 CPU profile",
        made_by: "node --cpu-prof app.js",
        language: Language::JavaScript,
        is_usual: true,
        read: Some(Reader::new(cpuprofile::detect, cpuprofile::read).strict()),
        write: None,
    },
    Format {
        name: "wallclock",
        title: "Wallclock tree",
        made_by: "gdbpmp.py -p PID -n 1000 -o run.data && gdbpmp.py -i run.data > tree.txt",
        language: Language::Any,
        is_usual: false,
        read: Some(Reader::new(wallclock::detect, wallclock::read).vague()),
        write: None,
    },
    Format {
        name: "gdb",
        title: "gdb backtraces",
        made_by: "for i in $(seq 50); do gdb -batch -ex 'thread apply all bt' -p PID; done > stacks.txt",
        language: Language::Any,
        is_usual: false,
        read: Some(Reader::new(backtrace::gdb::detect, backtrace::gdb::read).vague()),
        write: None,
    },
    Format {
        name: "eu-stack",
        title: "eu-stack backtraces",
        made_by: "for i in $(seq 50); do eu-stack -i -m -s -p PID; done > stacks.txt",
        language: Language::Any,
        is_usual: false,
        read: Some(Reader::new(backtrace::eu_stack::detect, backtrace::eu_stack::read).vague()),
        write: None,
    },
    Format {
        name: "llvm-sample",
        title: "LLVM sample profile",
        made_by: "llvm-profgen --binary app --perfscript trace.txt --format text --output app.prof",
        language: Language::Native,
        is_usual: false,
        read: None,
        write: Some(Writer::new(llvm_sample::write, "prof").of_branches(llvm_sample::write_renamed)),
    },
    Format {
        name: "go-dump",
        title: "Go goroutine dump",
        made_by: "curl -o dump.txt 'localhost:6060/debug/pprof/goroutine?debug=2'",
        language: Language::Go,
        is_usual: false,
        read: Some(Reader::new(go_text::dump::detect, go_text::dump::read).vague()),
        write: None,
    },
    Format {
        name: "folded",
        title: "Folded stacks",
        made_by: "py-spy record --format raw -o profile.folded -- python app.py",
        language: Language::Python,
        is_usual: false,
        read: Some(
            Reader::new(folded::detect, folded::read)
                .vague()
                .named_by(&["folded", "collapsed"])
                .cut_by(folded::CUTTER),
        ),
        write: Some(Writer::new(folded::write, "folded").of_stacks()),
    },
];

impl Format {
    /// Finds the format that `--format` and `--to` call `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    /// The format to write `profile` in if the user names none, and a notice if that is a surprise.
    pub fn default_for(profile: &Profile) -> (&'static Self, Option<Problem>) {
        let row = |name| Self::named(name).expect("the table has the formats to fall back on");
        let Some(
            own @ Self {
                write: Some(writer), ..
            },
        ) = Self::named(&profile.header.format)
        else {
            return (row("pprof"), None);
        };
        let has_negative_costs = |metric| profile.costs.of(metric).values().iter().any(|&cost| cost < 0);
        if writer.is_unsigned && (0..profile.metrics.len()).any(has_negative_costs) {
            let what = format!(
                "this is written as folded stacks: {} cannot hold negative costs",
                own.title
            );
            return (row("folded"), Some(Problem::new(what)));
        }
        (own, None)
    }

    /// Whether files of the format called `name` add up only if they list the very same events.
    pub fn has_fixed_events(name: &str) -> bool {
        Self::named(name)
            .and_then(|format| format.read.as_ref())
            .is_some_and(|reader| reader.has_fixed_events)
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

//! The table of files that are not read. The first row that matches names the file.

use super::marks::{
    Start, has_early_line, holds, holds_all, is_list_of_packets, is_pickle, is_tree_of_sample,
};

/// One kind of file.
pub struct Foreign {
    pub seems: &'static str,
    pub remedy: &'static str,
    pub matches: fn(&Start) -> bool,
}

const UNPACK: &str = "Unpack it, or pack it as zip, tar, gzip, zstd, xz or bzip2.";

pub static FOREIGN: &[Foreign] = &[
    Foreign {
        seems: "a gdbpmp pickle",
        remedy: "Print it with `gdbpmp.py -i FILE > tree.txt`, and open that.",
        matches: |head| is_pickle(head) && (head.contains("GDBThread") || head.contains("GDBFunction")),
    },
    Foreign {
        seems: "a Python pickle",
        remedy: "If gdbpmp wrote it, print it with `gdbpmp.py -i FILE > tree.txt`, and open that.",
        matches: |head| matches!(head.bytes, [0x80, 2..=5, 0x95 | b'}' | b']' | b'(' | b'c', ..]),
    },
    Foreign {
        seems: "the text of Java's HPROF agent",
        remedy: "Record with async-profiler's `-o collapsed` instead.",
        matches: |head| head.bytes.starts_with(b"JAVA PROFILE 1.0.1, created"),
    },
    Foreign {
        seems: "a Java heap dump",
        remedy: "It holds objects, not stacks with costs. Open it in Eclipse MAT or VisualVM.",
        matches: |head| head.bytes.starts_with(b"JAVA PROFILE 1.0"),
    },
    Foreign {
        seems: "text in UTF-32",
        remedy: "Convert it with `iconv -f UTF-32 -t UTF-8 FILE > out.txt`, and open that.",
        matches: |head| matches!(head.bytes, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..]),
    },
    Foreign {
        seems: "a JIT compiler's dump for perf",
        remedy: "Add it to its recording with `perf inject --jit -i perf.data -o jit.data`, and open that with the jitted-*.so files.",
        matches: |head| head.bytes.starts_with(b"DTiJ") || head.bytes.starts_with(b"JiTD\0"),
    },
    Foreign {
        seems: "a core dump",
        remedy: "Print its stacks with `gdb -batch -ex 'thread apply all bt' PROGRAM FILE > stacks.txt`, and open that.",
        matches: |head| {
            let kind = (head.bytes.get(5), head.bytes.get(16..18));
            head.bytes.starts_with(b"\x7fELF")
                && matches!(kind, (Some(1), Some([4, 0])) | (Some(2), Some([0, 4])))
        },
    },
    Foreign {
        seems: "a static library or a Debian package",
        remedy: "Open the linked program instead. Unpack a package with `dpkg-deb -x FILE FOLDER`, and open the folder.",
        matches: |head| head.bytes.starts_with(b"!<arch>\n"),
    },
    Foreign {
        seems: "an RPM package",
        remedy: "Unpack it with `rpm2cpio FILE | cpio -id`, and open the folder.",
        matches: |head| head.bytes.starts_with(b"\xed\xab\xee\xdb"),
    },
    Foreign {
        seems: "an LLVM instrumentation profile",
        remedy: "It holds counters for the compiler. Read it with `llvm-profdata show`.",
        matches: |head| {
            head.bytes.starts_with(b"\x81rforpl\xff") || head.bytes.starts_with(b"\xfflprofi\x81")
        },
    },
    Foreign {
        seems: "a Go execution trace",
        remedy: "Take a profile from it with `go tool trace -pprof=sched FILE > out.pprof`, and open that.",
        matches: |head| head.bytes.starts_with(b"go 1.") && head.contains(" trace\0"),
    },
    Foreign {
        seems: "a .NET trace",
        remedy: "Convert it with `dotnet-trace convert --format Speedscope FILE`, and open that.",
        matches: |head| head.bytes.starts_with(b"Nettrace"),
    },
    Foreign {
        seems: "a 7z archive",
        remedy: UNPACK,
        matches: |head| head.bytes.starts_with(b"7z\xbc\xaf\x27\x1c"),
    },
    Foreign {
        seems: "a RAR archive",
        remedy: UNPACK,
        matches: |head| head.bytes.starts_with(b"Rar!\x1a\x07"),
    },
    Foreign {
        seems: "an LZ4 stream",
        remedy: UNPACK,
        matches: |head| head.bytes.starts_with(b"\x04\x22\x4d\x18"),
    },
    Foreign {
        seems: "the text of perf report",
        remedy: "Open perf.data itself, or the output of `perf script`.",
        matches: |head| {
            head.bytes.starts_with(b"# ")
                && head.contains("\n# Event count (approx.)")
                && head.contains("%  ")
        },
    },
    Foreign {
        seems: "the listing of `pprof -raw`",
        remedy: "Open the profile that it was made from.",
        matches: |head| {
            has_early_line(head, |line| line.starts_with(b"PeriodType:")) && head.contains("Samples:")
        },
    },
    Foreign {
        seems: "a report of pprof",
        remedy: "Open the profile that it was made from.",
        matches: |head| {
            has_early_line(head, |line| line.starts_with(b"Type: "))
                && (head.contains("Showing nodes accounting for ") || head.contains("-----------+-----"))
        },
    },
    Foreign {
        seems: "Austin's binary output (MOJO)",
        remedy: "Convert it with austin-python's `mojo2austin FILE out.austin`, and open that.",
        matches: |head| matches!(head.bytes, [b'M', b'O', b'J', 1..=8, ..]),
    },
    Foreign {
        seems: "a call tree copied from Instruments",
        remedy: "Convert it with FlameGraph's stackcollapse-instruments.pl, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                let last = line.strip_suffix(b"s").unwrap_or(line);
                // A web page turns the tabs into blanks.
                last.ends_with(b"\tSymbol Name") || (last.ends_with(b" Symbol Name") && holds(line, "Self"))
            })
        },
    },
    Foreign {
        seems: "an export of xctrace",
        remedy: "Convert it with `inferno-collapse-xctrace FILE > out.folded`, and open that.",
        matches: |head| head.bytes.starts_with(b"<") && head.contains("<trace-query-result>"),
    },
    Foreign {
        seems: "a report of macOS's sample",
        remedy: "Convert it with `inferno-collapse-sample FILE > out.folded`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                holds_all(line, &["Analysis of sampling ", " (pid ", ") every "])
            }) || is_tree_of_sample(head)
        },
    },
    Foreign {
        seems: "a report of VTune",
        remedy: "Write a top-down report as CSV, convert it with `inferno-collapse-vtune`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                (line.starts_with(b"Function")
                    || line.starts_with(b"\"Function")
                    || line.starts_with(b"Index"))
                    && (holds(line, "CPU Time:Self") || holds_all(line, &["CPU Time", "Module"]))
            })
        },
    },
    Foreign {
        seems: "a profile of GHC's",
        remedy: "Convert its text form with `inferno-collapse-ghcprof FILE > out.folded`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                holds_all(line, &["Time and Allocation Profiling Report ", " ("])
            }) || (head.has_json_key(&["rts_arguments", "cost_centres"]) && head.has_json_key(&["program"]))
        },
    },
    Foreign {
        seems: "a stackprof profile",
        remedy: "Record with `raw: true`, convert it with `stackprof --stackcollapse FILE > out.folded`, and open that.",
        matches: |head| {
            let is_marshalled = head.bytes.starts_with(b"\x04\x08{") && head.contains("missed_samples");
            is_marshalled
                || (head.has_json_key(&["gc_samples", "missed_samples", "raw_timestamp_deltas"])
                    && head.has_json_key(&["mode", "interval"]))
        },
    },
    Foreign {
        seems: "simpleperf's protobuf",
        remedy: "Print the recording with simpleperf's report_sample.py, and open that.",
        matches: |head| head.bytes.starts_with(b"SIMPLEPERF") && !head.is_text(),
    },
    Foreign {
        seems: "a report of gprof",
        remedy: "Open the gmon.out that it was made from, with its program.",
        matches: |head| {
            has_early_line(head, |line| {
                line.eq_ignore_ascii_case(b"Flat profile:")
                    || line.starts_with(b"granularity: each sample hit covers ")
                    || (line.starts_with(b"index") && holds_all(line, &["% time", "self", "children"]))
            })
        },
    },
    Foreign {
        seems: "a flame graph that is already drawn",
        remedy: "Open the profile or the folded stacks that it was drawn from.",
        matches: |head| {
            (head.bytes.starts_with(b"<?xml") || head.bytes.starts_with(b"<svg"))
                && head.contains("<svg")
                && (head.contains("function zoom(") || head.contains("Flame graph stack visualization"))
        },
    },
    Foreign {
        seems: "a V8 heap snapshot",
        remedy: "It holds objects, not stacks with costs. Open it in the Memory panel of Chrome's developer tools.",
        matches: |head| head.has_json_key(&["snapshot"]) && head.contains("\"node_fields\""),
    },
    Foreign {
        seems: "a V8 log",
        remedy: "Record with `node --cpu-prof` in place of `--prof`.",
        matches: |head| {
            head.bytes.starts_with(b"v8-version,")
                || head.bytes.starts_with(b"shared-library,")
                || (head.has_json_key(&["code"]) && head.contains("\"SHARED_LIB\""))
        },
    },
    Foreign {
        seems: "a Git LFS pointer",
        remedy: "Fetch the file that it stands for with `git lfs pull`.",
        matches: |head| {
            head.bytes.starts_with(b"version ") && head.contains("git-lfs") && head.contains("\noid sha256:")
        },
    },
    Foreign {
        seems: "a report of macOS's spindump",
        remedy: "Record with `samply record` instead.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"Data Source:") && holds(line, "tackshots")
            })
        },
    },
    Foreign {
        seems: "a part of an Instruments trace",
        remedy: "Export it with `xctrace export`, convert that with `inferno-collapse-xctrace`, and open the result.",
        matches: |head| head.bytes.starts_with(b"bplist00") && head.contains("com.apple.xray"),
    },
    Foreign {
        seems: "a report of Visual Studio's profiler",
        remedy: "Export the call tree as CSV, convert it with `inferno-collapse-vsprof`, and open that.",
        matches: |head| has_early_line(head, |line| line.starts_with(b"Level,Function Name,")),
    },
    Foreign {
        seems: "a Perfetto trace",
        remedy: "Convert it with Perfetto's `traceconv json FILE out.json`, and open that.",
        matches: |head| !head.is_text() && is_list_of_packets(head),
    },
    Foreign {
        seems: "a method trace of Android",
        remedy: "Open it in Android Studio. Or record with simpleperf, and open what its report_sample.py prints.",
        matches: |head| {
            head.bytes.starts_with(b"*version\n") || (head.bytes.starts_with(b"SLOW") && !head.is_text())
        },
    },
    Foreign {
        seems: "a timeline recording of Safari",
        remedy: "Open it in Safari's Web Inspector, or in speedscope.",
        matches: |head| {
            head.has_json_key(&["recording"])
                && (head.contains("\"displayName\"") || head.contains("\"sampleStackTraces\""))
        },
    },
    Foreign {
        seems: "the output of `jfr print`",
        remedy: "Open the .jfr file that it was made from.",
        matches: |head| {
            (head.has_json_key(&["recording"]) && head.contains("\"events\"") && head.contains("\"jdk."))
                || (head.bytes.starts_with(b"jdk.") && head.contains("  startTime = "))
        },
    },
    Foreign {
        seems: "a Java thread dump",
        remedy: "Convert it with FlameGraph's stackcollapse-jstack.pl, and open that.",
        matches: |head| has_early_line(head, |line| line.starts_with(b"Full thread dump ")),
    },
    Foreign {
        seems: "a call graph of FreeBSD's pmcstat",
        remedy: "Convert it with FlameGraph's stackcollapse-pmc.pl, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"@ ") && line.ends_with(b" samples]")
            })
        },
    },
    Foreign {
        seems: "a function trace of Xdebug",
        remedy: "Record with xdebug.mode=profile, which writes a Callgrind file.",
        matches: |head| has_early_line(head, |line| line.starts_with(b"TRACE START [")),
    },
    Foreign {
        seems: "a profiling log of Papyrus",
        remedy: "Open it in speedscope.",
        matches: |head| has_early_line(head, |line| holds(line, " log opened (")) && head.contains(":PUSH:"),
    },
    Foreign {
        seems: "a raw recording of rbspy",
        remedy: "Convert it with `rbspy report --format speedscope --input FILE --output out.json`, and open that.",
        matches: |head| head.bytes.starts_with(b"rbspy0"),
    },
    Foreign {
        seems: "a capture of Tracy",
        remedy: "Open it in Tracy.",
        matches: |head| {
            matches!(
                head.bytes,
                [b't', b'l', b'Z', 4, ..] | [b't', b'Z', b's', b't', ..] | [b't', b'r', 253, b'P', ..]
            )
        },
    },
    Foreign {
        seems: "a report of OProfile",
        remedy: "Record again with `perf record -g`.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"samples  %") && holds(line, " name")
            })
        },
    },
    Foreign {
        seems: "a profile of Sysprof",
        remedy: "Record again with `perf record -g`.",
        matches: |head| {
            head.bytes.starts_with(b"\x5e\x97\xca\xfd")
                || (head.bytes.starts_with(b"<") && holds_all(head.bytes, &["<profile>", "<call_tree>"]))
        },
    },
    Foreign {
        seems: "a part of a capture of Very Sleepy",
        remedy: "Export it from Very Sleepy as Callgrind, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"sym")
                    && line.get(3).is_some_and(u8::is_ascii_digit)
                    && line.iter().filter(|&&byte| byte == b'"').count() == 6
            })
        },
    },
    Foreign {
        seems: "a report of callgrind_annotate",
        remedy: "Open the file that it was made from.",
        matches: |head| has_early_line(head, |line| line.starts_with(b"Profile data file '")),
    },
    Foreign {
        seems: "a report of Python's pstats",
        remedy: "Record with `python -m cProfile -o app.prof`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"ncalls  tottime  percall  cumtime")
            })
        },
    },
    Foreign {
        seems: "a build log of Ninja",
        remedy: "Convert it with `ninjatracing FILE > out.json`, and open that.",
        matches: |head| head.bytes.starts_with(b"# ninja log v"),
    },
];

//! Files that people try and that are not read here: what each seems to be, and what to do.

use crate::base::problem::{Kind, Problem};
use crate::input::Head;

struct Foreign {
    seems: &'static str,
    remedy: &'static str,
    matches: fn(&Head) -> bool,
}

const EARLY_LINES: usize = 6;
const UNPACK: &str = "Unpack it, or pack it as zip, tar, gzip, zstd, xz or bzip2.";

static FOREIGN: &[Foreign] = &[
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
        seems: "gprof's gmon.out",
        remedy: "Read it with `gprof PROGRAM gmon.out`, or record again with `perf record -g`.",
        matches: |head| head.bytes.starts_with(b"gmon") && !head.is_text(),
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
        seems: "a Python cProfile dump",
        remedy: "Convert it with `pyprof2calltree -i FILE -o out.callgrind`, and open that.",
        matches: |head| matches!(head.bytes, [0xfb | b'{', 0xa9 | b')', 3, ..]),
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
        seems: "a Massif heap profile",
        remedy: "Run Massif with `--xtree-memory=full`, and open the xtmemory.kcg file that it writes.",
        matches: |head| head.bytes.starts_with(b"desc:") && head.contains("\ntime_unit:"),
    },
    Foreign {
        seems: "a heaptrack recording",
        remedy: "Convert it with `heaptrack_print FILE -F out.folded`, and open that.",
        matches: |head| head.bytes.starts_with(b"v ") && head.contains("\nX ") && head.contains("\nI "),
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
            let is_heading =
                |line: &[u8]| line.ends_with(b"\tSymbol Name") || line.ends_with(b"\tSymbol Names");
            has_early_line(head, is_heading)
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
        matches: |head| has_early_line(head, |line| line.starts_with(b"Analysis of sampling ")),
    },
    Foreign {
        seems: "a report of VTune",
        remedy: "Write a top-down report as CSV, convert it with `inferno-collapse-vtune`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                line.starts_with(b"Function") && holds(line, "CPU Time:Self")
            })
        },
    },
    Foreign {
        seems: "a profile of GHC's",
        remedy: "Convert its text form with `inferno-collapse-ghcprof FILE > out.folded`, and open that.",
        matches: |head| {
            has_early_line(head, |line| {
                holds(line, "Time and Allocation Profiling Report  (")
            }) || ["program", "arguments", "cost_centres"]
                .iter()
                .all(|key| head.has_json_key(&[key]))
        },
    },
    Foreign {
        seems: "a stackprof profile",
        remedy: "Convert it with `stackprof --stackcollapse FILE > out.folded`, and open that.",
        matches: |head| head.has_json_key(&["gc_samples"]) && head.has_json_key(&["interval"]),
    },
    Foreign {
        seems: "simpleperf's protobuf",
        remedy: "Print the recording with simpleperf's report_sample.py, and open that.",
        matches: |head| head.bytes.starts_with(b"SIMPLEPERF") && !head.is_text(),
    },
    Foreign {
        seems: "a report of gprof",
        remedy: "It has no stacks. Record again with `perf record -g`.",
        matches: |head| {
            has_early_line(head, |line| {
                line == b"Flat profile:" || line.starts_with(b"index % time ")
            })
        },
    },
    Foreign {
        seems: "a flame graph that is already drawn",
        remedy: "Open the profile or the folded stacks that it was drawn from.",
        matches: |head| {
            head.bytes.starts_with(b"<?xml") && head.contains("<svg") && head.contains("function zoom(")
        },
    },
    Foreign {
        seems: "a V8 heap snapshot",
        remedy: "It holds objects, not stacks with costs. Open it in the Memory panel of Chrome's developer tools.",
        matches: |head| head.has_json_key(&["snapshot"]) && head.contains("\"node_fields\""),
    },
    Foreign {
        seems: "a V8 heap profile",
        remedy: "Open it in the Memory panel of Chrome's developer tools.",
        matches: |head| head.has_json_key(&["head"]) && head.contains("\"selfSize\""),
    },
    Foreign {
        seems: "a V8 log",
        remedy: "Record with `node --cpu-prof` in place of `--prof`.",
        matches: |head| head.bytes.starts_with(b"v8-version,"),
    },
    Foreign {
        seems: "a Git LFS pointer",
        remedy: "Fetch the file that it stands for with `git lfs pull`.",
        matches: |head| {
            head.bytes.starts_with(b"version ") && head.contains("git-lfs") && head.contains("\noid sha256:")
        },
    },
];

/// Whether `is_mark` accepts one of the first lines. Further down, a mark is more likely to be a quotation.
fn has_early_line(head: &Head, is_mark: impl Fn(&[u8]) -> bool) -> bool {
    head.is_text()
        && head
            .lines()
            .filter(|line| !line.is_empty())
            .take(EARLY_LINES)
            .any(is_mark)
}

fn holds(line: &[u8], words: &str) -> bool {
    memchr::memmem::find(line, words.as_bytes()).is_some()
}

/// Whether `head` starts a pickle, which Python 2 wrote as text.
fn is_pickle(head: &Head) -> bool {
    matches!(head.bytes, [0x80, 2..=5, ..] | [b'(', b'd' | b'l', b'p', ..])
}

/// The error for a file of a known kind that profscope does not read, if `head` starts one.
pub fn refusal(head: &Head) -> Option<Problem> {
    let Foreign { seems, remedy, .. } = FOREIGN.iter().find(|foreign| (foreign.matches)(head))?;
    let what = format!("this seems to be {seems}, which profscope does not read");
    Some(Problem::new(what).of_kind(Kind::Unknown).remedy(*remedy))
}

#[cfg(test)]
mod tests {
    use crate::base::problem::Kind;
    use crate::format::testing::try_read;

    #[test]
    fn a_foreign_file_is_named_with_its_remedy() {
        for (bytes, words) in [
            (
                &b"\x80\x04\x95\0\x8c\x08gdbtypes\x8c\x09GDBThread"[..],
                "gdbpmp.py -i",
            ),
            (
                b"(dp0\nI1\nccopy_reg\n_reconstructor\np1\n(cgdbtypes\nGDBThread\n",
                "gdbpmp pickle",
            ),
            (
                b"PeriodType: cpu nanoseconds\nSamples:\nMappings\n1: 0x400/0x4db/0x0 app\n",
                "pprof -raw",
            ),
            (
                b"File: app\nType: cpu\nShowing nodes accounting for 1s\n",
                "report of pprof",
            ),
            (b"MOJ\x03\x01austin\0", "mojo2austin"),
            (b"JAVA PROFILE 1.0.1, created Mon\n", "HPROF"),
            (b"Weight\tSelf Weight\t\tSymbol Name\n", "Instruments"),
            (b"<?xml version=\"1.0\"?>\n<trace-query-result>", "xctrace"),
            (b"Analysis of sampling app (pid 7) every 1 millisecond\n", "macOS"),
            (b"Function Stack,CPU Time:Self,Module\n", "VTune"),
            (
                b"\tMon 2024 Time and Allocation Profiling Report  (Final)\n",
                "GHC",
            ),
            (
                br#"{"mode": "cpu", "interval": 1000, "gc_samples": 0}"#,
                "stackprof",
            ),
            (b"SIMPLEPERF\x01\0", "simpleperf"),
            (
                b"Flat profile:\n\nEach sample counts as 0.01 seconds.\n",
                "report of gprof",
            ),
            (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x04\0", "core dump"),
            (b"\xca\xfe\xba\xbe\0\0\0\x41", "not a profile"),
            (b"main;parse\0 1\nmain;parse;lex 2\n", "zero byte"),
            (b"gmon\x01\0\0\0", "gprof"),
            (b"7z\xbc\xaf\x27\x1c\0", "7z"),
            (b"desc: (none)\ncmd: ./app\ntime_unit: i\n", "Massif"),
            (
                br#"{"snapshot": {"meta": {"node_fields": []}}, "nodes": []}"#,
                "heap snapshot",
            ),
            (
                br#"{"head": {"callFrame": {"functionName": "f"}, "selfSize": 0}}"#,
                "heap profile",
            ),
        ] {
            let problem = try_read(bytes).unwrap_err();
            assert!(problem.to_string().contains(words), "{problem}");
            assert_eq!(problem.details().kind, Kind::Unknown);
        }
    }
}

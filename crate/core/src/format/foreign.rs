//! Files that people try and that are not read here: what each seems to be, and what to do.

use std::ops::Deref;

use crate::base::problem::{Kind, Problem};
use crate::input::Head;

struct Foreign {
    seems: &'static str,
    remedy: &'static str,
    matches: fn(&Start) -> bool,
}

/// A head with its first lines, which many marks look through.
struct Start<'a> {
    head: &'a Head<'a>,
    /// The lines that could be a heading, without their indentation. A file that is no text has none.
    early_lines: Vec<&'a [u8]>,
}

impl<'a> Deref for Start<'a> {
    type Target = Head<'a>;

    fn deref(&self) -> &Head<'a> {
        self.head
    }
}

/// A tool's progress, a prompt or the top of a web page may come before a report's heading.
const EARLY_LINES: usize = 40;
/// No heading is longer than this.
const HEADING_BYTES: usize = 2_000;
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
        remedy: "It has no stacks. Record again with `perf record -g`.",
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

/// Whether `is_mark` accepts one of the first lines. Further down, a mark is more likely to be a quotation.
fn has_early_line(start: &Start, is_mark: fn(&[u8]) -> bool) -> bool {
    start.early_lines.iter().any(|line| is_mark(line))
}

fn holds(line: &[u8], words: &str) -> bool {
    memchr::memmem::find(line, words.as_bytes()).is_some()
}

fn holds_all(text: &[u8], marks: &[&str]) -> bool {
    marks.iter().all(|words| holds(text, words))
}

/// Whether `head` is mostly the frames of macOS's `sample`, which people paste without its heading.
fn is_tree_of_sample(head: &Head) -> bool {
    // `+ 825 main  (in app) + 41  [0x10384b549]`, perhaps with a file and a line after it.
    let is_frame = |line: &[u8]| holds_all(line, &[" (in ", " [0x"]) && !ends_in_count(line);
    head.is_text() && head.contains(" (in ") && head.share_of(is_frame, |_| false) >= 0.5
}

/// Whether `line` ends as folded stacks do.
fn ends_in_count(line: &[u8]) -> bool {
    let last_word = line.rsplit(|&byte| byte == b' ').next();
    last_word.is_some_and(|word| word.iter().all(u8::is_ascii_digit))
}

/// Whether `head` is protobuf's field 1 over and over. A pprof profile may begin so, but only with short ones.
fn is_list_of_packets(head: &Head) -> bool {
    const FIELD_1: u8 = 0x0a;
    const LONGEST_SAMPLE_TYPE: usize = 22;
    let mut rest = head.bytes;
    let mut packets = 0;
    let mut longest = 0;
    while let Some(&tag) = rest.split_off_first() {
        if tag != FIELD_1 {
            return false;
        }
        let length = prost::decode_length_delimiter(&mut rest).ok();
        match length.and_then(|length| rest.split_off(..length)) {
            Some(packet) => longest = packet.len().max(longest),
            None if head.whole => return false,
            None => break,
        }
        packets += 1;
    }
    packets >= 2 && longest > LONGEST_SAMPLE_TYPE
}

/// Whether `head` starts a pickle, which Python 2 wrote as text.
fn is_pickle(head: &Head) -> bool {
    matches!(head.bytes, [0x80, 2..=5, ..] | [b'(', b'd' | b'l', b'p', ..])
}

/// The error for a file of a known kind that profscope does not read, if `head` starts one.
pub fn refusal(head: &Head) -> Option<Problem> {
    let lines = head.is_text().then(|| head.lines()).into_iter().flatten();
    let lines = lines
        .map(<[u8]>::trim_ascii_start)
        .filter(|line| !line.is_empty());
    let early_lines = lines
        .take(EARLY_LINES)
        .filter(|line| line.len() <= HEADING_BYTES)
        .collect();
    let start = Start { head, early_lines };
    let Foreign { seems, remedy, .. } = FOREIGN.iter().find(|foreign| (foreign.matches)(&start))?;
    let what = format!("this seems to be {seems}, which profscope does not read");
    Some(Problem::new(what).of_kind(Kind::Unknown).remedy(*remedy))
}

#[cfg(test)]
mod tests {
    use crate::base::problem::Kind;
    use crate::format::testing::try_read;

    #[test]
    fn a_report_is_named_however_it_was_kept() {
        let heading = "Analysis of sampling app (pid 7) every 1 millisecond\nCall graph:\n";
        let frames = "    + 825 add  (in app) + 41  [0x10384b549]\n".repeat(4);
        let whole = format!("{heading}{frames}");
        let marked = format!("\u{feff}{whole}");
        for (case, bytes) in [
            ("without its heading", frames.into_bytes()),
            ("below other text", ("Some words.\n".repeat(12) + heading).into()),
            ("quoted", whole.replace('\n', "\n> ").into()),
            (
                "in UTF-16",
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ),
        ] {
            let problem = try_read(bytes).unwrap_err();
            assert!(
                problem.to_string().contains("macOS's sample"),
                "{case}: {problem}"
            );
        }
    }

    #[test]
    fn the_stacks_that_were_folded_from_a_report_are_read() {
        assert!(try_read("main;add  (in app) + 41  [0x10384b549] 825\n").is_ok());
    }

    #[test]
    fn the_files_of_other_profilers_are_named() {
        for (bytes, words) in [
            (
                &b"Report Version:   29\n\nData Source:      Stackshots\n"[..],
                "spindump",
            ),
            (b"bplist00\0\x01com.apple.xray.run.data", "Instruments trace"),
            (b"Weight    Self Weight    Symbol Names\n", "Instruments"),
            (
                b"\xef\xbb\xbfLevel,Function Name,Number of Calls\n0,app,1\n",
                "Visual Studio",
            ),
            (
                b"vtune: Using result path\nIndex  CPU Time:Total  CPU Time:Self\n",
                "VTune",
            ),
            (
                b"\x0a\x02\x50\0\x0a\x18\x32\x16abcdefghijklmnopqrstuv",
                "Perfetto",
            ),
            (b"*version\n3\nclock=dual\n", "Android"),
            (
                br#"{"version": 1, "recording": {"displayName": "Timeline 1"}}"#,
                "Safari",
            ),
            (
                br#"{"recording": {"events": [{"type": "jdk.CPULoad"}]}}"#,
                "jfr print",
            ),
            (
                br#"{"program": "a", "arguments": [], "rts_arguments": []}"#,
                "GHC",
            ),
            (br#"{"code": [{"name": "node", "type": "SHARED_LIB"}]}"#, "V8 log"),
            (b"\x04\x08{\x0b:\x13missed_samplesi\0", "stackprof"),
            (
                b"2024-06-01 10:00:00\nFull thread dump OpenJDK 64-Bit Server VM:\n",
                "jstack",
            ),
            (
                b"@ cycles [20 samples]\n\n50.00%  [10]  main @ /bin/app\n",
                "pmcstat",
            ),
            (
                b"\t\tCall graph\n\nindex  % time    self  children    called\n",
                "report of gprof",
            ),
            (
                b"Version: 3.1.0\nFile format: 4\nTRACE START [2024-06-01]\n",
                "Xdebug",
            ),
            (b"Script_a log opened (PC)\n7:PUSH:1:1:None:a..f\n", "Papyrus"),
            (b"rbspy02\n{}\n", "rbspy"),
            (b"tlZ\x04\0", "Tracy"),
            (b"samples  %        image name  symbol name\n", "OProfile"),
            (
                b"<?xml version=\"1.0\"?>\n<profile><size>1</size><call_tree>",
                "Sysprof",
            ),
            (b"sym1 \"app\" \"main\" \"a.c\" 7\n", "Very Sleepy"),
            (
                b"-----\nProfile data file 'callgrind.out.7'\n",
                "callgrind_annotate",
            ),
            (b"   ncalls  tottime  percall  cumtime  percall\n", "pstats"),
            (b"# ninja log v6\n0\t9\t0\ta.o\t1\n", "ninjatracing"),
        ] {
            let problem = try_read(bytes).unwrap_err();
            assert!(problem.to_string().contains(words), "{words}: {problem}");
        }
    }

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
            (b"7z\xbc\xaf\x27\x1c\0", "7z"),
            (
                br#"{"snapshot": {"meta": {"node_fields": []}}, "nodes": []}"#,
                "heap snapshot",
            ),
        ] {
            let problem = try_read(bytes).unwrap_err();
            assert!(problem.to_string().contains(words), "{problem}");
            assert_eq!(problem.details().kind, Kind::Unknown);
        }
    }
}

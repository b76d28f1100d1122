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

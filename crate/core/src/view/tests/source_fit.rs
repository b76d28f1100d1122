//! Whether a source is the one that was profiled.

use super::loading::{after, shelf};
use super::*;
use crate::binary::{Binary, Identity};
use crate::format::testing::fixture;

#[test]
fn a_script_is_judged_by_where_its_functions_begin_and_not_by_stray_ticks() {
    let profile = r#"{"nodes":[{"id":1,"hitCount":2,"positionTicks":[{"line":90,"ticks":2}],
        "callFrame":{"functionName":"f","url":"file:///src/a.js","lineNumber":1}}]}"#;
    for (text, misfits) in [("\nfunction f() {}\n", 0), ("\n\nfunction f() {}\n", 1)] {
        let mut engine = after(&[&[("run", profile), ("src/a.js", text)]]);
        assert_eq!(shelf(&mut engine).misfit_sources.len(), misfits, "{text}");
    }
}

#[test]
fn a_source_that_does_not_fit_gets_a_warning() {
    let profile = cachegrind("fl=/src/a.c\nfn=f\n2 5\n3 4");
    for (text, sign) in [
        ("int f() {\n  one();\n  two();\n}\n", ""),
        (
            "int f() {\n  one();\n\n  two();\n}\n",
            "line 3 has cost, and is blank",
        ),
        (
            "int f() {\n  one(); }\n",
            "line 3 has cost, past the end of its 2 lines",
        ),
    ] {
        let mut engine = after(&[&[("run", &profile), ("src/a.c", text)]]);
        let warnings: String = shelf(&mut engine)
            .misfit_sources
            .into_iter()
            .map(|it| it.warning)
            .collect();
        assert!(
            warnings.contains(sign) && warnings.is_empty() == sign.is_empty(),
            "{warnings}"
        );
        let query = SourceQuery {
            function: key(&mut engine, "f"),
            file: None,
            row: None,
        };
        assert_eq!(
            engine
                .source(&AnalysisOptions::default(), &query)
                .unwrap()
                .warnings
                .concat(),
            warnings
        );
    }
}

#[test]
fn the_checksum_in_the_debug_info_tells_any_edit_but_not_other_line_ends() {
    let original = fixture("symbols/ledger.cc");
    let original = String::from_utf8(original.bytes(0, original.size()).unwrap()).unwrap();
    for (text, fits) in [
        (original.clone(), true),
        (original.replace('\n', "\r\n"), true),
        (original + "// Edited.\n", false),
    ] {
        let mut engine = Engine::default();
        let binary = fixture("symbols/ledger-zstd");
        let opened = Binary::open(&binary, &Identity::of(&binary).unwrap(), &Default::default()).unwrap();
        let main = opened
            .symbols()
            .iter()
            .find(|symbol| symbol.name.raw() == "main")
            .unwrap();
        let offset = opened.offset_of(main.address).unwrap().0;
        let script = format!("app 7 1.000000: 1 cycles:\n\t{offset:16x} [unknown] (/bin/ledger-zstd)\n\n");
        for file in [
            File::in_memory("run", script),
            binary,
            File::in_memory("ledger.cc", text),
        ] {
            add(&mut engine, Side::Candidate, file);
        }
        let shelf = shelf(&mut engine);
        assert_eq!(shelf.sources_found, 1);
        assert_eq!(
            shelf
                .misfit_sources
                .iter()
                .any(|it| it.warning.contains("checksum")),
            !fits
        );
    }
}

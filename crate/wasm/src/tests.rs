//! These run in a worker of a real browser: `npm test -- wasm`.

use js_sys::{Array, Function, JSON, Reflect, Uint8Array};
use profscope_core::Problem;
use profscope_core::front_end::{self, AnalysisOptions, ExportQuery, File, Kind, Side};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{Blob, FileReaderSync};

use crate::blob::{NamedBlob, PIECE_BYTES, Spool, part_of};
use crate::bytes::Bytes;
use crate::loading::ReadResult;
use crate::packed_file::Origin;
use crate::{Reader, Resolver, Workspace};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn blob(bytes: &[u8]) -> Bytes {
    Bytes::of(&Array::of1(&Uint8Array::from(bytes)))
}

fn field(value: impl Into<JsValue>, path: &str) -> JsValue {
    path.split('.').fold(value.into(), |value, name| {
        Reflect::get(&value, &name.into()).unwrap()
    })
}

fn options() -> Ts<AnalysisOptions> {
    AnalysisOptions::default().into_ts().unwrap()
}

/// Takes a file the way that the page does, and returns the receipt.
fn drop_file(workspace: &mut Workspace, path: &str, bytes: &[u8], room: u32) -> JsValue {
    let origin = || Origin::of(&front_end::Origin::named(File::in_memory(path, bytes))).unwrap();
    let mut reader = Reader::new(room);
    let contents = reader
        .read(origin().into_ts().unwrap(), None, Function::new_no_args(""))
        .unwrap();
    let packed = serde_wasm_bindgen::from_value(field(contents, "packed")).unwrap();
    let delivery = ReadResult {
        side: Side::Candidate,
        origin: origin(),
        packed,
        parted: false,
        copies: reader.copies(),
    };
    let receipt = workspace.add(delivery.into_ts().unwrap()).unwrap();
    for job in workspace.jobs().unwrap() {
        let ticket = Ts::new_unchecked(field(job.clone(), "ticket"));
        workspace
            .finish(ticket, Resolver::new().run(job).unwrap())
            .unwrap();
    }
    receipt.into()
}

fn export_folded(workspace: &mut Workspace) -> String {
    let query = ExportQuery {
        to: "folded".into(),
        ..ExportQuery::default()
    };
    let file = workspace.export(options(), query.into_ts().unwrap()).unwrap();
    FileReaderSync::new()
        .unwrap()
        .read_as_text(&field(file, "blob").into())
        .unwrap()
}

#[wasm_bindgen_test]
fn a_part_of_a_blob_reads_as_a_file_of_its_own() {
    let file = part_of(&blob(b"0123456789"), 2..8, "digits".into());
    for (case, offset, length, expected) in [
        ("all of it", 0, 6, Ok("234567")),
        ("its middle", 1, 2, Ok("34")),
        ("past its end, where the blob goes on", 5, 2, Err(Kind::Truncated)),
        ("past the largest offset", u64::MAX, 2, Err(Kind::Truncated)),
    ] {
        let mut bytes = vec![0; length];
        let read = file.source.read_exact_at(offset, &mut bytes);
        let read = read.map(|()| str::from_utf8(&bytes).unwrap());
        assert_eq!(
            read.map_err(|error| Problem::from(error).details().kind),
            expected,
            "{case}"
        );
    }
}

#[wasm_bindgen_test]
fn offsets_pass_four_gibibytes() {
    let megabyte = blob(&vec![b'.'; 1 << 20]);
    let parts: Array = std::iter::repeat_n(megabyte, 4097)
        .chain([blob(b"end")])
        .collect();
    let file = NamedBlob {
        path: "vast".into(),
        blob: Blob::new_with_blob_sequence(&parts).unwrap().unchecked_into(),
    }
    .open(None);
    assert_eq!(file.bytes((4097 << 20) - 1, 4).unwrap(), b".end");
}

#[wasm_bindgen_test]
fn spooled_files_come_back_whole() {
    let files = [
        vec![1; 3],
        vec![],
        (0..PIECE_BYTES + 5).map(|index| (index % 251) as u8).collect(),
    ];
    let mut spool = Spool::default();
    let ranges = files
        .clone()
        .map(|bytes| spool.append(&File::in_memory("file", bytes)).unwrap());
    let copies = spool.to_bytes();
    for (bytes, range) in files.iter().zip(ranges) {
        let file = NamedBlob::of(&part_of(&copies, range, "file".into()))
            .unwrap()
            .open(None);
        assert!(file.bytes(0, file.size()).unwrap() == *bytes);
    }
}

#[wasm_bindgen_test]
fn costs_past_what_a_javascript_number_holds_stay_exact() {
    let mut workspace = Workspace::new();
    drop_file(&mut workspace, "one", b"main;work 9007199254740992\n", 0);
    drop_file(&mut workspace, "two", b"main;work 1\n", 0);
    assert_eq!(
        field(workspace.summary(options()).unwrap(), "total.value.exact"),
        "9007199254740993"
    );
    assert_eq!(export_folded(&mut workspace), "main;work 9007199254740993\n");
}

#[wasm_bindgen_test]
fn a_late_binary_names_frames_whether_it_was_copied_or_not() {
    for room in [0, u32::MAX] {
        let mut workspace = Workspace::new();
        drop_file(
            &mut workspace,
            "run1.prof",
            include_bytes!("../../../www/examples/after/run1.prof"),
            room,
        );
        assert!(!export_folded(&mut workspace).contains("fold_case"));
        let library = include_bytes!("../../../www/examples/after/libtextkit.so");
        drop_file(&mut workspace, "libtextkit.so", library, room);
        assert!(export_folded(&mut workspace).contains("fold_case"));
    }
}

#[wasm_bindgen_test]
fn refusals_are_messages_and_never_errors() {
    let mut workspace = Workspace::new();
    let receipt = drop_file(&mut workspace, "notes", b"Nothing to see here.\n", 0);
    assert_eq!(field(receipt, "failures.0.problem.kind"), "unknown");

    let malformed = Ts::new_unchecked(JSON::parse(r#"{"threads": 3}"#).unwrap());
    for (case, options) in [
        ("nothing is open", options()),
        ("the options are malformed", malformed),
    ] {
        let thrown = JsValue::from(workspace.summary(options).unwrap_err());
        assert!(
            !thrown.is_instance_of::<js_sys::Error>() && field(thrown, "what").is_string(),
            "{case}"
        );
    }
}

#[wasm_bindgen_test]
fn an_array_serves_in_place_of_a_blob() {
    let part = part_of(
        &Bytes::of_array(&Uint8Array::from(&b"0123456789"[..])),
        2..8,
        "digits".into(),
    );
    let file = NamedBlob::of(&part).unwrap().open(None);
    assert_eq!((file.size(), &*file.bytes(1, 3).unwrap()), (6, &b"345"[..]));
}

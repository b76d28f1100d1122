//! `timeline`, and the flags that choose a range of time. The figures are those of `perf script`.

use serde_json::json;

use crate::shell::{Shell, rows};

const SERVER: &str = "$ROOT/www/examples/time --metric samples";

#[test]
fn a_range_filters_every_command() {
    let shell = Shell::with(&[]);
    let stall = format!("{SERVER} --time 1220ms..1.26");
    assert_eq!(shell.total(&stall), 40);
    assert!(
        shell
            .stacks(&stall)
            .ends_with("janitor;sweep_cache;rehash_entries;hash_key 40")
    );
    for command in ["tree", "annotate --function hash_key", "timeline"] {
        let printed = shell.out(&format!("profscope {command} {stall}"));
        assert!(printed.starts_with("40 samples"), "{command}: {printed}");
    }
}

#[test]
fn top_lists_threads() {
    let command = format!("profscope top {SERVER} --time 2.35..2.499 --by thread --json");
    let answer = Shell::with(&[]).json(&command);
    let totals: Vec<_> = rows(&answer)
        .into_iter()
        .map(|(name, row)| format!("{name} {}", row["total"]))
        .collect();
    assert_eq!(
        totals,
        [
            "exporter (27062) 149",
            "render-1 (27059) 50",
            "render-2 (27060) 47"
        ]
    );
}

#[test]
fn timeline_has_these_json_fields() {
    let command = format!("profscope timeline {SERVER} --time 2..4 --steps 2 --thread exporter --json");
    let mut answer = Shell::with(&[]).json(&command);
    assert!(
        answer["rows"][0]["run"]
            .take()
            .as_str()
            .unwrap()
            .ends_with("perf.data.gz")
    );
    let row = json!({ "name": "exporter (27062)", "run": null, "side": "candidate", "total": 220, "costs": [220, 0] });
    assert_eq!(
        answer,
        json!({
            "metric": "samples",
            "unit": "count",
            "start_nanoseconds": 2_000_000_000u64,
            "step_nanoseconds": 1_000_000_000u64,
            "resolution_nanoseconds": 1,
            "rows": [row],
        })
    );
}

#[test]
fn a_saved_range_applies_until_a_flag_replaces_it() {
    let shell = Shell::with(&[]);
    shell.out(&format!(
        "profscope convert {SERVER} --time 3.92.. --to profscope -o saved.profscope"
    ));
    assert_eq!(shell.total("saved.profscope"), 79);
    assert_eq!(shell.total("saved.profscope --time ..0.7001"), 699);
    assert_eq!(
        shell.total("saved.profscope --no-saved-filters --metric samples"),
        3364
    );
    assert!(
        shell
            .out("cat saved.profscope | profscope top -")
            .starts_with("79 samples")
    );
}

#[test]
fn markdown_names_what_ran_in_a_spike() {
    let text = Shell::with(&[]).out(&format!(
        "profscope compare {SERVER} --time 2.3..2.6 --base-time rest --markdown"
    ));
    assert!(text.contains("export_poster`: 220"), "{text}");
}

#[test]
fn a_wrong_use_of_time_says_what_to_do() {
    let shell = Shell::with(&[("run", "main;parse 3\n")]);
    shell.fails(
        "profscope top run --time 2..1",
        2,
        "its end is not after its start",
    );
    shell.fails("profscope top run --time 1..2", 1, "does not say at what time");
    shell.fails("profscope timeline run", 1, "does not say at what time");
    shell.fails("profscope timeline run --base-time rest", 2, "profscope compare");
    shell.fails(
        &format!("profscope compare {SERVER} --base-time rest"),
        2,
        "give --time too",
    );
    shell.fails(
        &format!("profscope top {SERVER} --time 5.."),
        1,
        "lasts only 4.00 s",
    );
}

#[test]
fn a_heap_has_levels_on_its_own_clock() {
    let answer =
        Shell::with(&[]).json("profscope timeline $ROOT/tests/fixtures/massif/sample.out --steps 3 --json");
    assert_eq!(answer["step_instructions"], json!(500_000));
    assert_eq!(
        answer["heaps"][0]["levels"],
        json!([370_000, 1_000_000, 1_000_000])
    );
    assert_eq!(answer["heaps"][0]["peak_time"], json!(1_122_841));
}

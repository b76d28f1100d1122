//! Property tests: the algebra of merging, and that written files read back equal.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::testing::{try_read, written};
use crate::profile::{
    Breakdown, Builder, Call, Certainty, Frame, FrameId, Function, Metric, Position, Profile, Sum,
};

const NAMES: [&str; 5] = [
    "main",
    "(below main)",
    "(7) odd",
    "größe::{lambda(int)#1}",
    "fn=a b",
];
const FILES: [&str; 3] = ["a.c", "/src/b c.h", "???"];
const MODULES: [&str; 2] = ["/bin/app", "libc.so.6"];
const THREADS: [&str; 3] = ["", "thread (1)", "thread (2)"];

/// Indexes into the names, files and modules, and a line.
type Place = (usize, usize, usize, u32);
type Table = BTreeMap<String, [i64; 2]>;

fn place() -> impl Strategy<Value = Place> {
    (0..NAMES.len(), 0..FILES.len(), 0..MODULES.len(), 0..4u32)
}

/// Costs in two metrics. The small ones cancel out, and the large ones would not survive a float.
fn costs() -> impl Strategy<Value = [i64; 2]> {
    (-2..3i64, -(1i64 << 55)..1 << 55).prop_map(<[i64; 2]>::from)
}

fn builder() -> Builder {
    Builder::with_metrics(["Ir", "Dr"].map(|name| Metric::new(name, "count", Certainty::Exact))).unwrap()
}

fn frame(builder: &mut Builder, (name, file, module, line): Place, inlined: bool) -> FrameId {
    let name = builder.string(NAMES[name]);
    let file = builder.string(FILES[file]);
    let module = Some(builder.module(MODULES[module], ""));
    let function = builder.function(Function {
        file,
        module,
        ..Function::named(name)
    });
    builder.frame(Frame {
        file,
        line,
        inlined,
        ..Frame::of(function)
    })
}

/// A profile as Callgrind records it: rows of self costs, some in an inlined file, and calls.
fn call_graph() -> impl Strategy<Value = Profile> {
    let call = proptest::option::of((place(), 0..3u64));
    vec((place(), 0..FILES.len(), 0..THREADS.len(), costs(), call), 0..20).prop_map(|rows| {
        let mut builder = builder();
        for (place, file, thread, costs, call) in rows {
            let site = frame(&mut builder, place, false);
            let context = builder.thread(THREADS[thread]);
            let site = Frame {
                file: builder.string(FILES[file]),
                ..builder.profile.frames[site]
            };
            if let Some((callee, count)) = call {
                let site = builder.frame(site);
                let callee = frame(&mut builder, callee, false);
                let callee = builder.profile.frames[callee].function;
                builder
                    .add_call(
                        Call {
                            site,
                            callee,
                            context,
                        },
                        count,
                        &costs,
                    )
                    .unwrap();
                continue;
            }
            let whole = builder.frame(Frame { line: 0, ..site });
            let mut row = Breakdown::default();
            let stack = builder.push(None, whole);
            let sample = builder.add_sample(stack, context, &costs).unwrap();
            row.push(
                Position {
                    line: site.line,
                    address: None,
                },
                &costs,
            );
            builder.add_breakdown(sample, &row).unwrap();
        }
        builder.finish().unwrap()
    })
}

/// A profile as a sampling profiler records it: stacks with recursion and inlining.
fn stacks() -> impl Strategy<Value = Profile> {
    vec(
        (vec((place(), any::<bool>()), 1..6), 0..THREADS.len(), costs()),
        0..12,
    )
    .prop_map(|samples| {
        let mut builder = builder();
        for (places, thread, costs) in samples {
            let mut stack = None;
            let mut outer_module = None;
            for (place, inlined) in places {
                let inlined = outer_module.replace(place.2) == Some(place.2) && inlined;
                let frame = frame(&mut builder, place, inlined);
                stack = Some(builder.push(stack, frame));
            }
            let context = builder.thread(THREADS[thread]);
            builder.add_sample(stack.unwrap(), context, &costs).unwrap();
        }
        builder.finish().unwrap()
    })
}

fn three_of_a_kind() -> impl Strategy<Value = Vec<Profile>> {
    prop_oneof![vec(call_graph(), 3), vec(stacks(), 3)]
}

fn add(table: &mut Table, key: String, costs: impl IntoIterator<Item = i64>) {
    table
        .entry(key)
        .or_default()
        .iter_mut()
        .zip(costs)
        .for_each(|(sum, cost)| *sum += cost);
}

/// Self costs by what `key` makes of a sample's stack (leaf first), its thread and its line.
fn self_costs(profile: &Profile, key: impl Fn(Vec<FrameId>, &str, u32) -> String) -> Table {
    let mut table = Table::new();
    for (id, sample) in profile.samples.iter() {
        let thread = &profile.strings[profile.contexts[sample.context].thread];
        let each = |position: Position, costs: &[i64]| {
            let stack = profile.stacks.path_upward(sample.stack).collect();
            add(
                &mut table,
                key(stack, thread, position.line),
                costs.iter().copied(),
            );
            Ok(())
        };
        profile.for_each_position(id, each).unwrap();
    }
    table
}

fn by_line(profile: &Profile) -> Table {
    let file = |frame: FrameId| &profile.strings[profile.frames[frame].file];
    self_costs(profile, |stack, _, line| {
        format!("{}:{line} {}", file(stack[0]), profile.name(stack[0]))
    })
}

fn by_function(profile: &Profile) -> Table {
    let mut table = self_costs(profile, |stack, _, _| profile.name(stack[0]).into());
    table.retain(|_, costs| *costs != [0, 0]);
    table
}

/// All that the profile holds, whatever its ids.
fn everything(profile: &Profile) -> Table {
    let function = |id| {
        let Function { name, file, .. } = profile.functions[id];
        format!(
            "{} {} {}",
            profile.module_path(id),
            &profile.strings[file],
            &profile.strings[name]
        )
    };
    let frame = |id: FrameId| {
        let frame = profile.frames[id];
        format!(
            "{} in {} {}",
            function(frame.function),
            &profile.strings[frame.file],
            frame.inlined
        )
    };
    let site = |id: FrameId| format!("{}:{}", frame(id), profile.frames[id].line);
    let mut table = self_costs(profile, |stack, thread, line| {
        let callers: Vec<_> = stack[1..].iter().copied().map(site).collect();
        format!("{thread} {}:{line} {callers:?}", frame(stack[0]))
    });
    for (id, call) in profile.calls.iter() {
        let thread = &profile.strings[profile.contexts[call.context].thread];
        let key = format!("{thread} {} -> {}", site(call.site), function(call.callee));
        add(
            &mut table,
            format!("{key} times"),
            [profile.call_counts[id] as i64],
        );
        add(&mut table, key, profile.call_costs.row(id));
    }
    table
}

fn merged(terms: &[&Profile]) -> Profile {
    let mut sum = Sum::like(terms[0]).unwrap();
    terms.iter().for_each(|term| sum.add(term).unwrap());
    sum.finish().unwrap()
}

fn read_back(profile: &Profile, format: &str) -> Profile {
    let back = try_read(written(profile, format, 0)).unwrap();
    assert_eq!((&*back.header.format, &back.notices), (format, &Vec::new()));
    back
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_order_and_grouping_of_a_merge_do_not_matter(terms in three_of_a_kind()) {
        let [a, b, c] = [&terms[0], &terms[1], &terms[2]];
        let flat = merged(&[a, b, c]);
        for other in [merged(&[c, a, b]), merged(&[a, &merged(&[c, b])]), merged(&[&merged(&[b, a]), c])] {
            prop_assert_eq!(everything(&other), everything(&flat));
            prop_assert_eq!(written(&other, "cachegrind", 0), written(&flat, "cachegrind", 0));
        }
    }

    #[test]
    fn old_plus_the_written_difference_is_new(terms in three_of_a_kind()) {
        let old = &terms[0];
        let new = &terms[1];
        let mut difference = Sum::like(new).unwrap();
        difference.add(new).unwrap();
        difference.subtract(old).unwrap();
        let difference = difference.finish().unwrap();
        for format in ["cachegrind", "callgrind", "pprof"] {
            let sum = merged(&[&read_back(old, format), &read_back(&difference, format)]);
            prop_assert_eq!(by_function(&sum), by_function(new), "{}", format);
        }
    }

    #[test]
    fn every_format_keeps_the_self_cost_of_each_line(profile in prop_oneof![call_graph(), stacks()]) {
        for format in ["cachegrind", "callgrind", "pprof"] {
            prop_assert_eq!(by_line(&read_back(&profile, format)), by_line(&profile), "{}", format);
        }
    }

    #[test]
    fn a_call_graph_reads_back_equal_from_callgrind(profile in call_graph()) {
        prop_assert_eq!(everything(&read_back(&profile, "callgrind")), everything(&profile));
    }

    #[test]
    fn stacks_read_back_equal_from_pprof(profile in stacks()) {
        prop_assert_eq!(everything(&read_back(&profile, "pprof")), everything(&profile));
    }
}

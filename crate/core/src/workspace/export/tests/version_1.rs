use super::*;
#[test]
fn make_v1() {
    let mut workspace = example();
    let state = super::saving::busy_state(&mut workspace);
    for paths in [
        &["callgrind/sample.out"][..],
        &["cachegrind/sample.out"],
        &["pprof/sample.pb.gz"],
        &["branch-trace/sample.txt", "branch-trace/dispatch"],
        &["gperftools-heap/sample.heap"],
        &["speedscope/sample.json"],
        &["wallclock/sample.txt"],
        &["perf-data/branches.data"],
    ] {
        let mut other = with_fixtures(&[Side::Candidate], paths);
        let (_, path, profile) = other.take_runs().remove(0);
        let item = workspace.add_resolved(Side::Candidate, path, profile);
        workspace.edit(Edit::Include { item, included: false });
    }
    let item = workspace.add_resolved(
        Side::Baseline,
        "planted",
        Profile { trims: Vec::new(), ..planted(str::to_owned, -(1 << 58)) },
    );
    workspace.edit(Edit::Include { item, included: false });
    let (bytes, _) = export(&mut workspace, &state.lens, &query("profscope", &state.view));
    std::fs::write("/tmp/export-v1.profscope", &bytes).unwrap();
    let (mut again, restored) = reopen(&bytes);
    for (side, path, p) in again.profiles() {
        let totals: Vec<_> = (0..p.metrics.len())
            .map(|m| format!("{}={}", p.metrics[m].name, p.metrics[m].exact(p.total(m))))
            .collect();
        println!(
            "V1 {side:?} {path} {} {totals:?} calls {} {:?} {:?} ctx {} notices {}",
            p.header.format,
            p.call_counts.values().iter().sum::<u64>(),
            p.trace.branches.total(),
            p.trace.ranges.total(),
            p.contexts.len(),
            p.notices.len()
        );
    }
    println!(
        "V1 {:?}",
        super::super::super::tests::lines(&super::super::super::tests::rows(&mut again, &restored.lens))
    );
    println!(
        "V1 {:?}",
        super::super::super::tests::lines(
            &again.functions(&restored.lens, &table(Grouping::Line)).unwrap().rows[..4]
        )
    );
    println!("V1 {:?}", again.summary(&restored.lens).unwrap().chips);
}

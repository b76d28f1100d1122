//! The counts of a branch trace.

use crate::analysis::results::Analysis;
use crate::analysis::tables::branches::{End, Lists, Row};
use crate::base::problem::{Problem, Result};
use crate::profile::{Certainty, Metric};
use crate::view::api::{
    AnalysisOptions, BranchRow, Branches, BranchesQuery, CodePlace, LoopRow, RangeRow, Side,
};
use crate::view::cells::CostFormatter;
use crate::view::labels::place;
use crate::workspace::Workspace;

impl Workspace {
    pub fn branches(&mut self, options: &AnalysisOptions, query: &BranchesQuery) -> Result<Branches> {
        let scene = self.scene(options)?;
        let has_trace = |side: &Side| {
            scene.catalog().runs.iter().any(|run| run.side == *side && !run.profile.trace.is_empty())
        };
        let side =
            query.side.or([Side::Candidate, Side::Baseline].into_iter().find(has_trace)).filter(has_trace);
        let side = side.ok_or_else(|| {
            Problem::new("the profile has no branch records")
                .remedy("Record them with: perf record -b -- ./app")
        })?;
        let lists = scene.kept.branches.get((side, query.mispredicted_first), || {
            let mut lists = Lists::of(scene.catalog(), side)?;
            if query.mispredicted_first {
                for rows in [&mut lists.branches, &mut lists.loops] {
                    rows.sort_by_key(|row| std::cmp::Reverse(row.counts.mispredicted));
                }
            }
            Ok(lists)
        })?;

        let gauge = |total| CostFormatter::of_sum(Metric::new("records", "count", Certainty::Unknown), total);
        let (of_branches, of_ranges) = (gauge(lists.branch_total), gauge(lists.range_total));
        let branch = |row: &Row| BranchRow {
            from: code_place(&scene, row.from),
            to: code_place(&scene, row.to),
            count: of_branches.sum(row.counts.count.into()),
            mispredicted: gauge(row.counts.count).sum(row.counts.mispredicted.into()),
            mean_cycles: row.counts.mean_cycles(),
        };
        let range = |row: &Row| RangeRow {
            begin: code_place(&scene, row.from),
            end: code_place(&scene, row.to),
            count: of_ranges.sum(row.counts.count.into()),
            mean_cycles: row.counts.mean_cycles(),
        };
        let a_loop = |row: &Row| LoopRow {
            branch: branch(row),
            span_bytes: (row.from.address - row.to.address).try_into().unwrap_or(u32::MAX),
        };
        Ok(Branches {
            branches: query.window.of(&lists.branches).iter().map(branch).collect(),
            ranges: query.window.of(&lists.ranges).iter().map(range).collect(),
            loops: query.window.of(&lists.loops).iter().map(a_loop).collect(),
            branch_count: lists.branches.len() as u32,
            range_count: lists.ranges.len() as u32,
            loop_count: lists.loops.len() as u32,
        })
    }
}

fn code_place(scene: &Analysis, end: End) -> CodePlace {
    let text = end.code.map(|(entry, run, frame)| {
        let profile = &scene.catalog().runs[run].profile;
        match profile.frames[frame] {
            frame if frame.line > 0 => {
                format!("{} {}", scene.mention(entry), place(&profile.strings[frame.file], frame.line))
            }
            _ => scene.mention(entry),
        }
    });
    CodePlace {
        address: format!("{:#x}", end.address),
        text,
        function: end.code.map(|(entry, ..)| scene.key(entry)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::binary::Identity;
    use crate::format::testing::{fixture, read_text};
    use crate::profile::Profile;
    use crate::resolve::{BinaryFile, Library, resolve};
    use crate::view::api::Window;

    /// The loops of `runs`, as `FROM>TO COUNT MISPREDICTED SPAN CYCLES TEXT`.
    fn loops(runs: &[&Profile]) -> Vec<String> {
        let mut workspace = Workspace::default();
        for &run in runs {
            workspace.add_resolved(Side::Candidate, "test", run.clone());
        }
        let answer = workspace
            .branches(
                &AnalysisOptions::default(),
                &BranchesQuery { side: None, mispredicted_first: false, window: Window::ALL },
            )
            .unwrap();
        let row =
            |LoopRow { branch: BranchRow { from, to, count, mispredicted, mean_cycles }, span_bytes }| {
                let counts = format!("{} {} {span_bytes} {mean_cycles:?}", count.exact, mispredicted.share);
                format!("{}>{} {counts} {:?}", from.address, to.address, from.text)
            };
        answer.loops.into_iter().map(row).collect()
    }

    #[test]
    fn backward_branches_are_loops_and_add_up_over_runs() {
        let run = read_text("0x30/0x10/M/-/-/4 0x30/0x10/P/-/-/7 0x08/0x10/P/-/-/1 0x7f000000/0x08/P/-/-/1");
        assert_eq!(loops(&[&run, &run]), ["0x30>0x10 4 0.5 32 Some(5.5) None"]);
    }

    #[test]
    fn with_the_binary_a_backward_call_is_no_loop() {
        let file = fixture("branch-trace/dispatch");
        let files = [BinaryFile::given(0, file.clone(), Identity::of(&file).unwrap())];
        let raw = read_text("0x20184d/0x201700/P/-/-/9 0x20186a/0x201800/P/-/-/4");
        let run = resolve(&raw, "test", &Library::default().with(&files)).unwrap();
        assert_eq!(loops(&[&run]), [r#"0x20186a>0x201800 1 0 106 Some(4.0) Some("main dispatch.c:40")"#]);
    }
}

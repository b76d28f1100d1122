//! The gate of a series: the total of its last build, against that of the builds before it.

use super::context::{Compared, TrendContext};
use super::story::ALL_ALIKE;
use crate::analysis::compare::gate::{Held, Outcome, Threshold};
use crate::analysis::costs::noise::{Judgement, Verdict};
use crate::analysis::series::builds::Followed;
use crate::view::gate::{GateCheck, GateQuery, GateVerdict, findings};

/// `threshold` is the growth that is allowed, as a part of the level before the last build.
pub fn gate(context: &TrendContext, threshold: f64) -> GateVerdict {
    let lineup = &context.lineup;
    let latest = context.findings.latest(lineup);
    let Compared { sides, cost, costs } = context.compared(Followed::Total, &latest.levels);
    let measured = sides.change(&cost).to_f64();
    // The two differ in their last digits even where no run is left out, and no drift taken out.
    let is_corrected = (latest.change - measured).abs() > 1e-9 * sides.weight(&cost);
    let estimate = if is_corrected { latest.change } else { measured };
    let has_unknown_errors = latest.knows_sampling_only && !lineup.is_sampled();
    let uncertainty = latest.uncertainty.filter(|_| !has_unknown_errors);
    let interval = uncertainty.map(|it| it.interval(estimate));
    let is_found = interval.is_none_or(|it| it.has_sign_of(measured));
    let judgement = Judgement::new(Verdict::of(&sides, &cost, is_found), measured, estimate, interval);
    let limit = Threshold {
        sides: &sides,
        allowed: threshold,
        has_unknown_errors,
    };
    let check = limit.check(Held::Total, cost, judgement, &cost);
    let query = GateQuery {
        threshold,
        ..GateQuery::default()
    };
    let mut text = findings(&lineup.functions, &sides, &query, check.outcome, &[&check]);
    let [before, last] = [latest.levels.baseline, latest.levels.candidate].map(|it| context.labels(it));
    text += &format!(" That is {last} against {before}.");
    let last_build = context.build_count() - 1;
    if check.outcome == Outcome::Failed
        && context
            .findings
            .of_machine()
            .iter()
            .any(|it| it.last_build() == last_build)
    {
        text += &format!(" {ALL_ALIKE}");
    }
    if latest.knows_sampling_only {
        text += " The runs are too few to judge the noise between them: give each build 3 or more.";
    }
    GateVerdict {
        outcome: check.outcome,
        runs_needed: None,
        sampling_only: latest.knows_sampling_only && !has_unknown_errors,
        checks: vec![GateCheck {
            name: "total".into(),
            outcome: check.outcome,
            cost: costs.judged_cell(&cost, || judgement),
        }],
        text,
    }
}

//! The sentence about a comparison between two ranges of the same runs.

use super::changes::{self, ChangeSummary, TextSpan};
use super::context::ViewContext;
use super::labels::mention;
use super::tree::path_selection;
use crate::analysis::time::standout::{Standout, standout};
use crate::base::problem::Result;
use crate::workspace::Side;

/// So many of the innermost calls of the path are named.
const NAMED_CALLS: usize = 4;

/// What a comparison shows. Between two ranges the code is the same, so that is what ran, if anything stands out.
pub fn story(context: &ViewContext) -> Result<ChangeSummary> {
    let mut summary = changes::change_summary(context)?;
    let sides = context.analysis.sides();
    if sides.is_comparison()
        && sides.lengths.is_some()
        && let Some(found) = standout(&context.analysis)?
    {
        summary.phrases = sentence(context, &found);
    }
    Ok(summary)
}

fn sentence(context: &ViewContext, Standout { path, cost }: &Standout) -> Vec<TextSpan> {
    let functions = context.functions();
    let named = &path[path.len().saturating_sub(NAMED_CALLS)..];
    let names: Vec<_> = named.iter().map(|&call| mention(functions, call)).collect();
    let [base, value] = Side::BOTH.map(|side| context.analysis.sides().value(cost, side).to_f64());
    let here = context.costs.phrase(value, value, false, true) + context.costs.per_run();
    let there = match cost.sums.baseline {
        0 => "none".into(),
        _ => context.costs.phrase(base, value, false, false),
    };
    let words = |text| TextSpan { text, link: None };
    vec![
        words("What stands out in this range is ".into()),
        TextSpan {
            text: names.join(" › "),
            link: Some(path_selection(functions, path, false)),
        },
        words(format!(": {here}, against {there} in the baseline.")),
    ]
}

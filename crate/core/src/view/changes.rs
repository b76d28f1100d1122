//! What a comparison shows, in words.

use super::context::ViewContext;
use super::labels::{Subject, mention, subject};
use super::tree::path_selection;
use super::units::rough_percent;
use crate::analysis::compare::causes::{Cause, Causes};
use crate::analysis::compare::explain::{Move, Rename};
use crate::analysis::compare::total::TotalChange;
use crate::analysis::costs::cost::Cost;
use crate::analysis::costs::drift::Drift;
use crate::analysis::costs::noise::Verdict;
use crate::analysis::costs::variance_model::Errors;
use crate::analysis::keys::Selection;
use crate::analysis::options::{Renames, Rule, Scale};
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::substitution::Substitution;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::paths::heaviest_path;
use crate::analysis::tables::table::row_of;
use crate::base::problem::Result;
use crate::base::wire::answers;
use crate::workspace::{PerSide, Side};

answers! {
    /// What a comparison shows, in a sentence or two.
    #[derive(Default)]
    pub struct ChangeSummary {
        /// The sentences in pieces, which make the text when they are joined as they are.
        pub phrases: Vec<TextSpan>,
        /// For each rule of the options, the number of functions that pair because of it.
        pub rule_pairs: Vec<u32>,
        /// Gone and new functions that look like one renamed.
        pub suggestions: Vec<Suggestion>,
        /// How much slower the candidate's machine was, as a part of 1, if that is taken out of the verdicts.
        pub drift: Option<f64>,
    }

    /// A piece of a sentence.
    pub struct TextSpan {
        /// The words, safe to show.
        pub text: String,
        /// What the words name, if they name a function or a call path.
        pub link: Option<Selection>,
    }

    /// A rule that would pair two functions.
    pub struct Suggestion {
        /// The function that only the baseline has.
        pub gone: Subject,
        /// The function that only the candidate has.
        pub new: Subject,
        /// The rule that gives the one the name of the other.
        pub rule: Rule,
    }
}

/// The sentences about a comparison. With one side there are none.
pub fn change_summary(context: &ViewContext) -> Result<ChangeSummary> {
    let functions = context.functions();
    let (of_functions, of_files) = functions
        .rule_pairs
        .split_at(functions.pairing.rules.functions.len());
    let mut of_functions = of_functions.iter();
    let mut of_files = of_files.iter();
    let pairs_of = |rule: &Rule| match rule.renames {
        Renames::Functions => of_functions.next(),
        Renames::Files => of_files.next(),
    };
    let rule_pairs = context
        .options
        .pairing
        .rules
        .iter()
        .filter_map(pairs_of)
        .copied()
        .collect();
    if !context.analysis.sides().is_comparison() {
        return Ok(ChangeSummary {
            rule_pairs,
            ..ChangeSummary::default()
        });
    }
    let suggestion = |&Rename { gone, new }: &Rename| {
        let expression = Substitution::exact(functions.recorded_name(gone), functions.recorded_name(new));
        let rule = Rule {
            renames: Renames::Functions,
            expression,
        };
        Suggestion {
            gone: subject(context, gone),
            new: subject(context, new),
            rule,
        }
    };
    let suggestions = context
        .analysis
        .explanation()?
        .renames
        .iter()
        .map(suggestion)
        .collect();
    Ok(ChangeSummary {
        phrases: sentences(context)?,
        rule_pairs,
        suggestions,
        drift: context.analysis.measurement.drift().map(|it| it.factor - 1.0),
    })
}

/// What to say of `function` if its cost only moved between it and its callers or callees.
pub fn move_note(analysis: &Analysis, function: PairedId) -> Result<Option<String>> {
    let note = |moved: &Move| {
        let callee = mention(analysis.functions(), moved.function);
        let caller = mention(analysis.functions(), *moved.callers.first()?);
        let what = match (moved.function == function, moved.into_callers) {
            (true, true) => format!("moved into its caller {caller}"),
            (true, false) => format!("moved out of its caller {caller}"),
            _ if !moved.callers.contains(&function) => return None,
            (false, true) => format!("took over the cost of {callee}"),
            (false, false) => format!("gave its cost to {callee}"),
        };
        Some(format!("{what}: inlining seems to have changed"))
    };
    Ok(analysis.explanation()?.moves.iter().find_map(note))
}

fn words(text: impl Into<String>) -> TextSpan {
    TextSpan {
        text: text.into(),
        link: None,
    }
}

fn sentences(context: &ViewContext) -> Result<Vec<TextSpan>> {
    let analysis = &context.analysis;
    let found = Causes::new(analysis)?;
    let is_unchanged = analysis.explanation()?.changed.is_empty();
    let lead = match (found.causes.len(), found.total_changed) {
        (0, _) if found.drift.is_some() && is_unchanged => " Beyond that, no function has really changed.",
        (0, _) if found.drift.is_some() => "",
        _ if found.drift.is_some() => " Beyond that, ",
        (0, true) if analysis.measurement.errors == Errors::None => " No single function explains it.",
        (0, true) => " No single function explains it; the machine's speed may have changed.",
        (0, false) if is_unchanged => " No function has really changed.",
        (0, false) => "",
        _ if found.explain_most => " Most of that is in ",
        (1, _) => " The largest change is in ",
        _ => " The largest changes are in ",
    };
    let drift = found.drift.map(drift_sentence).unwrap_or_default();
    let mut spans = vec![words(total_sentence(context) + &drift), words(lead)];
    for (index, cause) in found.causes.iter().enumerate() {
        spans.extend(match found.drift {
            Some(_) => spans_beyond_drift(context, cause, found.includes_callees)?,
            None => cause_spans(context, cause, found.includes_callees)?,
        });
        spans.push(words(match found.causes.len() - index {
            1 => ".",
            2 => " and ",
            _ => ", ",
        }));
    }
    if let Some(moved) = found.moved {
        let note = move_note(analysis, moved.function)?.unwrap_or_default();
        spans.extend([
            words(" The cost of "),
            link(context, &[moved.function]),
            words(format!(" only {note}.")),
        ]);
    }
    if let Some(&Rename { gone, new }) = found.renamed {
        let gone = mention(context.functions(), gone);
        spans.extend([
            words(format!(" {gone} seems to be ")),
            link(context, &[new]),
            words(" under another name."),
        ]);
    }
    spans.retain(|span| !span.text.is_empty());
    if let Some(first) = spans.first_mut() {
        first.text = first.text.trim_start().to_owned();
    }
    Ok(spans)
}

/// A shift that the scatter of the runs does not explain may as well lie in the code, and is not blamed on the machine.
fn drift_sentence(drift: &Drift) -> String {
    let size = rough_percent((drift.factor - 1.0).abs(), false);
    let (cost, speed) = match drift.factor > 1.0 {
        true => ("more", "slower"),
        false => ("less", "faster"),
    };
    match drift.is_real {
        true => format!(
            " Most functions cost {size} {cost} alike: the machine was {speed}, or a change touches all code."
        ),
        false => format!(" The machine was {size} {speed}, within noise."),
    }
}

/// `f grew by 40% (measured: +120 ms, +54%)`: the change without the drift, and the one that the tables show.
fn spans_beyond_drift(context: &ViewContext, cause: &Cause, includes_callees: bool) -> Result<Vec<TextSpan>> {
    let sides = context.analysis.sides();
    let table = context.analysis.table()?;
    let beyond = table.own_noise.change(&cause.cost);
    let growth = beyond / sides.value(&cause.cost, Side::Baseline).to_f64().abs();
    let what = match table.costs.total.get(row_of(cause.function)).sums {
        PerSide { baseline: 0, .. } => "is new".into(),
        PerSide { candidate: 0, .. } => "is gone".into(),
        _ if !growth.is_finite() => "grew".into(),
        _ if growth > 0.0 => format!("grew by {}", rough_percent(growth, false)),
        _ => format!("shrank by {}", rough_percent(-growth, false)),
    };
    let callees = if includes_callees {
        " and what it calls"
    } else {
        ""
    };
    let measured = sides.change(&cause.cost).to_f64();
    let size = context.costs.phrase(measured, measured, true, true);
    let relative = sides
        .growth(&cause.cost)
        .map(|it| format!(", {}", rough_percent(it, true)));
    Ok(vec![
        link(context, &[cause.function]),
        words(format!(
            "{callees} {what} (measured: {size}{})",
            relative.unwrap_or_default()
        )),
    ])
}

/// Each number stands beside the thing that it is of: a call path leads only if all of the cost lies on it.
fn cause_spans(context: &ViewContext, cause: &Cause, includes_callees: bool) -> Result<Vec<TextSpan>> {
    let change = |cost: &Cost| context.analysis.sides().change(cost).to_f64();
    let size = |cost: &Cost| {
        context
            .costs
            .phrase(change(cost), change(&cause.cost), true, false)
    };
    let callees = if includes_callees {
        " and what it calls"
    } else {
        ""
    };
    let presence = match context
        .analysis
        .table()?
        .costs
        .total
        .get(row_of(cause.function))
        .sums
    {
        PerSide { baseline: 0, .. } => ", new",
        PerSide { candidate: 0, .. } => ", gone",
        _ => "",
    };
    // Beside a path, a bare number would read as the path's total.
    let kind = if cause.main_path.is_some() && !includes_callees {
        " self"
    } else {
        ""
    };
    let opening = format!("{callees} ({}{kind}{presence}", size(&cause.cost));
    Ok(match &cause.main_path {
        Some(path) if path.cost.sums == cause.cost.sums => {
            vec![link(context, &path.calls), words(opening + ")")]
        }
        Some(path) => {
            let is_all = change(&path.cost) == change(&cause.cost);
            let part = if is_all { "all".into() } else { size(&path.cost) };
            vec![
                link(context, &[cause.function]),
                words(format!("{opening}; {part} of it at ")),
                link(context, &path.calls),
                words(")"),
            ]
        }
        None => vec![link(context, &[cause.function]), words(opening + ")")],
    })
}

fn total_sentence(context: &ViewContext) -> String {
    let measurement = &context.analysis.measurement;
    let total = measurement.total();
    let change = measurement.sides.change(&total).to_f64();
    let size = context.costs.phrase(change.abs(), change, false, true) + context.costs.per_run();
    let growth = context.costs.growth_remark(&total);
    let subject = if total.sums == measurement.sides.totals {
        "The total"
    } else {
        "The filtered cost"
    };
    match TotalChange::new(measurement).judgement.verdict {
        _ if measurement.sides.scale == Scale::Share => String::new(),
        Verdict::Same => format!("{subject} is unchanged."),
        Verdict::Noise => format!("{subject} is within noise{growth}."),
        Verdict::More | Verdict::New => format!("{subject} rose by {size}{growth}."),
        Verdict::Less | Verdict::Gone => format!("{subject} fell by {size}{growth}."),
    }
}

/// Names `calls`, which are one function or the end of its heaviest path, and selects that.
fn link(context: &ViewContext, calls: &[PairedId]) -> TextSpan {
    let functions = context.functions();
    let names: Vec<_> = calls
        .iter()
        .map(|&function| mention(functions, function))
        .collect();
    let link = match *calls {
        [] => None,
        [function] => Some(Selection::of_function(functions.key(function))),
        [.., last] => Some(path_selection(
            functions,
            &heaviest_path(&context.analysis.measurement, last),
            false,
        )),
    };
    TextSpan {
        text: names.join(" › "),
        link,
    }
}

//! What a comparison shows, in words, and whether it should fail a build.

use crate::analysis::compare::explain::{MOST, Move, changed_subtree};
use crate::analysis::costs::noise::{Errors, Noise};
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::pairing::substitution::Substitution;
use crate::analysis::results::Analysis;
use crate::analysis::stacks::paths::heaviest_path;
use crate::analysis::tables::search;
use crate::analysis::tables::table::row_of;
use crate::base::problem::{Problem, Result};
use crate::view::api::{
    AnalysisOptions, ChangeSummary, Growth, Renames, Rule, Scale, Selection, Side, Suggestion, TextSpan,
    Verdict,
};
use crate::view::units::rough_percent;
use crate::workspace::Workspace;

const MOST_PATHS: usize = 3;
/// The story ends once it has explained this part of the change.
const ENOUGH: f64 = 0.8;
/// A move or a rename is mentioned if it is at least this part of the largest change.
const WORTH_TELLING: f64 = 0.05;
/// The callers named before a function.
const CALLERS: usize = 2;

impl Workspace {
    pub fn story(&mut self, options: &AnalysisOptions) -> Result<ChangeSummary> {
        let scene = self.scene(options)?;
        let catalog = scene.catalog();
        let (of_functions, of_files) = catalog.rule_pairs.split_at(catalog.pairing.rules.functions.len());
        let mut pairs = [of_functions.iter(), of_files.iter()];
        let pairs_of =
            |rule: &Rule| pairs[usize::from(rule.renames == Renames::Files)].next().copied().unwrap_or(0);
        let rule_pairs = options.rules.iter().map(pairs_of).collect();
        if !scene.sides().is_comparison() {
            return Ok(ChangeSummary { rule_pairs, ..ChangeSummary::default() });
        }
        let suggestion = |&(gone, new): &(PairedId, PairedId)| {
            let expression =
                Substitution::exact(catalog.recorded_names(gone).0, catalog.recorded_names(new).0);
            Suggestion {
                gone: scene.subject(gone),
                new: scene.subject(new),
                rule: Rule { renames: Renames::Functions, expression },
            }
        };
        let suggestions = scene.explanation()?.renames.iter().map(suggestion).collect();
        Ok(ChangeSummary { phrases: scene.phrases()?, rule_pairs, suggestions })
    }

    /// Judges the total, or the total cost of each function that `function` names. `threshold` is a part
    /// of the baseline. What was named beforehand needs no allowance for the other functions.
    pub fn growth(
        &mut self,
        options: &AnalysisOptions,
        function: Option<&str>,
        threshold: f64,
    ) -> Result<Vec<Growth>> {
        let scene = self.scene(options)?;
        let (sides, errors) = (scene.compared_sides()?, scene.measurement.errors);
        let judge = |name: String, cost: Cost, noise: &Noise| Growth {
            name,
            figure: scene.gauge.figure(&cost, noise),
            exceeded: matches!(noise.verdict(&cost), Verdict::More | Verdict::New)
                && scene.gauge.growth(&cost).is_none_or(|growth| growth > threshold),
        };
        let Some(name) = function else {
            return Ok(vec![judge("total".into(), scene.measurement.total(), &Noise::of_one(sides, errors))]);
        };
        let (table, found) =
            (scene.functions()?, scene.heaviest_first(&search::named(scene.catalog(), name)?)?);
        if found.is_empty() {
            return Err(Problem::new(format!("no function matches {name}"))
                .remedy("`profscope top` lists the functions."));
        }
        let costs: Vec<_> = found.iter().map(|&entry| table.costs.total.get(row_of(entry))).collect();
        let noise = table.total_noise.among(&costs);
        Ok(found
            .into_iter()
            .zip(costs)
            .map(|(entry, cost)| judge(scene.subject(entry).full_name, cost, &noise))
            .collect())
    }
}

impl Analysis {
    pub(super) fn move_note(&self, entry: PairedId) -> Result<Option<String>> {
        let note = |moved: &Move| {
            let (function, caller) = (self.mention(moved.function), self.mention(*moved.callers.first()?));
            let what = match (moved.function == entry, moved.into_callers) {
                (true, true) => format!("moved into its caller {caller}"),
                (true, false) => format!("moved out of its caller {caller}"),
                _ if !moved.callers.contains(&entry) => return None,
                (false, true) => format!("took over the cost of {function}"),
                (false, false) => format!("gave its cost to {function}"),
            };
            Some(format!("{what}: inlining seems to have changed"))
        };
        Ok(self.explanation()?.moves.iter().find_map(note))
    }

    fn phrases(&self) -> Result<Vec<TextSpan>> {
        let (sides, table, explanation) = (self.sides(), self.functions()?, self.explanation()?);
        let total = self.measurement.total();
        let (change, noise) = (sides.change(&total).to_f64(), Noise::of_one(sides, self.measurement.errors));
        let is_real = noise.is_real(&total) && sides.scale != Scale::Share;
        let change_of = |entry| sides.change(&table.costs.own.get(row_of(entry))).to_f64();

        let (mut told, mut explained) = (Vec::new(), 0.0);
        let explains = |entry: &&PairedId| {
            !explanation.is_moved(**entry) && (!is_real || change_of(**entry) * change > 0.0)
        };
        for &entry in explanation.changed.iter().filter(explains).take(MOST_PATHS) {
            if is_real && explained >= ENOUGH {
                break;
            }
            told.push(entry);
            explained += change_of(entry) / change;
        }
        let is_spread = is_real && explained < MOST;
        let subtree = is_spread.then(|| changed_subtree(&self.measurement, table)).flatten();
        if subtree.is_some() {
            told = Vec::from_iter(subtree);
        }
        let text = |text: String| TextSpan { text, link: None };
        let mut phrases = vec![text(self.total_sentence(&total, &noise))];
        phrases.push(text(match (told.len(), is_real) {
            (0, true) if self.measurement.errors == Errors::None => " No single function explains it.".into(),
            (0, true) => " No single function explains it; the machine's speed may have changed.".into(),
            (0, false) if explanation.changed.is_empty() => " No function has really changed.".into(),
            (0, false) => String::new(),
            (_, true) if explained >= MOST || subtree.is_some() => " Most of that is in ".into(),
            (1, _) => " The largest change is in ".into(),
            _ => " The largest changes are in ".into(),
        }));
        for (index, &entry) in told.iter().enumerate() {
            let (costs, callees) = match subtree {
                Some(_) => (&table.costs.total, " and what it calls"),
                None => (&table.costs.own, ""),
            };
            let change = sides.change(&costs.get(row_of(entry))).to_f64();
            let new_or_gone = match table.costs.total.get(row_of(entry)).sums {
                [0, _] => ", new",
                [_, 0] => ", gone",
                _ => "",
            };
            let size = self.gauge.phrase(change, change, true, false);
            let after = [".", " and ", ", "][(told.len() - 1 - index).min(2)];
            phrases.extend([self.link(entry), text(format!("{callees} ({size}{new_or_gone}){after}"))]);
        }
        let largest = explanation.changed.first().map_or(0.0, |&entry| change_of(entry).abs());
        let matters = |entry| change_of(entry).abs() >= WORTH_TELLING * largest;
        if let Some(moved) = explanation.moves.first().filter(|moved| matters(moved.function)) {
            let note = self.move_note(moved.function)?.unwrap_or_default();
            phrases.extend([
                text(" The cost of ".into()),
                self.link(moved.function),
                text(format!(" only {note}.")),
            ]);
        }
        if let Some(&(gone, new)) = explanation.renames.first().filter(|pair| matters(pair.0)) {
            phrases.extend([
                text(format!(" {} seems to be ", self.mention(gone))),
                self.link(new),
                text(" under another name.".into()),
            ]);
        }
        phrases.retain(|phrase| !phrase.text.is_empty());
        phrases.iter_mut().take(1).for_each(|first| first.text = first.text.trim_start().to_owned());
        Ok(phrases)
    }

    fn total_sentence(&self, total: &Cost, noise: &Noise) -> String {
        let change = self.sides().change(total).to_f64();
        let size = self.gauge.phrase(change.abs(), change, false, true) + self.per_run();
        let growth = self
            .gauge
            .growth(total)
            .map_or(String::new(), |growth| format!(" ({})", rough_percent(growth, true)));
        let is_filtered =
            Side::BOTH.iter().any(|side| total.sums[side.index()] != self.sides().totals[side.index()]);
        let subject = if is_filtered { "The filtered cost" } else { "The total" };
        match noise.verdict(total) {
            _ if self.sides().scale == Scale::Share => String::new(),
            Verdict::Same => format!("{subject} is unchanged."),
            Verdict::Noise => format!("{subject} is within noise{growth}."),
            Verdict::More | Verdict::New => format!("{subject} rose by {size}{growth}."),
            Verdict::Less | Verdict::Gone => format!("{subject} fell by {size}{growth}."),
        }
    }

    fn link(&self, entry: PairedId) -> TextSpan {
        let mut path = heaviest_path(&self.measurement, entry);
        if path.is_empty() {
            path.push(entry);
        }
        let named: Vec<_> =
            path[path.len().saturating_sub(CALLERS + 1)..].iter().map(|&entry| self.mention(entry)).collect();
        let path = path.into_iter().map(|entry| self.key(entry)).collect();
        TextSpan {
            text: named.join(" › "),
            link: Some(Selection { function: self.key(entry), path, inverted: false }),
        }
    }
}

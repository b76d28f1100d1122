//! What a series shows, in words.

use std::ops::Range;

use super::answer::{TrendLink, TrendPhrase};
use super::context::{Compared, TrendContext};
use crate::analysis::series::builds::Followed;
use crate::analysis::series::changes::Change;
use crate::base::problem::plural;
use crate::view::labels::mention;
use crate::workspace::PerSide;

/// What to say of a change of the total that may be no change of the code.
pub const ALL_ALIKE: &str = "All functions changed alike there, as they do when the machine's speed changes.";
/// The story names at most this many changes of functions, and as many of the total that those do not explain.
const MOST_NAMED: usize = 2;
/// A change that is less than this part of the largest is left to the table.
const WORTH_NAMING: f64 = 0.2;

/// A change, with what it is a change of.
#[derive(Clone, Copy)]
struct Event<'a> {
    followed: Followed,
    change: &'a Change,
    /// The change in the mean of a run.
    rise: f64,
}

impl Event<'_> {
    /// Whether the two go the same way, and may well lie in the same build.
    fn goes_with(&self, other: &Self) -> bool {
        self.change.may_coincide(other.change) && self.rise * other.rise > 0.0
    }

    /// Whether the two also take about the same builds, so that one sentence can give the place of both.
    fn lies_with(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| it.builds().len());
        self.goes_with(other) && own.abs_diff(theirs) <= own.min(theirs) / 4
    }

    /// The builds in which the cost moves.
    fn builds(&self) -> Range<usize> {
        self.change.build()..self.change.last_build() + 1
    }

    fn link(&self, context: &TrendContext) -> TrendLink {
        context.link(self.followed, self.change.build() - 1, self.change.last_build())
    }
}

/// The sentences, and the comparison that the first of them is about.
pub fn story(context: &TrendContext) -> (Vec<TrendPhrase>, TrendLink) {
    let findings = &context.findings;
    let of_functions = (findings.of_functions.iter()).flat_map(|(function, changes)| {
        changes
            .iter()
            .map(|change| (Followed::Function(*function), change))
    });
    let of_functions = largest_first(context, of_functions);
    let mut of_total = largest_first(context, findings.of_total.iter().map(|it| (Followed::Total, it)));
    let last = context.build_count() - 1;
    let first_look = (of_functions.first().or(of_total.first())).map_or_else(
        || context.link(Followed::Total, last - 1, last),
        |it| it.link(context),
    );
    let mut story = Story {
        context,
        phrases: Vec::new(),
    };
    let is_total_steady = of_total.is_empty();
    let leading = of_functions.iter().chain(&of_total).map(|it| it.rise.abs());
    let least = WORTH_NAMING * leading.fold(0.0, f64::max);
    let is_worth = |event: &&Event| event.rise.abs() >= WORTH_NAMING * of_functions[0].rise.abs();
    let named: Vec<_> = of_functions.iter().take(MOST_NAMED).filter(is_worth).collect();
    for together in named.chunk_by(|a, b| a.builds() == b.builds()) {
        story.tell_where(together[0]);
        for (index, event) in together.iter().enumerate() {
            story.words(if index > 0 { ", and " } else { "" });
            story.tell_what(event);
        }
        story.words(". ");
        if let Some(index) = of_total.iter().position(|total| total.lies_with(together[0])) {
            story.tell_total_there(&of_total.remove(index));
        }
    }
    let is_explained = |total: &Event| of_functions.iter().any(|it| it.goes_with(total));
    of_total.retain(|total| total.rise.abs() >= least && !is_explained(total));
    let is_even = |event: &&Event| {
        findings
            .of_machine()
            .iter()
            .any(|it| it.may_coincide(event.change))
    };
    let (even, uneven): (Vec<_>, Vec<_>) = of_total.iter().partition(is_even);
    for event in uneven.into_iter().take(MOST_NAMED) {
        story.tell(event);
        if !of_functions.is_empty() {
            story.words("No single function explains that. ");
        }
    }
    // A machine that wanders does so many times, and once is enough to say.
    if let Some(event) = even.first() {
        story.tell(event);
        story.words(format!("{ALL_ALIKE} "));
    }
    let others = of_functions.len() - named.len();
    story.words(match (of_functions.is_empty(), is_total_steady) {
        (true, true) => "No function has really changed, and neither has the total.".into(),
        (true, false) => "No function has really changed.".into(),
        (false, true) => "The total shows no change beyond its noise. ".to_owned() + &more_changes(others),
        (false, false) => more_changes(others),
    });
    if let Some(last) = story.phrases.last_mut() {
        last.text.truncate(last.text.trim_end().len());
    }
    (story.phrases, first_look)
}

fn more_changes(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("The table has {}.", plural(count, "more change")),
    }
}

fn largest_first<'a>(
    context: &TrendContext,
    all: impl Iterator<Item = (Followed, &'a Change)>,
) -> Vec<Event<'a>> {
    let event = |(followed, change): (Followed, &'a Change)| {
        let (sides, cost) = context.lineup.compared(followed, &change.levels);
        Event {
            followed,
            change,
            rise: sides.change(&cost).to_f64(),
        }
    };
    let mut events: Vec<_> = all.map(event).collect();
    events.sort_by(|a, b| b.rise.abs().total_cmp(&a.rise.abs()));
    events
}

/// The sentences so far, each followed by a space.
struct Story<'a> {
    context: &'a TrendContext,
    phrases: Vec<TrendPhrase>,
}

impl Story<'_> {
    fn words(&mut self, text: impl Into<String>) {
        let text = text.into();
        match self.phrases.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.link.is_none() => last.text += &text,
            _ => self.phrases.push(TrendPhrase { text, link: None }),
        }
    }

    fn name(&mut self, text: String, event: &Event) {
        self.phrases.push(TrendPhrase {
            text,
            link: Some(event.link(self.context)),
        });
    }

    fn tell(&mut self, event: &Event) {
        self.tell_where(event);
        self.tell_what(event);
        self.words(". ");
    }

    /// `In b7, `
    fn tell_where(&mut self, event: &Event) {
        let context = self.context;
        let change = event.change;
        self.words(if change.is_creep() { "From " } else { "In " });
        self.name(context.labels(event.builds()), event);
        let doubt = context.doubt(change).filter(|_| !change.is_creep());
        self.words(doubt.map_or(", ".into(), |doubt| format!(" ({doubt}), ")));
    }

    /// `parse rose from 120 ms to 430 ms per run (+258%)`
    fn tell_what(&mut self, event: &Event) {
        let context = self.context;
        let change = event.change;
        match event.followed {
            Followed::Total => self.words("the total"),
            Followed::Function(function) => self.name(mention(&context.lineup.functions, function), event),
        }
        let verb = match (change.is_creep(), event.rise > 0.0) {
            (true, true) => "crept up",
            (true, false) => "crept down",
            (false, true) => "rose",
            (false, false) => "fell",
        };
        let Compared { sides, cost, costs } = context.compared(event.followed, &change.levels);
        let PerSide { baseline, candidate } = PerSide::from_fn(|side| sides.value(&cost, side).to_f64());
        let largest = baseline.abs().max(candidate.abs());
        let [from, to] = [baseline, candidate].map(|value| costs.phrase(value, largest, false, false));
        let amount = match from == to {
            true => format!(
                "by {}",
                costs.phrase(event.rise.abs(), event.rise.abs(), false, true)
            ),
            false => format!("from {from} to {}", costs.phrase(candidate, largest, false, true)),
        };
        self.words(format!(
            " {verb} {amount}{}{}",
            self.per_run(),
            costs.growth_remark(&cost)
        ));
    }

    fn tell_total_there(&mut self, event: &Event) {
        let Compared { cost, costs, .. } = self.context.compared(Followed::Total, &event.change.levels);
        self.words(format!(
            "The total {} there by {}{}. ",
            if event.rise > 0.0 { "rose" } else { "fell" },
            costs.phrase(event.rise.abs(), event.rise.abs(), false, true),
            costs.growth_remark(&cost)
        ));
    }

    fn per_run(&self) -> &'static str {
        let has_means = self.context.lineup.run_count() > self.context.build_count();
        if has_means { " per run" } else { "" }
    }
}

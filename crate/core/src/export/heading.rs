//! What a table or a picture says of itself, for a reader who does not have the page.

use crate::analysis::options::{AnalysisOptions, PairingOptions, SampleOptions, StackOptions};
use crate::analysis::pairing::search::Search;
use crate::base::problem::excerpt;
use crate::view::labels::titled;
use crate::view::summary::Summary;

/// The totals, and the metric where their unit does not name it.
pub fn title(summary: &Summary) -> String {
    titled(&summary.metric, &summary.headline)
}

/// What a reader must know about how the numbers were narrowed.
pub fn remarks(summary: &Summary, options: &AnalysisOptions, search: &Search) -> Vec<String> {
    // Each group is taken apart whole, so that a new option does not compile until it is dealt with here.
    let SampleOptions {
        threads,
        thread_pattern,
        hide_idle_threads,
        labels,
        time: _,
        base_time: _,
    } = &options.samples;
    let StackOptions {
        filters: _,
        hide_system_code,
        hide_inlined,
    } = &options.stacks;
    let PairingOptions {
        rules: _,
        literal: _,
        merge_instantiations,
        merge_lines: _,
        split_generics: _,
    } = &options.pairing;

    let mut remarks = summary.chips.clone();
    remarks.extend(summary.time_chip.clone());
    remarks.extend(summary.base_time_chip.clone());
    let threads: Vec<_> = threads.iter().chain(thread_pattern).map(String::as_str).collect();
    remarks.extend((!threads.is_empty()).then(|| format!("threads: {}", excerpt(&threads.join(", ")))));
    remarks.extend(
        labels
            .iter()
            .map(|label| excerpt(&format!("label: {}={}", label.key, label.value))),
    );
    let switches = [
        (hide_idle_threads, "without idle threads"),
        (hide_system_code, "system code hidden"),
        (hide_inlined, "inlined frames hidden"),
        (merge_instantiations, "instantiations merged"),
    ];
    remarks.extend(
        switches
            .iter()
            .filter(|(is_on, _)| **is_on)
            .map(|(_, text)| text.to_string()),
    );
    remarks.extend(
        options
            .only
            .filter(|_| summary.comparing)
            .map(|side| format!("{} only", side.name())),
    );
    remarks.extend((!search.text.is_empty()).then(|| format!("search: {}", excerpt(&search.text))));
    remarks.extend(summary.showing.clone());
    remarks
}

/// How far the numbers can be trusted. The reader has no files to give, so only the facts are told.
pub fn cautions(summary: &Summary) -> impl Iterator<Item = &str> {
    [&summary.range_note, &summary.noise]
        .into_iter()
        .filter_map(Option::as_deref)
        .chain(summary.warnings.iter().map(|warning| warning.text.as_str()))
}

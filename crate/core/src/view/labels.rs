//! What rows, sentences and chips call things.

use super::context::ViewContext;
use crate::analysis::active_runs::has_both_sides;
use crate::analysis::keys::{FunctionKey, LineKey, RowKey};
use crate::analysis::options::{Action, Filter, Target};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::members::unresolved_name;
use crate::base::escape::{shown, visible};
use crate::base::path::base_name;
use crate::base::problem::excerpt;
use crate::base::wire::answers;
use crate::workspace::{Run, Side};

answers! {
    /// What a row is about: a function, or in a grouped table a line, a file or a binary.
    /// Its texts are safe to show, and cut if they are very long.
    pub struct Subject {
        /// The function; for a file or a binary, its heaviest one.
        pub key: FunctionKey,
        /// The start of the short name, which may be dimmed or cut: namespaces, or folders.
        pub scope: String,
        /// The rest of the short name. With `scope`, no other row has it.
        pub name: String,
        /// The name with all its parameters.
        pub full_name: String,
        /// The base name of its binary.
        pub module: String,
        /// The path of its source file.
        pub file: String,
        /// Whether the compiler put its code inside its callers.
        pub inlined: bool,
        /// Whether it has no symbol.
        pub unresolved: bool,
    }
}

/// `headline`, after the name of the `metric` unless it has that.
pub fn titled(metric: &str, headline: &str) -> String {
    let metric = visible(metric);
    match headline.contains(&*metric) {
        true => headline.into(),
        false => format!("{metric}: {headline}"),
    }
}

/// A line of a file, in short: `acme.cc:21`.
pub fn place(file: &str, line: u32) -> String {
    format!("{}:{line}", shown(base_name(file)))
}

/// `function` as rows name it.
pub fn subject(context: &ViewContext, function: PairedId) -> Subject {
    subject_in(context.functions(), function, context.options.full_names)
}

/// The same for a function of any index. `full_names` keeps its parameters and template arguments.
pub fn subject_in(functions: &FunctionIndex, function: PairedId, full_names: bool) -> Subject {
    let full_name = &[functions.full_name(function), functions.type_arguments(function)].concat();
    let short = functions.short_name(function);
    let (short_scope, short_name) = short.text.split_at(short.scope_length);
    Subject {
        key: functions.key(function),
        scope: if full_names {
            String::new()
        } else {
            shown(short_scope)
        },
        name: shown(if full_names { full_name } else { short_name }),
        full_name: shown(full_name),
        module: shown(base_name(functions.module_path(function))),
        file: shown(functions.file(function)),
        inlined: functions.is_inlined(function),
        unresolved: functions.paired[function].unresolved,
    }
}

/// `function` as sentences and chips name it: its short name, without its scopes if that is long.
pub fn mention(functions: &FunctionIndex, function: PairedId) -> String {
    const LONG: usize = 40;
    let short = functions.short_name(function);
    let (scope, name) = short.text.split_at(short.scope_length);
    // The outer scopes go first, since a name says little without its class or its package.
    let class = scope.strip_suffix('.').and_then(|scope| scope.rfind(['.', '/']));
    let choices = [&short.text, &short.text[class.map_or(0, |dot| dot + 1)..]];
    excerpt(&shown(
        choices.into_iter().find(|it| it.len() <= LONG).unwrap_or(name),
    ))
}

/// The `label` of a package as the legend and chips show it.
pub fn package_text(label: &str) -> String {
    match label {
        "" => "(no package)".into(),
        label => excerpt(&shown(label)),
    }
}

/// The text of a filter's chip: `focus: parse`.
pub fn chip(functions: &FunctionIndex, filter: &Filter) -> String {
    let action = match filter.action {
        Action::Focus => "focus",
        Action::Hide => "hide",
        Action::Drop => "drop",
        Action::Collapse | Action::Squash => "collapse",
        Action::FoldRecursion => "fold recursion",
    };
    let or = |text: &str, missing: &str| excerpt(&shown(if text.is_empty() { missing } else { text }));
    let target = match &filter.target {
        Target::Pattern(pattern) => or(pattern, "all"),
        Target::Row(RowKey::Binary(name)) => or(name, "(no binary)"),
        Target::Row(RowKey::Unnamed(name)) => or(&unresolved_name(name), ""),
        Target::Row(RowKey::File(path)) => or(base_name(path), "(no file)"),
        Target::Row(RowKey::Line(line)) => line_label(line, &functions.runs),
        Target::Row(RowKey::Function(key)) if let Some(function) = functions.find(key) => {
            mention(functions, function)
        }
        Target::Package(key) => package_text(functions.packages().label_of(key)),
        Target::Row(RowKey::Function(_) | RowKey::Path(_) | RowKey::Branch(_)) => {
            "(not in these profiles)".into()
        }
    };
    format!("{action}: {target}")
}

fn line_label(line: &LineKey, runs: &[Run]) -> String {
    let place = place(&line.file, line.number);
    match line.side(runs) {
        Some(Side::Baseline) if has_both_sides(runs) => format!("{place} in the baseline"),
        _ => place,
    }
}

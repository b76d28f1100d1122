//! How the command words what is missing.

use profscope_core::front_end::{Advice, Need};

/// The step that gives what is needed, as a sentence.
pub fn last_step(need: &Need) -> String {
    match need {
        Need::Binary { name } => format!("Name {name} among the arguments."),
        Need::DebugFile { name } => format!("Name the debug file of {name} among the arguments."),
        Need::KernelSymbols => {
            "Name a copy of /proc/kallsyms, made as root on that machine, among the arguments.".into()
        }
        Need::Source {
            name,
            baseline: false,
        } => format!("Name {name} or its folder among the arguments."),
        Need::Source { name, baseline: true } => {
            format!("Name the baseline's {name} or its folder after --base.")
        }
        Need::Processor => "Choose one with --arch.".into(),
        Need::Format => "To name a format, add --format NAME.".into(),
        Need::FunctionName => "`profscope top` lists the functions.".into(),
        Need::SourcesOnly => "To take only the sources from a folder, give it with --sources.".into(),
    }
}

/// The fact, and then the step to take.
pub fn text_of(Advice { text, need }: &Advice) -> String {
    match need {
        Some(need) => format!("{text} {}", last_step(need)),
        None => text.clone(),
    }
}

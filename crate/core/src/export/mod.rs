//! Writing out what a options shows.

mod escaping;
mod filtered;
mod hiding;
mod markdown;
pub mod merge;
mod profiles;
mod saving;
mod state;
mod svg;
mod table;
#[cfg(test)]
mod tests;

use std::io::Write;

pub use self::hiding::is_key_file;
use self::hiding::{Aliases, Hidden};
use crate::analysis::active_runs::ActiveRuns;
use crate::base::path::base_name;
use crate::base::problem::{Problem, Result, excerpt, plural};
use crate::format::{FORMATS, Format};
use crate::profile::Profile;
use crate::view::api::{AnalysisOptions, ExportQuery, ExportTarget, Exported, Message, Side, Summary, View};
use crate::workspace::Workspace;

const SAVED: &str = "profscope";
/// The targets that are no profile format: name, title and extension.
const REPORTS: [(&str, &str, &str); 4] = [
    ("svg", "Flame graph (SVG)", "svg"),
    ("csv", "Table of functions (CSV)", "csv"),
    ("markdown", "Table of functions (Markdown)", "md"),
    (SAVED, "profscope (all runs, filters and view)", "profscope"),
];

pub fn export_targets() -> Vec<ExportTarget> {
    let report = |(name, title, extension): (&str, &str, &str)| ExportTarget {
        name: name.into(),
        title: title.into(),
        extension: extension.into(),
        binary: name == SAVED,
        one_profile: false,
    };
    FORMATS.iter().filter_map(profile_target).chain(REPORTS.map(report)).collect()
}

/// The target to write `profile` to if the user names none, and a notice if that is a surprise.
pub fn default_target(profile: &Profile) -> (ExportTarget, Option<Problem>) {
    let (format, notice) = Format::default_for(profile);
    (profile_target(format).expect("the default format has a writer"), notice)
}

fn profile_target(format: &Format) -> Option<ExportTarget> {
    let writer = format.write.as_ref()?;
    Some(ExportTarget {
        name: format.name.into(),
        title: format.title.into(),
        extension: writer.extension.into(),
        binary: writer.binary,
        one_profile: true,
    })
}

impl Workspace {
    pub fn export(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        bytes: &mut dyn Write,
    ) -> Result<Exported> {
        let targets = export_targets();
        let Some(target) = targets.iter().find(|target| target.name == query.to) else {
            let known: Vec<_> = targets.into_iter().map(|target| target.name).collect();
            let problem = Problem::new(format!("profscope cannot write {}", query.to));
            return Err(problem.remedy(format!("Choose one of: {}.", known.join(", "))));
        };
        let mut aliases = query.hide_names.then(Aliases::default);
        let notices = match (Format::named(&target.name), &mut aliases) {
            (Some(format), aliases) => {
                self.write_profile(options, query.side, format, aliases.as_mut(), bytes)?
            }
            (None, None) => self.write_report(options, query, bytes)?,
            (None, Some(aliases)) => self.write_hidden_report(options, query, aliases, bytes)?,
        };
        let (strings, key) = aliases.map(Aliases::finish).transpose()?.unzip();
        Ok(Exported {
            file_name: self.file_name(options, query, target),
            notices: notices.iter().map(Message::from).collect(),
            strings: strings.unwrap_or_default(),
            key,
        })
    }

    fn write_report(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        bytes: &mut dyn Write,
    ) -> Result<Vec<Problem>> {
        match query.to.as_str() {
            "svg" => self.write_svg(options, &query.view, bytes),
            "csv" => self.write_csv(options, &query.view, bytes),
            "markdown" => self.write_markdown(options, &query.view, bytes).map(|()| Vec::new()),
            _ => self.save(options, query, bytes),
        }
    }

    fn write_hidden_report(
        &mut self,
        options: &AnalysisOptions,
        query: &ExportQuery,
        aliases: &mut Aliases,
        bytes: &mut dyn Write,
    ) -> Result<Vec<Problem>> {
        let Hidden { mut workspace, options, view } = self.hidden(options, &query.view, aliases)?;
        let mut notices = workspace.write_report(&options, &ExportQuery { view, ..query.clone() }, bytes)?;
        let unused = self.admitted().count() - workspace.runs.len();
        if query.to == SAVED && unused > 0 {
            notices
                .push(Problem::new(format!("left out, as not part of this view: {}", plural(unused, "run"))));
        }
        Ok(notices)
    }

    /// After the first run that is written, or `diff`.
    fn file_name(&self, options: &AnalysisOptions, query: &ExportQuery, target: &ExportTarget) -> String {
        let runs = ActiveRuns::new(&self.runs, options).runs;
        let is_comparison = Side::BOTH.iter().all(|&side| runs.iter().any(|run| run.side == side));
        let side = query.side.filter(|_| target.one_profile).or(options.only);
        let side = side.filter(|_| is_comparison && target.name != SAVED);
        let first = runs.iter().find(|run| side.is_none_or(|side| run.side == side));
        let name = first.filter(|_| !query.hide_names).map_or("", |run| base_name(&run.path));
        let is_plain = |character: char| character.is_alphanumeric() || "-_".contains(character);
        let stem = name.split('.').next().unwrap_or(name).chars().take(80);
        let stem: String = stem.map(|character| if is_plain(character) { character } else { '_' }).collect();
        let stem = match stem.trim_start_matches(['-', '_']) {
            _ if is_comparison && side.is_none() => "diff",
            "" => "profile",
            stem => stem,
        };
        format!("{stem}.{}", target.extension)
    }
}

/// The totals, and the metric where their unit does not name it.
fn title(summary: &Summary) -> String {
    let metric = crate::base::escape::visible(&summary.metric);
    match summary.headline.contains(&*metric) {
        true => summary.headline.clone(),
        false => format!("{metric}: {}", summary.headline),
    }
}

/// What a reader of a table or a picture must know about how it was narrowed.
fn remarks(summary: &Summary, options: &AnalysisOptions, view: &View) -> Vec<String> {
    let mut remarks = summary.chips.clone();
    let threads = options.threads.iter().chain(&options.thread_pattern).map(String::as_str);
    let threads = excerpt(&threads.collect::<Vec<_>>().join(", "));
    remarks.extend((!threads.is_empty()).then(|| format!("threads: {threads}")));
    remarks
        .extend(options.labels.iter().map(|label| excerpt(&format!("label: {}={}", label.key, label.value))));
    let switches = [
        (options.hide_idle_threads, "without idle threads"),
        (options.hide_system_code, "system code hidden"),
        (options.hide_inlined, "inlined frames hidden"),
        (options.merge_instantiations, "instantiations merged"),
        (summary.comparing && options.only == Some(Side::Baseline), "baseline only"),
        (summary.comparing && options.only == Some(Side::Candidate), "candidate only"),
    ];
    remarks.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, text)| text.to_string()));
    remarks.extend((!view.search.text.is_empty()).then(|| format!("search: {}", excerpt(&view.search.text))));
    remarks.extend(summary.showing.clone());
    remarks
}

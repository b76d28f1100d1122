//! `profscope compare`

use clap::Args;
use profscope_core::front_end::quiet_note;
use profscope_core::front_end::{
    ChangeSummary, CostText, Functions, FunctionsQuery, GateVerdict, Renames, Summary, Verdict, Window,
};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::flags::{AnalysisFlags, Inputs, ListFlags, ScaleFlag, for_people};
use crate::gate::{GateAnswer, GateFlags, HeldFunctions};
use crate::input::{Plan, Viewed};
use crate::output::Column::{Name, Number, Word};
use crate::output::json::{self, Change, Measure, Names};
use crate::output::{self, Cell, DIM, Report, STRONG, Table, advice, messages};

/// Say what changed between two builds, and what is only noise
///
/// Functions pair across build folders, moved lines and compiler suffixes. Rows are self costs. With three
/// or more runs on each side, a change is judged against the spread of the runs.
#[derive(Args)]
#[command(after_help = "\
Examples:
  profscope compare after/ --base before/
  profscope compare new*.prof --base old*.prof
  profscope compare after/ --base before/ --fail-above 3% --function parse")]
pub struct Compare {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    scale: ScaleFlag,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    held: HeldFunctions,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    list: ListFlags,
    #[command(flatten)]
    options: AnalysisFlags,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let plan = Plan {
            functions_only: true,
            ..Plan::default()
        };
        let Viewed {
            engine, mut options, ..
        } = Viewed::open(&self.inputs, &self.options, plan)?;
        options.scale = self.scale.or(options.scale);
        options.only = None;
        // The gate judges the same functions whatever is printed.
        let gate_options = options.clone();
        if !self.list.json {
            for_people(&mut options);
        }
        let summary = engine.summary(&options)?;
        if !summary.comparing {
            return Err(Failure::Usage(
                "there is nothing to compare with\nName the baseline: --base FILE...".into(),
            ));
        }
        let gate = self.gate.judge(&self.held, engine, &gate_options)?;
        let story = engine.change_summary(&options)?;
        let window = self.list.window();
        let fold_noise = !self.list.json && window != Window::ALL;
        let functions = engine.functions(
            &options,
            &FunctionsQuery {
                fold_noise,
                window,
                recorded_names: self.list.json,
                ..FunctionsQuery::default()
            },
        )?;
        // What a binary would mend has been said with the notices of the files.
        for warning in summary.warnings.iter().filter(|warning| warning.need.is_none()) {
            messages::notice(&advice::text_of(warning));
        }

        let printed = if self.list.json {
            json::print(&Answer {
                drift: story.drift,
                gate: gate.as_ref().map(|gate| self.gate.answer(gate)),
                ..Answer::of(&summary, &functions)
            })
        } else if self.markdown {
            output::print(
                engine
                    .markdown_comparison(&options, window, gate.as_ref())?
                    .as_bytes(),
            )
        } else {
            let account = Account {
                story,
                summary,
                functions,
                fold_noise,
            };
            account.report(gate.as_ref()).print()
        };
        // A reader that stops early must not turn a regression into a success.
        gate.map_or(Ok(()), |gate| self.gate.enforce(&gate)).and(printed)
    }
}

/// The comparison, for people.
struct Account {
    summary: Summary,
    story: ChangeSummary,
    functions: Functions,
    fold_noise: bool,
}

impl Account {
    fn story(&self) -> String {
        self.story.phrases.iter().map(|phrase| &*phrase.text).collect()
    }

    /// What follows the table.
    fn remarks(&self) -> Vec<String> {
        let quiet = quiet_note(self.functions.noise_count).filter(|_| self.fold_noise);
        let renames = self.story.suggestions.iter().map(|suggestion| {
            let flag = if suggestion.rule.renames == Renames::Files {
                "--mod-filename"
            } else {
                "--mod-funcname"
            };
            let gone = &suggestion.gone.name;
            let new = &suggestion.new.name;
            let expression = suggestion.rule.expression.replace('\'', r"'\''");
            format!("If {gone} was renamed to {new}, add {flag}='{expression}'.")
        });
        quiet
            .into_iter()
            .chain(self.summary.noise.clone())
            .chain(renames)
            .collect()
    }

    fn report(&self, gate: Option<&GateVerdict>) -> Report {
        let numbers = ["Base", "Candidate", "Change", "%", "95% interval"].map(Number);
        let mut table = Table::new([&numbers[..], &[Word("Verdict"), Name("Function"), Name("In")]].concat());
        for row in &self.functions.rows {
            let Some(comparison) = &row.own.comparison else {
                continue;
            };
            let [change, relative] = Cell::figure(&row.own);
            let one_sided = matches!(comparison.verdict, Verdict::New | Verdict::Gone);
            let ends = [&comparison.low, &comparison.high].into_iter().flatten();
            let ends: Vec<_> = ends.map(CostText::or_zero).collect();
            table.row([
                Cell::amount(&comparison.base),
                Cell::amount(&row.own.value),
                change,
                if one_sided { Cell::default() } else { relative },
                Cell::styled(DIM, &ends.join(" to ")),
                Cell::judged(comparison, comparison.verdict.word()),
                Cell::name(&row.subject).remark(row.note.as_deref().unwrap_or_default()),
                Cell::home(&row.subject),
            ]);
        }
        let mut report = Report::of(&self.summary);
        report.paragraph(&self.story());
        report.gap();
        report.table(&table);
        report.rest(self.functions.rows.len(), self.functions.row_count);
        report.gap();
        self.remarks().iter().for_each(|remark| report.paragraph(remark));
        if let Some(gate) = gate {
            report.gap();
            report.line(STRONG, &gate.text);
        }
        report
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    measure: Measure<'a>,
    total: Option<Change<'a>>,
    drift: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<GateAnswer<'a>>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    names: Names<'a>,
    #[serde(flatten)]
    change: Option<Change<'a>>,
}

impl<'a> Answer<'a> {
    fn of(summary: &'a Summary, functions: &'a Functions) -> Self {
        let rows = functions.rows.iter().map(|row| Row {
            names: Names::of(row),
            change: Change::of(&row.own),
        });
        Self {
            measure: Measure::of(summary),
            total: Change::of(&summary.total),
            drift: None,
            gate: None,
            rows: rows.collect(),
        }
    }
}

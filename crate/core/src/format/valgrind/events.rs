//! The `events:` line, and the `event:` lines that give events titles or derive new ones.

use hashbrown::HashMap;

use crate::base::limits;
use crate::base::problem::OPEN_SEPARATELY;
use crate::base::problem::{Problem, Result, excerpt};
use crate::profile::{Breakdown, Builder, Certainty, Metric};

/// What Valgrind counts by simulation. Time, and the events of other programs, vary from run to run.
const COUNTED: &str = "Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw I2mr D2mr D2mw ILdmr DLdmr DLdmw \
                       Bc Bcm Bi Bim Ge sysCount AcCost1 SpLoss1 AcCost2 SpLoss2";

/// The events that a file records, and those that it defines.
#[derive(Default)]
pub struct Events {
    /// The columns of a row. Empty until `events:` has been read.
    pub recorded: Vec<String>,
    definitions: Vec<Definition>,
}

struct Definition {
    name: String,
    formula: Option<String>,
    title: Option<String>,
}

impl Events {
    /// Reads the value of an `events:` line.
    pub fn record(&mut self, value: &str, builder: &mut Builder) -> Result<()> {
        if self.recorded.is_empty() {
            for name in value.split_whitespace() {
                builder.add_metric(Metric::new(name, "count", Certainty::Unknown))?;
                self.recorded.push(name.to_owned());
            }
        }
        if self.recorded.is_empty() {
            return Err(Problem::new("the `events:` line names no event"));
        }
        if !value.split_whitespace().eq(&self.recorded) {
            let now = excerpt(value);
            let before = excerpt(&self.recorded.join(" "));
            return Err(Problem::new(format!(
                "these events ({now}) are not those of the part before ({before})"
            ))
            .remedy(OPEN_SEPARATELY));
        }
        Ok(())
    }

    /// Reads the value of an `event:` line: `NAME [= FORMULA] [: TITLE]`.
    pub fn define(&mut self, value: &str) -> Result<()> {
        // perf's event names hold colons of their own.
        let (rest, title) = value
            .split_once(" : ")
            .or_else(|| value.split_once(':'))
            .unwrap_or((value, ""));
        let (name, formula) = rest.split_once('=').unwrap_or((rest, ""));
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let name = name.trim().to_owned();
        let formula = given(formula);
        let title = given(title);
        if let Some(known) = self.definitions.iter_mut().find(|known| known.name == name) {
            known.formula = known.formula.take().or(formula);
            known.title = known.title.take().or(title);
        } else if self.definitions.len() < limits::METRICS {
            self.definitions.push(Definition { name, formula, title });
        } else {
            return Err(limits::exceeded("the list of events", limits::METRICS, "events"));
        }
        Ok(())
    }

    /// Describes the recorded metrics and adds the derived ones, once all rows are read.
    pub fn describe(&self, builder: &mut Builder, by_valgrind: bool) -> Result<()> {
        if self
            .definitions
            .iter()
            .filter(|definition| definition.formula.is_some())
            .count()
            > limits::FORMULAS
        {
            return Err(limits::exceeded(
                "the list of derived events",
                limits::FORMULAS,
                "events",
            ));
        }
        for metric in &mut builder.profile.metrics {
            let definition = self
                .definitions
                .iter()
                .find(|definition| definition.name == metric.name);
            metric.title = definition.and_then(|definition| definition.title.clone());
            let stated = unit_in(&metric.name).or_else(|| unit_in(metric.title.as_ref()?));
            metric.unit = stated.unwrap_or("count").into();
            if by_valgrind && COUNTED.split_whitespace().any(|name| name == metric.name) {
                metric.certainty = Certainty::Exact;
            }
        }
        if self
            .definitions
            .iter()
            .all(|definition| definition.formula.is_none())
        {
            return Ok(());
        }
        let known = self.weights();
        let mut derived = Vec::new();
        for Definition { name, formula, title } in &self.definitions {
            let Some(formula) = formula.as_ref().filter(|_| !self.recorded.contains(name)) else {
                continue;
            };
            let Some(weights) = known.get(name.as_str()) else {
                let what = format!("left out the event {name}: cannot compute `{}`", excerpt(formula));
                builder
                    .notice(Problem::new(what).remedy("A formula is a sum of events, each times a number."));
                continue;
            };
            let mut terms = builder
                .profile
                .metrics
                .iter()
                .zip(weights)
                .filter(|&(_, &weight)| weight != 0);
            let is_exact = terms.all(|(metric, _)| metric.certainty == Certainty::Exact);
            let metric = Metric::new(
                name,
                "count",
                if is_exact {
                    Certainty::Exact
                } else {
                    Certainty::Unknown
                },
            );
            builder.add_metric(Metric {
                title: title.clone(),
                formula: Some(formula.clone()),
                ..metric
            })?;
            derived.push(weights.as_slice());
        }
        if derived.is_empty() {
            Ok(())
        } else {
            add_derived_costs(builder, self.recorded.len(), &derived)
        }
    }

    /// Each event that can be computed, as its multiple of every recorded one.
    fn weights(&self) -> HashMap<&str, Vec<i64>> {
        let recorded = self.recorded.len();
        let only = |index| (0..recorded).map(|column| i64::from(column == index)).collect();
        let mut known: HashMap<&str, Vec<i64>> = self
            .recorded
            .iter()
            .enumerate()
            .map(|(index, name)| (name.as_str(), only(index)))
            .collect();
        let mut waiting: Vec<_> = (self.definitions.iter())
            .filter(|definition| !known.contains_key(definition.name.as_str()))
            .filter_map(|definition| Some((definition.name.as_str(), terms(definition.formula.as_ref()?)?)))
            .collect();
        // A formula may use those that come after it, so go round until a pass settles none.
        loop {
            let before = waiting.len();
            waiting.retain(|(name, terms)| {
                let is_ready = terms.iter().all(|(_, event)| known.contains_key(event));
                let weight = |column| {
                    let add = |sum: i64, (factor, event): &(i64, &str)| {
                        sum.checked_add(factor.checked_mul(known[event].get(column).copied()?)?)
                    };
                    terms.iter().try_fold(0, add)
                };
                if is_ready && let Some(weights) = (0..recorded).map(weight).collect::<Option<Vec<i64>>>() {
                    known.insert(name, weights);
                }
                !is_ready
            });
            if waiting.len() == before {
                return known;
            }
        }
    }
}

/// Parses a formula such as `Ir + 10 L1m - 100 * LLm` into factors and events.
fn terms(formula: &str) -> Option<Vec<(i64, &str)>> {
    let mut terms = Vec::new();
    let mut rest = formula;
    while !rest.is_empty() && terms.len() < limits::FORMULAS {
        let sign = if rest.starts_with('-') { -1 } else { 1 };
        let term = rest.strip_prefix(['+', '-']).unwrap_or(rest).trim_start();
        let (digits, term) = term.split_at(term.find(|c: char| !c.is_ascii_digit())?);
        let factor: i64 = if digits.is_empty() {
            1
        } else {
            digits.parse().ok()?
        };
        let term = term.trim_start_matches([' ', '\t', '*']);
        let (event, after) = term.split_at(term.find([' ', '\t', '+', '-']).unwrap_or(term.len()));
        terms.push((sign * factor, event));
        rest = after.trim_start();
    }
    rest.is_empty().then_some(terms)
}

fn add_derived_costs(builder: &mut Builder, recorded: usize, derived: &[&[i64]]) -> Result<()> {
    let mut costs = vec![0; recorded + derived.len()];
    let derive = |row: &mut dyn Iterator<Item = i64>, costs: &mut [i64]| -> Result<()> {
        let (recorded, results) = costs.split_at_mut(recorded);
        recorded
            .iter_mut()
            .zip(row)
            .for_each(|(cost, value)| *cost = value);
        for (result, weights) in results.iter_mut().zip(derived) {
            let add = |sum: i64, (cost, weight): (&i64, &i64)| sum.checked_add(cost.checked_mul(*weight)?);
            *result = recorded
                .iter()
                .zip(*weights)
                .try_fold(0, add)
                .ok_or_else(Problem::overflow)?;
        }
        Ok(())
    };
    for sample in builder.profile.samples.ids() {
        derive(&mut builder.profile.costs.row(sample), &mut costs)?;
        (recorded..costs.len()).try_for_each(|metric| builder.add_cost(sample, metric, costs[metric]))?;
    }
    for call in builder.profile.calls.ids() {
        derive(&mut builder.profile.call_costs.row(call), &mut costs)?;
        costs[..recorded].fill(0);
        builder.add_call(builder.profile.calls[call], 0, &costs)?;
    }
    for breakdown in builder.profile.breakdowns.values_mut() {
        let mut widened = Breakdown::default();
        breakdown.for_each(recorded, |position, row| {
            derive(&mut row.iter().copied(), &mut costs)?;
            widened.push(position, &costs);
            Ok(())
        })?;
        *breakdown = widened;
    }
    Ok(())
}

/// The unit that a name or title ends with: `cpu(ms)`, `sysTime (elapsed ns)`. Xdebug's `(10ns)` is
/// none, since its costs would have to be converted.
pub fn unit_in(text: &str) -> Option<&'static str> {
    let (_, inside) = text.strip_suffix(')')?.rsplit_once('(')?;
    let mut words = inside.rsplit(' ');
    let unit = match words.next()? {
        "ns" | "nanoseconds" => "nanoseconds",
        "us" | "µs" | "microseconds" => "microseconds",
        "ms" | "milliseconds" => "milliseconds",
        "s" | "seconds" => "seconds",
        "B" | "bytes" => "bytes",
        _ => return None,
    };
    words
        .all(|word| !word.contains(|c: char| c.is_ascii_digit()))
        .then_some(unit)
}

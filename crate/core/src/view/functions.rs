//! The table of functions, and searching.

use std::cmp::Reverse;

use super::rows::{Sheet, SheetKey};
use crate::analysis::costs::noise::Noise;
use crate::analysis::costs::tally::Cost;
use crate::analysis::pairing::function_index::PairedId;
use crate::analysis::results::Analysis;
use crate::analysis::tables::search::{self, Matcher};
use crate::analysis::tables::table::{Group, RowId, Table, row_of};
use crate::base::problem::Result;
use crate::profile::Column;
use crate::view::api::{
    AnalysisOptions, Dots, FunctionKey, FunctionRow, Functions, FunctionsQuery, Matches, Search, Side, Sort,
    SortBy,
};
use crate::view::cells::CostFormatter;
use crate::view::units::{grouped, rough_percent};
use crate::workspace::Workspace;

const MATCHES_LISTED: usize = 1_000;

#[derive(PartialEq)]
pub struct OrderKey(SheetKey, Sort, Search, bool);

pub struct Order {
    rows: Vec<RowId>,
    noise_count: u32,
}

impl Workspace {
    pub fn functions(&mut self, options: &AnalysisOptions, query: &FunctionsQuery) -> Result<Functions> {
        let scene = self.scene(options)?;
        let unfolded = query.fold_unresolved.then(|| query.unfolded.clone());
        let key = SheetKey { grouping: query.grouping, unfolded, columns: query.columns.clone() };
        let sheet = scene.sheet(&key, &self.sources)?;
        let order_key = OrderKey(key, query.sort.clone(), query.search.clone(), query.fold_noise);
        let order = scene.kept.order.get(order_key, || scene.order(&sheet, query))?;
        let located = query.locate.as_ref().and_then(|key| scene.entry(key).ok()).and_then(|entry| {
            let wanted = &scene.catalog().entries[entry];
            let holds = |&row: &RowId| match sheet.table.groups[row] {
                Group::Module(module) => module == wanted.module,
                Group::Unresolved(module) => wanted.unresolved && module == wanted.module,
                group => scene.entry_in(&sheet, group) == entry,
            };
            order.rows.iter().position(holds)
        });
        Ok(Functions {
            row_count: order.rows.len() as u32,
            rows: query
                .window
                .of(&order.rows)
                .iter()
                .map(|&row| scene.row(&sheet, row, query))
                .collect::<Result<_>>()?,
            noise_count: order.noise_count,
            located: located.map(|index| index as u32),
            estimated: sheet.table.estimated,
        })
    }

    pub fn matches(&mut self, options: &AnalysisOptions, query: &Search) -> Result<Matches> {
        let scene = self.scene(options)?;
        let matches = scene.matches(query)?;
        let found = scene.heaviest_first(&matches)?;
        let (cost, side) = (search::cost_through(&scene.measurement, &matches), scene.sides().shown());
        let share =
            cost.sums[side.index()] as f64 / (scene.sides().totals[side.index()] as f64).abs().max(1.0);
        let about = if scene.measurement.is_estimated() { "about " } else { "" };
        let text = match found.len() {
            0 => "no matches".into(),
            1 => format!("1 match, {about}{} of total", rough_percent(share, false)),
            count => {
                format!("{} matches, {about}{} of total", grouped(count as u128), rough_percent(share, false))
            }
        };
        Ok(Matches {
            text,
            functions: found.into_iter().take(MATCHES_LISTED).map(|entry| scene.key(entry)).collect(),
        })
    }

    /// The functions of exactly that name, or else those that match it as a pattern; heaviest first.
    pub fn find(&mut self, options: &AnalysisOptions, name: &str) -> Result<Vec<FunctionKey>> {
        let scene = self.scene(options)?;
        let found = scene.heaviest_first(&search::named(scene.catalog(), name)?)?;
        Ok(found.into_iter().map(|entry| scene.key(entry)).collect())
    }
}

impl Analysis {
    /// Those of `entries` that have cost.
    pub(super) fn heaviest_first(&self, entries: &Column<PairedId, bool>) -> Result<Vec<PairedId>> {
        let table = self.functions()?;
        let mut found: Vec<_> =
            entries.ids().filter(|&entry| entries[entry] && table.has_cost(row_of(entry))).collect();
        let size = |entry| {
            [&table.costs.own, &table.costs.total]
                .map(|costs| self.sides().magnitude(&costs.get(row_of(entry))))
        };
        found.sort_by_key(|&entry| Reverse(size(entry)));
        Ok(found)
    }

    /// The cost that `sort` goes by, and what judges it.
    fn sorted_cost<'a>(
        &'a self,
        sheet: &'a Sheet,
        query: &FunctionsQuery,
        row: RowId,
    ) -> Result<(Cost, &'a Noise)> {
        let table = &sheet.table;
        let column = |name: &String| {
            query.columns.iter().position(|column| column == name).map(|index| &sheet.columns[index].1)
        };
        Ok(match &query.sort.by {
            SortBy::Total => (table.costs.total.get(row), &table.total_noise),
            SortBy::Calls => (self.calls_of(table.groups[row])?.unwrap_or_default(), &self.call_noise),
            SortBy::Metric(name) if let Some(other) = column(name) => (
                other.find(table.groups[row]).map(|row| other.costs.own.get(row)).unwrap_or_default(),
                &other.own_noise,
            ),
            _ => (table.costs.own.get(row), &table.own_noise),
        })
    }

    fn order(&self, sheet: &Sheet, query: &FunctionsQuery) -> Result<Order> {
        let (table, sides) = (&sheet.table, self.sides());
        let (matcher, matches) =
            (Matcher::new(&query.search.text, query.search.regex)?, self.matches(&query.search)?);
        let has_cost = |row| {
            let in_column = |(_, other): &(_, Table)| {
                other.find(table.groups[row]).is_some_and(|row| other.has_cost(row))
            };
            table.has_cost(row) || sheet.columns.iter().any(in_column)
        };
        let (mut ranked, mut noise_count) = (Vec::new(), 0);
        for (row, &group) in table.groups.iter().filter(|&(row, _)| has_cost(row)) {
            let entry = self.entry_in(sheet, group);
            let is_match = match group {
                _ if query.search.text.is_empty() => true,
                Group::Function(_) => matches[entry],
                Group::Line { .. } if matches[entry] => true,
                _ => matcher.is_match(&self.recorded(sheet, group)?.name)?,
            };
            let (cost, noise) = self.sorted_cost(sheet, query, row)?;
            let is_noise = sides.is_comparison() && !noise.is_real(&cost);
            noise_count += u32::from(is_match && is_noise);
            let of_side = |side: Side| cost.sums[side.index()].unsigned_abs().into();
            let rank = match query.sort.by {
                SortBy::Name => (false, 0, 0),
                SortBy::Base => (false, of_side(Side::Baseline), 0),
                SortBy::Candidate => (false, of_side(Side::Candidate), 0),
                _ => (!is_noise, noise.sides.magnitude(&cost), sides.magnitude(&table.costs.total.get(row))),
            };
            if is_match && !(is_noise && query.fold_noise) {
                ranked.push((Reverse(rank), self.sort_name(group, entry, query)?, row));
            }
        }
        ranked.sort_unstable();
        if query.sort.reversed {
            ranked.reverse();
        }
        Ok(Order { rows: ranked.into_iter().map(|(.., row)| row).collect(), noise_count })
    }

    fn sort_name(&self, group: Group, entry: PairedId, query: &FunctionsQuery) -> Result<(&str, u32)> {
        let catalog = self.catalog();
        Ok(match group {
            Group::Function(_) if query.sort.by == SortBy::Name => (&catalog.short_name(entry).text, 0),
            Group::Function(_) => (catalog.name(entry), 0),
            Group::Line { number, .. } => (catalog.name(entry), number),
            Group::File(file) => (&self.files()?.files[file].path, 0),
            Group::Module(module) | Group::Unresolved(module) => (&catalog.strings[module], 0),
        })
    }

    pub(super) fn calls_of(&self, group: Group) -> Result<Option<Cost>> {
        let Group::Function(entry) = group else { return Ok(None) };
        Ok(self.calls()?.map(|calls| calls.get(row_of(entry))))
    }

    pub(super) fn is_in_cycle(&self, entry: PairedId) -> bool {
        let mut graphs = self.measurement.runs.iter().filter_map(|run| self.measurement.graph(run));
        graphs.any(|graph| graph.is_in_cycle(entry))
    }

    fn row(&self, sheet: &Sheet, row: RowId, query: &FunctionsQuery) -> Result<FunctionRow> {
        let (table, group) = (&sheet.table, sheet.table.groups[row]);
        let column = |(gauge, other): &(CostFormatter, Table)| {
            gauge.figure(
                &other.find(group).map(|row| other.costs.own.get(row)).unwrap_or_default(),
                &other.own_noise,
            )
        };
        Ok(FunctionRow {
            subject: self.group_subject(sheet, group)?,
            line: if let Group::Line { number, .. } = group { number } else { 0 },
            own: self.gauge.figure(&table.costs.own.get(row), &table.own_noise),
            total: self.gauge.figure(&table.costs.total.get(row), &table.total_noise),
            calls: self.calls_of(group)?.map(|calls| self.call_gauge.figure(&calls, &self.call_noise)),
            columns: sheet.columns.iter().map(column).collect(),
            in_cycle: matches!(group, Group::Function(entry) | Group::Line { entry, .. } if self.is_in_cycle(entry)),
            runs: table.costs.own.per_run(row).map(dots),
            folded: if let Group::Unresolved(module) = group { sheet.unresolved_counts[&module] } else { 0 },
            note: self.note(group)?,
            recorded: query.recorded_names.then(|| self.recorded(sheet, group)).transpose()?,
        })
    }

    fn note(&self, group: Group) -> Result<Option<String>> {
        if !self.sides().is_comparison() || !self.catalog().pairing.across_builds {
            return Ok(None);
        }
        Ok(match group {
            Group::Function(entry) => self.move_note(entry)?,
            Group::Line { number: 0, file, .. } if !self.files()?.files[file].path.is_empty() => {
                Some("all lines that cannot be paired: that takes the source of both builds".into())
            }
            _ => None,
        })
    }
}

fn dots(runs: [Vec<f64>; 2]) -> Dots {
    let largest = runs.iter().flatten().fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let [base, candidate] =
        runs.map(|values| values.into_iter().map(|value| (value / largest) as f32).collect());
    Dots { base, candidate }
}

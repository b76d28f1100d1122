//! Writes Callgrind's format, with compressed names and absolute positions: tools disagree about what
//! a relative one refers to.

use hashbrown::HashMap;

use super::call_graph;
use super::columns::{Columns, event_name, file_of, or_unknown};
use super::events::unit_in;
use super::syntax::{CALLGRIND_MARK, Dialect, UNCOUNTED, dialect, is_whole};
use crate::base::problem::{Problem, Result};
use crate::format::Detection;
use crate::format::Output;
use crate::input::Head;
use crate::profile::{
    CallId, ContextId, FrameId, FunctionId, Metric, Position, Profile, Rows, SampleId, Totals,
};

/// Judges whether `head` starts a file in Callgrind's format.
pub fn detect(head: &Head) -> Detection {
    Detection::of(dialect(head) == Some(Dialect::Callgrind), || is_whole(head))
}

/// Writes self costs and calls in Callgrind's format. Stacks are turned into calls.
pub fn write(source: &Profile, output: &mut Output) -> Result<()> {
    let numbered = |context| context == ContextId::NONE || thread_number(source, context).is_some();
    let is_flat = !source.has_stacks() && source.contexts.ids().all(numbered);
    let flattened = if is_flat {
        None
    } else {
        Some(call_graph::flatten(source)?)
    };
    let profile = flattened.as_ref().unwrap_or(source);
    let (some_addresses, all_addresses) = addresses(profile)?;
    let mut writer = Writer {
        profile,
        columns: Columns::new(profile, output, "callgrind")?,
        has_addresses: some_addresses && all_addresses,
        ids: HashMap::new(),
        rows: Rows::new(profile.metrics.len()),
    };

    let entries = entries(profile);
    let mut parts: Vec<_> = entries.chunk_by(|a, b| a.thread == b.thread).collect();
    if parts.is_empty() {
        parts.push(&[]);
    }
    writer.file_header();
    for (index, part) in parts.into_iter().enumerate() {
        writer.part_header(index, part.first().and_then(|entry| entry.thread));
        for function in part.chunk_by(|a, b| a.function == b.function) {
            writer.function(function, output)?;
        }
        writer.columns.close("\ntotals:", output)?;
    }

    if source.has_stacks() && call_graph::has_cycle(profile) {
        let what = "some functions call each other in a cycle, so their totals cannot be read back exactly";
        output
            .notices
            .push(Problem::new(what).remedy("To keep them, write a format of stacks, such as pprof."));
    }
    output.left_out(
        "callgrind",
        &[
            ("whole stacks (each call is kept)", source.has_stacks()),
            ("threads and labels", !is_flat && source.contexts.len() > 1),
            (
                "the exact totals of functions in a cycle",
                !source.stated_totals.is_empty() && call_graph::has_cycle(profile),
            ),
            (
                "the mark that the costs of calls are estimates",
                source.metrics[source.default_metric].totals == Totals::Shared,
            ),
            ("instruction addresses", some_addresses && !all_addresses),
        ],
    );
    if profile.is_call_graph() && profile.call_counts.values().iter().all(|&count| count == 0) {
        output.notices.push(Problem::new(
            "the profile does not count calls: other tools will show 1 for each",
        ));
    }
    Ok(())
}

/// The `N` of a thread that is labelled `thread (N)`, the only kind that the format holds.
fn thread_number(profile: &Profile, context: ContextId) -> Option<u32> {
    let context = Some(&profile.contexts[context]).filter(|context| context.labels.is_empty())?;
    profile.strings[context.thread]
        .strip_prefix("thread (")?
        .strip_suffix(')')?
        .parse()
        .ok()
}

/// Whether some rows have an instruction's address, and whether all rows and calls do. KCachegrind
/// drops a row whose address is 0.
fn addresses(profile: &Profile) -> Result<(bool, bool)> {
    let mut some = false;
    let mut all = profile
        .calls
        .values()
        .iter()
        .all(|call| profile.frames[call.site].address.is_some());
    for sample in profile.samples.ids() {
        profile.for_each_position(sample, |position, _| {
            some |= position.address.is_some();
            all &= position.address.is_some();
            Ok(())
        })?;
    }
    Ok((some, all))
}

/// A function as the format tells it from others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Identity<'a> {
    object: &'a str,
    file: &'a str,
    name: &'a str,
}

impl<'a> Identity<'a> {
    fn of(profile: &'a Profile, id: FunctionId) -> Self {
        let function = &profile.functions[id];
        Self {
            object: or_unknown(profile.module_path(id)),
            file: or_unknown(&profile.strings[function.file]),
            name: or_unknown(&profile.strings[function.name]),
        }
    }
}

/// A sample or a call. The order of the fields is the order of the file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'a> {
    thread: Option<u32>,
    function: Identity<'a>,
    /// The file that the code was inlined from, or `None` for the function's own file.
    inlined_from: Option<&'a str>,
    cost: Cost<'a>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cost<'a> {
    Own(SampleId),
    Call {
        line: u32,
        address: Option<u64>,
        callee: Identity<'a>,
        call: CallId,
    },
}

fn entries(profile: &Profile) -> Vec<Entry<'_>> {
    let entry = |frame: FrameId, context, cost| {
        let function = Identity::of(profile, profile.frames[frame].function);
        let inlined_from = Some(or_unknown(file_of(profile, frame))).filter(|&file| file != function.file);
        Entry {
            thread: thread_number(profile, context),
            function,
            inlined_from,
            cost,
        }
    };
    let samples = profile
        .samples
        .iter()
        .map(|(id, sample)| entry(profile.leaf(id), sample.context, Cost::Own(id)));
    let calls = profile.calls.iter().map(|(id, call)| {
        let site = &profile.frames[call.site];
        let callee = Identity::of(profile, call.callee);
        let address = site.address.map(|address| address.number());
        entry(
            call.site,
            call.context,
            Cost::Call {
                line: site.line,
                address,
                callee,
                call: id,
            },
        )
    });
    let mut entries: Vec<_> = samples.chain(calls).collect();
    entries.sort_unstable();
    entries
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Table {
    Objects,
    Files,
    Functions,
}

struct Writer<'a> {
    profile: &'a Profile,
    columns: Columns,
    has_addresses: bool,
    /// The names that this part has defined.
    ids: HashMap<(Table, &'a str), usize>,
    rows: Rows<Position>,
}

impl<'a> Writer<'a> {
    fn file_header(&mut self) {
        self.columns.line(&[CALLGRIND_MARK]);
        self.columns.header("version", "1");
        self.columns
            .header("creator", concat!("profscope ", env!("CARGO_PKG_VERSION")));
        self.profile
            .header
            .command
            .iter()
            .for_each(|command| self.columns.header("cmd", command));
    }

    fn part_header(&mut self, index: usize, thread: Option<u32>) {
        let profile = self.profile;
        let columns = &mut self.columns;
        self.ids.clear();
        columns.header("part", &(index + 1).to_string());
        thread
            .iter()
            .for_each(|thread| columns.header("thread", &thread.to_string()));
        if index == 0 {
            profile
                .header
                .descriptions
                .iter()
                .for_each(|description| columns.header("desc", description));
        }
        columns.header(
            "positions",
            if self.has_addresses { "instr line" } else { "line" },
        );
        let definitions: Vec<_> = columns
            .wholes
            .iter()
            .filter_map(|whole| definition(&whole.metric))
            .collect();
        for definition in definitions {
            columns.header("event", &definition);
        }
        columns.events();
        // callgrind_annotate takes the last summary, or else the last totals, for the whole file's.
        if index == 0 && profile.contexts.len() > 1 {
            let total = |&metric: &usize| columns.wholes[metric].cost(profile.total(metric)).to_string();
            columns.header(
                "summary",
                &columns.metrics.iter().map(total).collect::<Vec<_>>().join(" "),
            );
        }
    }

    fn function(&mut self, entries: &[Entry<'a>], output: &mut Output) -> Result<()> {
        self.columns.line(&[]);
        self.identity(["ob=", "fl=", "fn="], entries[0].function);
        for in_one_file in entries.chunk_by(|a, b| a.inlined_from == b.inlined_from) {
            if let Some(file) = in_one_file[0].inlined_from {
                self.name("fi=", Table::Files, file);
            }
            self.self_costs(in_one_file, output)?;
            for entry in in_one_file {
                if let Cost::Call {
                    line,
                    address,
                    callee,
                    call,
                } = entry.cost
                {
                    self.identity(["cob=", "cfi=", "cfn="], callee);
                    self.call_count(self.profile.call_counts[call]);
                    self.columns
                        .position(address.filter(|_| self.has_addresses), line);
                    self.columns
                        .costs(&self.profile.call_costs.row(call).collect::<Vec<_>>(), output)?;
                }
            }
        }
        Ok(())
    }

    fn self_costs(&mut self, entries: &[Entry], output: &mut Output) -> Result<()> {
        for entry in entries {
            let Cost::Own(sample) = entry.cost else { break };
            self.profile.for_each_position(sample, |position, costs| {
                let address = position.address.filter(|_| self.has_addresses);
                self.rows.push(Position { address, ..position }, costs);
                Ok(())
            })?;
        }
        self.rows.drain_summed(|position, costs| {
            self.columns
                .position(position.address.map(|address| address.0), position.line);
            self.columns.self_costs(costs, output)
        })
    }

    /// Writes a `calls=` line, with a count of at least 1: callgrind_annotate would take the cost after
    /// `calls=0` for self cost.
    fn call_count(&mut self, count: u64) {
        if count == 0 {
            self.columns.line(&[UNCOUNTED]);
        }
        let target = if self.has_addresses { " 0 0" } else { " 0" };
        self.columns
            .line(&["calls=", itoa::Buffer::new().format(count.max(1)), target]);
    }

    fn identity(&mut self, [object, file, name]: [&str; 3], function: Identity<'a>) {
        if !self.profile.modules.is_empty() {
            self.name(object, Table::Objects, function.object);
        }
        self.name(file, Table::Files, function.file);
        self.name(name, Table::Functions, function.name);
    }

    fn name(&mut self, key: &str, table: Table, name: &'a str) {
        let next = self.ids.len() + 1;
        let id = *self.ids.entry((table, name)).or_insert(next);
        let (blank, name) = if id == next { (" ", name) } else { ("", "") };
        self.columns
            .line(&[key, "(", itoa::Buffer::new().format(id), ")", blank, name]);
    }
}

/// The value of the metric's `event:` line, if it needs one. A unit has no other place than the title.
fn definition(metric: &Metric) -> Option<String> {
    let name = event_name(metric);
    let with_unit = format!("{} ({})", metric.title.as_deref().unwrap_or(&name), metric.unit);
    let is_stated = unit_in(&name)
        .or_else(|| unit_in(metric.title.as_ref()?))
        .is_some();
    let title = if !is_stated && unit_in(&with_unit).is_some() {
        Some(&with_unit)
    } else {
        metric.title.as_ref()
    };
    let formula = metric
        .formula
        .as_ref()
        .map(|formula| format!(" = {formula}"))
        .unwrap_or_default();
    let title = title.map(|title| format!(" : {title}")).unwrap_or_default();
    // An `=` in a recorded event's name would read as a formula.
    (formula.len() + title.len() > 0 && !name.contains('=')).then(|| format!("{name}{formula}{title}"))
}

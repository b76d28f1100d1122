//! Feeds one run's tables to a builder, checking every reference and what the model relies on.

use prost::Message;

use super::contents::damaged;
use super::schema::{self, kind};
use super::{levels, times};
use crate::base::names;
use crate::base::problem::Result;
use crate::profile::{
    Address, Bounds, Breakdown, Builder, Call, Column, ContextId, Counts, FileOffset, Frame, FrameId,
    Function, FunctionId, Levels, Location, LocationId, ModuleId, Position, Profile, SampleId, Span, StackId,
    Start, StringId, Symbols, VirtualAddress,
};

/// No sum of squared costs comes near this, and sums of such numbers stay finite.
const MAX_VARIANCE: f64 = 1e100;

/// The message that is the `body` of a record.
pub fn decode<M: Message + Default>(body: &[u8]) -> Result<M> {
    M::decode(body).map_err(damaged)
}

/// The tables of one run so far. Each list has the id that the builder gave to each row of the file.
#[derive(Default)]
pub struct Tables {
    builder: Builder,
    strings: Vec<StringId>,
    modules: Vec<ModuleId>,
    functions: Vec<FunctionId>,
    frames: Vec<FrameId>,
    stacks: Vec<StackId>,
    contexts: Vec<ContextId>,
    samples: Vec<SampleId>,
    breakdowns: Column<SampleId, Breakdown>,
    locations: Vec<LocationId>,
    levels: Vec<Levels>,
}

impl Tables {
    pub fn new(builder: Builder) -> Self {
        Self {
            builder,
            strings: vec![StringId::EMPTY],
            ..Self::default()
        }
    }

    pub fn take(&mut self, kind: u64, body: &[u8]) -> Result<()> {
        match kind {
            kind::STRING => {
                self.strings
                    .push(self.builder.string(str::from_utf8(body).map_err(damaged)?));
                Ok(())
            }
            kind::MODULE => self.module(decode(body)?),
            kind::FUNCTIONS => self.functions(decode(body)?),
            kind::FRAMES => self.frames(decode(body)?),
            kind::STACKS => self.stacks(decode(body)?),
            kind::CONTEXT => self.context(decode(body)?),
            kind::SAMPLES => self.samples(decode(body)?),
            kind::TIMES => times::add(&mut self.builder.profile, &self.samples, &decode(body)?),
            kind::SNAPSHOT => levels::add(
                &mut self.levels,
                &self.builder.profile,
                &self.samples,
                &decode(body)?,
            ),
            kind::POSITIONS => self.positions(decode(body)?),
            kind::CALLS => self.calls(decode(body)?),
            kind::LOCATIONS => self.locations(decode(body)?),
            kind::BRANCHES => self.spans(decode(body)?, Builder::add_branch),
            _ => self.spans(decode(body)?, Builder::add_range),
        }
    }

    /// The profile, and the id of each row of functions.
    pub fn finish(mut self) -> Result<(Profile, Vec<FunctionId>)> {
        let mut bounds = vec![Bounds::default(); self.metrics()];
        for sample in self.breakdowns.ids() {
            let breakdown = std::mem::take(&mut self.breakdowns[sample]);
            if breakdown.is_empty() {
                continue;
            }
            let mut sums = vec![0; bounds.len()];
            breakdown.for_each(sums.len(), |_, costs| {
                for ((bounds, sum), &cost) in bounds.iter_mut().zip(&mut sums).zip(costs) {
                    bounds.include(&[cost], 1)?;
                    *sum += cost;
                }
                Ok(())
            })?;
            if self.builder.profile.costs.row(sample).ne(sums) {
                return Err(damaged("the lines of a function do not add up to its cost"));
            }
            self.builder.add_breakdown(sample, &breakdown)?;
        }
        for of_metric in self.levels {
            levels::check(&of_metric, &self.builder.profile)?;
            self.builder.profile.timeline.add_levels(of_metric);
        }
        let profile = self.builder.finish()?;
        if profile.is_call_graph() && profile.has_stacks() {
            return Err(damaged("a run has both stacks and call edges"));
        }
        times::check(&profile)?;
        profile.trace.branches.total()?;
        profile.trace.ranges.total()?;
        Ok((profile, self.functions))
    }

    fn metrics(&self) -> usize {
        self.builder.profile.metrics.len()
    }

    fn module(&mut self, module: schema::Module) -> Result<()> {
        let schema::Module {
            file,
            has_lines,
            matched_by_name,
            fits,
            ..
        } = module;
        let id = self.builder.module(&module.path, &module.build_id);
        self.builder.profile.modules[id].symbols = match module.symbols {
            0 => Symbols::None,
            1 => Symbols::Mismatched {
                file,
                build_id: module.file_build_id,
            },
            2 => Symbols::Found {
                file,
                has_lines,
                matched_by_name,
                fits,
            },
            _ => return Err(damaged("a module's symbols are of an unknown kind")),
        };
        self.modules.push(id);
        Ok(())
    }

    fn functions(&mut self, table: schema::Functions) -> Result<()> {
        let schema::Functions {
            name,
            linkage_name,
            file,
            module,
            unresolved,
            recursion_level,
            type_arguments,
            start_line,
            start_column,
            total,
        } = table;
        let first = self.functions.len();
        for row in rows([
            name.len(),
            linkage_name.len(),
            file.len(),
            module.len(),
            unresolved.len(),
        ])? {
            let name = at(&self.strings, name[row])?;
            // Version 1 has the levels only in the names.
            let in_name = || names::recursion_level(&self.builder.profile.strings[name]);
            let recursion_level = recursion_level.get(row).copied().unwrap_or_else(in_name);
            self.functions.push(self.builder.function(Function {
                name,
                recursion_level,
                type_arguments: match type_arguments.get(row) {
                    Some(&string) => at(&self.strings, string)?,
                    None => StringId::EMPTY,
                },
                linkage_name: at(&self.strings, linkage_name[row])?,
                file: at(&self.strings, file[row])?,
                module: optional(&self.modules, module[row])?,
                unresolved: unresolved[row],
                start: Start {
                    line: start_line.get(row).copied().unwrap_or(0),
                    column: start_column.get(row).copied().unwrap_or(0),
                },
            }));
        }
        for (&function, total) in self.functions[first..].iter().zip(total) {
            self.builder.add_stated_total(function, total)?;
        }
        Ok(())
    }

    fn frames(&mut self, table: schema::Frames) -> Result<()> {
        let schema::Frames {
            function,
            file,
            line,
            address,
            inlined,
        } = table;
        let address = addresses(address)?;
        for row in rows([
            function.len(),
            file.len(),
            line.len(),
            address.len(),
            inlined.len(),
        ])? {
            self.frames.push(self.builder.frame(Frame {
                function: at(&self.functions, function[row])?,
                file: at(&self.strings, file[row])?,
                line: line[row],
                address: address[row],
                inlined: inlined[row],
            }));
        }
        Ok(())
    }

    fn stacks(
        &mut self,
        schema::Stacks {
            parent_distance,
            frame,
        }: schema::Stacks,
    ) -> Result<()> {
        for row in rows([parent_distance.len(), frame.len()])? {
            let parent = match parent_distance[row] {
                0 => None,
                back => Some(at(&self.stacks, self.stacks.len() as i64 - i64::from(back))?),
            };
            self.stacks
                .push(self.builder.push(parent, at(&self.frames, frame[row])?));
        }
        Ok(())
    }

    fn context(
        &mut self,
        schema::Context {
            thread,
            label_key,
            label_value,
        }: schema::Context,
    ) -> Result<()> {
        let label = |row: usize| {
            Ok((
                at(&self.strings, label_key[row])?,
                at(&self.strings, label_value[row])?,
            ))
        };
        let labels = rows([label_key.len(), label_value.len()])?
            .map(label)
            .collect::<Result<_>>()?;
        self.contexts
            .push(self.builder.context(at(&self.strings, thread)?, labels));
        Ok(())
    }

    fn samples(
        &mut self,
        schema::Samples {
            stack_step,
            context,
            costs,
            variance_metric,
            variances,
        }: schema::Samples,
    ) -> Result<()> {
        let stack = summed(stack_step);
        rows([variances.len(), stack.len().saturating_mul(variance_metric.len())])?;
        let mut variances = variances.into_iter();
        let costs = costs.chunks_exact(self.metrics());
        for (row, costs) in rows([stack.len(), context.len(), costs.len()])?.zip(costs) {
            let stack = at(&self.stacks, stack[row])?;
            let context = at(&self.contexts, context[row])?;
            let sample = self.builder.add_sample(stack, context, costs)?;
            self.samples.push(sample);
            for (&metric, variance) in variance_metric.iter().zip(&mut variances) {
                if metric as usize >= costs.len() || !(0.0..=MAX_VARIANCE).contains(&variance) {
                    return Err(damaged("a sampling variance is out of range"));
                }
                self.builder.add_variance(sample, metric as usize, variance);
            }
        }
        Ok(())
    }

    fn positions(&mut self, table: schema::Positions) -> Result<()> {
        let line = summed(table.line_step);
        let address = summed(table.address_step);
        let costs = table.costs.chunks_exact(self.metrics());
        for (row, costs) in rows([table.sample.len(), line.len(), address.len(), costs.len()])?.zip(costs) {
            let position = Position {
                line: line[row]
                    .try_into()
                    .map_err(|_| damaged("a line number is out of range"))?,
                address: (address[row] != 0).then_some(VirtualAddress(address[row] as u64)),
            };
            self.breakdowns
                .reach(at(&self.samples, table.sample[row])?)
                .push(position, costs);
        }
        Ok(())
    }

    fn calls(
        &mut self,
        schema::Calls {
            site,
            callee,
            context,
            count,
            costs,
        }: schema::Calls,
    ) -> Result<()> {
        let costs = costs.chunks_exact(self.metrics());
        for (row, costs) in
            rows([site.len(), callee.len(), context.len(), count.len(), costs.len()])?.zip(costs)
        {
            let call = Call {
                site: at(&self.frames, site[row])?,
                callee: at(&self.functions, callee[row])?,
                context: at(&self.contexts, context[row])?,
            };
            self.builder.add_call(call, count[row], costs)?;
        }
        Ok(())
    }

    fn locations(&mut self, table: schema::Locations) -> Result<()> {
        let schema::Locations {
            address,
            module,
            place,
            frame,
            is_call_or_return,
        } = table;
        let place = addresses(place)?;
        for row in rows([
            address.len(),
            module.len(),
            place.len(),
            frame.len(),
            is_call_or_return.len(),
        ])? {
            self.locations.push(self.builder.location(Location {
                address: address[row],
                place: optional(&self.modules, module[row])?.zip(place[row]),
                frame: optional(&self.frames, frame[row])?,
                is_call_or_return: is_call_or_return[row],
            }));
        }
        Ok(())
    }

    fn spans(
        &mut self,
        table: schema::Spans,
        add: fn(&mut Builder, Span, Counts) -> Result<()>,
    ) -> Result<()> {
        let schema::Spans {
            from,
            to,
            leaf,
            counts,
        } = table;
        if counts.iter().any(|&count| count < 0) {
            return Err(damaged("a branch has a negative count"));
        }
        let (counts, _) = counts.as_chunks::<4>();
        for row in rows([from.len(), to.len(), leaf.len(), counts.len()])? {
            let span = Span {
                from: at(&self.locations, from[row])?,
                to: at(&self.locations, to[row])?,
                leaf: optional(&self.locations, leaf[row])?,
            };
            let [count, mispredicted, cycles, timed] = counts[row];
            add(
                &mut self.builder,
                span,
                Counts {
                    count,
                    mispredicted,
                    cycles,
                    timed,
                },
            )?;
        }
        Ok(())
    }
}

fn rows<const COLUMNS: usize>(lengths: [usize; COLUMNS]) -> Result<std::ops::Range<usize>> {
    match lengths.iter().all(|&length| length == lengths[0]) {
        true => Ok(0..lengths[0]),
        false => Err(damaged("the columns of a table differ in length")),
    }
}

#[inline]
fn at<I: Copy>(ids: &[I], index: impl TryInto<usize>) -> Result<I> {
    let id = index.try_into().ok().and_then(|index| ids.get(index));
    id.copied()
        .ok_or_else(|| damaged("a table refers to a row that is not there"))
}

fn optional<I: Copy>(ids: &[I], reference: u32) -> Result<Option<I>> {
    reference.checked_sub(1).map(|index| at(ids, index)).transpose()
}

fn summed(mut steps: Vec<i64>) -> Vec<i64> {
    for row in 1..steps.len() {
        steps[row] = steps[row].wrapping_add(steps[row - 1]);
    }
    steps
}

fn addresses(schema::Addresses { kind, number }: schema::Addresses) -> Result<Vec<Option<Address>>> {
    let address = |row: usize| match kind[row] {
        0 => Ok(None),
        1 => Ok(Some(Address::Offset(FileOffset(number[row])))),
        2 => Ok(Some(Address::Virtual(VirtualAddress(number[row])))),
        3 => Ok(Some(Address::Relative(number[row]))),
        _ => Err(damaged("an address is of an unknown kind")),
    };
    rows([kind.len(), number.len()])?.map(address).collect()
}

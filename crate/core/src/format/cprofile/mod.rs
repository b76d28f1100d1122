//! What Python's cProfile and profile write: each function's calls, self time and total time, and its callers.
//!
//! It has no stacks, threads or classes, and a function has only the line of its `def`. It does not say whether its
//! times are those of the clock or of the processor.

mod marshal;

use std::collections::BTreeMap;

use hashbrown::HashMap;

use self::marshal::{Key, Marshal};
use super::{Detection, Input, no_samples};
use crate::base::limits::DECIMALS;
use crate::base::problem::OPEN_SEPARATELY;
use crate::base::problem::{Place, Problem, Result};
use crate::input::{Head, Stream};
use crate::profile::{
    Builder, Call, Certainty, ContextId, Frame, FrameId, Function, Metric, Profile, StringId, Totals,
};

const SECONDS: usize = 0;

/// Judges whether `head` starts a dictionary whose first key is a file, a line and a name.
pub fn detect(head: &Head) -> Detection {
    let is_possible = matches!(
        head.bytes,
        [b'{' | 0xfb, b')' | 0xa9, 3, ..] | [b'{' | 0xfb, b'(' | 0xa8, 3, 0, 0, 0, ..] | [b'{' | 0xfb, b'0']
    );
    Detection::of(is_possible, || {
        let mut stream = Stream::new(head.bytes, 1 << 10);
        let mut builder = Builder::default();
        let mut marshal = Marshal::new(&mut stream, &mut builder);
        marshal.dictionary().is_ok()
            && matches!(marshal.next_key(), Ok(Some(_)))
            && marshal.statistics().is_ok()
    })
}

/// Reads the call graph.
pub fn read(input: &mut Input) -> Result<Profile> {
    let counted = |name| Metric {
        totals: Totals::Shared,
        ..Metric::new(name, "count", Certainty::Exact)
    };
    let seconds = Metric {
        decimals: DECIMALS,
        totals: Totals::Stated,
        ..Metric::new("seconds", "seconds", Certainty::Unknown)
    };
    let mut builder = Builder::with_metrics([seconds, counted("calls"), counted("primitive_calls")])?;
    let mut graph = Graph::default();
    graph.read(&mut Marshal::new(&mut input.stream, &mut builder))?;
    if !input.stream.peek(1)?.is_empty() {
        return Err(Problem::new("more follows the end of the profile")
            .at(Place::Byte(input.stream.position()))
            .remedy(OPEN_SEPARATELY));
    }
    if graph.entries.is_empty() {
        return Err(no_samples());
    }
    graph.add_to(&mut builder)?;
    builder.finish()
}

/// One function.
struct Entry {
    key: Key,
    /// Its self costs in the order of the metrics, and then its total time.
    sums: [i64; 4],
}

/// The whole file. A function's name depends on which others its source file has.
#[derive(Default)]
struct Graph {
    entries: Vec<Entry>,
    indexes: HashMap<Key, usize>,
    /// The count and the time of the calls, by the indexes of the caller and the callee.
    calls: BTreeMap<(usize, usize), (u64, i64)>,
    /// Whether some calls were only counted.
    lacks_times: bool,
}

impl Graph {
    fn read(&mut self, marshal: &mut Marshal) -> Result<()> {
        marshal.dictionary()?;
        while let Some(key) = marshal.next_key()? {
            marshal.statistics()?;
            let primitive_calls = marshal.integer()?;
            let calls = marshal.integer()?;
            let own = marshal.nanoseconds()?;
            let total = marshal.nanoseconds()?;
            let callee = self.index(key);
            for (sum, cost) in self.entries[callee]
                .sums
                .iter_mut()
                .zip([own, calls, primitive_calls, total])
            {
                *sum = sum.checked_add(cost).ok_or_else(Problem::overflow)?;
            }
            marshal.dictionary()?;
            while let Some(key) = marshal.next_key()? {
                let caller = self.index(key);
                let calls = marshal.calls()?;
                let (count, time) = self.calls.entry((caller, callee)).or_default();
                *count = count.checked_add(calls.count).ok_or_else(Problem::overflow)?;
                *time = time
                    .checked_add(calls.total.unwrap_or(0))
                    .ok_or_else(Problem::overflow)?;
                self.lacks_times |= calls.total.is_none();
            }
        }
        Ok(())
    }

    fn index(&mut self, key: Key) -> usize {
        *self.indexes.entry(key).or_insert_with(|| {
            self.entries.push(Entry { key, sums: [0; 4] });
            self.entries.len() - 1
        })
    }

    fn add_to(self, builder: &mut Builder) -> Result<()> {
        let mut namesakes = HashMap::<(StringId, StringId), u32>::new();
        for Entry { key, .. } in &self.entries {
            *namesakes.entry((key.file, key.name)).or_default() += 1;
        }
        let mut frames = Vec::new();
        for &Entry {
            key,
            sums: [costs @ .., total],
        } in &self.entries
        {
            let frame = frame(key, namesakes[&(key.file, key.name)] > 1, builder);
            let stack = builder.push(None, frame);
            builder.add_sample(stack, ContextId::NONE, &costs)?;
            builder.add_stated_total(builder.profile.frames[frame].function, total)?;
            frames.push(frame);
        }
        for ((caller, callee), (count, time)) in self.calls {
            // The line of a call is not known, and that of the `def` would be taken for it.
            let site = builder.frame(Frame {
                line: 0,
                ..builder.profile.frames[frames[caller]]
            });
            let call = Call {
                site,
                callee: builder.profile.frames[frames[callee]].function,
                context: ContextId::NONE,
            };
            builder.add_call(call, count, &[time])?;
        }
        if self.lacks_times {
            builder.share_metric(SECONDS)?;
            builder.notice(
                Problem::new(
                    "the file only counts each caller's calls, so their times are shared out by those counts",
                )
                .remedy("Self and total times are exact. cProfile records each caller's time too."),
            );
        }
        builder.share_by_counts()
    }
}

/// The frame at the `def` of a function. If its file has others of its name, the name gets the line.
fn frame(key: Key, has_namesakes: bool, builder: &mut Builder) -> FrameId {
    let strings = &builder.profile.strings;
    let is_builtin = matches!(&strings[key.file], "~" | "");
    let name = match &strings[key.name] {
        name if is_builtin => without_address(name),
        name if has_namesakes => format!("{name}:{}", key.line),
        name => name.to_owned(),
    };
    let file = if is_builtin { StringId::EMPTY } else { key.file };
    let name = builder.string(&name);
    let function = builder.function(Function {
        file,
        ..Function::named(name)
    });
    builder.frame(Frame {
        file,
        line: key.line,
        ..Frame::of(function)
    })
}

/// `name` without ` at 0xADDRESS`, which changes from run to run.
fn without_address(name: &str) -> String {
    match name.rsplit_once(" at 0x") {
        Some((before, rest)) => [before, rest.trim_start_matches(|it: char| it.is_ascii_hexdigit())].concat(),
        None => name.to_owned(),
    }
}

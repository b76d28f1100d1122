//! `perf record --switch-events`: the time from a thread's switch out to its next switch in, as the metric `off_cpu`.
//!
//! A switch has no stack. The wait gets that of the context-switch sample just before it.

use hashbrown::HashMap;

use super::threads::Threads;
use crate::base::problem::{Problem, Result};
use crate::profile::{Builder, Metric, StackId, Wait, When};

/// One thread leaves a processor, or gets one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    pub tid: i32,
    pub time: u64,
    /// Why the thread leaves. There is none if it gets a processor.
    pub wait: Option<Wait>,
}

/// The threads that wait, and the stacks that they wait on.
#[derive(Default)]
pub struct Switches {
    threads: HashMap<i32, Thread>,
    /// The index of `off_cpu`, which comes with the first wait.
    metric: Option<usize>,
    has_stacks: bool,
}

#[derive(Default)]
struct Thread {
    /// The time of its last switch.
    switched: u64,
    /// Why it has been off the processor since then, if it is.
    wait: Option<Wait>,
    /// The stack of its last context-switch sample, until a wait has used it.
    stack: Option<StackId>,
}

/// Whether the event called `name` takes a sample as a thread leaves a processor.
pub fn samples_switches(name: &[u8]) -> bool {
    let rest = name
        .strip_prefix(b"context-switches")
        .or(name.strip_prefix(b"cs"));
    matches!(rest, Some([] | [b':' | b'/', ..])) || name.starts_with(b"sched:sched_switch")
}

impl Switches {
    /// Notes the stack of a context-switch sample.
    pub fn sampled(&mut self, tid: i32, time: u64, stack: StackId) {
        let thread = self.threads.entry(tid).or_default();
        // A deferred stack comes after its wait has ended, and says nothing of the next.
        thread.stack = (time >= thread.switched).then_some(stack);
    }

    /// Starts or ends a wait.
    pub fn add(&mut self, builder: &mut Builder, threads: &mut Threads, switch: Switch) -> Result<()> {
        // All processors' idle threads have the id 0, and -1 is any thread that has gone.
        if switch.tid <= 0 {
            return Ok(());
        }
        let thread = self.threads.entry(switch.tid).or_default();
        let when = When::between(std::mem::replace(&mut thread.switched, switch.time), switch.time);
        let ended = std::mem::replace(&mut thread.wait, switch.wait);
        if switch.wait.is_some() {
            return Ok(());
        }
        let stack = thread.stack.take();
        let Some(wait) = ended else { return Ok(()) };
        let metric = match self.metric {
            Some(metric) => metric,
            None => *self.metric.insert(builder.add_metric(Metric::off_cpu())?),
        };
        self.has_stacks |= stack.is_some();
        let stack = stack.unwrap_or_else(|| {
            let frame = builder.named_frame(b"[unknown]");
            builder.push(None, frame)
        });
        let context = threads.waiting_context(builder, switch.tid, wait);
        let sample = builder.sample(stack, context);
        let cost = when.length.try_into().map_err(|_| Problem::overflow())?;
        builder.add_cost(sample, metric, cost)?;
        builder.profile.timeline.add(when, sample, metric, cost);
        Ok(())
    }

    /// Makes the waits the default metric of a recording that has nothing else, and says if they have no stacks.
    pub fn finish(self, builder: &mut Builder) {
        let Some(metric) = self.metric else { return };
        if builder.profile.costs.values(0).all(|samples| samples == 0) {
            builder.profile.default_metric = metric;
        }
        if !self.has_stacks {
            let notice = Problem::new("the waits in the metric off_cpu have no stacks");
            builder.notice(notice.remedy("To have them, record with -e context-switches/period=1/ -g too."));
        }
    }
}

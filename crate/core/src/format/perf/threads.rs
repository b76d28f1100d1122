//! Threads by id, each labelled with the last name that it had.

use hashbrown::HashMap;

use crate::base::encoding::decode;
use crate::base::limits::THREAD_NAME_BYTES;
use crate::profile::{Builder, ContextId, Wait};

/// The threads of a recording, by their ids.
#[derive(Default)]
pub struct Threads(HashMap<i32, Thread>);

#[derive(Default)]
struct Thread {
    name: Vec<u8>,
    /// The thread's context, which it gets with its first sample.
    context: Option<ContextId>,
    /// The contexts of its waits, for each reason that it has had.
    waiting: Vec<(Wait, ContextId)>,
}

impl Threads {
    pub fn rename(&mut self, tid: i32, name: &[u8]) {
        name[..name.len().min(THREAD_NAME_BYTES)].clone_into(&mut self.0.entry(tid).or_default().name);
    }

    pub fn inherit_name(&mut self, tid: i32, parent: i32) {
        if let Some(name) = self.0.get(&parent).map(|parent| parent.name.clone()) {
            self.0.entry(tid).or_default().name = name;
        }
    }

    /// A list that has only the idle thread, which no record names, under perf's name for it.
    pub fn with_idle_thread() -> Self {
        let mut threads = Self::default();
        threads.rename(0, b"swapper");
        threads
    }

    pub fn context(&mut self, builder: &mut Builder, tid: i32) -> ContextId {
        *self
            .0
            .entry(tid)
            .or_default()
            .context
            .get_or_insert_with(|| builder.thread(&format!("({tid})")))
    }

    /// The context of the thread while it waits for this reason.
    pub fn waiting_context(&mut self, builder: &mut Builder, tid: i32, wait: Wait) -> ContextId {
        let running = self.context(builder, tid);
        let waiting = &mut self.0.entry(tid).or_default().waiting;
        if let Some(&(_, context)) = waiting.iter().find(|(known, _)| *known == wait) {
            return context;
        }
        let label = (builder.string(Wait::LABEL), builder.string(wait.word()));
        let context = builder.context(builder.profile.contexts[running].thread, vec![label]);
        waiting.push((wait, context));
        context
    }

    /// The threads that have samples, in the order of their first.
    pub fn ids(&self) -> Vec<(ContextId, i32)> {
        let mut ids: Vec<_> = self
            .0
            .iter()
            .filter_map(|(&tid, thread)| Some((thread.context?, tid)))
            .collect();
        ids.sort_by(Ord::cmp);
        ids
    }

    /// Puts the names in front of the ids. No context may be added after this.
    pub fn finish(self, builder: &mut Builder) {
        let mut named: Vec<_> = (self.0.into_iter())
            .filter(|(_, thread)| !thread.name.is_empty())
            .filter_map(|(tid, thread)| Some((thread.context?, tid, thread)))
            .collect();
        named.sort_by_key(|&(context, ..)| context);
        for (running, tid, thread) in named {
            let label = builder.string(&format!("{} ({tid})", decode(&thread.name)));
            builder.profile.contexts[running].thread = label;
            for (_, context) in thread.waiting {
                builder.profile.contexts[context].thread = label;
            }
        }
    }
}

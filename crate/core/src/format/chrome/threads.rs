//! The threads of a trace. Their names may come last, so they get their labels at the end.

use hashbrown::HashMap;

use super::event::{Event, join};
use crate::base::encoding::decode;
use crate::base::limits::THREAD_NAME_BYTES;
use crate::profile::{Builder, Column, ContextId, id};

id!(
    /// Identifies a pair of `pid` and `tid`.
    ThreadId
);

/// The key of the label that tells the processes of a trace apart.
const PROCESS_LABEL: &str = "process";

#[derive(Default)]
pub struct Threads {
    threads: Column<ThreadId, Thread>,
    by_key: HashMap<Vec<u8>, ThreadId>,
    /// The names of processes, by their `pid`.
    process_names: HashMap<Vec<u8>, Vec<u8>>,
    /// The key that was looked up last. It is a field so that its memory is reused.
    key: Vec<u8>,
}

struct Thread {
    process: Vec<u8>,
    id: Vec<u8>,
    name: Vec<u8>,
    /// Whether an event other than metadata is on the thread.
    is_used: bool,
}

impl Threads {
    /// The thread that `event` happened on.
    #[inline]
    pub fn of(&mut self, event: &Event) -> ThreadId {
        let thread = self.find(event);
        self.threads[thread].is_used = true;
        thread
    }

    #[inline]
    fn find(&mut self, event: &Event) -> ThreadId {
        let process = or_zero(&event.process);
        let id = or_zero(&event.thread);
        join(&[process, id], &mut self.key);
        *self.by_key.entry_ref(&self.key[..]).or_insert_with(|| {
            self.threads.push(Thread {
                process: process.into(),
                id: id.into(),
                name: Vec::new(),
                is_used: false,
            })
        })
    }

    /// Takes a name from an event of metadata, if it has one.
    pub fn note_name(&mut self, event: &Event) {
        let name = event.given_name.clone();
        match &event.name[..] {
            b"thread_name" => {
                let thread = self.find(event);
                self.threads[thread].name = name;
            }
            b"process_name" => _ = self.process_names.insert(or_zero(&event.process).into(), name),
            _ => {}
        }
    }

    /// The context of each thread. Where there are several processes, a label says which.
    pub fn contexts(&self, builder: &mut Builder) -> Column<ThreadId, ContextId> {
        let mut used = self.threads.values().iter().filter(|thread| thread.is_used);
        let first = used.next().map(|thread| &thread.process);
        let has_processes = used.any(|thread| Some(&thread.process) != first);
        self.threads.map(|thread| {
            if !thread.is_used {
                return ContextId::NONE;
            }
            let process_name = self.process_names.get(&thread.process);
            let process_name =
                process_name.map_or(&[][..], |name| &name[..name.len().min(THREAD_NAME_BYTES)]);
            let mut labels = Vec::new();
            if has_processes {
                let process = label(&[process_name, b"Process"], &thread.process);
                labels.push((builder.string(PROCESS_LABEL), builder.string(&process)));
            }
            let thread = builder.string(&label(&[&thread.name, process_name, b"Thread"], &thread.id));
            builder.context(thread, labels)
        })
    }
}

/// A program with one process or one thread often gives it no id.
fn or_zero(id: &[u8]) -> &[u8] {
    if id.is_empty() { b"0" } else { id }
}

/// `NAME (ID)`, with the first of `names` that is not empty.
fn label(names: &[&[u8]], id: &[u8]) -> String {
    let name = names.iter().find(|name| !name.is_empty());
    format!("{} ({})", decode(name.copied().unwrap_or_default()), decode(id))
}

//! The `samples` and `stackFrames` that stand beside a trace's events, as React Native's Hermes writes them.

use hashbrown::HashMap;

use super::costs::{Costs, SAMPLES};
use super::threads::ThreadId;
use super::time::{Extent, Time};
use crate::base::problem::{Problem, Result, excerpt_of};
use crate::format::cpuprofile::CallTree;
use crate::input::json::{Json, SAVE_AGAIN};
use crate::profile::{Builder, Column, ContextId, When};

#[derive(Default)]
pub struct ListedSamples {
    tree: CallTree,
    /// The id in `tree` of each key of `stackFrames`. A key may be any text.
    ids: HashMap<Vec<u8>, i64>,
    samples: Vec<Listed>,
}

struct Listed {
    time: Time,
    thread: ThreadId,
    node: i64,
}

impl ListedSamples {
    fn id_of(&mut self, key: &[u8]) -> i64 {
        let next = self.ids.len() as i64;
        *self.ids.entry_ref(key).or_insert(next)
    }

    /// Reads the object `stackFrames`.
    pub fn read_frames(&mut self, json: &mut Json, builder: &mut Builder) -> Result<()> {
        json.each_member(|json, key| {
            let mut frame = None;
            let mut parent = None;
            json.each_member(|json, key| match key {
                b"name" => json.text().map(|name| {
                    frame = (!name.is_empty()).then(|| builder.named_frame(name));
                }),
                b"parent" => json.text().map(|key| parent = Some(self.id_of(key))),
                _ => json.skip(),
            })?;
            let id = self.id_of(key);
            let frame = frame.unwrap_or_else(|| builder.named_frame(b"(anonymous)"));
            self.tree.add(id, frame, parent);
            Ok(())
        })
    }

    /// Keeps a sample whose innermost frame has `key`.
    pub fn add(&mut self, time: Time, thread: ThreadId, key: &[u8]) {
        let node = self.id_of(key);
        self.samples.push(Listed { time, thread, node });
    }

    /// Adds the samples to `builder`, and includes their times in `extent`.
    pub fn add_to(
        mut self,
        builder: &mut Builder,
        contexts: &Column<ThreadId, ContextId>,
        extent: &mut Extent,
        costs: &mut Costs,
    ) -> Result<()> {
        if self.samples.is_empty() {
            return Ok(());
        }
        costs.lacks_intervals = true;
        self.check_keys()?;
        self.tree.link()?;
        for Listed { time, thread, node } in self.samples {
            let node = self.tree.index(node)?;
            let caller = self.tree.caller_of(node, builder)?;
            let Some(frame) = self.tree.nodes[node].frame else {
                continue;
            };
            let stack = builder.push(caller, frame);
            let sample = builder.sample(stack, contexts[thread]);
            builder.add_cost(sample, SAMPLES, 1)?;
            builder.profile.timeline.add(When::at(time), sample, SAMPLES, 1);
            extent.include(time);
        }
        Ok(())
    }

    /// Refuses a key that no frame has. The tree would give its id, which is not in the file.
    fn check_keys(&mut self) -> Result<()> {
        let undefined = self.ids.iter().filter(|&(_, &id)| self.tree.index(id).is_err());
        match undefined.map(|(key, _)| key).min() {
            Some(key) => {
                let what = format!(
                    "the frame {} is used, but is not in `stackFrames`",
                    excerpt_of(key)
                );
                Err(Problem::new(what).remedy(SAVE_AGAIN))
            }
            None => Ok(()),
        }
    }
}

//! The `args.data` of an event that starts a CPU profile, continues one, or holds a whole one.

use crate::base::problem::Result;
use crate::format::cpuprofile::{CallTree, NodeReader};
use crate::input::backlog::Runs;
use crate::input::json::Json;
use crate::profile::Builder;

/// A piece of a CPU profile. Any of its parts may be absent.
#[derive(Default)]
pub struct Chunk {
    /// `startTime`, in nanoseconds.
    pub start: Option<i128>,
    /// The nodes that no earlier chunk has.
    pub tree: CallTree,
    /// The id of each sample's node.
    pub samples: Runs,
    /// The microseconds before each sample.
    pub deltas: Runs,
    /// The line on which each sample fell, counted from 1.
    pub lines: Runs,
}

impl Chunk {
    /// Whether [`Self::read_member`] has a use for the member of `args.data` that is called `key`.
    pub fn has_member(key: &[u8]) -> bool {
        matches!(key, b"cpuProfile" | b"startTime" | b"timeDeltas" | b"lines")
    }

    pub fn read_member(
        &mut self,
        json: &mut Json,
        key: &[u8],
        node_reader: &mut NodeReader,
        builder: &mut Builder,
    ) -> Result<()> {
        if key != b"cpuProfile" || json.peek()? != b'{' {
            return self.read_numbers(json, key);
        }
        json.each_member(|json, key| match key {
            b"nodes" => json.each_item(|json| node_reader.read(json, &mut self.tree, builder)),
            _ => self.read_numbers(json, key),
        })
    }

    /// Older traces have the times inside `cpuProfile`, and newer ones beside it.
    fn read_numbers(&mut self, json: &mut Json, key: &[u8]) -> Result<()> {
        let list = match (key, json.peek()?) {
            (b"startTime", _) => return json.thousandths().map(|start| self.start = start),
            (b"samples", b'[') => &mut self.samples,
            (b"timeDeltas", b'[') => &mut self.deltas,
            (b"lines", b'[') => &mut self.lines,
            _ => return json.skip(),
        };
        json.each_item(|json| match json.peek()? {
            b'0'..=b'9' | b'-' => json.rounded_integer().map(|number| list.push(number.into())),
            _ => json.skip(),
        })
    }
}

//! One event. Its members come in any order, so it is read whole before its kind is acted on.

use super::chunk::Chunk;
use crate::base::problem::Result;
use crate::format::cpuprofile::NodeReader;
use crate::input::json::Json;
use crate::profile::Builder;

/// The members of an event that can matter. One is used for all events in turn, so that none takes memory.
#[derive(Default)]
pub struct Event {
    /// The letter of `ph`.
    pub kind: Option<u8>,
    /// Whether the object has no members. Some programs end their list with such a one.
    pub is_empty: bool,
    pub name: Vec<u8>,
    pub category: Vec<u8>,
    pub process: Vec<u8>,
    pub thread: Vec<u8>,
    /// The `id`, or the member of `id2` after its key.
    pub id: Vec<u8>,
    /// `ts`, in nanoseconds.
    pub time: Option<i128>,
    /// `dur`, in nanoseconds.
    pub duration: Option<i128>,
    /// `args.detail`, in which Clang names the template or the header.
    pub detail: Vec<u8>,
    /// `args.name`, in which metadata names a thread or a process.
    pub given_name: Vec<u8>,
    /// Whether `args` has `avg ms`, as Clang's sums do.
    pub has_average: bool,
    /// What `args.data` has of a CPU profile.
    pub chunk: Option<Box<Chunk>>,
    /// The key of a sample's innermost frame among the trace's `stackFrames`.
    pub stack_frame: Vec<u8>,
    node_reader: NodeReader,
}

impl Event {
    /// Reads the next event in place of this one.
    pub fn read(&mut self, json: &mut Json, builder: &mut Builder) -> Result<()> {
        self.clear();
        json.each_member(|json, key| {
            self.is_empty = false;
            match key {
                b"ph" => self.kind = json.text()?.first().copied(),
                b"name" => copy(json.text()?, &mut self.name),
                b"cat" => copy(json.text()?, &mut self.category),
                b"pid" => copy(json.text()?, &mut self.process),
                b"tid" => copy(json.text()?, &mut self.thread),
                b"ts" => self.time = json.thousandths()?,
                b"dur" => self.duration = json.thousandths()?,
                b"sf" => copy(json.text()?, &mut self.stack_frame),
                b"id" => copy(json.text()?, &mut self.id),
                b"id2" if json.peek()? == b'{' => json.each_member(|json, scope| {
                    copy(scope, &mut self.id);
                    json.text().map(|id| self.id.extend_from_slice(id))
                })?,
                b"args" if json.peek()? == b'{' => {
                    json.each_member(|json, key| self.read_argument(json, key, builder))?;
                }
                _ => json.skip()?,
            }
            Ok(())
        })
    }

    /// Programs put what they like into `args`, so a value of another type than ours is no error.
    fn read_argument(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        match (key, json.peek()?, self.kind) {
            (b"detail", b'"', None | Some(b'B' | b'X' | b'b')) => copy(json.string()?, &mut self.detail),
            (b"name", _, None | Some(b'M')) => copy(json.text()?, &mut self.given_name),
            (b"data", b'{', None | Some(b'P' | b'I' | b'i')) => json.each_member(|json, key| {
                if !Chunk::has_member(key) {
                    return json.skip();
                }
                let chunk = self.chunk.get_or_insert_default();
                chunk.read_member(json, key, &mut self.node_reader, builder)
            })?,
            _ => {
                self.has_average |= key == b"avg ms";
                json.skip()?;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.kind = None;
        self.is_empty = true;
        self.time = None;
        self.duration = None;
        self.has_average = false;
        self.chunk = None;
        for text in [
            &mut self.name,
            &mut self.category,
            &mut self.process,
            &mut self.thread,
            &mut self.id,
            &mut self.detail,
            &mut self.given_name,
            &mut self.stack_frame,
        ] {
            text.clear();
        }
    }

    /// Whether this is one of the sums that Clang draws from 0 on threads of their own.
    pub fn is_sum(&self) -> bool {
        self.has_average && self.name.starts_with(b"Total ")
    }
}

#[inline]
fn copy(text: &[u8], into: &mut Vec<u8>) {
    into.clear();
    into.extend_from_slice(text);
}

/// Makes `key` of `parts`, so that other parts give another key.
#[inline]
pub fn join(parts: &[&[u8]], key: &mut Vec<u8>) {
    key.clear();
    for part in parts {
        key.extend_from_slice(&(part.len() as u32).to_ne_bytes());
        key.extend_from_slice(part);
    }
}

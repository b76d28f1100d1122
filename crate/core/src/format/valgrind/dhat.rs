//! DHAT's JSON, from Valgrind and from Rust's dhat crate: a few sums for each stack that allocated.
//!
//! It has no curve of the heap. Each stack's own maximum is left out, since those do not add up.

use super::printed::{self, Printed};
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::{Problem, Result, excerpt};
use crate::format::allocations::NO_STACK;
use crate::format::heap_counts::second_profile;
use crate::format::{Detection, Input};
use crate::input::Head;
use crate::input::json::{self, Json, SAVE_AGAIN};
use crate::profile::{Builder, Certainty, Column, ContextId, Lookup, Metric, Profile, StackId, Tree};

/// The keys of a stack's sums.
const KEYS: [&str; 8] = ["tb", "tbk", "gb", "gbk", "eb", "ebk", "rb", "wb"];
/// The name and the unit of each of the [`KEYS`], in each mode.
const HEAP_METRICS: [(&str, &str); 8] = [
    ("alloc_space", "bytes"),
    ("alloc_objects", "count"),
    ("peak_space", "bytes"),
    ("peak_objects", "count"),
    ("leaked_space", "bytes"),
    ("leaked_objects", "count"),
    ("read_space", "bytes"),
    ("written_space", "bytes"),
];
const COPY_METRICS: [(&str, &str); 2] = [("copied_space", "bytes"), ("copies", "count")];
const AD_HOC_METRICS: [(&str, &str); 2] = [("units", "count"), ("events", "count")];

type Sums = [i64; KEYS.len()];

/// Judges whether `head` starts a file of DHAT's.
pub fn detect(head: &Head) -> Detection {
    Detection::of(head.has_json_key(&["dhatFileVersion"]), || true)
}

/// Reads the sums of each stack.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut builder = Builder::default();
    let mut document = None::<Document>;
    json::for_each_document(&mut input.stream, &mut builder, |json, builder| {
        if document.is_some() {
            return Err(second_profile());
        }
        let document = document.insert(Document::default());
        json.each_member(|json, key| document.read_member(json, key, builder))
    })?;
    document.unwrap_or_default().add_to(&mut builder)?;
    builder.finish()
}

/// The table of frames comes last, so the stacks wait as indexes into it.
#[derive(Default)]
struct Document {
    mode: String,
    /// Paths of indexes, whose roots are the innermost frames.
    paths: Tree<StackId, usize>,
    lookup: Lookup<StackId>,
    sums: Column<StackId, Option<Sums>>,
    without_stack: Option<Sums>,
    /// For each of the [`KEYS`], whether any stack has it.
    has_key: [bool; KEYS.len()],
    /// The table of frames. Its first entry is none.
    frames: Vec<Option<Printed>>,
}

impl Document {
    fn read_member(&mut self, json: &mut Json, key: &[u8], builder: &mut Builder) -> Result<()> {
        match key {
            b"dhatFileVersion" => match json.integer()? {
                2 => {}
                other => {
                    let what =
                        format!("this is version {other} of DHAT's format, and only version 2 is read");
                    return Err(Problem::new(what).remedy("Record with Valgrind 3.17 or later."));
                }
            },
            b"mode" => self.mode = decode(json.string()?).into(),
            b"cmd" => builder.profile.header.command = Some(decode(json.string()?).into()),
            b"pps" => json.each_of_many(|json| self.read_point(json))?,
            b"ftbl" => json.each_of_many(|json| {
                let text = json.string()?;
                self.frames
                    .push((!self.frames.is_empty()).then(|| Printed::read(text, builder)));
                Ok(())
            })?,
            _ => json.skip()?,
        }
        Ok(())
    }

    /// Reads a program point, which is one stack with its sums.
    fn read_point(&mut self, json: &mut Json) -> Result<()> {
        let mut counts = Sums::default();
        let mut path = None;
        json.each_member(|json, key| {
            if let Some(index) = KEYS.iter().position(|known| known.as_bytes() == key) {
                self.has_key[index] = true;
                counts[index] = json.integer()?;
            } else if key == b"fs" {
                path = self.read_path(json)?;
            } else {
                json.skip()?;
            }
            Ok(())
        })?;
        let sums = path.map_or(&mut self.without_stack, |path| self.sums.reach(path));
        for (sum, count) in sums.get_or_insert_default().iter_mut().zip(counts) {
            *sum = sum.checked_add(count).ok_or_else(Problem::overflow)?;
        }
        Ok(())
    }

    fn read_path(&mut self, json: &mut Json) -> Result<Option<StackId>> {
        let mut path = None;
        let mut depth = 0;
        json.each_item(|json| {
            let index = json.integer()?.try_into().unwrap_or(usize::MAX);
            path = Some(self.lookup.child(&mut self.paths, path, index));
            depth += 1;
            limits::check_depth(depth)
        })?;
        Ok(path)
    }

    fn add_to(self, builder: &mut Builder) -> Result<()> {
        let metrics: &[_] = match self.mode.strip_prefix("rust-").unwrap_or(&self.mode) {
            "heap" => &HEAP_METRICS,
            "copy" => &COPY_METRICS,
            "ad-hoc" => &AD_HOC_METRICS,
            _ => {
                let what = format!("`{}` is no known mode of DHAT", excerpt(&self.mode));
                return Err(Problem::new(what).remedy("The modes heap, copy and ad-hoc can be read."));
            }
        };
        if self
            .paths
            .values()
            .iter()
            .any(|node| node.item >= self.frames.len())
        {
            return Err(
                Problem::new("a stack has a frame that is not in the table `ftbl`").remedy(SAVE_AGAIN),
            );
        }
        // Every mode has the first two, so a run that allocated nothing has metrics too.
        let given: Vec<_> = (0..metrics.len())
            .filter(|&key| key < 2 || self.has_key[key])
            .collect();
        for (name, unit) in given.iter().map(|&key| metrics[key]) {
            builder.add_metric(Metric {
                ..Metric::new(name, unit, Certainty::Exact)
            })?;
        }
        let with_stacks = self.sums.iter().map(|(path, &sums)| (Some(path), sums));
        for (path, sums) in with_stacks.chain([(None, self.without_stack)]) {
            let Some(sums) = sums else { continue };
            let stack = match path {
                Some(path) => printed::stack(
                    builder,
                    &mut self.paths.path_upward(path).filter_map(|it| self.frames[it]),
                ),
                None => builder.lone_stack(NO_STACK),
            };
            let costs: Vec<_> = given.iter().map(|&key| sums[key]).collect();
            builder.add_sample(stack, ContextId::NONE, &costs)?;
        }
        if builder.profile.samples.is_empty() {
            builder.notice(Problem::new("the profile has no samples: DHAT saw nothing to count").remedy(
                "An allocator that is linked statically needs Valgrind's --soname-synonyms=somalloc=NONE.",
            ));
        }
        Ok(())
    }
}

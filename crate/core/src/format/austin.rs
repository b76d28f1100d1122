//! Austin's text: `P7;T0:7;/app/a.py:main:9;/app/a.py:parse:3 5077`, one line for each sample of each thread.
//!
//! It looks like folded stacks, but the number is microseconds or bytes, and only the header tells which.

use hashbrown::{HashMap, HashSet};

use super::listing::integer;
use super::placed_frames::{frame_at, placed_frame};
use super::{Detection, Input, no_samples};
use crate::base::bytes::{split_first, split_last};
use crate::base::encoding::decode;
use crate::base::limits::check_depth;
use crate::base::problem::{Problem, Result};
use crate::input::{Head, Line, Skipped};
use crate::profile::{Builder, Certainty, FrameId, Metric, Profile, SampleId};

const SAMPLES: usize = 0;

/// Judges whether `head` starts Austin's text.
pub fn detect(head: &Head) -> Detection {
    let lines = head.lines().map(<[u8]>::trim_ascii_start);
    if !head.is_text() || !lines.clone().any(|line| SampleLine::parse(line).is_some()) {
        return Detection::No;
    }
    // Stacks that another tool has added up keep Austin's names, but have one number and occur once.
    let mut stacks = HashSet::new();
    let is_unsummed = lines.clone().filter_map(SampleLine::parse).any(|sample| {
        !matches!(sample.numbers, Numbers::One(_))
            || sample.names().any(|name| line_number(name).is_some())
            || !stacks.insert(sample.stack)
    });
    let has_header = lines
        .filter_map(setting)
        .any(|(name, _)| matches!(name, b"austin" | b"mode"));
    Detection::of(has_header || is_unsummed, || {
        head.share_of(
            |line| SampleLine::parse(line).is_some(),
            |line| line.starts_with(b"#"),
        ) >= 0.9
    })
}

/// Reads Austin's text. `samples` counts the lines, and their numbers are metrics of their own.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader {
        builder: Builder::with_metrics([Metric::samples()])?,
        mode: None,
        frames: HashMap::new(),
        understood: 0,
        skipped: Skipped::default(),
    };
    input.lines().for_each(|line| reader.line(line))?;
    let Reader {
        mut builder,
        understood,
        skipped,
        ..
    } = reader;
    skipped.refuse_if_most(understood, "samples from Austin")?;
    skipped.report(understood, &mut builder);
    if understood == 0 {
        return Err(no_samples());
    }
    let profile = &mut builder.profile;
    profile.default_metric = SAMPLES + 1;
    profile.header.wall_clock = profile.metric_named("wall").is_some();
    for metric in profile
        .metrics
        .iter_mut()
        .filter(|metric| metric.unit == "microseconds")
    {
        metric.certainty = Certainty::Weighted { samples: understood };
    }
    builder.finish()
}

/// What the one number of a line is.
#[derive(Clone, Copy)]
enum Mode {
    Wall,
    Cpu,
    Memory,
}

struct Reader {
    builder: Builder,
    mode: Option<Mode>,
    /// The frame of each name so far, with the `;L9` after it if it has one.
    frames: HashMap<Vec<u8>, FrameId>,
    understood: u64,
    skipped: Skipped,
}

impl Reader {
    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        if let Some(sample) = SampleLine::parse(text) {
            self.understood += 1;
            return self.add_sample(&sample);
        }
        match setting(text) {
            Some((name, value)) => self.set(name, value),
            None if text.is_empty() || text.starts_with(b"#") => {}
            None => self.skipped.add(line),
        }
        Ok(())
    }

    fn set(&mut self, name: &[u8], value: &[u8]) {
        let header = &mut self.builder.profile.header;
        let nanoseconds = || u64::try_from(integer(value)?).ok()?.checked_mul(1000);
        match (name, value) {
            (b"mode", b"wall") => self.mode = Some(Mode::Wall),
            (b"mode", b"cpu") => self.mode = Some(Mode::Cpu),
            (b"mode", b"memory") => self.mode = Some(Mode::Memory),
            (b"interval", _) => header.period_nanoseconds = nanoseconds().filter(|&period| period > 0),
            (b"duration", _) => {
                let before = header.duration_nanoseconds.unwrap_or(0);
                header.duration_nanoseconds = nanoseconds().and_then(|more| more.checked_add(before));
            }
            _ => {}
        }
    }

    fn add_sample(&mut self, line: &SampleLine) -> Result<()> {
        let sample = self.sample(line)?;
        self.builder.add_cost(sample, SAMPLES, 1)?;
        match line.numbers {
            Numbers::One(number) => match self.mode() {
                Mode::Wall => self.add_time(sample, "wall", number),
                Mode::Cpu => self.add_time(sample, "cpu", number),
                Mode::Memory => self.add_memory(sample, number.max(0), number.min(0)),
            },
            Numbers::Full {
                time,
                is_idle,
                growth,
                shrinkage,
            } => {
                self.add_time(sample, "wall", time)?;
                if let Some(is_idle) = is_idle {
                    self.add_time(sample, "cpu", if is_idle { 0 } else { time })?;
                }
                self.add_memory(sample, growth, shrinkage)
            }
        }
    }

    fn mode(&mut self) -> Mode {
        *self.mode.get_or_insert_with(|| {
            let what = "no line `# mode:` says what the numbers are, so they were taken for microseconds";
            let remedy = "If they are bytes, put the line `# mode: memory` first.";
            self.builder.notice(Problem::new(what).remedy(remedy));
            Mode::Wall
        })
    }

    fn add_time(&mut self, sample: SampleId, name: &str, time: i128) -> Result<()> {
        self.add(sample, name, "microseconds", time)
    }

    /// Adds how the process grew and shrank since the sample before. `shrinkage` is negative.
    fn add_memory(&mut self, sample: SampleId, growth: i128, shrinkage: i128) -> Result<()> {
        self.add(sample, "memory", "bytes", growth.saturating_add(shrinkage))?;
        self.add(sample, "allocated", "bytes", growth)?;
        self.add(sample, "freed", "bytes", shrinkage.saturating_abs())
    }

    fn add(&mut self, sample: SampleId, name: &str, unit: &str, cost: i128) -> Result<()> {
        let metric = match self.builder.profile.metric_named(name) {
            Some(metric) => metric,
            None => self
                .builder
                .add_metric(Metric::new(name, unit, Certainty::Unknown))?,
        };
        let cost = cost.try_into().map_err(|_| Problem::overflow())?;
        self.builder.add_weight(sample, metric, cost)
    }

    /// The sample of `line`. The process and the thread are its outermost frames, so that a sample outside
    /// any Python code counts too.
    fn sample(&mut self, line: &SampleLine) -> Result<SampleId> {
        let mut frames = Vec::new();
        let mut names = line.names().peekable();
        let mut key = Vec::new();
        while let Some(name) = names.next() {
            let number = names.next_if(|next| line_number(next).is_some());
            key.clear();
            key.extend_from_slice(name);
            key.push(b';');
            key.extend_from_slice(number.unwrap_or_default());
            let new = || frame(&mut self.builder, name, number.and_then(line_number));
            frames.push(*self.frames.entry_ref(&key[..]).or_insert_with(new));
            check_depth(frames.len())?;
        }
        let stack = self.builder.stack(frames).ok_or_else(no_samples)?;
        let context = self.builder.thread(&format!("Thread ({})", decode(line.thread)));
        Ok(self.builder.sample(stack, context))
    }
}

/// The frame called `name`. Austin 2 writes `NAME (FILE);L9`, and `-a` gives `FILE:NAME;L9`.
fn frame(builder: &mut Builder, name: &[u8], line: Option<u32>) -> FrameId {
    let Some(line) = line else {
        return placed_frame(builder, name);
    };
    let in_brackets = name.strip_suffix(b")").and_then(|text| split_first(text, " ("));
    let file = in_brackets
        .map(|(_, file)| file)
        .or_else(|| Some(split_last(name, ":")?.0));
    frame_at(builder, name, file.unwrap_or_default(), line)
}

/// The line of one sample.
struct SampleLine<'a> {
    /// The process, the thread and the frames, with `;` between them.
    stack: &'a [u8],
    thread: &'a [u8],
    numbers: Numbers,
}

/// What stands after a stack.
#[derive(Clone, Copy)]
enum Numbers {
    One(i128),
    /// Austin's full mode. Version 2 does not tell whether the thread was idle.
    Full {
        time: i128,
        is_idle: Option<bool>,
        growth: i128,
        shrinkage: i128,
    },
}

impl<'a> SampleLine<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        let (process, _) = split_first(text.strip_prefix(b"P")?, ";T")?;
        integer(process)?;
        let (stack, numbers) = split_three(text).or_else(|| split_one(text))?;
        let thread = stack.split(|&byte| byte == b';').nth(1)?.strip_prefix(b"T")?;
        let is_id = thread
            .iter()
            .all(|byte| byte.is_ascii_hexdigit() || b":x-".contains(byte));
        is_id.then_some(Self {
            stack,
            thread,
            numbers,
        })
    }

    fn names(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.stack
            .split(|&byte| byte == b';')
            .filter(|name| !name.is_empty())
    }
}

/// Splits `STACK TIME ALLOCATED FREED`, as version 2 writes it.
fn split_three(text: &[u8]) -> Option<(&[u8], Numbers)> {
    let mut words = text.rsplitn(4, |&byte| byte == b' ');
    let shrinkage = -integer(words.next()?)?.saturating_abs();
    let growth = integer(words.next()?)?;
    let numbers = Numbers::Full {
        time: integer(words.next()?)?,
        is_idle: None,
        growth,
        shrinkage,
    };
    Some((words.next()?, numbers))
}

/// Splits `STACK NUMBER` or `STACK TIME,IDLE,MEMORY`.
fn split_one(text: &[u8]) -> Option<(&[u8], Numbers)> {
    let (stack, word) = split_last(text, " ")?;
    let Some((time, rest)) = split_first(word, ",") else {
        return Some((stack, Numbers::One(integer(word)?)));
    };
    let (idle, memory) = split_first(rest, ",")?;
    let memory = integer(memory)?;
    let numbers = Numbers::Full {
        time: integer(time)?,
        is_idle: Some(integer(idle)? != 0),
        growth: memory.max(0),
        shrinkage: memory.min(0),
    };
    Some((stack, numbers))
}

/// The line in `L9`, which belongs to the frame before it.
fn line_number(name: &[u8]) -> Option<u32> {
    integer(name.strip_prefix(b"L")?)?.try_into().ok()
}

/// Splits `# NAME: VALUE`.
fn setting(text: &[u8]) -> Option<(&[u8], &[u8])> {
    split_first(text.strip_prefix(b"# ")?, ": ")
}

#[cfg(test)]
mod tests {
    use crate::format::testing::{assert_reads, leaf_place, read_text};
    use crate::profile::Certainty;

    #[test]
    fn lines_are_samples_and_their_numbers_are_other_metrics() {
        for (case, text, expected) in [
            (
                "time by the clock",
                "# mode: wall\nP1;T1;a.py:f:3 500\nP1;T1 400",
                "samples 2, wall 900",
            ),
            (
                "time on a processor",
                "# mode: cpu\nP1;T1;a.py:f:3 500",
                "samples 1, cpu 500",
            ),
            (
                "memory grows and shrinks",
                "# mode: memory\nP1;T1;a.py:f:3 500\nP1;T1;a.py:f:4 -200",
                "samples 2, memory 300, allocated 500, freed 200",
            ),
            (
                "the full mode",
                "P1;T0:1;a.py:f:3 500,0,64\nP1;T0:1;a.py:f:4 400,1,-16",
                "samples 2, wall 900, cpu 500, memory 48, allocated 64, freed 16",
            ),
            (
                "the full mode of version 2",
                "P1;T7f;f (a.py);L3 500 64 0\nP1;T7f;f (a.py);L4 400 0 -16",
                "samples 2, wall 900, memory 48, allocated 64, freed 16",
            ),
        ] {
            let profile = read_text(text);
            let total = |metric: usize| format!("{} {}", profile.metrics[metric].name, profile.total(metric));
            assert_eq!(
                Vec::from_iter((0..profile.metrics.len()).map(total)).join(", "),
                expected,
                "{case}"
            );
            assert_eq!(profile.default_metric, 1, "{case}");
            assert_eq!(profile.notices, [], "{case}");
        }
    }

    #[test]
    fn the_noise_of_a_time_rests_on_its_lines() {
        let profile = read_text("# mode: wall\nP1;T1;a.py:f:3 500\nP1;T1;a.py:f:3 400");
        assert_eq!(profile.metrics[1].certainty, Certainty::Weighted { samples: 2 });
    }

    #[test]
    fn without_a_header_only_stacks_that_repeat_are_samples() {
        let line = "P1;T1;a.py:f:3 500\n";
        assert_reads("added up", line, &["P1;T1;a.py:f:3 500"], "");
        assert_reads(
            "not added up",
            line.repeat(2),
            &["P1;T1;a.py:f:3 1000"],
            "taken for microseconds",
        );
    }

    #[test]
    fn a_frame_keeps_its_name_and_gets_its_place() {
        for (frame, expected) in [
            ("/my app/a.py:f:3", "/my app/a.py:f:3 at /my app/a.py:3 in "),
            ("f (a.py);L3", "f (a.py) at a.py:3 in "),
            ("a.py:f;L3", "a.py:f at a.py:3 in "),
            (":GC:", ":GC: at :0 in "),
        ] {
            assert_eq!(
                leaf_place(&read_text(&format!("# mode: wall\nP1;T1;{frame} 5"))),
                expected
            );
        }
    }
}

//! Gathers frames into backtraces, and adds each to a profile as one sample.

use super::line::{Place, Said, unwrapped};
use crate::base::encoding::decode;
use crate::base::limits;
use crate::base::problem::{Problem, Result};
use crate::format::{Input, no_samples};
use crate::input::{Line, Skipped};
use crate::profile::{Builder, ContextId, Frame, Function, Metric, Profile, StringId};

/// What gdb prints after the last frame of a backtrace that it has cut short.
const MORE_FRAMES: &[u8] = b"(More stack frames follow";

struct Pending {
    function: Function,
    line: u32,
    has_address: bool,
}

/// The backtrace being read, and the profile that it goes into.
struct Sampler {
    builder: Builder,
    thread: ContextId,
    /// The frames of this backtrace so far, innermost first.
    frames: Vec<Pending>,
    last_number: u64,
}

/// Reads the backtraces that `tool` printed. `parse` knows that tool's lines.
pub fn read(input: &mut Input, tool: &str, parse: fn(&[u8]) -> Said) -> Result<Profile> {
    let mut builder = Builder::with_metrics([Metric::samples()])?;
    builder.profile.header.wall_clock = true;
    let mut sampler = Sampler {
        builder,
        thread: ContextId::NONE,
        frames: Vec::new(),
        last_number: 0,
    };
    let mut understood = 0;
    let mut strays = Skipped::default();
    let mut others = Skipped::default();
    let mut follows_frame = false;
    // Text at the margin right after a frame, and the first such that a frame of the same backtrace followed.
    let mut after_frame = None;
    let mut between_frames = None;
    let mut lines = input.lines();
    while let Some(line) = lines.next()? {
        match parse(unwrapped(line.text)) {
            Said::Thread(label) => {
                sampler.end_backtrace()?;
                sampler.thread = sampler.builder.thread(&label);
            }
            Said::Frame {
                number,
                address,
                name,
                place,
            } => {
                follows_frame = sampler.add_frame(&line, number, address, name)?;
                between_frames =
                    between_frames.or(after_frame.take().filter(|_| follows_frame && number > 0));
                if follows_frame {
                    sampler.locate(&place);
                    understood += 1;
                } else {
                    strays.add(&line);
                }
            }
            Said::Place(place) if follows_frame => sampler.locate(&place),
            _ if line.text.is_empty() => {}
            _ if follows_frame && unwrapped(line.text).starts_with(MORE_FRAMES) => {
                let depth = sampler.frames.len() as u32;
                let quality = &mut sampler.builder.profile.header.quality;
                quality.add_cut_stacks(1, depth, "Print the backtraces without a limit.");
                follows_frame = false;
            }
            _ => {
                if follows_frame && between_frames.is_none() && !line.text[0].is_ascii_whitespace() {
                    after_frame = Some((line.number, line.excerpt()));
                }
                follows_frame = false;
                others.add(&line);
            }
        }
    }
    sampler.end_backtrace()?;
    if understood == 0 {
        others.refuse_if_most(0, &format!("frames from {tool}"))?;
        return Err(no_samples());
    }
    // Other text is expected between backtraces. Frames that belong to none are not.
    strays.report(understood, &mut sampler.builder);
    if let Some((number, text)) = between_frames {
        let notice =
            Problem::new("other text stands between two frames: if lines were wrapped, names are cut");
        sampler
            .builder
            .notice(notice.examples(vec![format!("line {number}: {text}")]));
    }
    sampler.builder.finish()
}

impl Sampler {
    /// Adds a frame. Gives false for one outside any backtrace, such as the one that gdb prints after `up`.
    fn add_frame(&mut self, line: &Line, number: u64, address: Option<u64>, name: &[u8]) -> Result<bool> {
        if number == 0 {
            self.end_backtrace()?;
        } else if self.frames.is_empty() || number <= self.last_number {
            return Ok(false);
        } else if number > self.last_number + 1 && self.builder.profile.notices.is_empty() {
            let what = format!(
                "frame #{number} follows #{}: frames are missing here, and perhaps later",
                self.last_number
            );
            self.builder.notice(line.problem(what));
        }
        limits::check_depth(self.frames.len() + 1)?;
        let name = match (name, address) {
            (b"" | b"??", Some(address)) => self.builder.string(&format!("{address:#x}")),
            (b"", None) => self.builder.string("??"),
            _ => self.builder.text(name),
        };
        self.frames.push(Pending {
            function: Function::named(name),
            line: 0,
            has_address: address.is_some(),
        });
        self.last_number = number;
        Ok(true)
    }

    fn locate(&mut self, place: &Place) {
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        if !place.file.is_empty() && frame.function.file == StringId::EMPTY {
            frame.function.file = self.builder.text(place.file);
            frame.line = place.line;
        }
        if !place.module.is_empty() && frame.function.module.is_none() {
            frame.function.module = Some(self.builder.module(&decode(place.module), ""));
        }
    }

    fn end_backtrace(&mut self) -> Result<()> {
        let shows_addresses = self.frames.iter().any(|frame| frame.has_address);
        let mut stack = None;
        let mut inlined = false;
        while let Some(Pending {
            function,
            line,
            has_address,
        }) = self.frames.pop()
        {
            let id = self.builder.function(function);
            let frame = self.builder.frame(Frame {
                file: function.file,
                line,
                inlined,
                ..Frame::of(id)
            });
            stack = Some(self.builder.push(stack, frame));
            // gdb prints no address for a frame whose callee was inlined into it.
            inlined = shows_addresses && !has_address && line > 0;
        }
        stack.map_or(Ok(()), |stack| {
            self.builder.profile.header.quality.samples += 1;
            self.builder.add_sample(stack, self.thread, &[1]).map(drop)
        })
    }
}

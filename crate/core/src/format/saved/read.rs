//! Reads the stream of records, none of which is trusted.

use prost::decode_length_delimiter;

use super::contents::{SIGNATURE, Saved, SavedBuild, SavedRun, VERSION, damaged};
use super::schema::{self, kind};
use super::tables::{Tables, decode};
use super::{code, times};
use crate::base::limits;
use crate::base::need::Need;
use crate::base::problem::{Details, Kind, Place, Problem, Result};
use crate::binary::CompiledFunction;
use crate::input::{Compression, Expansion, Stream, Unpacker};
use crate::profile::{
    Builder, Certainty, DepthLimit, FunctionId, Header, Id, KernelAnchor, Metric, Quality, Totals, Trim,
    VirtualAddress,
};

/// Reads a saved file. `outermost` says that the bytes of `stream` did not come out of a decompressor.
pub fn read(
    mut stream: Stream,
    expansion: &Expansion,
    outermost: bool,
    functions_only: bool,
) -> Result<Saved> {
    if exactly(&mut stream, SIGNATURE.len())? != SIGNATURE {
        return Err(damaged("its line ends were changed, as if it were text"));
    }
    let version = exactly(&mut stream, 2).map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]))?;
    match version {
        1..=VERSION => {}
        0 => return Err(damaged("its version is 0")),
        newer => {
            return Err(Problem::new(format!(
                "a newer profscope saved this file: its format is version {newer}, and this release reads up to version {VERSION}"
            ))
            .remedy("Update profscope. A report that was saved as HTML also opens by itself in a browser."));
        }
    }
    let mut stream = Stream::new(
        Unpacker::new(Compression::Gzip, stream, expansion, outermost),
        256 << 10,
    );
    let mut reader = Reader::default();
    let mut state: schema::State = loop {
        match record(&mut stream)? {
            (kind::STATE, body) => break decode(body)?,
            (kind::POSITIONS | kind::CODE, _) if functions_only => {}
            (kind, body) => reader.take(kind, body)?,
        }
    };
    if version == 1 {
        // Its figures and filters are those of lines that stand apart.
        state.options.merge_lines = Some(false);
    }
    // Reading to the end also tests the checksum.
    if !stream.peek(1)?.is_empty() {
        return Err(damaged("more follows its last record"));
    }
    stream.skip_rest()?;
    reader.finish(state)
}

fn exactly<'a>(stream: &'a mut Stream, length: usize) -> Result<&'a [u8]> {
    match stream.next_bytes(length)? {
        bytes if bytes.len() == length => Ok(bytes),
        _ => Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into()),
    }
}

fn record<'a>(stream: &'a mut Stream) -> Result<(u64, &'a [u8])> {
    let head = stream.peek(20)?;
    let mut rest = head;
    let (key, length) = match (
        decode_length_delimiter(&mut rest),
        decode_length_delimiter(&mut rest),
    ) {
        (Ok(key), Ok(length)) if key & 7 == 2 => (key as u64, length),
        _ => return Err(damaged("a record is missing")),
    };
    let head_length = head.len() - rest.len();
    let limit = schema::size_limit(key >> 3);
    if length > limit {
        return Err(limits::exceeded("a record of the saved file", limit >> 20, "MiB"));
    }
    stream.advance(head_length);
    Ok((key >> 3, exactly(stream, length)?))
}

#[derive(Default)]
struct Reader {
    runs: Vec<SavedRun>,
    /// For each run, the id that each row of functions got.
    functions: Vec<Vec<FunctionId>>,
    current: Option<(schema::Standing, Tables)>,
    sources: Vec<schema::Source>,
    line_rows: Vec<schema::LineRows>,
    cover: schema::Cover,
    code: Vec<(schema::Binary, Vec<CompiledFunction>)>,
    builds: Vec<SavedBuild>,
    /// Runs, sources, notices and the like: what takes far more memory than it has bytes.
    parts: usize,
}

impl Reader {
    fn take(&mut self, kind: u64, body: &[u8]) -> Result<()> {
        match kind {
            kind::RUN => {
                self.finish_run()?;
                let run: schema::Run = decode(body)?;
                let notices: usize = run.notices.iter().map(|notice| 1 + notice.examples.len()).sum();
                self.count(1 + notices + run.descriptions.len() + run.metrics.len() + run.trims.len())?;
                self.current = Some((run.standing.clone(), Tables::new(builder(run)?)));
            }
            kind::SOURCE => {
                self.count(1)?;
                self.sources.push(decode(body)?);
            }
            kind::LINE_ROWS => {
                self.count(1)?;
                self.line_rows.push(decode(body)?);
            }
            kind::COVER => self.cover = decode(body)?,
            kind::BUILD => {
                self.count(1)?;
                let name = String::from_utf8_lossy(body).into_owned();
                self.builds.push(SavedBuild {
                    name,
                    bytes: Vec::new(),
                });
            }
            kind::BUILD_BYTES => {
                let build = self
                    .builds
                    .last_mut()
                    .ok_or_else(|| damaged("a build has no name"))?;
                build.bytes.extend(body);
            }
            kind::BINARY => {
                let binary: schema::Binary = decode(body)?;
                self.count(1 + binary.serves.len())?;
                self.code.push((binary, Vec::new()));
            }
            kind::CODE => {
                let record: schema::Code = decode(body)?;
                self.count(1 + record.files.len() + record.callee_name.len())?;
                let (_, functions) = self
                    .code
                    .last_mut()
                    .ok_or_else(|| damaged("some code has no binary"))?;
                functions.extend(code::function(record)?);
            }
            kind::STRING..=kind::RANGES | kind::TIMES | kind::SNAPSHOT => {
                let (_, tables) = self
                    .current
                    .as_mut()
                    .ok_or_else(|| damaged("a table has no run"))?;
                tables.take(kind, body)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, parts: usize) -> Result<()> {
        self.parts += parts;
        if self.parts > limits::SAVED_PARTS {
            return Err(limits::exceeded(
                "the saved file",
                limits::SAVED_PARTS,
                "runs, sources, metrics and notices together",
            ));
        }
        Ok(())
    }

    fn finish_run(&mut self) -> Result<()> {
        if let Some((standing, tables)) = self.current.take() {
            let (profile, functions) = tables.finish()?;
            self.runs.push(SavedRun { standing, profile });
            self.functions.push(functions);
        }
        Ok(())
    }

    fn finish(mut self, mut state: schema::State) -> Result<Saved> {
        self.finish_run()?;
        if self.runs.is_empty() {
            return Err(damaged("it has no run"));
        }
        for row in &mut state.functions {
            let id = self
                .functions
                .get(row.run as usize)
                .and_then(|ids| ids.get(row.function as usize));
            row.function = id
                .ok_or_else(|| damaged("its view names a missing function"))?
                .index() as u32;
        }
        Ok(Saved {
            runs: self.runs,
            sources: self.sources,
            line_rows: self.line_rows,
            cover: self.cover,
            code: self.code,
            builds: self.builds,
            state,
        })
    }
}

fn builder(run: schema::Run) -> Result<Builder> {
    if run.default_metric as usize >= run.metrics.len() {
        return Err(damaged("a run lacks its default metric"));
    }
    let mut builder =
        Builder::with_metrics(run.metrics.into_iter().map(metric).collect::<Result<Vec<_>>>()?)?;
    let profile = &mut builder.profile;
    profile.default_metric = run.default_metric as usize;
    profile.header = Header {
        format: run.format,
        command: run.command,
        descriptions: run.descriptions,
        period_nanoseconds: run.period_nanoseconds,
        duration_nanoseconds: run.duration_nanoseconds,
        lost_samples: run.lost_samples,
        quality: run.quality.map(quality).unwrap_or_default(),
        kernel_anchor: run.kernel_anchor.map(|anchor| KernelAnchor {
            symbol: anchor.symbol,
            address: VirtualAddress(anchor.address),
        }),
        wall_clock: run.wall_clock,
        // The copies of the stack that unwinding needs are not saved.
        unwinds: false,
        program_code: run.program_code.first_chunk().map(|&[start, end]| start..end),
        source_md5s: Default::default(),
    };
    profile.timeline = run
        .clock
        .as_ref()
        .map(times::timeline)
        .transpose()?
        .unwrap_or_default();
    profile.notices = run.notices.into_iter().map(notice).collect();
    let trim = |schema::Trim { kind, drop, keep }| match kind {
        0 => Ok(Trim::Pattern { drop, keep }),
        1 => Ok(Trim::SignalReturn),
        2 => Ok(Trim::Allocator),
        3 => Ok(Trim::Skid),
        _ => Err(damaged("a run is to be trimmed in an unknown way")),
    };
    profile.trims = run.trims.into_iter().map(trim).collect::<Result<_>>()?;
    Ok(builder)
}

fn quality(saved: schema::Quality) -> Quality {
    let mut quality = Quality {
        samples: saved.samples,
        broken_stacks: saved.broken_stacks,
        cut_stacks: saved.cut_stacks,
        depth_limit: saved.depth_limit.map(|frames| DepthLimit {
            frames,
            remedy: saved.depth_remedy,
        }),
        events: saved.events,
    };
    quality.events.sort();
    quality.events.dedup();
    quality
}

fn metric(metric: schema::Metric) -> Result<Metric> {
    let schema::Metric {
        name,
        title,
        unit,
        decimals,
        certainty,
        samples,
        is_unit_stated,
        snapshot,
        formula,
        totals,
    } = metric;
    if decimals > limits::DECIMALS.into() {
        return Err(damaged("a metric has too many decimals"));
    }
    let certainty = match certainty {
        1 => Certainty::Exact,
        2 => Certainty::Samples,
        3 => Certainty::Weighted { samples },
        _ => Certainty::Unknown,
    };
    Ok(Metric {
        name,
        title,
        unit,
        decimals: decimals as u8,
        certainty,
        is_unit_stated,
        snapshot,
        formula,
        totals: match totals {
            1 => Totals::Stated,
            2 => Totals::Shared,
            _ => Totals::Measured,
        },
    })
}

fn notice(notice: schema::Notice) -> Problem {
    let schema::Notice {
        what,
        truncated,
        file,
        line,
        byte,
        examples,
        remedy,
        of_binary,
        lacks_program,
    } = notice;
    let kind = match (truncated, of_binary) {
        (true, _) => Kind::Truncated,
        (_, true) => Kind::Binary,
        _ if lacks_program => Kind::NoProgram,
        _ => Kind::Invalid,
    };
    let place = line
        .map(Place::Line)
        .or(byte.map(Place::Byte))
        .unwrap_or_default();
    Problem(Box::new(Details {
        kind,
        file,
        place,
        what,
        examples,
        remedy,
        need: lacks_program.then(Need::program),
    }))
}

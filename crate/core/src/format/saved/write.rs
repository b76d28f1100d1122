//! Writes records one by one, so that saving takes little memory beyond the profiles'.

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use prost::{Message, encode_length_delimiter};

use super::contents::{SIGNATURE, VERSION};
use super::schema::{self, kind};
use super::{code, levels, times};
use crate::base::file::File;
use crate::base::limits;
use crate::base::problem::{Kind, Place, Problem, Result};
use crate::binary::CompiledFunction;
use crate::profile::{
    Address, BranchTrace, Certainty, Costs, Id, Metric, Module, Position, Profile, Quality, SpanCounts,
    Symbols, Totals, Trim,
};

/// The rows of one record; in a table with costs, its costs.
const PIECE: usize = 1 << 16;
/// The bytes of one record of a build.
const BUILD_PIECE_BYTES: usize = 4 << 20;

/// Writes a saved file: its runs first, and its state last.
pub struct Saver<'a> {
    packed: BufWriter<GzEncoder<&'a mut dyn Write>>,
}

impl<'a> Saver<'a> {
    pub fn new(bytes: &'a mut dyn Write) -> Result<Self> {
        bytes.write_all(SIGNATURE)?;
        bytes.write_all(&VERSION.to_le_bytes())?;
        Ok(Self {
            packed: BufWriter::new(GzEncoder::new(bytes, Compression::new(2))),
        })
    }

    pub fn run(&mut self, standing: schema::Standing, profile: &Profile) -> Result<()> {
        self.message(kind::RUN, &run(standing, profile))?;
        let strings = &profile.strings;
        strings
            .ids()
            .skip(1)
            .try_for_each(|id| self.record(kind::STRING, strings.bytes(id)))?;
        profile
            .modules
            .values()
            .iter()
            .try_for_each(|each| self.message(kind::MODULE, &module(each)))?;
        self.code(profile)?;
        self.samples(profile)?;
        times::records(profile, PIECE).try_for_each(|record| self.message(kind::TIMES, &record))?;
        levels::for_each_record(profile, PIECE, &mut |record| self.message(kind::SNAPSHOT, record))?;
        self.positions(profile)?;
        self.calls(profile)?;
        self.trace(&profile.trace)
    }

    pub fn source(&mut self, source: &schema::Source) -> Result<()> {
        self.message(kind::SOURCE, source)
    }

    pub fn line_rows(&mut self, rows: &schema::LineRows) -> Result<()> {
        self.message(kind::LINE_ROWS, rows)
    }

    pub fn cover(&mut self, cover: &schema::Cover) -> Result<()> {
        self.message(kind::COVER, cover)
    }

    /// Writes some functions of a binary.
    pub fn binary(&mut self, binary: &schema::Binary, functions: &[CompiledFunction]) -> Result<()> {
        self.message(kind::BINARY, binary)?;
        functions
            .iter()
            .try_for_each(|function| self.message(kind::CODE, &code::record(function)))
    }

    /// Writes one build of a series: a saved file, whose path is the build's name.
    pub fn build(&mut self, saved: &File) -> Result<()> {
        self.record(kind::BUILD, saved.path.as_bytes())?;
        for offset in (0..saved.size()).step_by(BUILD_PIECE_BYTES) {
            let length = (saved.size() - offset).min(BUILD_PIECE_BYTES as u64);
            self.record(kind::BUILD_BYTES, &saved.bytes(offset, length)?)?;
        }
        Ok(())
    }

    /// Writes the last record.
    pub fn finish(mut self, state: &schema::State) -> Result<()> {
        self.message(kind::STATE, state)?;
        self.packed
            .into_inner()
            .map_err(|error| error.into_error())?
            .finish()?;
        Ok(())
    }

    fn code(&mut self, profile: &Profile) -> Result<()> {
        let mut totals = profile.stated_totals.values().chunks(PIECE);
        for rows in profile.functions.values().chunks(PIECE) {
            let has_starts = rows.iter().any(|row| row.start.is_known());
            let started = if has_starts { rows } else { &[] };
            let functions = schema::Functions {
                start_line: column(started, |row| row.start.line),
                start_column: column(started, |row| row.start.column),
                name: column(rows, |row| index(row.name)),
                linkage_name: column(rows, |row| index(row.linkage_name)),
                file: column(rows, |row| index(row.file)),
                module: column(rows, |row| optional(row.module)),
                unresolved: column(rows, |row| row.unresolved),
                type_arguments: column(rows, |row| index(row.type_arguments)),
                recursion_level: column(rows, |row| row.recursion_level),
                total: totals.next().unwrap_or_default().to_vec(),
            };
            self.message(kind::FUNCTIONS, &functions)?;
        }
        for rows in profile.frames.values().chunks(PIECE) {
            let frames = schema::Frames {
                function: column(rows, |row| index(row.function)),
                file: column(rows, |row| index(row.file)),
                line: column(rows, |row| row.line),
                address: addresses(&column(rows, |row| row.address)),
                inlined: column(rows, |row| row.inlined),
            };
            self.message(kind::FRAMES, &frames)?;
        }
        for (rows, first) in profile.stacks.values().chunks(PIECE).zip((0..).step_by(PIECE)) {
            let parents = rows.iter().map(|row| row.parent).zip(first..);
            let stacks = schema::Stacks {
                parent_distance: parents
                    .map(|(parent, row)| parent.map_or(0, |id| row - index(id)))
                    .collect(),
                frame: column(rows, |row| index(row.item)),
            };
            self.message(kind::STACKS, &stacks)?;
        }
        Ok(())
    }

    fn samples(&mut self, profile: &Profile) -> Result<()> {
        for context in profile.contexts.values() {
            let context = schema::Context {
                thread: index(context.thread),
                label_key: column(&context.labels, |label| index(label.0)),
                label_value: column(&context.labels, |label| index(label.1)),
            };
            self.message(kind::CONTEXT, &context)?;
        }
        let varying: Vec<_> = (0..profile.metrics.len())
            .filter(|&metric| profile.variances.are_known(metric))
            .collect();
        let length = (PIECE / (profile.metrics.len() + varying.len())).max(1);
        for (rows, first) in profile.samples.values().chunks(length).zip((0..).step_by(length)) {
            let variances_of = |row| {
                varying
                    .iter()
                    .map(move |&metric| profile.variances.get(Id::new(row), metric))
            };
            let samples = schema::Samples {
                stack_step: steps(rows.iter().map(|row| index(row.stack).into())),
                context: column(rows, |row| index(row.context)),
                costs: costs(&profile.costs, first, rows.len()),
                variance_metric: column(&varying, |&metric| metric as u32),
                variances: (first..first + rows.len()).flat_map(variances_of).collect(),
            };
            self.message(kind::SAMPLES, &samples)?;
        }
        Ok(())
    }

    fn positions(&mut self, profile: &Profile) -> Result<()> {
        let mut rows = Vec::new();
        let mut costs = Vec::new();
        for (sample, breakdown) in profile.breakdowns.iter().filter(|(_, rows)| !rows.is_empty()) {
            let mut rest: Vec<_> = profile.costs.row(sample).collect();
            breakdown.for_each(rest.len(), |position, row| {
                rest.iter_mut()
                    .zip(row)
                    .for_each(|(rest, &cost)| *rest = rest.wrapping_sub(cost));
                rows.push((index(sample), position));
                costs.extend_from_slice(row);
                if costs.len() >= PIECE {
                    self.drain_positions(&mut rows, &mut costs)
                } else {
                    Ok(())
                }
            })?;
            // A sum of files with and without lines has cost that lies on none.
            if rest.iter().any(|&cost| cost != 0) {
                rows.push((index(sample), Position::default()));
                costs.extend(rest);
            }
        }
        if rows.is_empty() {
            Ok(())
        } else {
            self.drain_positions(&mut rows, &mut costs)
        }
    }

    fn drain_positions(&mut self, rows: &mut Vec<(u32, Position)>, costs: &mut Vec<i64>) -> Result<()> {
        let positions = schema::Positions {
            sample: column(rows, |row| row.0),
            line_step: steps(rows.iter().map(|row| row.1.line.into())),
            address_step: steps(
                rows.iter()
                    .map(|row| row.1.address.map_or(0, |address| address.0)),
            ),
            costs: std::mem::take(costs),
        };
        rows.clear();
        self.message(kind::POSITIONS, &positions)
    }

    fn calls(&mut self, profile: &Profile) -> Result<()> {
        let length = PIECE / profile.metrics.len();
        for (rows, first) in profile.calls.values().chunks(length).zip((0..).step_by(length)) {
            let calls = schema::Calls {
                site: column(rows, |row| index(row.site)),
                callee: column(rows, |row| index(row.callee)),
                context: column(rows, |row| index(row.context)),
                count: profile.call_counts.values()[first..][..rows.len()].to_vec(),
                costs: costs(&profile.call_costs, first, rows.len()),
            };
            self.message(kind::CALLS, &calls)?;
        }
        Ok(())
    }

    fn trace(&mut self, trace: &BranchTrace) -> Result<()> {
        for rows in trace.locations.values().chunks(PIECE) {
            let locations = schema::Locations {
                address: column(rows, |row| row.address),
                module: column(rows, |row| optional(row.module())),
                place: addresses(&column(rows, |row| row.place.map(|(_, address)| address))),
                frame: column(rows, |row| optional(row.frame)),
                is_call_or_return: column(rows, |row| row.is_call_or_return),
            };
            self.message(kind::LOCATIONS, &locations)?;
        }
        self.spans(kind::BRANCHES, &trace.branches)?;
        self.spans(kind::RANGES, &trace.ranges)
    }

    fn spans(&mut self, kind: u64, spans: &SpanCounts) -> Result<()> {
        for rows in spans.iter().collect::<Vec<_>>().chunks(PIECE) {
            let counts = rows
                .iter()
                .flat_map(|(_, of)| [of.count, of.mispredicted, of.cycles, of.timed]);
            let spans = schema::Spans {
                from: column(rows, |row| index(row.0.from)),
                to: column(rows, |row| index(row.0.to)),
                leaf: column(rows, |row| optional(row.0.leaf)),
                counts: counts.collect(),
            };
            self.message(kind, &spans)?;
        }
        Ok(())
    }

    pub(super) fn message(&mut self, kind: u64, message: &impl Message) -> Result<()> {
        self.record(kind, &message.encode_to_vec())
    }

    fn record(&mut self, kind: u64, body: &[u8]) -> Result<()> {
        // What could not be read back is not written.
        if body.len() > schema::size_limit(kind) {
            return Err(limits::exceeded(
                "a record to be saved",
                schema::size_limit(kind) >> 20,
                "MiB",
            ));
        }
        let mut head = Vec::with_capacity(8);
        for varint in [(kind << 3 | 2) as usize, body.len()] {
            encode_length_delimiter(varint, &mut head).expect("a vector grows as needed");
        }
        self.packed.write_all(&head)?;
        Ok(self.packed.write_all(body)?)
    }
}

fn column<Row, T>(rows: &[Row], cell: impl FnMut(&Row) -> T) -> Vec<T> {
    rows.iter().map(cell).collect()
}

fn index(id: impl Id) -> u32 {
    id.index() as u32
}

fn optional(id: Option<impl Id>) -> u32 {
    id.map_or(0, |id| index(id) + 1)
}

fn steps(values: impl Iterator<Item = u64>) -> Vec<i64> {
    let mut last = 0;
    values
        .map(|value| value.wrapping_sub(std::mem::replace(&mut last, value)) as i64)
        .collect()
}

fn costs<I: Id>(costs: &Costs<I>, first: usize, rows: usize) -> Vec<i64> {
    (first..first + rows)
        .flat_map(|row| costs.row(I::new(row)))
        .collect()
}

fn addresses(rows: &[Option<Address>]) -> schema::Addresses {
    schema::Addresses {
        kind: column(rows, |row| match row {
            None => 0,
            Some(Address::Offset(_)) => 1,
            Some(Address::Virtual(_)) => 2,
            Some(Address::Relative(_)) => 3,
        }),
        number: column(rows, |row| row.map_or(0, Address::number)),
    }
}

fn run(standing: schema::Standing, profile: &Profile) -> schema::Run {
    let header = profile.header.clone();
    schema::Run {
        standing,
        format: header.format,
        command: header.command,
        descriptions: header.descriptions,
        period_nanoseconds: header.period_nanoseconds,
        duration_nanoseconds: header.duration_nanoseconds,
        clock: times::clock(&profile.timeline),
        lost_samples: header.lost_samples,
        quality: (header.quality != Quality::default()).then(|| quality(header.quality)),
        kernel_anchor: header.kernel_anchor.map(|anchor| schema::KernelAnchor {
            symbol: anchor.symbol,
            address: anchor.address.0,
        }),
        wall_clock: header.wall_clock,
        program_code: header
            .program_code
            .map_or(Vec::new(), |code| vec![code.start, code.end]),
        metrics: column(&profile.metrics, metric),
        default_metric: profile.default_metric as u32,
        notices: column(&profile.notices, notice),
        trims: column(&profile.trims, |trim| match trim.clone() {
            Trim::Pattern { drop, keep } => schema::Trim { kind: 0, drop, keep },
            Trim::SignalReturn => schema::Trim {
                kind: 1,
                ..Default::default()
            },
            Trim::Allocator => schema::Trim {
                kind: 2,
                ..Default::default()
            },
            Trim::Skid => schema::Trim {
                kind: 3,
                ..Default::default()
            },
        }),
    }
}

fn quality(quality: Quality) -> schema::Quality {
    schema::Quality {
        samples: quality.samples,
        broken_stacks: quality.broken_stacks,
        cut_stacks: quality.cut_stacks,
        depth_limit: quality.depth_limit.as_ref().map(|limit| limit.frames),
        depth_remedy: quality.depth_limit.map(|limit| limit.remedy).unwrap_or_default(),
        events: quality.events,
    }
}

fn metric(metric: &Metric) -> schema::Metric {
    let Metric {
        name,
        title,
        unit,
        decimals,
        certainty,
        is_unit_stated,
        snapshot,
        formula,
        totals,
    } = metric.clone();
    let (certainty, samples) = match certainty {
        Certainty::Unknown => (0, 0),
        Certainty::Exact => (1, 0),
        Certainty::Samples => (2, 0),
        Certainty::Weighted { samples } => (3, samples),
    };
    schema::Metric {
        name,
        title,
        unit,
        decimals: decimals.into(),
        certainty,
        samples,
        is_unit_stated,
        snapshot,
        formula,
        totals: match totals {
            Totals::Measured => 0,
            Totals::Stated => 1,
            Totals::Shared => 2,
        },
    }
}

fn notice(notice: &Problem) -> schema::Notice {
    let details = notice.details().clone();
    let (line, byte) = match details.place {
        Place::Whole => (None, None),
        Place::Line(line) => (Some(line), None),
        Place::Byte(byte) => (None, Some(byte)),
    };
    schema::Notice {
        what: details.what,
        truncated: details.kind == Kind::Truncated,
        of_binary: details.kind == Kind::Binary,
        lacks_program: details.kind == Kind::NoProgram,
        file: details.file,
        line,
        byte,
        examples: details.examples,
        remedy: details.remedy,
    }
}

fn module(module: &Module) -> schema::Module {
    let Module {
        path,
        build_id,
        symbols,
    } = module.clone();
    let plain = schema::Module {
        path,
        build_id,
        ..Default::default()
    };
    match symbols {
        Symbols::None => plain,
        Symbols::Mismatched { file, build_id } => schema::Module {
            symbols: 1,
            file,
            file_build_id: build_id,
            ..plain
        },
        Symbols::Found {
            file,
            has_lines,
            matched_by_name,
            fits,
        } => schema::Module {
            symbols: 2,
            file,
            has_lines,
            matched_by_name,
            fits,
            ..plain
        },
    }
}

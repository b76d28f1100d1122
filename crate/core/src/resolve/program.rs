//! Names a call graph that has only a program's own addresses, and does not say which program that is.
//!
//! The program is known by where its code lies. Its functions are its symbols, so inlined code belongs to the
//! function around it.

use std::ops::Range;
use std::sync::Arc;

use super::{BinaryFile, Given, naming, notices};
use crate::base::need::Need;
use crate::base::path::base_name;
use crate::base::problem::{Kind, Problem, Result};
use crate::binary::{Binary, Fit, Role};
use crate::profile::{
    Address, Builder, Call, Column, ContextId, Frame, FrameId, FunctionId, ModuleId, Profile, Symbols,
    VirtualAddress,
};

/// The most bytes of padding between two functions. An address in them counts for the function before.
const PADDING: u64 = 64;
/// The end of the code is rounded up by less than this.
const ROUNDING: u64 = 16;

/// Whether `file` could be the program of `profile`, which does not name one.
pub fn is_candidate(file: &BinaryFile, profile: &Profile) -> bool {
    let name = base_name(&file.file.path);
    let is_library = name.ends_with(".so") || name.contains(".so.");
    profile.header.program_code.is_some() && file.identity.role == Role::Code && !is_library
}

/// `raw` with the functions of the nearest program whose code lies in `code`. Without one it fails.
pub fn resolve(raw: &Profile, code: &Range<u64>, profile_path: &str, given: &Given) -> Result<Profile> {
    let mut refusals = Vec::new();
    let mut fitting = Vec::new();
    for file in given
        .programs(profile_path)
        .into_iter()
        .filter(|file| is_candidate(file, raw))
    {
        match fitting_program(raw, code, file, given) {
            Ok(binary) => fitting.push((file, binary)),
            Err(why) => refusals.push(format!("{} {why}", file.file.path)),
        }
    }
    // The sort is stable, so the nearest of the equally good stays first.
    fitting.sort_by_key(|(_, binary)| !ends_with(binary, code));
    let Some((file, binary)) = fitting.first() else {
        return Err(no_program(refusals));
    };
    let mut builder = named(raw, file, binary)?;
    if !ends_with(binary, code) {
        let what = format!(
            "{} may be another build than the one that was profiled: its code ends before {:#x}",
            file.file.path, code.end
        );
        builder.notice(
            Problem::new(what)
                .remedy("Give the very file that ran, or record again with this one.")
                .in_file(profile_path),
        );
    }
    for notice in notices::of_companions(file, &given.assembled(file, "")?, given) {
        builder.notice(notice.in_file(profile_path));
    }
    builder.finish()
}

fn no_program(mut refusals: Vec<String>) -> Problem {
    const EXAMPLES: usize = 3;
    refusals.truncate(EXAMPLES);
    let problem = match &refusals[..] {
        [] => Problem::new("this profile needs the program that wrote it: it has only that one's addresses"),
        [only] => Problem::new(only),
        _ => Problem::new("this profile needs the program that wrote it, which is none of those given")
            .examples(refusals),
    };
    problem
        .of_kind(Kind::NoProgram)
        .remedy("Only the very build that ran will do, with its symbols.")
        .needing(Need::program())
}

/// Opens `file` if it can have written `raw`, and else says what it is.
fn fitting_program(
    raw: &Profile,
    code: &Range<u64>,
    file: &BinaryFile,
    given: &Given,
) -> std::result::Result<Arc<Binary>, String> {
    let assembled =
        (given.assembled(file, "")).map_err(|cause| format!("cannot be read: {}", cause.details().what))?;
    let binary = assembled.binary;
    let text = section(&binary, ".text").unwrap_or(0..u64::MAX);
    if text.start < code.start || text.end > code.end {
        return Err(format!(
            "is another build than the one that was profiled: its code lies at {:#x}..{:#x}, and the profile's at {:#x}..{:#x}",
            text.start, text.end, code.start, code.end
        ));
    }
    if !file.identity.has_symtab && assembled.debug.is_none() {
        return Err("is stripped, so it does not say where its functions are".into());
    }
    let Fit { checked, impossible } = match fit_of_entries(raw, &binary) {
        fit if fit.is_good() => return Ok(binary),
        fit => fit,
    };
    Err(format!(
        "is another build than the one that was profiled: {impossible} of {checked} functions are entered where it has no call"
    ))
}

fn section(binary: &Binary, name: &str) -> Option<Range<u64>> {
    binary
        .section(name)
        .map(|section| section.address.0..section.address.0.saturating_add(section.size))
}

/// Whether the code of `binary` ends where `code` does, as far as that is known.
fn ends_with(binary: &Binary, code: &Range<u64>) -> bool {
    let ends = [".text", ".fini", ".plt", ".iplt"]
        .into_iter()
        .filter_map(|name| Some(section(binary, name)?.end));
    code.end == u64::MAX
        || ends
            .max()
            .is_some_and(|end| end.saturating_add(ROUNDING) > code.end)
}

/// A callee is known by the address after its call to the counter, or in a sum that gprof made by its start.
fn fit_of_entries(raw: &Profile, binary: &Binary) -> Fit {
    let mut is_callee = raw.functions.map(|_| false);
    raw.calls
        .values()
        .iter()
        .for_each(|call| is_callee[call.callee] = true);
    let entries = raw
        .frames
        .values()
        .iter()
        .filter(|frame| is_callee[frame.function]);
    let mut without_symbol = 0;
    let places = entries.filter_map(|frame| {
        let address = VirtualAddress(frame.address?.number());
        let Some(symbol) = binary.symbol_at(address) else {
            without_symbol += 1;
            return None;
        };
        Some(Address::Virtual(VirtualAddress(
            symbol.address.0.max(address.0.saturating_sub(1)),
        )))
    });
    let fit = binary.fit(places.collect::<Vec<_>>());
    Fit {
        checked: fit.checked + without_symbol,
        impossible: fit.impossible + without_symbol,
    }
}

/// A builder with the costs and the calls of `raw`, by the functions of `binary`.
fn named(raw: &Profile, file: &BinaryFile, binary: &Binary) -> Result<Builder> {
    let mut builder = Builder::like(raw)?;
    builder.profile.header.program_code = None;
    let module = builder.module(&file.file.path, &file.identity.build_id);
    let frames = raw.frames.map(|frame| {
        frame_at(
            frame.address.map_or(0, Address::number),
            binary,
            module,
            &mut builder,
        )
    });
    let mut functions = Column::<FunctionId, Option<FrameId>>::filled(None, raw.functions.len());
    for (id, frame) in raw.frames.iter() {
        functions[frame.function] = Some(frames[id]);
    }
    for id in raw.samples.ids() {
        let stack = builder.push(None, frames[raw.leaf(id)]);
        builder.add_sample(stack, ContextId::NONE, &raw.costs.row(id).collect::<Vec<_>>())?;
    }
    for (id, call) in raw.calls.iter() {
        let Some(entry) = functions[call.callee] else {
            continue;
        };
        // A caller's address is rounded, and so gives no line.
        let site = builder.frame(Frame {
            line: 0,
            ..builder.profile.frames[frames[call.site]]
        });
        let callee = builder.profile.frames[entry].function;
        builder.add_call(
            Call {
                site,
                callee,
                context: ContextId::NONE,
            },
            raw.call_counts[id],
            &[],
        )?;
    }
    builder.profile.modules[module].symbols = Symbols::Found {
        file: file.file.path.clone(),
        has_lines: builder.profile.frames.values().iter().any(|frame| frame.line > 0),
        matched_by_name: true,
        fits: true,
    };
    builder.share_by_counts()?;
    Ok(builder)
}

/// The frame of the function at `address`. It has no address, since a sample's is not that of an instruction.
fn frame_at(address: u64, binary: &Binary, module: ModuleId, builder: &mut Builder) -> FrameId {
    let mut before = (0..PADDING).map(|distance| VirtualAddress(address.saturating_sub(distance)));
    let inside = before.find(|&it| binary.symbol_at(it).is_some());
    let outermost = inside.and_then(|address| binary.frames(address).pop());
    let Some((source, function)) =
        outermost.and_then(|it| Some((it, naming::function(builder, module, &it)?)))
    else {
        return builder.address_frame(Some(module), Address::Virtual(VirtualAddress(address)));
    };
    let file = builder.string(source.file);
    builder.frame(Frame {
        file,
        line: source.line,
        ..Frame::of(function)
    })
}

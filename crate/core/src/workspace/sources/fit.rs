//! Whether a source file is the text that was profiled. Another version puts cost on the wrong lines.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};
use md5::{Digest, Md5};

use super::excerpt::is_excerpt;
use super::files::SourceFile;
use super::finder::{SourceFinder, agreed_text};
use crate::base::escape::shown;
use crate::base::problem::plural;
use crate::profile::{Profile, StringId};
use crate::workspace::item::ItemId;
use crate::workspace::run::Run;
use crate::workspace::side::Side;

/// A source file that does not fit the runs of a side.
pub struct Misfit {
    pub source: ItemId,
    pub side: Side,
    pub path: String,
    /// A sentence, safe to show.
    pub warning: String,
}

/// What the runs of one side say about one source file.
struct Evidence<'a> {
    source: &'a SourceFile,
    /// The lines that have cost.
    lines: BTreeSet<u32>,
    /// Those of them that must hold code.
    sure_lines: BTreeSet<u32>,
    md5: Option<[u8; 16]>,
}

/// The source files that do not fit `runs`.
pub fn misfits(sources: SourceFinder, runs: &[Run]) -> Vec<Misfit> {
    if sources.is_empty() {
        return Vec::new();
    }
    let of_side = |side| {
        evidence(sources, side, runs)
            .into_values()
            .filter_map(move |it| it.misfit(side))
    };
    Side::BOTH.into_iter().flat_map(of_side).collect()
}

/// For each source file, the lines on which some of `runs` has cost.
pub fn lines_with_cost(sources: SourceFinder, runs: &[Run]) -> BTreeMap<ItemId, BTreeSet<u32>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for (item, evidence) in Side::BOTH
        .into_iter()
        .flat_map(|side| evidence(sources, side, runs))
    {
        all.entry(item).or_default().extend(evidence.lines);
    }
    all
}

fn evidence<'a>(sources: SourceFinder<'a>, side: Side, runs: &[Run]) -> BTreeMap<ItemId, Evidence<'a>> {
    let mut evidence = BTreeMap::new();
    for run in runs.iter().filter(|run| run.side == side) {
        let profile = &run.profile;
        let mut source_of = HashMap::new();
        for frame in profile.frames.values() {
            source_of.entry(frame.file).or_insert_with(|| {
                let matching = sources.matching(&profile.strings[frame.file], run, runs);
                agreed_text(&matching).map(|_| matching[0])
            });
        }
        // V8 gives some ticks the line of an inlined callee in another script. It knows where functions begin.
        let starts: Option<HashSet<_>> =
            matches!(&*profile.header.format, "cpuprofile" | "chrome").then(|| {
                let functions = profile.functions.values().iter();
                functions.map(|it| (it.file, it.start.line)).collect()
            });
        for_each_line(profile, &|file| source_of[&file].is_some(), &mut |file, line| {
            let Some(source) = source_of[&file] else { return };
            let new = || {
                let md5 = profile.header.source_md5s.get(&profile.strings[file]).copied();
                Evidence {
                    source,
                    lines: BTreeSet::new(),
                    sure_lines: BTreeSet::new(),
                    md5,
                }
            };
            let evidence = evidence.entry(source.item).or_insert_with(new);
            evidence.lines.insert(line);
            if starts
                .as_ref()
                .is_none_or(|starts| starts.contains(&(file, line)))
            {
                evidence.sure_lines.insert(line);
            }
        });
    }
    evidence
}

/// Calls `each` with every line that has cost, in the files that are wanted.
fn for_each_line(
    profile: &Profile,
    is_wanted: &dyn Fn(StringId) -> bool,
    each: &mut dyn FnMut(StringId, u32),
) {
    for frame in profile.frames.values().iter().filter(|frame| frame.line > 0) {
        each(frame.file, frame.line);
    }
    for sample in profile.breakdowns.ids() {
        let file = profile.frames[profile.leaf(sample)].file;
        if is_wanted(file) {
            let walk = profile.for_each_position(sample, |position, _| {
                if position.line > 0 {
                    each(file, position.line);
                }
                Ok(())
            });
            walk.expect("only the closure could fail");
        }
    }
}

impl Evidence<'_> {
    fn misfit(&self, side: Side) -> Option<Misfit> {
        let path = shown(&self.source.file.path);
        let sign = match self
            .md5
            .filter(|_| self.source.text().is_ok_and(|text| !is_excerpt(&text)))
        {
            Some(md5) if has_md5(&self.source.bytes().ok()?, md5) => return None,
            Some(_) => Some("its checksum is not the one in the debug info".into()),
            None => self.impossible_lines(),
        };
        let warning = match sign {
            Some(sign) => {
                format!(
                    "{path} is not the version that was profiled, so costs may be on the wrong lines: {sign}."
                )
            }
            None => shown(self.source.facts.doubt.as_ref()?),
        };
        Some(Misfit {
            source: self.source.item,
            side,
            path,
            warning,
        })
    }

    fn impossible_lines(&self) -> Option<String> {
        let text = self.source.text().ok()?;
        let lines: Vec<_> = text.lines().collect();
        if let Some(past) = self
            .sure_lines
            .iter()
            .find(|&&number| number as usize > lines.len())
        {
            return Some(format!(
                "line {past} has cost, past the end of its {}",
                plural(lines.len(), "line")
            ));
        }
        // Scripts charge their top level to the first line, whatever is there.
        let is_blank = |&&number: &&u32| number > 1 && lines[number as usize - 1].trim().is_empty();
        self.sure_lines
            .iter()
            .find(is_blank)
            .map(|blank| format!("line {blank} has cost, and is blank"))
    }
}

/// A checkout on another system may have other line ends, which moves no line.
fn has_md5(bytes: &[u8], md5: [u8; 16]) -> bool {
    let with_line_ends = |end: &[u8]| {
        let lines = bytes
            .split(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
        lines.collect::<Vec<_>>().join(end)
    };
    let is_it = |bytes: &[u8]| Md5::digest(bytes)[..] == md5;
    is_it(bytes) || is_it(&with_line_ends(b"\n")) || is_it(&with_line_ends(b"\r\n"))
}

//! Reads one large file in parts, which a front end can give to several cores, and joins them.
//!
//! The result is what reading it whole gives. Wherever that is in doubt (an error, a notice, a line
//! whose meaning depends on another part) there is no result, and the front end reads the file whole.
//! Only the tick of a timeline can come out coarser, if one part has far more than its share of the rows.

use std::io::{Read, Seek, SeekFrom};
use std::mem::discriminant;

use hashbrown::HashMap;

use super::open::needs_bytes;
use super::plain::text_format;
use super::{Part, ReadOptions};
use crate::base::file::File;
use crate::input::{BLOCK_SIZE, HEAD_BYTES, Stream};
use crate::profile::{Builder, ContextId, Metric, Profile, ProfileCopier};

/// How far a cut may lie after the place that would make the parts equal.
const SEARCH_BYTES: u64 = 256 << 10;

/// Reads part `index` of `count`, or gives `None` if `file` must be read whole. Each call finds its own two
/// ends, so the calls need share nothing.
pub fn read_part(file: &File, options: ReadOptions, index: u32, count: u32) -> Option<Part> {
    if options.sources_only || !needs_bytes(&file.path, options) {
        return None;
    }
    let format = text_format(file, options)?;
    let cutter = format.read.as_ref()?.cutter.as_ref()?;
    let boundary = |index: u32| match file.size() / u64::from(count) * u64::from(index) {
        _ if index == 0 => Some(0),
        _ if index == count => Some(file.size()),
        even => {
            let text = file.bytes(even, SEARCH_BYTES.min(file.size() - even)).ok()?;
            Some(even + (cutter.cut)(&text)? as u64)
        }
    };
    let start = boundary(index)?;
    let end = boundary(index + 1)?;
    let mut reader = file.reader();
    reader.seek(SeekFrom::Start(start)).ok()?;
    let stream = Stream::new(
        reader.take(end.checked_sub(start)?),
        options.block_size.unwrap_or(BLOCK_SIZE),
    );
    // All parts are in memory at once. Twice an even share rarely makes the tick coarser than the whole needs.
    let options = ReadOptions {
        timeline_budget: options.timeline_budget.div_ceil(count.div_ceil(2) as usize),
        ..options
    };
    let mut input = options.input(stream.into_utf8(), &file.path, None);
    // A reader takes its line ends from what is buffered.
    input.stream.peek(HEAD_BYTES).ok()?;
    let mut part = (cutter.read)(&mut input).ok()??;
    part.profile.notices.extend(input.wrapping.notice());
    part.profile.header.format = format.name.into();
    part.profile.notices.is_empty().then_some(part)
}

/// Joins all the parts of a file, in their order, into its profile. Gives `None` if they disagree.
pub fn join(mut parts: Vec<Part>) -> Option<Profile> {
    let (first, later) = parts.split_first()?;
    if !later.iter().all(|part| part.continues(first)) {
        return None;
    }
    let mut labels = HashMap::new();
    for Part { profile, threads, .. } in &parts {
        let label = |&(context, id): &(ContextId, i32)| {
            (id, profile.strings[profile.contexts[context].thread].to_owned())
        };
        labels.extend(threads.iter().map(label));
    }
    let Part {
        profile,
        mut times,
        threads,
        ..
    } = parts.remove(0);
    let renamed = threads
        .iter()
        .map(|(context, id)| (*context, labels[id].as_str()));
    let mut builder = Builder::resume(profile, renamed);
    for part in parts {
        times.extend(&part.times);
        let whole = &mut builder.profile;
        whole.header.lost_samples = whole
            .header
            .lost_samples
            .saturating_add(part.profile.header.lost_samples);
        whole.header.quality.add(&part.profile.header.quality);
        for (metric, own) in whole.metrics.iter_mut().zip(&part.profile.metrics) {
            metric.certainty = metric.certainty.plus(own.certainty);
        }
        let mut copy = ProfileCopier::new(&part.profile, &mut builder);
        for module in part.profile.modules.ids() {
            copy.module(module);
        }
        for (context, id) in &part.threads {
            let renamed = copy.into.thread(&labels[id]);
            copy.replace_context(*context, renamed);
        }
        copy.all().ok()?;
    }
    builder.profile.header.duration_nanoseconds = times.nanoseconds();
    builder.finish().ok()
}

impl Part {
    fn continues(&self, first: &Self) -> bool {
        fn kind(metric: &Metric) -> impl PartialEq {
            (
                &metric.name,
                &metric.unit,
                metric.decimals,
                discriminant(&metric.certainty),
            )
        }
        let metrics = self.profile.metrics.iter().map(kind);
        self.findings == first.findings
            && self.profile.header.command.is_none()
            && metrics.eq(first.profile.metrics.iter().map(kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::testing::{all_costs, sample_of, try_read};

    fn in_parts(text: &[u8], count: u32) -> Option<Profile> {
        let file = File::in_memory("test", text);
        join(
            (0..count)
                .map(|index| read_part(&file, ReadOptions::default(), index, count))
                .collect::<Option<_>>()?,
        )
    }

    fn facts(profile: &Profile) -> String {
        let names: Vec<_> = profile.frames.ids().map(|frame| profile.name(frame)).collect();
        format!(
            "{:?}",
            (
                &profile.header,
                &profile.metrics,
                &profile.modules,
                names,
                all_costs(profile)
            )
        )
    }

    fn perf_sample(thread: &str, second: u32, frame: &str) -> String {
        format!("{thread} {second}.000000: 5 cycles:\n\t{frame}\n\n")
    }

    const NAMED: &str = "          401000 work (/bin/app)";

    #[test]
    fn any_number_of_parts_gives_what_the_whole_does() {
        let renamed: String = (1..40)
            .map(|second| perf_sample(["sh 7", "app 7"][second as usize / 30], second, NAMED))
            .collect();
        for text in [
            sample_of("folded").repeat(3),
            sample_of("perf-script"),
            renamed.into(),
        ] {
            let whole = facts(&try_read(&text).unwrap());
            for count in 1..=7 {
                assert_eq!(
                    facts(&in_parts(&text, count).expect("it can be cut")),
                    whole,
                    "{count} parts"
                );
            }
        }
    }

    #[test]
    fn what_depends_on_another_part_is_left_to_be_read_whole() {
        let samples = |frame| perf_sample("app 7", 1, frame).repeat(20);
        let mapping = "app 7 1.000000: PERF_RECORD_MMAP 7/7: [0x400000(0x2000) @ 0]: x /bin/app\n";
        let offset = "            1000 [unknown] (/bin/app)";
        let address = "    7f0000001000 [unknown] (/bin/app)";
        for (case, text) in [
            (
                "two counts on the first lines only",
                String::from_iter((0..30).map(|name| format!("a;b{name} 1 2\n"))) + &"a;b 3\n".repeat(10),
            ),
            (
                "a stack with two numbers repeats in another part",
                "a;b 1 2\na;c 1 2\na;d 1 2\na;b 3 4\n".into(),
            ),
            (
                "fractions on the last line only",
                "a;b 1\n".repeat(20) + "a;b 0.5\n",
            ),
            (
                "a notice counts the lines of the whole",
                "a;b 1\n".repeat(20) + "stray\n",
            ),
            ("the sum overflows", "a;b 4000000000000000000\n".repeat(4)),
            (
                "a mapping holds for later samples",
                mapping.to_owned() + &samples(NAMED),
            ),
            (
                "offsets here and addresses there",
                samples(offset).repeat(2) + &samples(address),
            ),
        ] {
            assert!(in_parts(text.as_bytes(), 2).is_none(), "{case}");
        }
    }
}

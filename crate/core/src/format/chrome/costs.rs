//! The metrics of a trace, and what is said of the events that could not be taken as they are.

use crate::base::problem::{Problem, Result, plural};
use crate::format::cpuprofile::DEPTH_LIMIT;
use crate::format::no_samples;
use crate::profile::{Builder, Certainty, Metric, Profile};

/// The index of the metric that counts CPU samples.
pub const SAMPLES: usize = 0;
/// The index of the metric of the time between those samples.
pub const TIME: usize = 1;
/// The index of the metric of slices.
pub const WALL: usize = 2;
/// The index of the metric of async spans.
pub const ASYNC: usize = 3;

/// A builder with every metric that a trace can have.
pub fn builder() -> Result<Builder> {
    let measured = |name, title: &str| Metric {
        title: Some(title.into()),
        ..Metric::new(name, "nanoseconds", Certainty::Unknown)
    };
    Builder::with_metrics([
        Metric::samples(),
        Metric::measured_time(0),
        measured("wall", "time in slices"),
        measured("async", "time in async spans"),
    ])
}

/// What is counted over all the traces of a file, beside the costs in the builder.
#[derive(Default)]
pub struct Costs {
    /// Some CPU sample does not have the time since the one before.
    pub lacks_intervals: bool,
    /// The usual interval of the CPU profile that has the most samples, after that number.
    pub period: (u64, Option<u64>),
    /// Events that lack a member which their kind needs.
    pub incomplete: u64,
    /// `B` events that no `E` closes.
    pub unended: u64,
    /// `E` events that close no `B`.
    pub unbegun: u64,
    /// Slices that end after a slice in which they begin.
    pub overlapping: u64,
    /// How often a slice or a span has moved to another stack.
    pub moves: u64,
}

impl Costs {
    /// The profile, with only the metrics that have costs.
    pub fn finish(self, mut builder: Builder) -> Result<Profile> {
        self.add_notices(&mut builder);
        let profile = &mut builder.profile;
        let has_cost = |metric| profile.costs.values(metric).any(|cost| cost != 0);
        let mut is_kept = [SAMPLES, TIME, WALL, ASYNC].map(has_cost);
        is_kept[TIME] &= !self.lacks_intervals;
        if !is_kept.contains(&true) {
            let causes = profile.notices.iter().map(|notice| notice.details().what.clone());
            return Err(no_samples().examples(causes).remedy(
                "Only slices, async spans and CPU profiles have costs. Record with categories that have those.",
            ));
        }
        if is_kept[TIME] {
            profile.metrics[TIME] = Metric::measured_time(profile.total(SAMPLES).unsigned_abs());
            profile.header.period_nanoseconds = self.period.1;
        }
        if is_kept[SAMPLES] {
            profile.count_cut_stacks(SAMPLES, &DEPTH_LIMIT);
        }
        builder.retain_metrics(&is_kept);
        builder.finish()
    }

    fn add_notices(&self, builder: &mut Builder) {
        let mut say = |count: u64, noun, what: &str, remedy| {
            if count > 0 {
                builder.notice(Problem::new(what.replace("COUNT", &plural(count, noun))).remedy(remedy));
            }
        };
        say(
            self.incomplete,
            "event",
            "left out COUNT without a kind, a time or a valid duration",
            "The program that wrote the trace must give each event `ph` and `ts`, and each `X` a `dur`.",
        );
        say(
            self.unended,
            "slice",
            "the events are unbalanced: `wall` counts COUNT with no end up to the end of the recording",
            "That is right for work that was under way when the recording stopped.",
        );
        say(
            self.unbegun,
            "slice",
            "the events are unbalanced: `wall` leaves out COUNT with no beginning",
            "That is usual for work that was under way when the recording started.",
        );
        say(
            self.overlapping,
            "slice",
            "slices overlap without nesting: `wall` has COUNT with a part inside another and a part after it",
            "Each keeps its length and no moment counts twice, but one may not have called the other.",
        );
    }
}

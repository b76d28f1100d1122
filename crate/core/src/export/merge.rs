//! Adds and subtracts whole profiles, as `cg_merge` and `cg_diff` do, in the memory of the result.

use std::sync::Arc;

use crate::analysis::costs::metrics;
use crate::analysis::options::Rule;
use crate::analysis::pairing::rules::Rules;
use crate::base::problem::{Kind, Problem, Result};
use crate::format::Format;
use crate::profile::{Builder, Frame, Header, Profile, ProfileCopier, Sum};
use crate::view::quality::{MIXED_RATES_WARNING, SNAPSHOT_WARNING};
use crate::workspace::{PerSide, Side};

/// A running sum or difference of profiles, which pairs functions by their exact names.
pub struct Merge {
    rules: Rules,
    subtracts: bool,
    /// It refuses what the result could not show: that a file was cut, or had other events.
    strict: bool,
    /// The sum is only looked at, and its views say what to distrust in the metric that they show.
    is_viewed: bool,
    state: State,
    /// For each side: the path and header of its first profile.
    firsts: PerSide<Option<(String, Header)>>,
    /// The first profile's events, if its format has fixed ones.
    events: Option<Vec<String>>,
    formats: Vec<String>,
    additions: PerSide<usize>,
    /// The first sampling period that a profile stated, and whether a later one differed.
    period: Option<u64>,
    has_mixed_periods: bool,
}

enum State {
    Empty,
    /// A sum of one needs no copy.
    One(Arc<Profile>),
    Many(Box<Sum>),
}

impl Merge {
    /// A sum of profiles, after `rules` have renamed what is in them.
    pub fn new(rules: &[Rule]) -> Result<Self> {
        Ok(Self {
            rules: Rules::compile(rules)?,
            strict: true,
            is_viewed: false,
            ..Self::viewing()
        })
    }

    /// The candidate minus the baseline, by function: lines are dropped, since edits move them.
    pub fn difference(rules: &[Rule]) -> Result<Self> {
        Ok(Self {
            subtracts: true,
            ..Self::new(rules)?
        })
    }

    /// A sum that takes whatever a shelf would.
    pub fn viewing() -> Self {
        Self {
            rules: Rules::default(),
            subtracts: false,
            strict: false,
            is_viewed: true,
            state: State::Empty,
            firsts: PerSide::default(),
            events: None,
            formats: Vec::new(),
            additions: PerSide::default(),
            period: None,
            has_mixed_periods: false,
        }
    }

    /// The same merge, which takes whatever a shelf would.
    pub(super) fn lenient(self) -> Self {
        Self {
            strict: false,
            ..self
        }
    }

    /// Adds `profile`; in a difference, subtracts it if it is of the baseline.
    pub fn add(&mut self, side: Side, path: &str, profile: impl Into<Arc<Profile>>) -> Result<()> {
        self.include(side, path, profile.into())
            .map_err(|problem| problem.in_file(path))
    }

    /// The result, whose notices are those of the merge itself.
    pub fn finish(self) -> Result<Profile> {
        let mut profile = match self.state {
            State::Empty => {
                return Err(
                    Problem::new("there is no profile among the files").remedy("Give at least one profile.")
                );
            }
            State::One(profile) => Profile {
                notices: Vec::new(),
                ..Arc::unwrap_or_clone(profile)
            },
            State::Many(sum) => sum.finish()?,
        };
        profile.header.format = Format::of_sum(&self.formats).into();
        if self.subtracts
            && let PerSide {
                baseline: Some((old_path, old)),
                candidate: Some((new_path, new)),
            } = &self.firsts
        {
            profile.header.descriptions = vec![format!("Files compared:   {old_path}; {new_path}")];
            let commands = [old, new].map(|header| header.command.as_deref().unwrap_or_default());
            profile.header.command = Some(commands.join("; "));
            profile.header.duration_nanoseconds = None;
        }
        if !self.is_viewed && self.additions.values().any(|&additions| additions > 1) {
            profile.notices.extend(snapshot_notice(&profile));
        }
        if self.has_mixed_periods && profile.metrics[profile.default_metric].counts_samples() {
            profile.notices.push(Problem::new(MIXED_RATES_WARNING));
        }
        Ok(profile)
    }

    fn include(&mut self, side: Side, path: &str, mut profile: Arc<Profile>) -> Result<()> {
        if self.strict {
            self.check(&profile)?;
        }
        self.firsts[side].get_or_insert_with(|| (path.to_owned(), profile.header.clone()));
        if !self.formats.contains(&profile.header.format) {
            self.formats.push(profile.header.format.clone());
        }
        if let Some(period) = profile.header.period_nanoseconds {
            self.has_mixed_periods |= !profile.is_sampled_every(*self.period.get_or_insert(period));
        }
        self.additions[if self.subtracts { side } else { Side::Candidate }] += 1;
        if self.subtracts {
            profile = without_lines(profile)?;
        }
        if !self.rules.is_empty() {
            profile = self.rules.apply(&profile)?.into();
        }
        let mut sum = match std::mem::replace(&mut self.state, State::Empty) {
            State::Empty if !self.subtracts => {
                self.state = State::One(profile);
                return Ok(());
            }
            State::Empty => Box::new(Sum::like(&profile)?),
            State::One(first) => {
                let mut sum = Box::new(Sum::like(&first)?);
                sum.add(&first)?;
                sum
            }
            State::Many(sum) => sum,
        };
        if self.subtracts && side == Side::Baseline {
            sum.subtract(&profile)?
        } else {
            sum.add(&profile)?
        }
        self.state = State::Many(sum);
        Ok(())
    }

    fn check(&mut self, profile: &Profile) -> Result<()> {
        if let Some(cut) = profile
            .notices
            .iter()
            .find(|notice| notice.details().kind == Kind::Truncated)
        {
            return Err(Problem::new(
                "the file is truncated, and the result would not show that its counts are too low",
            )
            .of_kind(Kind::Truncated)
            .at(cut.details().place)
            .remedy("Record it again, or leave it out. `profscope top` shows what it holds."));
        }
        if !Format::has_fixed_events(&profile.header.format) {
            return Ok(());
        }
        let recorded = profile.metrics.iter().filter(|metric| metric.formula.is_none());
        let events: Vec<_> = recorded.map(|metric| metric.name.clone()).collect();
        let first = self.events.get_or_insert_with(|| events.clone());
        if *first == events {
            return Ok(());
        }
        let what = format!(
            "its events ({}) are not those of the first file ({})",
            events.join(" "),
            first.join(" ")
        );
        Err(Problem::new(what).remedy("Record all runs with the same options of Valgrind."))
    }
}

/// The notice for a sum that has metrics of one moment. If the default is none of them, it names them.
pub(super) fn snapshot_notice(sum: &Profile) -> Option<Problem> {
    let names = metrics::list(sum.metrics.iter().filter(|metric| metric.snapshot));
    if sum.metrics[sum.default_metric].snapshot {
        return Some(Problem::new(SNAPSHOT_WARNING));
    }
    let what = format!(
        "these metrics are of one moment in each run, and their sums were never in use at once: {names}"
    );
    (!names.is_empty()).then(|| Problem::new(what))
}

fn without_lines(mut profile: Arc<Profile>) -> Result<Arc<Profile>> {
    if !profile.breakdowns.is_empty() {
        Arc::make_mut(&mut profile).breakdowns = Default::default();
    }
    let is_placed = |frame: &Frame| {
        frame.line > 0 || (frame.address.is_some() && !profile.functions[frame.function].unresolved)
    };
    if !profile.frames.values().iter().any(is_placed) {
        return Ok(profile);
    }
    let mut builder = Builder::like(&profile)?;
    let mut copy = ProfileCopier::new(&profile, &mut builder);
    for (id, old) in profile.frames.iter().filter(|(_, frame)| is_placed(frame)) {
        let frame = Frame {
            function: copy.function(old.function),
            file: copy.string(old.file),
            line: 0,
            address: None,
            ..*old
        };
        let frame = copy.into.frame(frame);
        copy.replace_frame(id, frame);
    }
    copy.all()?;
    Ok(builder.finish()?.into())
}

//! What a recording's settings say of its samples.

use crate::base::problem::{Problem, excerpt};
use crate::profile::{Builder, Dimension, UnitSize};

/// async-profiler's events whose interval is a time. That of any other is a count.
const TIMERS: [&str; 5] = ["cpu", "cpu-clock", "ctimer", "itimer", "wall"];

#[derive(Default)]
pub struct Settings {
    /// The shortest and the longest time between two samples that was asked for, in nanoseconds.
    periods: Option<(u64, u64)>,
    /// What async-profiler sampled, if that was no timer.
    event: Option<String>,
}

impl Settings {
    /// Takes note of a setting, which may be one `of_samples`.
    pub fn add(&mut self, name: &str, value: &str, of_samples: bool) {
        let period = match name {
            // The JDK writes `20 ms`, and async-profiler `20000000`.
            "period" | "interval" if of_samples => nanoseconds(value),
            "event" if !value.is_empty() && !TIMERS.contains(&value) => {
                self.event = Some(excerpt(value));
                None
            }
            _ => None,
        };
        if let Some(period @ 1..) = period {
            let (shortest, longest) = self.periods.unwrap_or((period, period));
            self.periods = Some((shortest.min(period), longest.max(period)));
        }
    }

    /// Says in the header of a profile that has samples what each stands for.
    pub fn describe(self, builder: &mut Builder) {
        let header = &mut builder.profile.header;
        match (self.event, self.periods) {
            (Some(event), _) => {
                header
                    .descriptions
                    .push(format!("The samples are of the event {event}."));
                header.quality.add_event(&event);
            }
            (None, Some((shortest, longest))) if shortest == longest => {
                header.period_nanoseconds = Some(shortest)
            }
            (None, Some(_)) => {
                let what = "the period of sampling changed during the recording, so samples are not all worth the same";
                builder.notice(Problem::new(what).remedy("Choose a range of time in which it did not."));
            }
            (None, None) => {}
        }
    }
}

fn nanoseconds(text: &str) -> Option<u64> {
    let unit = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number: u64 = text[..text.len() - unit.len()].parse().ok()?;
    if unit.is_empty() {
        return Some(number);
    }
    let unit = UnitSize::of(unit.trim()).filter(|unit| unit.dimension == Dimension::Time)?;
    number.checked_mul(unit.size.unsigned_abs())
}

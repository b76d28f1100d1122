//! Reads either dialect: follows the headers, and hands all other lines to the body.

use super::body::Body;
use super::call_graph;
use super::events::Events;
use super::part::{Closing, Creator, Part, Stated, truncated};
use super::row::{Cursor, Fault, Layout};
use super::syntax::{CALLGRIND_MARK, Syntax, UNCOUNTED};
use crate::base::encoding::decode;
use crate::base::names::recursion_level;
use crate::base::problem::OPEN_SEPARATELY;
use crate::base::problem::{Place, Problem, Result, plural};
use crate::base::tuning::repeat;
use crate::format::Input;
use crate::format::whole::restore_fractions;
use crate::input::{Line, Skipped};
use crate::profile::Profile;

/// Reads a file of Cachegrind's or Callgrind's, and adds up its parts.
pub fn read(input: &mut Input) -> Result<Profile> {
    let mut reader = Reader::new(!input.functions_only);
    let mut lines = input.lines();
    repeat(|| {
        if reader.part.has_body && !reader.part.is_closed && reader.doubt.is_none() {
            reader.understood += lines.take_buffered(|text| reader.body.self_rows(text));
        }
        let Some(line) = lines.next()? else {
            return Ok(false);
        };
        reader
            .line(&line)
            .map_err(|problem| problem.at(Place::Line(line.number)))?;
        Ok(true)
    })?;
    reader.finish()
}

struct Reader {
    body: Body,
    events: Events,
    part: Part,
    is_first_part: bool,
    creator: Creator,
    /// Some line was one that Cachegrind never writes.
    is_callgrind: bool,
    next_call_is_uncounted: bool,
    /// A line that starts like a row but reads like prose. It is an error unless the profile ends there.
    doubt: Option<Problem>,
    /// The first complaint of its kind: a file can have very many parts.
    wrong_summary: Option<Problem>,
    understood: u64,
    skipped: Skipped,
}

impl Reader {
    fn new(keeps_rows: bool) -> Self {
        Self {
            body: Body::new(keeps_rows),
            events: Events::default(),
            part: Part::default(),
            is_first_part: true,
            creator: Creator::default(),
            is_callgrind: false,
            next_call_is_uncounted: false,
            doubt: None,
            wrong_summary: None,
            understood: 0,
            skipped: Skipped::default(),
        }
    }

    fn closing(&self) -> Closing {
        match self.creator {
            Creator::Callgrind => Closing::Totals,
            Creator::Xdebug => Closing::OtherSummary,
            _ if !self.is_callgrind && self.body.builder.profile.header.command.is_some() => Closing::Summary,
            _ => Closing::NotRequired,
        }
    }

    fn line(&mut self, line: &Line) -> Result<()> {
        let text = line.text.trim_ascii_start();
        // A last line with no newline may have been cut anywhere, even inside a number.
        if !line.terminated
            && self
                .part
                .awaits(self.closing())
                .is_some_and(|key| !text.starts_with(key.as_bytes()))
        {
            return Ok(());
        }
        let syntax = Syntax::of(text);
        self.is_callgrind |= syntax.is_callgrind_only() || text == CALLGRIND_MARK.as_bytes();
        let is_understood = match syntax {
            Syntax::Ignored => {
                self.next_call_is_uncounted |= text == UNCOUNTED.as_bytes();
                return Ok(());
            }
            Syntax::Header(key, value) => self.header(key, &decode(value), line.number)?,
            Syntax::Setting(key, value) => self.setting(key, value, line.number)?,
            Syntax::Row if self.events.recorded.is_empty() || self.part.is_closed => false,
            Syntax::Row => self.row(text, line)?,
            Syntax::Other => false,
        };
        if !is_understood {
            self.skipped.add(line);
            return Ok(());
        }
        self.understood += 1;
        self.doubt.take().map_or(Ok(()), Err)
    }

    fn setting(&mut self, key: &[u8], value: &[u8], line: u64) -> Result<bool> {
        if self.events.recorded.is_empty() {
            return if key == b"fn" { Err(no_events()) } else { Ok(false) };
        }
        let is_uncounted = key == b"calls" && std::mem::take(&mut self.next_call_is_uncounted);
        let is_cachegrind = self.closing() == Closing::Summary;
        let is_known = self
            .body
            .set(key, if is_uncounted { b"0" } else { value }, line, is_cachegrind)?;
        if is_known {
            self.part.has_body = true;
            self.part.is_closed = false;
        }
        Ok(is_known)
    }

    fn row(&mut self, text: &[u8], line: &Line) -> Result<bool> {
        // Web pages turn runs of spaces into no-break ones.
        let spaced = (!text.is_ascii()).then(|| decode(text).replace('\u{a0}', " "));
        let text = spaced.as_ref().map_or(text, String::as_bytes);
        let Err(fault) = self.body.row(text)? else {
            self.part.has_body = true;
            return Ok(true);
        };
        let fields = text
            .split(u8::is_ascii_whitespace)
            .filter(|field| !field.is_empty())
            .count();
        let problem = self.explain(fault, fields.saturating_sub(self.body.layout.positions));
        let problem = problem.at(Place::Line(line.number)).examples([line.excerpt()]);
        let has_word = text
            .windows(3)
            .any(|three| three.iter().all(u8::is_ascii_alphabetic));
        if !has_word && text.iter().any(u8::is_ascii_digit) {
            return Err(problem);
        }
        self.doubt.get_or_insert(problem);
        Ok(false)
    }

    fn explain(&self, fault: Fault, counts: usize) -> Problem {
        let damaged = "The file was damaged or edited here: mend the line, or record again.";
        match fault {
            Fault::Position => {
                let positions = plural(self.body.layout.positions, "position");
                Problem::new(format!("a row of costs must start with {positions}")).remedy(damaged)
            }
            Fault::Count => Problem::new("a count is not a whole number").remedy(damaged),
            Fault::TooLarge => Problem::new("a count overflows: it does not fit in 64 bits").remedy(damaged),
            Fault::TooManyCounts => {
                let events = plural(self.events.recorded.len(), "event");
                Problem::new(format!("found {counts} counts for {events}")).remedy(OPEN_SEPARATELY)
            }
        }
    }

    fn header(&mut self, key: &[u8], value: &str, line: u64) -> Result<bool> {
        let begins_part = match key {
            b"version" | b"creator" | b"part" | b"events" => self.part.has_body || self.part.is_closed,
            b"pid" | b"cmd" | b"desc" | b"thread" | b"positions" => self.part.is_closed,
            _ => false,
        };
        if begins_part {
            self.end_part()?;
        }
        let builder = &mut self.body.builder;
        match key {
            b"creator" => self.creator = Creator::named(value),
            b"cmd" => {
                builder
                    .profile
                    .header
                    .command
                    .get_or_insert_with(|| value.to_owned());
            }
            b"desc" if self.is_first_part => builder.profile.header.descriptions.push(value.to_owned()),
            b"thread" => {
                let context = builder.thread(&format!("thread ({value})"));
                self.body.set_context(context)?;
            }
            b"positions" => self.body.layout = Layout::parse(value)?,
            b"event" => self.events.define(value)?,
            b"events" => {
                self.events.record(value, builder)?;
                self.body.set_events(self.events.recorded.len());
            }
            b"summary" | b"totals" => return self.stated_sums(key == b"totals", value, line),
            b"version" | b"pid" | b"part" | b"desc" => {}
            // The format lets a header have keys of its own; elsewhere this is other text.
            _ => return Ok(self.understood > 0 && !self.part.has_body && !self.part.is_closed),
        }
        Ok(true)
    }

    fn stated_sums(&mut self, is_totals: bool, value: &str, line: u64) -> Result<bool> {
        let closes = is_totals || self.closing() == Closing::Summary;
        let mut counts = vec![0; self.events.recorded.len()];
        let value = value.replace('\u{a0}', " ");
        let is_read = Cursor::new(value.trim_start().as_bytes(), 0)
            .counts(&mut counts)
            .is_ok();
        if closes && !is_read {
            let notice = Problem::new("the summary is not one count for each event").at(Place::Line(line));
            self.wrong_summary.get_or_insert(notice);
            counts.clear();
        }
        let stated = Some(Stated { line, counts });
        if is_totals {
            self.part.totals = stated;
        } else {
            self.part.summary = stated;
        }
        self.part.is_closed |= closes && !self.events.recorded.is_empty();
        Ok(true)
    }

    fn end_part(&mut self) -> Result<()> {
        if let Some(key) = self.part.awaits(self.closing()) {
            self.body
                .builder
                .notice(truncated(&format!("its `{key}` line is missing")));
        } else if self.body.awaits_call_cost() {
            self.body.builder.notice(truncated("its last call has no costs"));
        }
        let sums = self.body.end_part()?;
        let part = std::mem::take(&mut self.part);
        if self.wrong_summary.is_none() {
            self.wrong_summary = part.wrong_summary(self.closing(), &sums, &self.events.recorded);
        }
        self.is_first_part = false;
        Ok(())
    }

    fn finish(mut self) -> Result<Profile> {
        if self.events.recorded.is_empty() {
            return Err(if self.understood > 0 {
                truncated("it ends before `events:`")
            } else {
                no_events()
            });
        }
        self.end_part()?;
        let Body {
            mut builder,
            lost_lines,
            undefined,
            names_callee_files,
            ..
        } = self.body;
        if let Some(notice) = self.wrong_summary {
            builder.notice(notice.remedy("The sum of the rows is used."));
        }
        if lost_lines {
            builder.notice(Problem::new(
                "some line numbers are negative or too large, and were read as 0",
            ));
        }
        undefined.report(self.creator == Creator::Callgrind, &mut builder)?;
        self.skipped.report(self.understood, &mut builder);
        self.events.describe(
            &mut builder,
            matches!(self.creator, Creator::Unnamed | Creator::Callgrind),
        )?;
        let mut profile = builder.finish()?;
        restore_fractions(&mut profile.metrics);
        for function in profile.functions.values_mut() {
            function.recursion_level = recursion_level(&profile.strings[function.name]);
        }
        if names_callee_files {
            Ok(profile)
        } else {
            call_graph::find_callees_by_name(profile)
        }
    }
}

fn no_events() -> Problem {
    Problem::new("there is no `events:` line to say what the counts are")
        .remedy("Open the whole file, with its header.")
}

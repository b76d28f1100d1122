//! A sample's first line: `COMM [PID/]TID [[CPU]] TIME: PERIOD EVENT: REST`. Any field may be absent.

use super::trailing::{before_labels, without_trailing};
use super::words::{ADDRESS_WIDTH, Word, first_word, last_word, words};
use crate::base::bytes::{decimal, hex};
use crate::format::perf::events::are_modifiers;

/// The longest name of a thread. The kernel keeps 15 bytes, but re-encoding may have made them longer.
const NAME_BYTES: usize = 24;
const PERIOD_WIDTH: usize = 10;
const DEFERRED: &[u8] = b"DEFERRED CALLCHAIN [cookie: ";

/// The fields of a sample's first line.
#[derive(Debug, Default, PartialEq)]
pub struct FirstLine<'a> {
    pub name: &'a [u8],
    pub pid: Option<i32>,
    pub tid: Option<i32>,
    pub nanoseconds: Option<u64>,
    pub period: Option<u64>,
    pub event: Option<&'a [u8]>,
    /// The one frame of a sample that has no call graph.
    pub frame: Option<&'a [u8]>,
    /// Set if the line starts no sample, but the deferred part of the stacks that end in this cookie.
    pub cookie: Option<u64>,
}

impl<'a> FirstLine<'a> {
    /// Reads a line that has a time, which no other kind of line has.
    pub fn timed(line: &'a [u8]) -> Option<Self> {
        let (time, nanoseconds, mut rest) = memchr::memchr_iter(b':', line).find_map(|colon| {
            let rest = &line[colon + 1..];
            let time =
                matches!(rest.first(), None | Some(b' ' | b'\t')).then(|| last_word(&line[..colon]))??;
            let nanoseconds = time_of(time.text).or_else(|| unpadded_time_of(&time, rest))?;
            Some((time, nanoseconds, rest))
        })?;
        let mut fields = Self {
            nanoseconds: Some(nanoseconds),
            ..Self::default()
        };
        fields.read_thread(time.rest);
        fields.cookie = deferred_cookie(rest);
        if fields.cookie.is_some() {
            return Some(fields);
        }
        if let Some(word) = first_word(rest).filter(is_period) {
            fields.period = decimal(word.text);
            rest = word.rest;
        }
        if let Some((word, event)) = first_word(rest).and_then(|word| Some((word, event_of(word.text)?))) {
            fields.event = Some(event);
            rest = word.rest;
        }
        let rest = before_labels(rest);
        let aligned = aligned_address(rest).map(|start| without_trailing(&rest[start..]));
        fields.frame = match fields.event.is_some_and(is_tracepoint) {
            // A payload may hold what looks like an address, so a module must vouch for it.
            true => aligned.filter(|frame| frame.ends_with(b")")),
            // Where blanks were squeezed, only its position tells the address.
            false => aligned.or(first_word(rest)
                .and_then(|word| hex(word.text))
                .map(|_| without_trailing(rest))),
        };
        Some(fields)
    }

    /// Reads a line without a time. Much short text passes for one, so the caller must weigh it.
    pub fn untimed(line: &'a [u8]) -> Option<Self> {
        if let Some(cookie) = memchr::memmem::find(line, DEFERRED).and_then(|at| deferred_cookie(&line[at..]))
        {
            return Some(Self {
                cookie: Some(cookie),
                ..Self::default()
            });
        }
        let line = before_labels(line);
        let address = aligned_address(line);
        let mut fields = Self {
            frame: address.map(|start| without_trailing(&line[start..])),
            ..Self::default()
        };
        let mut left = &line[..address.unwrap_or(line.len())];
        let follows_number = |end: usize| last_word(&left[..end]).is_some_and(|word| is_numeric(word.text));
        let event = words(left).find_map(|word| {
            let start = left.len() - word.rest.len() - word.width;
            let event =
                event_of(word.text).filter(|_| word.rest.trim_ascii().is_empty() || follows_number(start));
            Some((start, event?))
        });
        if let Some((start, event)) = event {
            fields.event = Some(event);
            left = &left[..start];
        }
        if let Some(word) =
            last_word(left).filter(|word| word.width >= PERIOD_WIDTH || ends_in_thread(word.rest))
            && let Some(period) = decimal(word.text)
        {
            fields.period = Some(period);
            left = word.rest;
        }
        fields.read_thread(left);
        (fields.name.len() <= NAME_BYTES).then_some(fields)
    }

    /// Reads `COMM [PID/]TID [[CPU]] [MISC] [DATE TIME]` from the right, as COMM may hold anything.
    fn read_thread(&mut self, mut text: &'a [u8]) {
        for is_optional in [is_time_of_day, is_date, is_misc, is_cpu] {
            if let Some(word) = last_word(text).filter(|word| is_optional(word.text))
                && last_word(word.rest).is_none_or(|before| is_numeric(before.text) || is_cpu(word.text))
                && (!word.rest.is_empty() || !is_misc(word.text))
            {
                text = word.rest;
            }
        }
        if let Some((word, (pid, tid))) = last_word(text).and_then(|word| Some((word, ids_of(word.text)?))) {
            self.pid = pid;
            self.tid = Some(tid);
            text = word.rest;
        }
        self.name =
            first_word(text).map_or(&[], |word| text[word.width - word.text.len()..].trim_ascii_end());
    }
}

fn deferred_cookie(text: &[u8]) -> Option<u64> {
    hex(text.trim_ascii().strip_prefix(DEFERRED)?.strip_suffix(b"]")?)
}

/// Where the blanks start before the last word that is printed as an address is.
fn aligned_address(text: &[u8]) -> Option<usize> {
    let word = words(text)
        .filter(|word| word.width >= ADDRESS_WIDTH && hex(word.text).is_some())
        .last()?;
    Some(text.len() - word.rest.len() - word.width)
}

/// Whether `word`, after the time, is the period, and not an address that happens to have no letter.
fn is_period(word: &Word) -> bool {
    let next = first_word(word.rest);
    decimal(word.text).is_some()
        && (next.is_some_and(|next| event_of(next.text).is_some())
            || word.width < ADDRESS_WIDTH && next.is_none_or(|next| hex(next.text).is_some()))
}

fn time_of(word: &[u8]) -> Option<u64> {
    let (seconds, fraction) = word.split_at(memchr::memchr(b'.', word)?);
    let scale = match fraction.len() - 1 {
        6 => 1000,
        9 => 1,
        _ => return None,
    };
    Some(
        decimal(seconds)?
            .saturating_mul(1_000_000_000)
            .saturating_add(decimal(&fraction[1..])? * scale),
    )
}

/// Reads a time whose microseconds lack their leading zeros, as Android's simpleperf once printed it. Any
/// number looks like one, so a thread must stand before it and an event in the `rest` of the line.
fn unpadded_time_of(word: &Word, rest: &[u8]) -> Option<u64> {
    let (seconds, fraction) = word.text.split_at(memchr::memchr(b'.', word.text)?);
    let microseconds = decimal(&fraction[1..]).filter(|_| fraction.len() <= 6)?;
    let seconds = decimal(seconds)?;
    let follows_thread = last_word(word.rest).is_some_and(|before| is_numeric(before.text));
    let mut after = words(rest).skip_while(|word| decimal(word.text).is_some());
    let precedes_event = after.next().is_some_and(|word| event_of(word.text).is_some());
    (follows_thread && precedes_event).then(|| {
        seconds
            .saturating_mul(1_000_000_000)
            .saturating_add(microseconds * 1000)
    })
}

fn event_of(word: &[u8]) -> Option<&[u8]> {
    word.strip_suffix(b":").filter(|event| !event.is_empty())
}

/// Whether `event` is a tracepoint. `sched:sched_switch` is one; in `cycles:ppp` the letters are modifiers.
fn is_tracepoint(event: &[u8]) -> bool {
    memchr::memchr(b':', event).is_some_and(|colon| {
        // Some versions of perf write `cpu_core/cycles:P/`.
        let letters = &event[colon + 1..];
        !are_modifiers(letters.strip_suffix(b"/").unwrap_or(letters))
    })
}

/// Parses `[PID/]TID`, where -1 is a task that had gone.
pub fn ids_of(word: &[u8]) -> Option<(Option<i32>, i32)> {
    let id = |digits: &[u8]| {
        if digits == b"-1" {
            Some(-1)
        } else {
            decimal(digits)?.try_into().ok()
        }
    };
    match word.iter().position(|&byte| byte == b'/') {
        Some(slash) => Some((Some(id(&word[..slash])?), id(&word[slash + 1..])?)),
        None => Some((None, id(word)?)),
    }
}

/// Whether the thread's fields are complete, so that one more number is the period.
fn ends_in_thread(text: &[u8]) -> bool {
    last_word(text).is_some_and(|word| {
        is_cpu(word.text) || (word.text.len() >= 3 && !word.rest.is_empty() && ids_of(word.text).is_some())
    })
}

fn is_numeric(word: &[u8]) -> bool {
    ids_of(word).is_some() || is_cpu(word) || is_date(word)
}

fn is_cpu(word: &[u8]) -> bool {
    matches!(word, [b'[', number @ .., b']'] if number.len() >= 3 && (number == b"-01" || decimal(number).is_some()))
}

fn is_misc(word: &[u8]) -> bool {
    matches!(word, b"K" | b"U" | b"H" | b"G" | b"g")
}

fn is_date(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _])
}

fn is_time_of_day(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9', _, b':', _, _, b':', _, _, b'.', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_whichever_were_printed() {
        for (line, expected) in [
            (
                "app 7/8 [001]   1.000002:        50 cycles:u:",
                "app|8|50|cycles:u|",
            ),
            (
                "pool 7 [io] 12 31826 1.000000002: cpu-clock:",
                "pool 7 [io] 12|31826||cpu-clock|",
            ),
            ("#42 9 1.000002: 5 cycles: 401073 f", "#42|9|5|cycles|401073 f"),
            ("app 8 1.000002:            401073 f", "app|8|||401073 f"),
            ("app 8 [000] U     1.000002: 5 cycles:", "app|8|5|cycles|"),
            (
                "app 8 [000] 2026-01-02 03:04:05.000006 1.000002: 5 cycles:",
                "app|8|5|cycles|",
            ),
            (
                "app 8 1.000002: raw_syscalls:sys_exit: 12 ffff888100000000 = 0",
                "app|8||raw_syscalls:sys_exit|",
            ),
            (
                "app 8 1.000002: 1 faults:     7ffd00000000           401073 f",
                "app|8|1|faults|401073 f",
            ),
            (":-1    -1 [000] 1.000002: 5 cycles:", ":-1|-1|5|cycles|"),
            ("java 19983 cycles:", "java|19983||cycles|"),
            ("java     250000 cycles:", "java||250000|cycles|"),
            ("java 19983 250000 cycles:", "java|19983|250000|cycles|"),
            (
                "              dd  8            401073 f (/bin/dd)",
                "dd|8|||401073 f (/bin/dd)",
            ),
            ("30405", "|30405|||"),
        ] {
            let fields = FirstLine::timed(line.as_bytes())
                .or(FirstLine::untimed(line.as_bytes()))
                .unwrap();
            let text =
                |bytes: Option<&[u8]>| bytes.unwrap_or_default().trim_ascii().escape_ascii().to_string();
            let found = [
                text(Some(fields.name)),
                fields.tid.map(|tid| tid.to_string()).unwrap_or_default(),
                fields.period.map(|period| period.to_string()).unwrap_or_default(),
                text(fields.event),
                text(fields.frame),
            ];
            assert_eq!(found.join("|"), expected, "{line}");
        }
    }
}

//! The lines of a printed tree, picked out of whatever surrounds them.

use crate::base::encoding::decode;
use crate::base::problem::Result;
use crate::format::Input;
use crate::input::Skipped;
use crate::input::paste::{leading_number, without_margin};
use crate::profile::Builder;

/// The share that stands for 100%. Shares are in hundredths of a percent, as they are printed.
pub const WHOLE: u32 = 10_000;

/// Threads are judged together until they take this much memory: one shows what the others have lost.
const BATCH_BYTES: usize = 1 << 20;

/// What the line above a thread's tree says.
pub struct Header {
    pub label: String,
    pub samples: Option<u64>,
    /// The tree is from unwindpmp, which leaves ties unsorted, and adds no frame to inverted stacks.
    pub is_unwindpmp: bool,
}

/// One thread's tree, as it was printed.
pub struct Thread {
    pub header: Header,
    pub rows: Vec<Row>,
}

/// One line of a tree.
pub struct Row {
    pub line: u64,
    /// The column of the row's `+`.
    pub column: usize,
    pub bars: usize,
    /// The row's share of its thread, out of [`WHOLE`].
    pub share: u32,
    pub name: String,
}

/// What a line of the text is.
pub enum Kind<'a> {
    Header(Header),
    Row {
        indent: &'a str,
        share: u32,
        name: &'a str,
    },
    /// A blank line, or the tool's own chatter.
    Noise,
    Other,
}

/// The line as the tool printed it.
pub fn printed(line: &[u8]) -> String {
    let text = decode(line).replace('\u{a0}', " ");
    text[text.len() - without_margin(text.as_bytes()).len()..].to_owned()
}

pub fn classify(text: &str) -> Kind<'_> {
    if text.trim_matches(['.', ' ']).is_empty() || text.starts_with("name = ") {
        return Kind::Noise;
    }
    row(text)
        .or_else(|| header(text.trim_start()).map(Kind::Header))
        .unwrap_or(Kind::Other)
}

fn row(text: &str) -> Option<Kind<'_>> {
    let rest = text.trim_start_matches([' ', '|', '\t']);
    let (percentage, name) = rest.strip_prefix("+ ")?.split_once('%')?;
    let (whole, [b'.', tenths @ b'0'..=b'9', hundredths @ b'0'..=b'9']) =
        leading_number(percentage.as_bytes())?
    else {
        return None;
    };
    let share =
        u32::from(u8::try_from(whole).ok()?) * 100 + u32::from((tenths - b'0') * 10 + hundredths - b'0');
    let name = name.strip_prefix(' ').or(name.is_empty().then_some(name))?;
    (share <= WHOLE).then(|| Kind::Row {
        indent: &text[..text.len() - rest.len()],
        share,
        name,
    })
}

/// Parses `Thread: 3 (worker) - 23 samples`. Either the colon or the count may be absent, and the name.
fn header(text: &str) -> Option<Header> {
    let text = text.strip_prefix("Thread")?;
    let (is_unwindpmp, text) = text.strip_prefix(':').map_or((true, text), |rest| (false, rest));
    let counted = text
        .strip_suffix(" samples")
        .and_then(|text| text.rsplit_once(" - "));
    let (text, samples) = match counted {
        Some((text, count)) => (text, Some(count.parse::<i64>().ok()?.try_into().ok()?)),
        None if is_unwindpmp => return None,
        None => (text, None),
    };
    let text = text.strip_prefix(' ')?.trim();
    let (id, rest) = leading_number(text.as_bytes())?;
    let name = match text[text.len() - rest.len()..].trim_start() {
        "" | "()" => "Thread",
        name => name.strip_prefix('(')?.strip_suffix(')')?,
    };
    Some(Header {
        label: format!("{name} ({id})"),
        samples,
        is_unwindpmp,
    })
}

/// A further piece of a wrapped name.
struct Piece {
    thread: usize,
    row: usize,
    text: String,
    /// The width of the line above the piece, whose trailing blanks may have been part of the name.
    width_above: usize,
}

/// Reads the threads, and tells how many lines were understood. `each` gets them in batches of whole threads.
pub fn read_threads(
    input: &mut Input,
    skipped: &mut Skipped,
    builder: &mut Builder,
    mut each: impl FnMut(&[Thread], &mut Builder) -> Result<()>,
) -> Result<u64> {
    let mut batch_bytes = 0;
    let mut threads = Vec::<Thread>::new();
    let mut pieces = Vec::new();
    // What a further piece of the last name would begin with.
    let mut piece_indent = String::new();
    let mut understood = 0;
    let mut width = 0;
    let mut widest = 0;
    let mut lines = input.lines();
    while let Some(line) = lines.next()? {
        let text = printed(line.text);
        let piece = text
            .strip_prefix(&piece_indent)
            .filter(|_| !piece_indent.is_empty());
        match (classify(&text), piece) {
            (Kind::Row { indent, share, name }, _) => {
                builder.check_encoding(line.text);
                if threads.is_empty() {
                    let header = Header {
                        label: "Thread (1)".into(),
                        samples: None,
                        is_unwindpmp: false,
                    };
                    threads.push(Thread {
                        header,
                        rows: Vec::new(),
                    });
                }
                let name_column = text.find('%').unwrap_or_default() + 2;
                piece_indent = indent.to_owned() + &" ".repeat(name_column - indent.len());
                let column = indent.len();
                let bars = indent.matches('|').count();
                let last = threads.len() - 1;
                threads[last].rows.push(Row {
                    line: line.number,
                    column,
                    bars,
                    share,
                    name: name.into(),
                });
            }
            (_, Some(piece)) => {
                let thread = threads.len() - 1;
                let row = threads[thread].rows.len() - 1;
                pieces.push(Piece {
                    thread,
                    row,
                    text: piece.into(),
                    width_above: width,
                });
            }
            (Kind::Header(header), None) => {
                if batch_bytes > BATCH_BYTES {
                    join(std::mem::take(&mut pieces), widest, &mut threads);
                    each(&threads, builder)?;
                    threads.clear();
                    batch_bytes = 0;
                }
                batch_bytes += size_of::<Thread>() + text.len();
                threads.push(Thread {
                    header,
                    rows: Vec::new(),
                });
                piece_indent.clear();
                understood += 1;
                continue;
            }
            (Kind::Noise, None) => continue,
            (Kind::Other, None) => {
                skipped.add(&line);
                piece_indent.clear();
                continue;
            }
        }
        understood += 1;
        batch_bytes += size_of::<Row>() + text.len();
        width = text.chars().count();
        widest = widest.max(width);
    }
    join(pieces, widest, &mut threads);
    each(&threads, builder)?;
    Ok(understood)
}

fn join(pieces: Vec<Piece>, widest: usize, threads: &mut [Thread]) {
    // A name has no long run of blanks. A larger gap means that trees of two widths share the file.
    const MOST_BLANKS: usize = 4;
    for piece in pieces {
        let name = &mut threads[piece.thread].rows[piece.row].name;
        if let blanks @ ..=MOST_BLANKS = widest - piece.width_above {
            name.extend(std::iter::repeat_n(' ', blanks));
        }
        name.push_str(&piece.text);
    }
}

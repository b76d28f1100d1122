//! One module per format, reader beside writer, and the table that lists them all.

mod allocations;
mod async_profiler;
mod austin;
mod backtrace;
mod bcc;
mod bpftrace;
mod by_id;
#[cfg(test)]
mod call_count_tests;
mod chrome;
#[cfg(test)]
mod container_tests;
mod content;
mod cprofile;
mod cpuprofile;
mod cutter;
mod detection;
mod dtrace;
mod firefox;
mod folded;
mod foreign;
mod go_limits;
mod go_text;
mod gperftools;
mod gprof;
mod heap_counts;
#[cfg(test)]
mod heap_tests;
mod heaptrack;
mod identify;
mod input;
mod jemalloc;
mod jfr;
mod listing;
mod llvm_sample;
mod mappings;
mod open;
mod options;
mod output;
mod parts;
#[cfg(test)]
mod paste_tests;
mod perf;
mod placed_frames;
mod plain;
mod pprof;
#[cfg(test)]
mod properties;
mod row;
pub mod saved;
mod speedscope;
mod table;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod time_span;
#[cfg(test)]
mod time_tests;
mod valgrind;
mod wallclock;
mod whole;
#[cfg(test)]
mod writing_tests;

pub use self::content::{Content, Opened, Passed, Reason};
pub use self::cutter::Part;
use self::detection::Detection;
pub use self::input::Input;
use self::input::no_samples;
pub use self::open::{needs_bytes, open};
pub use self::options::ReadOptions;
pub use self::output::Output;
pub(crate) use self::output::has_lines;
pub use self::parts::{join, read_part};
#[cfg(test)]
pub use self::perf::data::built as built_recording;
pub use self::perf::data::folder::{
    FORMAT as FORMAT_OF_PIECES, is_header as is_header_piece, join as join_pieces,
};
pub use self::row::{Format, Language, Reader, Writer};
pub use self::saved::{Saved, SavedBuild};
pub use self::table::FORMATS;

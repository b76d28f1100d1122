//! All that the page, the command and the fuzzer are built on, by name. It changes with them, and is no
//! part of the public API.

pub use crate::analysis::active_runs::Conflict;
pub use crate::analysis::compare::gate::Outcome;
pub use crate::analysis::costs::noise::Verdict;
pub use crate::analysis::keys::{BranchKey, CallPath, FunctionKey, LineKey, NodeKey, RowKey, Selection};
pub use crate::analysis::options::{
    Action, AnalysisOptions, BaseTime, Filter, Label, PairingOptions, Renames, Rule, SampleOptions, Scale,
    StackOptions, Target,
};
pub use crate::analysis::pairing::rules::check_rule;
pub use crate::analysis::pairing::search::Search;
pub use crate::analysis::stacks::outline::{Opening, Toggle};
pub use crate::analysis::tables::modules::ModuleStatus;
pub use crate::analysis::tables::sheet::{Grouping, Sort, SortBy};
pub use crate::base::clock::Clock;
pub use crate::base::encoding::utf8_bytes;
pub use crate::base::escape::visible;
pub use crate::base::file::{File, Source as ByteSource};
pub use crate::base::need::Need;
pub use crate::base::problem::{Kind, gist, plural};
pub use crate::base::time::{TimeRange, duration, seconds};
pub use crate::base::width::{cut_to_width, width};
pub use crate::binary::{Binary, Companions, Identity, Unwinder, build_id_in_notes, detect as is_binary};
pub use crate::engine::{Added, Engine};
pub use crate::export::copy::CopyQuery;
pub use crate::export::hiding::is_key_file;
pub use crate::export::merge::Merge;
pub use crate::export::query::{ExportQuery, Exported};
pub use crate::export::restoring::Restored;
pub use crate::export::targets::{
    ExportTarget, FormatRow, default_target, export_targets, formats, report_target,
};
pub use crate::format::saved::Page;
pub use crate::format::{
    Content, FORMATS, Format, Opened, Part, Passed, ReadOptions, Reason, Saved, SavedBuild,
    join as join_parts, needs_bytes, open, read_part,
};
pub use crate::input::names::is_housekeeping;
pub use crate::profile::{Metric, Profile, VirtualAddress, counterpart};
pub use crate::resolve::{
    BinaryFile, Library, Places, Provenance, RunningKernel, Search as BinarySearch, SymbolizedAddress,
    is_needed as needs_binaries, symbolize,
};
pub use crate::series::{BuildReading, Series};
pub use crate::view::advice::{Advice, Message};
pub use crate::view::assembly::{Assembly, AssemblyQuery, Routine};
pub use crate::view::branches::{
    BranchList, BranchRow, Branches, BranchesQuery, CodePlace, LoopRow, RangeRow,
};
pub use crate::view::cautions::quiet_note;
pub use crate::view::cells::{Comparison, CostCell, CostText};
pub use crate::view::changes::ChangeSummary;
pub use crate::view::contexts::{Contexts, ThreadRow};
pub use crate::view::flame::{ColourBy, Flame, FlameQuery, Zoom};
pub use crate::view::functions::{FunctionRow, Functions, FunctionsQuery, Recorded};
pub use crate::view::gate::{GateCheck, GateQuery, GateVerdict};
pub use crate::view::graph::{Graph, GraphQuery};
pub use crate::view::heap::HeapRow;
pub use crate::view::inspect::Inspection;
pub use crate::view::labels::{Subject, titled};
pub use crate::view::listing::{Listing, SourceLine, SourceRow};
pub use crate::view::modules::ModuleRow;
pub use crate::view::moment::{Moment, MomentQuery};
pub use crate::view::search::Matches;
pub use crate::view::shelf::{RunRow, Shelf, ShelfSide};
pub use crate::view::source::{Source, SourceQuery};
pub use crate::view::state::{Tab, View};
pub use crate::view::summary::{MetricRow, Summary};
pub use crate::view::threads::ThreadCost;
pub use crate::view::timeline::{Timeline, TimelineQuery};
pub use crate::view::timeline_rows::TimelineRow;
pub use crate::view::tree::{NodeDetails, NodeQuery, Tree, TreeQuery, TreeRow};
pub use crate::view::trend::{BARS, BuildPair, Trend, TrendChange, TrendLink, TrendQuery, TrendRow};
pub use crate::view::window::Window;
pub use crate::workspace::loading::Unread;
pub use crate::workspace::loading::origin::{Origin, Turn};
pub use crate::workspace::sources::{MissingSource, SourceFacts};
pub use crate::workspace::{Cover, Edit, ItemId, Job, Side, TakenRun, Ticket, Workspace};

//! The lines after a header: they set the current object, file and function, and give costs and calls.

use super::names::{Name, Names, split_id};
use super::row::{Cursor, Fault, Layout, Positions, add_to, plain_row};
use super::syntax::UNKNOWN;
use super::undefined::Undefined;
use crate::base::problem::{Problem, Result};
use crate::profile::{
    Address, Breakdown, Builder, Call, Column, ContextId, Frame, Function, FunctionId, ModuleId, Position,
    StringId, VirtualAddress,
};

/// Follows the lines after a header, and adds their costs and calls to a profile.
pub struct Body {
    pub builder: Builder,
    pub layout: Layout,
    /// Some line has named the file of a callee.
    pub names_callee_files: bool,
    /// Some line number was negative or too large, and became 0.
    pub lost_lines: bool,
    pub undefined: Undefined,
    keeps_rows: bool,
    context: ContextId,
    unknown: StringId,
    objects: Names,
    files: Names,
    functions: Names,
    modules: Column<StringId, Option<ModuleId>>,
    now: Current,
    /// Scratch space for one row, with a place for each event.
    counts: Vec<i64>,
    /// The rows since the last change of function or file, and their sums.
    run: Breakdown,
    run_sums: Vec<i64>,
    run_has_rows: bool,
    /// The self costs of this part so far, less the run.
    part_sums: Vec<i64>,
}

/// What earlier lines of the part have set.
#[derive(Default)]
struct Current {
    object: Option<StringId>,
    /// The file that the last `fl=` named.
    home_file: Option<StringId>,
    /// The file that tells the function from its namesakes.
    function_file: Option<StringId>,
    /// The file that line numbers refer to.
    file: Option<StringId>,
    name: Option<StringId>,
    /// What relative positions refer to.
    base: Positions,
    /// `cob=` and `cfi=` lines that no `cfn=` or `calls=` has taken yet.
    callee_place: CalleePlace,
    callee: Option<(StringId, CalleePlace)>,
    /// The last `cfn=` that took a place, unless a call has followed. It may only have defined an id for the
    /// name on a later `cfn=`, to which the place then belongs.
    uncalled: Option<(StringId, CalleePlace)>,
    next_row: NextRow,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct CalleePlace {
    object: Option<StringId>,
    file: Option<StringId>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum NextRow {
    #[default]
    SelfCost,
    Call {
        callee: FunctionId,
        count: u64,
    },
    JumpSource,
}

impl Body {
    pub fn new(keeps_rows: bool) -> Self {
        let mut builder = Builder::default();
        Self {
            unknown: builder.string(UNKNOWN),
            builder,
            layout: Layout::default(),
            context: ContextId::NONE,
            names_callee_files: false,
            lost_lines: false,
            undefined: Undefined::default(),
            keeps_rows,
            objects: Names::default(),
            files: Names::default(),
            functions: Names::default(),
            modules: Column::default(),
            now: Current::default(),
            counts: Vec::new(),
            run: Breakdown::default(),
            run_sums: Vec::new(),
            run_has_rows: false,
            part_sums: Vec::new(),
        }
    }

    pub fn set_events(&mut self, events: usize) {
        for sums in [&mut self.counts, &mut self.run_sums, &mut self.part_sums] {
            sums.resize(events, 0);
        }
    }

    pub fn set_context(&mut self, context: ContextId) -> Result<()> {
        self.end_run()?;
        self.context = context;
        Ok(())
    }

    pub fn awaits_call_cost(&self) -> bool {
        matches!(self.now.next_row, NextRow::Call { .. })
    }

    /// Forgets all but the names' ids, and gives the sums of the self costs since the part began.
    pub fn end_part(&mut self) -> Result<Vec<i64>> {
        self.end_run()?;
        self.now = Current::default();
        self.context = ContextId::NONE;
        Ok(std::mem::replace(&mut self.part_sums, vec![0; self.counts.len()]))
    }

    /// Follows the `key=value` line with the number `line`; false if the key is unknown.
    pub fn set(&mut self, key: &[u8], value: &[u8], line: u64, is_cachegrind: bool) -> Result<bool> {
        if matches!(key, b"ob" | b"fl" | b"fi" | b"fe" | b"fn" | b"calls") && self.awaits_call_cost() {
            return Err(Problem::new(
                "the `calls=` line before this one has no line of costs",
            ));
        }
        if matches!(key, b"ob" | b"fl" | b"fi" | b"fe" | b"fn") {
            self.end_run()?;
            self.now.next_row = NextRow::SelfCost;
        }
        match key {
            b"ob" | b"cob" => {
                let name = self.objects.read(value, &mut self.builder)?;
                self.set_name(key, name, line, is_cachegrind);
            }
            b"fl" | b"fi" | b"fe" | b"cfi" | b"cfl" | b"jfi" => {
                if let Some((id, _)) = split_id(value) {
                    self.undefined.note_file(key, id);
                }
                let name = self.files.read(value, &mut self.builder)?;
                self.set_name(key, name, line, is_cachegrind);
            }
            b"fn" | b"cfn" => {
                let name = self.functions.read(value, &mut self.builder)?;
                self.set_name(key, name, line, is_cachegrind);
            }
            // `--mangle-names=no` gives a function's caller in `frfn=` and its level of recursion in `rec=`. Its
            // calls say neither of their callees, so a function is one for all its callers and levels.
            b"jfn" | b"frfn" => _ = self.functions.read(value, &mut self.builder)?,
            b"rec" => {}
            // `--dump-bbs=yes` announces each basic block and line, before rows that are complete without that.
            b"bb" | b"ln" => {}
            b"jump" | b"jcnd" => self.now.next_row = NextRow::JumpSource,
            b"calls" => self.begin_call(value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline]
    fn set_name(&mut self, key: &[u8], name: Name, line: u64, is_cachegrind: bool) {
        let now = &mut self.now;
        if let (b"cfn", Name::Compound { parts, .. }, Some((part, place))) = (key, &name, now.uncalled)
            && parts.contains(&part)
            && now.callee_place == CalleePlace::default()
        {
            now.callee_place = place;
        }
        let name = self.undefined.name(name, key, line, &mut self.builder);
        let recorded = (name != StringId::EMPTY).then_some(name);
        match key {
            b"ob" => now.object = Some(name),
            b"fl" => {
                now.file = Some(name);
                now.home_file = now.file;
                now.function_file = now.file;
                now.name = now.name.filter(|_| !is_cachegrind);
            }
            b"fi" | b"fe" => now.file = Some(name),
            b"fn" => {
                now.name = Some(name);
                now.file = now.home_file.or(now.file);
                now.function_file = now.file;
                now.callee_place = CalleePlace::default();
                now.uncalled = None;
            }
            b"cob" => now.callee_place.object = recorded,
            b"cfi" | b"cfl" => {
                now.callee_place.file = recorded;
                self.names_callee_files = true;
            }
            b"cfn" => {
                let place = std::mem::take(&mut now.callee_place);
                now.callee = Some((name, place));
                if place != CalleePlace::default() {
                    now.uncalled = now.callee;
                }
            }
            _ => {}
        }
    }

    fn begin_call(&mut self, value: &[u8]) -> Result<()> {
        let mut cursor = Cursor::new(value.trim_ascii_start(), 0);
        let count = cursor
            .number()
            .and_then(|count| cursor.end_field().map(|()| count));
        let count = count.map_err(|_| Problem::new("`calls=` must be followed by a count"))?;
        let now = &mut self.now;
        let (name, before) = now
            .callee
            .ok_or_else(|| Problem::new("`calls=` has no `cfn=` before it"))?;
        let after = std::mem::take(&mut now.callee_place);
        let place = CalleePlace {
            object: after.object.or(before.object),
            file: after.file.or(before.file),
        };
        now.callee = Some((name, place));
        now.uncalled = None;
        let object = place.object.or(now.object);
        let file = place.file.or(now.file);
        self.now.next_row = NextRow::Call {
            callee: self.function(object, file, Some(name)),
            count,
        };
        Ok(())
    }

    /// Takes the whole rows of self costs that `text` starts with, and gives their bytes and number.
    /// It stops before anything irregular, which [`Self::row`] then explains.
    pub fn self_rows(&mut self, text: &[u8]) -> (usize, u64) {
        if self.now.next_row != NextRow::SelfCost {
            return (0, 0);
        }
        let (mut taken, mut rows) = self.plain_rows(text);
        let mut base = self.now.base;
        loop {
            let mut cursor = Cursor::new(text, taken);
            let mut positions = base;
            if cursor.positions(&mut positions, self.layout.positions).is_ok()
                && let Ok(found) = cursor.counts(&mut self.counts)
                && cursor.at < text.len()
                && self.add_self_cost(&positions, found).is_ok()
            {
                taken = cursor.at + 1;
                rows += 1;
                base = positions;
            } else {
                self.now.base = base;
                return (taken, rows);
            }
        }
    }

    /// Does what [`Self::self_rows`] does, only quicker, for what both tools write by default: a line and one
    /// count.
    #[inline(never)]
    fn plain_rows(&mut self, text: &[u8]) -> (usize, u64) {
        let is_default = self.layout.positions == 1 && self.layout.line.is_some();
        let mut taken = 0;
        let mut rows = 0;
        let mut line = self.now.base[0];
        // Below this, no block of such rows can overflow the sum.
        let &[mut sum @ ..=0x3fff_ffff_ffff_ffff] = &self.run_sums[..] else {
            return (0, 0);
        };
        while is_default && let Some(row) = text[taken..].first_chunk().and_then(|text| plain_row(text, line))
        {
            if self.keeps_rows {
                self.run.push_line(row.line, row.count);
            }
            taken += row.length;
            rows += 1;
            line = row.line.into();
            sum += i64::from(row.count);
        }
        self.now.base[0] = line;
        self.run_sums[0] = sum;
        self.run_has_rows |= rows > 0;
        (taken, rows)
    }

    /// Takes one row of any kind. The inner error means that it could not be read, and changed nothing.
    pub fn row(&mut self, text: &[u8]) -> Result<std::result::Result<(), Fault>> {
        let mut cursor = Cursor::new(text, 0);
        let mut positions = self.now.base;
        let parsed = cursor.positions(&mut positions, self.layout.positions);
        let found = match parsed.and_then(|()| cursor.counts(&mut self.counts)) {
            Ok(found) => found,
            Err(fault) => return Ok(Err(fault)),
        };
        // Callgrind's writer moves the base on self costs only, whatever its manual says.
        match std::mem::take(&mut self.now.next_row) {
            NextRow::Call { callee, count } => {
                let Position { line, address } = self.position(&positions);
                let site = Frame {
                    line,
                    address: address.map(Address::Virtual),
                    ..self.current_frame()
                };
                let call = Call {
                    site: self.builder.frame(site),
                    callee,
                    context: self.context,
                };
                self.builder.add_call(call, count, &self.counts[..found])?;
            }
            NextRow::JumpSource if found == 0 => {}
            _ => {
                self.now.base = positions;
                self.add_self_cost(&positions, found)?;
            }
        }
        Ok(Ok(()))
    }

    #[inline(always)]
    fn add_self_cost(&mut self, positions: &Positions, found: usize) -> Result<()> {
        add_to(&mut self.run_sums, &self.counts[..found])?;
        self.run_has_rows = true;
        if self.keeps_rows {
            let position = self.position(positions);
            self.run.push(position, &self.counts[..found]);
        }
        Ok(())
    }

    #[inline(always)]
    fn position(&mut self, positions: &Positions) -> Position {
        let line = u32::try_from(self.layout.line.map_or(0, |column| positions[column]));
        self.lost_lines |= line.is_err();
        let address = self
            .layout
            .address
            .map(|column| positions[column])
            .filter(|&address| address != 0);
        Position {
            line: line.unwrap_or(0),
            address: address.map(VirtualAddress),
        }
    }

    fn end_run(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.run_has_rows) {
            return Ok(());
        }
        let frame = self.current_frame();
        let frame = self.builder.frame(frame);
        let stack = self.builder.push(None, frame);
        let sample = self.builder.add_sample(stack, self.context, &self.run_sums)?;
        add_to(&mut self.part_sums, &self.run_sums)?;
        self.run_sums.fill(0);
        if self.keeps_rows {
            self.builder.add_breakdown(sample, &self.run)?;
            self.run.clear();
        }
        Ok(())
    }

    fn current_frame(&mut self) -> Frame {
        let function = self.function(self.now.object, self.now.function_file, self.now.name);
        Frame {
            file: self.now.file.unwrap_or(self.unknown),
            ..Frame::of(function)
        }
    }

    fn function(
        &mut self,
        object: Option<StringId>,
        file: Option<StringId>,
        name: Option<StringId>,
    ) -> FunctionId {
        let module = object
            .filter(|&path| path != self.unknown && path != StringId::EMPTY)
            .map(|path| {
                *self.modules.reach(path).get_or_insert_with(|| {
                    let path = self.builder.profile.strings[path].to_owned();
                    self.builder.module(&path, "")
                })
            });
        let file = file.unwrap_or(self.unknown);
        let name = name.unwrap_or(self.unknown);
        self.builder.function(Function {
            file,
            module,
            ..Function::named(name)
        })
    }
}

//! The fields of a sample, as far as the copy of the stack.

use super::attr::{Attr, has};
use super::chain::USER_MARK;
use super::fields::Fields;
use crate::format::perf::BranchRecord;

/// The bits of `read_format`.
const READ_TIMES: u64 = 0b11;
const READ_ID: u64 = 1 << 2;
const READ_GROUP: u64 = 1 << 3;
const READ_LOST: u64 = 1 << 4;

/// The bits of `branch_sample_type`.
pub const BRANCH_ANY: u64 = 1 << 3;
pub const BRANCH_CALL_STACK: u64 = 1 << 11;
const BRANCH_HW_INDEX: u64 = 1 << 17;
const BRANCH_COUNTERS: u64 = 1 << 19;

/// The bit of a branch's flags that says that it was not taken.
const BRANCH_NOT_TAKEN: u64 = 1 << 33;
/// The bit of a register block's kind that says that vector registers follow.
const ABI_SIMD: u64 = 1 << 2;

/// The fields of one sample record.
#[derive(Default)]
pub struct Sample<'a> {
    pub ip: Option<u64>,
    /// The ids of the process and of the thread.
    pub task: Option<(i32, i32)>,
    pub time: Option<u64>,
    pub period: Option<u64>,
    /// Running counts, each with its event's id.
    pub counters: Vec<(u64, u64)>,
    pub chain: &'a [u8],
    raw: &'a [u8],
    /// Whether the sample stands for time that its thread spent waiting.
    pub is_off_cpu: bool,
    branches: &'a [u8],
    /// The kind of task: 0 for a kernel thread, 1 for a 32-bit process, 2 for a 64-bit one.
    pub abi: u64,
    registers: &'a [u8],
    pub stack: &'a [u8],
}

impl<'a> Sample<'a> {
    #[inline]
    pub fn parse(attr: &Attr, mut fields: Fields<'a>) -> Option<Self> {
        let mut sample = Self::default();
        fields.u64_if(attr.has(has::IDENTIFIER))?;
        sample.ip = fields.u64_if(attr.has(has::IP))?;
        if attr.has(has::TID) {
            sample.task = Some((fields.id()?, fields.id()?));
        }
        sample.time = fields.u64_if(attr.has(has::TIME))?;
        for unused in [has::ADDR, has::ID, has::STREAM_ID, has::CPU] {
            fields.u64_if(attr.has(unused))?;
        }
        sample.period = fields.u64_if(attr.has(has::PERIOD))?.or(attr.fixed_period());
        if attr.has(has::READ) {
            sample.read_counters(attr.read_format, &mut fields)?;
        }
        if let Some(depth) = fields.u64_if(attr.has(has::CALLCHAIN))? {
            sample.chain = fields.bytes(depth.checked_mul(8)?)?;
        }
        if attr.has(has::RAW) {
            let size = fields.u32()?;
            sample.raw = fields.bytes(size.into())?;
        }
        if let Some(count) = fields.u64_if(attr.has(has::BRANCH_STACK))? {
            fields.u64_if(attr.branch_sample_type & BRANCH_HW_INDEX != 0)?;
            sample.branches = fields.bytes(count.checked_mul(24)?)?;
            fields.bytes(if attr.branch_sample_type & BRANCH_COUNTERS != 0 {
                count * 8
            } else {
                0
            })?;
        }
        if let Some(abi @ 1..) = fields.u64_if(attr.has(has::REGS_USER))? {
            sample.abi = abi & !ABI_SIMD;
            sample.registers = fields.bytes(u64::from(attr.user_registers.count_ones()) * 8)?;
            if abi & ABI_SIMD != 0 {
                skip_vector_registers(&mut fields)?;
            }
        }
        if let Some(size @ 1..) = fields.u64_if(attr.has(has::STACK_USER))? {
            let copy = fields.bytes(size)?;
            let valid = fields.u64()?;
            sample.stack = &copy[..valid.min(size) as usize];
        }
        Some(sample)
    }

    /// Takes the thread, the period and the call chain from the raw data, where `--off-cpu` has had them since
    /// Linux 6.15. Changes nothing and gives `None` if the raw data has another layout.
    pub fn read_off_cpu(&mut self) -> Option<()> {
        let mut raw = Fields(self.raw);
        let task = (raw.id()?, raw.id()?);
        let nanoseconds = raw.u64()?;
        let depth = raw.u64()?;
        let chain = raw.bytes(depth.checked_mul(8)?)?;
        let _cgroup = raw.u64()?;
        if Fields(chain).u64().is_some_and(|first| first != USER_MARK) {
            return None;
        }
        self.task = Some(task);
        self.period = Some(nanoseconds);
        self.chain = chain;
        self.ip = None;
        Some(())
    }

    /// The value in the program of the register that the kernel calls `number`, if it was recorded.
    pub fn register(&self, attr: &Attr, number: u32) -> Option<u64> {
        let mask = attr.user_registers;
        let index = (mask & ((1 << number) - 1)).count_ones() as usize;
        let value = Fields(self.registers).words().nth(index);
        value.filter(|_| mask >> number & 1 != 0)
    }

    fn read_counters(&mut self, format: u64, fields: &mut Fields) -> Option<()> {
        let is_group = format & READ_GROUP != 0;
        let times = u64::from((format & READ_TIMES).count_ones()) * 8;
        let members = fields.u64_if(is_group)?.unwrap_or(1);
        fields.bytes(if is_group { times } else { 0 })?;
        for _ in 0..members {
            let value = fields.u64()?;
            fields.bytes(if is_group { 0 } else { times })?;
            self.counters
                .extend(fields.u64_if(format & READ_ID != 0)?.map(|id| (id, value)));
            fields.u64_if(format & READ_LOST != 0)?;
        }
        Some(())
    }

    /// The sample's branches, newest first, without the slots that the processor has not filled yet.
    pub fn branches(&self) -> impl Iterator<Item = BranchRecord> + use<'a> {
        let records = self.branches.chunks_exact(24).filter_map(|entry| {
            let mut entry = Fields(entry);
            let from = entry.u64()?;
            let to = entry.u64()?;
            let flags = entry.u64()?;
            Some(BranchRecord {
                from,
                to,
                mispredicted: flags & 1 != 0,
                is_taken: flags & BRANCH_NOT_TAKEN == 0,
                cycles: (flags >> 4 & 0xffff) as u32,
            })
        });
        records.take_while(|record| (record.from, record.to) != (0, 0))
    }
}

/// Passes over the vector and predicate registers, which follow the number and the size in words of each kind.
fn skip_vector_registers(fields: &mut Fields) -> Option<()> {
    let vectors = fields.u64()?.checked_mul(fields.u64()?)?;
    let predicates = fields.u64()?.checked_mul(fields.u64()?)?;
    fields.bytes(vectors.checked_add(predicates)?.checked_mul(8)?)?;
    Some(())
}

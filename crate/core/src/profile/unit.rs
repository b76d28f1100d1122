//! Units of one kind, which convert into one another. The names are those that pprof knows.

/// What a unit measures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    /// Time, whose finest unit is the nanosecond.
    Time,
    /// Memory, whose finest unit is the byte.
    Memory,
}

/// A unit that converts into others. Of two in one dimension, the larger is a multiple of the smaller.
#[derive(Clone, Copy)]
pub struct UnitSize {
    /// What the unit measures.
    pub dimension: Dimension,
    /// How many of its dimension's finest unit it is.
    pub size: i64,
}

const SECOND: i64 = 1_000_000_000;

impl UnitSize {
    /// The unit that is called `name`, in the singular or the plural and in any case.
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let singular = name.strip_suffix('s').filter(|_| name.chars().count() > 2);
        let (dimension, size) = match singular.unwrap_or(&name) {
            "nanosecond" | "ns" => (Dimension::Time, 1),
            "microsecond" | "us" | "µs" | "μs" => (Dimension::Time, 1_000),
            "millisecond" | "ms" => (Dimension::Time, 1_000_000),
            "second" | "sec" | "s" => (Dimension::Time, SECOND),
            "hour" | "hr" => (Dimension::Time, 3_600 * SECOND),
            "byte" | "b" => (Dimension::Memory, 1),
            "kilobyte" | "kbyte" | "kb" => (Dimension::Memory, 1 << 10),
            "megabyte" | "mbyte" | "mb" => (Dimension::Memory, 1 << 20),
            "gigabyte" | "gbyte" | "gb" => (Dimension::Memory, 1 << 30),
            "terabyte" | "tbyte" | "tb" => (Dimension::Memory, 1 << 40),
            "petabyte" | "pbyte" | "pb" => (Dimension::Memory, 1 << 50),
            _ => return None,
        };
        Some(Self { dimension, size })
    }

    /// The sizes of the units `one` and `other`, if they measure the same.
    pub fn of_both(one: &str, other: &str) -> Option<(i64, i64)> {
        let one = Self::of(one)?;
        let other = Self::of(other)?;
        (one.dimension == other.dimension).then_some((one.size, other.size))
    }
}

//! The values of a chunk's events and constants. Each is decoded only when it is asked for.

use std::borrow::Cow;
use std::cell::Cell;

use hashbrown::HashMap;

use super::bytes::{Bytes, Text, damaged};
use super::chunk::{Chunk, next_event};
use super::metadata::{Field, Layout, TypeId, Types};
use crate::base::limits::{self, JFR_SHARING};
use crate::base::problem::Result;
use crate::base::tuning::same_bytes;

/// The types whose constants lead to names. Other pools are passed over.
const NEEDED_POOLS: [&str; 7] = [
    "java.lang.String",
    "java.lang.Class",
    "java.lang.Thread",
    "jdk.types.Symbol",
    "jdk.types.Method",
    "jdk.types.StackTrace",
    FRAME_TYPE,
];
const FRAME_TYPE: &str = "jdk.types.FrameType";

/// A type, and a key in its pool.
pub type Key = (TypeId, u64);

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// The value of a field that its type does not have.
    Absent,
    Number(u64),
    /// The constant with this key in the pool of a type. An unknown key stands for null.
    Key(TypeId, u64),
    /// A string, or a value that has fields.
    Written(TypeId, Bytes<'a>),
    /// A count, and then so many values of this field.
    List(&'a Field, Bytes<'a>),
}

impl Value<'_> {
    /// The number that this is, or else 0.
    #[inline]
    pub fn number(self) -> u64 {
        match self {
            Self::Number(number) => number,
            _ => 0,
        }
    }

    /// What tells this constant from all others, if it is one.
    #[inline]
    pub fn key(self) -> Option<Key> {
        match self {
            Self::Key(of, key) => Some((of, key)),
            _ => None,
        }
    }
}

/// A chunk's pools of constants, by which its values are decoded.
pub struct Values<'a> {
    types: &'a Types,
    constants: HashMap<Key, Bytes<'a>>,
    /// The descriptions of the kinds of frame.
    pub frame_types: Vec<Value<'a>>,
    /// How many more bytes of constants may be read. Many short references to a long one would take any time.
    allowance: &'a Cell<u64>,
}

impl<'a> Values<'a> {
    /// Finds the constants of `chunk`, and raises the `allowance` by their size.
    pub fn of(chunk: &'a Chunk, allowance: &'a Cell<u64>) -> Result<Self> {
        let size = (chunk.checkpoints.len() + chunk.events.len()) as u64;
        allowance.set(allowance.get().saturating_add(size * JFR_SHARING));
        let mut values = Self {
            types: &chunk.types,
            constants: HashMap::new(),
            frame_types: Vec::new(),
            allowance,
        };
        let mut checkpoints = Bytes(&chunk.checkpoints);
        while let Some((_, mut bytes)) = next_event(&mut checkpoints)? {
            // The start, the duration, the distance to the checkpoint before, and the flags.
            bytes.skip_numbers(3)?;
            bytes.byte()?;
            for _ in 0..bytes.count()? {
                values.read_pool(&mut bytes)?;
            }
        }
        Ok(values)
    }

    fn read_pool(&mut self, bytes: &mut Bytes<'a>) -> Result<()> {
        let of = self.types.numbered(bytes.number()?);
        let count = bytes.count()?;
        if count == 0 {
            return Ok(());
        }
        let of = of.ok_or_else(|| damaged("a pool of constants has no known type"))?;
        let name = &*self.types.all[of].name;
        let is_needed = NEEDED_POOLS.contains(&name);
        for _ in 0..count {
            let key = bytes.number()?;
            let constant = passed(bytes, |bytes| self.types.skip(of, bytes, 0))?;
            if is_needed {
                // Of two constants with one key, the JDK's own reader takes the first.
                self.constants.entry((of, key)).or_insert(constant);
            }
            if name == FRAME_TYPE {
                self.frame_types.push(Value::Key(of, key));
            }
        }
        Ok(())
    }

    /// The type and the bytes of `value`, unless it is null or has none.
    #[inline]
    fn written(&self, value: Value<'a>) -> Result<Option<(TypeId, Bytes<'a>)>> {
        match value {
            Value::Written(of, bytes) => Ok(Some((of, bytes))),
            Value::Key(of, key) => {
                let Some(&bytes) = self.constants.get(&(of, key)) else {
                    return Ok(None);
                };
                let left = self.allowance.get().checked_sub(bytes.0.len() as u64);
                let what = "the sharing of constants";
                self.allowance
                    .set(left.ok_or_else(|| limits::exceeded(what, JFR_SHARING, "times their size"))?);
                Ok(Some((of, bytes)))
            }
            _ => Ok(None),
        }
    }

    /// The fields of `value` that have these `names`. Those of null are absent.
    #[inline]
    pub fn fields<const N: usize>(&self, value: Value<'a>, names: [&str; N]) -> Result<[Value<'a>; N]> {
        let mut found = [Value::Absent; N];
        self.find_fields(value, &names, &mut found)?;
        Ok(found)
    }

    fn find_fields(&self, value: Value<'a>, names: &[&str], found: &mut [Value<'a>]) -> Result<()> {
        let Some((of, mut bytes)) = self.written(value)? else {
            return Ok(());
        };
        for field in &self.types.all[of].fields {
            let value = if field.is_list {
                Value::List(
                    field,
                    passed(&mut bytes, |bytes| self.types.skip_field(field, bytes, 0))?,
                )
            } else {
                self.next_of(field, &mut bytes)?
            };
            if let Some(place) = names
                .iter()
                .position(|&name| same_bytes(name.as_bytes(), field.name.as_bytes()))
            {
                found[place] = value;
            }
        }
        Ok(())
    }

    /// Reads one value of `field`.
    #[inline]
    fn next_of(&self, field: &Field, bytes: &mut Bytes<'a>) -> Result<Value<'a>> {
        Ok(match self.types.all[field.of].layout {
            _ if field.is_key => Value::Key(field.of, bytes.number()?),
            Layout::Number => Value::Number(bytes.number()?),
            Layout::Byte => Value::Number(bytes.byte()?.into()),
            _ => Value::Written(
                field.of,
                passed(bytes, |bytes| self.types.skip(field.of, bytes, 0))?,
            ),
        })
    }

    /// The items of `list`; none if it is no list.
    pub fn items(&self, list: Value<'a>) -> Result<Vec<Value<'a>>> {
        let Value::List(field, mut bytes) = list else {
            return Ok(Vec::new());
        };
        let count = bytes.count()?;
        limits::check_depth(count)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(self.next_of(field, &mut bytes)?);
        }
        Ok(items)
    }

    /// The text of a string, or of a value that only wraps one, as a symbol does. Null is empty.
    pub fn text(&self, mut value: Value<'a>) -> Result<Cow<'a, str>> {
        for _ in 0..limits::JFR_NESTING {
            let Some((of, mut bytes)) = self.written(value)? else {
                break;
            };
            let of_value = &self.types.all[of];
            value = match (of_value.layout, &of_value.fields[..]) {
                (Layout::Text, _) => match bytes.text()? {
                    Text::Here(text) => return Ok(text),
                    Text::Pooled(key) => Value::Key(of, key),
                },
                (Layout::Fields, [only]) if !only.is_list => self.next_of(only, &mut bytes)?,
                _ => break,
            };
        }
        Ok("".into())
    }
}

/// The bytes that `skip` passes over.
#[inline]
fn passed<'a>(bytes: &mut Bytes<'a>, skip: impl FnOnce(&mut Bytes<'a>) -> Result<()>) -> Result<Bytes<'a>> {
    let start = bytes.0;
    skip(bytes)?;
    Ok(Bytes(&start[..start.len() - bytes.0.len()]))
}

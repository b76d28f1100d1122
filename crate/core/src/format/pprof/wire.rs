//! Protobuf's fields, one at a time and without copying.

use prost::Message;

/// The value of one field, by its wire type.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
    /// A wire type that no field of pprof's has.
    Other,
}

/// Why a field could not be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The field needs at least this many more bytes.
    Short(u64),
    Malformed,
}

#[inline(always)]
pub fn varint(bytes: &mut &[u8]) -> Result<u64, Fault> {
    let mut number = 0;
    for (index, &byte) in bytes.iter().take(10).enumerate() {
        number |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            *bytes = &bytes[index + 1..];
            return Ok(number);
        }
    }
    Err(if bytes.len() < 10 {
        Fault::Short(1)
    } else {
        Fault::Malformed
    })
}

/// Takes the next field off `bytes`, with its number. A group counts as one field.
#[inline]
pub fn next_field<'a>(bytes: &mut &'a [u8]) -> Result<Option<(u64, Value<'a>)>, Fault> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let mut open_groups = 0usize;
    loop {
        let key = varint(bytes)?;
        let value = match (key >> 3, key & 7) {
            (0, _) => return Err(Fault::Malformed),
            (_, 0) => Value::Number(varint(bytes)?),
            (_, 2) => Value::Bytes(varint(bytes).and_then(|length| take(bytes, length))?),
            (_, 1) => take(bytes, 8).map(|_| Value::Other)?,
            (_, 5) => take(bytes, 4).map(|_| Value::Other)?,
            (_, 3) => {
                open_groups += 1;
                Value::Other
            }
            (_, 4) if open_groups > 0 => {
                open_groups -= 1;
                Value::Other
            }
            _ => return Err(Fault::Malformed),
        };
        if open_groups == 0 {
            return Ok(Some((key >> 3, value)));
        }
    }
}

/// Calls `each` with the numbers of a repeated field, packed or not.
#[inline]
pub fn for_each_number(value: Value, mut each: impl FnMut(u64)) -> Result<(), Fault> {
    match value {
        Value::Number(number) => each(number),
        Value::Bytes(mut packed) => {
            while !packed.is_empty() {
                each(varint(&mut packed)?);
            }
        }
        Value::Other => return Err(Fault::Malformed),
    }
    Ok(())
}

#[inline]
fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Result<&'a [u8], Fault> {
    let split = usize::try_from(length)
        .ok()
        .and_then(|length| bytes.split_at_checked(length));
    let (taken, rest) = split.ok_or_else(|| Fault::Short(length - bytes.len() as u64))?;
    *bytes = rest;
    Ok(taken)
}

pub fn put_number(bytes: &mut Vec<u8>, field: u64, number: u64) {
    put_varint(bytes, field << 3);
    put_varint(bytes, number);
}

pub fn put_bytes(bytes: &mut Vec<u8>, field: u64, content: &[u8]) {
    put_varint(bytes, field << 3 | 2);
    put_varint(bytes, content.len() as u64);
    bytes.extend_from_slice(content);
}

/// Appends a field that holds `message`.
pub fn put_message(bytes: &mut Vec<u8>, field: u64, message: &impl Message) {
    put_varint(bytes, field << 3 | 2);
    message
        .encode_length_delimited(bytes)
        .expect("a vector grows to hold any message");
}

#[inline]
fn put_varint(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

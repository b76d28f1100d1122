//! Chunks that tests build, with the few types that lead from an event to a name.

/// Each type with its fields, as `NAME:TYPE`. A `*` marks a key, and `[]` a list. Ids count from 2.
const TYPES: &[(&str, &str)] = &[
    ("long", ""),
    ("boolean", ""),
    ("java.lang.String", ""),
    ("jdk.types.Symbol", "string:java.lang.String"),
    ("java.lang.Class", "name:*jdk.types.Symbol"),
    (
        "java.lang.Thread",
        "osName:java.lang.String osThreadId:long javaName:java.lang.String javaThreadId:long",
    ),
    ("jdk.types.Method", "name:*jdk.types.Symbol type:*java.lang.Class"),
    ("jdk.types.StackFrame", "method:*jdk.types.Method lineNumber:long"),
    (
        "jdk.types.StackTrace",
        "truncated:boolean frames:[]jdk.types.StackFrame",
    ),
    (
        "jdk.ExecutionSample",
        "startTime:long sampledThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace",
    ),
    (
        "jdk.NativeMethodSample",
        "startTime:long stackTrace:*jdk.types.StackTrace",
    ),
    (
        "jdk.CPUTimeSample",
        "startTime:long stackTrace:*jdk.types.StackTrace samplingPeriod:long",
    ),
    (
        "jdk.ThreadPark",
        "startTime:long stackTrace:*jdk.types.StackTrace duration:long",
    ),
    (
        "jdk.ObjectAllocationSample",
        "startTime:long stackTrace:*jdk.types.StackTrace weight:long",
    ),
    (
        "jdk.ObjectAllocationInNewTLAB",
        "startTime:long stackTrace:*jdk.types.StackTrace tlabSize:long",
    ),
    (
        "jdk.ActiveSetting",
        "id:long name:java.lang.String value:java.lang.String",
    ),
    ("jdk.DataLoss", "amount:long"),
    ("app.Other", "note:java.lang.String"),
    ("app.Endless", "inner:app.Endless"),
];

/// The ticks of a built chunk's clock are milliseconds.
const TICKS_A_SECOND: u64 = 1000;

pub fn type_id(name: &str) -> u64 {
    2 + TYPES.iter().position(|&(known, _)| known == name).unwrap() as u64
}

pub fn numbers(numbers: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &(mut number) in numbers {
        let mut length = 1;
        while number >= 0x80 && length < 9 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
            length += 1;
        }
        bytes.push(number as u8);
    }
    bytes
}

pub fn utf8(text: &str) -> Vec<u8> {
    [numbers(&[3, text.len() as u64]), text.into()].concat()
}

/// An event whose size is padded to four bytes, as writers do.
fn sized(type_id: u64, fields: &[u8]) -> Vec<u8> {
    let body = [&numbers(&[type_id]), fields].concat();
    let size = 4 + body.len();
    let mut padded = [0, 7, 14, 21].map(|shift| (size >> shift) as u8 | 0x80);
    padded[3] &= 0x7f;
    [&padded, &body[..]].concat()
}

pub fn event(name: &str, fields: &[u8]) -> Vec<u8> {
    sized(type_id(name), fields)
}

/// A checkpoint with one constant of the type called `name`.
pub fn constant(name: &str, key: u64, value: &[u8]) -> Vec<u8> {
    sized(
        1,
        &[&numbers(&[0, 0, 0, 0, 1, type_id(name), 1, key]), value].concat(),
    )
}

fn metadata() -> Vec<u8> {
    let mut strings = Vec::new();
    let mut tree = Vec::new();
    let mut element = |tag: &str, attributes: &[(&str, &str)], children: usize| {
        let mut index = |text: &str| {
            strings.push(utf8(text));
            strings.len() as u64 - 1
        };
        tree.extend([index(tag), attributes.len() as u64]);
        tree.extend(
            attributes
                .iter()
                .flat_map(|&(key, value)| [index(key), index(value)]),
        );
        tree.push(children as u64);
    };
    element("root", &[], 1);
    element("metadata", &[], TYPES.len());
    for &(name, fields) in TYPES {
        let fields: Vec<_> = fields
            .split(' ')
            .filter_map(|field| field.split_once(':'))
            .collect();
        element(
            "class",
            &[("name", name), ("id", &type_id(name).to_string())],
            fields.len(),
        );
        for (name, of) in fields {
            let class = type_id(of.trim_start_matches(['*', '[', ']'])).to_string();
            let mut attributes = vec![("name", name), ("class", &class)];
            attributes.extend(of.starts_with('*').then_some(("constantPool", "true")));
            attributes.extend(of.starts_with('[').then_some(("dimension", "1")));
            element("field", &attributes, 0);
        }
    }
    let start = numbers(&[0, 0, 1, strings.len() as u64]);
    sized(0, &[start, strings.concat(), numbers(&tree)].concat())
}

/// A chunk of `events`, with its metadata last.
pub fn chunk(events: &[Vec<u8>]) -> Vec<u8> {
    let events = events.concat();
    let metadata = metadata();
    let offset = 68 + events.len() as u64;
    let size = offset + metadata.len() as u64;
    let words = [size, 68, offset, 1 << 60, 0, 0, TICKS_A_SECOND].map(u64::to_be_bytes);
    [
        b"FLR\0\0\x02\0\x01",
        &words.concat()[..],
        &[0, 0, 0, 1],
        &events,
        &metadata,
    ]
    .concat()
}

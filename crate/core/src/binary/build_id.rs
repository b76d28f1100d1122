//! Build ids as text. All are lower-case hex: a GNU build id, a Mach-O UUID, or a PDB's GUID and age.

/// Breakpad's id of a library has the 32 digits of a GUID, and then an age.
const GUID_DIGITS: usize = 32;

/// `bytes` in lower-case hex.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The digits of `id` in the order of a GUID, whose first three fields are little-endian.
pub fn as_guid(id: &str) -> String {
    const BYTES: [usize; 16] = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15];
    BYTES
        .map(|byte| id.get(2 * byte..2 * byte + 2).unwrap_or("00"))
        .concat()
}

/// The build id of a PE file and of its PDB.
pub fn windows_id(guid: &str, age: u32) -> String {
    format!("{guid}{age:08x}")
}

/// The build id of a library that the Firefox Profiler's formats describe. It is empty if they know none.
pub fn library_id(debug_name: &str, breakpad_id: &str, code_id: &str) -> String {
    let breakpad_id = breakpad_id.to_ascii_lowercase();
    let (guid, age) = breakpad_id.split_at_checked(GUID_DIGITS).unwrap_or_default();
    let age = u32::from_str_radix(age, 16).unwrap_or(0);
    // On Windows the code id is a date and a size, which no debug file has.
    let is_windows = age > 0 || debug_name.to_ascii_lowercase().ends_with(".pdb");
    match guid.bytes().all(|digit| digit == b'0') {
        true if is_windows || code_id.len() < GUID_DIGITS => String::new(),
        false if is_windows => windows_id(guid, age),
        false if code_id.is_empty() => breakpad_id,
        _ => code_id.to_ascii_lowercase(),
    }
}

/// Whether `id` is Breakpad's. For an ELF file with no build id, that is a checksum of some of its code.
pub fn is_breakpad_id(id: &str) -> bool {
    id.len() == GUID_DIGITS + 1
}

/// Whether `recorded`, an id in a profile, stands for the build id `own`.
///
/// perf pads a short id with zeros, as Breakpad does a UUID. Of a GNU build id, Breakpad makes a GUID.
pub fn is_same_id(recorded: &str, own: &str) -> bool {
    let is_padded = recorded
        .strip_prefix(own)
        .is_some_and(|rest| rest.bytes().all(|digit| digit == b'0'));
    !own.is_empty() && (is_padded || (is_breakpad_id(recorded) && recorded.starts_with(&as_guid(own))))
}

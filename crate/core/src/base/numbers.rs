//! Whole numbers as people read them.

/// `number` with a comma between each three digits: `1,701`.
pub fn grouped(number: u128) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `count`, then `one` or `many` as suits it: `4,003 files`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!(
        "{} {}",
        grouped(count as u128),
        if count == 1 { one } else { many }
    )
}

//! What stands before a number's digits.

/// Whether a number has a minus, and its text without its sign.
pub(super) fn split_sign(text: &str) -> (bool, &str) {
    let is_negative = text.starts_with('-');
    (is_negative, text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// What follows `0x`.
pub(super) fn strip_hex(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

//! A binary's bytes written out as text: a hexadecimal dump, or an array in source code.

/// The magic number as a word, and as bytes, in either byte order.
const MAGIC_WORDS: [u32; 2] = [0x0723_0203, 0x0302_2307];
const MAGIC_BYTES: [[u32; 4]; 2] = [[0x03, 0x02, 0x23, 0x07], [0x07, 0x23, 0x02, 0x03]];

/// The bytes of each binary that a text spells out.
pub(crate) fn binaries(text: &str) -> Vec<Vec<u8>> {
    let starts_with_magic =
        |bytes: &[u8]| MAGIC_WORDS.iter().any(|magic| bytes.starts_with(&magic.to_le_bytes()));
    if let Some(bytes) = hexadecimal(text)
        && starts_with_magic(&bytes)
    {
        return vec![bytes];
    }
    let openings = memchr::memchr2_iter(b'{', b'[', text.as_bytes());
    openings.filter_map(|opening| array(text, opening)).collect()
}

/// The bytes of a text that has only hexadecimal words or bytes. The first item tells which.
fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut item_size = None;
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        for item in code.split([' ', '\t', ',', '{', '}']).filter(|item| !item.is_empty()) {
            let prefixes = ["0x", "0X", "x", "X"];
            let digits = prefixes.iter().find_map(|it| item.strip_prefix(it)).unwrap_or(item);
            let size = *item_size.get_or_insert(if digits.len() > 2 { 4 } else { 1 });
            // Items need no separator between them.
            for chunk in digits.as_bytes().chunks(2 * size) {
                let value = u32::from_str_radix(str::from_utf8(chunk).ok()?, 16).ok()?;
                bytes.extend(&value.to_le_bytes()[..size]);
            }
        }
    }
    Some(bytes)
}

/// The bytes of the array whose bracket is at `opening`, if it holds only numbers and begins with
/// the magic number.
fn array(text: &str, opening: usize) -> Option<Vec<u8>> {
    let elements = Elements { rest: &text[opening + 1..] };
    let first: Vec<u32> = elements.clone().take(4).map_while(number).collect();
    let size = if MAGIC_WORDS.contains(first.first()?) {
        4
    } else if MAGIC_BYTES.iter().any(|magic| first == magic) {
        1
    } else {
        return None;
    };
    if is_in_comment_or_string(&text[..opening]) {
        return None;
    }
    let mut bytes = Vec::new();
    for element in elements {
        let value = number(element)?;
        if size == 1 {
            bytes.push(u8::try_from(value).ok()?);
        } else {
            bytes.extend(value.to_le_bytes());
        }
    }
    Some(bytes)
}

/// Whether a text ends within a comment of C or of SPIR-V assembly, or within a string.
fn is_in_comment_or_string(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_in_line_comment = line.contains("//") || line.trim_start().starts_with(';');
    let is_in_block_comment = before.rfind("/*") > before.rfind("*/");
    let quotes = before.matches('"').count() - before.matches("\\\"").count();
    is_in_line_comment || is_in_block_comment || quotes % 2 == 1
}

/// The text of each element of an array, up to its closing bracket.
#[derive(Clone)]
struct Elements<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Elements<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        loop {
            self.rest = self.rest.trim_start_matches(is_separator);
            if self.rest.starts_with("//") {
                let (_comment, after) = self.rest.split_once('\n')?;
                self.rest = after;
            } else if self.rest.starts_with("/*") {
                let (_comment, after) = self.rest.split_once("*/")?;
                self.rest = after;
            } else {
                break;
            }
        }
        if self.rest.is_empty() || self.rest.starts_with(['}', ']']) {
            return None;
        }
        // No number is longer, and the limit keeps the search for an array linear.
        const LONGEST_ELEMENT: usize = 32;
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'');
        let length = self.rest.bytes().take(LONGEST_ELEMENT).take_while(is_part).count();
        let (element, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(element)
    }
}

/// An integer literal of C or Rust, in decimal or hexadecimal.
fn number(literal: &str) -> Option<u32> {
    let without_suffix = literal.split(['u', 'U', 'l', 'L']).next()?;
    let digits = without_suffix.replace(['_', '\''], "");
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}

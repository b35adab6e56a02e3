//! The escapes of C strings, read and written.

/// The letter after a backslash, and the character that they stand for.
const NAMED: &[(char, char)] = &[
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('"', '"'),
    ('\\', '\\'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('f', '\x0c'),
    ('v', '\x0b'),
];

/// Some bytes of a literal that stand for other text.
pub(crate) struct Escape {
    pub length: usize,
    pub text: String,
}

/// The value of at most `most` digits at the start of `text`, and how many there are.
fn digits(text: &str, radix: u32, most: usize) -> Option<(u32, usize)> {
    let count = text.chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let value = u32::from_str_radix(&text[..count], radix).ok()?;
    Some((value, count))
}

/// The byte of an octal or hexadecimal escape at the start of `text`, and the escape's length.
fn byte(text: &str) -> Option<(u8, usize)> {
    let rest = text.strip_prefix('\\')?;
    if let Some(hexadecimal) = rest.strip_prefix('x') {
        let (value, count) = digits(hexadecimal, 16, 8)?;
        return Some((value as u8, count + 2));
    }
    let (value, count) = digits(rest, 8, 3)?;
    Some((value as u8, count + 1))
}

/// One character that is written as the escapes of its UTF-8 bytes.
fn encoded_character(text: &str) -> Option<Escape> {
    let (first, mut length) = byte(text)?;
    let mut bytes = vec![first];
    while bytes.len() < first.leading_ones() as usize {
        let Some((next, next_length)) = byte(&text[length..]) else { break };
        bytes.push(next);
        length += next_length;
    }
    Some(Escape { length, text: String::from_utf8_lossy(&bytes).into_owned() })
}

fn universal_character(text: &str) -> Option<Escape> {
    let most = match text.get(..2)? {
        "\\u" => 4,
        "\\U" => 8,
        _ => return None,
    };
    let (value, count) = digits(&text[2..], 16, most)?;
    let character = char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER);
    Some(Escape { length: count + 2, text: character.to_string() })
}

/// Reads the escape at the start of `text`, which is a backslash. An unknown one stands for its
/// letter.
pub(crate) fn read(text: &str) -> Escape {
    if let Some(escape) = encoded_character(text).or_else(|| universal_character(text)) {
        return escape;
    }
    let rest = &text[1..];
    if rest.starts_with("\r\n") {
        return Escape { length: 3, text: String::new() };
    }
    match rest.chars().next() {
        None => Escape { length: 1, text: String::new() },
        Some('\n' | '\r') => Escape { length: 2, text: String::new() },
        Some(letter) => {
            let named = NAMED.iter().find(|(name, _)| *name == letter);
            let character = named.map_or(letter, |(_, character)| *character);
            Escape { length: 1 + letter.len_utf8(), text: character.to_string() }
        }
    }
}

/// Writes `text` as it must stand between quotes.
pub(crate) fn write(text: &str) -> String {
    let mut written = String::with_capacity(text.len());
    for character in text.chars() {
        match NAMED.iter().find(|(_, named)| *named == character) {
            Some((name, _)) => written.extend(['\\', *name]),
            None if character.is_ascii_control() => {
                written += &format!("\\{:03o}", u32::from(character));
            }
            None => written.push(character),
        }
    }
    written
}

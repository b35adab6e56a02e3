//! Text within a literal that the host program replaces: `${name}`, and the fields of a format
//! string.

/// Which placeholders the literals of a region have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Placeholders {
    /// None.
    #[default]
    None,
    /// `${name}`.
    Template,
    /// `${name}`, and conversions such as `%d`.
    Printf,
    /// `${name}`, and fields such as `{0}`.
    Braces,
}

/// What stands at some place of a literal.
pub(crate) enum Placeholder {
    /// A `${name}` of this length.
    Named(usize),
    /// A conversion, a field or a replaced word of this length.
    Field(usize),
    /// A character that is written twice, to stand for itself.
    Doubled(char),
}

/// The length up to the brace that closes a placeholder. One that goes on in another literal has
/// none.
fn braced_length(text: &str) -> usize {
    match text.find(['}', '\n', '\r', '\\']) {
        Some(end) if text[end..].starts_with('}') => end + 1,
        Some(end) => end,
        None => text.len(),
    }
}

fn conversion_length(text: &str) -> Option<usize> {
    let modifiers = text[1..].find(|c| !"-+#0123456789.*$hlLzjt".contains(c));
    let letter = 1 + modifiers.unwrap_or(text.len() - 1);
    match text[letter..].chars().next() {
        // A macro such as `PRIu32` gives the letter.
        None => Some(letter),
        Some(c) if "diuoxXfFeEgGaAcspv".contains(c) => Some(letter + 1),
        Some(_) => None,
    }
}

impl Placeholders {
    /// The characters that stand for themselves only when they are written twice.
    fn doubled(self) -> &'static [char] {
        match self {
            Placeholders::None | Placeholders::Template => &[],
            Placeholders::Printf => &['%'],
            Placeholders::Braces => &['{', '}'],
        }
    }

    /// The placeholder that `text` begins with.
    pub(crate) fn at_start_of(self, text: &str) -> Option<Placeholder> {
        if self != Placeholders::None && text.starts_with("${") {
            return Some(Placeholder::Named(braced_length(text)));
        }
        let first = text.chars().next()?;
        if !self.doubled().contains(&first) {
            return None;
        }
        match first {
            _ if text[1..].starts_with(first) => Some(Placeholder::Doubled(first)),
            '%' => conversion_length(text).map(Placeholder::Field),
            '{' => Some(Placeholder::Field(braced_length(text))),
            _ => None,
        }
    }

    /// Writes `text` so that a format string gives it back.
    pub(crate) fn protect(self, text: &str) -> String {
        let mut written = String::with_capacity(text.len());
        for character in text.chars() {
            written.push(character);
            if self.doubled().contains(&character) {
                written.push(character);
            }
        }
        written
    }
}

//! Mistakes of spelling that tend to run through a whole text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::kind::SyntaxKind;
use crate::lexer::{Token, is_id_byte, lex, mended_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mistake {
    Nul,
    Colour,
    Space,
    Quote,
    Slashes,
    Placeholder,
    Name,
    Equals,
}

impl Mistake {
    pub(super) fn message(self) -> &'static str {
        match self {
            Mistake::Nul => {
                "the text holds a NUL byte, at which spirv-as drops the rest of the module"
            }
            Mistake::Colour => "the text holds terminal colour codes",
            Mistake::Space => "this is a non-breaking or invisible space",
            Mistake::Quote => "curly quotes do not make a string",
            Mistake::Slashes => "`//` does not begin a comment",
            Mistake::Placeholder => "this is a template's placeholder",
            Mistake::Name => "the name of an id has only letters, digits and `_`",
            Mistake::Equals => "`=` needs a space on each side",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Mistake::Nul => {
                "remove it; if the file is UTF-16, save it with a byte order mark or as UTF-8"
            }
            Mistake::Colour => "remove them, or disassemble with `--no-color`",
            Mistake::Space => "use plain spaces",
            Mistake::Quote => "use plain `\"` quotes",
            Mistake::Slashes => "begin comments with `;`",
            Mistake::Placeholder => "fill in the template first",
            Mistake::Name => "use `_` for other characters",
            Mistake::Equals => "write `%name = Op…`",
        }
    }

    /// Whether the parser still understands an instruction that has it.
    pub(super) fn is_local(self) -> bool {
        matches!(self, Mistake::Name | Mistake::Equals)
    }
}

/// One place where a mistake shows.
pub(super) struct Occurrence {
    pub mistake: Mistake,
    pub range: Range<usize>,
    /// What belongs there.
    pub replacement: String,
}

impl Occurrence {
    fn new(mistake: Mistake, range: Range<usize>, replacement: &str) -> Occurrence {
        Occurrence { mistake, range, replacement: replacement.to_owned() }
    }
}

/// The occurrences of one mistake, in order: of the first that is not local, or else of the first.
pub(super) fn main_mistake(text: &str) -> Vec<Occurrence> {
    let mut found = if text.contains('\0') {
        nul_runs(text)
    } else if has_bare_colour_code(text) {
        colour_codes(text)
    } else {
        in_tokens(text)
    };
    let first = found.iter().find(|it| !it.mistake.is_local()).or(found.first());
    let Some(mistake) = first.map(|it| it.mistake) else { return found };
    found.retain(|it| it.mistake == mistake);
    if mistake == Mistake::Name {
        choose_names(text, &mut found);
    }
    found
}

/// NULs count wherever they stand.
fn nul_runs(text: &str) -> Vec<Occurrence> {
    let mut runs: Vec<Occurrence> = Vec::new();
    for at in memchr::memchr_iter(0, text.as_bytes()) {
        match runs.last_mut() {
            Some(run) if run.range.end == at => run.range.end += 1,
            _ => runs.push(Occurrence::new(Mistake::Nul, at..at + 1, "")),
        }
    }
    runs
}

const COLOUR_START: &str = "\x1b[";

/// Whether a colour code stands outside strings and comments.
fn has_bare_colour_code(text: &str) -> bool {
    let is_bare =
        |token: &Token<'_>| !matches!(token.kind, SyntaxKind::Comment | SyntaxKind::String);
    text.contains('\x1b') && lex(text).filter(is_bare).any(|it| it.text.contains(COLOUR_START))
}

fn colour_codes(text: &str) -> Vec<Occurrence> {
    let mut codes = Vec::new();
    for (start, _) in text.match_indices(COLOUR_START) {
        let parameters = &text[start + COLOUR_START.len()..];
        let rest = parameters.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        let rest = rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest);
        codes.push(Occurrence::new(Mistake::Colour, start..text.len() - rest.len(), ""));
    }
    codes
}

fn in_tokens(text: &str) -> Vec<Occurrence> {
    let mut found = Vec::new();
    let mut start = 0;
    // The lexer starts again for each token, because what follows `//` is passed over.
    while let Some(token) = lex(&text[start..]).next() {
        let mut end = start + token.text.len();
        match token.kind {
            SyntaxKind::Whitespace | SyntaxKind::Comment | SyntaxKind::String => {}
            SyntaxKind::Equals => found.extend(unspaced_equals(text, start)),
            _ => end = scan_word(text, start..end, &mut found),
        }
        start = end;
    }
    found
}

fn unspaced_equals(text: &str, at: usize) -> Option<Occurrence> {
    let is_text = |c: char| !c.is_ascii_whitespace();
    let touches_left = text[..at].ends_with(is_text);
    let touches_right = text[at + 1..].starts_with(is_text);
    let spaced = match (touches_left, touches_right) {
        (false, false) => return None,
        (true, false) => " =",
        (false, true) => "= ",
        (true, true) => " = ",
    };
    Some(Occurrence::new(Mistake::Equals, at..at + 1, spaced))
}

/// Looks through one token, and gives the offset at which to go on.
fn scan_word(text: &str, word: Range<usize>, found: &mut Vec<Occurrence>) -> usize {
    let mut is_quoted = false;
    let found_before = found.len();
    for (index, c) in text[word.clone()].char_indices() {
        let at = word.start + index;
        let rest = &text[at..];
        let here = at..at + c.len_utf8();
        match c {
            '"' => is_quoted = !is_quoted,
            '“' | '”' | '„' => found.push(Occurrence::new(Mistake::Quote, here, "\"")),
            _ if is_quoted => {}
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
                found.push(Occurrence::new(Mistake::Space, here, ""));
            }
            _ if c.is_whitespace() && !" \t\n\r".contains(c) => {
                found.push(Occurrence::new(Mistake::Space, here, " "));
            }
            '/' if rest.starts_with("//") => {
                found.push(Occurrence::new(Mistake::Slashes, at..at + 2, ";"));
                return at + rest.find(['\n', '\r']).unwrap_or(rest.len());
            }
            '$' if rest.starts_with("${") => {
                let end = text[at..word.end].find('}').map_or(word.end, |length| at + length + 1);
                found.push(Occurrence::new(Mistake::Placeholder, at..end, ""));
                return word.end;
            }
            _ => {}
        }
    }
    let name = text[word.clone()].strip_prefix('%').unwrap_or_default();
    let is_malformed = !name.bytes().all(is_id_byte) && !name.contains(['%', '"']);
    if is_malformed && found.len() == found_before {
        found.push(Occurrence::new(Mistake::Name, word.clone(), ""));
    }
    word.end
}

/// Gives each malformed id a name that no other id has.
fn choose_names(text: &str, malformed: &mut [Occurrence]) {
    let ids = lex(text).filter(|token| token.kind == SyntaxKind::Id);
    let mut taken: BTreeSet<String> = ids.map(|token| token.text.to_owned()).collect();
    let mut chosen: BTreeMap<&str, String> = BTreeMap::new();
    for (index, occurrence) in malformed.iter_mut().enumerate() {
        let old = &text[occurrence.range.clone()];
        if !chosen.contains_key(old) {
            let mut name = format!("%{}", mended_name(&old[1..]));
            while taken.contains(&name) {
                name += &format!("_{index}");
            }
            taken.insert(name.clone());
            chosen.insert(old, name);
        }
        occurrence.replacement = chosen[old].clone();
    }
}

//! Texts that are almost SPIR-V assembly, where one cause would otherwise give a screen of errors.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rowan::{TextRange, TextSize};

use crate::{Edit, SyntaxKind, Token, is_id_byte, lex};

/// One cause of many errors.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NearMiss {
    /// Where it first shows.
    pub range: TextRange,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: &'static str,
    /// The edits that mend it throughout the text, in order; empty if none can.
    pub fix: Vec<Edit>,
    /// Whether the parser sees through it, so that errors elsewhere are real.
    pub is_local: bool,
}

impl NearMiss {
    /// Whether an error at this place only echoes the cause.
    pub fn explains(&self, range: TextRange) -> bool {
        let next = self.fix.get(self.fix.partition_point(|edit| edit.range.end() <= range.start()));
        !self.is_local || next.is_some_and(|edit| edit.range.start() < range.end())
    }
}

struct Cause {
    message: &'static str,
    help: &'static str,
}

const fn cause(message: &'static str, help: &'static str) -> Cause {
    Cause { message, help }
}

const BINARY: Cause =
    cause("this is a SPIR-V binary, not assembly", "`spvasm dis` turns it into text");

/// Other formats, by how one of their first lines begins.
const FORMATS: &[(&str, Cause)] = &[
    ("\x03\x02#\x07", BINARY),
    ("\x07#\x02\x03", BINARY),
    (
        "0x07230203",
        cause(
            "this is a SPIR-V binary in hexadecimal, not assembly",
            "`spvasm dis` turns it into text",
        ),
    ),
    (
        "119734787",
        cause(
            "this is SPIRV-LLVM-Translator's own `.spt` format, not SPIR-V assembly",
            "convert it with `llvm-spirv -to-binary FILE.spt`, then `spvasm dis FILE.spv`",
        ),
    ),
    (
        "// Module Version",
        cause(
            "this is a listing from `glslang -H`, not SPIR-V assembly",
            "compile with `glslang -V -o FILE.spv`, then `spvasm dis FILE.spv`",
        ),
    ),
    (
        "#version",
        cause(
            "this is GLSL, not SPIR-V assembly",
            "compile it with `glslang -V -o FILE.spv`, then `spvasm dis FILE.spv`",
        ),
    ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slip {
    Nul,
    Colour,
    Space,
    Quote,
    Slashes,
    Placeholder,
    Name,
    Equals,
}

impl Slip {
    fn cause(self) -> Cause {
        match self {
            Slip::Nul => cause(
                "the text holds a NUL byte, at which spirv-as drops the rest of the module",
                "remove it; if the file is UTF-16, save it with a byte order mark or as UTF-8",
            ),
            Slip::Colour => cause(
                "the text holds terminal colour codes",
                "remove them, or disassemble with `--no-color`",
            ),
            Slip::Space => cause("this is a non-breaking or invisible space", "use plain spaces"),
            Slip::Quote => cause("curly quotes do not make a string", "use plain `\"` quotes"),
            Slip::Slashes => cause("`//` does not begin a comment", "begin comments with `;`"),
            Slip::Placeholder => {
                cause("this is a template's placeholder", "fill in the template first")
            }
            Slip::Name => cause(
                "the name of an id has only letters, digits and `_`",
                "use `_` for other characters",
            ),
            Slip::Equals => cause("`=` needs a space on each side", "write `%name = Op…`"),
        }
    }
}

/// Where a slip shows, and what belongs there.
type Places = Vec<(Slip, Range<usize>, String)>;

/// The likely cause of a text's errors. It reads the whole text, so ask only when there are syntax errors or a NUL.
pub fn near_miss(text: &str) -> Option<NearMiss> {
    let range = |at: &Range<usize>| {
        TextRange::new(TextSize::new(at.start as u32), TextSize::new(at.end as u32))
    };
    if let Some((at, Cause { message, help })) = other_format(text) {
        return Some(NearMiss {
            range: range(&at),
            message: (*message).into(),
            help,
            fix: Vec::new(),
            is_local: false,
        });
    }
    let mut places = control_codes(text);
    if places.is_empty() {
        places = slips(text);
    }
    let is_local = |slip| matches!(slip, Slip::Name | Slip::Equals);
    let slip = places.iter().min_by_key(|place| is_local(place.0))?.0;
    places.retain(|place| place.0 == slip);
    if slip == Slip::Name {
        rename(text, &mut places);
    }
    let Cause { message, help } = slip.cause();
    let message = match places.len() {
        1 => message.to_owned(),
        count => format!("{message} (first of {count})"),
    };
    let first = range(&places[0].1);
    let edits = places.into_iter().map(|(_, at, text)| Edit { range: range(&at), text });
    let fix = if slip == Slip::Placeholder { Vec::new() } else { edits.collect() };
    Some(NearMiss { range: first, message, help, fix, is_local: is_local(slip) })
}

fn other_format(text: &str) -> Option<(Range<usize>, &'static Cause)> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches([' ', '\t', '{']));
    lines.filter(|line| !line.is_empty()).take(4).find_map(|line| {
        let (mark, cause) = FORMATS.iter().find(|(mark, _)| line.starts_with(mark))?;
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        Some((start..start + mark.len(), cause))
    })
}

/// NULs, which count wherever they stand, or else colour codes if one stands outside strings and comments.
fn control_codes(text: &str) -> Places {
    let bytes = text.as_bytes();
    if bytes.contains(&0) {
        let starts = memchr::memchr_iter(0, bytes).filter(|&at| at == 0 || bytes[at - 1] != 0);
        let run = |at: usize| at..at + bytes[at..].iter().take_while(|&&byte| byte == 0).count();
        return starts.map(|at| (Slip::Nul, run(at), String::new())).collect();
    }
    let is_bare = |token: Token<'_>| {
        !matches!(token.kind, SyntaxKind::Comment | SyntaxKind::String)
            && token.text.contains("\x1b[")
    };
    if !bytes.contains(&0x1b) || !lex(text).any(is_bare) {
        return Vec::new();
    }
    let code = |(at, _)| {
        let end = at
            + 2
            + bytes[at + 2..]
                .iter()
                .take_while(|&&byte| matches!(byte, b'0'..=b'9' | b';'))
                .count();
        (
            Slip::Colour,
            at..end + usize::from(bytes.get(end).is_some_and(u8::is_ascii_alphabetic)),
            String::new(),
        )
    };
    text.match_indices("\x1b[").map(code).collect()
}

fn slips(text: &str) -> Places {
    let mut places = Places::new();
    let mut start = 0;
    while let Some(token) = lex(&text[start..]).next() {
        let mut end = start + token.text.len();
        let is_space = |at: usize| text.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace);
        match token.kind {
            SyntaxKind::Whitespace | SyntaxKind::Comment | SyntaxKind::String => {}
            SyntaxKind::Equals => {
                let spaces =
                    [start.wrapping_sub(1), end].map(|at| if is_space(at) { "" } else { " " });
                if spaces != ["", ""] {
                    places.push((Slip::Equals, start..end, spaces.join("=")));
                }
            }
            _ => end = scan_word(text, start..end, &mut places),
        }
        start = end;
    }
    places
}

/// Looks through one token, and gives the offset at which to go on.
fn scan_word(text: &str, word: Range<usize>, places: &mut Places) -> usize {
    let mut quoted = false;
    let known = places.len();
    for (index, c) in text[word.clone()].char_indices() {
        let at = word.start + index;
        let rest = &text[word.start + index..];
        let here = at..at + c.len_utf8();
        match c {
            '"' => quoted = !quoted,
            '“' | '”' | '„' => places.push((Slip::Quote, here, "\"".into())),
            _ if quoted => {}
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
                places.push((Slip::Space, here, String::new()))
            }
            _ if c.is_whitespace() && !" \t\n\r".contains(c) => {
                places.push((Slip::Space, here, " ".into()))
            }
            '/' if rest.starts_with("//") => {
                places.push((Slip::Slashes, at..at + 2, ";".into()));
                return at + rest.find(['\n', '\r']).unwrap_or(rest.len());
            }
            '$' if rest.starts_with("${") => {
                let end = text[at..word.end].find('}').map_or(word.end, |length| at + length + 1);
                places.push((Slip::Placeholder, at..end, String::new()));
                return word.end;
            }
            _ => {}
        }
    }
    let name = text[word.clone()].strip_prefix('%').unwrap_or_default();
    if places.len() == known && !name.bytes().all(is_id_byte) && !name.contains(['%', '"']) {
        places.push((Slip::Name, word.clone(), String::new()));
    }
    word.end
}

/// Gives each malformed id a name that no other id has.
fn rename(text: &str, places: &mut Places) {
    let ids = lex(text).filter(|token| token.kind == SyntaxKind::Id);
    let mut taken: BTreeSet<String> = ids.map(|token| token.text.to_owned()).collect();
    let mut names = BTreeMap::new();
    for (index, (_, at, new)) in places.iter_mut().enumerate() {
        let old = &text[at.clone()];
        let fresh = || {
            let mut name =
                format!("%{}", old[1..].replace(|c| !u8::try_from(c).is_ok_and(is_id_byte), "_"));
            while !taken.insert(name.clone()) {
                name += &format!("_{index}");
            }
            name
        };
        new.clone_from(names.entry(old).or_insert_with(fresh));
    }
}

#[cfg(test)]
mod tests {
    use super::near_miss;
    use crate::apply_edits;

    #[test]
    fn each_slip_is_named_and_mended() {
        let rows = [
            ("OpNop\0\0\nOpNop", "NUL", "OpNop\nOpNop"),
            ("\x1b[1;30m; c\x1b[0m\n\x1b[34m%a\x1b[0m = OpLabel", "colour", "; c\n%a = OpLabel"),
            ("OpName\u{a0}%a\u{200b} \"\u{a0}\"", "space", "OpName %a \"\u{a0}\""),
            ("OpName %a “x y” ; “c”", "curly", "OpName %a \"x y\" ; “c”"),
            ("// a \"b // c\nOpName %a \"//\"// d", "`//`", "; a \"b // c\nOpName %a \"//\"; d"),
            (
                "%a.b = OpCopyObject %a_b %a.b %c-d",
                "name of an id",
                "%a_b_0 = OpCopyObject %a_b %a_b_0 %c_d",
            ),
            (
                "%a=OpLabel %b =OpLabel %c = OpLabel",
                "`=`",
                "%a = OpLabel %b = OpLabel %c = OpLabel",
            ),
        ];
        for (text, cause, mended) in rows {
            let miss = near_miss(text).unwrap();
            assert!(miss.message.contains(cause), "{}", miss.message);
            assert_eq!(apply_edits(text, &miss.fix), mended);
        }
    }

    #[test]
    fn other_formats_are_named() {
        let rows = [
            ("119734787 65536 393230 6 0\n2 Capability Addresses", ".spt"),
            ("a.comp\n// Module Version 10000\n", "glslang -H"),
            ("\x03\x02#\x07\0\0\x01\0", "binary"),
            ("%a = OpTypeInt ${width} 0", "placeholder"),
        ];
        for (text, cause) in rows {
            let miss = near_miss(text).unwrap();
            assert!(miss.message.contains(cause) && miss.fix.is_empty(), "{miss:?}");
        }
        assert_eq!(near_miss("OpName %a \"“${x}” // \x1b[0m\" ; // a=b\nOpBogus"), None);
    }
}

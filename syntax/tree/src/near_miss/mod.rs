//! Texts that are almost SPIR-V assembly, where one cause would otherwise give a screen of errors.

mod formats;
mod mistakes;

use std::ops::Range;

use rowan::{TextRange, TextSize};

use self::formats::other_format;
use self::mistakes::{Mistake, main_mistake};
use crate::edit::Edit;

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
    /// Whether the parser still understands the text, so that errors elsewhere are real.
    pub is_local: bool,
}

impl NearMiss {
    /// Whether an error at this place is only a consequence of the cause.
    pub fn explains(&self, range: TextRange) -> bool {
        if !self.is_local {
            return true;
        }
        let next = self.fix.partition_point(|edit| edit.range.end() <= range.start());
        self.fix.get(next).is_some_and(|edit| edit.range.start() < range.end())
    }
}

/// The likely cause of a text's errors.
///
/// It reads the whole text, so ask only when there are syntax errors or a NUL.
pub fn near_miss(text: &str) -> Option<NearMiss> {
    if let Some((format, mark)) = other_format(text) {
        return Some(NearMiss {
            range: text_range(&mark),
            message: format.message.into(),
            help: format.help,
            fix: Vec::new(),
            is_local: false,
        });
    }
    let occurrences = main_mistake(text);
    let first = occurrences.first()?;
    let mistake = first.mistake;
    let range = text_range(&first.range);
    let mut message = mistake.message().to_owned();
    if occurrences.len() > 1 {
        message += &format!(" (first of {})", occurrences.len());
    }
    let mut fix = Vec::new();
    if mistake != Mistake::Placeholder {
        for occurrence in occurrences {
            fix.push(Edit { range: text_range(&occurrence.range), text: occurrence.replacement });
        }
    }
    Some(NearMiss { range, message, help: mistake.help(), fix, is_local: mistake.is_local() })
}

fn text_range(range: &Range<usize>) -> TextRange {
    TextRange::new(TextSize::new(range.start as u32), TextSize::new(range.end as u32))
}

#[cfg(test)]
mod tests {
    use super::near_miss;
    use crate::apply_edits;

    #[test]
    fn each_mistake_is_named_and_mended() {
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
            ("SPIR-V 1.3 module, <id> bound of 30\n", "RenderDoc"),
            ("%a = OpTypeInt ${width} 0", "placeholder"),
        ];
        for (text, cause) in rows {
            let miss = near_miss(text).unwrap();
            assert!(miss.message.contains(cause) && miss.fix.is_empty(), "{miss:?}");
        }
        assert_eq!(near_miss("OpName %a \"“${x}” // \x1b[0m\" ; // a=b\nOpBogus"), None);
    }
}

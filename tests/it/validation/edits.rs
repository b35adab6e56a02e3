//! Random edits of every kind, for the test that incremental results equal fresh ones.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use spvasm_tree::{SyntaxKind, lex, line_starts};

/// A replacement of part of a text.
#[derive(Debug)]
pub struct Change {
    pub range: Range<usize>,
    pub insert: String,
}

/// An edit, in terms that fit any text.
#[derive(Debug, Clone)]
pub enum Edit {
    /// Types over some bytes, anywhere.
    Type { at: Index, over: usize, text: &'static str },
    /// Types over some bytes at or just beside one of the [`LANDMARKS`].
    TypeAtLandmark { landmark: Index, shift: isize, over: usize, text: &'static str },
    /// Puts one token of the text in place of another of the same kind.
    SwapToken { replaced: Index, copied: Index },
    /// Adds one of the [`LINES`].
    AddLine { before: Index, line: &'static str },
    /// Adds one of the [`LINES`] at the start of the file.
    AddFirstLine { line: &'static str },
    /// Removes whole lines.
    RemoveLines { first: Index, count: usize },
    /// Pastes a copy of whole lines.
    CopyLines { first: Index, count: usize, before: Index },
    /// Moves a line below those that follow it.
    MoveLineDown { line: Index, by: usize },
}

/// What a keystroke or a small paste inserts.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "", "", "", "\n", "\r\n", "\r", " ", "\"", "\\", ";", "%", "=", " = ", "!", "Op", "1", "x",
    "é😀", "%uint", "%x = ",
];

/// Where a module, a function, an import or a target begins or ends.
const LANDMARKS: &[&str] =
    &["; SPIR-V", "OpFunction", "OpExtInstImport", "GLSL.std", "Version:", ";!", "RUN:", "\""];

const LINES: &[&str] = &[
    "; SPIR-V",
    "; SPIR-V\n; Version: 1.2",
    "; Version: 1.3",
    ";Version: 1.4",
    ";! target vulkan1.1",
    ";! target opencl2.0",
    ";! allow unused-id, undefined-id",
    ";! %data = fill(0, 4)",
    "; RUN: spirv-as --target-env vulkan1.0 %s",
    "OpCapability Int64",
    "OpCapability VariablePointers",
    "%glsl = OpExtInstImport \"OpenCL.std\"",
    "%glsl = OpExtInstImport \"GLSL.std.450\"",
    "%other = OpExtInstImport \"NonSemantic.Other\"",
    "%y = OpExtInst %void %other 1 %one",
    "OpEntryPoint Fragment %g0 \"second\"",
    "%s = OpString \"a\nOpNop\n\"",
    "OpName %one \"first\"",
    "OpDecorate %uint Block",
    "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup",
    "OpGroupDecorate %group %one %data",
    "%uint = OpTypeInt 32 1",
    "%private = OpVariable %ptr Private",
    "%g = OpFunction %void None %fn",
    "%again = OpFunctionCall %void %main",
    "OpFunctionEnd",
    "%l = OpLabel",
    "OpBranch %l",
    "OpSelectionMerge %l None",
    "OpKill",
];

/// Any edit. Most keep the syntax whole, so that the rules behind it go on running.
pub fn any_edit() -> impl Strategy<Value = Edit> {
    let index = any::<Index>;
    let over = || select(&[0, 0, 1, 1, 12, 400][..]);
    let count = || select(&[1, 1, 1, 2, 8, 40][..]);
    prop_oneof![
        3 => (index(), over(), select(KEYS))
            .prop_map(|(at, over, text)| Edit::Type { at, over, text }),
        2 => (index(), -2..10isize, over(), select(KEYS)).prop_map(
            |(landmark, shift, over, text)| Edit::TypeAtLandmark { landmark, shift, over, text }
        ),
        5 => (index(), index()).prop_map(|(replaced, copied)| Edit::SwapToken { replaced, copied }),
        3 => (index(), select(LINES)).prop_map(|(before, line)| Edit::AddLine { before, line }),
        1 => select(LINES).prop_map(|line| Edit::AddFirstLine { line }),
        2 => (index(), count()).prop_map(|(first, count)| Edit::RemoveLines { first, count }),
        2 => (index(), count(), index())
            .prop_map(|(first, count, before)| Edit::CopyLines { first, count, before }),
        1 => (index(), count()).prop_map(|(line, by)| Edit::MoveLineDown { line, by }),
    ]
}

impl Edit {
    /// What it changes in a text.
    pub fn in_text(&self, text: &str) -> Change {
        let starts: Vec<usize> = [0].into_iter().chain(line_starts(text)).collect();
        let start_of = |line: usize| starts.get(line).copied().unwrap_or(text.len());
        let lines = |first: Index, count: usize| {
            let first = first.index(starts.len());
            start_of(first)..start_of(first + count)
        };
        match *self {
            Edit::Type { at, over, text: insert } => {
                typed(text, at.index(text.len() + 1), over, insert)
            }
            Edit::TypeAtLandmark { landmark, shift, over, text: insert } => {
                let mut landmarks = vec![0];
                for word in LANDMARKS {
                    landmarks.extend(text.match_indices(word).map(|(at, _)| at));
                }
                typed(text, landmark.get(&landmarks).saturating_add_signed(shift), over, insert)
            }
            Edit::SwapToken { replaced, copied } => swapped(text, replaced, copied),
            Edit::AddLine { before, line } => {
                Change { range: lines(before, 0), insert: format!("{line}\n") }
            }
            Edit::AddFirstLine { line } => Change { range: 0..0, insert: format!("{line}\n") },
            Edit::RemoveLines { first, count } => {
                Change { range: lines(first, count), insert: String::new() }
            }
            Edit::CopyLines { first, count, before } => {
                Change { range: lines(before, 0), insert: text[lines(first, count)].to_owned() }
            }
            Edit::MoveLineDown { line, by } => {
                let moved = lines(line, 1);
                let range = lines(line, 1 + by);
                let insert = format!("{}{}", &text[moved.end..range.end], &text[moved]);
                Change { range, insert }
            }
        }
    }
}

fn typed(text: &str, at: usize, over: usize, insert: &str) -> Change {
    let start = text.floor_char_boundary(at);
    let end = text.floor_char_boundary(start + over);
    Change { range: start..end, insert: insert.to_owned() }
}

fn swapped(text: &str, replaced: Index, copied: Index) -> Change {
    let mut tokens: Vec<_> = lex(text).collect();
    tokens.retain(|token| !token.kind.is_trivia() && token.kind != SyntaxKind::Equals);
    if tokens.is_empty() {
        return Change { range: 0..0, insert: "OpNop\n".to_owned() };
    }
    let replaced = *replaced.get(&tokens);
    tokens.retain(|token| token.kind == replaced.kind);
    Change { range: replaced.range().into(), insert: copied.get(&tokens).text.to_owned() }
}

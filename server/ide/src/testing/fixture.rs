//! Documents for tests. `$0` marks the cursor, and a second `$0` the end of a selection.

use std::ops::Deref;

use spvasm_semantics::{Document, Settings, Snapshot, TextRange, TextSize};

use crate::support::walk::line_at;

const MARK: &str = "$0";

/// So few instructions make a chunk that a small test crosses their borders.
const CHUNK_SIZE: usize = 4;

/// A document with a cursor. It reads as its [`Snapshot`].
pub struct Fixture {
    pub document: Document,
    /// The cursor, or the start of the text.
    pub offset: TextSize,
    /// The selection: empty with one `$0`, and all the text with none.
    pub selection: TextRange,
}

impl Deref for Fixture {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.document
    }
}

impl Fixture {
    /// Loads a text as it stands, but for its marks.
    pub fn new(marked: &str) -> Fixture {
        let text = marked.replace(MARK, "");
        let selection = match marked.split(MARK).collect::<Vec<_>>()[..] {
            [before, _] => TextRange::empty(TextSize::of(before)),
            [before, selected, _] => TextRange::at(TextSize::of(before), TextSize::of(selected)),
            _ => TextRange::up_to(TextSize::of(&text)),
        };
        let document = Document::observed(&text, Settings::default(), CHUNK_SIZE, |_| ());
        Fixture { document, offset: selection.start(), selection }
    }

    /// A valid compute module around some declarations and the body of `%main`.
    pub fn compute(declarations: &str, body: &str) -> Fixture {
        Fixture::new(&format!(
            "OpCapability Shader\n\
             OpMemoryModel Logical GLSL450\n\
             OpEntryPoint GLCompute %main \"main\"\n\
             OpExecutionMode %main LocalSize 1 1 1\n\
             %void = OpTypeVoid\n\
             %fn = OpTypeFunction %void\n\
             %bool = OpTypeBool\n\
             %uint = OpTypeInt 32 0\n\
             %int = OpTypeInt 32 1\n\
             %float = OpTypeFloat 32\n\
             %vec4 = OpTypeVector %float 4\n\
             %true = OpConstantTrue %bool\n\
             %zero = OpConstant %uint 0\n\
             %one = OpConstant %uint 1\n\
             %half = OpConstant %float 0.5\n\
             {declarations}\n\
             %main = OpFunction %void None %fn\n\
             %entry = OpLabel\n\
             {body}\n\
             OpReturn\n\
             OpFunctionEnd\n"
        ))
    }

    /// The lines of each range, trimmed, with the range in `«` and `»`.
    pub fn show(&self, ranges: impl IntoIterator<Item = TextRange>) -> Vec<String> {
        let mut shown = Vec::new();
        for range in ranges {
            let before = TextRange::new(line_at(self, range.start()).start(), range.start());
            let after = TextRange::new(range.end(), line_at(self, range.end()).end());
            let line =
                format!("{}«{}»{}", self.slice(before), self.slice(range), self.slice(after));
            shown.push(line.trim().to_owned());
        }
        shown
    }
}

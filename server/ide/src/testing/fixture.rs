//! Documents for tests. `$0` marks the cursor, and a second `$0` the end of a selection.

use std::ops::Deref;

use spvasm_semantics::{Document, Encoding, Settings, Snapshot, TextRange, TextSize};

/// A document with a cursor. It reads as its [`Snapshot`].
pub struct Fixture {
    /// The document, in chunks of four instructions, so that a small test crosses their borders.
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
        let text = marked.replace("$0", "");
        let marks = marked
            .match_indices("$0")
            .enumerate()
            .map(|(count, (at, _))| TextSize::new((at - 2 * count) as u32));
        let selection = marks.map(TextRange::empty).reduce(TextRange::cover);
        let selection = selection.unwrap_or(TextRange::up_to(TextSize::of(&text)));
        let document = Document::observed(&text, Settings::default(), 4, |_| ());
        Fixture { document, offset: selection.start(), selection }
    }

    /// A valid compute module around some declarations and the body of `%main`. It declares `%void`, `%fn`, `%bool`,
    /// `%uint`, `%int`, `%float`, `%vec4`, `%true`, `%zero` and `%one` (`%uint`), and `%half` (`%float`).
    pub fn compute(declarations: &str, body: &str) -> Fixture {
        Fixture::new(&format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n\
             OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n\
             %bool = OpTypeBool\n%uint = OpTypeInt 32 0\n%int = OpTypeInt 32 1\n%float = OpTypeFloat 32\n\
             %vec4 = OpTypeVector %float 4\n%true = OpConstantTrue %bool\n%zero = OpConstant %uint 0\n\
             %one = OpConstant %uint 1\n%half = OpConstant %float 0.5\n{declarations}\n\
             %main = OpFunction %void None %fn\n%entry = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n"
        ))
    }

    /// The line on which each range starts, trimmed, with the range in `«` and `»`.
    pub fn show(&self, ranges: impl IntoIterator<Item = TextRange>) -> Vec<String> {
        let show = |range: TextRange| {
            let [first, last] = [range.start(), range.end()]
                .map(|at| self.line_range(self.position(at, Encoding::Utf8).line));
            let [before, after] = [(first.start(), range.start()), (range.end(), last.end())]
                .map(|(start, end)| self.slice(TextRange::new(start, end)));
            format!("{}«{}»{}", before.trim_start(), self.slice(range), after.trim_end())
        };
        ranges.into_iter().map(show).collect()
    }
}

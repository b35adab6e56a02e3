//! The `OpLine` and `DebugLine` instructions themselves, whose line numbers are links.

use spvasm_semantics::debug_info::SourcePosition;
use spvasm_semantics::{Inst, Module, Place, Snapshot, TextRange, TextSize};

use super::origin::embedded_range;
use crate::support::walk;

/// The position in a source file that an instruction states.
#[derive(Clone, Copy)]
pub struct SourceLine<'a> {
    /// The file's name, as the compiler wrote it.
    pub file: &'a str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, or 0 if unknown.
    pub column: u32,
    module: Module<'a>,
    /// The operand that gives the line.
    line_operand: Place,
}

impl<'a> SourceLine<'a> {
    /// The position that an instruction states, if it is `OpLine` or `DebugLine`.
    pub fn of(module: Module<'a>, inst: &'a Inst) -> Option<SourceLine<'a>> {
        let SourcePosition { file, line, column } = SourcePosition::stated_by(module, inst)?;
        Some(SourceLine { file, line, column, module, line_operand: inst.arg(1)?.into() })
    }

    /// The position that the instruction at an offset states.
    pub fn at(snapshot: &'a Snapshot, offset: TextSize) -> Option<SourceLine<'a>> {
        let hit = snapshot.hit(offset)?;
        SourceLine::of(hit.module, hit.inst)
    }

    /// The line's text and where it begins in this file, if the module embeds its source.
    pub fn embedded(self) -> Option<(String, TextSize)> {
        let source = self.module.embedded_source(self.file)?;
        let range = embedded_range(self.module.db(), source.line(self.line)?);
        Some((source.line_text(self.line)?.trim().to_owned(), range.start()))
    }
}

/// The line numbers of the first `limit` instructions whose file passes `is_there`.
pub fn links(
    snapshot: &Snapshot,
    limit: usize,
    mut is_there: impl FnMut(&str) -> bool,
) -> Vec<(TextRange, SourceLine<'_>)> {
    let mut found = Vec::new();
    for module in snapshot.modules().filter(|module| module.may_have_source()) {
        let lines = walk::code(module).filter_map(|inst| SourceLine::of(module, inst));
        let room = limit - found.len();
        found.extend(lines.filter(|line| is_there(line.file)).take(room));
    }
    let ranges = walk::ranges(snapshot, found.iter().map(|line| line.line_operand));
    ranges.into_iter().zip(found).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn check(text: &str, line: &str, start: &str) {
        let fixture = Fixture::new(text);
        let found = SourceLine::at(&fixture, fixture.offset).unwrap();
        let (text, offset) = found.embedded().unwrap();
        assert_eq!(found.file, "a.comp");
        assert_eq!(text.as_str(), line);
        assert!(fixture.text()[offset.into()..].starts_with(start));
        assert_eq!(links(&fixture, 10, |file| file == "a.comp").len(), 1);
    }

    #[test]
    fn a_line_is_found_after_a_preamble_and_across_strings() {
        let source = "%f = OpString \"a.comp\"\n\
            OpSource GLSL 450 %f \"// made by\n\
            #line 1\n\
            one\n  say(\\\"t\"\n\
            OpSourceContinued \"wo\\\");\n\
            three\"\n";
        check(&format!("{source}OpLine %f $02 0"), "say(\"two\");", "  say");
        check(&format!("{source}OpLine %f $03 0"), "three", "three");
    }

    #[test]
    fn debug_lines_name_their_source_by_ids() {
        let text = "%di = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"
            %f = OpString \"a.comp\"
            %a = OpString \"one\n\" %b = OpString \"two\" %u = OpTypeInt 32 0 %2 = OpConstant %u 2
            %s = OpExtInst %void %di DebugSource %f %a
            %c = OpExtInst %void %di DebugSourceContinued %b
            %l = OpExtInst %void %di Debug$0Line %s %2 %2 %2 %2";
        check(text, "two", "two");
    }
}

//! The line of the source that an instruction was compiled from, and the way back.

use std::fmt;
use std::path::{Path, PathBuf};

use spvasm_grammar::Op;
use spvasm_semantics::debug_info::{DebugInfo, EmbeddedLine, SourcePosition};
use spvasm_semantics::{Encoding, Inst, Module, Snapshot, TextRange, TextSize};

use super::source_files::SourceFiles;
use crate::diagnostics::Diagnostic;
use crate::support::describe::clipped;
use crate::support::walk;

/// The most characters of a source line, and of a file's name.
const LONGEST_TEXT: usize = 300;

/// The most instructions that are listed for one source line.
const MOST_INSTRUCTIONS: usize = 1_000;

/// Where in the source an instruction comes from. Its texts hold no control characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// The file's name, as the compiler wrote it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, or 0 if it is unknown.
    pub column: u32,
    /// The line's text without its indent: what the module embeds, or else what the file holds.
    pub text: Option<String>,
    /// The file, if it exists and may be shown.
    pub path: Option<PathBuf>,
    embedded: Option<EmbeddedLine>,
}

impl Origin {
    /// The origin of an instruction, if its module states one.
    pub fn of(module: Module<'_>, inst: &Inst, files: &SourceFiles) -> Option<Origin> {
        if !module.may_have_source() {
            return None;
        }
        Some(Origin::of_position(module, module.source_position(inst)?, files))
    }

    /// The origin of the instruction that holds an offset, such as the start of a finding.
    pub fn at(snapshot: &Snapshot, offset: TextSize, files: &SourceFiles) -> Option<Origin> {
        let module = snapshot.piece_at(offset).module();
        // This comes first, so that a module without sources is not parsed again.
        if !module.may_have_source() {
            return None;
        }
        let position = module.source_position(snapshot.hit(offset)?.inst)?;
        Some(Origin::of_position(module, position, files))
    }

    /// The origin of the instruction that a diagnostic is about.
    pub fn of_diagnostic(
        snapshot: &Snapshot,
        diagnostic: &Diagnostic,
        files: &SourceFiles,
    ) -> Option<Origin> {
        let Some(place) = diagnostic.place else {
            return Origin::at(snapshot, diagnostic.range.start(), files);
        };
        Origin::of(snapshot.piece_of(place.key).module(), snapshot.inst(place.key)?, files)
    }

    /// What is known of a position that a module states.
    pub fn of_position(
        module: Module<'_>,
        position: SourcePosition<'_>,
        files: &SourceFiles,
    ) -> Origin {
        let SourcePosition { file, line, column } = position;
        let source = module.embedded_source(file);
        let mut origin = Origin {
            file: clipped(file, LONGEST_TEXT),
            line,
            column,
            text: source.and_then(|source| source.line_text(line)).and_then(printable),
            path: None,
            embedded: source.and_then(|source| source.line(line)).cloned(),
        };
        origin.look_in(files);
        origin
    }

    /// Finds its file among `files`, and reads the line there unless the module embeds it.
    pub fn look_in(&mut self, files: &SourceFiles) {
        self.path = files.find(&self.file);
        if self.embedded.is_none() {
            self.text = files.line(&self.file, self.line).as_deref().and_then(printable);
        }
    }

    /// The line within the module's own text, if that embeds it.
    pub fn embedded_range(&self, snapshot: &Snapshot) -> Option<TextRange> {
        Some(embedded_range(snapshot, self.embedded.as_ref()?))
    }
}

/// `a.comp:12:5: text`, without the column or the text where that is unknown.
impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)?;
        if self.column > 0 {
            write!(out, ":{}", self.column)?;
        }
        match &self.text {
            Some(text) => write!(out, ": {text}"),
            None => Ok(()),
        }
    }
}

/// A line without its indent and its control characters, unless it is blank.
fn printable(line: &str) -> Option<String> {
    let head = &line[..line.floor_char_boundary(16 * LONGEST_TEXT)];
    let text = clipped(&head.trim().replace('\t', " "), LONGEST_TEXT);
    if text.is_empty() { None } else { Some(text) }
}

/// The part of the module's text that holds a source line, as far as one string holds it.
pub(super) fn embedded_range(snapshot: &Snapshot, line: &EmbeddedLine) -> TextRange {
    let token = snapshot.range(line.string);
    let quote = TextSize::of('"').min(token.len());
    let start = token.start() + quote;
    let inside = TextRange::new(start, start.max(token.end() - quote));
    let first_line = snapshot.position(token.start(), Encoding::Utf8).line;
    let own_line = snapshot.line_range(first_line + line.breaks_before);
    own_line.intersect(inside).unwrap_or(inside)
}

/// The instructions that were compiled from a line of a file that the user has opened.
///
/// A line without code, such as a comment, stands for the next line that has some.
pub fn instructions_from_file(
    snapshot: &Snapshot,
    files: &SourceFiles,
    opened: &Path,
    line: u32,
) -> Vec<TextRange> {
    let mut ranges = Vec::new();
    for module in snapshot.modules() {
        let info = DebugInfo::new(module);
        for file in info.files() {
            if files.means(file, opened) {
                ranges.extend(instructions_from_line(snapshot, &info, file, line));
            }
        }
    }
    ranges
}

/// The instructions that were compiled from the line of embedded source at an offset.
pub fn instructions_from_embedded(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let Some(hit) = snapshot.hit(offset) else { return Vec::new() };
    if !matches!(hit.inst.op(), Op::Source | Op::SourceContinued | Op::String) {
        return Vec::new();
    }
    let line_of = |offset| snapshot.position(offset, Encoding::Utf8).line;
    let breaks_before = line_of(offset) - line_of(hit.range.start());
    for source in hit.module.embedded_sources() {
        let mut lines = source.lines();
        let found =
            lines.find(|line| line.string == hit.place && line.breaks_before == breaks_before);
        if let Some(line) = found {
            let info = DebugInfo::new(hit.module);
            return instructions_from_line(snapshot, &info, &source.file, line.number);
        }
    }
    Vec::new()
}

/// The first instruction of each stretch of code from a line.
fn instructions_from_line(
    snapshot: &Snapshot,
    info: &DebugInfo<'_>,
    file: &str,
    line: u32,
) -> Vec<TextRange> {
    let Some(line) = info.next_line_with_code(file, line) else { return Vec::new() };
    let starts = info.line_starts(file, line).into_iter().take(MOST_INSTRUCTIONS);
    walk::ranges(snapshot, starts.map(Inst::whole_place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const SOURCE: &str = "%f = OpString \"a.comp\"\nOpSource GLSL 450 %f \"// made by\n#line 1\n\
                          one\n// why\n\tsay(\\\"\x1b\\\");\"\n";
    const CODE: &str = "%main = OpFunction %void None %fn\n%entry = OpLabel\nOpLine %f 1 0\nOpNop\n\
                        OpLine %f 3 2\n%x = OpUndef %t\nOpReturn\nOpFunctionEnd\n";

    #[test]
    fn an_instruction_leads_to_its_embedded_line() {
        let fixture = Fixture::new(&format!("{SOURCE}{}", CODE.replace("OpUndef", "Op$0Undef")));
        let origin = Origin::at(&fixture, fixture.offset, &SourceFiles::none()).unwrap();
        assert_eq!(origin.to_string(), "a.comp:3:2: say(\"\\u{1b}\");");
        assert_eq!(fixture.slice(origin.embedded_range(&fixture).unwrap()), "\tsay(\\\"\x1b\\\");");
        assert_eq!(Origin::at(&fixture, 0.into(), &SourceFiles::none()), None);
    }

    #[test]
    fn an_embedded_line_leads_to_its_instructions() {
        let rows = [("one", "«OpNop»"), ("why", "«%x = OpUndef %t»"), ("made", "")];
        for (word, instructions) in rows {
            let source = SOURCE.replace(word, &format!("$0{word}"));
            let fixture = Fixture::new(&format!("{source}{CODE}"));
            let found = instructions_from_embedded(&fixture, fixture.offset);
            assert_eq!(fixture.show(found).concat(), instructions, "{word}");
        }
    }

    #[test]
    fn a_file_gives_the_text_that_is_not_embedded_and_leads_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.comp");
        std::fs::write(&path, "first\nsecond\n  third\n").unwrap();
        let files = SourceFiles::for_editor(Some(&folder.path().join("a.spvasm")), &[]);
        let code = CODE.replace("OpUndef", "Op$0Undef");
        let fixture = Fixture::new(&format!("%f = OpString \"a.comp\"\n{code}"));
        let origin = Origin::at(&fixture, fixture.offset, &files).unwrap();
        assert_eq!(origin.text.unwrap(), "third");
        assert_eq!(origin.path.unwrap(), path);
        assert_eq!(fixture.show(instructions_from_file(&fixture, &files, &path, 1)), ["«OpNop»"]);
        assert_eq!(instructions_from_file(&fixture, &files, &path.with_extension("frag"), 1), []);
    }
}

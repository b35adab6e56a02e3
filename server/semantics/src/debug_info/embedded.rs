//! The text of the source files that a module embeds.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;

use super::operands::{debug_name, string_arg, string_at};
use crate::db::{Db, ModuleId};
use crate::inst::{Arg, Inst, Place};
use crate::module::Module;
use crate::section::Section;

/// What the LLVM translator writes in place of a file's text, before a checksum.
const CHECKSUM_PREFIX: &str = "//__CSK_";

/// A source file's text, joined from the strings that hold it.
#[derive(Debug, PartialEq, Eq)]
pub struct EmbeddedSource {
    /// The file's name, as the compiler wrote it.
    pub file: String,
    text: String,
    /// In the order of the text.
    lines: Vec<EmbeddedLine>,
    /// The index in `lines` of the last line with each number.
    by_number: FxHashMap<u32, usize>,
}

/// One line of an [`EmbeddedSource`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EmbeddedLine {
    /// Its number, as `OpLine` and `DebugLine` count: `#line` directives are followed.
    pub number: u32,
    /// The string operand in which it starts.
    pub string: Place,
    /// How many line breaks of that string come before it.
    pub breaks_before: u32,
    /// Its bytes in the text, without its line break.
    range: Range<usize>,
}

/// A `#line` directive.
struct LineDirective<'a> {
    /// The number of the next line.
    number: u32,
    /// The file that the next lines are from.
    file: Option<&'a str>,
}

impl LineDirective<'_> {
    fn parse(line: &str) -> Option<LineDirective<'_>> {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        let arguments = directive.strip_prefix("line")?;
        let number = arguments.split_whitespace().next()?.parse().ok()?;
        Some(LineDirective { number, file: arguments.split('"').nth(1) })
    }
}

/// The lines of a text without their breaks, which are those of the assembly: LF, CR LF or CR.
fn line_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let length = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]);
        let end = length.map_or(text.len(), |length| start + length);
        ranges.push(start..end);
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    ranges
}

impl EmbeddedSource {
    fn join(file: &str, strings: &[Arg<'_>]) -> Option<EmbeddedSource> {
        let mut text = String::new();
        let mut string_starts = Vec::new();
        for string in strings {
            string_starts.push(text.len());
            text += string.string()?;
        }
        if text.is_empty() || text.starts_with(CHECKSUM_PREFIX) {
            return None;
        }

        let ranges = line_ranges(&text);
        let mut lines = Vec::new();
        let mut by_number = FxHashMap::default();
        let mut number = 1u32;
        let mut is_own_file = true;
        for (index, range) in ranges.iter().enumerate() {
            let part = string_starts.partition_point(|&start| start <= range.start) - 1;
            let first_in_part = ranges.partition_point(|line| line.end < string_starts[part]);
            if is_own_file {
                // A compiler puts lines of its own first, and then `#line 1`, so the last one
                // counts.
                by_number.insert(number, lines.len());
                lines.push(EmbeddedLine {
                    number,
                    string: strings[part].into(),
                    breaks_before: (index - first_in_part) as u32,
                    range: range.clone(),
                });
            }
            number = number.saturating_add(1);
            if let Some(directive) = LineDirective::parse(&text[range.clone()]) {
                number = directive.number;
                if let Some(named) = directive.file {
                    is_own_file = named.replace("\\\\", "\\") == file;
                }
            }
        }
        Some(EmbeddedSource { file: file.to_owned(), text, lines, by_number })
    }

    /// The line with a number.
    pub fn line(&self, number: u32) -> Option<&EmbeddedLine> {
        self.lines.get(*self.by_number.get(&number)?)
    }

    /// The text of the line with a number, without its line break.
    pub fn line_text(&self, number: u32) -> Option<&str> {
        Some(&self.text[self.line(number)?.range.clone()])
    }

    /// The lines that positions can name, in the order of the text.
    pub fn lines(&self) -> impl Iterator<Item = &EmbeddedLine> {
        self.lines.iter().filter(|&line| self.line(line.number) == Some(line))
    }

    /// The file as an editor should show it: each line stands at its number.
    ///
    /// It leaves out what the compiler put first. It is `None` if a `#line` skips very far ahead.
    pub fn numbered_text(&self) -> Option<String> {
        const MOST_SKIPPED_LINES: usize = 100_000;
        let last = *self.by_number.keys().max()?;
        if last as usize > self.lines.len() + MOST_SKIPPED_LINES {
            return None;
        }
        let mut text = String::new();
        for number in 1..=last {
            text += self.line_text(number).unwrap_or_default();
            text.push('\n');
        }
        Some(text)
    }
}

/// The strings of one file, as far as they have been read.
struct Strings<'a> {
    file: &'a str,
    parts: Vec<Arg<'a>>,
}

/// The file and the first string of an `OpSource` or a `DebugSource` that has a text.
fn first_string<'a>(module: Module<'a>, inst: &'a Inst) -> Option<Strings<'a>> {
    if inst.op() == Op::Source {
        return Some(Strings { file: string_at(module, inst, 2)?, parts: vec![inst.arg(3)?] });
    }
    if debug_name(module, inst) == Some("DebugSource") {
        let text = string_arg(module, inst, 1)?;
        return Some(Strings { file: string_at(module, inst, 0)?, parts: vec![text] });
    }
    None
}

/// The string of an `OpSourceContinued` or a `DebugSourceContinued`.
fn further_string<'a>(module: Module<'a>, inst: &'a Inst) -> Option<Arg<'a>> {
    if inst.op() == Op::SourceContinued {
        return inst.arg(0);
    }
    if debug_name(module, inst) == Some("DebugSourceContinued") {
        return string_arg(module, inst, 0);
    }
    None
}

/// It reads no function, so an edit to one does not make it run again.
#[salsa::tracked(returns(deref))]
fn embedded_sources(db: &dyn Db, module: ModuleId) -> Vec<EmbeddedSource> {
    let module = Module::new(db, module);
    let imports_debug_set = module.all(Op::ExtInstImport).iter().any(|import| {
        let name = import.arg(0).and_then(Arg::string);
        name.is_some_and(|name| name.contains("DebugInfo"))
    });
    let mut files = Vec::<Strings<'_>>::new();
    let mut may_continue = false;
    for inst in module.code().filter(|inst| inst.row().is_some()) {
        // `OpSource` has a section of its own, but `DebugSource` stands among the declarations.
        let is_past_sources = Section::of(inst) > Section::Sources;
        if inst.op() == Op::Function || (is_past_sources && !imports_debug_set) {
            break;
        }
        if let Some(strings) = first_string(module, inst) {
            files.push(strings);
            may_continue = true;
        } else if may_continue
            && let Some(string) = further_string(module, inst)
            && let Some(last) = files.last_mut()
        {
            last.parts.push(string);
        } else if inst.op() == Op::Source || debug_name(module, inst) == Some("DebugSource") {
            may_continue = false;
        }
    }
    files.iter().filter_map(|found| EmbeddedSource::join(found.file, &found.parts)).collect()
}

impl<'a> Module<'a> {
    /// The source files whose text it embeds.
    pub fn embedded_sources(self) -> &'a [EmbeddedSource] {
        embedded_sources(self.db(), self.id())
    }

    /// The text of the source file with a name, if it embeds that.
    pub fn embedded_source(self, file: &str) -> Option<&'a EmbeddedSource> {
        self.embedded_sources().iter().find(|source| source.file == file)
    }
}

//! From `OpLine` and `DebugLine` to the source that the module was compiled from.

use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Inst, Module, Place, Snapshot, TextRange, TextSize};

use crate::support::walk;

/// A position in a source file.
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
    line_arg: Arg<'a>,
    /// The `OpString` or `DebugSource` that the instruction names.
    source: &'a Inst,
}

fn is_debug(module: Module<'_>, inst: &Inst, name: &str) -> bool {
    inst.is_extended() && inst.name() == name && module.is_debug_info(inst)
}

/// The string operand of the `OpString` that an operand names.
fn string<'a>(module: Module<'a>, arg: Arg<'_>) -> Option<Arg<'a>> {
    module.def_of(arg).filter(|def| def.op() == Op::String)?.arg(0)
}

impl<'a> SourceLine<'a> {
    /// The position that an instruction states, if it is `OpLine` or `DebugLine`.
    pub fn of(module: Module<'a>, inst: &'a Inst) -> Option<SourceLine<'a>> {
        let (name, line_arg, column) = match inst.op() {
            Op::Line => (inst.arg(0)?, inst.arg(1)?, inst.arg(2)),
            _ if is_debug(module, inst, "DebugLine") => {
                (module.def_of(inst.arg(0)?)?.arg(0)?, inst.arg(1)?, inst.arg(3))
            }
            _ => return None,
        };
        let number = |arg: Arg<'_>| module.number(arg)?.try_into().ok();
        let file = string(module, name)?.string()?;
        let source = module.def_of(inst.arg(0)?)?;
        Some(SourceLine {
            file,
            line: number(line_arg)?,
            column: column.and_then(number).unwrap_or(0),
            module,
            line_arg,
            source,
        })
    }

    /// The position that the instruction at an offset states.
    pub fn at(snapshot: &'a Snapshot, offset: TextSize) -> Option<SourceLine<'a>> {
        snapshot.hit(offset).and_then(|hit| SourceLine::of(hit.module, hit.inst))
    }

    /// The string operands that hold the file's text.
    fn parts(self) -> Option<Vec<Arg<'a>>> {
        let module = self.module;
        let after = |inst: &Inst| module.below(inst.key());
        if self.source.op() == Op::String {
            let holds = |it: &&Inst| {
                it.arg(2).and_then(Arg::id) == self.source.result() && it.arg(3).is_some()
            };
            let first = module.all(Op::Source).iter().find(holds)?;
            let rest =
                after(first).map_while(|it| it.arg(0).filter(|_| it.op() == Op::SourceContinued));
            return Some(first.arg(3).into_iter().chain(rest).collect());
        }
        let rest = after(self.source)
            .map_while(|it| it.arg(0).filter(|_| is_debug(module, it, "DebugSourceContinued")));
        [self.source.arg(1)?].into_iter().chain(rest).map(|arg| string(module, arg)).collect()
    }

    /// The line's text and where it begins in this file, if the module embeds its source.
    pub fn embedded(self) -> Option<(String, TextSize)> {
        let db = self.module.db();
        let inside = |arg: Arg<'_>| {
            let token = db.range(arg);
            let quote = TextSize::of('"');
            arg.string()
                .filter(|_| token.len() >= quote + quote)
                .map(|_| TextRange::new(token.start() + quote, token.end() - quote))
        };
        let parts: Vec<TextRange> = self.parts()?.into_iter().map(inside).collect::<Option<_>>()?;
        let written: String = parts.iter().map(|&part| db.slice(part)).collect();
        // Compilers put lines of their own before the source, and then `#line 1`. So the last line with the number counts.
        let mut number = 1u32;
        let mut start = 0;
        let mut found = None;
        for line in written.split_inclusive('\n') {
            if number == self.line {
                found = Some((line, start));
            }
            let directive = line
                .trim_start()
                .strip_prefix("#line")
                .and_then(|it| it.split_whitespace().next()?.parse().ok());
            (number, start) =
                (directive.unwrap_or(number.saturating_add(1)), start + line.len() as u32);
        }
        let (line, mut skipped) = found?;
        let start = parts.iter().find_map(|part| match skipped.checked_sub(part.len().into()) {
            Some(rest) => (skipped = rest, None).1,
            None => Some(part.start() + TextSize::new(skipped)),
        });
        Some((spvasm_tree::literal::unquote(line).trim().to_owned(), start?))
    }
}

/// The line numbers of the first `limit` instructions whose file passes `is_there`, with their positions.
pub fn links(
    snapshot: &Snapshot,
    limit: usize,
    mut is_there: impl FnMut(&str) -> bool,
) -> Vec<(TextRange, SourceLine<'_>)> {
    let all = snapshot
        .modules()
        .flat_map(|module| walk::code(module).filter_map(move |inst| SourceLine::of(module, inst)));
    let found: Vec<_> = all.filter(|found| is_there(found.file)).take(limit).collect();
    walk::ranges(snapshot, found.iter().map(|found| Place::from(found.line_arg)))
        .into_iter()
        .zip(found)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    fn check(text: &str, line: &str, start: &str) {
        let fixture = Fixture::new(text);
        let found = SourceLine::at(&fixture, fixture.offset).unwrap();
        let (text, offset) = found.embedded().unwrap();
        assert_eq!((found.file, text.as_str()), ("a.comp", line));
        assert!(fixture.text()[offset.into()..].starts_with(start));
        assert_eq!(links(&fixture, 10, |file| file == "a.comp").len(), 1);
    }

    #[test]
    fn a_line_is_found_after_a_preamble_and_across_strings() {
        let source = "%f = OpString \"a.comp\"\nOpSource GLSL 450 %f \"// made by\n#line 1\none\n  say(\\\"t\"\n\
                      OpSourceContinued \"wo\\\");\nthree\"\n";
        check(&format!("{source}OpLine %f $02 0"), "say(\"two\");", "  say");
        check(&format!("{source}OpLine %f $03 0"), "three", "three");
    }

    #[test]
    fn debug_lines_name_their_source_by_ids() {
        let text = "%di = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\" %f = OpString \"a.comp\"
            %a = OpString \"one\n\" %b = OpString \"two\" %u = OpTypeInt 32 0 %2 = OpConstant %u 2
            %s = OpExtInst %void %di DebugSource %f %a %c = OpExtInst %void %di DebugSourceContinued %b
            %l = OpExtInst %void %di Debug$0Line %s %2 %2 %2 %2";
        check(text, "two", "two");
    }
}

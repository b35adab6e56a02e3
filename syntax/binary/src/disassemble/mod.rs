//! Words to text, the same as `spirv-dis` writes.

mod blocks;
mod generators;
mod line;
mod names;

use rustc_hash::FxHashMap;
use spvasm_grammar::{Grammar, Kind, Op, Version};
use spvasm_tree::{CommentColumn, OPCODE_COLUMN};

use crate::{Decoded, Decoder, Flaw, HEADER_WORDS};
use line::{BLUE, GREY, Line, RESET};
use names::Names;

/// Nesting shows up to this depth, so that the text stays in proportion to the module.
const DEEPEST: usize = 512;

/// How to disassemble. The default is what `spirv-dis` does without flags.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// The instructions that are known.
    pub grammar: &'static Grammar,
    /// Begin with the header, as comments.
    pub header: bool,
    /// Line up the opcodes.
    pub indent: bool,
    /// Name ids after their debug names and types, not by number.
    pub friendly_names: bool,
    /// Indent blocks by their depth in the structured control flow.
    pub nested_indent: bool,
    /// Put blocks in the order of the structured control flow.
    pub reorder_blocks: bool,
    /// Give each instruction's byte offset in a comment.
    pub offsets: bool,
    /// Head the sections, and show decorations beside their targets.
    pub comments: bool,
    /// Use terminal colours.
    pub color: bool,
    /// Write an unknown instruction as `OpUnknown` and bare numbers, even where some of its operands are known.
    pub unknown_as_numbers: bool,
}

impl Default for Style {
    fn default() -> Self {
        Style {
            grammar: Grammar::standard(),
            header: true,
            indent: true,
            friendly_names: true,
            nested_indent: false,
            reorder_blocks: false,
            offsets: false,
            comments: false,
            color: false,
            unknown_as_numbers: false,
        }
    }
}

/// An instruction that does not fit the grammar. The text shows its words after `!` or `OpUnknown`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// What is wrong.
    pub flaw: Flaw,
    /// The index of its first word.
    pub word: usize,
    /// Its line in the text, as a range of bytes.
    pub range: std::ops::Range<usize>,
}

/// A module as text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Disassembly {
    /// The text. It is UTF-8 if the module's strings are.
    pub bytes: Vec<u8>,
    /// The instructions that could not be understood.
    pub problems: Vec<Problem>,
}

impl Disassembly {
    /// The text, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// Shows all that it can of a module's words, such as [`read_words`](crate::read_words) gives.
pub fn disassemble(words: &[u32], style: &Style) -> Disassembly {
    let names =
        if style.friendly_names { Names::of(style.grammar, words) } else { Names::default() };
    let bytes = Vec::with_capacity(words.len() * 12);
    let mut printer = Printer {
        out: Line { grammar: style.grammar, names: &names, colored: style.color, bytes, hidden: 0 },
        style,
        problems: Vec::new(),
        column: CommentColumn::default(),
        headings: Vec::new(),
        decorations: FxHashMap::default(),
    };
    if let Some(&[_, version, generator, bound, schema]) =
        words.get(..HEADER_WORDS).filter(|_| style.header)
    {
        let version = Version::from_word(version);
        let generator = generators::describe(generator);
        printer.out.text(&format!(
            "; SPIR-V\n; Version: {version}\n; Generator: {generator}\n; Bound: {bound}\n; Schema: {schema}\n"
        ));
    }
    let mut decoder = Decoder::new(style.grammar, words);
    let mut body = Vec::new();
    while let Some(instruction) = decoder.advance() {
        let op = instruction.op();
        if (style.nested_indent || style.reorder_blocks)
            && (op == Op::Label || !body.is_empty() && op != Op::FunctionEnd)
        {
            body.push(instruction.clone());
        } else {
            printer.body(&mut body);
            printer.instruction(instruction, 0);
        }
    }
    printer.body(&mut body);
    Disassembly { bytes: printer.out.bytes, problems: printer.problems }
}

struct Printer<'a> {
    out: Line<'a>,
    style: &'a Style,
    problems: Vec<Problem>,
    column: CommentColumn,
    /// The headings so far, each of which stands once.
    headings: Vec<&'static str>,
    /// The comment that each decorated id is due.
    decorations: FxHashMap<u32, Vec<u8>>,
}

impl Printer<'_> {
    fn margin(&self) -> usize {
        if self.style.indent { OPCODE_COLUMN } else { 0 }
    }

    /// Prints and forgets the blocks of a function.
    fn body(&mut self, body: &mut Vec<Decoded<'_>>) {
        if body.is_empty() {
            return;
        }
        let blocks: Vec<_> = body.chunk_by(|_, next| next.op() != Op::Label).collect();
        let (mut order, depths) = blocks::arrange(&blocks);
        if !self.style.reorder_blocks {
            order.sort_unstable();
        }
        for block in order {
            for instruction in blocks[block] {
                let depth = depths[block].min(DEEPEST) + usize::from(instruction.op() != Op::Label);
                self.instruction(instruction, if self.style.nested_indent { 2 * depth } else { 0 });
            }
        }
        body.clear();
    }

    fn heading(&mut self, instruction: &Decoded<'_>) {
        let Some(row) = instruction.instruction else { return };
        let title = match (row.op(), row.class) {
            (Op::Function, _) => {
                self.out.text(if self.style.nested_indent { "\n" } else { "" });
                &format!("Function {}", self.out.names.spell(instruction.result().unwrap_or(0)))
            }
            (Op::DecorationGroup | Op::TypeBufferSurfaceINTEL, _) => return,
            (_, class) => {
                let title = match class {
                    "Annotation" => "Annotations",
                    "Debug" => "Debug Information",
                    _ if row.name.starts_with("OpType") && row.has_result() => {
                        "Types, variables and constants"
                    }
                    _ => return,
                };
                if self.headings.contains(&title) {
                    return;
                }
                self.headings.push(title);
                title
            }
        };
        self.out.text(&format!("\n{:1$}; {title}\n", "", self.margin()));
    }

    fn instruction(&mut self, instruction: &Decoded<'_>, nesting: usize) {
        if self.style.comments {
            self.heading(instruction);
        }
        if self.style.nested_indent && instruction.op() == Op::Label {
            self.out.text("\n");
        }
        let start = self.out.bytes.len();
        self.out.hidden = 0;
        let is_bare =
            self.style.unknown_as_numbers && instruction.flaw.is_some_and(Flaw::is_unknown);
        match (instruction.flaw, instruction.instruction) {
            _ if is_bare => self.bare(instruction),
            (None | Some(Flaw::Value(..) | Flaw::Set | Flaw::Type), Some(row)) => {
                self.named(instruction, row.name, nesting)
            }
            _ => self.spelt_out(instruction),
        }
        if let Some(flaw) = instruction.flaw.filter(|_| !is_bare) {
            let indent = self.out.bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
            self.problems.push(Problem {
                flaw,
                word: instruction.offset,
                range: start + indent..self.out.bytes.len(),
            });
        }
        if (self.style.offsets || self.style.comments) && !is_bare {
            self.comment(instruction, start);
        }
        self.out.text("\n");
    }

    fn named(&mut self, instruction: &Decoded<'_>, name: &str, nesting: usize) {
        let margin = self.margin();
        let out = &mut self.out;
        if let Some(id) = instruction.result() {
            let length =
                out.names.get(id).map_or(id.checked_ilog10().unwrap_or(0) as usize + 1, str::len);
            out.color(BLUE);
            out.spaces(margin.saturating_sub(length + "% = ".len()));
            out.id(id);
            out.color(RESET);
            out.text(" = ");
        } else {
            out.spaces(margin);
        }
        out.spaces(nesting);
        out.text(name);
        for operand in instruction.operands.iter().filter(|operand| operand.kind != Kind::IdResult)
        {
            out.text(" ");
            out.operand(instruction, operand);
        }
        self.undecoded(instruction);
    }

    /// The words from the flaw on.
    fn undecoded(&mut self, instruction: &Decoded<'_>) {
        let done =
            instruction.operands.last().map_or(1, |last| usize::from(last.at) + last.words.len());
        if done < instruction.words.len() {
            self.out.text(" ");
            self.out.raw(&instruction.words[done..]);
        }
    }

    /// An instruction whose opcode or length is wrong, with its first word spelt out.
    fn spelt_out(&mut self, instruction: &Decoded<'_>) {
        let head = instruction.words[0];
        self.out.spaces(self.margin());
        self.out.text(&match instruction.flaw {
            Some(Flaw::Count(_)) => format!("!{head:#010x}"),
            _ => format!("OpUnknown({}, {})", head & 0xffff, head >> 16),
        });
        for operand in &instruction.operands {
            self.out.text(" ");
            self.out.untyped(operand);
        }
        self.undecoded(instruction);
    }

    fn bare(&mut self, instruction: &Decoded<'_>) {
        self.out.spaces(self.margin());
        self.out.text(&format!("OpUnknown({}, {})", instruction.op().0, instruction.words.len()));
        for &word in &instruction.words[1..] {
            self.out.text(" ");
            self.out.number(word);
        }
        self.out.text("  ; note: ID bound may be incorrect after reassembly");
    }

    /// Ends the line that begins at `start` with its comment, if it has one.
    fn comment(&mut self, instruction: &Decoded<'_>, start: usize) {
        let width = self.out.bytes.len() - start - self.out.hidden;
        let fresh = || Line { bytes: Vec::new(), ..self.out };
        let mut parts = Vec::new();
        if self.style.offsets {
            let mut offset = fresh();
            offset.color(GREY);
            offset.text(&format!("{:#010x}", instruction.offset * 4));
            offset.color(RESET);
            parts.push(offset.bytes);
        }
        match (instruction.op(), instruction.operands.as_slice()) {
            _ if !self.style.comments => {}
            (Op::Name, [target, ..]) => parts.push(format!("id %{}", target.words[0]).into()),
            (Op::Decorate, [target, decoration @ ..]) => {
                let mut line = fresh();
                for operand in decoration {
                    line.text(if line.bytes.is_empty() { "" } else { " " });
                    line.operand(instruction, operand);
                }
                let all = self.decorations.entry(target.words[0]).or_default();
                all.extend(if all.is_empty() { &b""[..] } else { b", " });
                // A line break in a string would end the comment.
                all.extend(
                    line.bytes
                        .iter()
                        .map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }),
                );
            }
            _ => parts.extend(instruction.result().and_then(|id| self.decorations.remove(&id))),
        }
        if parts.is_empty() {
            return self.column.reset();
        }
        self.out.spaces(self.column.padding(width));
        self.out.text("; ");
        self.out.bytes.extend(parts.join(&b", "[..]));
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::{Options, assemble};

    fn words(text: &str) -> Vec<u32> {
        assemble(text, &Options::default()).unwrap().remove(0).words
    }

    #[test]
    fn names_come_from_debug_names_built_ins_and_types() {
        let text =
            "OpName %a \"int\" OpName %b \"4\" OpDecorate %c BuiltIn WorkgroupId %d = OpLabel %i = OpTypeInt 32 1
                    %n = OpConstant %i -1 %p = OpTypePointer Input %i %c = OpVariable %p Input";
        let style = Style { header: false, indent: false, ..Style::default() };
        expect![[r#"
            OpName %int "int"
            OpName %4 "4"
            OpDecorate %gl_WorkGroupID BuiltIn WorkgroupId
            %4_0 = OpLabel
            %int_0 = OpTypeInt 32 1
            %int_0_n1 = OpConstant %int_0 -1
            %_ptr_Input_int_0 = OpTypePointer Input %int_0
            %gl_WorkGroupID = OpVariable %_ptr_Input_int_0 Input
        "#]]
        .assert_eq(&disassemble(&words(text), &style).text());
    }

    #[test]
    fn names_cannot_blow_the_text_up() {
        let long = format!("OpName %a \"{}\" {}", "x".repeat(200_000), "OpBranch %a ".repeat(1000));
        let doubling: String =
            (1..64).map(|n| format!("%t{n} = OpTypeArray %t{0} %t{0}\n", n - 1)).collect();
        for text in [long, doubling] {
            assert!(disassemble(&words(&text), &Style::default()).bytes.len() < 300_000);
        }
    }

    #[test]
    fn what_is_not_understood_is_shown_as_words() {
        let module = words(
            "OpDecorate %a !77777 5 OpUnknown(65000, 2) 9 OpUnknown(249, 3) %a 1 OpReturn !0x5003e 1",
        );
        let shown =
            disassemble(&module, &Style { header: false, indent: false, ..Style::default() });
        expect![[r#"
            OpDecorate %1 !77777 !5
            OpUnknown(65000, 2) !9
            OpUnknown(249, 3) %1 !1
            OpReturn
            !0x0005003e !1
        "#]]
        .assert_eq(&shown.text());
        assert_eq!(
            shown.problems.iter().map(|problem| problem.word).collect::<Vec<_>>(),
            [5, 9, 11, 15]
        );
        assert_eq!(words(&shown.text()), module);
    }
}

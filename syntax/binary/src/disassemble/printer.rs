//! Prints instructions, with their headings and comments.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Kind, Op, Version};
use spvasm_tree::{CommentColumn, OPCODE_COLUMN};

use super::blocks::{Arrangement, arrange};
use super::generators;
use super::line::{BLUE, GREY, Line, RESET};
use super::names::Names;
use super::output::{Disassembly, Problem};
use super::style::Style;
use crate::decoded::{Decoded, DecodedOperand, Flaw};

/// Nesting shows up to this depth, so that the text stays in proportion to the module.
const DEEPEST: usize = 512;

pub(super) struct Printer<'a> {
    out: Line<'a>,
    style: &'a Style,
    problems: Vec<Problem>,
    column: CommentColumn,
    /// The headings so far, each of which stands once.
    headings: Vec<&'static str>,
    /// The comment that each decorated id is due.
    decorations: FxHashMap<u32, Vec<u8>>,
}

impl<'a> Printer<'a> {
    /// A printer for a module of so many words.
    pub fn new(style: &'a Style, names: &'a Names, words: usize) -> Printer<'a> {
        let bytes = Vec::with_capacity(words * 12);
        Printer {
            out: Line { grammar: style.grammar, names, colored: style.color, bytes, hidden: 0 },
            style,
            problems: Vec::new(),
            column: CommentColumn::default(),
            headings: Vec::new(),
            decorations: FxHashMap::default(),
        }
    }

    pub fn finish(self) -> Disassembly {
        Disassembly { bytes: self.out.bytes, problems: self.problems }
    }

    pub fn header(&mut self, words: &[u32]) {
        let &[_, version, generator, bound, schema, ..] = words else { return };
        self.out.text("; SPIR-V\n");
        self.out.text(&format!("; Version: {}\n", Version::from_word(version)));
        self.out.text(&format!("; Generator: {}\n", generators::describe(generator)));
        self.out.text(&format!("; Bound: {bound}\n; Schema: {schema}\n"));
    }

    fn margin(&self) -> usize {
        if self.style.indent { OPCODE_COLUMN } else { 0 }
    }

    /// Prints the blocks of a function.
    pub fn body(&mut self, body: &[Decoded<'_>]) {
        if body.is_empty() {
            return;
        }
        let blocks: Vec<_> = body.chunk_by(|_, next| next.op() != Op::Label).collect();
        let Arrangement { mut order, depths } = arrange(&blocks);
        if !self.style.reorder_blocks {
            order.sort_unstable();
        }
        for block in order {
            for instruction in blocks[block] {
                let mut depth = depths[block].min(DEEPEST);
                if instruction.op() != Op::Label {
                    depth += 1;
                }
                let nesting = if self.style.nested_indent { 2 * depth } else { 0 };
                self.instruction(instruction, nesting);
            }
        }
    }

    /// Prints the heading of the function or the section that an instruction begins.
    fn heading(&mut self, instruction: &Decoded<'_>) {
        if instruction.op() == Op::Function {
            if self.style.nested_indent {
                self.out.text("\n");
            }
            let name = self.out.names.spell(instruction.result().unwrap_or(0));
            self.title(&format!("Function {name}"));
        } else if let Some(title) = section_title(instruction)
            && !self.headings.contains(&title)
        {
            self.headings.push(title);
            self.title(title);
        }
    }

    fn title(&mut self, title: &str) {
        self.out.text("\n");
        self.out.spaces(self.margin());
        self.out.text(&format!("; {title}\n"));
    }

    /// `nesting` is the number of spaces before its opcode, beyond the margin.
    pub fn instruction(&mut self, instruction: &Decoded<'_>, nesting: usize) {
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
        if !is_bare && let Some(flaw) = instruction.flaw {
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
            let digits = id.checked_ilog10().unwrap_or(0) as usize + 1;
            let length = out.names.get(id).map_or(digits, str::len);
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
        let mut parts = Vec::new();
        if self.style.offsets {
            let mut offset = self.empty_line();
            offset.color(GREY);
            offset.text(&format!("{:#010x}", instruction.offset * 4));
            offset.color(RESET);
            parts.push(offset.bytes);
        }
        match (instruction.op(), instruction.operands.as_slice()) {
            _ if !self.style.comments => {}
            (Op::Name, [target, ..]) => parts.push(format!("id %{}", target.words[0]).into()),
            (Op::Decorate, [target, decoration @ ..]) => {
                self.remember_decoration(instruction, target.words[0], decoration);
            }
            _ => {
                if let Some(id) = instruction.result() {
                    parts.extend(self.decorations.remove(&id));
                }
            }
        }
        if parts.is_empty() {
            self.column.reset();
            return;
        }
        self.out.spaces(self.column.padding(width));
        self.out.text("; ");
        self.out.bytes.extend(parts.join(&b", "[..]));
    }

    fn empty_line(&self) -> Line<'a> {
        Line { bytes: Vec::new(), ..self.out }
    }

    /// Adds a decoration to the comment that its target is due.
    fn remember_decoration(
        &mut self,
        instruction: &Decoded<'_>,
        target: u32,
        decoration: &[DecodedOperand<'_>],
    ) {
        let mut line = self.empty_line();
        for operand in decoration {
            if !line.bytes.is_empty() {
                line.text(" ");
            }
            line.operand(instruction, operand);
        }
        let comment = self.decorations.entry(target).or_default();
        if !comment.is_empty() {
            comment.extend(b", ");
        }
        for byte in line.bytes {
            // A line break in a string would end the comment.
            comment.push(if matches!(byte, b'\n' | b'\r') { b' ' } else { byte });
        }
    }
}

/// The heading of an instruction's section, if `spirv-dis` gives that one.
fn section_title(instruction: &Decoded<'_>) -> Option<&'static str> {
    let row = instruction.instruction?;
    if matches!(row.op(), Op::DecorationGroup | Op::TypeBufferSurfaceINTEL) {
        return None;
    }
    match row.class {
        "Annotation" => Some("Annotations"),
        "Debug" => Some("Debug Information"),
        _ if row.name.starts_with("OpType") && row.has_result() => {
            Some("Types, variables and constants")
        }
        _ => None,
    }
}

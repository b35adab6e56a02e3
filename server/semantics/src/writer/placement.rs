//! Finds the places for new lines.

use spvasm_grammar::Op;
use spvasm_tree::{TextRange, TextSize};

use super::changes::Writer;
use super::lines;
use super::slot::Slot;
use super::style::{LINE_BREAKS, Style};
use crate::db::Snapshot;
use crate::inst::Inst;
use crate::module::Module;
use crate::section::Section;

/// A chunk with fewer instructions may not show a style, so the text around it is read too.
const SHORT_CHUNK: usize = 64;

/// How many bytes on each side are read then.
const STYLE_REACH: u32 = 2048;

impl Writer<'_> {
    /// The style of the lines around an offset.
    pub fn style_at(&mut self, offset: TextSize) -> Style {
        let db = self.module.db();
        let chunk = db.piece_at(offset).chunk;
        *self.styles.entry(chunk).or_insert_with(|| style_around(db, offset))
    }

    fn slot(&mut self, offset: TextSize, beside: Option<&Inst>) -> Slot {
        let indent = beside.and_then(|inst| lines::indent(self.module, inst));
        Slot {
            offset,
            is_inline: !starts_line(self.module.db(), offset),
            style: self.style_at(offset),
            indent: indent.unwrap_or_default(),
        }
    }

    /// The place above an instruction and its comments.
    pub fn before(&mut self, inst: &Inst) -> Slot {
        let start = lines::extent(self.module, inst).start();
        let offset = lines::top(self.module, inst).unwrap_or(start);
        self.slot(offset, Some(inst))
    }

    /// The place below an instruction.
    pub fn after(&mut self, inst: &Inst) -> Slot {
        let extent = lines::extent(self.module, inst);
        let offset = match self.typed_line {
            Some(line) if extent.start() < line && line < extent.end() => line,
            _ => lines::bottom(self.module, inst).unwrap_or(extent.end()),
        };
        self.slot(offset, Some(inst))
    }

    /// The place above the line that is being typed.
    pub fn above_typing(&mut self) -> Slot {
        self.slot(self.typed_line.unwrap_or_default(), None)
    }

    /// The place after the module's last line.
    pub fn end_of_module(&mut self) -> Slot {
        self.slot(self.module.range().end(), None)
    }

    /// The place after the last instruction of a section that comes before the functions.
    pub fn end_of(&mut self, section: Section) -> Slot {
        if let Some((_, slot)) = self.section_ends.iter().find(|(known, _)| *known == section) {
            return slot.clone();
        }
        let slot = if let Some(last) = last_up_to(self.module, section) {
            self.after(last)
        } else if let Some(first) = self.module.code().next() {
            self.before(first)
        } else {
            self.slot(self.typed_line.unwrap_or(self.module.range().end()), None)
        };
        self.section_ends.push((section, slot.clone()));
        slot
    }

    /// The place for a declaration that an instruction uses.
    pub fn declaration_slot(&mut self, user: &Inst) -> Slot {
        if self.module.is_before_functions(user) && Section::of(user) >= Section::Declarations {
            self.before(user)
        } else {
            self.end_of(Section::Declarations)
        }
    }

    /// Writes an instruction at the end of a section.
    pub fn add(&mut self, section: Section, code: &str) {
        let slot = self.end_of(section);
        self.insert(&slot, code);
    }
}

impl Module<'_> {
    /// Whether an instruction stands before the first function.
    pub fn is_before_functions(self, inst: &Inst) -> bool {
        match self.functions().first() {
            Some(first) => inst.key() < first.header(self.db()).key(),
            None => true,
        }
    }
}

/// The last instruction of a section, or else of the sections before it.
fn last_up_to(module: Module<'_>, section: Section) -> Option<&Inst> {
    if section == Section::Declarations
        && let Some(first) = module.functions().first()
    {
        // An `OpLine` right above a function belongs to that function.
        let header = first.header(module.db());
        return module.above(header.key()).find(|inst| inst.op() != Op::Line);
    }
    let known = module.code().filter(|inst| inst.row().is_some());
    known.take_while(|inst| Section::of(inst) <= section).last()
}

fn starts_line(db: &Snapshot, offset: TextSize) -> bool {
    let Some(previous) = offset.checked_sub(TextSize::new(1)) else { return true };
    let piece = db.piece_at(previous);
    piece.text()[..usize::from(offset - piece.range.start())].ends_with(LINE_BREAKS)
}

fn style_around(db: &Snapshot, offset: TextSize) -> Style {
    let is_short = db.piece_at(offset).code().len() < SHORT_CHUNK;
    let reach = TextSize::new(if is_short { STYLE_REACH } else { 0 });
    let start = offset.checked_sub(reach).unwrap_or_default();
    let end = db.len().min(offset + reach);
    let text: String = db.pieces(TextRange::new(start, end)).map(|piece| piece.text()).collect();
    if db.piece_at(start).range.start() == TextSize::new(0) {
        return Style::of(&text);
    }
    // Every chunk but the first starts after the indent of its first line, so that line misleads.
    let first_break = text.find(LINE_BREAKS).unwrap_or(0);
    Style::of(&text[first_break..])
}

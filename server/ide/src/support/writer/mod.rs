//! Turns changes to instructions into edits of text that keep the file's alignment, comments and line ends.

mod declare;
mod mentions;
mod names;
mod needs;
mod style;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;
use spvasm_semantics::{Chunk, Inst, Module, Place, TextRange, TextSize};
use spvasm_tree::Edit;
use spvasm_validate::Section;

pub(crate) use self::names::friendly_name;
pub(crate) use self::needs::{Need, missing, missing_for_capability};
pub(crate) use self::style::Style;

const BREAKS: [char; 2] = ['\n', '\r'];

/// Where new lines go.
#[derive(Debug, Clone)]
pub(crate) struct Slot {
    offset: TextSize,
    /// Whether the offset is within a line, so that one must be ended first.
    is_inline: bool,
    pub style: Style,
    /// The indent of the instruction beside it.
    pub indent: String,
}

/// Gathers the edits of one change to one module.
pub(crate) struct Writer<'a> {
    pub module: Module<'a>,
    edits: Vec<Edit>,
    /// The ids that the change defines, and the capabilities and extensions that it declares.
    introduced: FxHashSet<String>,
    /// The types and constants that it declares, by their text after `=`.
    declared: FxHashMap<String, String>,
    /// The start of a line being typed. The parser may take that line for more operands of the one before.
    typing: Option<TextSize>,
    styles: FxHashMap<Chunk, Style>,
    sections: Vec<(Section, Slot)>,
}

/// The offset after the first line break of a text.
fn first_line_end(text: &str) -> Option<usize> {
    text.find(BREAKS).map(|at| at + if text[at..].starts_with("\r\n") { 2 } else { 1 })
}

fn size(length: usize) -> TextSize {
    TextSize::new(length as u32)
}

impl<'a> Writer<'a> {
    pub fn new(module: Module<'a>) -> Self {
        let (edits, introduced, declared, styles, sections) = Default::default();
        Writer { module, edits, introduced, declared, typing: None, styles, sections }
    }

    /// A writer for a completion on the line that starts at an offset.
    pub fn typing(module: Module<'a>, line: TextSize) -> Self {
        Writer { typing: Some(line), ..Writer::new(module) }
    }

    /// The edits so far, in order. The writer is then ready for another change.
    pub fn finish(&mut self) -> Vec<Edit> {
        self.introduced.clear();
        self.declared.clear();
        let mut edits = std::mem::take(&mut self.edits);
        let mut done = TextSize::new(0);
        edits.sort_by_key(|edit| {
            (edit.range.start(), !edit.range.is_empty(), std::cmp::Reverse(edit.range.end()))
        });
        // What lies within a removed instruction goes with it.
        edits.retain(|edit| {
            let is_clear = edit.range.start() >= done;
            done = done.max(edit.range.end());
            is_clear
        });
        edits
    }

    /// What the change so far adds to the module, which no other change may add too.
    pub fn introduced(&self) -> Vec<String> {
        self.introduced.iter().cloned().collect()
    }

    /// Notes something else that the change adds, such as a decoration.
    pub fn claim(&mut self, what: String) {
        self.introduced.insert(what);
    }

    pub fn edit(&mut self, range: TextRange, text: impl Into<String>) {
        self.edits.push(Edit { range, text: text.into() });
    }

    pub fn replace(&mut self, place: impl Into<Place>, text: impl Into<String>) {
        self.edit(self.module.db().range(place), text);
    }

    /// Adds an operand after an instruction's last, and so before any stray tokens on the lines below.
    pub fn append(&mut self, inst: &Inst, operand: &str) {
        let last = inst.args_from(0).next_back().map_or(inst.whole_place(), Place::from);
        self.edit(TextRange::empty(self.module.db().range(last).end()), format!(" {operand}"));
    }

    /// Removes a token, and the spaces before it.
    pub fn remove_token(&mut self, place: impl Into<Place>) {
        let db = self.module.db();
        let place = place.into();
        let range = db.range(place);
        let piece = db.piece_of(place.key);
        let before = piece.text()[..(range.start() - piece.range.start()).into()]
            .trim_end_matches([' ', '\t']);
        self.edit(TextRange::new(piece.range.start() + TextSize::of(before), range.end()), "");
    }

    /// The style of the lines around an offset.
    pub fn style_at(&mut self, offset: TextSize) -> Style {
        let db = self.module.db();
        let piece = db.piece_at(offset);
        *self.styles.entry(piece.chunk).or_insert_with(|| {
            // A chunk may be too short to show a style.
            let reach = size(if piece.code().len() < 64 { 2048 } else { 0 });
            let near = TextRange::new(
                offset.checked_sub(reach).unwrap_or_default(),
                db.len().min(offset + reach),
            );
            let text: String = db.pieces(near).map(|piece| piece.text()).collect();
            // It starts after its first line's indent.
            let is_cut = db.piece_at(near.start()).range.start() > 0.into();
            Style::of(&text[if is_cut { text.find(BREAKS).unwrap_or(0) } else { 0 }..])
        })
    }

    fn extent(&self, inst: &Inst) -> TextRange {
        self.module.db().range(inst.whole_place())
    }

    /// The trivia before an instruction, and whether it starts the module.
    fn gap_before(&self, inst: &Inst) -> (String, bool) {
        let previous =
            self.module.above(inst.key()).next().map(|previous| self.extent(previous).end());
        let range = TextRange::new(
            previous.unwrap_or(self.module.range().start()),
            self.extent(inst).start(),
        );
        (self.module.db().slice(range), previous.is_none())
    }

    /// The trivia after an instruction, and whether it ends the module.
    fn gap_after(&self, inst: &Inst) -> (String, bool) {
        let next = self.module.below(inst.key()).next().map(|next| self.extent(next).start());
        let range =
            TextRange::new(self.extent(inst).end(), next.unwrap_or(self.module.range().end()));
        (self.module.db().slice(range), next.is_none())
    }

    /// What stands before an instruction on its line, if that is only spaces.
    fn indent(&self, inst: &Inst) -> Option<String> {
        let (gap, is_first) = self.gap_before(inst);
        gap.rfind(BREAKS)
            .map(|at| at + 1)
            .or(is_first.then_some(0))
            .map(|start| gap[start..].to_owned())
    }

    /// Where an instruction's lines start, with the comments right above it. Those that head the module stay put.
    fn top(&self, inst: &Inst) -> Option<TextSize> {
        let indent = self.indent(inst)?;
        let (gap, is_first) = self.gap_before(inst);
        let mut top = gap.len() - indent.len();
        while !is_first
            && let Some(above) = gap[..top].strip_suffix("\r\n").or(gap[..top].strip_suffix(BREAKS))
        {
            let Some(start) = above.rfind(BREAKS).map(|at| at + 1) else { break };
            let line = above[start..].trim_ascii();
            if line.is_empty() || line.starts_with(";!") {
                break;
            }
            top = start;
        }
        Some(self.extent(inst).start() - size(gap.len() - top))
    }

    /// Where an instruction's last line ends, with its line break, unless another instruction shares that line.
    fn bottom(&self, inst: &Inst) -> Option<TextSize> {
        let (gap, is_last) = self.gap_after(inst);
        Some(self.extent(inst).end() + size(first_line_end(&gap).or(is_last.then_some(gap.len()))?))
    }

    fn slot(&mut self, offset: TextSize, beside: Option<&Inst>) -> Slot {
        let previous = self.module.db().piece_at(offset.checked_sub(1.into()).unwrap_or_default());
        let is_inline = offset > 0.into()
            && !previous.text()[..(offset - previous.range.start()).into()].ends_with(BREAKS);
        let indent = beside.and_then(|inst| self.indent(inst)).unwrap_or_default();
        Slot { offset, is_inline, style: self.style_at(offset), indent }
    }

    /// The place above an instruction and its comments.
    pub fn before(&mut self, inst: &Inst) -> Slot {
        self.slot(self.top(inst).unwrap_or_else(|| self.extent(inst).start()), Some(inst))
    }

    /// The place below an instruction.
    pub fn after(&mut self, inst: &Inst) -> Slot {
        let extent = self.extent(inst);
        let typed = self.typing.filter(|&line| extent.start() < line && line < extent.end());
        self.slot(typed.or_else(|| self.bottom(inst)).unwrap_or(extent.end()), Some(inst))
    }

    /// The place above the line being typed.
    pub fn above_typing(&mut self) -> Slot {
        self.slot(self.typing.unwrap_or_default(), None)
    }

    /// The place after the last instruction of a section before the functions.
    pub fn end_of(&mut self, section: Section) -> Slot {
        if let Some((_, slot)) = self.sections.iter().find(|known| known.0 == section) {
            return slot.clone();
        }
        let is_known = |inst: &&Inst| inst.row().is_some();
        let last =
            match self.module.functions().first().filter(|_| section == Section::Declarations) {
                // An `OpLine` there belongs to the function.
                Some(first) => self
                    .module
                    .above(first.header(self.module.db()).key())
                    .find(|inst| inst.op() != Op::Line),
                None => self
                    .module
                    .code()
                    .filter(is_known)
                    .take_while(|inst| Section::of(inst) <= section)
                    .last(),
            };
        let slot = match (last, self.module.code().next()) {
            (Some(last), _) => self.after(last),
            (None, Some(first)) => self.before(first),
            (None, None) => self.slot(self.typing.unwrap_or(self.module.range().end()), None),
        };
        self.sections.push((section, slot.clone()));
        slot
    }

    /// Puts whole lines at a slot.
    fn put(&mut self, slot: &Slot, lines: &str) {
        let end = slot.style.line_end;
        let lines = lines.trim_end_matches(BREAKS);
        let text = match slot.is_inline {
            false => format!("{lines}{end}"),
            true if slot.offset == self.module.db().len() => format!("{end}{lines}"),
            true => format!("{end}{lines}{end}"),
        };
        self.edit(TextRange::empty(slot.offset), text);
    }

    /// Writes an instruction on a line of its own.
    pub fn insert(&mut self, slot: &Slot, code: &str) {
        self.put(slot, &slot.style.line(&slot.indent, code));
    }

    /// Writes an instruction at the end of a section.
    pub fn add(&mut self, section: Section, code: &str) {
        let slot = self.end_of(section);
        self.insert(&slot, code);
    }

    /// Removes an instruction, and its line if nothing else is there. Comments stay.
    pub fn remove(&mut self, inst: &Inst) {
        let extent = self.extent(inst);
        let (gap, _) = self.gap_after(inst);
        let rest = gap.trim_start_matches([' ', '\t']);
        let range =
            match self.indent(inst).zip(self.bottom(inst)).filter(|_| !rest.starts_with(';')) {
                Some((indent, bottom)) => {
                    TextRange::new(extent.start() - TextSize::of(&indent), bottom)
                }
                None => TextRange::new(extent.start(), extent.end() + size(gap.len() - rest.len())),
            };
        self.edit(range, "");
    }

    /// Moves an instruction with the comments above and after it. It gives `None` if it is there already.
    pub fn move_to(&mut self, inst: &Inst, slot: &Slot) -> Option<()> {
        let lines =
            self.top(inst).zip(self.bottom(inst)).map(|(top, bottom)| TextRange::new(top, bottom));
        let range = Some(lines.unwrap_or(self.extent(inst)))
            .filter(|range| !range.contains_inclusive(slot.offset))?;
        let text = self.module.db().slice(range);
        self.edit(range, "");
        if lines.is_some() {
            self.put(slot, &text)
        } else {
            self.insert(slot, &text)
        }
        Some(())
    }
}

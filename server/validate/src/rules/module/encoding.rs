//! What turning text into words depends on beyond one instruction: imported sets, and the types of
//! numbers and raw words.

use rustc_hash::FxHashSet;
use spvasm_semantics::{Chunk, Db, Import, NumberType, distortion};

use super::ids::report_undefined;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExtInstImport], import),
    check(&[Op::Constant, Op::SpecConstant], raw_value),
    check(&[Op::Constant, Op::SpecConstant], distorted),
];

fn import<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let name = arg.string().or_missing()?;
    if Import::named(cx.grammar(), name) != Import::Missing {
        return Ok(());
    }
    let severity = if cx.options.allow_unknown { Severity::Warning } else { Severity::Error };
    let message = format!("there is no extended instruction set \"{}\"", name.escape_debug());
    let mut error = cx.error(code::UNKNOWN_SET, arg, message).severity(severity);
    if let Some(near) = closest(name, cx.grammar().sets().iter().map(|set| set.name)) {
        let quoted = format!("\"{near}\"");
        error = error.help(format!("did you mean `{near}`?")).remedy(Remedy::Replace(quoted));
    }
    error.emit_and_stop()
}

/// Warns of a literal whose words will not hold the number that it spells.
fn distorted<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [value] = inst.required_args()?;
    let text = value.number().or_missing()?;
    let ty = cx.literal_type(inst).or_poisoned()?;
    let Some(message) = distortion(text, ty) else { return Ok(()) };
    cx.warning(code::LITERAL, value, message).emit_and_stop()
}

/// The words after `!` must be as many as the type takes, with the spare bits filled as a literal
/// would fill them.
fn raw_value<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let last = inst.args_from(0).next_back().or_missing()?;
    let word = last.required_word()?;
    let ty = cx.literal_type(inst).or_poisoned()?;
    let count = inst.args_from(0).len();
    if count != ty.words() {
        let message = format!("{ty} takes {} of these words, not {count}", ty.words());
        return cx.error(code::LITERAL, last, message).emit_and_stop();
    }
    let spare_bits = (32 - ty.width() % 32) % 32;
    let is_signed = matches!(ty, NumberType::Int { signed: true, .. });
    let at_top = word << spare_bits;
    let filled = if is_signed {
        (at_top.cast_signed() >> spare_bits).cast_unsigned()
    } else {
        at_top >> spare_bits
    };
    if filled == word {
        return Ok(());
    }
    let filling = if is_signed { "copies of its sign" } else { "zero" };
    let right = format!("!{filled:#010x}");
    let message = format!("the bits above the width of {ty} must be {filling}, as in `{right}`");
    cx.error(code::LITERAL, last, message).remedy(Remedy::Replace(right)).emit_and_stop()
}

/// Says why an instruction is not whole, where the cause lies outside its own text.
pub(crate) fn explain_broken<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.operands() {
        let takes_id = cx.grammar().kind(arg.kind()).category == Category::Id;
        if takes_id && let Some(number) = arg.word() {
            numbered_id(cx, arg, number).keep_going();
        }
    }
    imported_set(cx, inst)
}

/// Requires the set that an extended instruction names to be imported.
fn imported_set<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mut after_result = inst.operands().skip(2);
    let set = after_result.next().or_missing()?;
    let name_within_set = after_result.next().or_missing()?;
    if name_within_set.kind() != Kind::LiteralExtInstInteger {
        return Ok(());
    }
    let id = set.required_id()?;
    match cx.definitions(id) {
        [] => report_undefined(cx, set, id),
        [only] if only.op() != Op::ExtInstImport => {
            cx.wrong_kind(set, "an imported set").emit_and_stop()
        }
        _ => Ok(()),
    }
}

/// The ids that a chunk mentions, once each and in order.
#[salsa::tracked(returns(deref))]
fn first_mentions(db: &dyn Db, chunk: Chunk) -> Vec<Id> {
    let mut seen = FxHashSet::default();
    let mut ids = Vec::new();
    for id in chunk.code(db).iter().flat_map(Inst::operands).filter_map(Arg::id) {
        if seen.insert(id) {
            ids.push(id);
        }
    }
    ids
}

/// How an assembler numbers a module's ids: from 1, in the order of their first mention.
#[derive(Default)]
struct Numbering {
    /// Those of the chunks that have been read.
    ids: Vec<Id>,
    seen: FxHashSet<Id>,
    chunks_read: usize,
}

impl Numbering {
    /// It reads only as far as the number, or to the end if no id has it.
    fn id(&mut self, cx: &Cx<'_>, number: u32) -> Option<Id> {
        loop {
            let known = number.checked_sub(1).and_then(|index| self.ids.get(index as usize));
            if let Some(&id) = known {
                return Some(id);
            }
            let chunk = *cx.chunks().get(self.chunks_read)?;
            self.chunks_read += 1;
            for &id in first_mentions(cx.db(), chunk) {
                if self.seen.insert(id) {
                    self.ids.push(id);
                }
            }
        }
    }
}

/// Reports a raw word that stands in the place of an id.
fn numbered_id(cx: &Cx<'_>, arg: Arg<'_>, number: u32) -> Checked {
    let id = cx.memo(|numbering: &mut Numbering| numbering.id(cx, number));
    let Some(id) = id else {
        let count = cx.memo(|numbering: &mut Numbering| numbering.ids.len());
        let message =
            format!("no id has the number {number}: the module names {count}, numbered from 1");
        return cx.error(code::UNDEFINED_ID, arg, message).emit_and_stop();
    };
    let meaning = format!("{number} is the number of `{}`", cx.spell(id));
    if let Some(def) = cx.def(id) {
        if arg.kind() == Kind::IdResult {
            let message = format!("{meaning}, which is already defined");
            return cx.error(code::DUPLICATE_ID, arg, message).emit_and_stop();
        }
        if arg.kind() == Kind::IdResultType && !can_be_result_type(def, arg.inst()) {
            let message = format!("{meaning}, which cannot be this result's type");
            return cx.error(code::RESULT_TYPE, arg, message).emit_and_stop();
        }
    }
    let message = format!("{meaning}; the instruction is checked only if it names that id");
    cx.warning(code::LITERAL, arg, message).emit_and_stop()
}

fn can_be_result_type(def: &Inst, inst: &Inst) -> bool {
    match inst.op() {
        Op::Constant | Op::SpecConstant => matches!(def.op(), Op::TypeInt | Op::TypeFloat),
        _ => def.is_type(),
    }
}

//! What turning text into words depends on beyond one instruction: imported sets, and the types of
//! numbers and raw words.

use rustc_hash::FxHashSet;
use spvasm_semantics::{Import, NumberType, distortion};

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

fn distorted<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [value] = inst.required_args()?;
    cx.warning(
        code::LITERAL,
        value,
        distortion(value.number().or_missing()?, cx.literal_type(inst).or_poisoned()?)
            .or_missing()?,
    )
    .emit_and_stop()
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
    let spare = ty.width().wrapping_neg() % 32;
    let (filled, filling) = match ty {
        NumberType::Int { signed: true, .. } => {
            (((word << spare) as i32 >> spare) as u32, "copies of its sign")
        }
        _ => (word << spare >> spare, "zero"),
    };
    let message =
        || format!("the bits above the width of {ty} must be {filling}, as in `!{filled:#010x}`");
    if filled == word {
        return Ok(());
    }
    { cx.error(code::LITERAL, last, message()).remedy(Remedy::Replace(format!("!{filled:#010x}"))) }
        .emit_and_stop()
}

/// Says why an instruction is not whole, where the cause lies outside its own text.
pub(crate) fn explain_broken<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    for arg in inst.operands().filter(|arg| cx.grammar().kind(arg.kind()).category == Category::Id)
    {
        if let Some(number) = arg.word() {
            numbered_id(cx, arg, number).keep_going();
        }
    }
    let arg = inst.operands().nth(3).or_missing()?;
    if arg.kind() != Kind::LiteralExtInstInteger {
        return Ok(());
    }
    let set = inst.operands().nth(2).or_missing()?;
    let id = set.required_id()?;
    match cx.definitions(id) {
        [] => cx
            .error(code::UNDEFINED_ID, set, format!("{} is not defined", cx.show(id)))
            .remedy(Remedy::Define(id))
            .emit_and_stop(),
        [only] if only.op() != Op::ExtInstImport => {
            cx.wrong_kind(set, "an imported set").emit_and_stop()
        }
        _ => Ok(()),
    }
}

/// A module's ids in the order of their first mention, which is how an assembler numbers them from
/// 1.
#[derive(Default)]
struct Numbering(Option<Vec<Id>>);

fn numbered_id(cx: &Cx<'_>, arg: Arg<'_>, number: u32) -> Checked {
    let (id, count) = cx.memo(|Numbering(ids)| {
        let ids = ids.get_or_insert_with(|| {
            let mut seen = FxHashSet::default();
            cx.code()
                .flat_map(Inst::operands)
                .filter_map(Arg::id)
                .filter(|&id| seen.insert(id))
                .collect()
        });
        (ids.get((number as usize).wrapping_sub(1)).copied(), ids.len())
    });
    let Some(id) = id else {
        let message =
            format!("no id has the number {number}: the module names {count}, numbered from 1");
        return cx.error(code::UNDEFINED_ID, arg, message).emit_and_stop();
    };
    let name = cx.spell(id);
    let message = format!(
        "{number} is the number of `{name}`; the instruction is checked only if it names that id"
    );
    let is_definition = arg.kind() == Kind::IdResult;
    let is_wrong = cx.def(id).is_some_and(|def| match arg.kind() {
        Kind::IdResultType if matches!(arg.inst().op(), Op::Constant | Op::SpecConstant) => {
            !matches!(def.op(), Op::TypeInt | Op::TypeFloat)
        }
        Kind::IdResultType => !def.is_type(),
        _ => is_definition,
    });
    if is_wrong {
        let (code, fault) = if is_definition {
            (code::DUPLICATE_ID, "is already defined")
        } else {
            (code::RESULT_TYPE, "cannot be this result's type")
        };
        return cx
            .error(code, arg, format!("{number} is the number of `{name}`, which {fault}"))
            .emit_and_stop();
    }
    cx.warning(code::LITERAL, arg, message).emit_and_stop()
}

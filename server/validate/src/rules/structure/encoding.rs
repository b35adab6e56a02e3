//! What turning text into words depends on beyond one instruction: imported sets, and the types of numbers and raw words.

use rustc_hash::FxHashSet;
use spvasm_semantics::{Import, NumberType, distortion};

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::ExtInstImport], import),
    check(&[Op::Constant, Op::SpecConstant], raw_value),
    check(&[Op::Constant, Op::SpecConstant], distorted),
];

fn import<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [arg] = inst.args()?;
    let name = arg.string().filter(|name| Import::named(cx.grammar(), name) == Import::Missing)?;
    let severity = if cx.options.allow_unknown { Severity::Warning } else { Severity::Error };
    let error = cx
        .error(code::UNKNOWN_SET, arg, "no extended instruction set has this name")
        .severity(severity);
    let near = closest(name, cx.grammar().sets().iter().map(|set| set.name))?;
    error
        .help(format!("did you mean `{near}`?"))
        .remedy(Remedy::Replace(format!("\"{near}\"")))
        .stop()
}

fn distorted<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [value] = inst.args()?;
    cx.warning(code::LITERAL, value, distortion(value.number()?, cx.literal_type(inst)?)?).stop()
}

/// The words after `!` must be as many as the type takes, with the spare bits filled as a literal would fill them.
fn raw_value<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let last = inst.args_from(0).next_back()?;
    let word = last.word()?;
    let ty = cx.literal_type(inst)?;
    let count = inst.args_from(0).len();
    ensure!(
        cx,
        count == ty.words(),
        code::LITERAL,
        last,
        "{ty} takes {} of these words, not {count}",
        ty.words()
    );
    let spare = ty.width().wrapping_neg() % 32;
    let (filled, filling) = match ty {
        NumberType::Int { signed: true, .. } => {
            (((word << spare) as i32 >> spare) as u32, "copies of its sign")
        }
        _ => (word << spare >> spare, "zero"),
    };
    let message =
        || format!("the bits above the width of {ty} must be {filling}, as in `!{filled:#010x}`");
    (filled != word)
        .then(|| {
            cx.error(code::LITERAL, last, message())
                .remedy(Remedy::Replace(format!("!{filled:#010x}")))
        })?
        .stop()
}

/// Says why an instruction is not whole, where the cause lies outside its own text.
pub(super) fn broken<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    for arg in inst.operands().filter(|arg| cx.grammar().kind(arg.kind()).category == Category::Id)
    {
        if let Some(number) = arg.word() {
            numbered_id(cx, arg, number);
        }
    }
    inst.operands().nth(3).filter(|arg| arg.kind() == Kind::LiteralExtInstInteger)?;
    let set = inst.operands().nth(2)?;
    let id = set.id()?;
    match cx.definitions(id) {
        [] => cx
            .error(code::UNDEFINED_ID, set, format!("{} is not defined", cx.show(id)))
            .remedy(Remedy::Define(id))
            .stop(),
        [only] if only.op() != Op::ExtInstImport => cx.wrong_kind(set, "an imported set").stop(),
        _ => None,
    }
}

/// A module's ids in the order of their first mention, which is how an assembler numbers them from 1.
#[derive(Default)]
struct Numbering(Option<Vec<Id>>);

fn numbered_id(cx: &Cx<'_>, arg: Arg<'_>, number: u32) -> Option<()> {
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
        return cx.error(code::UNDEFINED_ID, arg, message).stop();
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
            .stop();
    }
    cx.warning(code::LITERAL, arg, message).stop()
}

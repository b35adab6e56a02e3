//! The instructions that apply decorations, and the decorations that cannot stand together.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::meaning::check_meaning;
use super::targets::check_one;
use super::wording::{subject, wrong_target};
use crate::rules::interface::builtins::all_or_none;
use crate::rules::prelude::*;

#[rustfmt::skip]
const APPLIERS: &[Op] = &[
    Op::Decorate, Op::DecorateId, Op::DecorateString, Op::MemberDecorate, Op::MemberDecorateString,
    Op::MemberDecorateIdEXT, Op::GroupDecorate, Op::GroupMemberDecorate,
];

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Decorate, Op::DecorateId], opcode),
    check(&[Op::DecorateString, Op::MemberDecorateString], string_opcode),
    check(&[Op::DecorateId, Op::MemberDecorateIdEXT], id_parameters),
    check(&[Op::MemberDecorate, Op::MemberDecorateIdEXT], |cx, inst| member(cx, inst.required(0)?)),
    check(&[Op::MemberDecorateString], |cx, inst| {
        cx.leniently(departures::STRING_DECORATIONS, || member(cx, inst.required(0)?))
    }),
    check(&[Op::GroupDecorate, Op::GroupMemberDecorate], group_targets),
    check(&[Op::DecorationGroup], group_notes),
    check(APPLIERS, targets),
];

/// The pairs that one id or member cannot have.
const EXCLUSIVE: &[[Decoration; 2]] = &[
    [Decoration::Block, Decoration::BufferBlock],
    [Decoration::Restrict, Decoration::Aliased],
    [Decoration::RestrictPointer, Decoration::AliasedPointer],
    [Decoration::RowMajor, Decoration::ColMajor],
    [Decoration::Offset, Decoration::OffsetIdEXT],
    [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT],
    [Decoration::FPFastMathMode, Decoration::NoContraction],
];

fn opcode<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let found = Decorated::of(inst).or_missing()?;
    // Its extension has `ConditionalINTEL` applied by `OpDecorate`, although it takes an id.
    let takes_ids = found.decoration != Decoration::ConditionalINTEL
        && found.arg.following().any(|arg| arg.id().is_some());
    if takes_ids == (inst.op() == Op::DecorateId) {
        return Ok(());
    }
    let right = if takes_ids { Op::DecorateId } else { Op::Decorate };
    let message = format!("`{}` is applied by `{right}`", found.decoration);
    cx.error(code::DECORATION_VALUE, inst, message)
        .remedy(Remedy::Replace(right.to_string()))
        .emit_and_stop()
}

fn string_opcode<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if Decorated::of(inst).is_some() {
        return Ok(());
    }
    let (_, decoration) = inst.enumerant::<Decoration>()?;
    let right = if inst.op() == Op::DecorateString { Op::Decorate } else { Op::MemberDecorate };
    let message = format!(
        "`{decoration}` takes no string, so this has no effect: it is applied by `{right}`"
    );
    cx.error(code::DECORATION_VALUE, inst, message)
        .tolerated(departures::STRING_DECORATIONS)
        .remedy(Remedy::Replace(right.to_string()))
        .emit_and_stop()
}

fn id_parameters<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let found = Decorated::of(inst).or_missing()?;
    let target_arg = inst.required(0)?;
    let target = cx.definition(target_arg)?;
    if found.member.is_some() && found.decoration != Decoration::OffsetIdEXT {
        let message = "`OpMemberDecorateIdEXT` applies only `OffsetIdEXT`";
        return cx.error(code::DECORATION_VALUE, found.arg, message).emit_and_stop();
    }
    for parameter in found.arg.following() {
        if cx.def_of(parameter).is_some_and(|def| def.key() >= target.key()) {
            let message = format!(
                "{} must be defined before {}, which it decorates",
                cx.show_arg(parameter),
                cx.show_arg(target_arg)
            );
            let error = cx.error(code::USE_BEFORE_DEFINITION, parameter, message);
            return error.defined(parameter).defined(target_arg).emit_and_stop();
        }
    }
    Ok(())
}

/// Checks a struct's operand, and the index that follows it.
fn member<'a>(cx: &Cx<'a>, target: Arg<'a>) -> Checked {
    let def = cx.definition(target)?;
    let index = target.required_next()?;
    if !def.is_type() {
        return cx.wrong_kind(target, "a struct type").emit_and_stop();
    }
    if def.op() != Op::TypeStruct {
        return cx.wrong_type(target, "a struct").emit_and_stop();
    }
    let count = def.args_from(0).len();
    let wanted = index.required_word()?;
    if wanted as usize >= count {
        let range =
            if count == 0 { "it is empty".into() } else { format!("its last is {}", count - 1) };
        let message = format!("{} has no member {wanted}: {range}", cx.show_arg(target));
        cx.error(code::DECORATION_TARGET, index, message).defined(target).emit();
    }
    Ok(())
}

fn group_targets<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.defined_by(inst.required(0)?, &[Op::DecorationGroup])?;
    let mut seen = FxHashSet::default();
    for target in inst.args_from(1) {
        let Some(id) = target.id() else { continue };
        if inst.op() == Op::GroupMemberDecorate {
            member(cx, target).keep_going();
            continue;
        }
        if cx.definition(target)?.op() == Op::DecorationGroup {
            let message = format!("{} is a group, so no group can decorate it", cx.show(id));
            cx.error(code::DECORATION_TARGET, target, message).emit();
            continue;
        }
        let is_new = seen.insert(id);
        if !is_new {
            let message = format!("{} is listed twice", cx.show(id));
            cx.error(code::DECORATION_CONFLICT, target, message).emit();
        }
    }
    Ok(())
}

fn group_notes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let id = inst.result_id()?;
    for note in cx.notes(id) {
        if matches!(note.op(), Op::DecorateId | Op::DecorateString) {
            let message =
                format!("{} is a group, which only `OpDecorate` can decorate", cx.show(id));
            cx.error(code::DECORATION_TARGET, note, message).related(inst, "the group").emit();
        }
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    let Some(builtin) = cx.decoration(id, Decoration::BuiltIn) else { return Ok(()) };
    wrong_target(cx, inst, builtin, "a variable or a member").by_target().emit_and_stop()
}

/// All the decorations of an id are judged together, at the last instruction that applies one, so
/// that work is linear.
fn targets<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !matches!(inst.op(), Op::GroupDecorate | Op::GroupMemberDecorate) {
        return all_decorations(cx, inst, inst.required(0)?.required_id()?);
    }
    let mut seen = FxHashSet::default();
    for id in inst.args_from(1).filter_map(Arg::id) {
        let is_new = seen.insert(id);
        if is_new {
            all_decorations(cx, inst, id).keep_going();
        }
    }
    Ok(())
}

fn exclude_each_other(one: Decoration, other: Decoration) -> bool {
    one == other || EXCLUSIVE.iter().any(|pair| pair.contains(&one) && pair.contains(&other))
}

/// Whether `spirv-val` sees a decoration of an id when it looks for repeats, or for other
/// conflicts.
fn is_compared(found: Decorated<'_>, id: Id, is_repeat: bool) -> bool {
    let applier = found.arg.inst();
    let is_direct = applier.arg(0).and_then(Arg::id) == Some(id);
    match applier.op() {
        Op::DecorateString | Op::MemberDecorateString => false,
        Op::DecorateId if is_repeat => false,
        _ => is_direct,
    }
}

/// Checks the decorations of one id, or those of one of its members.
fn conflicts<'a>(cx: &Cx<'a>, target: &'a Inst, id: Id, together: &[Decorated<'a>]) {
    let mut earlier = SmallVec::<[Decorated<'a>; 8]>::new();
    for &found in together {
        let second = found.decoration;
        let may_repeat = matches!(second, Decoration::FuncParamAttr | Decoration::UserSemantic);
        if may_repeat {
            continue;
        }
        let conflicting = earlier.iter().find(|other| exclude_each_other(other.decoration, second));
        let Some(&other) = conflicting else {
            earlier.push(found);
            continue;
        };
        let first = other.decoration;
        let is_repeat = first == second;
        let subject = subject(cx, id, found.member);
        let message = if is_repeat {
            format!("{subject} already has `{second}`")
        } else {
            format!("{subject} cannot have both `{first}` and `{second}`")
        };
        let is_enforced = is_compared(found, id, is_repeat) && is_compared(other, id, is_repeat);
        cx.error(code::DECORATION_CONFLICT, found.arg, message)
            .tolerated_if(!is_enforced, departures::INDIRECT_CONFLICTS)
            .related(other.arg, "the other one")
            .declared(target)
            .emit();
    }
}

/// Checks the decorations of an id, if `inst` is the last instruction that applies one.
fn all_decorations<'a>(cx: &Cx<'a>, inst: &'a Inst, id: Id) -> Checked {
    let last = cx.notes(id).iter().rfind(|note| note.is_whole() && APPLIERS.contains(&note.op()));
    if last != Some(inst) {
        return Ok(());
    }
    let target = cx.def(id).or_poisoned()?;
    let mut all: SmallVec<[Decorated<'a>; 8]> = cx.decorations(id).collect();
    all.sort_by_key(|found| found.member);
    for together in all.chunk_by(|one, other| one.member == other.member) {
        conflicts(cx, target, id, together);
    }
    if target.op() == Op::DecorationGroup {
        return Ok(());
    }
    for &found in &all {
        if !matches!(check_one(cx, target, found), Err(Stop::Reported | Stop::Poisoned)) {
            check_meaning(cx, target, found).keep_going();
        }
    }
    all_or_none(cx, target, &all)
}

//! The instructions that apply decorations, and the decorations that cannot stand together.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spvasm_grammar::Decoration as D;

use super::{decorations, subject};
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
    check(&[Op::MemberDecorate, Op::MemberDecorateIdEXT], |cx, inst| member(cx, inst.arg(0)?)),
    check(&[Op::MemberDecorateString], |cx, inst| cx.leniently(|| member(cx, inst.arg(0)?))),
    check(&[Op::GroupDecorate, Op::GroupMemberDecorate], group_targets),
    check(&[Op::DecorationGroup], group_notes),
    check(APPLIERS, targets),
];

/// The pairs that one id or member cannot have.
const EXCLUSIVE: &[[D; 2]] = &[
    [D::Block, D::BufferBlock],
    [D::Restrict, D::Aliased],
    [D::RestrictPointer, D::AliasedPointer],
    [D::RowMajor, D::ColMajor],
    [D::Offset, D::OffsetIdEXT],
    [D::ArrayStride, D::ArrayStrideIdEXT],
    [D::FPFastMathMode, D::NoContraction],
];

fn opcode<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let found = Decorated::of(inst)?;
    // Its extension has `ConditionalINTEL` applied by `OpDecorate`, although it takes an id.
    let takes_ids = found.decoration != D::ConditionalINTEL
        && found.arg.following().any(|arg| arg.id().is_some());
    if takes_ids == (inst.op() == Op::DecorateId) {
        return Some(());
    }
    let right = if takes_ids { Op::DecorateId } else { Op::Decorate };
    let message = format!("`{}` is applied by `{right}`", found.decoration);
    cx.error(code::DECORATION_VALUE, inst, message)
        .remedy(Remedy::Replace(right.to_string()))
        .stop()
}

fn string_opcode<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let (_, decoration) = inst.find::<D>().filter(|_| Decorated::of(inst).is_none())?;
    let right = if inst.op() == Op::DecorateString { Op::Decorate } else { Op::MemberDecorate };
    let message = format!(
        "`{decoration}` takes no string, so this has no effect: it is applied by `{right}`"
    );
    cx.warning(code::DECORATION_VALUE, inst, message)
        .remedy(Remedy::Replace(right.to_string()))
        .stop()
}

fn id_parameters<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let found = Decorated::of(inst)?;
    let target = cx.def_of(inst.arg(0)?)?;
    let is_allowed = found.member.is_none() || found.decoration == D::OffsetIdEXT;
    ensure!(
        cx,
        is_allowed,
        code::DECORATION_VALUE,
        found.arg,
        "`OpMemberDecorateIdEXT` applies only `OffsetIdEXT`"
    );
    let late = found
        .arg
        .following()
        .find(|&arg| cx.def_of(arg).is_some_and(|def| def.key() >= target.key()))?;
    let message = format!(
        "{} must be defined before {}, which it decorates",
        cx.show_arg(late),
        cx.show(target.result()?)
    );
    cx.error(code::USE_BEFORE_DEFINITION, late, message).defined(late).defined(inst.arg(0)?).stop()
}

/// Checks a struct's operand, and the index that follows it.
fn member<'a>(cx: &Cx<'a>, target: Arg<'a>) -> Option<()> {
    let def = cx.def_of(target)?;
    let index = target.following().next()?;
    if def.op() != Op::TypeStruct {
        return if def.is_type() {
            cx.wrong_type(target, "a struct")
        } else {
            cx.wrong_kind(target, "a struct type")
        }
        .stop();
    }
    let count = def.args_from(0).len();
    let wanted = index.word()?;
    if wanted as usize >= count {
        let range =
            if count == 0 { "it is empty".into() } else { format!("its last is {}", count - 1) };
        let message = format!("{} has no member {wanted}: {range}", cx.show_arg(target));
        cx.error(code::DECORATION_TARGET, index, message).defined(target);
    }
    Some(())
}

fn group_targets<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    cx.defined_by(inst.arg(0)?, &[Op::DecorationGroup])?;
    let mut seen = FxHashSet::default();
    for target in inst.args_from(1).filter(|arg| arg.id().is_some()) {
        if inst.op() == Op::GroupMemberDecorate {
            member(cx, target);
        } else if cx.def_of(target)?.op() == Op::DecorationGroup {
            cx.error(
                code::DECORATION_TARGET,
                target,
                format!("{} is a group, so no group can decorate it", cx.show_arg(target)),
            );
        } else if !seen.insert(target.id()) {
            cx.error(
                code::DECORATION_CONFLICT,
                target,
                format!("{} is listed twice", cx.show_arg(target)),
            );
        }
    }
    Some(())
}

fn group_notes<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let id = inst.result()?;
    for note in
        cx.notes(id).iter().filter(|note| matches!(note.op(), Op::DecorateId | Op::DecorateString))
    {
        let message = format!("{} is a group, which only `OpDecorate` can decorate", cx.show(id));
        cx.error(code::DECORATION_TARGET, note, message).related(inst, "the group");
    }
    let builtin = cx.decoration(id, D::BuiltIn).filter(|_| cx.is_vulkan())?;
    decorations::wrong_target(cx, inst, builtin, "a variable or a member").by_target().stop()
}

/// All the decorations of an id are judged together, at the last instruction that applies one, so that work is linear.
fn targets<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_group = matches!(inst.op(), Op::GroupDecorate | Op::GroupMemberDecorate);
    let mut seen = FxHashSet::default();
    for id in inst
        .args_from(is_group.into())
        .take(if is_group { usize::MAX } else { 1 })
        .filter_map(Arg::id)
    {
        let last =
            cx.notes(id).iter().rfind(|note| note.is_whole() && APPLIERS.contains(&note.op()));
        let Some(target) =
            cx.def(id).filter(|_| last == Some(inst) && (!is_group || seen.insert(id)))
        else {
            continue;
        };
        let mut all: SmallVec<[Decorated<'a>; 8]> = cx.decorations(id).collect();
        all.sort_by_key(|found| found.member);
        for together in all.chunk_by(|one, other| one.member == other.member) {
            conflicts(cx, target, id, together);
        }
        if target.op() != Op::DecorationGroup {
            all.iter().for_each(|&found| _ = decorations::check_one(cx, target, found));
            super::builtins::all_or_none(cx, target, &all);
        }
    }
    Some(())
}

fn conflicts<'a>(cx: &Cx<'a>, target: &'a Inst, id: Id, together: &[Decorated<'a>]) {
    let mut earlier = SmallVec::<[Decorated<'a>; 8]>::new();
    for &found in together
        .iter()
        .filter(|found| !matches!(found.decoration, D::FuncParamAttr | D::UserSemantic))
    {
        let this = found.decoration;
        let mut others = earlier.iter().copied();
        let excludes = |other: D| {
            other == this
                || EXCLUSIVE.iter().any(|pair| pair.contains(&this) && pair.contains(&other))
        };
        let Some(other) = others.find(|other| excludes(other.decoration)) else {
            earlier.push(found);
            continue;
        };
        let subject = subject(cx, id, found.member);
        let that = other.decoration;
        let fault = if this == that {
            format!("already has `{this}`")
        } else {
            format!("cannot have both `{that}` and `{this}`")
        };
        let is_plain = |one: Decorated<'_>| {
            let by_string =
                matches!(one.arg.inst().op(), Op::DecorateString | Op::MemberDecorateString);
            one.arg.inst().arg(0).and_then(Arg::id) == Some(id)
                && !by_string
                && (this != that || one.arg.inst().op() != Op::DecorateId)
        };
        cx.error(code::DECORATION_CONFLICT, found.arg, format!("{subject} {fault}"))
            .severity(if is_plain(found) && is_plain(other) {
                Severity::Error
            } else {
                Severity::Warning
            })
            .related(other.arg, "the other one")
            .declared(target);
    }
}

//! Building composites, and taking them apart.

use super::shapes::*;
use crate::rules::prelude::*;

const VECTOR: Pattern = custom("a vector", |ty| ty.is_vector());
const OWN_VECTOR: Pattern = SCALAR.vector().component_of(RESULT);
const COMPOSITE: &str = "a vector, matrix, struct or array with a length";
/// The universal limit on the indexes of one instruction.
const MOST_INDEXES: usize = 255;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::VectorExtractDynamic], SCALAR, &[OWN_VECTOR, INT]),
    signature(&[Op::VectorInsertDynamic], VECTOR, &[same(RESULT), same(RESULT.element()), INT]),
    signature(&[Op::VectorShuffle], VECTOR, &[VECTOR, VECTOR]),
    check(&[Op::VectorShuffle], shuffle),
    check(&[Op::CompositeConstruct], construct),
    check(&[Op::CompositeConstructReplicateEXT], replicated),
    check(&[Op::CompositeExtract], extract),
    signature(&[Op::CompositeInsert], same(arg(1)), &[ANY, ANY]),
    check(&[Op::CompositeInsert], insert),
    signature(&[Op::CopyObject], same(arg(0)), &[ANY]),
    check(&[Op::CopyObject], |cx, inst| {
        cx.wrong_type(
            inst.type_arg().filter(|_| cx.result_type(inst).is_some_and(Ty::is_void))?,
            "a value's type",
        )
        .stop()
    }),
    check(&[Op::CopyLogical], copy_logical),
];

/// What a part of a composite is called.
fn part_name(ty: Ty<'_>) -> &'static str {
    match ty.op() {
        Op::TypeStruct => "member",
        Op::TypeMatrix => "column",
        Op::TypeArray | Op::TypeRuntimeArray => "element",
        _ => "component",
    }
}

fn composite_result<'a>(cx: &Cx<'a>, inst: &Inst) -> Option<Ty<'a>> {
    let ty = cx.result_type(inst)?;
    let is_sized = ty.is_struct() || ty.has_element() && ty.op() != Op::TypeRuntimeArray;
    if is_sized && !(ty.op() == Op::TypeTensorARM && ty.inst.arg(2).is_none()) {
        return Some(ty);
    }
    let is_let_through = inst.is_constant() && ty.op() == Op::TypeRuntimeArray;
    cx.wrong_type(inst.type_arg()?, COMPOSITE).severity(error_unless(is_let_through)).stop()
}

fn expect_count(cx: &Cx<'_>, inst: &Inst, ty: Ty<'_>, given: u64) -> Option<()> {
    let result = inst.type_arg()?;
    let message = match ty.count() {
        _ if ty.is_cooperative_matrix() && given != 1 => {
            format!("a cooperative matrix is filled from one value, but this gives {given}")
        }
        Some(needed) if needed != given => {
            format!(
                "{} has {}, but this gives {given}",
                cx.show_arg(result),
                counted(needed as usize, part_name(ty))
            )
        }
        _ => return Some(()),
    };
    cx.error(code::CONSTITUENT_COUNT, inst, message).related(result, ty.to_string()).stop()
}

fn expect_part<'a>(cx: &Cx<'a>, arg: Arg<'_>, part: Ty<'a>) -> Option<()> {
    if cx.value(arg)? == part {
        return Some(());
    }
    cx.wrong_type(arg, cx.show_type(part)).stop()
}

/// Requires one operand for each part of the result.
pub(super) fn constituents<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let ty = composite_result(cx, inst)?;
    expect_count(cx, inst, ty, inst.args_from(0).len() as u64)?;
    inst.args_from(0).zip(0..).try_for_each(|(arg, index)| expect_part(cx, arg, ty.child(index)?))
}

/// Requires the one operand to suit every part of the result.
pub(super) fn replicated<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let value = inst.arg(0)?;
    composite_result(cx, inst)?.parts().try_for_each(|part| expect_part(cx, value, part))
}

fn construct<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let ty = cx.result_type(inst)?;
    if ty.op() == Op::TypeTensorARM {
        return cx.wrong_type(inst.type_arg()?, COMPOSITE).stop();
    }
    if ty.op() == Op::TypeArray && ty.count().is_none() {
        return cx.leniently(|| constituents(cx, inst));
    }
    if !ty.is_vector() {
        return constituents(cx, inst);
    }
    let component = ty.element()?;
    let mut given = Some(0u64);
    for arg in inst.args_from(0) {
        let found = cx.value(arg)?;
        if found != component && !(found.op() == Op::TypeVector && found.element()? == component) {
            return cx
                .wrong_type(arg, format_args!("{component}, or an `OpTypeVector` of it"))
                .stop();
        }
        given = given
            .zip(if found.is_vector() { found.count() } else { Some(1) })
            .map(|(sum, own)| sum.saturating_add(own));
    }
    expect_count(cx, inst, ty, given?)?;
    let has_several = inst.arg(1).is_some()
        || ty.op() == Op::TypeVectorIdEXT
        || cx.has(Capability::LongVectorEXT);
    ensure!(
        cx,
        has_several,
        code::CONSTITUENT_COUNT,
        inst,
        "a vector is built from at least two constituents; `OpCopyObject` copies one"
    );
    Some(())
}

/// The type that the indexes after a composite lead to.
fn indexed<'a>(cx: &Cx<'a>, composite: Arg<'_>) -> Option<Ty<'a>> {
    let inst = composite.inst();
    let indexes = composite.following();
    let mut ty = cx.value(composite)?;
    ensure!(
        cx,
        indexes.len() > 0,
        code::OPERAND_COUNT,
        inst,
        "`{}` needs at least one index",
        inst.name()
    );
    ensure!(
        cx,
        indexes.len() <= MOST_INDEXES,
        code::LIMIT,
        inst,
        "there are {} indexes, but the limit is {MOST_INDEXES}",
        indexes.len()
    );
    for arg in indexes {
        let index = u64::from(arg.word()?);
        if !ty.is_struct() && !ty.has_element() || ty.op() == Op::TypeTensorARM {
            if arg.position()? == composite.position()? + 1 {
                return cx.wrong_type(composite, COMPOSITE).stop();
            }
            return cx
                .error(
                    code::COMPOSITE_INDEX,
                    arg,
                    format!("the indexes before this one reach {ty}, which has no parts"),
                )
                .stop();
        }
        if let Some(count) = ty.count().filter(|&count| index >= count) {
            let message = format!(
                "index {index} is out of range: {ty} has {}, counted from 0",
                counted(count as usize, part_name(ty))
            );
            let error = cx
                .error(code::COMPOSITE_INDEX, arg, message)
                .related(ty.inst.name_place(), "the type");
            let is_let_through = ty.op() == Op::TypeVectorIdEXT;
            error.severity(error_unless(is_let_through));
            if !is_let_through {
                return None;
            }
        }
        ty = ty.child(index)?;
    }
    Some(ty)
}

fn extract<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let part = indexed(cx, inst.arg(0)?)?;
    cx.result_type(inst).filter(|&result| result != part)?;
    cx.wrong_type(inst.type_arg()?, format_args!("{}, where the indexes lead", cx.show_type(part)))
        .remedy(Remedy::ResultType(part.id()))
        .stop()
}

fn insert<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [object, composite] = inst.args()?;
    expect_part(cx, object, indexed(cx, composite)?)
}

fn shuffle<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    const UNDEFINED: u32 = u32::MAX;
    let ty = cx.result_type(inst)?;
    let [first, second] = inst.args()?;
    for vector in [first, second] {
        if cx.value(vector)?.element()? != ty.element()? {
            return cx.wrong_type(vector, format_args!("a vector of {}", ty.element()?)).stop();
        }
    }
    expect_count(cx, inst, ty, second.following().len() as u64)?;
    let count = cx.value(first)?.count()?.saturating_add(cx.value(second)?.count()?);
    for arg in second.following() {
        let index = arg.word()?;
        ensure!(
            cx,
            index == UNDEFINED || u64::from(index) < count,
            code::COMPOSITE_INDEX,
            arg,
            "index {index} is out of range: the two vectors have {count} components, counted from 0"
        );
    }
    Some(())
}

/// The first pair of parts at which two types differ in more than their decorations.
pub(in crate::rules) fn logical_difference<'a>(
    one: Ty<'a>,
    other: Ty<'a>,
) -> Option<(Ty<'a>, Ty<'a>)> {
    let length = |array: Ty<'_>| array.inst.arg(1).and_then(Arg::id);
    let are_alike = |one: Ty<'a>, other: Ty<'a>| match (one.op(), other.op()) {
        (Op::TypeArray, Op::TypeArray) => length(one) == length(other),
        _ => one.is_struct() && other.is_struct() && one.count() == other.count(),
    };
    one.differences(other, are_alike).next()
}

fn copy_logical<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let result = inst.type_arg()?;
    let [value] = inst.args()?;
    let from = cx.value(value)?;
    let to = cx.result_type(inst)?;
    if from == to {
        let message = format!(
            "{} has the result type already, but `OpCopyLogical` must change the type",
            cx.show_arg(value)
        );
        return cx
            .error(code::INVALID_CAST, inst, message)
            .help("use `OpCopyObject`")
            .remedy(Remedy::Replace("OpCopyObject".into()))
            .stop();
    }
    let (one, other) = logical_difference(from, to)?;
    let message =
        format!("{} has {one} where {} has {other}", cx.show_arg(value), cx.show_arg(result));
    cx.error(code::INVALID_CAST, result, message)
        .help("the types may differ only in decorations, and arrays must take their length from the same constant")
        .stop()
}

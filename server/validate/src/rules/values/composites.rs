//! Building composites, and taking them apart.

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
    check(&[Op::CopyObject], copy_object),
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

/// Whether a tensor type has its optional `Shape` operand.
pub(super) fn has_shape(tensor: Ty<'_>) -> bool {
    tensor.inst.arg(2).is_some()
}

fn composite_result<'a>(cx: &Cx<'a>, inst: &Inst) -> Checked<Ty<'a>> {
    let ty = cx.type_of_result(inst)?;
    let is_sized_composite = match ty.op() {
        Op::TypeRuntimeArray => false,
        Op::TypeTensorARM => has_shape(ty),
        _ => ty.is_struct() || ty.has_element(),
    };
    if is_sized_composite {
        return Ok(ty);
    }
    let is_let_through = inst.is_constant() && ty.op() == Op::TypeRuntimeArray;
    cx.wrong_type(inst.result_type_arg()?, COMPOSITE)
        .tolerated_if(is_let_through, departures::RUNTIME_ARRAY_CONSTANTS)
        .emit_and_stop()
}

fn expect_count(cx: &Cx<'_>, inst: &Inst, ty: Ty<'_>, given: u64) -> Checked {
    let result = inst.result_type_arg()?;
    let message = if ty.is_cooperative_matrix() && given != 1 {
        format!("a cooperative matrix is filled from one value, but this gives {given}")
    } else if let Some(needed) = ty.count()
        && needed != given
    {
        let parts = counted(needed as usize, part_name(ty));
        format!("{} has {parts}, but this gives {given}", cx.show_arg(result))
    } else {
        return Ok(());
    };
    cx.error(code::CONSTITUENT_COUNT, inst, message).related(result, ty.to_string()).emit_and_stop()
}

fn expect_part<'a>(cx: &Cx<'a>, arg: Arg<'_>, part: Ty<'a>) -> Checked {
    if cx.value(arg)? == part {
        return Ok(());
    }
    cx.wrong_type(arg, cx.show_type(part)).emit_and_stop()
}

/// Requires one operand for each part of the result.
pub(super) fn constituents<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = composite_result(cx, inst)?;
    expect_count(cx, inst, ty, inst.args_from(0).len() as u64)?;
    for (arg, index) in inst.args_from(0).zip(0..) {
        expect_part(cx, arg, ty.child(index).or_poisoned()?)?;
    }
    Ok(())
}

/// Requires the one operand to suit every part of the result.
pub(super) fn replicated<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let value = inst.required(0)?;
    for part in composite_result(cx, inst)?.parts() {
        expect_part(cx, value, part)?;
    }
    Ok(())
}

fn construct<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    if ty.op() == Op::TypeTensorARM {
        return cx.wrong_type(inst.result_type_arg()?, COMPOSITE).emit_and_stop();
    }
    if ty.op() == Op::TypeArray && ty.count().is_none() {
        return cx.leniently(departures::SPECIALIZED_ARRAY_CONSTITUENTS, || constituents(cx, inst));
    }
    if !ty.is_vector() {
        return constituents(cx, inst);
    }
    construct_vector(cx, inst, ty)
}

/// A vector is built from scalars and from shorter vectors.
fn construct_vector<'a>(cx: &Cx<'a>, inst: &'a Inst, ty: Ty<'a>) -> Checked {
    let component = ty.element().or_poisoned()?;
    let mut given: u64 = 0;
    let mut is_count_known = true;
    for arg in inst.args_from(0) {
        let found = cx.value(arg)?;
        let fits = found == component
            || (found.op() == Op::TypeVector && found.element().or_poisoned()? == component);
        if !fits {
            let needed = format!("{component}, or an `OpTypeVector` of it");
            return cx.wrong_type(arg, needed).emit_and_stop();
        }
        let components = if found.is_vector() { found.count() } else { Some(1) };
        match components {
            Some(components) => given = given.saturating_add(components),
            None => is_count_known = false,
        }
    }
    if !is_count_known {
        return Err(Stop::Unknown);
    }
    expect_count(cx, inst, ty, given)?;
    let has_several = inst.arg(1).is_some()
        || ty.op() == Op::TypeVectorIdEXT
        || cx.has(Capability::LongVectorEXT);
    if !has_several {
        let message = "a vector is built from at least two constituents; `OpCopyObject` copies one";
        return cx.error(code::CONSTITUENT_COUNT, inst, message).emit_and_stop();
    }
    Ok(())
}

/// The type that the indexes after a composite lead to.
fn indexed<'a>(cx: &Cx<'a>, composite: Arg<'_>) -> Checked<Ty<'a>> {
    let inst = composite.inst();
    let indexes = composite.following();
    let mut ty = cx.value(composite)?;
    if indexes.len() == 0 {
        let message = format!("`{}` needs at least one index", inst.name());
        return cx.error(code::OPERAND_COUNT, inst, message).emit_and_stop();
    }
    if indexes.len() > MOST_INDEXES {
        let message =
            format!("there are {} indexes, but the limit is {MOST_INDEXES}", indexes.len());
        return cx.error(code::LIMIT, inst, message).emit_and_stop();
    }
    for (depth, arg) in indexes.enumerate() {
        let index = u64::from(arg.required_word()?);
        let can_be_indexed = (ty.is_struct() || ty.has_element()) && ty.op() != Op::TypeTensorARM;
        if !can_be_indexed {
            if depth == 0 {
                return cx.wrong_type(composite, COMPOSITE).emit_and_stop();
            }
            let message = format!("the indexes before this one reach {ty}, which has no parts");
            return cx.error(code::COMPOSITE_INDEX, arg, message).emit_and_stop();
        }
        if let Some(count) = ty.count()
            && index >= count
        {
            let message = format!(
                "index {index} is out of range: {ty} has {}, counted from 0",
                counted(count as usize, part_name(ty))
            );
            let error = cx
                .error(code::COMPOSITE_INDEX, arg, message)
                .related(ty.inst.name_place(), "the type");
            if ty.op() != Op::TypeVectorIdEXT {
                return error.emit_and_stop();
            }
            error.tolerated(departures::LONG_VECTOR_INDEXES).emit();
        }
        ty = ty.child(index).or_poisoned()?;
    }
    Ok(ty)
}

fn extract<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let part = indexed(cx, inst.required(0)?)?;
    let result = cx.type_of_result(inst)?;
    if result == part {
        return Ok(());
    }
    let needed = format!("{}, where the indexes lead", cx.show_type(part));
    cx.wrong_type(inst.result_type_arg()?, needed)
        .remedy(Remedy::ResultType(part.id()))
        .emit_and_stop()
}

fn insert<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [object, composite] = inst.required_args()?;
    expect_part(cx, object, indexed(cx, composite)?)
}

fn shuffle<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const UNDEFINED: u32 = u32::MAX;
    let ty = cx.type_of_result(inst)?;
    let [first, second] = inst.required_args()?;
    let component = ty.element().or_poisoned()?;
    for vector in [first, second] {
        if cx.value(vector)?.element().or_poisoned()? != component {
            return cx.wrong_type(vector, format_args!("a vector of {component}")).emit_and_stop();
        }
    }
    expect_count(cx, inst, ty, second.following().len() as u64)?;
    let in_first = cx.value(first)?.count().or_unknown()?;
    let in_second = cx.value(second)?.count().or_unknown()?;
    let count = in_first.saturating_add(in_second);
    for arg in second.following() {
        let index = arg.required_word()?;
        if index != UNDEFINED && u64::from(index) >= count {
            let message = format!(
                "index {index} is out of range: the two vectors have {count} components, counted \
                 from 0"
            );
            return cx.error(code::COMPOSITE_INDEX, arg, message).emit_and_stop();
        }
    }
    Ok(())
}

/// The first pair of parts at which two types differ in more than their decorations.
pub(crate) fn logical_difference<'a>(one: Ty<'a>, other: Ty<'a>) -> Option<(Ty<'a>, Ty<'a>)> {
    let length = |array: Ty<'_>| array.inst.arg(1).and_then(Arg::id);
    let are_alike = |one: Ty<'a>, other: Ty<'a>| match (one.op(), other.op()) {
        (Op::TypeArray, Op::TypeArray) => length(one) == length(other),
        _ => one.is_struct() && other.is_struct() && one.count() == other.count(),
    };
    one.differences(other, are_alike).next()
}

fn copy_logical<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let result = inst.result_type_arg()?;
    let [value] = inst.required_args()?;
    let from = cx.value(value)?;
    let to = cx.type_of_result(inst)?;
    if from == to {
        let message = format!(
            "{} has the result type already, but `OpCopyLogical` must change the type",
            cx.show_arg(value)
        );
        return cx
            .error(code::INVALID_CAST, inst, message)
            .help("use `OpCopyObject`")
            .remedy(Remedy::Replace("OpCopyObject".into()))
            .emit_and_stop();
    }
    let Some((one, other)) = logical_difference(from, to) else { return Ok(()) };
    let message =
        format!("{} has {one} where {} has {other}", cx.show_arg(value), cx.show_arg(result));
    cx.error(code::INVALID_CAST, result, message)
        .help(
            "the types may differ only in decorations, and arrays must take their length from \
            the same constant",
        )
        .emit_and_stop()
}

fn copy_object<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.type_of_result(inst)?.is_void() {
        return Ok(());
    }
    cx.wrong_type(inst.result_type_arg()?, "a value's type").emit_and_stop()
}

//! Decorations on targets for which they mean nothing, which `spirv-val` accepts.

use spvasm_grammar::{Decoration as D, StorageClass as S};

use super::memory_qualifiers::memory_qualifier;
use super::parameter_attributes::parameter_attribute;
use super::precision::relaxed_precision;
use super::wording::{stray, target_type};
use crate::rules::prelude::*;

/// Checks one decoration that `spirv-val` accepts.
pub(super) fn check_meaning<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    match found.decoration {
        D::RelaxedPrecision => relaxed_precision(cx, target, found),
        D::FuncParamAttr => parameter_attribute(cx, target, found),
        D::Coherent | D::Volatile | D::NonReadable => memory_qualifier(cx, target, found),
        D::RowMajor | D::ColMajor | D::MatrixStride => matrix_member(cx, target, found),
        D::NoContraction => no_contraction(cx, target, found),
        D::FPFastMathMode => fast_math(cx, target, found),
        D::SaturatedConversion => saturated(cx, target, found),
        D::NoSignedWrap | D::NoUnsignedWrap => no_wrap(cx, target, found),
        D::Alignment | D::MaxByteOffset => pointer(cx, target, found),
        D::AlignmentId | D::MaxByteOffsetId => pointer_by_id(cx, target, found),
        D::Constant => global(cx, target, found),
        D::LinkageAttributes if target.op() != Op::Function => global(cx, target, found),
        D::NonUniform => object(cx, target, found),
        D::Invariant if found.member.is_some() => block_member(cx, target, found),
        D::Offset if found.member.is_none() => variable_in(cx, target, found, &[S::Output]),
        D::Index | D::Stream | D::XfbBuffer | D::XfbStride => {
            variable_in(cx, target, found, &[S::Output])
        }
        D::Flat | D::NoPerspective | D::Centroid | D::Sample | D::Patch => {
            variable_in(cx, target, found, &[S::Input, S::Output])
        }
        D::PerPrimitiveEXT | D::UserSemantic => {
            variable_in(cx, target, found, &[S::Input, S::Output])
        }
        D::PerVertexKHR => variable_in(cx, target, found, &[S::Input]),
        D::Location | D::Binding | D::DescriptorSet => external(cx, target, found),
        D::CounterBuffer => counter_buffer(cx, target, found),
        _ => Ok(()),
    }
}

fn matrix_member<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let ty = target_type(cx, target, found)?.without_arrays().or_poisoned()?;
    if ty.op() == Op::TypeMatrix {
        return Ok(());
    }
    stray(cx, code::MATRIX_DECORATION, target, found, "a matrix or an array of them")
}

/// What an instruction does, also where `OpSpecConstantOp` names it.
fn operation(inst: &Inst) -> Op {
    match inst.row() {
        Some(row) if inst.op() == Op::SpecConstantOp => row.op(),
        _ => inst.op(),
    }
}

fn no_contraction<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let row = target.row().or_poisoned()?;
    if row.class == "Arithmetic" || target.is_extended() {
        return Ok(());
    }
    stray(cx, code::ARITHMETIC_DECORATION, target, found, "an arithmetic instruction")
}

fn fast_math<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let row = target.row().or_poisoned()?;
    let holds_floats = |arg: Arg<'_>| {
        let ty = cx.type_at(arg);
        ty.is_some_and(|ty| ty.find(Ty::is_float).is_some())
    };
    let uses_floats = target.type_arg().is_some() && target.operands().any(holds_floats);
    let computes = matches!(row.class, "Arithmetic" | "Relational_and_Logical")
        && operation(target) != Op::Select;
    if !uses_floats {
        return stray(cx, code::ARITHMETIC_DECORATION, target, found, "an instruction on floats");
    }
    if computes || target.is_extended() || cx.has(Capability::FloatControls2) {
        return Ok(());
    }
    let needed = "arithmetic or a comparison, unless the module has `FloatControls2`";
    stray(cx, code::ARITHMETIC_DECORATION, target, found, needed)
}

fn saturated<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if matches!(operation(target), Op::ConvertFToU | Op::ConvertFToS | Op::UConvert | Op::SConvert)
    {
        return Ok(());
    }
    let needed = "`OpConvertFToU`, `OpConvertFToS`, `OpUConvert` or `OpSConvert`";
    stray(cx, code::ARITHMETIC_DECORATION, target, found, needed)
}

fn no_wrap<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    let is_signed = found.decoration == D::NoSignedWrap;
    let fits = if target.is_extended() {
        let is_standard = matches!(cx.import_name(target), Some("GLSL.std.450" | "OpenCL.std"));
        !is_standard || (is_signed && matches!(target.name(), "SAbs" | "s_abs"))
    } else {
        is_signed || target.op() != Op::SNegate
    };
    if fits {
        return Ok(());
    }
    let needed = "an instruction that can wrap in that way";
    stray(cx, code::ARITHMETIC_DECORATION, target, found, needed)
}

fn pointer<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if target.type_arg().is_some() && cx.type_of_result(target)?.is_pointer() {
        return Ok(());
    }
    stray(cx, code::POINTER_DECORATION, target, found, "a pointer")
}

fn pointer_by_id<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    pointer(cx, target, found)?;
    let value = found.parameter().or_missing()?;
    let def = cx.definition(value)?;
    let is_alignment = found.decoration == D::AlignmentId;
    let needed = if !def.is_constant() || !cx.type_of_result(def)?.is_int() {
        "an integer constant"
    } else if is_alignment && !cx.fixed_int(value)?.is_power_of_two() {
        "a power of two"
    } else {
        return Ok(());
    };
    let message =
        format!("`{}` needs {needed}, which {} is not", found.decoration, cx.show_arg(value));
    cx.warning(code::POINTER_DECORATION, value, message)
        .section("SPIR-V, Decoration")
        .defined(value)
        .emit_and_stop()
}

fn global<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if target.is_global_variable() || target.op() == Op::GraphARM {
        return Ok(());
    }
    let needed = match found.decoration {
        D::LinkageAttributes => "a function or a global variable",
        _ => "a global variable",
    };
    stray(cx, code::STRAY_DECORATION, target, found, needed)
}

fn object<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if target.type_arg().is_some() && !cx.type_of_result(target)?.is_void() {
        return Ok(());
    }
    stray(cx, code::STRAY_DECORATION, target, found, "a value")
}

fn block_member<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if cx.as_type(target)?.is_block() {
        return Ok(());
    }
    stray(cx, code::STRAY_DECORATION, target, found, "a variable or a member of a block")
}

/// A member's storage class is that of whichever variable holds it, so only ids are judged here.
fn variable_in<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>, classes: &[S]) -> Checked {
    let class = cx.result_type(target).and_then(Ty::storage);
    if found.member.is_some() || class.is_some_and(|class| classes.contains(&class)) {
        return Ok(());
    }
    let needed = format!("a member, or a variable in {}", either(classes));
    stray(cx, code::STRAY_DECORATION, target, found, &needed)
}

fn external<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    if !matches!(target.variable_class(), Some(S::Function | S::Private | S::Workgroup)) {
        return Ok(());
    }
    stray(cx, code::STRAY_DECORATION, target, found, "a variable that the pipeline sees")
}

fn counter_buffer<'a>(cx: &Cx<'a>, target: &'a Inst, found: Decorated<'a>) -> Checked {
    // The specification names only `Uniform`, but `StorageBuffer` has taken its place.
    let is_buffer =
        |def: &Inst| matches!(def.variable_class(), Some(S::Uniform | S::StorageBuffer));
    if !is_buffer(target) {
        return stray(cx, code::STRAY_DECORATION, target, found, "a buffer's variable");
    }
    let counter = found.parameter().or_missing()?;
    if is_buffer(cx.definition(counter)?) {
        return Ok(());
    }
    cx.wrong_kind(counter, "a buffer's variable")
        .into_warning(code::STRAY_DECORATION)
        .section("SPIR-V, Decoration")
        .emit_and_stop()
}

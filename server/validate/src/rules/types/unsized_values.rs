//! Values and variables whose types have no size.

use super::contents::{HOLDS_RUNTIME_ARRAY, contents};
use crate::rules::prelude::*;

const VALUES: &[Op] = &[Op::Undef, Op::Function, Op::FunctionParameter, Op::CompositeConstruct];

pub(super) const RULES: &[Rule] =
    &[Rule::When(has_runtime_arrays, &[check(VALUES, value)]), check(&[Op::Variable], variable)];

const SECTION: &str = "SPIR-V, Validation Rules for Shader Capabilities";

fn has_runtime_arrays(cx: &Cx<'_>) -> bool {
    !cx.all(Op::TypeRuntimeArray).is_empty()
}

fn is_unsized<'a>(cx: &Cx<'a>, ty: Ty<'a>) -> bool {
    let is_aggregate = ty.is_array() || ty.is_struct();
    is_aggregate
        && !cx.options.before_hlsl_legalization
        && contents(cx, ty).has(HOLDS_RUNTIME_ARRAY)
}

fn value<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.type_of_result(inst)?;
    if !is_unsized(cx, ty) {
        return Ok(());
    }
    let message =
        format!("{ty} has a runtime array, so it can be in a buffer but cannot be a value");
    cx.warning(code::UNSIZED_VALUE, inst.result_type_arg()?, message)
        .section(SECTION)
        .emit_and_stop()
}

fn variable<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let ty = cx.variable_type(inst).or_poisoned()?;
    let class = inst.variable_class().or_missing()?;
    let is_private = matches!(class, StorageClass::Function | StorageClass::Private);
    // Vulkan has an error for the runtime arrays.
    let has_no_size = ty.is_void() || (is_private && !cx.is_vulkan() && is_unsized(cx, ty));
    if !has_no_size || !cx.has(Capability::Shader) {
        return Ok(());
    }
    let message = format!(
        "{} holds {ty}, which has no size to allocate in `{class}`",
        cx.show(inst.result_id()?)
    );
    cx.warning(code::UNSIZED_VALUE, inst.result_type_arg()?, message)
        .section(SECTION)
        .emit_and_stop()
}

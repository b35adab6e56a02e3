//! The writes that a storage class, a stage or a function's control rules out.

use spvasm_grammar::FunctionParameterAttribute as Attribute;
use spvasm_semantics::written;

use super::access::writable;
use super::pointers::origin;
use crate::rule::Check;
use crate::rules::decorations::parameter_attributes::attribute;
use crate::rules::prelude::*;

const COOPERATIVE_STORES: &[Op] = &[Op::CooperativeMatrixStoreKHR, Op::CooperativeVectorStoreNV];
const OPENCL_WRITERS: &str = "vstoren vstore_half vstore_half_r vstore_halfn vstore_halfn_r \
    vstorea_halfn vstorea_halfn_r fract frexp lgamma_r modf remquo sincos";

pub(super) const RULES: &[Rule] = &[
    class_check("Atomic", storage_class),
    check(COOPERATIVE_STORES, storage_class),
    ext_check("GLSL.std.450", "Modf Frexp", storage_class),
    Rule::When(|cx| cx.has(Capability::MeshShadingEXT), &writers(task_payload)),
    Rule::When(has_pure_function, &writers(side_effect)),
];

/// The rows that run a rule for each instruction that can write.
pub(super) const fn writers(rule: Check) -> [Rule; 5] {
    [
        check(&[Op::Store, Op::CopyMemory, Op::CopyMemorySized, Op::ImageWrite], rule),
        class_check("Atomic", rule),
        check(COOPERATIVE_STORES, rule),
        ext_check("GLSL.std.450", "Modf Frexp", rule),
        ext_check("OpenCL.std", OPENCL_WRITERS, rule),
    ]
}

fn storage_class<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = written(cx.module, inst).or_missing()?;
    let class = cx.type_of_value(pointer)?.storage().or_missing()?;
    cx.leniently(departures::OTHER_WRITES, || writable(cx, pointer, class))
}

fn task_payload<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let pointer = written(cx.module, inst).or_missing()?;
    if cx.type_of_value(pointer)?.storage() != Some(StorageClass::TaskPayloadWorkgroupEXT) {
        return Ok(());
    }
    let may_write = |stage| stage != ExecutionModel::MeshEXT;
    let error = cx.stage_error(pointer, "writing the task payload", may_write).or_missing()?;
    error.into_warning(code::FORBIDDEN_ACCESS).section("SPV_EXT_mesh_shader").emit_and_stop()
}

/// The control of a function, if that says that it has no side effect.
fn purity(header: &Inst) -> Option<Arg<'_>> {
    let (arg, control) = header.find::<FunctionControl>()?;
    let is_pure = control.has(FunctionControl::Pure | FunctionControl::Const);
    if is_pure { Some(arg) } else { None }
}

fn has_pure_function(cx: &Cx<'_>) -> bool {
    cx.all(Op::Function).iter().any(|header| purity(header).is_some())
}

/// A `Pure` or `Const` function writes only its own variables.
fn side_effect<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let control = purity(cx.function.get().or_missing()?.header(cx.db())).or_missing()?;
    let pointer = written(cx.module, inst).or_missing()?;
    let declaration = origin(cx, pointer).or_poisoned()?;
    let id = declaration.result_id()?;
    let is_outside = declaration.is_global_variable() || declaration.op() == Op::FunctionParameter;
    if !is_outside || attribute(cx, id, Attribute::ByVal).is_some() {
        return Ok(());
    }
    let message = format!(
        "this writes {}, but {} says that the function has no side effect",
        cx.show(id),
        cx.show_arg(control)
    );
    cx.warning(code::FUNCTION_CONTROL, pointer, message)
        .section("SPIR-V, Function Control")
        .related(control, "it is declared so here")
        .emit_and_stop()
}

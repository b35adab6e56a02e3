//! Function calls and their arguments.

use rustc_hash::FxHashSet;

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[check(&[Op::FunctionCall], call)];

fn function_type<'a>(cx: &Cx<'a>, header: &Inst) -> Option<&'a Inst> {
    cx.def_of(header.arg(1)?).filter(|ty| ty.op() == Op::TypeFunction)
}

fn call<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [callee] = inst.required_args()?;
    let header = cx.definition(callee)?;
    if header.op() != Op::Function {
        return cx.wrong_kind(callee, "a function").emit_and_stop();
    }
    let returned = cx.type_of_result(header)?;
    if cx.type_of_result(inst)? != returned {
        let needed = format!("{}, which {} returns", cx.show_type(returned), cx.show_arg(callee));
        return cx
            .wrong_type(inst.result_type_arg()?, needed)
            .defined(callee)
            .remedy(Remedy::ResultType(returned.id()))
            .emit_and_stop();
    }
    let parameters = function_type(cx, header).or_missing()?.args_from(1);
    let arguments = inst.args_from(1);
    if parameters.len() != arguments.len() {
        let message = format!(
            "{} takes {}, not {}",
            cx.show_arg(callee),
            counted(parameters.len(), "argument"),
            arguments.len()
        );
        return cx.error(code::FUNCTION_SIGNATURE, callee, message).defined(callee).emit_and_stop();
    }
    for (parameter, argument) in parameters.zip(arguments) {
        pass(cx, parameter, argument).keep_going();
    }
    Ok(())
}

fn pass<'a>(cx: &Cx<'a>, parameter: Arg<'a>, argument: Arg<'a>) -> Checked {
    let wanted = cx.declared_type(parameter)?;
    let found = cx.value(argument)?;
    if wanted != found && !(cx.options.before_hlsl_legalization && point_alike(wanted, found)) {
        return cx
            .wrong_type(argument, cx.show_type(wanted))
            .related(parameter, "the parameter's type")
            .emit_and_stop();
    }
    let is_logical = cx.features.addressing == Some(AddressingModel::Logical)
        || cx.features.addressing == Some(AddressingModel::PhysicalStorageBuffer64);
    let class = wanted.storage().or_missing()?;
    if !is_logical
        || class == StorageClass::PhysicalStorageBuffer
        || cx.options.relax_logical_pointer
    {
        return Ok(());
    }
    let name = || cx.show_arg(argument);
    match class {
        StorageClass::UniformConstant
        | StorageClass::Function
        | StorageClass::Private
        | StorageClass::Workgroup
        | StorageClass::AtomicCounter => {}
        StorageClass::TileImageEXT | StorageClass::TileAttachmentQCOM => {}
        StorageClass::StorageBuffer => cx.require(
            &[Capability::VariablePointersStorageBuffer],
            argument,
            "passing a `StorageBuffer` pointer",
        )?,
        _ => {
            return cx
                .error(
                    code::POINTER_ARGUMENT,
                    argument,
                    format!("{} points into `{class}`, which a function cannot be passed", name()),
                )
                .emit_and_stop();
        }
    }
    let is_variable_pointer = match class {
        StorageClass::StorageBuffer | StorageClass::UniformConstant => true,
        _ => class == StorageClass::Workgroup && cx.has(Capability::VariablePointers),
    };
    let def = cx.definition(argument)?;
    if !(is_variable_pointer || def.is_variable() || def.op() == Op::FunctionParameter) {
        let message = format!(
            "{} comes from `{}`, but a pointer argument must be a variable or a parameter",
            name(),
            def.name()
        );
        cx.error(code::POINTER_ARGUMENT, argument, message)
            .defined(argument)
            .help("copy the value to a variable, and pass that")
            .emit();
    }
    Ok(())
}

fn has_decorations_of(ty: Ty<'_>, other: Ty<'_>) -> bool {
    let facts = |ty: Ty<'_>| {
        ty.module
            .decorations(ty.id())
            .map(|found| (found.decoration, found.member, found.word()))
            .collect()
    };
    let [own, others]: [FxHashSet<_>; 2] = [facts(ty), facts(other)];
    others.is_subset(&own)
}

/// Whether two pointers point to one type, or to arrays and structs of the same shape, and `found`
/// has every decoration of `wanted`.
fn point_alike<'a>(wanted: Ty<'a>, found: Ty<'a>) -> bool {
    let is_aggregate = |ty: Ty<'_>| ty.is_struct() || ty.op() == Op::TypeArray;
    let are_alike = |one: Ty<'a>, other: Ty<'a>| {
        is_aggregate(one)
            && (one.op(), one.count()) == (other.op(), other.count())
            && has_decorations_of(other, one)
    };
    let Some((one, other)) = wanted.pointee().zip(found.pointee()) else { return false };
    has_decorations_of(found, wanted) && one.differences(other, are_alike).next().is_none()
}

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
        passed_argument(cx, parameter, argument).keep_going();
    }
    Ok(())
}

fn passed_argument<'a>(cx: &Cx<'a>, parameter: Arg<'a>, argument: Arg<'a>) -> Checked {
    let wanted = cx.declared_type(parameter)?;
    let found = cx.value(argument)?;
    let fits =
        wanted == found || (cx.options.before_hlsl_legalization && point_alike(wanted, found));
    if !fits {
        return cx
            .wrong_type(argument, cx.show_type(wanted))
            .related(parameter, "the parameter's type")
            .emit_and_stop();
    }
    let Some(class) = wanted.storage() else { return Ok(()) };
    let is_logical = match cx.features.addressing {
        Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64) => {
            class != StorageClass::PhysicalStorageBuffer
        }
        _ => false,
    };
    if !is_logical || cx.options.relax_logical_pointer {
        return Ok(());
    }
    class_of_pointer_argument(cx, argument, class)?;
    origin_of_pointer_argument(cx, argument, class)
}

fn class_of_pointer_argument<'a>(cx: &Cx<'a>, argument: Arg<'a>, class: StorageClass) -> Checked {
    match class {
        StorageClass::UniformConstant
        | StorageClass::Function
        | StorageClass::Private
        | StorageClass::Workgroup
        | StorageClass::AtomicCounter
        | StorageClass::TileImageEXT
        | StorageClass::TileAttachmentQCOM => Ok(()),
        StorageClass::StorageBuffer => {
            let needed = [Capability::VariablePointersStorageBuffer];
            cx.require(&needed, argument, "passing a `StorageBuffer` pointer")
        }
        _ => {
            let name = cx.show_arg(argument);
            let message =
                format!("{name} points into `{class}`, which a function cannot be passed");
            cx.error(code::POINTER_ARGUMENT, argument, message).emit_and_stop()
        }
    }
}

fn origin_of_pointer_argument<'a>(cx: &Cx<'a>, argument: Arg<'a>, class: StorageClass) -> Checked {
    let allows_any_origin = match class {
        StorageClass::StorageBuffer | StorageClass::UniformConstant => true,
        StorageClass::Workgroup => cx.has(Capability::VariablePointers),
        _ => false,
    };
    let origin = cx.definition(argument)?;
    if allows_any_origin || origin.is_variable() || origin.op() == Op::FunctionParameter {
        return Ok(());
    }
    let message = format!(
        "{} comes from `{}`, but a pointer argument must be a variable or a parameter",
        cx.show_arg(argument),
        origin.name()
    );
    cx.error(code::POINTER_ARGUMENT, argument, message)
        .defined(argument)
        .help("copy the value to a variable, and pass that")
        .emit_and_stop()
}

/// What a decoration says, apart from the type that it is on.
#[derive(PartialEq, Eq, Hash)]
struct Statement {
    decoration: Decoration,
    member: Option<u32>,
    parameter: Option<u32>,
}

fn statements_about(ty: Ty<'_>) -> FxHashSet<Statement> {
    let statement = |found: Decorated<'_>| Statement {
        decoration: found.decoration,
        member: found.member,
        parameter: found.word(),
    };
    ty.module.decorations(ty.id()).map(statement).collect()
}

fn has_decorations_of(ty: Ty<'_>, other: Ty<'_>) -> bool {
    statements_about(other).is_subset(&statements_about(ty))
}

/// Whether two pointers point to one type, or to arrays and structs of the same shape, and `found`
/// has every decoration of `wanted`.
fn point_alike<'a>(wanted: Ty<'a>, found: Ty<'a>) -> bool {
    let is_aggregate = |ty: Ty<'_>| ty.is_struct() || ty.op() == Op::TypeArray;
    let are_alike = |one: Ty<'a>, other: Ty<'a>| {
        is_aggregate(one)
            && one.op() == other.op()
            && one.count() == other.count()
            && has_decorations_of(other, one)
    };
    let Some(wanted_pointee) = wanted.pointee() else { return false };
    let Some(found_pointee) = found.pointee() else { return false };
    has_decorations_of(found, wanted)
        && wanted_pointee.differences(found_pointee, are_alike).next().is_none()
}

//! Functions, their parameters, calls and returns.

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Function], function),
    Rule::Exempt(&[Op::FunctionParameter], "its `OpFunction` checks it"),
    check(&[Op::ConditionalEntryPointINTEL], |cx, inst| {
        cx.leniently(|| {
            cx.expect(inst.arg(0)?, &BOOL.constant())?;
            cx.defined_by(inst.arg(2)?, &[Op::Function]).map(drop)
        })
    }),
    check(&[Op::FunctionCall], call),
    check(&[Op::Return], return_nothing),
    check(&[Op::ReturnValue], return_value),
];

fn function_type<'a>(cx: &Cx<'a>, header: &Inst) -> Option<&'a Inst> {
    cx.def_of(header.arg(1)?).filter(|ty| ty.op() == Op::TypeFunction)
}

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [_, type_arg] = inst.args()?;
    let ty = cx.defined_by(type_arg, &[Op::TypeFunction])?;
    let declared = |stated: Arg<'a>, own: Arg<'a>, what: &str| {
        let wanted = cx.ty(stated.id()?)?;
        let found = cx.ty(own.id()?)?;
        let message = || {
            format!(
                "{} is {found}, but {} makes this {what} {}",
                cx.show_arg(own),
                cx.show_arg(type_arg),
                cx.show_type(wanted)
            )
        };
        (wanted != found).then(|| {
            cx.error(code::FUNCTION_SIGNATURE, own, message())
                .related(stated, "stated here")
                .remedy(Remedy::ResultType(wanted.id()))
        })
    };
    declared(ty.arg(0)?, inst.type_arg()?, "return type");
    let mut stated = ty.args_from(1);
    let is_among = |other: &&Inst| {
        matches!(other.op(), Op::FunctionParameter | Op::Line | Op::NoLine) || other.is_extended()
    };
    for parameter in
        cx.after(inst).take_while(is_among).filter(|other| other.op() == Op::FunctionParameter)
    {
        let Some(stated) = stated.next() else {
            let message = format!(
                "{} has only {}",
                cx.show_arg(type_arg),
                counted(ty.args_from(1).len(), "parameter")
            );
            return cx.error(code::FUNCTION_SIGNATURE, parameter, message).defined(type_arg).stop();
        };
        parameter.type_arg().and_then(|own| declared(stated, own, "parameter"));
    }
    let is_misspelt =
        || cx.after(inst).find(|other| !is_among(other)).is_some_and(|next| next.row().is_none());
    if stated.len() > 0 && !is_misspelt() {
        let message = format!(
            "the function lacks {} that {} has",
            counted(stated.len(), "parameter"),
            cx.show_arg(type_arg)
        );
        cx.warning(code::FUNCTION_SIGNATURE, type_arg, message).defined(type_arg);
    }
    Some(())
}

fn call<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [callee] = inst.args()?;
    let header = cx.def_of(callee)?;
    if header.op() != Op::Function {
        return cx.wrong_kind(callee, "a function").stop();
    }
    let returned = cx.result_type(header)?;
    if cx.result_type(inst)? != returned {
        let needed = format!("{}, which {} returns", cx.show_type(returned), cx.show_arg(callee));
        return cx
            .wrong_type(inst.type_arg()?, needed)
            .defined(callee)
            .remedy(Remedy::ResultType(returned.id()))
            .stop();
    }
    let parameters = function_type(cx, header)?.args_from(1);
    let arguments = inst.args_from(1);
    if parameters.len() != arguments.len() {
        let message = format!(
            "{} takes {}, not {}",
            cx.show_arg(callee),
            counted(parameters.len(), "argument"),
            arguments.len()
        );
        return cx.error(code::FUNCTION_SIGNATURE, callee, message).defined(callee).stop();
    }
    parameters.zip(arguments).for_each(|(parameter, argument)| _ = pass(cx, parameter, argument));
    Some(())
}

fn pass<'a>(cx: &Cx<'a>, parameter: Arg<'a>, argument: Arg<'a>) -> Option<()> {
    let wanted = cx.ty(parameter.id()?)?;
    let found = cx.value(argument)?;
    if wanted != found && !(cx.options.before_hlsl_legalization && point_alike(wanted, found)) {
        return cx
            .wrong_type(argument, cx.show_type(wanted))
            .related(parameter, "the parameter's type")
            .stop();
    }
    let is_logical = cx.features.addressing == Some(AddressingModel::Logical)
        || cx.features.addressing == Some(AddressingModel::PhysicalStorageBuffer64);
    let class = wanted.storage().filter(|&class| {
        is_logical
            && class != StorageClass::PhysicalStorageBuffer
            && !cx.options.relax_logical_pointer
    })?;
    use StorageClass as S;
    let name = || cx.show_arg(argument);
    match class {
        S::UniformConstant | S::Function | S::Private | S::Workgroup | S::AtomicCounter => {}
        S::TileImageEXT | S::TileAttachmentQCOM => {}
        S::StorageBuffer => cx.require(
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
                .stop();
        }
    }
    let is_variable_pointer = match class {
        S::StorageBuffer | S::UniformConstant => true,
        _ => class == S::Workgroup && cx.has(Capability::VariablePointers),
    };
    let def = cx.def_of(argument)?;
    if !(is_variable_pointer || def.is_variable() || def.op() == Op::FunctionParameter) {
        let message = format!(
            "{} comes from `{}`, but a pointer argument must be a variable or a parameter",
            name(),
            def.name()
        );
        cx.error(code::POINTER_ARGUMENT, argument, message)
            .defined(argument)
            .help("copy the value to a variable, and pass that");
    }
    Some(())
}

fn has_decorations_of(ty: Ty<'_>, other: Ty<'_>) -> bool {
    let facts = |ty: Ty<'_>| {
        ty.module
            .decorations(ty.id())
            .map(|found| (found.decoration, found.member, found.word()))
            .collect()
    };
    let [own, others]: [rustc_hash::FxHashSet<_>; 2] = [facts(ty), facts(other)];
    others.is_subset(&own)
}

/// Whether two pointers point to arrays and structs of the same shape, and `found` has every decoration of `wanted`.
fn point_alike<'a>(wanted: Ty<'a>, found: Ty<'a>) -> bool {
    let is_aggregate = |ty: Ty<'_>| ty.is_struct() || ty.op() == Op::TypeArray;
    let are_alike = |one: Ty<'a>, other: Ty<'a>| {
        is_aggregate(one)
            && (one.op(), one.count()) == (other.op(), other.count())
            && has_decorations_of(other, one)
    };
    let pointees = wanted
        .pointee()
        .filter(|&ty| is_aggregate(ty) && has_decorations_of(found, wanted))
        .zip(found.pointee());
    pointees.is_some_and(|(one, other)| one.differences(other, are_alike).next().is_none())
}

fn return_nothing<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let header = cx.function.get()?.header(cx.db());
    let returned = cx.result_type(header).filter(|ty| !ty.is_void())?;
    let message =
        format!("{} returns {returned}, so it needs `OpReturnValue`", cx.show(header.result()?));
    cx.error(code::FUNCTION_SIGNATURE, inst, message)
        .related(header.type_arg()?, "its return type")
        .stop()
}

fn return_value<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let [value] = inst.args()?;
    let header = cx.function.get()?.header(cx.db());
    let found = cx.value(value)?;
    let wanted = cx.result_type(header)?;
    if wanted.is_void() {
        let message = format!("{} returns void, so it needs `OpReturn`", cx.show(header.result()?));
        return cx
            .error(code::FUNCTION_SIGNATURE, inst, message)
            .related(header.type_arg()?, "its return type")
            .stop();
    }
    if found != wanted {
        return cx
            .wrong_type(value, cx.show_type(wanted))
            .related(header.type_arg()?, "the return type")
            .stop();
    }
    if cx.options.relax_logical_pointer {
        Some(())
    } else {
        needs_variable_pointers(cx, found, value.into(), "returning a pointer")
    }
}

/// Where addressing is logical, a pointer whose origin is only known at run time needs a capability.
pub(super) fn needs_variable_pointers<'a>(
    cx: &Cx<'a>,
    ty: Ty<'a>,
    place: Place,
    what: &str,
) -> Option<()> {
    if ty.is_pointer() && cx.features.addressing == Some(AddressingModel::Logical) {
        cx.require(
            &[Capability::VariablePointersStorageBuffer, Capability::VariablePointers],
            place,
            what,
        )?;
    }
    Some(())
}

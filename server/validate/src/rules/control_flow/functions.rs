//! Functions, their parameters and returns.

use crate::rules::memory::pointers::needs_variable_pointers;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Function], function),
    Rule::Exempt(&[Op::FunctionParameter], "its `OpFunction` checks it"),
    check(&[Op::ConditionalEntryPointINTEL], conditional_entry_point),
    check(&[Op::Return], return_nothing),
    check(&[Op::ReturnValue], return_value),
];

fn conditional_entry_point<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    cx.leniently(departures::VENDOR_INSTRUCTIONS, || {
        cx.expect(inst.required(0)?, &BOOL.constant())?;
        cx.defined_by(inst.required(2)?, &[Op::Function])?;
        Ok(())
    })
}

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_control, type_arg] = inst.required_args()?;
    let ty = cx.defined_by(type_arg, &[Op::TypeFunction])?;
    let stated = ty.required(0)?;
    as_stated(cx, type_arg, stated, inst.result_type_arg()?, "return type").keep_going();
    parameters(cx, inst, type_arg, ty)
}

/// Requires that a function's `own` return or parameter type is the one `stated` in its type.
fn as_stated<'a>(
    cx: &Cx<'a>,
    function_type: Arg<'a>,
    stated: Arg<'a>,
    own: Arg<'a>,
    what: &str,
) -> Checked {
    let wanted = cx.declared_type(stated)?;
    let found = cx.declared_type(own)?;
    if wanted == found {
        return Ok(());
    }
    let message = format!(
        "{} is {found}, but {} makes this {what} {}",
        cx.show_arg(own),
        cx.show_arg(function_type),
        cx.show_type(wanted)
    );
    cx.error(code::FUNCTION_SIGNATURE, own, message)
        .related(stated, "stated here")
        .remedy(Remedy::ResultType(wanted.id()))
        .emit_and_stop()
}

fn may_stand_among_parameters(inst: &Inst) -> bool {
    matches!(inst.op(), Op::FunctionParameter | Op::Line | Op::NoLine) || inst.is_extended()
}

/// Compares the parameters after `header` with those of `ty`, which `type_arg` names.
fn parameters<'a>(cx: &Cx<'a>, header: &'a Inst, type_arg: Arg<'a>, ty: &'a Inst) -> Checked {
    let mut unmatched = ty.args_from(1);
    for inst in cx.after(header) {
        if !may_stand_among_parameters(inst) {
            if inst.row().is_none() {
                // It may be a misspelt parameter.
                return Ok(());
            }
            break;
        }
        if inst.op() != Op::FunctionParameter {
            continue;
        }
        let Some(stated) = unmatched.next() else {
            let count = counted(ty.args_from(1).len(), "parameter");
            let message = format!("{} has only {count}", cx.show_arg(type_arg));
            return cx
                .error(code::FUNCTION_SIGNATURE, inst, message)
                .defined(type_arg)
                .emit_and_stop();
        };
        if let Some(own) = inst.type_arg() {
            as_stated(cx, type_arg, stated, own, "parameter").keep_going();
        }
    }
    if unmatched.len() > 0 {
        let count = counted(unmatched.len(), "parameter");
        let message = format!("the function lacks {count} that {} has", cx.show_arg(type_arg));
        cx.error(code::FUNCTION_SIGNATURE, type_arg, message)
            .tolerated(departures::MISSING_PARAMETERS)
            .defined(type_arg)
            .emit();
    }
    Ok(())
}

fn return_nothing<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let header = cx.function.get().or_missing()?.header(cx.db());
    let returned = cx.type_of_result(header)?;
    if returned.is_void() {
        return Ok(());
    }
    let message =
        format!("{} returns {returned}, so it needs `OpReturnValue`", cx.show(header.result_id()?));
    cx.error(code::FUNCTION_SIGNATURE, inst, message)
        .related(header.result_type_arg()?, "its return type")
        .emit_and_stop()
}

fn return_value<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [value] = inst.required_args()?;
    let header = cx.function.get().or_missing()?.header(cx.db());
    let found = cx.value(value)?;
    let wanted = cx.type_of_result(header)?;
    if wanted.is_void() {
        let message =
            format!("{} returns void, so it needs `OpReturn`", cx.show(header.result_id()?));
        return cx
            .error(code::FUNCTION_SIGNATURE, inst, message)
            .related(header.result_type_arg()?, "its return type")
            .emit_and_stop();
    }
    if found != wanted {
        return cx
            .wrong_type(value, cx.show_type(wanted))
            .related(header.result_type_arg()?, "the return type")
            .emit_and_stop();
    }
    if cx.options.relax_logical_pointer {
        return Ok(());
    }
    needs_variable_pointers(cx, found, value.into(), "returning a pointer")
}

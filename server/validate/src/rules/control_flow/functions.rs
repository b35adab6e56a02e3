//! Functions, their parameters and returns.

use crate::rules::memory::pointers::needs_variable_pointers;
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::Function], function),
    Rule::Exempt(&[Op::FunctionParameter], "its `OpFunction` checks it"),
    check(&[Op::ConditionalEntryPointINTEL], |cx, inst| {
        cx.leniently(departures::VENDOR_INSTRUCTIONS, || {
            cx.expect(inst.required(0)?, &BOOL.constant())?;
            cx.defined_by(inst.required(2)?, &[Op::Function]).map(drop)
        })
    }),
    check(&[Op::Return], return_nothing),
    check(&[Op::ReturnValue], return_value),
];

fn function<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, type_arg] = inst.required_args()?;
    let ty = cx.defined_by(type_arg, &[Op::TypeFunction])?;
    let declared = |stated: Arg<'a>, own: Arg<'a>, what: &str| -> Checked {
        let wanted = cx.declared_type(stated)?;
        let found = cx.declared_type(own)?;
        let message = || {
            format!(
                "{} is {found}, but {} makes this {what} {}",
                cx.show_arg(own),
                cx.show_arg(type_arg),
                cx.show_type(wanted)
            )
        };
        if wanted == found {
            return Ok(());
        }
        cx.error(code::FUNCTION_SIGNATURE, own, message())
            .related(stated, "stated here")
            .remedy(Remedy::ResultType(wanted.id()))
            .emit_and_stop()
    };
    declared(ty.required(0)?, inst.result_type_arg()?, "return type").keep_going();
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
            return cx
                .error(code::FUNCTION_SIGNATURE, parameter, message)
                .defined(type_arg)
                .emit_and_stop();
        };
        if let Some(own) = parameter.type_arg() {
            declared(stated, own, "parameter").keep_going();
        }
    }
    let is_misspelt =
        || cx.after(inst).find(|other| !is_among(other)).is_some_and(|next| next.row().is_none());
    if stated.len() > 0 && !is_misspelt() {
        let message = format!(
            "the function lacks {} that {} has",
            counted(stated.len(), "parameter"),
            cx.show_arg(type_arg)
        );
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

//! The functions that cooperative instructions call for each element or block.

use crate::rules::prelude::*;

/// The type of a function that an operand names.
pub(crate) struct Callback<'a> {
    pub returned: Ty<'a>,
    pub parameters: Vec<Ty<'a>>,
}

pub(crate) fn callback<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Checked<Callback<'a>> {
    let [_control, function_type] = cx.defined_by(arg, &[Op::Function])?.required_args()?;
    let declaration = cx.definition(function_type)?;
    if declaration.op() != Op::TypeFunction {
        return Err(Stop::Poisoned);
    }
    let returned = cx.declared_type(declaration.required(0)?)?;
    let mut parameters = Vec::new();
    for parameter in declaration.args_from(1) {
        parameters.push(cx.declared_type(parameter)?);
    }
    Ok(Callback { returned, parameters })
}

/// Reports a function of the wrong type. `needed` follows "to", as in "take two f32".
pub(crate) fn wrong_callback(cx: &Cx<'_>, arg: Arg<'_>, needed: String) -> Checked {
    let message = format!("`{}` needs {} to {needed}", arg.inst().name(), cx.show_arg(arg));
    cx.error(code::FUNCTION_SIGNATURE, arg, message).defined(arg).emit_and_stop()
}

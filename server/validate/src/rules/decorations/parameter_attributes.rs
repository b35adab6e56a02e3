//! The attributes that `FuncParamAttr` gives a parameter or a function's result.

use spvasm_grammar::FunctionParameterAttribute as Attribute;

use crate::rules::prelude::*;

const FOR_POINTER_PARAMETERS: &[Attribute] = &[
    Attribute::ByVal,
    Attribute::Sret,
    Attribute::NoAlias,
    Attribute::NoCapture,
    Attribute::NoWrite,
    Attribute::NoReadWrite,
];
const EXTENSIONS: &[Attribute] = &[Attribute::Zext, Attribute::Sext];

/// The decoration that gives an id an attribute.
pub(crate) fn attribute<'a>(cx: &Cx<'a>, id: Id, wanted: Attribute) -> Option<Decorated<'a>> {
    cx.decorations(id)
        .find(|found| found.decoration == Decoration::FuncParamAttr && found.get() == Some(wanted))
}

pub(super) fn parameter_attribute<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
) -> Checked {
    let id = target.result_id()?;
    let arg = found.parameter().or_missing()?;
    let own: Attribute = arg.get().or_missing()?;
    let warn = |fault: String| {
        cx.warning(code::PARAMETER_ATTRIBUTE, arg, format!("`{own}` {fault}"))
            .section("SPIR-V, Function Parameter Attribute")
            .declared(target)
    };
    if let Some(needed) = needed_target(cx, target, own)? {
        return warn(format!("is for {needed}, which {} is not", cx.show(id))).emit_and_stop();
    }
    let first = attribute(cx, id, own).or_missing()?;
    if first.arg != found.arg {
        let warning = warn(format!("is given to {} twice", cx.show(id)));
        return warning.related(first.arg, "first here").emit_and_stop();
    }
    if own == Attribute::Sext
        && let Some(other) = attribute(cx, id, Attribute::Zext)
    {
        let warning = warn(format!("and `Zext` exclude each other, but {} has both", cx.show(id)));
        return warning.related(other.arg, "the other one").emit_and_stop();
    }
    Ok(())
}

/// What an attribute is for, if its target is something else.
fn needed_target<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    own: Attribute,
) -> Checked<Option<&'static str>> {
    if !matches!(target.op(), Op::FunctionParameter | Op::Function) {
        return Ok(Some("a parameter or a function"));
    }
    let ty = cx.type_of_result(target)?;
    let is_pointer_parameter = ty.is_pointer() && target.op() == Op::FunctionParameter;
    if FOR_POINTER_PARAMETERS.contains(&own) && !is_pointer_parameter {
        return Ok(Some("a pointer parameter"));
    }
    let can_extend = ty.scalar().is_some_and(|scalar| scalar.is_int() || scalar.is_bool());
    if EXTENSIONS.contains(&own) && !can_extend {
        return Ok(Some("an integer"));
    }
    if own == Attribute::Sret && !is_first_parameter(cx, target) {
        return Ok(Some("the first parameter"));
    }
    Ok(None)
}

fn is_first_parameter(cx: &Cx<'_>, parameter: &Inst) -> bool {
    let mut earlier = cx.above(parameter.key()).map(Inst::op);
    earlier.find(|&op| matches!(op, Op::Function | Op::FunctionParameter)) == Some(Op::Function)
}

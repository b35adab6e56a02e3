//! Words the violations that [`spvasm_semantics::uniformity`] finds.

use spvasm_semantics::uniformity::{
    Need, Reason, Sink, Step, Violation, functions_with_needs, violations,
};

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(uniformity)];

const CODES: [Code; 4] = [
    code::NON_UNIFORM_CONTROL,
    code::NON_UNIFORM_DERIVATIVE,
    code::NON_UNIFORM_OPERAND,
    code::MISSING_NON_UNIFORM,
];

fn uniformity(cx: &Cx<'_>) -> Checked {
    if !CODES.into_iter().any(|code| cx.wants(code)) {
        return Ok(());
    }
    for function in functions_with_needs(cx.module) {
        for violation in violations(cx.db(), function) {
            report(cx, violation).keep_going();
        }
    }
    Ok(())
}

fn report(cx: &Cx<'_>, violation: &Violation) -> Checked {
    let Violation { sink, steps } = violation;
    let source = describe(cx, steps.last().or_missing()?);
    let mut warning = begin(cx, sink, &source)?;
    warning = match sink.need {
        _ if cx.is_vulkan() && !sink.vuid.is_empty() => warning.vuid(sink.vuid),
        Need::Derivative => warning.section("SPIR-V, Derivatives"),
        _ => warning.section(&format!("SPIR-V, {}", sink.inst.name())),
    };
    // The operand itself is where the warning stands.
    let is_news = |step: &&Step| Some(step.reason) != sink.operand.map(Reason::Value);
    // Related places are often shown in the order of the file. The numbers give the chain's.
    for (step, number) in steps.iter().filter(is_news).zip(1..) {
        warning = warning.related(step.place, format!("{number}. {}", describe(cx, step)));
    }
    warning.emit_and_stop()
}

fn begin<'c, 'a>(cx: &'c Cx<'a>, sink: &Sink, source: &str) -> Checked<Draft<'c, 'a>> {
    let Sink { place, group, .. } = *sink;
    let name = sink.inst.name();
    let operand = || sink.operand.or_missing();
    let warning = match sink.need {
        Need::Together => {
            let message = format!(
                "the whole {group} must execute `{name}` together, but control flow diverges \
                 before it: {source}"
            );
            cx.warning(code::NON_UNIFORM_CONTROL, place, message)
        }
        Need::Derivative => {
            let message = format!(
                "`{name}` takes derivatives, but control flow diverges within the quad before it: \
                 {source}"
            );
            cx.warning(code::NON_UNIFORM_DERIVATIVE, place, message).help(derivative_help(sink))
        }
        Need::Operand => {
            let operand = cx.show(operand()?);
            let message =
                format!("`{name}` needs {operand} to be uniform in the {group}, but {source}");
            cx.warning(code::NON_UNIFORM_OPERAND, place, message)
        }
        Need::Decoration => {
            let id = operand()?;
            let message = format!(
                "{} must be decorated `NonUniform`, since its descriptor is not uniform: {source}",
                cx.show(id)
            );
            let warning = cx.warning(code::MISSING_NON_UNIFORM, place, message);
            if !cx.has(Capability::ShaderNonUniform) {
                return Ok(warning.help("the decoration needs the capability `ShaderNonUniform`"));
            }
            warning
                .help("the decoration counts only on the very operand that the access takes")
                .remedy(Remedy::Decorate(id, None, "NonUniform".into()))
        }
    };
    Ok(warning)
}

fn derivative_help(sink: &Sink) -> &'static str {
    if sink.inst.name().ends_with("ImplicitLod") {
        "sample before the branch, or give the level of detail or the gradients explicitly"
    } else {
        "take the derivative before the branch"
    }
}

fn describe(cx: &Cx<'_>, step: &Step) -> String {
    match step.reason {
        Reason::Call(id) => format!("through this call of {}", cx.show(id)),
        Reason::Branch(id) => format!("the invocations part here, on {}", cx.show(id)),
        Reason::Value(id) => format!("{} is not uniform", cx.show(id)),
        Reason::Stored(id) => format!("{} gets its value here", cx.show(id)),
        Reason::Source(id, predicate) => format!("{} {predicate}", cx.show(id)),
    }
}

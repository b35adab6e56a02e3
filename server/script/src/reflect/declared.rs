//! Small questions about a module's declarations.

use spvasm_grammar::Op;
use spvasm_semantics::{Id, Inst, Module};

/// `%` and the `OpName` of an id.
pub fn alias(module: Module, id: Id) -> Option<String> {
    module.debug_name(id).filter(|name| !name.is_empty()).map(|name| format!("%{name}"))
}

/// The `OpFunctionParameter`s of a function.
pub fn parameters_of(module: Module<'_>, function: Id) -> impl Iterator<Item = &Inst> {
    let after_header = module.def(function).into_iter().flat_map(move |it| module.below(it.key()));
    after_header
        .take_while(|inst| !matches!(inst.op(), Op::Label | Op::FunctionEnd))
        .filter(|inst| inst.op() == Op::FunctionParameter)
}

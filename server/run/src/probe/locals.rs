//! Finds the local variables whose contents follow from a function's own loads and stores.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{Arg, Function, Id, Inst, Module, Ty};

use crate::trace::layout::{layout, scalars_before};

/// The part of a local variable that a pointer points to.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub variable: Id,
    /// The index of its first scalar among the variable's.
    pub first: usize,
    pub ty: Ty<'a>,
}

/// The pointers into the variables that a trace can show and that are only loaded and stored,
/// whole or by constant indexes. A function's pointer parameters count too, if it only loads
/// through all of them: what they point to is then the same throughout a call.
#[derive(Default)]
pub struct Locals<'a> {
    parts: FxHashMap<Id, Part<'a>>,
}

impl<'a> Locals<'a> {
    pub fn of(module: Module<'a>, function: Function) -> Locals<'a> {
        let mut locals = Locals::default();
        for inst in function.code(module.db()) {
            if let Some(id) = inst.result()
                && let Some(part) = locals.pointed_to(module, inst)
            {
                locals.parts.insert(id, part);
            }
        }
        let mut escaped = FxHashSet::default();
        let mut stored = FxHashSet::default();
        for inst in function.code(module.db()) {
            for arg in inst.args_from(0) {
                let Some(part) = locals.part(arg) else { continue };
                if !locals.is_followed(module, arg) {
                    escaped.insert(part.variable);
                } else if inst.op() == Op::Store {
                    stored.insert(part.variable);
                }
            }
        }
        let code = function.code(module.db());
        let parameters = code.filter(|inst| is_pointer_parameter(module, inst));
        let parameters: Vec<Id> = parameters.filter_map(|inst| inst.result()).collect();
        let is_only_loaded = |id: &Id| {
            locals.parts.contains_key(id) && !escaped.contains(id) && !stored.contains(id)
        };
        // A store through one parameter may change what another points to.
        if !parameters.iter().all(is_only_loaded) {
            escaped.extend(parameters);
        }
        locals.parts.retain(|_, part| !escaped.contains(&part.variable));
        locals
    }

    /// What an operand points to.
    pub fn part(&self, pointer: Arg) -> Option<Part<'a>> {
        self.parts.get(&pointer.id()?).copied()
    }

    fn pointed_to(&self, module: Module<'a>, inst: &Inst) -> Option<Part<'a>> {
        match inst.op() {
            Op::Variable => {
                let ty = module.variable_type(inst)?;
                layout(ty)?;
                Some(Part { variable: inst.result()?, first: 0, ty })
            }
            Op::FunctionParameter => {
                let pointer = module.result_type(inst)?;
                let ty = pointer.pointee()?;
                layout(ty)?;
                let part = Part { variable: inst.result()?, first: 0, ty };
                if pointer.storage() == Some(StorageClass::Function) { Some(part) } else { None }
            }
            Op::AccessChain | Op::InBoundsAccessChain => {
                let mut part = self.part(inst.arg(0)?)?;
                for index in inst.args_from(1) {
                    let index = module.int(index.id()?)?;
                    part.first += scalars_before(part.ty, index)?;
                    part.ty = part.ty.child(index)?;
                }
                Some(part)
            }
            _ => None,
        }
    }

    /// Whether the effect of this use of a pointer is known.
    fn is_followed(&self, module: Module, pointer: Arg) -> bool {
        let user = pointer.inst();
        match user.op() {
            Op::Load | Op::Store => pointer.position() == Some(0),
            Op::AccessChain | Op::InBoundsAccessChain => {
                user.result().is_some_and(|id| self.parts.contains_key(&id))
            }
            _ => module.is_non_semantic(user) || module.is_debug_info(user),
        }
    }
}

/// Whether an instruction is a parameter that may point to a caller's local variable.
fn is_pointer_parameter(module: Module, inst: &Inst) -> bool {
    inst.op() == Op::FunctionParameter
        && module.result_type(inst).and_then(|ty| ty.storage()) == Some(StorageClass::Function)
}

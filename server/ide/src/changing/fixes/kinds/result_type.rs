//! Corrects a result type to the one that the operands give.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{Chain, Inst, Module, Ty};
use spvasm_validate::{Remedy, fits};

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let type_arg = site.inst.type_arg()?;
    let current = module.result_type(site.inst)?;
    let right = match site.remedy() {
        Some(&Remedy::ResultType(id)) => module.spell(id),
        _ if site.arg == Some(type_arg) => derived_type(site, current)?,
        _ => return None,
    };
    if right == module.spell(current.id()) {
        return None;
    }
    site.writer.replace(type_arg, &right);
    let is_safe = !is_authors_decision(site.inst);
    Some(vec![site.fix(format!("Change the result type to `{right}`"), is_safe)])
}

/// Whether an instruction's type is something that the author states, and no operand computes.
///
/// Where it disagrees with another statement, either may be wrong. Parameters, for one, may only be
/// out of order.
fn is_authors_decision(inst: &Inst) -> bool {
    inst.is_variable() || matches!(inst.op(), Op::Function | Op::FunctionParameter)
}

/// The `%name` of the type that the instruction must have. It is declared if the module lacks it.
fn derived_type(site: &mut Site<'_, '_>, current: Ty<'_>) -> Option<String> {
    let module = site.module;
    let inst = site.inst;
    if let Some(Pointer { class, pointee }) = needed_pointer(module, inst) {
        if current.storage() == Some(class) && current.pointee().map(Ty::id) == Some(pointee.id()) {
            return None;
        }
        let slot = site.writer.declaration_slot(inst);
        let pointee = module.spell(pointee.id());
        return Some(site.writer.pointer_type(&slot, &class.to_string(), &pointee));
    }
    if !is_comparison(inst) || fits(module, inst, None, module.result_type(inst)?) != Some(false) {
        return None;
    }
    let components = module.type_of(inst.arg(0)?.id()?)?.lanes()?;
    let slot = site.writer.declaration_slot(inst);
    let bool_type = site.writer.bool_type(&slot);
    Some(site.writer.vector_type(&slot, &bool_type, components))
}

/// Whether an instruction gives a Boolean for each component of its first operand.
fn is_comparison(inst: &Inst) -> bool {
    inst.row().is_some_and(|row| row.class == "Relational_and_Logical")
        && !matches!(inst.op(), Op::Select | Op::Any | Op::All)
}

/// A pointer type that the module may lack.
struct Pointer<'a> {
    class: StorageClass,
    pointee: Ty<'a>,
}

/// The type that an access chain or a variable must have.
fn needed_pointer<'a>(module: Module<'a>, inst: &'a Inst) -> Option<Pointer<'a>> {
    if inst.op() == Op::Variable {
        let stated = module.result_type(inst)?;
        let pointee = if stated.is_pointer() { stated.pointee()? } else { stated };
        return Some(Pointer { class: inst.variable_class()?, pointee });
    }
    if inst.name().starts_with("OpUntyped") {
        return None;
    }
    let chain = Chain::of(module, inst)?;
    let class = module.type_of(chain.base)?.storage()?;
    Some(Pointer { class, pointee: chain.path().nth(chain.indexes.len())? })
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, mended};
    use crate::testing::shader;

    #[test]
    fn the_operands_give_the_type() {
        let after = shader("", "%x = OpFAdd %float %float_1 %float_1");
        check(
            &shader("", "%x = OpFAdd %ui$0nt %float_1 %float_1"),
            "Change the result type to `%float`",
            &after,
        );
        assert_eq!(
            mended(&shader("", "%x = OpIEqual %uint %uint_1 %uint_1")),
            shader("", "%x = OpIEqual %bool %uint_1 %uint_1")
        );
    }

    #[test]
    fn an_access_chain_gets_a_new_pointer_type() {
        let types = "%pair = OpTypeStruct %uint %float\n%ptr = OpTypePointer Function %pair";
        let body =
            |ty: &str| format!("%v = OpVariable %ptr Function\n%p = OpAccessChain {ty} %v %uint_1");
        let declared = format!("{types}\n%_ptr_Function_float = OpTypePointer Function %float");
        assert_eq!(
            mended(&shader(types, &body("%ptr"))),
            shader(&declared, &body("%_ptr_Function_float"))
        );
    }
}

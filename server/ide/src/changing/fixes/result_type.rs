//! Corrects a result type to the one that the operands give.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{Chain, Inst, Module, Ty};
use spvasm_validate::{Remedy, fits};

use super::Site;

/// The storage class and the pointee that an access chain or a variable must have. The module may lack that type.
fn pointer<'a>(module: Module<'a>, inst: &'a Inst) -> Option<(StorageClass, Ty<'a>)> {
    if inst.op() == Op::Variable {
        let stated = module.result_type(inst)?;
        return Some((
            inst.variable_class()?,
            if stated.is_pointer() { stated.pointee()? } else { stated },
        ));
    }
    let chain = Chain::of(module, inst).filter(|_| !inst.name().starts_with("OpUntyped"))?;
    Some((module.type_of(chain.base)?.storage()?, chain.path().nth(chain.indexes.len())?))
}

/// The `%name` of the Boolean type that a comparison of the first operand gives.
fn comparison(site: &mut Site<'_>) -> Option<String> {
    let module = site.module;
    let inst = site.inst;
    let is_test = inst.row()?.class == "Relational_and_Logical"
        && !matches!(inst.op(), Op::Select | Op::Any | Op::All);
    let lanes = module.type_of(inst.arg(0)?.id()?).filter(|_| is_test)?.lanes()?;
    let slot = site.writer.slot_for(inst);
    let boolean = site.writer.ty(&slot, "bool", Op::TypeBool, &[]);
    Some(if lanes == 1 {
        boolean
    } else {
        site.writer.ty(
            &slot,
            &format!("v{lanes}bool"),
            Op::TypeVector,
            &[&boolean, &lanes.to_string()],
        )
    })
}

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let inst = site.inst;
    let result = inst.type_arg()?;
    let current = module.result_type(inst)?;
    let right = match site.remedy() {
        Some(&Remedy::ResultType(id)) => site.module.spell(id),
        _ if site.arg != Some(result) => return None,
        _ if let Some((class, pointee)) = pointer(module, inst) => {
            if (current.storage(), current.pointee()) == (Some(class), Some(pointee)) {
                return None;
            }
            let slot = site.writer.slot_for(inst);
            let pointee = site.module.spell(pointee.id());
            site.writer.pointer(&slot, &class.to_string(), &pointee)
        }
        _ if fits(module, inst, None, current) == Some(false) => comparison(site)?,
        _ => return None,
    };
    if right == site.module.spell(current.id()) {
        return None;
    }
    site.writer.replace(result, &right);
    // A variable's or a function's type is a decision, not a consequence.
    site.offer(
        format!("Change the result type to `{right}`"),
        !matches!(inst.op(), Op::Variable | Op::Function),
    )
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

//! Drops `Aligned 0`, which older tools wrote for "no particular alignment".

use spvasm_grammar::{Kind, MemoryAccess, Quantifier, StorageClass};
use spvasm_semantics::{Arg, Inst, Module, Ty};

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let inst = site.inst;
    let blamed = site.arg?;
    let is_blamed = |mask: &Arg<'_>| {
        zero_alignment(*mask).is_some_and(|alignment| blamed == *mask || blamed == alignment)
    };
    let mask = masks(inst).find(is_blamed)?;
    // A physical pointer must state its alignment.
    if uses_physical_pointer(site.module, inst) {
        return None;
    }
    let other_bits = mask.word()? & !MemoryAccess::Aligned.0;
    if other_bits == 0 && can_be_left_out(mask) {
        site.writer.remove_token(mask);
    } else {
        site.writer.replace(mask, site.module.grammar().spell(Kind::MemoryAccess, other_bits));
    }
    site.writer.remove_token(zero_alignment(mask)?);
    Some(vec![site.safe_fix("Drop `Aligned 0`")])
}

fn masks(inst: &Inst) -> impl Iterator<Item = Arg<'_>> {
    inst.operands().filter(|arg| arg.kind() == Kind::MemoryAccess)
}

/// The `0` that follows a mask with `Aligned`.
fn zero_alignment(mask: Arg<'_>) -> Option<Arg<'_>> {
    if mask.word()? & MemoryAccess::Aligned.0 == 0 {
        return None;
    }
    // `Aligned` is the lowest bit with a parameter, so its own comes first.
    mask.following().next().filter(|alignment| alignment.word() == Some(0))
}

fn uses_physical_pointer(module: Module<'_>, inst: &Inst) -> bool {
    let mut classes = inst.uses().filter_map(|(_, id)| module.type_of(id).and_then(Ty::storage));
    classes.any(|class| class == StorageClass::PhysicalStorageBuffer)
}

/// Whether a mask is optional, and only its alignment follows it.
fn can_be_left_out(mask: Arg<'_>) -> bool {
    let inst = mask.inst();
    let last_operand = inst.row().and_then(|row| row.operands.last());
    masks(inst).count() == 1
        && mask.following().len() == 1
        && last_operand.is_some_and(|operand| operand.quantifier != Quantifier::One)
}

#[test]
fn the_other_bits_stay() {
    let module = |access: &str| {
        let body = format!(
            "%v = OpVariable %ptr Function\n%w = OpVariable %ptr Function\n{access} ; note"
        );
        crate::testing::shader("%ptr = OpTypePointer Function %uint", &body)
    };
    let rows = [
        ("%x = OpLoad %uint %v Aligned 0", "%x = OpLoad %uint %v"),
        ("OpStore %v %uint_1 Volatile|Aligned 0", "OpStore %v %uint_1 Volatile"),
        ("OpCopyMemory %v %w Aligned 0 Aligned 4", "OpCopyMemory %v %w None Aligned 4"),
    ];
    for (before, after) in rows {
        assert_eq!(crate::changing::fixes::testing::mended(&module(before)), module(after));
    }
}

//! Drops `Aligned 0`, which older tools wrote for "no particular alignment".

use spvasm_grammar::{Kind, MemoryAccess, StorageClass};
use spvasm_semantics::{Arg, Ty};

use super::Site;

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let inst = site.inst;
    let blamed = site.arg?;
    // `Aligned` is the lowest bit with a parameter, so its own comes first.
    let is_zero = |mask: &Arg<'_>| {
        let is_aligned = mask.word().is_some_and(|bits| bits & MemoryAccess::Aligned.0 != 0);
        let alignment = mask.following().next();
        is_aligned
            && alignment.is_some_and(|alignment| {
                alignment.word() == Some(0) && [*mask, alignment].contains(&blamed)
            })
    };
    let mask = inst.operands().filter(|arg| arg.kind() == Kind::MemoryAccess).find(is_zero)?;
    // A physical pointer must state its alignment.
    let mut classes = inst.uses().filter_map(|(_, id)| module.type_of(id).and_then(Ty::storage));
    if classes.any(|class| class == StorageClass::PhysicalStorageBuffer) {
        return None;
    }
    let rest = mask.word()? & !MemoryAccess::Aligned.0;
    let is_only = inst.operands().filter(|arg| arg.kind() == Kind::MemoryAccess).count() == 1;
    if rest == 0
        && is_only
        && mask.following().len() == 1
        && inst.row()?.operands.last()?.quantifier != spvasm_grammar::Quantifier::One
    {
        site.writer.remove_token(mask);
    } else {
        site.writer.replace(mask, module.grammar().spell(Kind::MemoryAccess, rest));
    }
    site.writer.remove_token(mask.following().next()?);
    site.offer("Drop `Aligned 0`", true)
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
        assert_eq!(super::testing::mended(&module(before)), module(after));
    }
}

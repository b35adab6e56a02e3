//! What instructions do with pointers: the parts of an access chain, and what is written through.

use spvasm_grammar::Op;

use crate::{Arg, Id, Inst, Module, Ty};

/// The pointer that an access chain starts from, the type that it reads that as, and its indexes.
pub struct Chain<'a> {
    /// The base pointer.
    pub base: Id,
    /// What the first index that is not `element` goes into.
    pub ty: Option<Ty<'a>>,
    /// The index that steps the base pointer itself.
    pub element: Option<Id>,
    /// The other indexes.
    pub indexes: Vec<Id>,
}

impl<'a> Chain<'a> {
    /// The parts of an access chain, if the instruction is one.
    pub fn of(module: Module<'a>, inst: &'a Inst) -> Option<Chain<'a>> {
        let name = Some(inst.name())
            .filter(|name| name.contains("AccessChain") && !name.starts_with("OpRaw"))?;
        let mut ids = inst.args_from(0).filter_map(Arg::id);
        let stated =
            if name.starts_with("OpUntyped") { Some(module.ty(ids.next()?)) } else { None };
        let base = ids.next()?;
        let element = if Chain::has_element(inst.op()) { Some(ids.next()?) } else { None };
        let ty = stated.unwrap_or_else(|| module.type_of(base)?.pointee());
        Some(Chain { base, ty, element, indexes: ids.collect() })
    }

    /// Whether a chain has an Element operand, which steps over whole objects, before its indexes.
    pub fn has_element(op: Op) -> bool {
        matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
            || matches!(op, Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR)
    }

    /// The type that it starts from, and then the type that each index reaches, as far as those are known.
    pub fn path(&self) -> impl Iterator<Item = Ty<'a>> {
        let mut indexes = self.indexes.iter();
        std::iter::successors(self.ty, move |ty| {
            ty.child(ty.module.int(*indexes.next()?).unwrap_or(u64::MAX))
        })
    }
}

/// The operand that an instruction writes through.
pub fn written<'a>(module: Module<'a>, inst: &'a Inst) -> Option<Arg<'a>> {
    let name = inst.name();
    if inst.is_extended() {
        // The only pointers that extended instructions do not write through are those of loads and of debug information.
        let reads = ["vload", "printf", "prefetch", "InterpolateAt", "Debug"]
            .iter()
            .any(|it| name.starts_with(it));
        let is_pointer = |arg: &Arg<'_>| {
            arg.id().and_then(|id| module.type_of(id)).is_some_and(|ty| ty.is_pointer())
        };
        return inst
            .args_from(0)
            .find(is_pointer)
            .filter(|_| !reads && !module.is_non_semantic(inst));
    }
    let writes =
        matches!(inst.op(), Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::ImageWrite)
            || name.starts_with("OpAtomic") && inst.op() != Op::AtomicLoad
            || name.starts_with("OpCooperative")
                && (name.contains("Store") || name.contains("Accumulate"))
            || name.ends_with("BlockWriteINTEL")
            || inst.op() == Op::TensorWriteARM;
    inst.arg(0).filter(|_| writes)
}

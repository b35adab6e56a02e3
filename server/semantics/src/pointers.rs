//! What instructions do with pointers: the parts of an access chain, and what is written through.

use spvasm_grammar::Op;

use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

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
        let name = inst.name();
        if !name.contains("AccessChain") || name.starts_with("OpRaw") {
            return None;
        }
        let mut ids = inst.args_from(0).filter_map(Arg::id);
        let base_type = if name.starts_with("OpUntyped") { Some(ids.next()?) } else { None };
        let base = ids.next()?;
        let element = if Chain::has_element(inst.op()) { Some(ids.next()?) } else { None };
        let ty = match base_type {
            Some(id) => module.ty(id),
            None => module.type_of(base).and_then(Ty::pointee),
        };
        Some(Chain { base, ty, element, indexes: ids.collect() })
    }

    /// Whether a chain has an Element operand, which steps over whole objects, before its indexes.
    pub fn has_element(op: Op) -> bool {
        matches!(
            op,
            Op::PtrAccessChain
                | Op::InBoundsPtrAccessChain
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
        )
    }

    /// The type that it starts from, and then the type that each index reaches, as far as those are
    /// known.
    pub fn path(&self) -> impl Iterator<Item = Ty<'a>> {
        let mut indexes = self.indexes.iter();
        std::iter::successors(self.ty, move |ty| {
            // An index that is no constant finds an element, but no member.
            let index = ty.module.int(*indexes.next()?).unwrap_or(u64::MAX);
            ty.child(index)
        })
    }
}

/// How the names begin of the extended instructions that take a pointer and do not write through
/// it.
const READING_EXTENDED: &[&str] = &["vload", "printf", "prefetch", "InterpolateAt", "Debug"];

/// The operand that an instruction writes through.
pub fn written<'a>(module: Module<'a>, inst: &'a Inst) -> Option<Arg<'a>> {
    if !inst.is_extended() {
        return if writes_through_first_argument(inst) { inst.arg(0) } else { None };
    }
    let only_reads = READING_EXTENDED.iter().any(|start| inst.name().starts_with(start));
    if only_reads || module.is_non_semantic(inst) {
        return None;
    }
    inst.args_from(0).find(|arg| {
        let ty = arg.id().and_then(|id| module.type_of(id));
        ty.is_some_and(Ty::is_pointer)
    })
}

fn writes_through_first_argument(inst: &Inst) -> bool {
    let name = inst.name();
    match inst.op() {
        Op::Store | Op::CopyMemory | Op::CopyMemorySized => true,
        Op::ImageWrite | Op::TensorWriteARM => true,
        Op::AtomicLoad => false,
        _ if name.starts_with("OpCooperative") => {
            name.contains("Store") || name.contains("Accumulate")
        }
        _ => name.starts_with("OpAtomic") || name.ends_with("BlockWriteINTEL"),
    }
}

//! Which part of which variable a pointer points to.

use smallvec::SmallVec;
use spvasm_grammar::Op;

use super::span::{Sizes, Span};
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

/// The most chains, copies and casts between a variable and a pointer that is followed to it.
const LONGEST_DERIVATION: usize = 32;

/// How a pointer is made from a variable or a parameter.
pub struct Derivation<'a> {
    /// The instruction that does not make its pointer from another.
    pub root: &'a Inst,
    /// The chains, copies and casts, from the pointer back to the root.
    pub steps: SmallVec<[&'a Inst; 4]>,
}

/// The part of a variable that a pointer points to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Part {
    pub span: Span,
    /// If not, the pointer is somewhere within the span.
    pub is_exact: bool,
}

/// Whether an instruction makes a pointer from the one in its first argument.
pub(crate) fn derives_pointer(module: Module<'_>, inst: &Inst) -> bool {
    match inst.op() {
        Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain
        | Op::PtrCastToGeneric
        | Op::GenericCastToPtr => true,
        Op::CopyObject | Op::Bitcast => module.result_type(inst).is_some_and(Ty::is_pointer),
        _ => false,
    }
}

impl<'a> Derivation<'a> {
    /// Follows a pointer back, unless the way is poisoned or too long.
    pub fn of(module: Module<'a>, pointer: Id) -> Option<Derivation<'a>> {
        let mut steps = SmallVec::new();
        let mut def = module.def(pointer)?;
        while derives_pointer(module, def) {
            if steps.len() == LONGEST_DERIVATION {
                return None;
            }
            steps.push(def);
            def = module.def_of(def.arg(0)?)?;
        }
        Some(Derivation { root: def, steps })
    }

    /// Whether a pointer made from this one would be too far from the root to be followed.
    pub(crate) fn is_longest(&self) -> bool {
        self.steps.len() == LONGEST_DERIVATION
    }

    /// The indexes that lead from the root's type to the pointer's, and whether they are all: a
    /// cast, or a step to a neighbouring object, ends them.
    pub fn indexes(&self, module: Module<'a>) -> (SmallVec<[Arg<'a>; 4]>, bool) {
        let mut indexes = SmallVec::new();
        for step in self.steps.iter().rev() {
            let stays = || step.arg(1).and_then(|element| module.number(element)) == Some(0);
            match step.op() {
                Op::CopyObject => {}
                Op::AccessChain | Op::InBoundsAccessChain => indexes.extend(step.args_from(1)),
                Op::PtrAccessChain | Op::InBoundsPtrAccessChain if stays() => {
                    indexes.extend(step.args_from(2));
                }
                _ => return (indexes, false),
            }
        }
        (indexes, true)
    }

    /// The part of `whole`, which is what the root points to.
    pub(crate) fn part(&self, module: Module<'a>, sizes: &mut Sizes, whole: Ty<'a>) -> Part {
        let mut span = Span { first: 0, count: sizes.scalars(whole) };
        let (indexes, is_complete) = self.indexes(module);
        if !is_complete {
            return Part { span, is_exact: false };
        }
        let mut ty = whole;
        for index in indexes {
            let child = module.number(index).and_then(|index| sizes.child(ty, index));
            let Some((child, part)) = child else { return Part { span, is_exact: false } };
            ty = child;
            span = part.placed_in(span);
        }
        Part { span, is_exact: true }
    }
}

//! The way from a variable to the part that a pointer points to.

use smallvec::SmallVec;
use spvasm_semantics::Chain;

use super::pointers::{DEEPEST, base_of};
use crate::rules::prelude::*;

/// One index of an access chain.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    /// The composite that it goes into.
    pub within: Ty<'a>,
    pub index: Arg<'a>,
}

/// What a pointer is derived from, and the indexes of all the chains since.
pub(crate) struct Path<'a> {
    pub root: &'a Inst,
    pub steps: SmallVec<[Step<'a>; 4]>,
}

impl<'a> Path<'a> {
    pub fn of(cx: &Cx<'a>, pointer: Arg<'_>) -> Checked<Path<'a>> {
        let mut root = cx.definition(pointer)?;
        let mut bases = SmallVec::<[Arg<'a>; 4]>::new();
        while let Some(base) = base_of(root) {
            if bases.len() == DEEPEST {
                return Err(Stop::Unknown);
            }
            bases.push(base);
            root = cx.definition(base)?;
        }
        let mut path = Path { root, steps: SmallVec::new() };
        for base in bases.into_iter().rev() {
            path.follow(cx, base)?;
        }
        Ok(path)
    }

    /// Adds the indexes of the instruction that has `base`.
    fn follow(&mut self, cx: &Cx<'a>, base: Arg<'a>) -> Checked {
        let inst = base.inst();
        if matches!(inst.op(), Op::CopyObject | Op::RawAccessChainNV) {
            return Ok(());
        }
        let is_untyped = base.position() == Some(1);
        let mut within = if is_untyped {
            cx.declared_type(inst.required(0)?)?
        } else {
            cx.type_of_value(base)?.pointee().or_missing()?
        };
        for index in base.following().skip(usize::from(Chain::has_element(inst.op()))) {
            self.steps.push(Step { within, index });
            let position = if within.is_struct() { cx.fixed_int(index)? } else { 0 };
            within = within.child(position).or_missing()?;
        }
        Ok(())
    }

    /// A decoration of the root, or of a member on the way.
    pub fn decoration(&self, cx: &Cx<'a>, wanted: Decoration) -> Option<Decorated<'a>> {
        let of_root = cx.decoration(self.root.result()?, wanted);
        of_root.or_else(|| self.steps.iter().find_map(|step| step.member_decoration(cx, wanted)))
    }

    /// The built-in that the pointer points to or into.
    pub fn builtin(&self, cx: &Cx<'a>) -> Option<BuiltIn> {
        self.decoration(cx, Decoration::BuiltIn)?.get()
    }
}

impl<'a> Step<'a> {
    /// A decoration of the member that it selects, if it selects one.
    pub fn member_decoration(self, cx: &Cx<'a>, wanted: Decoration) -> Option<Decorated<'a>> {
        if !self.within.is_struct() {
            return None;
        }
        let member = cx.int_at(self.index)?.try_into().ok()?;
        cx.member_decoration(self.within.id(), member, wanted)
    }
}

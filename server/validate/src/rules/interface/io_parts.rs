//! The inputs and outputs of an entry point, as the variables and members that carry decorations.

use std::rc::Rc;

use super::entry_points::{Listed, listed_variables};
use super::stage_sets::is_stage_io;
use crate::rules::decorations::wording::{among, subject};
use crate::rules::prelude::*;

/// An input or output variable, or a member of the struct that it holds.
pub(super) struct IoPart<'a> {
    pub variable: Listed<'a>,
    /// The variable, or the struct.
    pub owner: Id,
    pub member: Option<u32>,
    pub ty: Ty<'a>,
    pub own: Rc<[Decorated<'a>]>,
    /// For a member, the decorations of its variable.
    inherited: Rc<[Decorated<'a>]>,
}

impl<'a> IoPart<'a> {
    /// A decoration of its own.
    pub fn stated(&self, decoration: Decoration) -> Option<Decorated<'a>> {
        among(&self.own, decoration)
    }

    /// A decoration of its own, or else of its variable.
    pub fn effective(&self, decoration: Decoration) -> Option<Decorated<'a>> {
        self.stated(decoration).or_else(|| among(&self.inherited, decoration))
    }

    /// The number of its [`effective`](Self::effective) decoration.
    pub fn number(&self, decoration: Decoration) -> Option<u32> {
        self.effective(decoration)?.word()
    }

    pub fn builtin(&self) -> Option<BuiltIn> {
        self.stated(Decoration::BuiltIn)?.get()
    }

    pub fn is_output(&self) -> bool {
        self.variable.class == StorageClass::Output
    }

    /// For a message.
    pub fn name(&self, cx: &Cx<'_>) -> String {
        subject(cx, self.owner, self.member)
    }
}

/// Each input and output variable, followed by its members.
pub(super) fn io_parts<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>) -> Vec<IoPart<'a>> {
    let mut parts = Vec::new();
    for variable in listed_variables(entry).filter(|listed| is_stage_io(listed.class)) {
        let Some(ty) = cx.variable_type(variable.def) else { continue };
        let own: Rc<[Decorated<'a>]> = cx.decorations(variable.id).collect();
        let whole = IoPart {
            variable,
            owner: variable.id,
            member: None,
            ty,
            own: own.clone(),
            inherited: own.clone(),
        };
        parts.push(whole);
        let Some(held) = ty.without_arrays().filter(|ty| ty.is_struct()) else { continue };
        let members = held.members().zip(cx.member_decorations(held));
        for (index, (ty, decorations)) in (0..).zip(members) {
            let Some(ty) = ty else { continue };
            parts.push(IoPart {
                variable,
                owner: held.id(),
                member: Some(index),
                ty,
                own: decorations.into(),
                inherited: own.clone(),
            });
        }
    }
    parts
}

/// The parts of each variable: itself, and then its members.
pub(super) fn by_variable<'p, 'a>(
    parts: &'p [IoPart<'a>],
) -> impl Iterator<Item = &'p [IoPart<'a>]> {
    parts.chunk_by(|one, other| one.variable.id == other.variable.id)
}

//! The decorations of ids and members, with decoration groups resolved.

use spvasm_grammar::{Decoration, Number, Op};

use crate::index::List;
use crate::{Arg, Id, Inst, Module};

/// One decoration of one id or member.
#[derive(Debug, Clone, Copy)]
pub struct Decorated<'a> {
    /// Which.
    pub decoration: Decoration,
    /// The member, if it decorates one.
    pub member: Option<u32>,
    /// The decoration's operand. For one that comes through a group, this is where the group is decorated.
    pub arg: Arg<'a>,
}

impl<'a> Decorated<'a> {
    /// What a decorating instruction says of its direct target.
    pub fn of(inst: &'a Inst) -> Option<Decorated<'a>> {
        let (arg, decoration) = inst.find().filter(|_| inst.is_whole())?;
        // The instructions for strings apply nothing else.
        if matches!(inst.op(), Op::DecorateString | Op::MemberDecorateString) {
            arg.following().find_map(Arg::string)?;
        }
        Some(Decorated {
            decoration,
            member: inst.arg(1).filter(|&member| member != arg).and_then(Arg::word),
            arg,
        })
    }

    /// Its first parameter.
    pub fn parameter(self) -> Option<Arg<'a>> {
        self.arg.following().next()
    }

    /// Its first parameter as a number, such as an offset or a binding.
    pub fn word(self) -> Option<u32> {
        self.parameter()?.word()
    }

    /// Its first parameter as an enumerant, such as a built-in.
    pub fn get<T: Number>(self) -> Option<T> {
        self.parameter()?.get()
    }
}

impl<'a> Module<'a> {
    /// The decorations of an id and of its members, in order.
    pub fn decorations(self, id: Id) -> impl Iterator<Item = Decorated<'a>> {
        self.notes(id).iter().flat_map(move |note| {
            let grouped = matches!(note.op(), Op::GroupDecorate | Op::GroupMemberDecorate);
            let group = note
                .arg(0)
                .and_then(Arg::id)
                .filter(|_| grouped)
                .map_or(&[][..], |group| self.notes(group));
            let mentions = note
                .args_from(1)
                .take(if grouped { usize::MAX } else { 0 })
                .filter(move |arg| arg.id() == Some(id));
            let through_group = mentions.flat_map(move |mention| {
                let member = mention.following().next().and_then(Arg::word);
                group
                    .iter()
                    .filter_map(Decorated::of)
                    .map(move |decorated| Decorated { member, ..decorated })
            });
            Decorated::of(note).into_iter().chain(through_group)
        })
    }

    /// A decoration of the id itself.
    pub fn decoration(self, id: Id, decoration: Decoration) -> Option<Decorated<'a>> {
        self.decorations(id).find(|found| found.decoration == decoration && found.member.is_none())
    }

    /// Whether the id itself has a decoration.
    pub fn has_decoration(self, id: Id, decoration: Decoration) -> bool {
        self.decoration(id, decoration).is_some()
    }

    /// A decoration of one member. To visit every member, use [`member_decorations`](Self::member_decorations).
    pub fn member_decoration(
        self,
        id: Id,
        member: u32,
        decoration: Decoration,
    ) -> Option<Decorated<'a>> {
        self.decorations(id)
            .find(|found| found.decoration == decoration && found.member == Some(member))
    }

    /// The decorations of each member of a struct.
    pub fn member_decorations(self, ty: crate::Ty<'a>) -> Vec<Vec<Decorated<'a>>> {
        let mut members = vec![Vec::new(); ty.members().len()];
        for found in self.decorations(ty.id()) {
            found
                .member
                .and_then(|member| members.get_mut(member as usize))
                .into_iter()
                .for_each(|list| list.push(found));
        }
        members
    }

    /// The instructions that apply a decoration, in order.
    pub fn decorating(self, decoration: Decoration) -> &'a [Inst] {
        self.data.index.list(self.db, List::Decoration(decoration))
    }
}

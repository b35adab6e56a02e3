//! The decorations of ids and members, with decoration groups resolved.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spvasm_grammar::{Decoration, Number, Op};

use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::index::{List, applies_group};
use crate::inst::{Arg, Inst, Key};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;

/// One decoration of one id or member.
#[derive(Debug, Clone, Copy)]
pub struct Decorated<'a> {
    /// Which.
    pub decoration: Decoration,
    /// The member, if it decorates one.
    pub member: Option<u32>,
    /// The decoration's operand. For one that comes through a group, this is where the group is
    /// decorated.
    pub arg: Arg<'a>,
}

impl<'a> Decorated<'a> {
    /// What a decorating instruction says of its direct target.
    pub fn of(inst: &'a Inst) -> Option<Decorated<'a>> {
        if !inst.is_whole() {
            return None;
        }
        // It stands after the target, or after a member. Other instructions can be very long.
        let mut candidates = inst.args_from(1).take(2);
        let arg = candidates.find(|arg| arg.kind() == Decoration::KIND)?;
        let is_for_strings = matches!(inst.op(), Op::DecorateString | Op::MemberDecorateString);
        if is_for_strings && arg.following().all(|parameter| parameter.string().is_none()) {
            return None;
        }
        let member = if arg.position() == Some(2) { inst.arg(1)?.word() } else { None };
        Some(Decorated { decoration: arg.get()?, member, arg })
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

/// For each instruction that applies a group and each id in it, the member of each mention.
type GroupTargets = FxHashMap<(Key, Id), SmallVec<[Option<u32>; 1]>>;

/// One instruction can have tens of thousands of targets, which must not each search it.
#[salsa::tracked]
fn group_targets(db: &dyn Db, id: ModuleId) -> GroupTargets {
    let module = Module::new(db, id);
    let mut targets = GroupTargets::default();
    for inst in module.all(Op::GroupDecorate).iter().chain(module.all(Op::GroupMemberDecorate)) {
        for arg in inst.args_from(1) {
            let Some(target) = arg.id() else { continue };
            let member = arg.following().next().and_then(Arg::word);
            targets.entry((inst.key(), target)).or_default().push(member);
        }
    }
    targets
}

/// So many notes are searched in less time than a query takes.
const FEW_NOTES: usize = 64;

/// A struct can have thousands of notes, which its thousands of users must not each search.
#[salsa::tracked(returns(deref))]
fn notes_that_may_give(db: &dyn Db, module: ModuleId, id: Id, kind: Decoration) -> Vec<Inst> {
    let may_give = |note: &&Inst| match Decorated::of(note) {
        Some(found) => found.decoration == kind,
        None => applies_group(note.op()),
    };
    Module::new(db, module).notes(id).iter().filter(may_give).cloned().collect()
}

impl<'a> Module<'a> {
    /// The decorations of an id and of its members, in order.
    pub fn decorations(self, id: Id) -> impl Iterator<Item = Decorated<'a>> {
        self.decorations_among(self.notes(id), id)
    }

    /// The decorations of one kind that an id and its members have, in order.
    pub fn decorations_of_kind(
        self,
        id: Id,
        kind: Decoration,
    ) -> impl Iterator<Item = Decorated<'a>> {
        let mut notes = self.notes(id);
        if notes.len() > FEW_NOTES {
            notes = notes_that_may_give(self.db, self.id(), id, kind);
        }
        self.decorations_among(notes, id).filter(move |found| found.decoration == kind)
    }

    fn decorations_among(self, notes: &'a [Inst], id: Id) -> impl Iterator<Item = Decorated<'a>> {
        notes.iter().flat_map(move |note| {
            Decorated::of(note).into_iter().chain(self.through_group(note, id))
        })
    }

    /// The decorations that a note gives an id, if it applies a group.
    #[inline]
    fn through_group(self, note: &Inst, id: Id) -> Vec<Decorated<'a>> {
        let mut found = Vec::new();
        if applies_group(note.op())
            && let Some(group) = note.arg(0).and_then(Arg::id)
            && let Some(members) = group_targets(self.db, self.id()).get(&(note.key(), id))
        {
            for &member in members {
                let of_group = self.notes(group).iter().filter_map(Decorated::of);
                found.extend(of_group.map(|decorated| Decorated { member, ..decorated }));
            }
        }
        found
    }

    /// A decoration of the id itself.
    pub fn decoration(self, id: Id, decoration: Decoration) -> Option<Decorated<'a>> {
        self.decorations_of_kind(id, decoration).find(|found| found.member.is_none())
    }

    /// Whether the id itself has a decoration.
    pub fn has_decoration(self, id: Id, decoration: Decoration) -> bool {
        self.decoration(id, decoration).is_some()
    }

    /// A decoration of one member. To visit every member, use
    /// [`member_decorations`](Self::member_decorations).
    pub fn member_decoration(
        self,
        id: Id,
        member: u32,
        decoration: Decoration,
    ) -> Option<Decorated<'a>> {
        self.decorations_of_kind(id, decoration).find(|found| found.member == Some(member))
    }

    /// The decorations of each member of a struct.
    pub fn member_decorations(self, ty: Ty<'a>) -> Vec<Vec<Decorated<'a>>> {
        let mut members = vec![Vec::new(); ty.members().len()];
        for found in self.decorations(ty.id()) {
            if let Some(member) = found.member
                && let Some(list) = members.get_mut(member as usize)
            {
                list.push(found);
            }
        }
        members
    }

    /// The instructions that apply a decoration, in order.
    pub fn decorating(self, decoration: Decoration) -> &'a [Inst] {
        self.list(List::Decoration(decoration))
    }
}

impl Ty<'_> {
    /// `Block` or `BufferBlock`, if it is a struct with one of those.
    pub fn block_kind(self) -> Option<Decoration> {
        if !self.is_struct() {
            return None;
        }
        let kinds = [Decoration::Block, Decoration::BufferBlock].into_iter();
        let stated = kinds.filter_map(|kind| self.module.decoration(self.id(), kind));
        let first = stated.min_by_key(|found| found.arg.inst().key())?;
        Some(first.decoration)
    }

    /// Whether it has a [`block_kind`](Self::block_kind).
    pub fn is_block(self) -> bool {
        self.block_kind().is_some()
    }
}

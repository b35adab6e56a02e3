//! Which ids an instruction only says something about, and which it uses.

use spvasm_grammar::Op;

use crate::inst::Inst;
use crate::names::Id;

/// Whether an instruction's first argument is an id that it names, decorates or sets up.
#[inline]
fn describes_first_argument(op: Op) -> bool {
    matches!(
        op,
        Op::Name
            | Op::MemberName
            | Op::TypeForwardPointer
            | Op::ExecutionMode
            | Op::ExecutionModeId
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateString
            | Op::MemberDecorateIdEXT
    )
}

#[inline]
pub(crate) fn applies_group(op: Op) -> bool {
    matches!(op, Op::GroupDecorate | Op::GroupMemberDecorate)
}

/// The ids that an instruction is a [note](crate::Module::notes) of.
#[inline]
pub(super) fn subjects(inst: &Inst) -> impl Iterator<Item = Id> {
    let positions = match inst.op() {
        Op::EntryPoint => 1..2,
        op if applies_group(op) => 1..usize::MAX,
        op if describes_first_argument(op) => 0..1,
        _ => 0..0,
    };
    inst.args_from(positions.start).take(positions.len()).filter_map(|arg| arg.id())
}

/// The ids that an instruction uses otherwise than to name or decorate them.
#[inline]
pub(crate) fn real_uses(inst: &Inst) -> impl Iterator<Item = Id> {
    let among_uses = if inst.op() == Op::EntryPoint || subjects(inst).next().is_none() {
        0..usize::MAX
    } else if applies_group(inst.op()) {
        0..1
    } else {
        1..usize::MAX
    };
    inst.uses().skip(among_uses.start).take(among_uses.len()).map(|(_, id)| id)
}

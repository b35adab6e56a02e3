//! Removes the declarations that nothing uses, with their names and decorations.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Arg, Id, Inst, Module};
use spvasm_tree::Edit;

use crate::support::mention::in_comments;

/// These show an id to the host or to a linker, which may rely on it.
const VISIBLE: &[Decoration] =
    &[Decoration::SpecId, Decoration::BuiltIn, Decoration::LinkageAttributes];

/// These only name or decorate their first operand, and are removed with it.
const NOTES: &[Op] = &[
    Op::Name,
    Op::MemberName,
    Op::Decorate,
    Op::DecorateId,
    Op::DecorateString,
    Op::MemberDecorate,
    Op::MemberDecorateString,
    Op::MemberDecorateIdEXT,
    Op::TypeForwardPointer,
];

fn is_removable(module: Module<'_>, inst: &Inst) -> bool {
    let Some(id) = inst.result() else { return false };
    let is_declaration = inst.is_type()
        || inst.is_constant()
        || inst.is_variable()
        || matches!(inst.op(), Op::Undef | Op::String | Op::ExtInstImport);
    is_declaration
        && module.def(id).is_some()
        && !module.decorations(id).any(|found| VISIBLE.contains(&found.decoration))
}

/// The id that an instruction only names or decorates.
fn subject(inst: &Inst) -> Option<Id> {
    if NOTES.contains(&inst.op()) { inst.arg(0)?.id() } else { None }
}

fn mentioned_ids(inst: &Inst) -> impl Iterator<Item = Id> {
    inst.operands().filter_map(Arg::id)
}

pub(super) fn is_unused(module: Module<'_>, def: &Inst) -> bool {
    let Some(id) = def.result() else { return false };
    module.use_count(id) == 0
        && is_removable(module, def)
        && !in_comments(module).any(|mention| mention.id == id)
}

/// The ids that the `;!` comments and the instructions that must stay need, directly or not.
fn live_ids(module: Module<'_>) -> FxHashSet<Id> {
    let mut pending: Vec<Id> = in_comments(module).map(|mention| mention.id).collect();
    for inst in module.code() {
        if subject(inst).is_none() && !is_removable(module, inst) {
            pending.extend(mentioned_ids(inst));
        }
    }
    let mut live = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !live.insert(id) {
            continue;
        }
        for inst in module.def(id).into_iter().chain(module.notes(id)) {
            pending.extend(mentioned_ids(inst));
        }
    }
    live
}

pub(super) fn edits(module: Module<'_>) -> Vec<Edit> {
    // The operands of an instruction with a syntax error are unknown, and may be uses.
    if module.code().any(|inst| !inst.is_whole()) {
        return Vec::new();
    }
    let live = live_ids(module);
    let mut writer = Writer::new(module);
    for inst in module.code() {
        let Some(id) = subject(inst).or(inst.result()) else { continue };
        if !live.contains(&id) && module.def(id).is_some() {
            writer.remove(inst);
        }
    }
    writer.finish()
}

#[cfg(test)]
mod tests {
    use crate::changing::actions::{Action, applied};
    use crate::testing::{EXAMPLE, assert_valid, load};

    #[test]
    fn what_only_the_unused_use_goes_too() {
        let text = EXAMPLE.replace(
            "               OpName",
            "               OpName %scratch \"s\"\n               OpName",
        );
        let after = applied(Action::RemoveUnused, &text);
        let kept = EXAMPLE.split_inclusive('\n').filter(|line| !line.contains("%local"));
        assert_eq!(after, kept.collect::<String>());
        assert_valid(&after);
    }

    #[test]
    fn what_the_host_or_a_comment_can_see_stays() {
        let text = ";! %noted = 1\n\
            OpDecorate %spec SpecId 0\n\
            %uint = OpTypeInt 32 0\n\
            %spec = OpSpecConstant %uint 1\n\
            %noted = OpSpecConstant %uint 1\n";
        assert_eq!(
            applied(Action::RemoveUnused, &format!("{text}%idle = OpConstant %uint 2")),
            text
        );
    }

    #[test]
    fn it_is_offered_on_an_unused_declaration() {
        let suits = |marked: &str| {
            let (document, offset) = load(&EXAMPLE.replacen(&marked.replace("$0", ""), marked, 1));
            Action::RemoveUnused.suits(&document, offset)
        };
        assert_eq!([suits("%$0scratch ="), suits("%$0local =")], [true, false]);
    }
}

//! Removes the types, constants, variables, strings and imports that nothing uses, with their names and decorations.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::{Id, Inst, Module};
use spvasm_tree::Edit;

use crate::support::mention::in_comments;
use crate::support::writer::Writer;

/// These show an id to the host or to a linker, which may rely on it.
const VISIBLE: &[Decoration] =
    &[Decoration::SpecId, Decoration::BuiltIn, Decoration::LinkageAttributes];

fn is_removable(module: Module<'_>, inst: &Inst) -> bool {
    let is_declaration = inst.is_type()
        || inst.is_constant()
        || inst.is_variable()
        || matches!(inst.op(), Op::Undef | Op::String | Op::ExtInstImport);
    let is_hidden = |id| {
        module.def(id).is_some()
            && !module.decorations(id).any(|found| VISIBLE.contains(&found.decoration))
    };
    is_declaration && inst.result().is_some_and(is_hidden)
}

/// The id that an instruction only names or decorates, and so lives and dies with.
fn subject(inst: &Inst) -> Option<Id> {
    use Op as O;
    let is_note = matches!(
        inst.op(),
        O::Name | O::MemberName | O::Decorate | O::DecorateId | O::DecorateString
    ) || matches!(
        inst.op(),
        O::MemberDecorate
            | O::MemberDecorateString
            | O::MemberDecorateIdEXT
            | O::TypeForwardPointer
    );
    inst.arg(0).filter(|_| is_note)?.id()
}

pub(super) fn is_unused(module: Module<'_>, def: &Inst) -> bool {
    let is_idle =
        |id| module.use_count(id) == 0 && !in_comments(module).any(|mention| mention.id == id);
    def.result().is_some_and(is_idle) && is_removable(module, def)
}

pub(super) fn edits(module: Module<'_>) -> Vec<Edit> {
    // The operands of an instruction with a syntax error are unknown, and may be uses.
    if module.code().any(|inst| !inst.is_whole()) {
        return Vec::new();
    }
    let mentions = |inst: &Inst| inst.operands().filter_map(|arg| arg.id()).collect::<Vec<_>>();
    let roots = module.code().filter(|inst| subject(inst).is_none() && !is_removable(module, inst));
    let mut pending: Vec<Id> =
        roots.flat_map(mentions).chain(in_comments(module).map(|mention| mention.id)).collect();
    let mut live = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if live.insert(id) {
            pending.extend(module.def(id).into_iter().chain(module.notes(id)).flat_map(mentions));
        }
    }
    let mut writer = Writer::new(module);
    for inst in module.code() {
        if subject(inst)
            .or(inst.result())
            .is_some_and(|id| !live.contains(&id) && module.def(id).is_some())
        {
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
        let text = ";! %noted = 1\nOpDecorate %spec SpecId 0\n%uint = OpTypeInt 32 0\n%spec = OpSpecConstant %uint 1\n\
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

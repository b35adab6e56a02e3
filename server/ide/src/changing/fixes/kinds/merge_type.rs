//! Removes a duplicate type, and redirects its uses to the first.

use spvasm_grammar::Op;
use spvasm_semantics::{Id, Inst, Module};
use spvasm_validate::Remedy;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let Remedy::Merge(kept) = *site.remedy()? else { return None };
    let module = site.module;
    let duplicate = site.inst.result().filter(|&id| module.def(id).is_some())?;
    site.writer.remove(site.inst);
    for note in module.notes(duplicate) {
        let is_about_others_too = matches!(note.op(), Op::GroupDecorate | Op::GroupMemberDecorate);
        if !is_about_others_too && has_same_note(module, kept, note) {
            site.writer.remove(note);
        }
    }
    site.rename(module.name(duplicate), module.name(kept));

    // A decoration of only one of them would come to hold for the values of both.
    let is_safe =
        has_decorations_of(module, kept, duplicate) && has_decorations_of(module, duplicate, kept);
    let title = format!("Merge `{}` into `{}`", module.spell(duplicate), module.spell(kept));
    Some(vec![site.fix(title, is_safe)])
}

/// Whether an id has a note that says what `note` says of another id. Any `OpName` counts as alike.
fn has_same_note(module: Module<'_>, id: Id, note: &Inst) -> bool {
    let values = |inst| Inst::args_from(inst, 1).map(|arg| (arg.id(), arg.word(), arg.string()));
    let mut alike = module.notes(id).iter().filter(|own| own.op() == note.op());
    alike.any(|own| note.op() == Op::Name || values(own).eq(values(note)))
}

/// Whether `id` has every decoration that `other` has.
fn has_decorations_of(module: Module<'_>, id: Id, other: Id) -> bool {
    let mut decorations = module.notes(other).iter().filter(|note| note.op() != Op::Name);
    decorations.all(|note| has_same_note(module, id, note))
}

#[cfg(test)]
mod tests {
    use crate::changing::fixes::testing::{check, offered};
    use crate::testing::shader;

    fn noted(notes: &str, text: String) -> String {
        text.replace("%void = ", &format!("{notes}%void = "))
    }

    #[test]
    fn uses_go_to_the_first_and_comments_stay() {
        let before = shader("%si$0ze = OpTypeInt 32 0 ; size_t", "%x = OpCopyObject %size %uint_1");
        let after = shader("; size_t", "%x = OpCopyObject %uint %uint_1");
        let names = "OpName %uint \"uint\"\n";
        check(
            &noted(&format!("{names}OpName %size \"size\"\n"), before),
            "Merge `%size` into `%uint`",
            &noted(names, after),
        );
    }

    #[test]
    fn other_decorations_make_it_a_choice() {
        let text =
            noted("OpDecorate %size RelaxedPrecision\n", shader("%si$0ze = OpTypeInt 32 0", ""));
        assert_eq!(offered(&text)[0].title, "Merge `%size` into `%uint`?");
    }
}

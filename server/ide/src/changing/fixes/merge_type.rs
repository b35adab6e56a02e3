//! Removes a duplicate type, and redirects its uses to the first.

use spvasm_grammar::Op;
use spvasm_semantics::{Id, Inst, Module};
use spvasm_validate::Remedy;

use super::Site;

/// Whether a note of the duplicate says nothing new about the type that stays.
fn is_redundant(module: Module<'_>, note: &Inst, kept: Id) -> bool {
    let same_args = |other: &Inst| {
        let values =
            |inst| Inst::args_from(inst, 1).map(|arg| (arg.id(), arg.word(), arg.string()));
        values(note).eq(values(other))
    };
    module
        .notes(kept)
        .iter()
        .any(|other| other.op() == note.op() && (note.op() == Op::Name || same_args(other)))
}

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let Remedy::Merge(kept) = *site.remedy()? else { return None };
    let module = site.module;
    let duplicate = site.inst.result()?;
    module.def(duplicate)?;
    site.writer.remove(site.inst);
    let own = module
        .notes(duplicate)
        .iter()
        .filter(|note| !matches!(note.op(), Op::GroupDecorate | Op::GroupMemberDecorate));
    own.filter(|note| is_redundant(module, note, kept)).for_each(|note| site.writer.remove(note));
    site.writer.rename(module.name(duplicate), module.name(kept));
    // A decoration of only one of them would come to hold for the values of both.
    let is_alike = [(duplicate, kept), (kept, duplicate)].into_iter().all(|(one, other)| {
        module
            .notes(one)
            .iter()
            .all(|note| note.op() == Op::Name || is_redundant(module, note, other))
    });
    site.offer(
        format!("Merge `{}` into `{}`", site.module.spell(duplicate), site.module.spell(kept)),
        is_alike,
    )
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
        assert_eq!(offered(&text)[0].0, "Merge `%size` into `%uint`?");
    }
}

//! Removes a decoration of memory from an id that is no pointer.

use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::Decorated;
use spvasm_validate::code;

use super::Site;

/// These only allow a compiler to assume more, so a module does the same without them.
const PROMISES: &[Decoration] =
    &[Decoration::NonWritable, Decoration::NonReadable, Decoration::Restrict];

/// These ask for something, which the author may want on another id.
const DEMANDS: &[Decoration] = &[Decoration::Volatile, Decoration::Coherent, Decoration::Aliased];

pub(super) fn fix(site: &mut Site<'_>) -> Option<()> {
    let module = site.module;
    let note = Some(site.inst).filter(|inst| inst.op() == Op::Decorate)?;
    let decoration = Decorated::of(note)?.decoration;
    let target = note.arg(0)?.id()?;
    let is_safe = PROMISES.contains(&decoration);
    let is_known = is_safe || DEMANDS.contains(&decoration);
    if site.diagnostic.code != code::DECORATION_TARGET
        || !is_known
        || module.type_of(target)?.is_pointer()
    {
        return None;
    }
    site.writer.remove(note);
    site.offer(format!("Remove `{decoration}` from `{}`", site.module.spell(target)), is_safe)
}

#[test]
fn only_a_promise_goes_unasked() {
    let text = crate::testing::shader("", "%x = OpCopyObject %uint %uint_1");
    let decorated = |decoration: &str| {
        text.replace("%void = ", &format!("OpDecorate %x $0{decoration}\n%void = "))
    };
    super::testing::check(&decorated("NonWritable"), "Remove `NonWritable` from `%x`", &text);
    super::testing::check(&decorated("Volatile"), "Remove `Volatile` from `%x`?", &text);
}

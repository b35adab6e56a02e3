//! Removes a decoration of memory from an id that is no pointer.

use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::Decorated;

use crate::changing::fixes::fix::Fix;
use crate::changing::fixes::site::Site;

/// These only allow a compiler to assume more, so a module does the same without them.
const ASSUMPTIONS: &[Decoration] =
    &[Decoration::NonWritable, Decoration::NonReadable, Decoration::Restrict];

/// These ask for something, which the author may want on another id.
const REQUIREMENTS: &[Decoration] =
    &[Decoration::Volatile, Decoration::Coherent, Decoration::Aliased];

pub fn offer(site: &mut Site<'_, '_>) -> Option<Vec<Fix>> {
    let module = site.module;
    let note = site.inst;
    if note.op() != Op::Decorate {
        return None;
    }
    let decoration = Decorated::of(note)?.decoration;
    let target = note.arg(0)?.id()?;
    let is_assumption = ASSUMPTIONS.contains(&decoration);
    let is_for_memory = is_assumption || REQUIREMENTS.contains(&decoration);
    if !is_for_memory || module.type_of(target)?.is_pointer() {
        return None;
    }
    site.writer.remove(note);
    let title = format!("Remove `{decoration}` from `{}`", module.spell(target));
    Some(vec![site.fix(title, is_assumption)])
}

#[test]
fn only_a_promise_goes_unasked() {
    let text = crate::testing::shader("", "%x = OpCopyObject %uint %uint_1");
    let decorated = |decoration: &str| {
        text.replace("%void = ", &format!("OpDecorate %x $0{decoration}\n%void = "))
    };
    crate::changing::fixes::testing::check(
        &decorated("NonWritable"),
        "Remove `NonWritable` from `%x`",
        &text,
    );
    crate::changing::fixes::testing::check(
        &decorated("Volatile"),
        "Remove `Volatile` from `%x`?",
        &text,
    );
}

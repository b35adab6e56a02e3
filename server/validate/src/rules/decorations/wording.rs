//! Finding decorations, and wording the faults in them.

use rustc_hash::FxHashMap;

use crate::rules::module::syntax::{has_broken_note, has_unknown_opcode};
use crate::rules::prelude::*;

/// A decoration among those of one member.
pub(crate) fn among<'a>(list: &[Decorated<'a>], decoration: Decoration) -> Option<Decorated<'a>> {
    list.iter().copied().find(|found| found.decoration == decoration)
}

/// An id or one of its members, for a message.
pub(crate) fn subject(cx: &Cx<'_>, id: Id, member: Option<u32>) -> String {
    // Every member of a large struct may be at fault, so its names are gathered once.
    #[derive(Default)]
    struct MemberNames {
        by_struct: FxHashMap<Id, FxHashMap<u32, String>>,
    }
    let Some(member) = member else { return cx.show(id) };
    cx.memo(|memo: &mut MemberNames| {
        let names = memo.by_struct.entry(id).or_insert_with(|| member_names(cx, id));
        match names.get(&member) {
            Some(name) => format!("member {member} (`{name}`) of {}", cx.show(id)),
            None => format!("member {member} of {}", cx.show(id)),
        }
    })
}

/// The error that an id or its member lacks a decoration, unless a broken line may be the one.
///
/// `needed` is the decoration, and `why` follows it in the sentence.
pub(crate) fn missing_decoration<'c, 'a>(
    cx: &'c Cx<'a>,
    def: &'a Inst,
    member: Option<u32>,
    needed: &str,
    why: impl std::fmt::Display,
) -> Checked<Draft<'c, 'a>> {
    let id = def.result_id()?;
    if has_broken_note(cx, id) || has_unknown_opcode(cx) {
        return Err(Stop::Poisoned);
    }
    let member_arg = member.and_then(|member| def.arg(member as usize));
    let place = member_arg.map_or(def.name_place(), Place::from);
    let message = format!("{} needs the decoration `{needed}` {why}", subject(cx, id, member));
    Ok(cx.error(code::MISSING_DECORATION, place, message))
}

/// The error that a decoration is for `needed`, a phrase, and that its target is something else.
pub(crate) fn wrong_target<'c, 'a>(
    cx: &'c Cx<'a>,
    target: &Inst,
    found: Decorated<'_>,
    needed: &str,
) -> Draft<'c, 'a> {
    let name = target.result().map_or(String::new(), |id| subject(cx, id, found.member));
    let message = format!("`{}` is for {needed}, which {name} is not", found.decoration);
    cx.error(code::DECORATION_TARGET, found.arg, message)
        .related(target.name_place(), format!("it is an `{}`", target.name()))
}

/// Warns as [`wrong_target`] reports, of a target that `spirv-val` accepts.
pub(super) fn stray(
    cx: &Cx<'_>,
    code: Code,
    target: &Inst,
    found: Decorated<'_>,
    needed: &str,
) -> Checked {
    wrong_target(cx, target, found, needed)
        .into_warning(code)
        .section("SPIR-V, Decoration")
        .emit_and_stop()
}

/// The type of the value or the member that a decoration is on.
pub(super) fn target_type<'a>(
    cx: &Cx<'a>,
    target: &'a Inst,
    found: Decorated<'a>,
) -> Checked<Ty<'a>> {
    match found.member {
        Some(member) => cx.as_type(target)?.member(member.into()).or_poisoned(),
        None => cx.type_of_result(target),
    }
}

/// The names that `OpMemberName` gives the members of a struct.
fn member_names(cx: &Cx<'_>, id: Id) -> FxHashMap<u32, String> {
    let mut names = FxHashMap::default();
    for note in cx.notes(id).iter().filter(|note| note.op() == Op::MemberName) {
        if let Some([_, member, name]) = note.args()
            && let Some(member) = member.word()
            && let Some(name) = name.string()
            && !name.is_empty()
        {
            names.entry(member).or_insert_with(|| name.to_owned());
        }
    }
    names
}

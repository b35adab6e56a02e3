//! The id under the cursor, in an instruction or in a `;!` comment.

use spvasm_semantics::{Arg, Id, Module, Snapshot, TextRange, TextSize};

use crate::run_comments;

/// One mention of an id.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    /// Its module.
    pub module: Module<'a>,
    /// The id.
    pub id: Id,
    /// Its text, with the `%`.
    pub range: TextRange,
    /// The operand, unless it stands in a comment or is left over.
    pub arg: Option<Arg<'a>>,
}

/// The ids that a module's `;!` comments name, in order.
pub fn in_comments(module: Module<'_>) -> impl Iterator<Item = Mention<'_>> {
    run_comments::mentions(module).map(move |(range, id)| Mention { module, id, range, arg: None })
}

/// The id at an offset. Both of its ends count.
pub fn id_at(snapshot: &Snapshot, offset: TextSize) -> Option<Mention<'_>> {
    let Some(hit) = snapshot.hit(offset) else {
        let (module, range, id) = run_comments::id_at(snapshot, offset)?;
        return Some(Mention { module, id, range, arg: None });
    };
    let id = match hit.arg.and_then(Arg::id) {
        Some(id) => id,
        // A token that is left over in a broken instruction is no operand.
        None => hit.module.id_named(snapshot.slice(hit.range).strip_prefix('%')?)?,
    };
    Some(Mention { module: hit.module, id, range: hit.range, arg: hit.arg })
}

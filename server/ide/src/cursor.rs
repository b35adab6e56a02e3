//! The id under the cursor, in an instruction or in a `;!` comment.

use spvasm_semantics::{Arg, Id, Module, Snapshot, TextRange, TextSize};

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

/// The ids that a module's `;!` comments name, in order. A quoted string or a further `;` holds none.
pub fn in_comments(module: Module<'_>) -> impl Iterator<Item = Mention<'_>> {
    module.remarks().filter(|(_, text)| text.starts_with(";!")).flat_map(move |(range, text)| {
        let (mut names, mut quoted) = (Vec::new(), false);
        for (at, c) in text.char_indices().skip(2) {
            match c {
                '"' => quoted = !quoted,
                ';' if !quoted => break,
                '%' if !quoted => {
                    let name = text[at + 1..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
                    names.extend(name.map(|name| (range.start() + TextSize::new(at as u32), name)));
                }
                _ => {}
            }
        }
        names.into_iter().filter_map(move |(start, name)| {
            let range = TextRange::at(start, TextSize::of(name) + TextSize::of('%'));
            Some(Mention { module, id: module.id_named(name).filter(|_| !name.is_empty())?, range, arg: None })
        })
    })
}

/// The id at an offset. Both of its ends count.
pub fn id_at(snapshot: &Snapshot, offset: TextSize) -> Option<Mention<'_>> {
    let Some(hit) = snapshot.hit(offset) else {
        return in_comments(snapshot.piece_at(offset).module()).find(|found| found.range.contains_inclusive(offset));
    };
    let by_name = || hit.module.id_named(snapshot.slice(hit.range).strip_prefix('%')?);
    Some(Mention {
        module: hit.module,
        id: hit.arg.and_then(Arg::id).or_else(by_name)?,
        range: hit.range,
        arg: hit.arg,
    })
}

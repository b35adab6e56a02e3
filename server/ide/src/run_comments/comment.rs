//! Finds `;!` comments, and the ids that they mention.

use spvasm_script::{Script, Span};
use spvasm_semantics::{Id, Module, Snapshot, TextRange, TextSize};
use spvasm_tree::comments::STATEMENT_PREFIX;

/// A span of a script as a range of its file.
pub fn range(span: &Span) -> TextRange {
    TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32))
}

/// A `;!` comment.
pub(super) struct Comment<'a> {
    pub module: Module<'a>,
    pub range: TextRange,
    pub text: &'a str,
}

/// The `;!` comment that holds an offset.
pub(super) fn comment_at(snapshot: &Snapshot, offset: TextSize) -> Option<Comment<'_>> {
    let module = snapshot.piece_at(offset).module();
    let (range, text) =
        module.remarks().find(|(range, _)| range.start() < offset && offset <= range.end())?;
    if text.starts_with(STATEMENT_PREFIX) { Some(Comment { module, range, text }) } else { None }
}

/// Each mention of one of a module's ids in its `;!` comments, with the `%`.
pub fn mentions(module: Module) -> impl Iterator<Item = (TextRange, Id)> {
    let names = Script::of(module).ids.into_iter();
    names.filter_map(move |name| Some((range(&name.span), module.id_named(&name.text[1..])?)))
}

/// The id at an offset of a `;!` comment, where a variable's `OpName` names it too. Both ends of a
/// name count.
pub fn id_at(snapshot: &Snapshot, offset: TextSize) -> Option<(Module<'_>, TextRange, Id)> {
    let module = comment_at(snapshot, offset)?.module;
    let mut mentions = Script::of(module).ids.into_iter();
    let mention = mentions.find(|name| range(&name.span).contains_inclusive(offset))?;
    let name = &mention.text[1..];
    let id = match module.id_named(name) {
        Some(id) if !module.definitions(id).is_empty() => id,
        _ => {
            let mut variables = module.global_variables().filter_map(|inst| inst.result());
            variables.find(|&id| module.debug_name(id) == Some(name))?
        }
    };
    Some((module, range(&mention.span), id))
}

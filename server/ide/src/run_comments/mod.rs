//! Editor features inside `;!` comments, and the action that writes a first set of them.

mod complete;
mod diagnose;
mod starter;

use spvasm_script::{DIRECTIVES, FUNCTIONS, Interface, Script, Span};
use spvasm_semantics::{Id, Module, Snapshot, TextRange, TextSize};

pub use self::complete::{Suggestion, Suggestions, complete};
pub(crate) use self::diagnose::diagnose;
pub(crate) use self::starter::{invites_starter, starter};

/// A span of a script as a range of its file.
pub fn range(span: &Span) -> TextRange {
    TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32))
}

/// The `;!` comment that holds an offset, with its module.
fn comment_at(snapshot: &Snapshot, offset: TextSize) -> Option<(Module<'_>, TextRange, &str)> {
    let module = snapshot.piece_at(offset).module();
    let holds = |(range, text): &(TextRange, &str)| {
        text.starts_with(";!") && range.start() < offset && offset <= range.end()
    };
    module.remarks().find(holds).map(|(range, text)| (module, range, text))
}

/// Each mention of one of a module's ids in its `;!` comments, with the `%`.
pub fn mentions(module: Module) -> impl Iterator<Item = (TextRange, Id)> {
    Script::of(module)
        .ids
        .into_iter()
        .filter_map(move |it| Some((range(&it.span), module.id_named(&it.text[1..])?)))
}

/// The id at an offset of a `;!` comment, where a variable's `OpName` names it too. Both ends of a name count.
pub fn id_at(snapshot: &Snapshot, offset: TextSize) -> Option<(Module<'_>, TextRange, Id)> {
    let (module, ..) = comment_at(snapshot, offset)?;
    let name =
        Script::of(module).ids.into_iter().find(|it| range(&it.span).contains_inclusive(offset))?;
    let by_id = module.id_named(&name.text[1..]).filter(|&id| !module.definitions(id).is_empty());
    let by_name = || {
        module
            .global_variables()
            .filter_map(|it| it.result())
            .find(|&id| module.debug_name(id) == Some(&name.text[1..]))
    };
    Some((module, range(&name.span), by_id.or_else(by_name)?))
}

/// Markdown on the directive or function at an offset of a `;!` comment.
pub fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<(TextRange, String)> {
    let (_, comment, text) = comment_at(snapshot, offset)?;
    let at = usize::from(offset - comment.start());
    let start = text.get(..at)?.trim_end_matches(char::is_alphanumeric).len();
    let after = text[at..].trim_start_matches(char::is_alphanumeric);
    let word = &text[start..text.len() - after.len()];
    let (table, gap) = match (text[2.min(start)..start].trim(), after.starts_with('(')) {
        (_, true) => (FUNCTIONS, ""),
        ("", _) => (DIRECTIVES, " "),
        _ => return None,
    };
    let (name, example, meaning) = table.iter().find(|row| row.0 == word)?;
    Some((
        range(&(start..start + word.len())) + comment.start(),
        format!("```\n{name}{gap}{example}\n```\n{meaning}."),
    ))
}

fn compute_entries(interface: &Interface) -> impl Iterator<Item = &spvasm_script::Entry> {
    interface.entries.iter().filter(|it| it.model == spvasm_grammar::ExecutionModel::GLCompute)
}

/// An entry point's name as a comment writes it.
fn entry_label(name: &str) -> String {
    let is_bare =
        !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || ";,".contains(c));
    if is_bare { name.into() } else { format!("\"{}\"", name.replace(['\r', '\n'], " ")) }
}

#[cfg(test)]
mod tests;

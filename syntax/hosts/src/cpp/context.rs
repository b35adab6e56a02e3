//! What the code around a chain says of it: its variable, whether more is added, and whether it is
//! a format.

use std::ops::Range;

use super::chains::{Chain, Item};
use super::lexer::Kind;
use super::names::{Names, is_declaration};
use super::tokens::Tokens;
use crate::placeholders::Placeholders;

/// The functions whose format has fields in braces. One whose name ends in `printf` has
/// conversions.
const FORMATTERS: &[(&str, Placeholders)] = &[
    ("format", Placeholders::Braces),
    ("format_to", Placeholders::Braces),
    ("vformat", Placeholders::Braces),
    ("print", Placeholders::Braces),
    ("StrFormat", Placeholders::Printf),
    ("StrAppendFormat", Placeholders::Printf),
];

/// The functions that look for a string in another, which may begin and end anywhere in a module.
const MATCHERS: &[&str] =
    &["HasSubstr", "StartsWith", "EndsWith", "EXPECT_INST", "find", "contains", "ends_with"];

/// The name that a chain is assigned to or initializes.
pub(super) fn variable(tokens: &Tokens<'_>, chain: &Chain) -> Option<usize> {
    let before = chain.tokens.start.checked_sub(1)?;
    let after = Some(chain.tokens.end);
    let name = match tokens.text(Some(before)) {
        _ if tokens.kind(Some(before)) == Kind::MacroName => {
            // A macro with parameters is no constant.
            let next = &tokens.all[chain.tokens.start];
            let has_parameters =
                next.text == "(" && next.range.start() == tokens.all[before].range.end();
            let is_whole_macro = !has_parameters && tokens.kind(after) == Kind::EndOfDirective;
            return if is_whole_macro { Some(before) } else { None };
        }
        "=" if matches!(tokens.text(after), ";" | ",") => {
            let is_array = tokens.text(before.checked_sub(2)) == "[";
            before.checked_sub(if is_array { 3 } else { 1 })?
        }
        "(" | "{" if tokens.all[before].end == chain.tokens.end => {
            before.checked_sub(1).filter(|&name| is_declaration(tokens, name))?
        }
        _ => return None,
    };
    if tokens.all[name].kind == Kind::Word { Some(name) } else { None }
}

/// Whether a chain is only a part of a text: it is looked for, or other statements add to it.
pub(super) fn is_continued(
    tokens: &Tokens<'_>,
    names: &Names,
    chain: &Chain,
    variable: Option<usize>,
) -> bool {
    let before = chain.tokens.start.checked_sub(1);
    let neighbours = [tokens.kind(before), tokens.kind(Some(chain.tokens.end))];
    if neighbours[0] == Kind::Append || neighbours.contains(&Kind::Conditional) {
        return true;
    }
    let function = tokens.text(chain.tokens.start.checked_sub(2));
    if tokens.text(before) == "(" && MATCHERS.contains(&function) {
        return true;
    }
    if let Some(Item::Name(stream)) = chain.stream {
        return names.declaration(stream).is_none_or(|it| names.additions(tokens, it) > 1);
    }
    variable.is_some_and(|it| names.additions(tokens, names.declaration(it).unwrap_or(it)) > 0)
}

/// The placeholders of an argument, if it is the format of a call: its first string, with more
/// arguments after it.
fn format_of(tokens: &Tokens<'_>, argument: Range<usize>) -> Option<Placeholders> {
    let call = tokens.all[argument.start].parent?;
    let function = tokens.text(call.checked_sub(1));
    let row = FORMATTERS.iter().find(|(name, _)| *name == function);
    let is_printf = function.trim_end_matches("_s").to_ascii_lowercase().ends_with("printf");
    let placeholders = if is_printf { Placeholders::Printf } else { row?.1 };
    let is_string = |kind: Kind| matches!(kind, Kind::String | Kind::RawString);
    let is_first = !tokens.all[call..argument.start].iter().any(|token| is_string(token.kind));
    let end = if tokens.text(Some(argument.end)) == "." { argument.end + 4 } else { argument.end };
    if is_first && tokens.text(Some(end)) == "," { Some(placeholders) } else { None }
}

/// The placeholders of a chain, which may be a format itself or through one of its variable's
/// `uses`.
pub(super) fn placeholders(tokens: &Tokens<'_>, chain: &Chain, uses: &[usize]) -> Placeholders {
    let by_name = || uses.iter().find_map(|&name| format_of(tokens, name..name + 1));
    format_of(tokens, chain.tokens.clone()).or_else(by_name).unwrap_or(Placeholders::Template)
}

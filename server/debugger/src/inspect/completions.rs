//! Completes an expression.

use spvasm_script::data::{ListKind, Shape};

use super::frames::Frame;
use crate::debuggee::Debuggee;
use crate::expression::{is_word, parse};
use crate::values::Context;

/// The words that can stand at the end of a text.
pub struct Completions {
    /// Where the word that they replace starts in the text.
    pub start: usize,
    /// Whether they are members, and not variables.
    pub are_members: bool,
    /// Those that begin as that word does.
    pub words: Vec<String>,
}

/// The path that a text ends with.
fn last_path(text: &str) -> &str {
    let mut depth = 0;
    for (at, character) in text.char_indices().rev() {
        match character {
            ']' | ')' => depth += 1,
            '[' | '(' if depth > 0 => depth -= 1,
            '%' if depth == 0 => return &text[at..],
            _ if depth > 0 || is_word(character) || ".:".contains(character) => {}
            _ => return &text[at + character.len_utf8()..],
        }
    }
    text
}

impl Debuggee<'_> {
    /// What can stand at the end of a text, in a frame.
    pub fn complete(&self, frame: &Frame, text: &str) -> Completions {
        let before_word = text.trim_end_matches(is_word);
        let whole = before_word.strip_suffix('.');
        let (start, mut words) = match whole {
            Some(whole) => (before_word.len(), self.member_names(&frame.context, last_path(whole))),
            None => {
                let start = before_word.strip_suffix('%').unwrap_or(before_word).len();
                (start, self.names(frame))
            }
        };
        let typed = &text[start..];
        words.retain(|word| {
            word.starts_with(typed) || word.trim_start_matches('%').starts_with(typed)
        });
        Completions { start, are_members: whole.is_some(), words }
    }

    fn names(&self, frame: &Frame) -> Vec<String> {
        let context = &frame.context;
        let mut names = Vec::new();
        if !self.code.files().is_empty() {
            let in_source = self.locals(context).into_iter().chain(self.globals(context));
            names.extend(in_source.map(|named| named.name));
        }
        let results = self.computed(context).into_iter().filter_map(|def| def.result());
        for id in results.chain(self.variables.keys().copied()) {
            if self.value_of(context, id).is_ok() {
                names.push(self.module.spell(id));
            }
        }
        names.extend(["invocation", "lane"].map(String::from));
        names.sort_unstable();
        names.dedup();
        names
    }

    fn member_names(&self, context: &Context, path: &str) -> Vec<String> {
        let Ok(mut value) = parse(path).and_then(|whole| self.value(context, &whole)) else {
            return Vec::new();
        };
        if let Some(pointee) = self.pointee(context.invocation, &value) {
            value = pointee;
        }
        match (&value.layout.unwrapped().0.shape, &value.layout.shape) {
            (Shape::Struct(_, members), _) | (_, Shape::Struct(_, members)) => {
                members.iter().map(|member| member.label()).collect()
            }
            (_, Shape::List(list)) if list.kind == ListKind::Vector => {
                "xyzw".chars().take(list.len.unwrap_or(0)).map(String::from).collect()
            }
            _ => Vec::new(),
        }
    }
}

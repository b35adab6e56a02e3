//! Reads the records that describe images and samplers.

use crate::problem::{Problem, Result, choices};
use crate::syntax::statement::{Name, Value, ValueKind};

/// The words that a member takes, with what each stands for.
pub(super) type Words<T> = &'static [(&'static str, T)];

/// The members that a record gives.
#[derive(Default)]
pub(super) struct Members<'a>(Vec<(&'a str, &'a Value)>);

impl<'a> Members<'a> {
    /// Refuses a member that is not among the `known` ones.
    pub fn new(given: &'a [(Name, Value)], known: &[(&str, Vec<String>)]) -> Result<Members<'a>> {
        let names: Vec<_> = known.iter().map(|(name, _)| *name).collect();
        if let Some((name, _)) = given.iter().find(|(name, _)| !names.contains(&&*name.text)) {
            let message = format!("this has no `{}`{}", name.text, choices(&name.text, &names));
            return Err(Problem::at(&name.span, message));
        }
        Ok(Members(given.iter().map(|(name, value)| (&*name.text, value)).collect()))
    }

    /// A record of one member.
    pub fn only(name: &'a str, value: &'a Value) -> Members<'a> {
        Members(vec![(name, value)])
    }

    pub fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.iter().rfind(|(given, _)| *given == name).map(|(_, value)| *value)
    }

    /// What a member's word stands for, if the member is given.
    pub fn choice<T: Copy>(&self, name: &str, table: &[(&str, T)]) -> Result<Option<T>> {
        self.get(name).map(|value| pick(name, value, table)).transpose()
    }
}

/// What the word of the member `name` stands for.
pub(super) fn pick<T: Copy>(name: &str, value: &Value, table: &[(&str, T)]) -> Result<T> {
    let typed = word(value).unwrap_or_default();
    match table.iter().find(|(known, _)| *known == typed) {
        Some(&(_, meaning)) => Ok(meaning),
        None => {
            let message = format!("this cannot be its {name}{}", choices(typed, &words(table)));
            Err(Problem::at(&value.span, message))
        }
    }
}

pub(super) fn words<T>(table: &[(&str, T)]) -> Vec<String> {
    table.iter().map(|(word, _)| word.to_string()).collect()
}

pub(super) fn word(value: &Value) -> Option<&str> {
    match &value.kind {
        ValueKind::Atom(word) => Some(word),
        _ => None,
    }
}

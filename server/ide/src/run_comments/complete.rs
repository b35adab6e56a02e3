//! Completion inside a `;!` comment.

use spvasm_grammar::Environment;
use spvasm_script::data::Scalar;
use spvasm_script::{
    DIRECTIVES, FUNCTIONS, Interface, Place, Role, Step, entry_label, parse_place,
};
use spvasm_semantics::{Snapshot, TextRange, TextSize};
use spvasm_tree::comments::{self, STATEMENT_PREFIX};
use spvasm_validate::Code;

use super::comment::{Comment, comment_at};

/// What can be written at an offset.
#[derive(Debug)]
pub struct Suggestions {
    /// The start of the word that was typed, which a suggestion replaces.
    pub range: TextRange,
    /// The likeliest first.
    pub items: Vec<Suggestion>,
}

/// One thing that can be written.
#[derive(Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// What the list shows.
    pub label: String,
    /// Its type or meaning, in a few words.
    pub detail: String,
    /// The plain text to insert.
    pub insert: String,
}

fn item(label: impl Into<String>, detail: impl Into<String>, suffix: &str) -> Suggestion {
    let label = label.into();
    Suggestion { insert: format!("{label}{suffix}"), label, detail: detail.into() }
}

fn words<S: Into<String>>(words: impl IntoIterator<Item = S>, suffix: &str) -> Vec<Suggestion> {
    words.into_iter().map(|word| item(word, "", suffix)).collect()
}

/// `None` outside a `;!` comment.
pub fn complete(snapshot: &Snapshot, offset: TextSize) -> Option<Suggestions> {
    let comment = comment_at(snapshot, offset)?;
    let (line, after) = comment.text.split_at_checked((offset - comment.range.start()).into())?;
    let line = line.strip_prefix(STATEMENT_PREFIX)?;
    let (before, typed) = line.split_at(word_start(line));
    let range = TextRange::new(offset - TextSize::of(typed), offset);
    let is_in_remark = before.contains(';');
    if is_in_remark {
        return Some(Suggestions { range, items: Vec::new() });
    }
    let mut statement = before.to_owned();
    if !begins_statement(before, typed) {
        statement.insert_str(0, &unfinished_above(&comment));
    }
    let interface = Interface::of(comment.module, &[]);
    let items = suggest(&interface, statement.trim_start(), after.trim().is_empty());
    Some(Suggestions { range, items })
}

/// Where the word at the end of a line starts. Environments and codes have dots and dashes.
fn word_start(line: &str) -> usize {
    let directive = line.trim_start().split_once(char::is_whitespace);
    let marks = if matches!(directive, Some(("target" | "allow" | "warn" | "deny", _))) {
        "_%.-"
    } else {
        "_%"
    };
    line.trim_end_matches(|c: char| c.is_alphanumeric() || marks.contains(c)).len()
}

/// Whether a line is a statement of its own, even below a bracket that is left open.
fn begins_statement(before: &str, typed: &str) -> bool {
    match before.split_whitespace().next() {
        Some(first) => before.contains('=') || DIRECTIVES.iter().any(|(name, ..)| *name == first),
        None => typed.starts_with('%') || (typed.len() > 1 && "expect".starts_with(typed)),
    }
}

/// The statement of the comments above, if one of its brackets is still open.
fn unfinished_above(comment: &Comment) -> String {
    let mut statement = String::new();
    for (_, text) in comment.module.remarks().take_while(|(range, _)| *range != comment.range) {
        let Some(body) = comments::statement(text) else { continue };
        let body = body.split(';').next().unwrap_or_default();
        if body.contains('=') {
            statement.clear();
        }
        statement += body;
        if !has_open_bracket(&statement) {
            statement.clear();
        }
    }
    statement
}

fn has_open_bracket(text: &str) -> bool {
    text.matches(['[', '{', '(']).count() > text.matches([']', '}', ')']).count()
}

fn suggest(interface: &Interface, statement: &str, is_last: bool) -> Vec<Suggestion> {
    let (directive, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
    let place = if directive == "expect" { rest } else { statement };
    match (directive, place.split_once('=')) {
        ("", _) => {
            let directives = DIRECTIVES.iter().map(|(name, _, meaning)| item(*name, *meaning, " "));
            inputs(interface, is_last).into_iter().chain(directives).collect()
        }
        ("target", _) if rest.trim().is_empty() => {
            words(Environment::ALL.iter().map(|it| it.name), "")
        }
        ("allow" | "warn" | "deny", _) => words(Code::all().map(Code::name), ""),
        ("entry" | "dispatch", _) if rest.trim().is_empty() => {
            words(interface.runnable().map(|(_, name)| entry_label(&name)), "")
        }
        ("dispatch", _) => match rest.split_once(" push ").filter(|it| !is_finished(it.1)) {
            Some((_, value)) => in_value(interface, "push", value),
            None => words(["groups", "push", "times"], " "),
        },
        ("spec", None) => {
            interface.constants.iter().map(|it| item(it.id.to_string(), &it.name, " = ")).collect()
        }
        ("expect", Some((_, value))) if value.contains(" within ") => {
            words(["absolute", "relative", "ulp"], "")
        }
        ("expect", Some((_, value))) if is_finished(value) => words(["within"], " "),
        (_, Some((place, value))) => in_value(interface, place, value),
        ("expect", None) if rest.trim().is_empty() => buffers(interface),
        (_, None) if place.ends_with(':') => ports(interface, place.trim_start()),
        (_, None) => place
            .strip_suffix('.')
            .and_then(|it| parse_place(it).ok())
            .map_or(Vec::new(), |it| members(interface, &it, "")),
    }
}

fn is_finished(value: &str) -> bool {
    let value = value.trim();
    !value.is_empty() && !has_open_bracket(value) && !value.ends_with(['&', '@'])
}

/// Each resource and constant, with a value unless the line has one already.
fn inputs(interface: &Interface, with_value: bool) -> Vec<Suggestion> {
    let suffix = |value: Option<String>| match value {
        Some(value) if with_value => format!(" = {value}"),
        _ => String::new(),
    };
    let settable = interface.variables.iter().filter(|it| !matches!(it.role, Role::Output(_)));
    let variables = settable.map(|it| {
        let index = if it.array.is_some() && with_value { "[0]" } else { "" };
        item(&it.name, it.describe(), &format!("{index}{}", suffix(it.example(64))))
    });
    let constants = interface.constants.iter().map(|it| {
        item(
            &it.name,
            format!("{}, SpecId {}", it.scalar, it.id),
            &suffix(Some(it.scalar.show(it.default))),
        )
    });
    variables.chain(constants).collect()
}

fn buffers(interface: &Interface) -> Vec<Suggestion> {
    interface
        .variables
        .iter()
        .filter(|it| !matches!(it.role, Role::Sampler(_) | Role::Push(_) | Role::Input(_)))
        .map(|it| item(&it.name, it.describe(), ""))
        .collect()
}

/// What can follow `arg:`, `in:` or `out:`.
fn ports(interface: &Interface, typed: &str) -> Vec<Suggestion> {
    let mut items: Vec<Suggestion> = Vec::new();
    for variable in &interface.variables {
        let port = variable.port.map(|port| port.to_string()).unwrap_or_default();
        if let Some(rest) = port.strip_prefix(typed)
            && items.iter().all(|it| it.label != rest)
        {
            items.push(item(rest, format!("{}: {}", variable.name, variable.describe()), ""));
        }
    }
    items
}

fn members(interface: &Interface, place: &Place, suffix: &str) -> Vec<Suggestion> {
    interface
        .members_at(place)
        .iter()
        .map(|it| item(it.label(), it.layout.to_string(), suffix))
        .collect()
}

fn in_value(interface: &Interface, place: &str, value: &str) -> Vec<Suggestion> {
    let Ok(mut place) = parse_place(place) else { return Vec::new() };
    // Each open bracket, with the step that leads from it to the cursor.
    let mut open: Vec<(char, Option<Step>)> = Vec::new();
    for (at, c) in value.char_indices() {
        let word = || {
            value[..at]
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap_or_default()
        };
        match (c, open.last_mut()) {
            ('[' | '{' | '(', _) => {
                open.push((c, (c == '[' || word() == "fill").then_some(Step::Index(0))))
            }
            (']' | '}' | ')', _) => drop(open.pop()),
            (':', Some(('{', step))) => *step = Some(Step::Member(word().into())),
            (',', Some(('{', step))) => *step = None,
            _ => {}
        }
    }
    let image = interface.variable_at(&place).and_then(|it| match &it.role {
        Role::Image(image) => Some(image.members()),
        Role::Sampler(sampler) => Some(sampler.members()),
        _ => None,
    });
    match (open.last(), image) {
        (Some(('{', None)), Some(image)) => words(image.into_iter().map(|it| it.0), ": "),
        (Some(('{', None)), None) => {
            place.steps.extend(open.into_iter().filter_map(|it| Some((it.1?, 0..0))));
            members(interface, &place, ": ")
        }
        (Some(('{', Some(Step::Member(name)))), Some(image)) if name != "texels" => {
            words(image.into_iter().filter(|it| it.0 == name).flat_map(|it| it.1), "")
        }
        _ if is_finished(value) => Vec::new(),
        _ => {
            let mut items = if value.ends_with('&') { buffers(interface) } else { Vec::new() };
            items.extend(FUNCTIONS.iter().map(|(name, parameters, meaning)| {
                item(*name, format!("{parameters}: {meaning}"), "(")
            }));
            let casts = if open.is_empty() { &Scalar::NAMED[..] } else { &[] };
            items.extend(casts.iter().map(|it| {
                item(
                    it.to_string(),
                    format!("A packed array of {it}, whatever the module declares"),
                    "(",
                )
            }));
            items
        }
    }
}

//! Completion inside a `;!` comment.

use spvasm_grammar::Environment;
use spvasm_script::data::Scalar;
use spvasm_script::{
    DIRECTIVES, FUNCTIONS, Interface, Place, Role, Span, Step, entry_label, parse_place,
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
    let is_first_argument = rest.trim().is_empty();
    match directive {
        "" => {
            let mut items = inputs(interface, is_last);
            items.extend(DIRECTIVES.iter().map(|(name, _, meaning)| item(*name, *meaning, " ")));
            items
        }
        "target" if is_first_argument => words(Environment::ALL.iter().map(|env| env.name), ""),
        "allow" | "warn" | "deny" => words(Code::all().map(Code::name), ""),
        "entry" | "dispatch" if is_first_argument => {
            words(interface.runnable().map(|(_, name)| entry_label(&name)), "")
        }
        "dispatch" => match rest.split_once(" push ") {
            Some((_, value)) if !is_finished(value) => in_value(interface, "push", value),
            _ => words(["groups", "push", "times"], " "),
        },
        "spec" if !statement.contains('=') => {
            let constants = interface.constants.iter();
            constants.map(|constant| item(constant.id.to_string(), &constant.name, " = ")).collect()
        }
        "expect" if is_first_argument => buffers(interface),
        "expect" => match rest.split_once('=') {
            Some((_, value)) if value.contains(" within ") => {
                words(["absolute", "relative", "ulp"], "")
            }
            Some((_, value)) if is_finished(value) => words(["within"], " "),
            _ => in_assignment(interface, rest),
        },
        _ => in_assignment(interface, statement),
    }
}

/// What can follow the start of `PLACE = VALUE`.
fn in_assignment(interface: &Interface, typed: &str) -> Vec<Suggestion> {
    if let Some((place, value)) = typed.split_once('=') {
        return in_value(interface, place, value);
    }
    if typed.ends_with(':') {
        return ports(interface, typed.trim_start());
    }
    match typed.strip_suffix('.').map(parse_place) {
        Some(Ok(place)) => members(interface, &place, ""),
        _ => Vec::new(),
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
    let mut items = Vec::new();
    for variable in &interface.variables {
        if matches!(variable.role, Role::Output(_)) {
            continue;
        }
        let index = if variable.array.is_some() && with_value { "[0]" } else { "" };
        let value = suffix(variable.example(64));
        items.push(item(&variable.name, variable.describe(), &format!("{index}{value}")));
    }
    for constant in &interface.constants {
        let detail = format!("{}, SpecId {}", constant.scalar, constant.id);
        let value = suffix(Some(constant.scalar.show(constant.default)));
        items.push(item(&constant.name, detail, &value));
    }
    items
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

/// A bracket that is not closed before the cursor.
struct OpenBracket {
    symbol: char,
    /// The step that leads from its value to the part at the cursor.
    step: Option<Step>,
}

fn last_word(text: &str) -> &str {
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The brackets that a value leaves open, outermost first.
fn open_brackets(value: &str) -> Vec<OpenBracket> {
    let mut open: Vec<OpenBracket> = Vec::new();
    for (at, symbol) in value.char_indices() {
        let before = &value[..at];
        let innermost_struct = open.last_mut().filter(|bracket| bracket.symbol == '{');
        match (symbol, innermost_struct) {
            ('[' | '{' | '(', _) => {
                let holds_elements = symbol == '[' || last_word(before) == "fill";
                let step = if holds_elements { Some(Step::Index(0)) } else { None };
                open.push(OpenBracket { symbol, step });
            }
            (']' | '}' | ')', _) => {
                open.pop();
            }
            (':', Some(bracket)) => bracket.step = Some(Step::Member(last_word(before).into())),
            (',', Some(bracket)) => bracket.step = None,
            _ => {}
        }
    }
    open
}

fn in_value(interface: &Interface, place: &str, value: &str) -> Vec<Suggestion> {
    let Ok(mut place) = parse_place(place) else { return Vec::new() };
    let open = open_brackets(value);
    // An image or a sampler has settings in the place of members, each with the words that it
    // takes.
    let settings = interface.variable_at(&place).and_then(|variable| match &variable.role {
        Role::Image(image) => Some(image.members()),
        Role::Sampler(sampler) => Some(sampler.members()),
        _ => None,
    });
    if let Some(OpenBracket { symbol: '{', step }) = open.last() {
        match (step, settings) {
            (None, Some(settings)) => {
                return words(settings.into_iter().map(|(name, _)| name), ": ");
            }
            (None, None) => {
                let steps = open.into_iter().filter_map(|bracket| bracket.step);
                place.steps.extend(steps.map(|step| (step, Span::default())));
                return members(interface, &place, ": ");
            }
            (Some(Step::Member(member)), Some(settings)) if member != "texels" => {
                let named = settings.into_iter().filter(|(name, _)| name == member);
                return words(named.flat_map(|(_, choices)| choices), "");
            }
            _ => {}
        }
    }
    if is_finished(value) {
        return Vec::new();
    }

    let mut items = if value.ends_with('&') { buffers(interface) } else { Vec::new() };
    for (name, parameters, meaning) in FUNCTIONS {
        items.push(item(*name, format!("{parameters}: {meaning}"), "("));
    }
    if open.is_empty() {
        for scalar in Scalar::NAMED {
            let detail = format!("A packed array of {scalar}, whatever the module declares");
            items.push(item(scalar.to_string(), detail, "("));
        }
    }
    items
}

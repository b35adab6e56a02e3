//! Reads `spvasm.toml`, and places each complaint in it.

use std::ops::Range;
use std::path::Path;

use spvasm_grammar::{Environment, closest};
use spvasm_semantics::{Level, Options};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::flags::{FLAGS, Flag};
use super::levels::{LEVEL_SETTINGS, parse_code};
use super::patterns::Patterns;

/// The keys that only the top level has, and those that only a `[[files]]` table has.
const TOP_KEYS: &[&str] = &["files", "include"];
const TABLE_KEYS: &[&str] = &["glob"];

const INVALID_ON_PURPOSE: &str = "invalid-on-purpose";

/// What is wrong with some bytes of the file.
pub struct Complaint {
    pub range: Range<usize>,
    pub message: String,
}

impl Complaint {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Complaint {
        Complaint { range, message: message.into() }
    }
}

/// What a configuration says.
#[derive(Default)]
pub struct Parsed {
    /// The files that a walk of a folder takes beside those with the usual suffixes.
    pub include: Patterns,
    /// The top level, and then each `[[files]]` table.
    pub sections: Vec<Section>,
}

/// The settings of the top level, or of one `[[files]]` table.
#[derive(Default)]
pub struct Section {
    /// The top level has none, and applies to every file.
    globs: Option<Patterns>,
    pub target: Option<Environment>,
    pub grammars: Vec<Spanned<String>>,
    pub flags: Vec<GivenFlag>,
    /// Codes, each with its level.
    pub levels: Vec<(String, Level)>,
    pub invalid_on_purpose: Option<bool>,
}

impl Section {
    pub fn applies_to(&self, file: &Path) -> bool {
        self.globs.as_ref().is_none_or(|globs| globs.is_match(file))
    }
}

/// A validator flag, with a value that it takes.
pub struct GivenFlag {
    pub flag: &'static Flag,
    pub value: String,
}

type Value<'a> = Spanned<DeValue<'a>>;

pub fn parse(text: &str) -> Result<Parsed, Complaint> {
    let root = DeTable::parse(text)
        .map_err(|error| Complaint::new(error.span().unwrap_or(0..0), error.message()))?;
    let root = root.get_ref();
    let mut parsed = Parsed::default();
    parsed.sections.push(section(root, TOP_KEYS)?);
    if let Some(include) = root.get("include") {
        parsed.include = patterns("include", include)?;
    }
    if let Some(tables) = root.get("files") {
        for table in items(tables) {
            parsed.sections.push(files_table(table)?);
        }
    }
    Ok(parsed)
}

fn files_table(value: &Value<'_>) -> Result<Section, Complaint> {
    let Some(table) = value.get_ref().as_table() else {
        return Err(Complaint::new(value.span(), "write `[[files]]` and then its `glob`"));
    };
    let Some(glob) = table.get("glob") else {
        let message = "`[[files]]` needs a `glob`, such as \"kernels/**\"";
        return Err(Complaint::new(value.span(), message));
    };
    let globs = Some(patterns("glob", glob)?);
    Ok(Section { globs, ..section(table, TABLE_KEYS)? })
}

fn patterns(key: &str, value: &Value<'_>) -> Result<Patterns, Complaint> {
    let mut patterns = Patterns::default();
    for item in items(value) {
        patterns.add(string(key, item)?).map_err(|why| Complaint::new(item.span(), why))?;
    }
    Ok(patterns)
}

/// One value stands for a list of one.
fn items<'a, 'i>(value: &'a Value<'i>) -> &'a [Value<'i>] {
    match value.get_ref().as_array() {
        Some(items) => items,
        None => std::slice::from_ref(value),
    }
}

fn string<'a>(key: &str, value: &'a Value<'_>) -> Result<&'a str, Complaint> {
    let text = value.get_ref().as_str();
    text.ok_or_else(|| Complaint::new(value.span(), format!("`{key}` takes a quoted string")))
}

/// The caller reads the `own_keys`.
fn section(table: &DeTable<'_>, own_keys: &[&'static str]) -> Result<Section, Complaint> {
    let mut section = Section { levels: levels(table)?, ..Section::default() };
    for (key, value) in table {
        let name = key.get_ref().as_ref();
        if name == "target" {
            let env = string(name, value)?.parse::<Environment>();
            section.target = Some(env.map_err(|why| Complaint::new(value.span(), why))?);
        } else if name == "grammar" {
            for item in items(value) {
                section.grammars.push(Spanned::new(item.span(), string(name, item)?.to_owned()));
            }
        } else if name == INVALID_ON_PURPOSE {
            let complaint =
                || Complaint::new(value.span(), format!("`{name}` takes `true` or `false`"));
            section.invalid_on_purpose = Some(value.get_ref().as_bool().ok_or_else(complaint)?);
        } else if let Some(flag) = FLAGS.iter().find(|flag| flag.name == name) {
            section.flags.push(given_flag(flag, value)?);
        } else if !own_keys.contains(&name) && !level_keys().any(|key| key == name) {
            return Err(Complaint::new(key.span(), unknown_key(name, own_keys)));
        }
    }
    Ok(section)
}

fn level_keys() -> impl Iterator<Item = &'static str> {
    LEVEL_SETTINGS.iter().map(|setting| setting.name)
}

fn levels(table: &DeTable<'_>) -> Result<Vec<(String, Level)>, Complaint> {
    let mut levels = Vec::new();
    for setting in LEVEL_SETTINGS {
        let Some(value) = table.get(setting.name) else { continue };
        for item in items(value) {
            let word = string(setting.name, item)?;
            let code = parse_code(word).map_err(|why| Complaint::new(item.span(), why))?;
            levels.push((code, setting.level));
        }
    }
    Ok(levels)
}

fn given_flag(flag: &'static Flag, value: &Value<'_>) -> Result<GivenFlag, Complaint> {
    let text = match value.get_ref() {
        DeValue::Boolean(on) => on.to_string(),
        DeValue::Integer(n) => match i64::from_str_radix(n.as_str(), n.radix()) {
            Ok(number) => number.to_string(),
            Err(_) => String::new(),
        },
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    match flag.set(&mut Options::default(), &text) {
        Ok(()) => Ok(GivenFlag { flag, value: text }),
        Err(takes) => Err(Complaint::new(value.span(), format!("`{}` takes {takes}", flag.name))),
    }
}

fn unknown_key(name: &str, own_keys: &[&'static str]) -> String {
    if TOP_KEYS.contains(&name) {
        return format!("`{name}` belongs at the top, above the first `[[files]]`");
    }
    let flags = FLAGS.iter().map(|flag| flag.name).chain(level_keys());
    let known =
        flags.chain(["target", "grammar", INVALID_ON_PURPOSE]).chain(own_keys.iter().copied());
    match closest(name, known) {
        Some(near) => format!("`{name}` is not a setting; did you mean `{near}`?"),
        None if name.starts_with("target") => {
            format!("`{name}` is not a setting; did you mean `target`?")
        }
        None => format!("`{name}` is not a setting"),
    }
}

//! Reads Khronos's JSON format: for the generator, and for a user's grammar file.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use serde::Deserialize;

use crate::{
    Capability, Category, Enumerant, ExtSet, Grammar, Instruction, Kind, KindInfo, Needs, Operand,
    Quantifier, Version,
};

/// Why a grammar file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoadError(pub String);

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}

type Result<T> = std::result::Result<T, LoadError>;

#[derive(Deserialize)]
struct File {
    /// Not Khronos's: the import name of an extended set, which their files leave to the file name.
    name: Option<String>,
    #[serde(default)]
    instructions: Vec<Row>,
    #[serde(default)]
    operand_kinds: Vec<KindRow>,
}

#[derive(Deserialize)]
struct KindRow {
    kind: String,
    category: String,
    #[serde(default)]
    enumerants: Vec<Row>,
    #[serde(default)]
    bases: Vec<String>,
}

/// An instruction or an enumerant: the format gives them the same facts under other names.
#[derive(Deserialize)]
struct Row {
    #[serde(rename = "opname", alias = "enumerant")]
    name: String,
    #[serde(rename = "opcode", alias = "value")]
    value: serde_json::Value,
    #[serde(default, alias = "parameters")]
    operands: Vec<OperandRow>,
    #[serde(default)]
    class: String,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    capabilities: Vec<String>,
    #[serde(default)]
    extensions: Vec<String>,
    version: Option<String>,
    #[serde(rename = "lastVersion")]
    last_version: Option<String>,
}

#[derive(Deserialize)]
struct OperandRow {
    kind: String,
    #[serde(default)]
    quantifier: String,
    #[serde(default)]
    name: String,
}

impl Row {
    fn value(&self) -> Result<u32> {
        let hex = |text: &str| u64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
        let value = self
            .value
            .as_u64()
            .or_else(|| self.value.as_str().and_then(|text| hex(text).or(text.parse().ok())));
        value
            .and_then(|value| value.try_into().ok())
            .ok_or_else(|| LoadError(format!("`{}` has no number", self.name)))
    }
}

fn keep(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn keep_all(texts: &[String]) -> &'static [&'static str] {
    texts.iter().map(|text| keep(text)).collect::<Vec<_>>().leak()
}

/// The names that a file's rows can refer to.
struct Scope {
    kinds: BTreeMap<String, Kind>,
    capabilities: BTreeMap<String, Capability>,
}

impl Scope {
    fn kind(&self, name: &str) -> Result<Kind> {
        self.kinds
            .get(name)
            .copied()
            .ok_or_else(|| LoadError(format!("the operand kind `{name}` is not defined")))
    }

    fn operands(&self, row: &Row) -> Result<&'static [Operand]> {
        let operand = |operand: &OperandRow| {
            let quantifier = match operand.quantifier.as_str() {
                "" => Quantifier::One,
                "?" => Quantifier::Optional,
                "*" => Quantifier::Many,
                other => {
                    return Err(LoadError(format!(
                        "`{other}` in `{}` is not a quantifier",
                        row.name
                    )));
                }
            };
            let name = operand
                .name
                .replace(['\'', '+'], "")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
            Ok(Operand { kind: self.kind(&operand.kind)?, quantifier, name: keep(&name) })
        };
        Ok(row.operands.iter().map(operand).collect::<Result<Vec<_>>>()?.leak())
    }

    fn needs(&self, row: &Row) -> Result<Needs> {
        let capability = |name: &String| {
            self.capabilities
                .get(name)
                .copied()
                .ok_or_else(|| LoadError(format!("the capability `{name}` is not defined")))
        };
        let unstated = row.extensions.is_empty().then_some(Version(1, 0));
        Ok(Needs {
            capabilities: row
                .capabilities
                .iter()
                .map(capability)
                .collect::<Result<Vec<_>>>()?
                .leak(),
            extensions: keep_all(&row.extensions),
            since: row.version.as_ref().map_or(unstated, |version| version.parse().ok()),
            until: row.last_version.as_ref().and_then(|version| version.parse().ok()),
        })
    }

    fn instructions(&self, old: &[Instruction], rows: &[Row]) -> Result<&'static [Instruction]> {
        let mut all: BTreeMap<u32, Instruction> =
            old.iter().map(|row| (row.number, row.clone())).collect();
        for row in rows {
            let name = keep(&row.name);
            let aliases = keep_all(&row.aliases);
            let class = keep(&row.class);
            let number = row.value()?;
            let operands = self.operands(row)?;
            let needs = self.needs(row)?;
            all.insert(number, Instruction { name, aliases, number, class, operands, needs });
        }
        Ok(all.into_values().collect::<Vec<_>>().leak())
    }

    fn kind_info(&self, old: &[Enumerant], kind: &KindRow) -> Result<KindInfo> {
        let category = match (kind.category.as_str(), kind.bases.as_slice()) {
            ("Id", _) => Category::Id,
            ("Literal", _) => Category::Literal,
            ("ValueEnum", _) => Category::Value,
            ("BitEnum", _) => Category::Mask,
            ("Composite", [first, second]) => Category::Pair(self.kind(first)?, self.kind(second)?),
            (other, _) => {
                return Err(LoadError(format!(
                    "`{}` has the unsupported category `{other}`",
                    kind.kind
                )));
            }
        };
        let mut all: BTreeMap<u32, Enumerant> =
            old.iter().map(|row| (row.value, row.clone())).collect();
        for row in &kind.enumerants {
            let name = keep(&row.name);
            let aliases = keep_all(&row.aliases);
            let value = row.value()?;
            all.insert(
                value,
                Enumerant {
                    name,
                    aliases,
                    value,
                    parameters: self.operands(row)?,
                    needs: self.needs(row)?,
                },
            );
        }
        Ok(KindInfo {
            name: keep(&kind.kind),
            category,
            enumerants: all.into_values().collect::<Vec<_>>().leak(),
        })
    }
}

impl Grammar {
    /// This grammar with the rows of a file in Khronos's JSON format, which replace rows of the
    /// same number.
    ///
    /// The file is an extended instruction set if it has a top-level `name`, or else if `set` gives
    /// one.
    /// The same file gives the same grammar again, so reloading a configuration uses no more
    /// memory.
    pub fn extended(&'static self, json: &str, set: Option<&str>) -> Result<&'static Grammar> {
        type Loaded = (&'static Grammar, String, Option<String>, &'static Grammar);
        static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());
        let mut loaded = LOADED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) =
            loaded.iter().find(|row| row.0 == self && row.1 == json && row.2.as_deref() == set)
        {
            return Ok(known.3);
        }
        let grammar = Box::leak(Box::new(self.merged(json, set)?));
        loaded.push((self, json.to_owned(), set.map(str::to_owned), grammar));
        Ok(grammar)
    }

    fn merged(&self, json: &str, set: Option<&str>) -> Result<Grammar> {
        let file: File =
            serde_json::from_str(json).map_err(|error| LoadError(error.to_string()))?;
        let set = file.name.as_deref().or(set);
        let mut kinds = self.kinds.to_vec();
        let scope = scope(&mut kinds, &file, set.is_some())?;
        for row in &file.operand_kinds {
            let slot = &mut kinds[usize::from(scope.kind(&row.kind)?.0)];
            let merged = scope.kind_info(slot.enumerants, row)?;
            if !slot.name.is_empty() && slot.category != merged.category {
                return Err(LoadError(format!("`{}` already has another category", row.kind)));
            }
            *slot = merged;
        }
        let is_pair =
            |kind: Kind| matches!(kinds[usize::from(kind.0)].category, Category::Pair(..));
        if let Some(nested) = kinds
            .iter()
            .find(|kind| matches!(kind.category, Category::Pair(a, b) if is_pair(a) || is_pair(b)))
        {
            return Err(LoadError(format!("`{}` is made of composite kinds", nested.name)));
        }
        let mut instructions = self.instructions;
        let mut sets = self.sets.to_vec();
        if let Some(name) = set {
            let old = sets
                .iter()
                .position(|set| set.name == name)
                .map_or(&[][..], |at| sets.remove(at).instructions);
            sets.push(ExtSet {
                name: keep(name),
                instructions: scope.instructions(old, &file.instructions)?,
            });
        } else {
            instructions = scope.instructions(instructions, &file.instructions)?;
            if let Some(odd) =
                instructions.iter().find(|row| !row.name.starts_with("Op") || row.number > 0xffff)
            {
                let advice = "an extended set needs a top-level `name`";
                return Err(LoadError(format!(
                    "`{}` needs the prefix `Op` and a 16-bit opcode; {advice}",
                    odd.name
                )));
            }
        }
        Ok(Grammar::new(instructions, kinds.leak(), sets.leak()))
    }
}

/// Gives each of the file's kinds a slot in `kinds`. An extended set's kinds are its own; a core
/// file's merge by name.
fn scope(kinds: &mut Vec<KindInfo>, file: &File, is_set: bool) -> Result<Scope> {
    let known = kinds
        .iter()
        .enumerate()
        .rev()
        .map(|(index, kind)| (kind.name.to_owned(), Kind(index as u16)));
    let mut scope = Scope { kinds: known.collect(), capabilities: BTreeMap::new() };
    for row in
        kinds.iter().filter(|kind| kind.name == "Capability").flat_map(|kind| kind.enumerants)
    {
        scope.capabilities.extend(
            row.aliases.iter().chain([&row.name]).map(|&name| (name.into(), row.value.into())),
        );
    }
    for kind in &file.operand_kinds {
        if is_set || !scope.kinds.contains_key(&kind.kind) {
            let index =
                kinds.len().try_into().map_err(|_| LoadError("too many operand kinds".into()))?;
            scope.kinds.insert(kind.kind.clone(), Kind(index));
            kinds.push(KindInfo { name: "", category: Category::Id, enumerants: &[] });
        }
        if kind.kind != "Capability" {
            continue;
        }
        for row in &kind.enumerants {
            let value = Capability(row.value()?);
            scope
                .capabilities
                .extend(row.aliases.iter().chain([&row.name]).map(|name| (name.clone(), value)));
        }
    }
    Ok(scope)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_file_adds_instructions_and_enumerants() {
        let json = r#"{"instructions": [{"opname": "OpSpinEXT", "opcode": 60000, "capabilities": ["SpinEXT"],
                         "operands": [{"kind": "IdRef", "name": "'Top'"}]}],
                       "operand_kinds": [{"kind": "Capability", "category": "ValueEnum",
                         "enumerants": [{"enumerant": "SpinEXT", "value": 60001}]}]}"#;
        let grammar = Grammar::standard().extended(json, None).unwrap();
        let spin = grammar.named("OpSpinEXT").unwrap();
        assert_eq!(
            (spin.operands[0].name, spin.needs.capabilities),
            ("Top", &[Capability(60001)][..])
        );
        assert_eq!(grammar.spell(Kind::Capability, 1), "Shader");
        assert_eq!(grammar, Grammar::standard().extended(json, None).unwrap());
        assert!(Grammar::standard().named("OpSpinEXT").is_none());
    }

    #[test]
    fn a_broken_file_is_refused_with_its_cause() {
        let json = r#"{"instructions": [{"opname": "OpA", "opcode": 60000, "operands": [{"kind": "Nope"}]}]}"#;
        assert_eq!(
            Grammar::standard().extended(json, None).unwrap_err().0,
            "the operand kind `Nope` is not defined"
        );
    }
}

//! Turns a file's rows into those of the tables, by resolving the names in them.

use std::collections::BTreeMap;

use super::error::{LoadError, Result};
use super::json::{File, KindRow, OperandRow, Row};
use crate::environment::Version;
use crate::generated::names::Capability;
use crate::model::{Category, Enumerant, Instruction, KindInfo, Needs, Operand, Quantifier};
use crate::numbers::Kind;

/// Keeps a text for the life of the process.
pub(super) fn keep(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn keep_all(texts: &[String]) -> &'static [&'static str] {
    let kept: Vec<_> = texts.iter().map(|text| keep(text)).collect();
    kept.leak()
}

/// What holds a new kind's place until its row is read.
pub(super) const UNREAD_KIND: KindInfo =
    KindInfo { name: "", category: Category::Id, enumerants: &[] };

/// The names that a file's rows can refer to.
#[derive(Default)]
pub(super) struct Scope {
    kinds: BTreeMap<String, Kind>,
    capabilities: BTreeMap<String, Capability>,
}

impl Scope {
    /// The names in the operand kinds of a grammar.
    pub fn of(kinds: &[KindInfo]) -> Scope {
        let mut scope = Scope::default();
        for (index, kind) in kinds.iter().enumerate() {
            // Of two kinds with one name, the first is meant.
            scope.kinds.entry(kind.name.to_owned()).or_insert(Kind(index as u16));
            if kind.name == "Capability" {
                for row in kind.enumerants {
                    scope.add_capability(row.name, row.aliases, row.value);
                }
            }
        }
        scope
    }

    /// Adds a file's names, and gives each of its new kinds a place in `kinds`. An extended set's
    /// kinds are all new; a core file's merge by name.
    pub fn declare(&mut self, file: &File, is_set: bool, kinds: &mut Vec<KindInfo>) -> Result<()> {
        for kind in &file.operand_kinds {
            if is_set || !self.kinds.contains_key(&kind.kind) {
                let Ok(index) = u16::try_from(kinds.len()) else {
                    return Err(LoadError("too many operand kinds".into()));
                };
                self.kinds.insert(kind.kind.clone(), Kind(index));
                kinds.push(UNREAD_KIND);
            }
            if kind.kind == "Capability" {
                for row in &kind.enumerants {
                    self.add_capability(&row.name, &row.aliases, row.value()?);
                }
            }
        }
        Ok(())
    }

    fn add_capability(&mut self, name: &str, aliases: &[impl ToString], value: u32) {
        self.capabilities.insert(name.to_owned(), Capability(value));
        for alias in aliases {
            self.capabilities.insert(alias.to_string(), Capability(value));
        }
    }

    pub fn kind(&self, name: &str) -> Result<Kind> {
        match self.kinds.get(name) {
            Some(&kind) => Ok(kind),
            None => Err(LoadError(format!("the operand kind `{name}` is not defined"))),
        }
    }

    fn capability(&self, name: &str) -> Result<Capability> {
        match self.capabilities.get(name) {
            Some(&capability) => Ok(capability),
            None => Err(LoadError(format!("the capability `{name}` is not defined"))),
        }
    }

    /// The old instructions with those of `rows`, which replace any of the same number.
    pub fn instructions(
        &self,
        old: &[Instruction],
        rows: &[Row],
    ) -> Result<&'static [Instruction]> {
        let mut by_number = BTreeMap::new();
        for instruction in old {
            by_number.insert(instruction.number, instruction.clone());
        }
        for row in rows {
            let instruction = Instruction {
                name: keep(&row.name),
                aliases: keep_all(&row.aliases),
                number: row.value()?,
                class: keep(&row.class),
                operands: self.operands(row)?,
                needs: self.needs(row)?,
            };
            by_number.insert(instruction.number, instruction);
        }
        let sorted: Vec<_> = by_number.into_values().collect();
        Ok(sorted.leak())
    }

    /// A kind with the old enumerants and its own, which replace any of the same value.
    pub fn kind_info(&self, old: &[Enumerant], kind: &KindRow) -> Result<KindInfo> {
        let category = self.category(kind)?;
        let mut by_value = BTreeMap::new();
        for enumerant in old {
            by_value.insert(enumerant.value, enumerant.clone());
        }
        for row in &kind.enumerants {
            let enumerant = Enumerant {
                name: keep(&row.name),
                aliases: keep_all(&row.aliases),
                value: row.value()?,
                parameters: self.operands(row)?,
                needs: self.needs(row)?,
            };
            by_value.insert(enumerant.value, enumerant);
        }
        let sorted: Vec<_> = by_value.into_values().collect();
        Ok(KindInfo { name: keep(&kind.kind), category, enumerants: sorted.leak() })
    }

    fn category(&self, kind: &KindRow) -> Result<Category> {
        let name = &kind.kind;
        match (kind.category.as_str(), kind.bases.as_slice()) {
            ("Id", _) => Ok(Category::Id),
            ("Literal", _) => Ok(Category::Literal),
            ("ValueEnum", _) => Ok(Category::Value),
            ("BitEnum", _) => Ok(Category::Mask),
            ("Composite", [first, second]) => {
                Ok(Category::Pair(self.kind(first)?, self.kind(second)?))
            }
            (other, _) => {
                Err(LoadError(format!("`{name}` has the unsupported category `{other}`")))
            }
        }
    }

    fn operands(&self, row: &Row) -> Result<&'static [Operand]> {
        let mut operands = Vec::new();
        for operand in &row.operands {
            let quantifier = quantifier(operand, row)?;
            let kind = self.kind(&operand.kind)?;
            operands.push(Operand { kind, quantifier, name: plain_name(operand) });
        }
        Ok(operands.leak())
    }

    fn needs(&self, row: &Row) -> Result<Needs> {
        let mut capabilities = Vec::new();
        for name in &row.capabilities {
            capabilities.push(self.capability(name)?);
        }
        let since = match &row.version {
            // The version `None` does not parse, and means that no version has it in core.
            Some(version) => version.parse().ok(),
            None if row.extensions.is_empty() => Some(Version(1, 0)),
            None => None,
        };
        Ok(Needs {
            capabilities: capabilities.leak(),
            extensions: keep_all(&row.extensions),
            since,
            until: row.last_version.as_ref().and_then(|version| version.parse().ok()),
        })
    }
}

fn quantifier(operand: &OperandRow, row: &Row) -> Result<Quantifier> {
    match operand.quantifier.as_str() {
        "" => Ok(Quantifier::One),
        "?" => Ok(Quantifier::Optional),
        "*" => Ok(Quantifier::Many),
        other => Err(LoadError(format!("`{other}` in `{}` is not a quantifier", row.name))),
    }
}

/// An operand's name without the quotes and line breaks of the specification's markup.
fn plain_name(operand: &OperandRow) -> &'static str {
    let unmarked = operand.name.replace(['\'', '+'], "");
    let words: Vec<&str> = unmarked.split_whitespace().collect();
    keep(&words.join(" "))
}

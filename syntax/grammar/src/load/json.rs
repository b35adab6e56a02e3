//! A grammar file in Khronos's JSON format, as it is written.

use serde::Deserialize;
use serde_json::Value;

use super::error::{LoadError, Result};

#[derive(Deserialize)]
pub(super) struct File {
    /// Not Khronos's: the import name of an extended set, which their files leave to the file name.
    pub name: Option<String>,
    #[serde(default)]
    pub instructions: Vec<Row>,
    #[serde(default)]
    pub operand_kinds: Vec<KindRow>,
}

#[derive(Deserialize)]
pub(super) struct KindRow {
    pub kind: String,
    pub category: String,
    #[serde(default)]
    pub enumerants: Vec<Row>,
    #[serde(default)]
    pub bases: Vec<String>,
}

/// An instruction or an enumerant: the format gives them the same facts under other names.
#[derive(Deserialize)]
pub(super) struct Row {
    #[serde(rename = "opname", alias = "enumerant")]
    pub name: String,
    #[serde(rename = "opcode", alias = "value")]
    value: Value,
    #[serde(default, alias = "parameters")]
    pub operands: Vec<OperandRow>,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub capabilities: Vec<String>,
    #[serde(default)]
    pub extensions: Vec<String>,
    pub version: Option<String>,
    #[serde(rename = "lastVersion")]
    pub last_version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct OperandRow {
    pub kind: String,
    #[serde(default)]
    pub quantifier: String,
    #[serde(default)]
    pub name: String,
}

impl Row {
    /// The opcode or the value. The format has it as a number, or as a string of one.
    pub fn value(&self) -> Result<u32> {
        let number = match &self.value {
            Value::String(text) => parse_number(text),
            other => other.as_u64(),
        };
        let word = number.and_then(|number| u32::try_from(number).ok());
        word.ok_or_else(|| LoadError(format!("`{}` has no number", self.name)))
    }
}

fn parse_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

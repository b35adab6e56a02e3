//! Reads Khronos's JSON format: for the generator, and for a user's grammar file.

mod error;
mod json;
mod scope;

use std::sync::{Mutex, PoisonError};

pub use self::error::LoadError;
use self::error::Result;
use self::json::File;
use self::scope::{Scope, UNREAD_KIND, keep};
use crate::lookup::Grammar;
use crate::model::{Category, ExtSet, Instruction, KindInfo};
use crate::numbers::Kind;

/// A call of [`Grammar::extended`], and what it gave.
struct Loaded {
    base: &'static Grammar,
    json: String,
    set: Option<String>,
    result: &'static Grammar,
}

static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

impl Grammar {
    /// This grammar with the rows of a file in Khronos's JSON format, which replace rows of the
    /// same number.
    ///
    /// The file is an extended instruction set if it has a top-level `name`, or else if `set` gives
    /// one. The same file gives the same grammar again, so reloading a configuration uses no more
    /// memory.
    pub fn extended(&'static self, json: &str, set: Option<&str>) -> Result<&'static Grammar> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        for known in loaded.iter() {
            if known.base == self && known.json == json && known.set.as_deref() == set {
                return Ok(known.result);
            }
        }
        let result = Box::leak(Box::new(self.merged(json, set)?));
        let json = json.to_owned();
        let set = set.map(str::to_owned);
        loaded.push(Loaded { base: self, json, set, result });
        Ok(result)
    }

    fn merged(&self, json: &str, set: Option<&str>) -> Result<Grammar> {
        let file: File =
            serde_json::from_str(json).map_err(|error| LoadError(error.to_string()))?;
        let set_name = file.name.as_deref().or(set);

        let mut kinds = self.kinds.to_vec();
        let mut scope = Scope::of(&kinds);
        scope.declare(&file, set_name.is_some(), &mut kinds)?;
        merge_kinds(&mut kinds, &file, &scope)?;
        refuse_nested_pairs(&kinds)?;

        let mut instructions = self.instructions;
        let mut sets = self.sets.to_vec();
        if let Some(name) = set_name {
            merge_set(&mut sets, name, &file, &scope)?;
        } else {
            instructions = scope.instructions(instructions, &file.instructions)?;
            require_core_opcodes(instructions)?;
        }
        Ok(Grammar::new(instructions, kinds.leak(), sets.leak()))
    }
}

fn merge_kinds(kinds: &mut [KindInfo], file: &File, scope: &Scope) -> Result<()> {
    for row in &file.operand_kinds {
        let index = usize::from(scope.kind(&row.kind)?.0);
        let old = &kinds[index];
        let merged = scope.kind_info(old.enumerants, row)?;
        if old.name != UNREAD_KIND.name && old.category != merged.category {
            return Err(LoadError(format!("`{}` already has another category", row.kind)));
        }
        kinds[index] = merged;
    }
    Ok(())
}

fn refuse_nested_pairs(kinds: &[KindInfo]) -> Result<()> {
    let is_pair = |kind: Kind| matches!(kinds[usize::from(kind.0)].category, Category::Pair(..));
    for kind in kinds {
        if let Category::Pair(first, second) = kind.category
            && (is_pair(first) || is_pair(second))
        {
            return Err(LoadError(format!("`{}` is made of composite kinds", kind.name)));
        }
    }
    Ok(())
}

fn merge_set(sets: &mut Vec<ExtSet>, name: &str, file: &File, scope: &Scope) -> Result<()> {
    let old = match sets.iter().position(|set| set.name == name) {
        Some(index) => sets.remove(index).instructions,
        None => &[],
    };
    let instructions = scope.instructions(old, &file.instructions)?;
    sets.push(ExtSet { name: keep(name), instructions });
    Ok(())
}

fn require_core_opcodes(instructions: &[Instruction]) -> Result<()> {
    for Instruction { name, number, .. } in instructions {
        if !name.starts_with("Op") || *number > u32::from(u16::MAX) {
            return Err(LoadError(format!(
                "`{name}` needs the prefix `Op` and a 16-bit opcode; \
                 an extended set needs a top-level `name`"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generated::names::Capability;

    #[test]
    fn a_users_file_adds_instructions_and_enumerants() {
        let json = r#"{
            "instructions": [{
                "opname": "OpSpinEXT", "opcode": 60000, "capabilities": ["SpinEXT"],
                "operands": [{"kind": "IdRef", "name": "'Top'"}]
            }],
            "operand_kinds": [{
                "kind": "Capability", "category": "ValueEnum",
                "enumerants": [{"enumerant": "SpinEXT", "value": 60001}]
            }]
        }"#;
        let grammar = Grammar::standard().extended(json, None).unwrap();
        let spin = grammar.named("OpSpinEXT").unwrap();
        assert_eq!(spin.operands[0].name, "Top");
        assert_eq!(spin.needs.capabilities, [Capability(60001)]);
        assert_eq!(grammar.spell(Kind::Capability, 1), "Shader");
        assert_eq!(grammar, Grammar::standard().extended(json, None).unwrap());
        assert!(Grammar::standard().named("OpSpinEXT").is_none());
    }

    #[test]
    fn a_broken_file_is_refused_with_its_cause() {
        let json = r#"{
            "instructions": [{"opname": "OpA", "opcode": 60000, "operands": [{"kind": "Nope"}]}]
        }"#;
        let error = Grammar::standard().extended(json, None).unwrap_err();
        assert_eq!(error.to_string(), "the operand kind `Nope` is not defined");
    }
}

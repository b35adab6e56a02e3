//! The text of `generated/tables.rs`.

use crate::environment::Version;
use crate::lookup::Grammar;
use crate::model::{Enumerant, Instruction, KindInfo, Needs, Operand};

/// Imports, and the short constructors that keep each row on one line.
const PRELUDE: &str = include_str!("tables_prelude.txt");

pub(super) fn text(grammar: &Grammar, revision: &str) -> String {
    let mut out = PRELUDE.to_owned();
    out += "/// The grammar's revision.\n";
    out += &format!("pub const REVISION: &str = {revision:?};\n");

    let core = instructions(grammar.instructions);
    out += &format!("pub(crate) static INSTRUCTIONS: &[Instruction] = {core};\n");

    out += "pub(crate) static SETS: &[ExtSet] = &[\n";
    for set in grammar.sets {
        let rows = instructions(set.instructions);
        out += &format!("ExtSet {{ name: {:?}, instructions: {rows} }},\n", set.name);
    }
    out += "];\n";

    out += "pub(crate) static KINDS: &[KindInfo] = &[\n";
    for KindInfo { name, category, enumerants: rows } in grammar.kinds {
        let rows = enumerants(rows);
        let fields = format!("name: {name:?}, category: Category::{category:?}");
        out += &format!("KindInfo {{ {fields}, enumerants: {rows} }},\n");
    }
    out + "];\n"
}

fn instructions(rows: &[Instruction]) -> String {
    let mut out = "&[\n".to_owned();
    for row in rows {
        let Instruction { name, aliases, number, class, .. } = row;
        let operands = operands(row.operands);
        let needs = needs(&row.needs);
        out += &format!("i({name:?},&{aliases:?},{number},{class:?},{operands},{needs}),\n");
    }
    out + "]"
}

fn enumerants(rows: &[Enumerant]) -> String {
    let mut out = "&[\n".to_owned();
    for row in rows {
        let Enumerant { name, aliases, value, .. } = row;
        let parameters = operands(row.parameters);
        let needs = needs(&row.needs);
        out += &format!("e({name:?},&{aliases:?},{value},{parameters},{needs}),\n");
    }
    out + "]"
}

fn operands(operands: &[Operand]) -> String {
    let mut calls = Vec::new();
    for Operand { kind, quantifier, name } in operands {
        calls.push(format!("o({},{quantifier:?},{name:?})", kind.0));
    }
    format!("&[{}]", calls.join(","))
}

fn needs(needs: &Needs) -> String {
    let mut capabilities = Vec::new();
    for capability in needs.capabilities {
        capabilities.push(format!("C({})", capability.0));
    }
    let capabilities = capabilities.join(",");
    let since = version(needs.since);
    let until = version(needs.until);
    format!("n(&[{capabilities}],&{:?},{since},{until})", needs.extensions)
}

fn version(version: Option<Version>) -> String {
    match version {
        Some(Version(_, minor)) => format!("v({minor})"),
        None => "None".to_owned(),
    }
}

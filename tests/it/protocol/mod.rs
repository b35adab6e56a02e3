//! The language server, through the protocol.

mod commands;
mod configuration;
mod reading;
mod run;
mod survival;
mod sync;
mod writing;

use std::path::Path;

use serde_json::Value;

const SAXPY: &str = include_str!("../../../examples/saxpy.spvasm");

fn file_uri(path: &Path) -> String {
    format!("file:///{}", path.to_str().unwrap().replace('\\', "/").trim_start_matches('/'))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list")).iter()
}

/// A string field of each item of a list.
fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).map(|item| item[key].as_str().unwrap()).collect()
}

/// Saxpy with many more instructions in its first block.
fn long(lines: usize) -> String {
    let more: String =
        (0..lines).map(|at| format!("%v{at} = OpIAdd %uint %uint_0 %uint_0\n")).collect();
    SAXPY.replace("%entry = OpLabel\n", &format!("%entry = OpLabel\n{more}"))
}

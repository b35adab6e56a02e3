//! Tests of which files of this crate may import which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The folders that stand side by side over `project`.
const FRONT_ENDS: &[&str] = &["cli", "lsp", "dap"];

/// A module's path below `crate`, such as `["cli", "run"]`.
type ModulePath = Vec<String>;

/// Every path with `::` in a file's code, with the braces of a `use` written out.
fn paths(text: &str) -> Vec<String> {
    let without_tests = text.split("\nmod tests {").next().unwrap();
    let lines = without_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut found = Vec::new();
    // What stands before each open brace, such as `crate::cli::`. It is empty for a block.
    let mut prefixes = vec![String::new()];
    let mut word = String::new();
    for character in lines.flat_map(|line| line.chars().chain(['\n'])) {
        if character.is_alphanumeric() || character == '_' || character == ':' {
            word.push(character);
            continue;
        }
        let path = format!("{}{word}", prefixes.last().map_or("", String::as_str));
        if character == '{' {
            prefixes.push(if word.ends_with("::") { path } else { String::new() });
        } else if !word.is_empty() && path.contains("::") {
            found.push(path);
        }
        if character == '}' {
            prefixes.pop();
        }
        word.clear();
    }
    found
}

/// A path that a module names, from the crate's root. Another crate's path leads to no other file.
fn resolve(module: &ModulePath, path: &str) -> ModulePath {
    let mut resolved = module.clone();
    for segment in path.split("::") {
        match segment {
            "crate" => resolved.clear(),
            "super" => _ = resolved.pop(),
            "self" => {}
            name => resolved.push(name.to_owned()),
        }
    }
    resolved
}

fn read_modules(folder: &Path, parent: &[String], texts: &mut BTreeMap<ModulePath, String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.to_vec();
        if stem != "mod" && stem != "main" {
            module.push(stem.to_owned());
        }
        if path.is_dir() {
            read_modules(&path, &module, texts);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            texts.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// For each file, the other files that it imports from.
fn imports() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut texts = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut texts);
    let mut imports = BTreeMap::new();
    for (module, text) in &texts {
        let mut imported = BTreeSet::new();
        for path in paths(text) {
            let mut file = resolve(module, &path);
            while !texts.contains_key(&file) {
                file.pop();
            }
            imported.insert(file);
        }
        imported.remove(module);
        imports.insert(module.clone(), imported);
    }
    imports
}

#[test]
fn paths_are_found_in_imports_and_in_code() {
    let text = "use crate::a::{self, b::{C, D}};\n// super::no\nfn f() { super::g::h(); }";
    assert_eq!(paths(text), ["crate::a::self", "crate::a::b::C", "crate::a::b::D", "super::g::h"]);
}

#[test]
fn no_front_end_imports_another_and_project_imports_none() {
    let mut uses_of_project = 0;
    for (file, imported) in imports() {
        let Some(folder) = file.first() else { continue };
        if folder != "project" && !FRONT_ENDS.contains(&folder.as_str()) {
            continue;
        }
        for other in imported {
            let other_folder = other.first().map_or("", String::as_str);
            assert!(other_folder == folder || other_folder == "project", "{file:?} uses {other:?}");
            uses_of_project += usize::from(other_folder != folder);
        }
    }
    assert!(uses_of_project > 0, "no imports were found");
}

#[test]
fn imports_form_no_circle() {
    // Files that import nothing, or that nothing imports, are removed until only circles are left.
    let mut left = imports();
    loop {
        let before = left.clone();
        left.retain(|file, imported| {
            let imports_some = imported.iter().any(|other| before.contains_key(other));
            let is_imported = before.values().any(|others| others.contains(file));
            imports_some && is_imported
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "these files import each other: {:?}", left.keys());
}

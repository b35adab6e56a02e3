//! The code lenses that run, trace and debug an entry point.

use lsp_types::{CodeLens, CodeLensParams, Command};
use serde_json::json;
use spvasm_ide::support::walk;
use spvasm_script::RUNNABLE;
use tower_lsp::jsonrpc::Result;

use super::file::File;

/// The most entry points that get lenses.
const LIMIT: usize = 1_000;

/// Each lens's title and command.
const COMMANDS: [(&str, &str); 2] = [("Run", "spvasm.run"), ("Trace", "spvasm.trace")];

/// Only the client can start a debugger, so this command is the client's own.
const DEBUG: (&str, &str) = ("Debug", "spvasm.debug");

/// Answers `textDocument/codeLens`.
pub fn lenses(file: &File, _: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
    Ok(Some(all(file)))
}

/// The commands of the lenses on one line.
pub fn commands_on_line(file: &File, line: u32) -> Vec<Command> {
    let on_line = all(file).into_iter().filter(|lens| lens.range.start.line == line);
    on_line.filter_map(|lens| lens.command).collect()
}

fn all(file: &File) -> Vec<CodeLens> {
    let entries = file.modules().flat_map(|module| module.entry_points());
    let runnable = entries.filter(|entry| RUNNABLE.contains(&entry.model));
    let entries: Vec<_> = runnable.take(LIMIT).collect();
    let ranges = walk::ranges(file, entries.iter().map(|entry| entry.inst.into()));
    let mut convert = file.lsp_ranges();
    let mut commands = COMMANDS.to_vec();
    if file.session.abilities.starts_debugger {
        commands.push(DEBUG);
    }
    let mut lenses = Vec::new();
    for (entry, range) in entries.iter().zip(ranges) {
        let range = convert(range);
        // Entry points of different stages may have one name.
        let has_namesake =
            entries.iter().any(|it| it.name == entry.name && it.model != entry.model);
        let name = if has_namesake {
            format!("{}:{}", entry.model, entry.name)
        } else {
            entry.name.into()
        };
        for &(title, command) in &commands {
            let argument = json!({"uri": file.uri, "entry": name});
            let command = Command::new(title.into(), command.into(), Some(vec![argument]));
            lenses.push(CodeLens { range, command: Some(command), data: None });
        }
    }
    lenses
}

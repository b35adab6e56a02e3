//! What `run`, `test` and the editor run: a file of assembly, or a binary with the file of `;!`
//! statements beside it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use spvasm_binary::{is_binary, read_words};
use spvasm_run::Recorded;
use spvasm_semantics::{Module, Settings, TextRange, TextSize};
use spvasm_tree::{Edit, apply_edits, comments};
use spvasm_validate::Severity;

use super::binary::Disassembled;
use super::files::{is_standard, name, read};
use super::source::Source;
use super::write::write;

/// How the name of the statements beside `NAME.spv` ends.
pub const STATEMENTS_SUFFIX: &str = ".spv.run";

/// The binary that a file of statements is for, or else the path itself.
pub fn module_path(path: &Path) -> PathBuf {
    if path.to_string_lossy().ends_with(STATEMENTS_SUFFIX) {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

pub struct Runnable {
    /// The file of assembly, or the binary.
    pub path: PathBuf,
    /// The assembly. A binary's is its disassembly, and then its statements.
    pub text: String,
    pub statements: Statements,
}

/// The file that holds the `;!` statements.
pub struct Statements {
    pub path: PathBuf,
    source: Source,
    /// Where its text starts in [`Runnable::text`]. It is 0 unless the module is a binary.
    pub start: usize,
}

impl Runnable {
    pub fn read(path: &Path, settings: &Settings) -> Result<Runnable> {
        let bytes = read(path)?;
        if is_binary(&bytes) {
            return Runnable::of_binary(path, disassemble(path, &bytes, settings)?);
        }
        let source = Source::decode(&bytes);
        let text = source.text.clone();
        let statements = Statements { path: path.into(), source, start: 0 };
        Ok(Runnable { path: path.into(), text, statements })
    }

    /// A text that an editor holds.
    pub fn of_text(path: &Path, text: String) -> Runnable {
        let statements = Statements { path: path.into(), source: Source::decode(&[]), start: 0 };
        Runnable { path: path.into(), text, statements }
    }

    /// Joins a binary's disassembly with the statements beside it, if there are any.
    pub fn of_binary(path: &Path, mut text: String) -> Result<Runnable> {
        let beside = path.with_added_extension("run");
        let has_file = !is_standard(path) && beside.exists();
        let source = if has_file { Source::read(&beside)? } else { Source::decode(&[]) };
        for (number, line) in (1..).zip(source.text.lines().map(str::trim)) {
            if !line.is_empty() && (!line.starts_with(';') || comments::is_module_header(line)) {
                bail!("{}:{number}: expected a statement, which begins with `;!`", name(&beside));
            }
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let start = text.len();
        text += &source.text;
        Ok(Runnable {
            path: path.into(),
            text,
            statements: Statements { path: beside, source, start },
        })
    }

    pub fn is_binary(&self) -> bool {
        self.statements.start > 0
    }

    /// The text of the file of statements.
    pub fn statements_text(&self) -> &str {
        &self.text[self.statements.start..]
    }

    /// The edit that adds statements: above the code, or at the end of a binary's file.
    pub fn adding(&self, module: Module, statements: &[String]) -> Edit {
        if !self.is_binary() {
            return spvasm_script::above_code(module, statements);
        }
        let line_end = if self.statements_text().contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = String::new();
        if !self.text.ends_with('\n') {
            text += line_end;
        }
        for statement in statements {
            text += &format!(";! {statement}{line_end}");
        }
        Edit { range: TextRange::empty(TextSize::of(&self.text)), text }
    }

    /// Writes the file of statements, with some edits of the whole text.
    pub fn write_statements(&self, edits: &[Edit]) -> Result<()> {
        let Statements { path, source, start } = &self.statements;
        let path = if is_standard(&self.path) { &self.path } else { path };
        source.write_back(path, &apply_edits(&self.text, edits)[*start..])
    }

    /// What the names of recorded files begin with.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Writes the files of recorded values, and gives the edits of the text, in order.
    pub fn write_recorded_files(&self, module: Module, recorded: Recorded) -> Result<Vec<Edit>> {
        for file in &recorded.files {
            write(&self.path.with_file_name(&file.name), &file.bytes)?;
        }
        let mut edits = recorded.edits;
        if !recorded.added.is_empty() {
            edits.push(self.adding(module, &recorded.added));
        }
        edits.sort_by_key(|edit| edit.range.start());
        Ok(edits)
    }
}

fn disassemble(path: &Path, bytes: &[u8], settings: &Settings) -> Result<String> {
    let (words, spare_bytes) = read_words(bytes).map_err(|why| anyhow!("{}: {why}", name(path)))?;
    let Disassembled { text, flaws } = Disassembled::new(&words, spare_bytes, settings);
    match flaws.diagnostics.iter().find(|flaw| flaw.severity == Severity::Error) {
        Some(flaw) => bail!("{} cannot run: {}", name(path), flaw.message),
        None => Ok(text),
    }
}

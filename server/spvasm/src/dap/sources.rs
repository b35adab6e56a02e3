//! The texts that frames and breakpoints stand in: the assembly, and the files that it was compiled
//! from.
//!
//! A source file's name comes from the module. `SourceFiles` decides whether it may be shown,
//! unless the user has opened it to set a breakpoint.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use spvasm_ide::navigating::source_files::SourceFiles;
use spvasm_semantics::Module;
use spvasm_semantics::debug_info::EmbeddedSource;

use super::arguments::Launch;
use super::client::{Conventions, path_in};
use super::text::{Position, Text};

/// The `sourceReference` of a binary's disassembly. Those of the source files follow it.
const DISASSEMBLY: usize = 1;

/// How the client names a text.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct SourceName {
    pub path: Option<String>,
    pub source_reference: Option<usize>,
}

impl SourceName {
    /// A reference outranks a path, and 0 is none.
    pub fn normalized(self) -> SourceName {
        match self.source_reference {
            Some(1..) => SourceName { path: None, ..self },
            _ => SourceName { source_reference: None, ..self },
        }
    }
}

/// One of the texts.
#[derive(Clone, Copy, PartialEq)]
pub enum Which<'a> {
    Assembly,
    /// A source file, by the name that the module gives it.
    File(&'a str),
}

struct SourceFile<'a> {
    name: &'a str,
    embedded: Option<&'a EmbeddedSource>,
    /// Its text as the module embeds it.
    text: Option<String>,
    /// Where it is shown from, unless that is the module.
    path: Option<PathBuf>,
}

impl SourceFile<'_> {
    fn can_be_shown(&self) -> bool {
        self.path.is_some() || self.text.is_some()
    }
}

pub struct Sources<'a> {
    text: &'a Text,
    /// What the client calls the assembly, if that is not its file.
    document: Option<String>,
    is_disassembled: bool,
    trusted: SourceFiles,
    files: Vec<SourceFile<'a>>,
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}

/// Whether a file still holds what the module embeds. Otherwise its lines would lead astray.
fn is_unchanged(embedded: &EmbeddedSource, files: &SourceFiles) -> bool {
    embedded.lines().filter(|line| line.number > 0).all(|line| {
        let on_disk = files.line(&embedded.file, line.number).unwrap_or_default();
        on_disk.trim() == embedded.line_text(line.number).unwrap_or_default().trim()
    })
}

impl<'a> Sources<'a> {
    pub fn new(launch: &Launch, text: &'a Text, module: Module<'a>, names: &[&'a str]) -> Self {
        let trusted = match &launch.workspace {
            Some(workspace) => SourceFiles::for_editor(Some(&text.path), workspace),
            None => SourceFiles::for_command(Some(&text.path)),
        };
        let mut files = Vec::new();
        for &name in names {
            let embedded = module.embedded_source(name);
            let is_current = embedded.is_none_or(|embedded| is_unchanged(embedded, &trusted));
            let path = if is_current { trusted.find(name) } else { None };
            files.push(SourceFile {
                name,
                embedded,
                text: embedded.and_then(|it| it.numbered_text()),
                path,
            });
        }
        // A document without a file, such as `untitled:1`, is known only by its name.
        let is_unsaved = launch.text.is_some() && !text.path.exists();
        let unsaved = if is_unsaved { Some(launch.program.clone()) } else { None };
        let document = launch.document.clone().or(unsaved);
        let is_disassembled = text.runnable.is_binary() && document.is_none();
        Sources { text, document, is_disassembled, trusted, files }
    }

    /// Whether the text of some source file can be shown.
    pub fn has_source(&self) -> bool {
        self.files.iter().any(SourceFile::can_be_shown)
    }

    pub fn can_show(&self, name: &str) -> bool {
        self.files.iter().any(|file| file.name == name && file.can_be_shown())
    }

    /// The text that the client means. A file that it names is one that the user has opened.
    pub fn identify(&mut self, source: &SourceName) -> Option<Which<'a>> {
        if let Some(reference @ DISASSEMBLY..) = source.source_reference {
            let Some(index) = reference.checked_sub(DISASSEMBLY + 1) else {
                return Some(Which::Assembly);
            };
            return Some(Which::File(self.files.get(index)?.name));
        }
        let name = source.path.as_ref()?;
        let path = std::path::absolute(path_in(name)).ok()?;
        if self.document.as_ref() == Some(name) || is_same_file(&path, &self.text.path) {
            return Some(Which::Assembly);
        }
        let trusted = &self.trusted;
        let is_found_there =
            |name| trusted.find(name).is_some_and(|found| is_same_file(&found, &path));
        let file = self
            .files
            .iter_mut()
            .find(|it| trusted.means(it.name, &path) || is_found_there(it.name))?;
        if file.text.is_none() || trusted.find(file.name).is_none() {
            file.path = Some(path);
        }
        Some(Which::File(file.name))
    }

    /// The text behind a `sourceReference`.
    pub fn content(&self, reference: usize) -> Option<&str> {
        match reference.checked_sub(DISASSEMBLY)? {
            0 => Some(self.text.assembly()),
            index => self.files.get(index - 1)?.text.as_deref(),
        }
    }

    /// A line of a source file, from 1.
    pub fn line(&self, name: &str, number: u32) -> Option<String> {
        let file = self.files.iter().find(|file| file.name == name)?;
        let embedded = file.embedded.and_then(|embedded| embedded.line_text(number));
        embedded.map(str::to_owned).or_else(|| self.trusted.line(name, number))
    }

    /// The protocol's `Source` for a position in the module's text.
    pub fn of_position(&self, position: Position, conventions: &Conventions) -> Value {
        let path = &self.text.path;
        if position.is_in_statements {
            let path = &self.text.runnable.statements.path;
            return json!({"name": file_name(path), "path": conventions.path_out(path)});
        }
        if self.is_disassembled {
            let name = format!("{}.spvasm", file_name(path));
            return json!({"name": name, "sourceReference": DISASSEMBLY, "origin": "disassembled"});
        }
        let shown_path = self.document.clone().unwrap_or_else(|| conventions.path_out(path));
        json!({"name": file_name(path), "path": shown_path})
    }

    /// The protocol's `Source` for a source file, if its text can be shown.
    pub fn of_file(&self, name: &str, conventions: &Conventions) -> Option<Value> {
        let index = self.files.iter().position(|file| file.name == name)?;
        let file = &self.files[index];
        if let Some(path) = &file.path {
            return Some(json!({"name": file_name(path), "path": conventions.path_out(path)}));
        }
        file.text.as_ref()?;
        Some(json!({
            "name": name.rsplit(['/', '\\']).next(),
            "sourceReference": DISASSEMBLY + 1 + index,
            "origin": "embedded in the module",
        }))
    }

    /// The fields `source`, `line` and `column` for an offset of the module's text.
    pub fn locate(&self, offset: usize, conventions: &Conventions) -> Value {
        let position = self.text.position(offset);
        json!({
            "source": self.of_position(position, conventions),
            "line": conventions.line_out(position.line),
            "column": conventions.column_out(position.column),
        })
    }
}

//! The assembly that is debugged, and where its bytes stand in the user's files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use spvasm_grammar::Environment;
use spvasm_hosts::{Host, HostFile};
use spvasm_ide::config::Configs;
use spvasm_ide::hosts::{fitted, settings_for};
use spvasm_semantics::{Document, Encoding, Settings, TextSize};

use super::arguments::Launch;
use super::client::path_in;
use super::hosted::Hosted;
use crate::project::files;
use crate::project::runnable::{Runnable, module_path};

pub struct Text {
    /// The file of assembly, the binary or the host file.
    pub path: PathBuf,
    pub runnable: Runnable,
    pub document: Document,
    pub hosted: Option<Hosted>,
}

/// A place in a file, from 0. The column counts UTF-16 units.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    /// Whether the file is the one of statements beside a binary.
    pub is_in_statements: bool,
}

fn environment(name: &str) -> Result<Environment> {
    name.parse().map_err(Error::msg)
}

fn settings(launch: &Launch, path: &Path) -> Result<Settings> {
    let mut defaults = Settings::default();
    if let Some(name) = launch.default_target.as_ref().filter(|name| !name.is_empty()) {
        defaults.configured = Some((environment(name)?, "the editor's setting".into()));
    }
    let mut settings = Configs::default().settings(path, defaults)?;
    settings.forced = launch.target_env.as_deref().map(environment).transpose()?;
    Ok(settings)
}

fn read(launch: &Launch, path: &Path, settings: &Settings) -> Result<Runnable> {
    match launch.text.clone() {
        Some(text) if path.extension().is_some_and(|it| it == "spv") => {
            Runnable::of_binary(path, text)
        }
        Some(text) => Ok(Runnable::of_text(path, text)),
        None => {
            // A pipe or a terminal would be waited for without end.
            ensure!(path.is_file() || !path.exists(), "{} is not a file", files::name(path));
            Runnable::read(path, settings)
        }
    }
}

impl Text {
    pub fn read(launch: &Launch) -> Result<Text> {
        ensure!(!launch.program.is_empty(), "`program` is empty; give the path of a module");
        let path = std::path::absolute(module_path(&path_in(&launch.program)))?;
        let mut settings = settings(launch, &path)?;
        let mut runnable = read(launch, &path, &settings)?;
        let mut hosted = None;
        if let Some(host) = Host::of_file(&path, &runnable.text) {
            let found = Hosted::find(launch, &path, HostFile::new(host, runnable.text), &settings)?;
            let region = &found.region;
            settings = fitted(region.text(), &settings_for(region.target(), &settings));
            runnable = Runnable::of_text(&path, region.text().into());
            hosted = Some(found);
        }
        let document = spvasm_run::load(&runnable.text, settings);
        Ok(Text { path, runnable, document, hosted })
    }

    /// The assembly, without the statements beside a binary.
    pub fn assembly(&self) -> &str {
        let runnable = &self.runnable;
        if runnable.is_binary() {
            &runnable.text[..runnable.statements.start]
        } else {
            &runnable.text
        }
    }

    fn first_statement_line(&self) -> u32 {
        let start = TextSize::new(self.runnable.statements.start as u32);
        self.document.position(start, Encoding::Utf8).line
    }

    pub fn position(&self, offset: usize) -> Position {
        let is_in_statements =
            self.runnable.is_binary() && offset >= self.runnable.statements.start;
        let offset = TextSize::new(offset as u32);
        if let Some(Hosted { file, region, .. }) = &self.hosted {
            let offset = region.host_offset(offset);
            let line = file.line_of(offset);
            let before = &file.text()[file.line_range(line).start().into()..offset.into()];
            return Position {
                line,
                column: before.encode_utf16().count() as u32,
                is_in_statements,
            };
        }
        let position = self.document.position(offset, Encoding::Utf16);
        let first_line = if is_in_statements { self.first_statement_line() } else { 0 };
        Position { line: position.line - first_line, column: position.column, is_in_statements }
    }

    /// Such as `a.spvasm:12`.
    pub fn describe(&self, offset: usize) -> String {
        let position = self.position(offset);
        let path =
            if position.is_in_statements { &self.runnable.statements.path } else { &self.path };
        format!("{}:{}", path.display(), position.line + 1)
    }

    /// The bytes of the assembly that stand on a line of the user's file, if there are any.
    pub fn bytes_of_line(&self, line: u32) -> Option<Range<usize>> {
        let Some(Hosted { file, region, .. }) = &self.hosted else {
            return Some(self.document.line_range(line).into());
        };
        let in_host = file.line_range(line);
        let mut offsets = file.text()[in_host].char_indices().filter_map(|(at, _)| {
            region.offset(in_host.start() + TextSize::new(at as u32)).map(usize::from)
        });
        let first = offsets.next()?;
        Some(first..offsets.next_back().map_or(first, |last| last + 1).max(first))
    }

    /// Like [`bytes_of_line`](Self::bytes_of_line), for the file that holds the `;!` statements.
    pub fn bytes_of_statement_line(&self, line: u32) -> Option<Range<usize>> {
        self.bytes_of_line(line.saturating_add(self.first_statement_line()))
    }
}

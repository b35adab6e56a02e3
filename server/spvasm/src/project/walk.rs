//! Finding the modules in folders.

use std::path::{Path, PathBuf};

use anyhow::Result;
use spvasm_hosts::Host;
use spvasm_ide::config::{Configs, Patterns};

/// How the names of assembly files end.
const TEXT_SUFFIXES: &[&str] = &[".spvasm", ".spvasm32", ".spvasm64", ".spv.asm"];

/// Whether `.gitignore`, `.ignore` and git's other lists hide files from a walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IgnoreRules {
    Followed,
    Disregarded,
}

/// The kinds of file that a command reads.
#[derive(Clone, Copy)]
pub struct Kinds {
    /// How the names end of its files other than assembly.
    pub more_suffixes: &'static [&'static str],
    /// Whether it can read the assembly inside this host file.
    pub reads_host: fn(&Path) -> bool,
    /// Whether a folder stands for all such host files, and not only for those that a pattern
    /// lists.
    pub takes_all_hosts: bool,
}

impl Kinds {
    /// Only files of assembly.
    pub const TEXT: Kinds =
        Kinds { more_suffixes: &[], reads_host: |_| false, takes_all_hosts: false };

    /// How the names end of the files that need no pattern.
    pub fn suffixes(self) -> impl Iterator<Item = &'static str> {
        TEXT_SUFFIXES.iter().chain(self.more_suffixes).copied()
    }
}

/// Which of a folder's files are modules.
pub struct Selection {
    pub kinds: Kinds,
    /// More files, by their paths from the folder or from the working folder.
    pub patterns: Patterns,
    /// Each file's `spvasm.toml` may list it too.
    configs: Configs,
}

impl Selection {
    pub fn new(kinds: Kinds) -> Selection {
        Selection { kinds, patterns: Patterns::default(), configs: Configs::default() }
    }

    /// Whether a file below `folder` is a module.
    pub fn takes(&self, folder: &Path, file: &Path) -> Result<bool> {
        let name = file.to_string_lossy();
        if self.kinds.suffixes().any(|suffix| name.ends_with(suffix)) {
            return Ok(true);
        }
        // A pattern is for every command, but `fmt` must not take C++ for assembly.
        let is_host = Host::of_path(file).is_some();
        if name.ends_with(".spv") || is_host && !(self.kinds.reads_host)(file) {
            return Ok(false);
        }
        let in_folder = file.strip_prefix(folder).unwrap_or(file);
        Ok(is_host && self.kinds.takes_all_hosts
            || self.patterns.is_match(in_folder)
            || self.patterns.is_match(file)
            || self.configs.includes(file)?)
    }

    /// The modules below a folder, in order. Hidden files are left out.
    pub fn walk(&self, folder: &Path, rules: IgnoreRules) -> Result<Vec<PathBuf>> {
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(rules == IgnoreRules::Followed).hidden(true);
        let mut found = Vec::new();
        for entry in walk.sort_by_file_name(Ord::cmp).build() {
            let path = entry?.into_path();
            if self.takes(folder, &path)? && path.is_file() {
                found.push(path);
            }
        }
        Ok(found)
    }
}

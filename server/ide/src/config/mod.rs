//! `spvasm.toml`: the settings for the files in its folder and below. The command line and the server share this.

mod flags;
mod parse;

use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use globset::GlobSet;
use rustc_hash::FxHashMap;
use spvasm_grammar::{Environment, Grammar};
use spvasm_semantics::Settings;

pub use flags::{FLAGS, Flag, Slot};

/// The name of a configuration file.
pub const FILE_NAME: &str = "spvasm.toml";

/// The most bytes of a configuration or grammar file. Khronos's core grammar has under 1 MiB.
const LARGEST_FILE: u64 = 16 << 20;

/// Why a configuration cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfigError {
    /// The `spvasm.toml`.
    pub path: PathBuf,
    /// The line at fault, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}: {}", self.path.display(), self.line, self.column, self.message)
    }
}

impl std::error::Error for ConfigError {}

/// The top level of a configuration, or one of its `[[files]]` tables.
#[derive(Default)]
struct Section {
    globs: Option<GlobSet>,
    target: Option<Environment>,
    grammars: Vec<(String, Range<usize>)>,
    flags: Vec<(&'static Flag, String)>,
}

struct Config {
    path: PathBuf,
    text: String,
    sections: Vec<Section>,
}

impl Config {
    fn load(path: PathBuf) -> Result<Config, ConfigError> {
        let mut config = Config { path, text: String::new(), sections: Vec::new() };
        config.text = read(&config.path).map_err(|why| config.error((0..0, why)))?;
        config.sections =
            parse::sections(&config.text).map_err(|complaint| config.error(complaint))?;
        Ok(config)
    }

    fn error(&self, (range, message): parse::Complaint) -> ConfigError {
        let lines = self.text[..self.text.floor_char_boundary(range.start)].split('\n');
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        ConfigError { path: self.path.clone(), line: lines.count(), column, message }
    }

    fn apply(&self, file: &Path, mut settings: Settings) -> Result<Settings, ConfigError> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let file = file.strip_prefix(folder).unwrap_or(file);
        for section in self
            .sections
            .iter()
            .filter(|section| section.globs.as_ref().is_none_or(|globs| globs.is_match(file)))
        {
            settings.configured =
                section.target.map(|env| (env, format!("`{FILE_NAME}`"))).or(settings.configured);
            for (name, range) in &section.grammars {
                let added = add_grammar(settings.grammar, folder, name);
                settings.grammar = added.map_err(|why| self.error((range.clone(), why)))?;
            }
            for (flag, value) in &section.flags {
                flag.set(&mut settings.options, value)
                    .expect("it was tried when the file was read");
            }
        }
        Ok(settings)
    }
}

fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::metadata(path).and_then(|about| {
        match about.is_file() && about.len() <= LARGEST_FILE {
            true => std::fs::read(path),
            false => Err(std::io::Error::other(format!(
                "it is not a file of at most {} MiB",
                LARGEST_FILE >> 20
            ))),
        }
    });
    let bytes = bytes.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `grammar` with the file that `name` gives from `folder`. `SET=FILE` reads it as the extended instruction set `SET`.
pub fn add_grammar(
    grammar: &'static Grammar,
    folder: &Path,
    name: &str,
) -> Result<&'static Grammar, String> {
    let named = name.split_once('=').filter(|_| !folder.join(name).exists());
    let (set, file) = named.map_or((None, name), |(set, file)| (Some(set), file));
    grammar
        .extended(&read(&folder.join(file))?, set)
        .map_err(|why| format!("{file} is not a grammar file: {why}"))
}

type Loaded = Option<Result<Arc<Config>, ConfigError>>;

/// Finds each file's nearest `spvasm.toml`, and reads it once. Make a new one to see changes.
#[derive(Default)]
pub struct Configs(Mutex<FxHashMap<PathBuf, Loaded>>);

impl Configs {
    /// `defaults`, changed by what the nearest `spvasm.toml` says of a file. The file need not exist.
    ///
    /// An editor's own target belongs in `defaults.configured`, where the configuration outranks it.
    pub fn settings(&self, file: &Path, defaults: Settings) -> Result<Settings, ConfigError> {
        let file = absolute(file);
        match file.ancestors().skip(1).find_map(|folder| self.in_folder(folder)) {
            Some(config) => config?.apply(&file, defaults),
            None => Ok(defaults),
        }
    }

    fn in_folder(&self, folder: &Path) -> Loaded {
        let load = || {
            Some(folder.join(FILE_NAME))
                .filter(|path| path.exists())
                .map(|path| Config::load(path).map(Arc::new))
        };
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.to_owned())
            .or_insert_with(load)
            .clone()
    }
}

/// The path from the root, without `..`, so that its ancestors are the folders that hold it.
fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part != Component::ParentDir || !whole.pop() {
            whole.push(part);
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(config: &str, file: &str) -> Result<Settings, String> {
        let folder = tempfile::tempdir().unwrap();
        let set = r#"{"instructions": [{"opname": "Spin", "opcode": 1}]}"#;
        std::fs::write(folder.path().join("spin.json"), set).unwrap();
        std::fs::write(folder.path().join(FILE_NAME), config).unwrap();
        let found = Configs::default().settings(&folder.path().join(file), Settings::default());
        found.map_err(|error| format!("{}:{}: {}", error.line, error.column, error.message))
    }

    #[test]
    fn later_tables_outrank_earlier_ones() {
        let config = "\u{feff}target = 'vulkan1.2'\r\nscalar-block-layout = true\nmax-id-bound = 0x1_0\n\
                      [[files]]\nglob = ['cl', '*.spvasm64']\ntarget = 'opencl2.2'\nscalar-block-layout = false\n\
                      [[files]]\nglob = 'cl/*.spvasm'\ngrammar = 'Vendor.Spin=spin.json'";
        let facts = |file| {
            let Settings { configured, options, grammar, .. } = settings(config, file).unwrap();
            assert_eq!(options.limits.id_bound, 16);
            (
                configured.unwrap().0.name,
                options.scalar_block_layout,
                grammar.set("Vendor.Spin").is_some(),
            )
        };
        assert_eq!(facts("cl/../a.spvasm"), ("vulkan1.2", true, false));
        assert_eq!(facts("deep/a.spvasm64"), ("opencl2.2", false, false));
        assert_eq!(facts("cl/deep/a.spvasm"), ("opencl2.2", false, false));
        assert_eq!(facts("cl/a.spvasm"), ("opencl2.2", false, true));
    }

    #[test]
    fn a_mistake_is_placed_and_explained() {
        let rows = [
            (
                "\ntarget = 'vulkan12'",
                "2:10: `vulkan12` is not a target environment; did you mean `vulkan1.2`?",
            ),
            (
                "allow_unknown = true",
                "1:1: `allow_unknown` is not a setting; did you mean `allow-unknown`?",
            ),
            ("max-id-bound = -1", "1:16: `max-id-bound` takes a number"),
            ("[[files]]\ntarget = 'spv1.0'", "1:1: `[[files]]` needs a `glob`"),
            ("[[files]]\nglob = 'a['", "2:8: unclosed character class"),
            ("grammar = ['spin.json']", "1:12: spin.json is not a grammar file"),
            ("grammar = 'gone.json'", "1:11: cannot read"),
            ("target = ", "1:10: "),
        ];
        for (config, start) in rows {
            let error = settings(config, "a.spvasm").unwrap_err();
            assert!(error.starts_with(start), "{error}");
        }
    }
}

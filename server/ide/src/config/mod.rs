//! `spvasm.toml`: the settings for the files in its folder and below. The command line and the
//! server share this.

mod flags;
mod levels;
mod parse;
mod patterns;

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use spvasm_grammar::Grammar;
use spvasm_semantics::Settings;

pub use self::flags::{FLAGS, Flag, Slot};
pub use self::levels::{LEVEL_SETTINGS, LevelSetting, parse_code};
use self::parse::{Complaint, Parsed};
pub use self::patterns::Patterns;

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

/// One `spvasm.toml`.
struct Config {
    path: PathBuf,
    text: String,
    parsed: Parsed,
}

impl Config {
    fn load(path: PathBuf) -> Result<Config, ConfigError> {
        let mut config = Config { path, text: String::new(), parsed: Parsed::default() };
        config.text = read(&config.path).map_err(|why| config.error(Complaint::new(0..0, why)))?;
        config.parsed = parse::parse(&config.text).map_err(|complaint| config.error(complaint))?;
        Ok(config)
    }

    fn error(&self, Complaint { range, message }: Complaint) -> ConfigError {
        let before = &self.text[..self.text.floor_char_boundary(range.start)];
        let line = before.matches('\n').count() + 1;
        let on_line = before.rsplit('\n').next().unwrap_or_default();
        ConfigError { path: self.path.clone(), line, column: on_line.chars().count() + 1, message }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A file's path as the configuration's patterns see it.
    fn relative<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(self.folder()).unwrap_or(file)
    }

    fn apply(&self, file: &Path, mut settings: Settings) -> Result<Settings, ConfigError> {
        for section in &self.parsed.sections {
            if !section.applies_to(self.relative(file)) {
                continue;
            }
            if let Some(env) = section.target {
                settings.configured = Some((env, format!("`{FILE_NAME}`")));
            }
            for name in &section.grammars {
                settings.grammar = add_grammar(settings.grammar, self.folder(), name.get_ref())
                    .map_err(|why| self.error(Complaint::new(name.span(), why)))?;
            }
            for given in &section.flags {
                let set = given.flag.set(&mut settings.options, &given.value);
                set.expect("it was tried when the file was read");
            }
            for (code, level) in &section.levels {
                settings.options.levels.set(code, *level);
            }
        }
        Ok(settings)
    }

    fn grammar_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.parsed.sections.iter().flat_map(|section| &section.grammars);
        names.map(|name| {
            let file = GrammarName::new(self.folder(), name.get_ref()).file;
            absolute(&self.folder().join(file))
        })
    }
}

fn read(path: &Path) -> Result<String, String> {
    let cannot_read = |why: &dyn fmt::Display| format!("cannot read {}: {why}", path.display());
    let about = std::fs::metadata(path).map_err(|error| cannot_read(&error))?;
    if !about.is_file() || about.len() > LARGEST_FILE {
        let most = LARGEST_FILE >> 20;
        return Err(cannot_read(&format_args!("it is not a file of at most {most} MiB")));
    }
    let bytes = std::fs::read(path).map_err(|error| cannot_read(&error))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

/// `FILE` or `SET=FILE`.
struct GrammarName<'a> {
    set: Option<&'a str>,
    file: &'a str,
}

impl<'a> GrammarName<'a> {
    /// An `=` belongs to the file's name if `folder` has such a file.
    fn new(folder: &Path, name: &'a str) -> GrammarName<'a> {
        match name.split_once('=') {
            Some((set, file)) if !folder.join(name).exists() => {
                GrammarName { set: Some(set), file }
            }
            _ => GrammarName { set: None, file: name },
        }
    }
}

/// `grammar` with the file that `name` gives from `folder`. `SET=FILE` reads it as the extended
/// instruction set `SET`.
pub fn add_grammar(
    grammar: &'static Grammar,
    folder: &Path,
    name: &str,
) -> Result<&'static Grammar, String> {
    let GrammarName { set, file } = GrammarName::new(folder, name);
    let json = read(&folder.join(file))?;
    grammar.extended(&json, set).map_err(|why| format!("{file} is not a grammar file: {why}"))
}

/// A folder's own configuration, if it has one.
type Loaded = Option<Result<Arc<Config>, ConfigError>>;

/// Finds each file's nearest `spvasm.toml`, and reads it once. Make a new one to see changes.
#[derive(Default)]
pub struct Configs {
    by_folder: Mutex<FxHashMap<PathBuf, Loaded>>,
}

impl Configs {
    /// `defaults`, changed by what the nearest `spvasm.toml` says of a file. The file need not
    /// exist.
    ///
    /// An editor's own target belongs in `defaults.configured`, where the configuration outranks
    /// it.
    pub fn settings(&self, file: &Path, defaults: Settings) -> Result<Settings, ConfigError> {
        let file = absolute(file);
        match self.nearest(&file) {
            Some(config) => config?.apply(&file, defaults),
            None => Ok(defaults),
        }
    }

    /// Whether the `include` of the nearest `spvasm.toml` lists a file.
    pub fn includes(&self, file: &Path) -> Result<bool, ConfigError> {
        let file = absolute(file);
        let Some(config) = self.nearest(&file).transpose()? else { return Ok(false) };
        Ok(config.parsed.include.is_match(config.relative(&file)))
    }

    /// Whether the nearest `spvasm.toml` says that the assembly inside a host file is invalid on
    /// purpose.
    pub fn is_invalid_on_purpose(&self, file: &Path) -> bool {
        let file = absolute(file);
        let Some(Ok(config)) = self.nearest(&file) else { return false };
        let latest_first = config.parsed.sections.iter().rev();
        let mut applying =
            latest_first.filter(|section| section.applies_to(config.relative(&file)));
        applying.find_map(|section| section.invalid_on_purpose).unwrap_or(false)
    }

    /// The files whose change could change an answer given so far: each `spvasm.toml` that was
    /// looked for, whether it exists or not, and the grammar files that those name.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for (folder, loaded) in self.lock().iter() {
            files.push(folder.join(FILE_NAME));
            if let Some(Ok(config)) = loaded {
                files.extend(config.grammar_files());
            }
        }
        files.sort();
        files
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Loaded>> {
        self.by_folder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn nearest(&self, file: &Path) -> Loaded {
        file.ancestors().skip(1).find_map(|folder| self.in_folder(folder))
    }

    fn in_folder(&self, folder: &Path) -> Loaded {
        let load = || {
            let path = folder.join(FILE_NAME);
            if path.exists() { Some(Config::load(path).map(Arc::new)) } else { None }
        };
        self.lock().entry(folder.to_owned()).or_insert_with(load).clone()
    }
}

/// The path from the root, without `..`, so that its ancestors are the folders that hold it.
fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir && whole.parent().is_some() {
            whole.pop();
        } else {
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
        let config = "\u{feff}target = 'vulkan1.2'\r\n\
            scalar-block-layout = true\n\
            max-id-bound = 0x1_0\n\
            [[files]]\n\
            glob = ['cl', '*.spvasm64']\n\
            target = 'opencl2.2'\n\
            scalar-block-layout = false\n\
            [[files]]\n\
            glob = 'cl/*.spvasm'\n\
            grammar = 'Vendor.Spin=spin.json'";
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
            ("deny = ['literl']", "1:9: `literl` is not a code; did you mean `literal`?"),
            ("target = ", "1:10: "),
            ("include = [1]", "1:12: `include` takes a quoted string"),
            ("[[files]]\nglob = 'a'\ninclude = 'b'", "3:1: `include` belongs at the top"),
        ];
        for (config, start) in rows {
            let error = settings(config, "a.spvasm").unwrap_err();
            assert!(error.starts_with(start), "{error}");
        }
    }
}

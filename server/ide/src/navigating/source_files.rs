//! The source files that a module may show.
//!
//! A file's name comes from the module, and anyone may have written that. So a file is found only
//! inside the folders that the user works in, and never where a folder or the file is hidden. A
//! name that leads elsewhere is not even looked for.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// The most bytes of a source file that is read.
const LARGEST_FILE: u64 = 16 << 20;

/// Finds and reads source files, each once. Make a new one to see changes.
#[derive(Default)]
pub struct SourceFiles {
    /// The folders that a relative name is tried from.
    bases: Vec<PathBuf>,
    /// The folders that a file must be in.
    trusted: Vec<PathBuf>,
    paths: Mutex<FxHashMap<String, Option<PathBuf>>>,
    lines: Mutex<FxHashMap<PathBuf, Arc<[String]>>>,
}

impl SourceFiles {
    /// No files: only what a module embeds is shown.
    pub fn none() -> SourceFiles {
        SourceFiles::default()
    }

    /// For an editor: the files of the workspace, or without one those below the module's folder.
    pub fn for_editor(module_path: Option<&Path>, workspace: &[PathBuf]) -> SourceFiles {
        let module_folder = module_path.and_then(folder_of);
        let mut trusted = workspace.to_vec();
        if trusted.is_empty() {
            trusted.extend(module_folder.clone());
        }
        SourceFiles::new(module_folder, trusted)
    }

    /// For a command: the files below the current folder, and below the module's folder.
    pub fn for_command(module_path: Option<&Path>) -> SourceFiles {
        let module_folder = module_path.and_then(folder_of);
        let trusted = std::env::current_dir().into_iter().chain(module_folder.clone()).collect();
        SourceFiles::new(module_folder, trusted)
    }

    fn new(module_folder: Option<PathBuf>, mut trusted: Vec<PathBuf>) -> SourceFiles {
        // The root of a file system would let in everything.
        trusted.retain(|folder| folder.parent().is_some());
        let bases = module_folder.into_iter().chain(trusted.iter().cloned()).collect();
        SourceFiles { bases, trusted, ..SourceFiles::default() }
    }

    /// The file that a module means by a name, if it exists and may be shown.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        paths.entry(name.to_owned()).or_insert_with(|| self.search(name)).clone()
    }

    /// Whether a module means this file by a name. The file is one that the user has opened, so it
    /// need not be in a trusted folder.
    pub fn means(&self, name: &str, opened: &Path) -> bool {
        let opened = without_dots(opened);
        if self.candidates(name).any(|candidate| candidate == opened) {
            return true;
        }
        // The compiler ran in a folder that we do not know.
        let relative = without_dots(Path::new(name));
        !name.is_empty() && self.find(name).is_none() && opened.ends_with(relative)
    }

    /// A line of the file with a name, from 1.
    pub fn line(&self, name: &str, number: u32) -> Option<String> {
        let path = self.find(name)?;
        let mut files = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let lines = files.entry(path).or_insert_with_key(|path| read_lines(path));
        lines.get((number as usize).checked_sub(1)?).cloned()
    }

    fn candidates(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        // Joining an absolute name gives that name.
        self.bases.iter().map(move |base| without_dots(&base.join(name)))
    }

    fn search(&self, name: &str) -> Option<PathBuf> {
        self.candidates(name)
            .find(|candidate| self.trusted.iter().any(|folder| is_file_within(candidate, folder)))
    }
}

fn folder_of(file: &Path) -> Option<PathBuf> {
    Some(without_dots(std::path::absolute(file).ok()?.parent()?))
}

/// A path with each `..` resolved by its text alone.
fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(component),
        }
    }
    resolved
}

fn is_visible_below(path: &Path, folder: &Path) -> bool {
    let Ok(relative) = path.strip_prefix(folder) else { return false };
    relative.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."))
}

fn is_file_within(path: &Path, folder: &Path) -> bool {
    // The text is tested first, since merely looking for `\\host\share` would contact that host.
    if !is_visible_below(path, folder) {
        return false;
    }
    // A symbolic link may lead out of the folder.
    let (Ok(real_path), Ok(real_folder)) = (path.canonicalize(), folder.canonicalize()) else {
        return false;
    };
    is_visible_below(&real_path, &real_folder) && real_path.is_file()
}

fn read_lines(path: &Path) -> Arc<[String]> {
    let is_small = path.metadata().is_ok_and(|about| about.len() <= LARGEST_FILE);
    if !is_small {
        return Arc::default();
    }
    let bytes = std::fs::read(path).unwrap_or_default();
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    text.lines().map(str::to_owned).collect()
}

#[test]
fn only_visible_files_of_the_workspace_are_read() {
    let outer = tempfile::tempdir().unwrap();
    let workspace = outer.path().join("work");
    for name in ["secret", "work/a.comp", "work/out/b.comp", "work/.env", "work/.git/config"] {
        let path = outer.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "\u{feff}one\r\ntwo").unwrap();
    }
    let secret = outer.path().join("secret");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, workspace.join("link")).unwrap();
    let module = workspace.join("out/m.spvasm");
    let files = SourceFiles::for_editor(Some(&module), std::slice::from_ref(&workspace));

    let absolute = workspace.join("a.comp");
    for name in ["a.comp", "b.comp", "../a.comp", "./out/b.comp", absolute.to_str().unwrap()] {
        assert_eq!(files.line(name, 1).as_deref(), Some("one"), "{name}");
    }
    assert_eq!([0, 3].map(|line| files.line("a.comp", line)), [None, None]);
    let refused =
        ["../../secret", secret.to_str().unwrap(), "link", ".env", ".git/config", "", "."];
    for name in refused {
        assert_eq!(files.find(name), None, "{name}");
    }
    assert!(files.means("../../secret", &secret));
    assert!(!files.means("a.comp", &outer.path().join("a.comp")));
}

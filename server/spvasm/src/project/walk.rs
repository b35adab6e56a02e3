//! Finding the modules in folders.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::is_standard;

/// How the names of assembly files end.
pub const TEXT_SUFFIXES: &[&str] = &[".spvasm", ".spvasm32", ".spvasm64", ".spv.asm"];

/// Whether a file's name ends in one of the suffixes.
pub fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let name = path.to_string_lossy();
    suffixes.iter().any(|suffix| name.ends_with(suffix))
}

/// The files that paths name. A folder gives its files with these suffixes, in order, except what
/// git would ignore.
pub fn find(paths: &[PathBuf], suffixes: &[&str]) -> Result<Vec<PathBuf>> {
    find_also(paths, suffixes, |_| false)
}

/// Like [`find`], and a folder also gives the files for which `is_wanted` holds.
pub fn find_also(
    paths: &[PathBuf],
    suffixes: &[&str],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if is_standard(path) || !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let modules = in_folder(path, |file| has_suffix(file, suffixes) || is_wanted(file))?;
        if modules.is_empty() {
            let suffixes = suffixes.join(", ");
            bail!("{} holds no modules: no file's name ends in {suffixes}", path.display());
        }
        found.extend(modules);
    }
    Ok(found)
}

fn in_folder(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build() {
        let path = entry?.into_path();
        if is_wanted(&path) && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}

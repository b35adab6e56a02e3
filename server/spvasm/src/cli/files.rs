//! Finding, reading and writing files. `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// The most bytes that an input may have: several times a module of a million lines.
pub const LARGEST_FILE: u64 = 512 << 20;

/// How the names of assembly files end.
pub const TEXT_SUFFIXES: &[&str] = &[".spvasm", ".spvasm32", ".spvasm64", ".spv.asm"];

/// Whether the path means standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// A file's bytes.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let load = || {
        let (source, size): (Box<dyn Read>, u64) = match is_standard(path) {
            true => (Box::new(io::stdin().lock()), 0),
            false => (Box::new(File::open(path)?), fs::metadata(path)?.len()),
        };
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE {
            bytes.try_reserve_exact(size as usize)?;
            source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        }
        ensure!(
            size.max(bytes.len() as u64) <= LARGEST_FILE,
            "it is over the limit of {} MiB",
            LARGEST_FILE >> 20
        );
        Ok(bytes)
    };
    load().with_context(|| format!("cannot read {}", name(path)))
}

/// Writes a file whole or not at all, keeping its permissions and the links to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        return Ok(out.write_all(bytes).and_then(|()| out.flush())?);
    }
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
    if old.as_ref().map_or(path.is_symlink(), |old| !old.is_file()) {
        return Ok(fs::write(path, bytes)?);
    }
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().context("it is not a file")?;
    let mut new = tempfile::Builder::new()
        .prefix(".spvasm")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = &old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    #[cfg(unix)]
    if let Some(old) = &old {
        use std::os::unix::fs::{MetadataExt, fchown};
        // A rename would part the file from its hard links or its owner. The copy stays if writing in place fails.
        if old.nlink() > 1 || fchown(new.as_file(), Some(old.uid()), Some(old.gid())).is_err() {
            let Err(error) = fs::write(&path, bytes) else { return Ok(()) };
            bail!("{error}; the new contents are in {}", new.keep()?.1.display());
        }
    }
    Ok(new.persist(&path).map(drop).map_err(|failed| failed.error)?)
}

/// The files that paths name. A folder gives its files with these suffixes, in order, except what git would ignore.
pub fn find(paths: &[PathBuf], suffixes: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if is_standard(path) || !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let known = found.len();
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            let file = entry?.into_path();
            if suffixes.iter().any(|suffix| file.to_string_lossy().ends_with(suffix))
                && file.is_file()
            {
                found.push(file);
            }
        }
        if found.len() == known {
            bail!(
                "{} holds no modules: no file's name ends in {}",
                path.display(),
                suffixes.join(", ")
            );
        }
    }
    Ok(found)
}

//! Writing a file whole or not at all. `-` is standard output.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::files::is_standard;
use super::interrupts::uninterrupted;

/// Writes a file whole or not at all, keeping its permissions and the links to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_over(path, None, bytes)
}

/// Like [`write`], but it refuses if the file no longer holds the bytes that were `read` from it.
pub fn rewrite(path: &Path, read: &[u8], bytes: &[u8]) -> Result<()> {
    write_over(path, Some(read), bytes)
}

fn write_over(path: &Path, expected: Option<&[u8]>, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()?;
        return Ok(());
    }
    let written = if is_special(path) {
        fs::write(path, bytes).map_err(Into::into)
    } else {
        uninterrupted(|| replace(path, expected, bytes))
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Whether a path is a device, a pipe or a link to nothing. Those have no contents to lose.
fn is_special(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(about) => !about.is_file(),
        Err(_) => path.is_symlink(),
    }
}

fn replace(path: &Path, expected: Option<&[u8]>, bytes: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().context("it is not a file")?;
    if let Some(old) = &old {
        ensure!(!old.permissions().readonly(), "it is read-only");
    }
    let mut copy = tempfile::Builder::new()
        .prefix(".spvasm")
        .make_in(folder, |path| File::create_new(path))?;
    let mut can_rename = true;
    if let Some(old) = &old {
        copy.as_file().set_permissions(old.permissions())?;
        can_rename = take_place_of(copy.as_file(), old);
    }
    copy.write_all(bytes)?;

    // This comes last, to leave the least time in which a save could be missed.
    if let Some(expected) = expected {
        // A file that was to be created was read as empty.
        let current = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        // A file that was named twice has the new contents already.
        ensure!(
            current == expected || current == bytes,
            "it changed while spvasm worked on it, and is left as it is; run the command again"
        );
    }
    if can_rename {
        copy.persist(&path).map_err(|failed| failed.error)?;
    } else if let Err(error) = write_in_place(&path, bytes) {
        let (_, kept) = copy.keep()?;
        bail!("{error}; the new contents are in {}", kept.display());
    }
    Ok(())
}

/// The file is cut to its new length last, so that it is never shorter than both versions.
fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// Gives `new` the owner of `old`. It answers `false` if renaming `new` would still part the file
/// from its owner or its hard links.
#[cfg(unix)]
fn take_place_of(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn take_place_of(_: &File, _: &Metadata) -> bool {
    true
}

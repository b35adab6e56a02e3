//! Writing a file whole or not at all. `-` is standard output.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::files::is_standard;

/// Writes a file whole or not at all, keeping its permissions and the links to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        out.write_all(bytes)?;
        out.flush()?;
        return Ok(());
    }
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        ensure!(!old.permissions().readonly(), "it is read-only");
    }
    // A device, a pipe or a link to nothing has no contents to lose.
    let is_special = match &old {
        Some(old) => !old.is_file(),
        None => path.is_symlink(),
    };
    if is_special {
        return Ok(fs::write(path, bytes)?);
    }
    let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().context("it is not a file")?;
    let mut copy = tempfile::Builder::new()
        .prefix(".spvasm")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = &old {
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.write_all(bytes)?;
    if let Some(old) = &old
        && !take_place_of(copy.as_file(), old)
    {
        if let Err(error) = fs::write(&path, bytes) {
            let (_, kept) = copy.keep()?;
            bail!("{error}; the new contents are in {}", kept.display());
        }
        return Ok(());
    }
    copy.persist(&path).map_err(|failed| failed.error)?;
    Ok(())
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

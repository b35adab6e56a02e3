//! From the paths of a command line to the files that they stand for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::output;
use crate::project::files::is_standard;
use crate::project::walk::{IgnoreRules, Kinds, Selection};

// The flags of every command that takes folders.
#[derive(clap::Args)]
pub struct FolderArgs {
    /// In folders, also take the files that match this pattern, such as '*.asm.comp'
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
}

impl FolderArgs {
    /// The files that paths name. A folder stands for its files of these kinds, and for those
    /// that `--include` or `spvasm.toml` lists.
    pub fn find(&self, paths: &[PathBuf], kinds: Kinds) -> Result<Vec<PathBuf>> {
        let mut selection = Selection::new(kinds);
        for pattern in &self.include {
            selection
                .patterns
                .add(pattern)
                .map_err(|why| anyhow!("`--include {pattern}`: {why}"))?;
        }
        let mut found = Vec::new();
        for path in paths {
            if path.is_dir() && !is_standard(path) {
                found.extend(modules_in(path, &selection)?);
            } else {
                found.push(path.clone());
            }
        }
        Ok(found)
    }
}

fn modules_in(folder: &Path, selection: &Selection) -> Result<Vec<PathBuf>> {
    let visible = selection.walk(folder, IgnoreRules::Followed)?;
    if !visible.is_empty() {
        return Ok(visible);
    }
    let name = folder.display();
    let ignored = selection.walk(folder, IgnoreRules::Disregarded)?;
    let Some(first) = ignored.first() else {
        let suffixes = Vec::from_iter(selection.kinds.suffixes()).join(", ");
        bail!(
            "{name} holds no modules: no file's name ends in {suffixes}; `--include GLOB` takes \
             others"
        );
    };
    // `.` means the project, of which what git ignores is no part.
    if folder == Path::new(".") {
        bail!(
            "{name} holds no modules but ignored ones, such as {}; name them or their folder",
            first.display()
        );
    }
    output::say(format_args!(
        "note: ignore rules hide every module of {name}, so it is read without them"
    ));
    Ok(ignored)
}

//! Naming and reading files. `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The most bytes that an input may have: several times a module of a million lines.
const LARGEST_FILE: u64 = 512 << 20;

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
    let bytes = if is_standard(path) { read_all(io::stdin().lock(), 0) } else { read_file(path) };
    bytes.with_context(|| format!("cannot read {}", name(path)))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_all(file, size)
}

/// A pipe has the `expected_size` 0, and may hold any amount.
fn read_all(source: impl Read, expected_size: u64) -> Result<Vec<u8>> {
    check_size(expected_size)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size as usize)?;
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(size: u64) -> Result<()> {
    ensure!(size <= LARGEST_FILE, "it is over the limit of {} MiB", LARGEST_FILE >> 20);
    Ok(())
}

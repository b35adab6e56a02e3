//! Checks and fixes the assembly inside a host file.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use spvasm_hosts::{Host, HostFile, Region};
use spvasm_ide::diagnostics::Diagnostics;
use spvasm_ide::hosts::{Analysis, HostSettings, fix_host, in_host, merged};

use super::fix;
use super::text::Checked;
use crate::cli::report::Finding;
use crate::project::source::Source;

/// Applies the safe fixes to a file and to `source`, its text.
pub fn fix_in_place(
    path: &Path,
    host: &'static Host,
    source: &mut Source,
    settings: &Arc<HostSettings>,
) -> Result<()> {
    match fix_host(&HostFile::new(host, source.text.clone()), settings) {
        Some(fixed) => fix::save(path, source, fixed),
        None => Ok(()),
    }
}

fn check_region(region: &Region, settings: &Arc<HostSettings>, limit: usize) -> Diagnostics {
    let analysis = Analysis::new(region, settings, limit);
    let found = analysis.diagnostics();
    let items = found.items.iter().map(|item| in_host(region, item)).collect();
    Diagnostics { items, is_cut: found.is_cut }
}

pub fn check(host: &Host, text: String, settings: &Arc<HostSettings>, limit: usize) -> Checked {
    let regions = host.regions(&text);
    let found: Vec<Diagnostics> =
        regions.par_iter().map(|it| check_region(it, settings, limit)).collect();
    let is_any_cut = found.iter().any(|region| region.is_cut);
    let items = merged(found.into_iter().flat_map(|region| region.items).collect());
    let is_cut = is_any_cut || items.len() > limit;
    let findings = items.into_iter().take(limit).map(Finding::from).collect();
    Checked { text, findings, is_cut }
}

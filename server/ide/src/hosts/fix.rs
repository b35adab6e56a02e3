//! Applies every safe fix in a host file.

use std::sync::Arc;

use spvasm_hosts::{HostFile, Region};
use spvasm_tree::{Edit, apply_edits};
use spvasm_validate::Remedy;

use super::analysis::{Analysis, HostSettings};

use crate::changing::fixes::{Fixed, fix_all, fixes};
use crate::support::diff::changed_lines;

/// A shared string is mended in one round, and the modules that name it in the next.
const ROUNDS: usize = 4;

/// The most findings of a region that one round looks at.
const FINDINGS: usize = 10_000;

/// Some edits, and how many fixes they make.
#[derive(Default)]
struct Changes {
    edits: Vec<Edit>,
    count: usize,
}

/// The fixes that replace one token. Any other may depend on what the rest of the module declares.
fn of_piece(analysis: &Analysis) -> Changes {
    let mut changes = Changes::default();
    for found in &analysis.diagnostics().items {
        if !matches!(found.remedy, Some(Remedy::Replace(_))) {
            continue;
        }
        let is_local = |edit: &Edit| found.range.contains_range(edit.range);
        let offered = fixes(analysis.document(), found);
        if let Some(fix) =
            offered.into_iter().find(|it| it.is_safe && it.edits.iter().all(is_local))
        {
            changes.edits.extend(fix.edits);
            changes.count += 1;
        }
    }
    changes
}

fn of_region(region: &Region, settings: &Arc<HostSettings>) -> Option<Changes> {
    let analysis = Analysis::new(region, settings, FINDINGS);
    if analysis.diagnostics().items.is_empty() {
        return None;
    }
    if !region.is_whole() {
        return Some(of_piece(&analysis));
    }
    let document = analysis.document();
    let fixed = fix_all(document, document.settings())?;
    Some(Changes { edits: changed_lines(region.text(), &fixed.text), count: fixed.count })
}

/// The edits of the host for one round. A region never changes a string that it only names.
fn round(file: &HostFile, settings: &Arc<HostSettings>) -> Changes {
    let mut all = Changes::default();
    for region in file.regions() {
        let Some(changes) = of_region(region, settings) else { continue };
        let Ok(edits) = region.host_edits(file.text(), &changes.edits) else { continue };
        let is_free = |edit: &Edit| {
            let collides = |other: &Edit| other.range.intersect(edit.range).is_some();
            !region.borrows(edit.range) && !all.edits.iter().any(collides)
        };
        if edits.iter().all(is_free) {
            all.edits.extend(edits);
            all.count += changes.count;
        }
    }
    all.edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
    all
}

/// The host's text after the safe fixes of all its regions, or `None` if they have none.
pub fn fix_host(file: &HostFile, settings: &Arc<HostSettings>) -> Option<Fixed> {
    let mut latest: Option<HostFile> = None;
    let mut count = 0;
    for _ in 0..ROUNDS {
        let current = latest.as_ref().unwrap_or(file);
        let changes = round(current, settings);
        if changes.edits.is_empty() {
            break;
        }
        count += changes.count;
        latest = Some(HostFile::new(file.host(), apply_edits(current.text(), &changes.edits)));
    }
    latest.map(|fixed| Fixed { text: fixed.text().to_owned(), count })
}

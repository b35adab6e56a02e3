//! Actions on a whole file or module. They cost a pass over it, so an editor lists them first and computes one later.

mod name_ids;
mod remove_unused;

use std::time::Duration;

use similar::{DiffTag, TextDiff};
use spvasm_semantics::{Settings, Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;

use crate::changing::fixes::fix_all;
use crate::run_comments;
use crate::support::mention::id_at;

/// Something to do to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Action {
    /// Applies every safe fix.
    FixAll,
    /// Names numeric ids from their debug names and types.
    NameIds,
    /// Removes the declarations that nothing uses.
    RemoveUnused,
    /// Writes the `;!` comments that a run needs.
    RunComments,
}

impl Action {
    /// Every action.
    pub const ALL: [Action; 4] =
        [Action::FixAll, Action::NameIds, Action::RemoveUnused, Action::RunComments];

    /// What it does, as a command.
    pub fn title(self) -> &'static str {
        match self {
            Action::FixAll => "Apply all safe fixes",
            Action::NameIds => "Name numeric ids",
            Action::RemoveUnused => "Remove unused declarations",
            Action::RunComments => "Write `;!` comments to run this module",
        }
    }

    /// Whether the id at an offset invites it: a number that can have a name, or a declaration that nothing uses.
    pub fn suits(self, snapshot: &Snapshot, offset: TextSize) -> bool {
        if self == Action::RunComments {
            return run_comments::invites_starter(snapshot, offset);
        }
        let Some((module, def)) =
            id_at(snapshot, offset).and_then(|at| Some((at.module, at.module.def(at.id)?)))
        else {
            return false;
        };
        match self {
            Action::FixAll | Action::RunComments => false,
            Action::NameIds => name_ids::can_name(module, def),
            Action::RemoveUnused => remove_unused::is_unused(module, def),
        }
    }

    /// Its edits, in order. Fixing is for the file, and the others are for the module at the offset.
    pub fn edits(self, snapshot: &Snapshot, settings: &Settings, offset: TextSize) -> Vec<Edit> {
        let module = snapshot.piece_at(offset).module();
        match self {
            Action::FixAll => fix_all(snapshot, settings)
                .map_or(Vec::new(), |fixed| changed_lines(&snapshot.text(), &fixed.text)),
            Action::NameIds => name_ids::edits(module),
            Action::RemoveUnused => remove_unused::edits(module),
            Action::RunComments => Vec::from_iter(run_comments::starter(module)),
        }
    }
}

/// The edits from one text to another. Lines that stay are not touched, so neither are an editor's marks on them.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<Edit> {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let mut edits = Vec::new();
    let mut offset = TextSize::new(0);
    for (tag, from, to) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
        let range = TextRange::at(
            offset,
            diff.old_slices()[from].iter().map(|&line| TextSize::of(line)).sum(),
        );
        offset = range.end();
        edits.extend(
            (tag != DiffTag::Equal).then(|| Edit { range, text: diff.new_slices()[to].concat() }),
        );
    }
    edits
}

#[cfg(test)]
fn applied(action: Action, marked: &str) -> String {
    let (document, offset) = crate::testing::load(marked);
    spvasm_tree::apply_edits(
        &document.text(),
        &action.edits(&document, document.settings(), offset),
    )
}

#[test]
fn fixing_edits_only_the_lines_that_change() {
    let right = crate::testing::EXAMPLE;
    let wrong = right.replace("OpIsNan", "OpIsnan").replace("Shader", "Shadre");
    assert_eq!(applied(Action::FixAll, &wrong), right);
    assert_eq!(changed_lines(&wrong, right).len(), 2);
}

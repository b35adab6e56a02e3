//! Actions on a whole file or module.
//!
//! Each costs a pass over it, so an editor lists them first and computes one later.

mod name_ids;
mod remove_unused;

use spvasm_semantics::{Settings, Snapshot, TextSize};
use spvasm_tree::Edit;

use super::fixes::fix_all;
use crate::run_comments::{invites_starter, starter};
use crate::support::diff::changed_lines;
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

    /// Whether it is offered as a refactoring at an offset, such as on an id that it would change.
    pub fn suits(self, snapshot: &Snapshot, offset: TextSize) -> bool {
        let module = snapshot.piece_at(offset).module();
        let definition = || module.def(id_at(snapshot, offset)?.id);
        match self {
            Action::FixAll => false,
            Action::NameIds => definition().is_some_and(|def| name_ids::can_name(module, def)),
            Action::RemoveUnused => {
                definition().is_some_and(|def| remove_unused::is_unused(module, def))
            }
            Action::RunComments => invites_starter(snapshot, offset),
        }
    }

    /// Its edits, in order. Fixing is for the file, and the others are for the module at the
    /// offset.
    pub fn edits(self, snapshot: &Snapshot, settings: &Settings, offset: TextSize) -> Vec<Edit> {
        let module = snapshot.piece_at(offset).module();
        match self {
            Action::FixAll => match fix_all(snapshot, settings) {
                Some(fixed) => changed_lines(&snapshot.text(), &fixed.text),
                None => Vec::new(),
            },
            Action::NameIds => name_ids::edits(module),
            Action::RemoveUnused => remove_unused::edits(module),
            Action::RunComments => Vec::from_iter(starter(module)),
        }
    }
}

#[cfg(test)]
fn applied(action: Action, marked: &str) -> String {
    let (document, offset) = crate::testing::load(marked);
    let edits = action.edits(&document, document.settings(), offset);
    spvasm_tree::apply_edits(&document.text(), &edits)
}

#[test]
fn fixing_edits_only_the_lines_that_change() {
    let right = crate::testing::EXAMPLE;
    let wrong = right.replace("OpIsNan", "OpIsnan").replace("Shader", "Shadre");
    assert_eq!(applied(Action::FixAll, &wrong), right);
    assert_eq!(changed_lines(&wrong, right).len(), 2);
}

//! The ids that nearby instructions use and nothing defines yet, such as the label of a new branch.

use rustc_hash::FxHashSet;
use spvasm_semantics::{Block, Id, Inst, Module};

use super::completer::Completer;
use super::item::{Item, ItemKind};
use super::nearby::REACH;
use super::ranking::Closeness;
use crate::typing::cursor::Cursor;

struct Awaited<'a> {
    id: Id,
    /// The first instruction that was found to use it.
    user: &'a Inst,
    is_label: bool,
    closeness: Closeness,
}

impl Awaited<'_> {
    fn item(&self, module: Module<'_>) -> Item {
        let kind = if self.is_label { ItemKind::Label } else { ItemKind::Value };
        let mut item = Item::new(module.spell(self.id), kind);
        item.detail = format!("used by {}", self.user.name());
        item
    }
}

/// The undefined ids that match what is typed.
///
/// Those of the instruction being typed are left out. They are the placeholders of its snippet, and
/// Tab, which goes to the next placeholder, would accept one.
fn search<'a>(cursor: &Cursor<'a>) -> Vec<Awaited<'a>> {
    let module = cursor.module;
    let Some(inst) = cursor.inst else { return Vec::new() };
    // The parser takes a lone id on a new line for part of the instruction above.
    let is_on_new_line = cursor.starts_instruction() && !cursor.is_followed;
    let mut users = if is_on_new_line { vec![inst] } else { Vec::new() };
    users.extend(module.above(inst.key()).take(REACH));
    users.extend(module.below(inst.key()).take(REACH));

    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for user in users {
        for (arg, id) in user.uses() {
            if !module.definitions(id).is_empty() || seen.contains(&id) {
                continue;
            }
            let Some(closeness) = Closeness::of(cursor.typed_name(), module.name(id)) else {
                continue;
            };
            let is_typed_word = user == inst && module.db().range(arg) == cursor.word;
            let is_label = Block::labels_in(user).any(|label| label == arg);
            if !is_typed_word && (is_label || cursor.starts_instruction()) {
                seen.insert(id);
                found.push(Awaited { id, user, is_label, closeness });
            }
        }
    }
    found
}

/// Adds the labels that a branch may go to, and that no block has yet.
pub(super) fn add_labels(completer: &mut Completer<'_>) {
    let found = search(&completer.cursor);
    for awaited in completer.best(found, |awaited| awaited.closeness) {
        completer.add(awaited.item(completer.cursor.module));
    }
}

/// Adds the ids that a new instruction may define.
pub(super) fn add_results(completer: &mut Completer<'_>) {
    let found = search(&completer.cursor);
    for awaited in completer.best(found, |awaited| awaited.closeness) {
        let mut item = awaited.item(completer.cursor.module);
        if !completer.cursor.is_followed {
            item.text += if awaited.is_label { " = OpLabel" } else { " = " };
            completer.align(&mut item);
        }
        completer.add(item);
    }
}

#[test]
fn a_snippets_own_placeholders_are_not_offered() {
    let lines = [
        "%p$0 = OpAccessChain %type %base",
        "%p$0 = OpLoad %type %pointer",
        "OpBranchConditional %true %ls$0 %false_label",
    ];
    for line in lines {
        assert_eq!(super::testing::labels(&crate::testing::shader("", line)), [""; 0], "{line}");
    }
}

//! Takes back the capabilities and extensions that fixes added, and that others made needless.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{Kind, Op};
use spvasm_semantics::writer::Writer;
use spvasm_semantics::{Inst, Module, Settings};
use spvasm_tree::{Edit, apply_edits};

use super::round::Candidate;
use super::state::State;

/// A capability or an extension that fixes added, in the words of its instruction.
struct Addition<'a> {
    code: &'a str,
    /// The indexes of the modules that got it.
    modules: FxHashSet<usize>,
}

/// The text of a state, without each added declaration whose absence gives no further finding.
pub(super) fn without_needless_declarations(
    mut state: State,
    applied: &[Candidate],
    settings: &Settings,
) -> String {
    let additions = additions(applied);
    if additions.len() < 2 {
        return state.snapshot.text();
    }
    for addition in additions {
        let edits = removal(&state, &addition);
        if edits.is_empty() {
            continue;
        }
        let without = State::load(&apply_edits(&state.snapshot.text(), &edits), settings);
        if messages(&without).eq(messages(&state)) {
            state = without;
        }
    }
    state.snapshot.text()
}

fn messages(state: &State) -> impl Iterator<Item = &String> {
    state.diagnostics.iter().map(|diagnostic| &diagnostic.message)
}

/// The additions in the order in which to try without them.
///
/// The latest come first, since the first finding names the basic need, such as `Int8` at its type.
/// Extensions follow the capabilities that they were added for.
fn additions(applied: &[Candidate]) -> Vec<Addition<'_>> {
    let mut additions = Vec::new();
    let mut indexes = FxHashMap::default();
    for candidate in applied {
        for code in &candidate.fix.introduced {
            if !code.starts_with("OpCapability ") && !code.starts_with("OpExtension ") {
                continue;
            }
            let index = *indexes.entry(code).or_insert(additions.len());
            if index == additions.len() {
                additions.push(Addition { code, modules: FxHashSet::default() });
            }
            additions[index].modules.insert(candidate.module);
        }
    }
    additions.reverse();
    additions.sort_by_key(|addition| addition.code.starts_with("OpExtension"));
    additions
}

fn spelling(module: Module<'_>, declaration: &Inst) -> Option<String> {
    let arg = declaration.arg(0)?;
    if declaration.op() == Op::Extension {
        return Some(format!("OpExtension \"{}\"", arg.string()?));
    }
    Some(format!("OpCapability {}", module.grammar().spell(Kind::Capability, arg.word()?)))
}

fn removal(state: &State, addition: &Addition<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (index, module) in state.snapshot.modules().enumerate() {
        if !addition.modules.contains(&index) {
            continue;
        }
        let mut writer = Writer::new(module);
        for declaration in module.all(Op::Capability).iter().chain(module.all(Op::Extension)) {
            if spelling(module, declaration).as_deref() == Some(addition.code) {
                writer.remove(declaration);
            }
        }
        edits.extend(writer.finish());
    }
    edits
}

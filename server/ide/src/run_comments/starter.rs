//! Writes the `;!` comments that a module needs to run.

use spvasm_grammar::{Api, Environment, Op};
use spvasm_script::{Directive, Interface, Root, Script};
use spvasm_semantics::{Encoding, Inst, Module, Snapshot, TextRange, TextSize};
use spvasm_tree::Edit;

use super::{comment_at, compute_entries, entry_label};
use crate::support::writer::Style;

/// Whether the action is offered at an offset: in a `;!` comment or on an entry point's line, if it would write.
pub fn invites_starter(snapshot: &Snapshot, offset: TextSize) -> bool {
    let line = snapshot.line_range(snapshot.position(offset, Encoding::Utf8).line);
    let is_entry =
        |inst: &Inst| inst.op() == Op::EntryPoint && line.contains_range(snapshot.range(inst));
    let is_here = comment_at(snapshot, line.end()).is_some()
        || snapshot.inst_before(line.end()).is_some_and(|it| is_entry(it.0));
    is_here && starter(snapshot.piece_at(offset).module()).is_some()
}

/// Inserts, above the first instruction, the settings that a module's comments do not have yet.
pub fn starter(module: Module) -> Option<Edit> {
    let interface = Interface::of(module, &[]);
    let script = Script::of(module);
    let lacks = |is_it: &dyn Fn(&Directive) -> bool| {
        !script.statements.iter().any(|it| is_it(&it.directive))
    };
    let lacks_input = |is_it: &dyn Fn(&Root) -> bool| {
        lacks(&|it| matches!(it, Directive::Input(place, _) if is_it(&place.root)))
    };
    let named = |name: &str| {
        script.dispatches(name)
            || !lacks(&|it| matches!(it, Directive::Entry(it) if it.text == name))
    };
    let entry = compute_entries(&interface).min_by_key(|it| !named(&it.name))?;
    let has_sequence = !lacks(&|it| matches!(it, Directive::Dispatch(_)));

    let mut lines = Vec::new();
    if compute_entries(&interface).count() > 1 && !named(&entry.name) {
        lines.push(format!("entry {}", entry_label(&entry.name)));
    }
    if !has_sequence && lacks(&|it| matches!(it, Directive::Groups(_))) {
        lines.push("groups 1".into());
    }
    let is_called = |root: &Root, name: &String, alias: &Option<String>| match root {
        Root::Id(id) => id == name || Some(id) == alias.as_ref(),
        _ => false,
    };
    for it in &interface.constants {
        if lacks_input(&|root| *root == Root::Spec(it.id) || is_called(root, &it.name, &it.alias)) {
            lines.push(format!("{} = {}", it.name, it.scalar.show(it.default)));
        }
    }
    let invocations =
        entry.workgroup_size.iter().fold(1usize, |all, &side| all.saturating_mul(side as usize));
    let mut bound = Vec::new();
    for it in (0..interface.variables.len())
        .filter(|at| entry.uses.contains(at))
        .map(|at| &interface.variables[at])
    {
        let is_it = |root: &Root| match *root {
            Root::Slot(set, binding, _) => it.binding == Some((set, binding)),
            Root::Push => it.binding.is_none(),
            _ => is_called(root, &it.name, &it.alias),
        };
        let is_given = !lacks_input(&is_it)
            || bound.contains(&it.binding)
            || has_sequence && it.binding.is_none();
        bound.push(it.binding);
        if let Some(example) = it.example(invocations.clamp(16, 1024)).filter(|_| !is_given) {
            let elements = it.array.map_or(vec![String::new()], |len| {
                (0..len.unwrap_or(1).min(64)).map(|at| format!("[{at}]")).collect()
            });
            lines
                .extend(elements.iter().map(|element| format!("{}{element} = {example}", it.name)));
        }
    }
    if lines.is_empty() {
        return None;
    }
    if !module.target().is_vulkan() && lacks(&|it| matches!(it, Directive::Target(_))) {
        lines.insert(
            0,
            format!("target {}", Environment::oldest(Api::Vulkan, module.target().version)),
        );
    }
    let first = module.db().range(module.code().next()?.whole_place()).start();
    let line = module.db().line_range(module.db().position(first, Encoding::Utf8).line);
    let line_end = Style::of(module.db().piece_at(first).text()).line_end;
    Some(Edit {
        range: TextRange::empty(line.start()),
        text: lines.iter().map(|line| format!(";! {line}{line_end}")).collect(),
    })
}

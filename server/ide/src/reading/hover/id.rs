//! The hover on an id.

use std::collections::BTreeSet;

use spvasm_grammar::{Decoration, Op};
use spvasm_semantics::{Arg, Chain, EntryPoint, Id, Inst, Module, NumberType, Scalar, Ty};
use spvasm_tree::literal::float_value;

use super::{layout, uniformity};
use crate::support::describe::{self, clipped};
use crate::support::markdown::{block, code};
use crate::support::mention::Mention;

/// The most items of a list.
const LONGEST_LIST: usize = 16;

/// The most lines of a definition.
const LONGEST_DEFINITION: usize = 4;

/// How many instructions to each side of a constant are searched for a use as a scope or as
/// semantics. A number of chunks would make the answer depend on where they were cut.
const SEARCHED_INSTRUCTIONS: usize = 2_000;

/// The paragraphs on an id that is defined.
pub(super) fn paragraphs(mention: Mention<'_>) -> Option<Vec<String>> {
    let Mention { module, id, .. } = mention;
    let def = module.definitions(id).first()?;
    let paragraphs = [
        headline(module, id, def).map(|text| block("", &text)),
        Some(definition(module, def)),
        value(module, id, def),
        meanings(mention, def),
        pointee(module, id, def),
        predecessors(module, id, def),
        uniformity::paragraph(module, id, def),
        entry_points(module, id),
        debug_name(module, id),
        binding(module, id),
        decorations(module, id),
    ];
    Some(paragraphs.into_iter().flatten().collect())
}

/// The first items with commas between them, unless there are none.
fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let mut shown: Vec<String> = items.take(LONGEST_LIST + 1).collect();
    if shown.is_empty() {
        return None;
    }
    if let Some(surplus) = shown.get_mut(LONGEST_LIST) {
        *surplus = "…".into();
    }
    Some(shown.join(", "))
}

/// The type in short form.
fn headline(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let name = clipped(module.name(id), 200);
    let headline = match def.op() {
        Op::Function => {
            format!("fn %{name}({}) -> {}", parameters(module, def)?, type_name(module, def))
        }
        Op::TypeStruct => layout::table(Ty::new(module, def)?),
        _ if def.is_type() => format!("%{name} = {}", Ty::new(module, def)?),
        _ => format!("%{name}: {}", module.result_type(def)?),
    };
    Some(headline)
}

fn type_name(module: Module<'_>, def: &Inst) -> String {
    module.result_type(def).map_or("?".into(), |ty| ty.to_string())
}

fn parameters(module: Module<'_>, header: &Inst) -> Option<String> {
    let code = module.function_at(header.key())?.code(module.db());
    let mut parameters = Vec::new();
    for inst in code.take_while(|inst| inst.op() != Op::Label) {
        if inst.op() == Op::FunctionParameter
            && let Some(id) = inst.result()
        {
            parameters.push(format!("{}: {}", module.spell(id), type_name(module, inst)));
        }
    }
    Some(list(parameters.into_iter()).unwrap_or_default())
}

fn definition(module: Module<'_>, def: &Inst) -> String {
    let text = module.db().slice(module.db().range(def.whole_place()));
    let mut lines = Vec::new();
    for line in text.lines().take(LONGEST_DEFINITION) {
        lines.push(clipped(&line.trim().replace('\t', " "), 300));
    }
    block("spirv", &lines.join("\n"))
}

fn value(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let text = describe::constant(module, id)?;
    let heading = if def.is_spec_constant() { "Default value" } else { "Value" };
    match other_notations(module, id, &text) {
        Some(notations) => Some(format!("{heading}: {} ({notations})", code(&text))),
        None => Some(format!("{heading}: {}", code(&text))),
    }
}

/// A number's bits, and before them its decimal value if `text` is hexadecimal.
fn other_notations(module: Module<'_>, id: Id, text: &str) -> Option<String> {
    let Scalar::Number(bits, ty) = describe::scalar(module, id)? else { return None };
    let (NumberType::Int { width: 1..=64, .. } | NumberType::Float { width: 1..=64, .. }) = ty
    else {
        return None;
    };
    let mask = u64::MAX >> (64 - ty.width());
    let hexadecimal = format!("{:#x}", bits & mask);
    // Assembly writes narrow floats in hexadecimal, which few can read.
    if text.contains("0x")
        && let Some(decimal) = float_value(bits, ty)
    {
        return Some(format!("{decimal:?}, {hexadecimal}"));
    }
    Some(hexadecimal)
}

/// The names of a constant, as this operand reads it, or at its definition as the nearest uses do.
fn meanings(mention: Mention<'_>, def: &Inst) -> Option<String> {
    let Mention { module, id, arg, .. } = mention;
    let mut uses = vec![arg?];
    if arg?.inst() == def && describe::scalar(module, id).is_some() {
        let above = module.above(def.key()).take(SEARCHED_INSTRUCTIONS);
        let nearby = above.chain(module.below(def.key()).take(SEARCHED_INSTRUCTIONS));
        uses.extend(nearby.flat_map(Inst::operands).filter(|arg| arg.id() == Some(id)));
    }
    let meaning = |arg: Arg<'_>| {
        let (kind, names) = describe::enumerated(module, arg)?;
        Some(format!("As {kind}: {}", code(&names)))
    };
    let distinct: BTreeSet<String> = uses.into_iter().filter_map(meaning).collect();
    if distinct.is_empty() {
        return None;
    }
    Some(Vec::from_iter(distinct).join("\n\n"))
}

fn pointee(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    Chain::of(module, def)?;
    Some(format!("Points to {}", code(&describe::path(module, id))))
}

fn predecessors(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    if def.op() != Op::Label {
        return None;
    }
    let function = module.function_at(def.key())?;
    let branches = function.branches(module.db());
    let block = branches.labels.block(id)?;
    let predecessors = branches.predecessors.from(block).iter();
    let labels = predecessors.filter_map(|&from| function.block(module.db(), from).label.result());
    let paragraph = match list(labels.map(|label| code(&module.spell(label)))) {
        Some(labels) => format!("Reached from {labels}"),
        None if block == 0 => "The function's first block".into(),
        None => "No branch leads here".into(),
    };
    Some(paragraph)
}

fn entry_points(module: Module<'_>, id: Id) -> Option<String> {
    let entries = module.notes(id).iter().filter_map(|note| EntryPoint::new(module, note));
    let all = list(entries.map(|entry| format!("{} {}", entry.model, code(entry.name))))?;
    Some(format!("Entry point: {all}"))
}

fn debug_name(module: Module<'_>, id: Id) -> Option<String> {
    let name = module.debug_name(id).filter(|name| !name.is_empty())?;
    Some(format!("Debug name: {}", code(name)))
}

fn binding(module: Module<'_>, id: Id) -> Option<String> {
    let set = module.decoration(id, Decoration::DescriptorSet)?.word()?;
    let binding = module.decoration(id, Decoration::Binding)?.word()?;
    Some(format!("Set {set}, binding {binding}"))
}

fn decorations(module: Module<'_>, id: Id) -> Option<String> {
    let own = module.decorations(id).filter(|found| found.member.is_none());
    let all = list(own.map(|found| code(&describe::decoration(module, found))))?;
    Some(format!("Decorations: {all}"))
}

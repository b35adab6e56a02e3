//! The hover on an id.

use spvasm_grammar::{Category, Decoration, Op};
use spvasm_semantics::{Arg, Decorated, Id, Inst, Module, NumberType, Scalar, Ty};

use super::layout;
use crate::support::describe::{self, Chain, clipped};
use crate::support::markdown::{block, code};
use crate::support::mention::Mention;
use crate::support::walk;

/// The most items of a list.
const LONGEST_LIST: usize = 16;
/// How many chunks around a constant are searched for a use as a scope or as semantics.
const REACH: usize = 8;

fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(LONGEST_LIST).collect();
    shown.extend(items.next().map(|_| "…".into()));
    (!shown.is_empty()).then(|| shown.join(", "))
}

/// A decoration with its parameters, as assembly writes it.
pub(super) fn decoration(module: Module<'_>, found: Decorated<'_>) -> String {
    let operand = |arg: Arg<'_>| match (arg.id(), arg.string(), arg.word()) {
        (Some(id), ..) => module.spell(id),
        (_, Some(text), _) => format!("\"{}\"", clipped(text, 80)),
        (.., Some(word)) if module.grammar().kind(arg.kind()).category != Category::Literal => {
            module.grammar().spell(arg.kind(), word)
        }
        (.., Some(word)) if arg.kind() == spvasm_grammar::Kind::LiteralFloat => {
            f32::from_bits(word).to_string()
        }
        (.., word) => word.unwrap_or_default().to_string(),
    };
    [found.arg]
        .into_iter()
        .chain(found.arg.following().take(8))
        .map(operand)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The first line: the type in short form.
fn headline(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let name = clipped(module.name(id), 200);
    let db = module.db();
    let shown = |ty: Option<Ty<'_>>| ty.map_or("?".into(), |ty| ty.to_string());
    Some(match def.op() {
        Op::Function => {
            let code = module
                .function_at(def.key())?
                .code(db)
                .skip(1)
                .take_while(|it| it.op() != Op::Label);
            let parameters = code.filter(|it| it.op() == Op::FunctionParameter).filter_map(|it| {
                Some(format!("%{}: {}", module.name(it.result()?), shown(module.result_type(it))))
            });
            format!(
                "fn %{name}({}) -> {}",
                list(parameters).unwrap_or_default(),
                shown(module.result_type(def))
            )
        }
        Op::TypeStruct => layout::table(Ty::new(module, def)?),
        _ if def.is_type() => format!("%{name} = {}", Ty::new(module, def)?),
        _ => format!("%{name}: {}", module.result_type(def)?),
    })
}

fn value(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let text = describe::constant(module, id)?;
    let bits = match describe::scalar(module, id) {
        Some(Scalar::Number(
            bits,
            ty @ (NumberType::Int { width: 1..=64, .. } | NumberType::Float { width: 1..=64, .. }),
        )) => {
            // Assembly writes narrow floats in hexadecimal, which few can read.
            let decimal =
                spvasm_tree::literal::float_value(bits, ty).filter(|_| text.contains("0x"));
            let decimal = decimal.map(|value| format!("{value:?}, ")).unwrap_or_default();
            format!(" ({decimal}{:#x})", bits & u64::MAX >> (64 - ty.width()))
        }
        _ => String::new(),
    };
    Some(format!(
        "{}: {}{bits}",
        if def.is_spec_constant() { "Default value" } else { "Value" },
        code(&text)
    ))
}

/// The names of a constant, as this operand reads it, or at its definition as the nearest uses do.
fn meanings(mention: Mention<'_>, def: &Inst) -> Vec<String> {
    let Mention { module, id, arg, .. } = mention;
    let is_definition =
        arg.is_some_and(|arg| arg.inst() == def) && describe::scalar(module, id).is_some();
    let nearby =
        walk::outwards(module, def.key()).take(if is_definition { REACH } else { 0 }).flatten();
    let uses =
        arg.into_iter().chain(nearby.flat_map(Inst::operands).filter(|arg| arg.id() == Some(id)));
    let mut found: Vec<_> = uses.filter_map(|arg| describe::enumerated(module, arg)).collect();
    found.sort();
    found.dedup();
    found.into_iter().map(|(kind, names)| format!("As {kind}: {}", code(&names))).collect()
}

fn binding(module: Module<'_>, id: Id) -> Option<String> {
    let number = |decoration| module.decoration(id, decoration)?.word();
    Some(format!(
        "Set {}, binding {}",
        number(Decoration::DescriptorSet)?,
        number(Decoration::Binding)?
    ))
}

fn predecessors(module: Module<'_>, id: Id, def: &Inst) -> Option<String> {
    let cfg = module.function_at(def.key()).filter(|_| def.op() == Op::Label)?.cfg(module.db());
    let block = cfg.block(id)?;
    let labels = cfg
        .predecessors
        .from(block)
        .iter()
        .filter_map(|&from| cfg.blocks[from as usize].label.result());
    Some(match list(labels.map(|label| code(&module.spell(label)))) {
        Some(labels) => format!("Reached from {labels}"),
        None if block == 0 => "The function's first block".into(),
        None => "No branch leads here".into(),
    })
}

pub(super) fn paragraphs(mention: Mention<'_>) -> Option<Vec<String>> {
    let Mention { module, id, .. } = mention;
    let def = module.definitions(id).first()?;
    let written = module.db().slice(module.db().range(def.whole_place()));
    let written: Vec<_> = written
        .lines()
        .take(4)
        .map(|line| clipped(line.trim().replace('\t', " ").as_str(), 300))
        .collect();
    let own = module.decorations(id).filter(|found| found.member.is_none());
    let entries =
        module.notes(id).iter().filter_map(|note| spvasm_semantics::EntryPoint::new(module, note));
    let paragraphs = [
        headline(module, id, def).map(|text| block("", &text)),
        Some(block("spirv", &written.join("\n"))),
        value(module, id, def),
        Some(meanings(mention, def).join("\n\n")).filter(|all| !all.is_empty()),
        Chain::of(module, def).map(|_| format!("Points to {}", code(&describe::path(module, id)))),
        predecessors(module, id, def),
        list(entries.map(|entry| format!("{} {}", entry.model, code(entry.name))))
            .map(|all| format!("Entry point: {all}")),
        module
            .debug_name(id)
            .filter(|name| !name.is_empty())
            .map(|name| format!("Debug name: {}", code(name))),
        binding(module, id),
        list(own.map(|found| code(&decoration(module, found))))
            .map(|all| format!("Decorations: {all}")),
    ];
    Some(paragraphs.into_iter().flatten().collect())
}

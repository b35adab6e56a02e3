//! Short texts for constants, access chains and operands, shared by hovers and hints.

use spvasm_grammar::{Category, Kind, Op, Operand};
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::{Arg, Id, Module, Scalar, Specialized};

pub use spvasm_semantics::Chain;

/// How far nested constants and chains of pointers are followed. It also ends cycles, which are invalid.
const DEPTH: u8 = 6;

/// At most `most` characters of a text, on one line, with its control characters spelt out.
pub fn clipped(text: &str, most: usize) -> String {
    let mut out = String::new();
    for c in text.chars().take(most) {
        if c.is_control() { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out.extend(text.chars().nth(most).map(|_| '…'));
    out
}

/// Whether an id's name is a bare number, which tells a reader nothing.
pub fn is_numeric(module: Module<'_>, id: Id) -> bool {
    module.name(id).bytes().all(|byte| byte.is_ascii_digit())
}

/// The value of a scalar constant, with every specialization constant at its default.
pub fn scalar(module: Module<'_>, id: Id) -> Option<Scalar> {
    module.default_value(id).or_else(|| Specialized::new(module, []).scalar(id))
}

/// The value of an `OpSpecConstantOp` that gives a vector, with `?` for an undefined component.
fn folded_vector(module: Module<'_>, id: Id) -> Option<String> {
    let ty = module.type_of(id)?;
    if !ty.is_vector() || ty.lanes()? > 16 {
        return None;
    }
    let scalar_type = ScalarType::of(ty.element()?)?;
    let components = Specialized::new(module, []).bits(id)?;
    if components.iter().all(Option::is_none) {
        return None;
    }
    let show = |bits: Option<u64>| match bits {
        Some(bits) => Scalar::new(scalar_type, bits).to_string(),
        None => "?".into(),
    };
    let texts: Vec<String> = components.into_iter().map(show).collect();
    Some(format!("({})", texts.join(", ")))
}

/// A constant's value: `3`, `(1, 0.5)`.
pub fn constant(module: Module<'_>, id: Id) -> Option<String> {
    constant_within(module, id, &mut 24)
}

fn constant_within(module: Module<'_>, id: Id, room: &mut u32) -> Option<String> {
    let def = module.def(id).filter(|def| def.is_constant())?;
    *room = room.saturating_sub(1);
    if def.op() == Op::SpecConstantOp
        && let Some(vector) = folded_vector(module, id)
    {
        return Some(vector);
    }
    let is_replicated = matches!(
        def.op(),
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT
    );
    if !is_replicated && !matches!(def.op(), Op::ConstantComposite | Op::SpecConstantComposite) {
        let null = || (def.op() == Op::ConstantNull).then(|| "null".into());
        return scalar(module, id).map(|value| value.to_string()).or_else(null);
    }
    let mut parts = Vec::new();
    for part in def.args_from(0).filter_map(Arg::id) {
        if *room == 0 {
            parts.push("…".into());
            break;
        }
        *room -= u32::from(module.def(part).is_none_or(|def| !def.is_constant()));
        parts.push(constant_within(module, part, room).unwrap_or_else(|| module.spell(part)));
    }
    Some(format!("({}{})", parts.join(", "), if is_replicated { ", …" } else { "" }))
}

/// The kind of enumerant that an id operand's constant stands for, and its name or names.
pub fn enumerated(module: Module<'_>, arg: Arg<'_>) -> Option<(&'static str, String)> {
    let name = arg.inst().name();
    let kind = match arg.kind() {
        Kind::IdScope => Kind::Scope,
        Kind::IdMemorySemantics => Kind::MemorySemantics,
        _ => match arg.role()? {
            "Ray Flags" | "RayFlags" => Kind::RayFlags,
            "Intersection" => Kind::RayQueryIntersection,
            "Use" if name == "OpTypeCooperativeMatrixKHR" => Kind::CooperativeMatrixUse,
            "MemoryLayout" if name.starts_with("OpCooperativeMatrix") => {
                Kind::CooperativeMatrixLayout
            }
            "MemoryLayout" => Kind::CooperativeVectorMatrixLayout,
            _ => return None,
        },
    };
    let word = scalar(module, arg.id()?)?.unsigned()?.try_into().ok()?;
    Some((module.grammar().kind(kind).name, module.grammar().spell(kind, word)))
}

/// The grammar's row for an enumerant's parameter, and how many parameters stand there in all.
pub fn parameter(module: Module<'_>, arg: Arg<'_>) -> Option<(&'static Operand, usize)> {
    let inst = arg.inst();
    let grammar = module.grammar();
    let position = arg.position()?;
    let is_enumerated = |owner: &Arg<'_>| {
        matches!(grammar.kind(owner.kind()).category, Category::Value | Category::Mask)
    };
    let owner = (position.saturating_sub(32)..position)
        .rev()
        .filter_map(|at| inst.arg(at))
        .find(is_enumerated)?;
    let all: Vec<_> =
        grammar.kind(owner.kind()).decode(owner.word()?).flat_map(|row| row.parameters).collect();
    Some((all.get(position - owner.position()? - 1)?, all.len()))
}

/// What a pointer points to, as source code would say it: `params.lights[i].color`.
pub fn path(module: Module<'_>, pointer: Id) -> String {
    let path = path_within(module, pointer, DEPTH, &mut 64);
    clipped(path.strip_prefix('.').unwrap_or(&path), 120)
}

fn path_within(module: Module<'_>, id: Id, depth: u8, room: &mut usize) -> String {
    let def = module.def(id).filter(|_| depth > 0);
    let debug_name = module.debug_name(id);
    let Some(chain) = def.and_then(|def| Chain::of(module, def)) else {
        // Compilers load a variable into a numbered id before they index with it.
        let loaded = def
            .filter(|def| def.op() == Op::Load && is_numeric(module, id))
            .and_then(|def| def.arg(0)?.id());
        return match (debug_name, loaded) {
            (Some(name), _) => clipped(name, 60),
            (None, Some(pointer)) => path_within(module, pointer, depth - 1, room),
            (None, None) => {
                format!("{}{}", if is_numeric(module, id) { "%" } else { "" }, module.name(id))
            }
        };
    };
    let mut path = path_within(module, chain.base, depth - 1, room);
    let mut ty = chain.ty;
    let element =
        chain.element.filter(|&element| module.int(element) != Some(0) || chain.indexes.is_empty());
    for (index, steps) in
        element.map(|id| (id, true)).into_iter().chain(chain.indexes.iter().map(|&id| (id, false)))
    {
        let Some(left) = room.checked_sub(1) else { return path + "…" };
        *room = left;
        path += &match (ty.filter(|_| !steps), module.constant(index).and_then(Scalar::integer)) {
            (Some(ty), Some(at)) if ty.is_struct() => {
                let name = module.member_name(ty.id(), at as u32).filter(|name| !name.is_empty());
                format!(".{}", name.map_or(at.to_string(), |name| clipped(name, 60)))
            }
            (Some(ty), Some(at @ 0..4)) if ty.is_vector() => {
                format!(".{}", ['x', 'y', 'z', 'w'][at as usize])
            }
            (_, Some(at)) => format!("[{at}]"),
            (_, None) => {
                format!("[{}]", path_within(module, index, depth - 1, room).trim_start_matches('.'))
            }
        };
        if !steps {
            ty = ty.and_then(|ty| ty.child(module.int(index).unwrap_or(u64::MAX)));
        }
    }
    path
}

//! Short texts for constants, access chains and operands, shared by hovers and hints.

use spvasm_grammar::{Category, Kind, Op, Operand};
pub use spvasm_semantics::Chain;
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::{Arg, Decorated, Id, Inst, Module, Scalar, Specialized, Ty};

/// How many access chains and loads a path follows. It also ends cycles, which are invalid.
const DEEPEST_PATH: u8 = 6;

/// The most indexes in a path.
const MOST_INDEXES: usize = 64;

/// The most constituents of a constant that are shown, at all levels together.
const MOST_CONSTITUENTS: u32 = 24;

/// How far before a parameter its enumerant may stand.
const MOST_PARAMETERS: usize = 32;

/// At most `most` characters of a text, on one line, with its control characters spelt out.
pub fn clipped(text: &str, most: usize) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for character in characters.by_ref().take(most) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if characters.next().is_some() {
        shown.push('…');
    }
    shown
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
    let mut room = MOST_CONSTITUENTS;
    constant_within(module, id, &mut room)
}

fn constant_within(module: Module<'_>, id: Id, room: &mut u32) -> Option<String> {
    let def = module.def(id).filter(|def| def.is_constant())?;
    *room = room.saturating_sub(1);
    match def.op() {
        Op::ConstantComposite | Op::SpecConstantComposite => {
            Some(format!("({})", constituents(module, def, room)))
        }
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            Some(format!("({}, …)", constituents(module, def, room)))
        }
        Op::SpecConstantOp if let Some(vector) = folded_vector(module, id) => Some(vector),
        op => match scalar(module, id) {
            Some(value) => Some(value.to_string()),
            None if op == Op::ConstantNull => Some("null".into()),
            None => None,
        },
    }
}

fn constituents(module: Module<'_>, composite: &Inst, room: &mut u32) -> String {
    let mut shown = Vec::new();
    for id in composite.args_from(0).filter_map(Arg::id) {
        if *room == 0 {
            shown.push("…".into());
            break;
        }
        if !module.def(id).is_some_and(Inst::is_constant) {
            *room -= 1;
        }
        shown.push(constant_within(module, id, room).unwrap_or_else(|| module.spell(id)));
    }
    shown.join(", ")
}

/// The kind of enumerant that the constant in an id operand stands for.
fn enumerated_kind(arg: Arg<'_>) -> Option<Kind> {
    match arg.kind() {
        Kind::IdScope => return Some(Kind::Scope),
        Kind::IdMemorySemantics => return Some(Kind::MemorySemantics),
        _ => {}
    }
    let opcode = arg.inst().name();
    match arg.role()? {
        "Ray Flags" | "RayFlags" => Some(Kind::RayFlags),
        "Intersection" => Some(Kind::RayQueryIntersection),
        "Use" if opcode == "OpTypeCooperativeMatrixKHR" => Some(Kind::CooperativeMatrixUse),
        "MemoryLayout" if opcode.starts_with("OpCooperativeMatrix") => {
            Some(Kind::CooperativeMatrixLayout)
        }
        "MemoryLayout" => Some(Kind::CooperativeVectorMatrixLayout),
        _ => None,
    }
}

/// The kind of enumerant that an id operand's constant stands for, and its name or names.
pub fn enumerated(module: Module<'_>, arg: Arg<'_>) -> Option<(&'static str, String)> {
    let kind = enumerated_kind(arg)?;
    let value = scalar(module, arg.id()?)?.unsigned()?;
    let word = u32::try_from(value).ok()?;
    Some((module.grammar().kind(kind).name, module.grammar().spell(kind, word)))
}

/// The grammar's row for an enumerant's parameter, and how many parameters stand there in all.
pub fn parameter(module: Module<'_>, arg: Arg<'_>) -> Option<(&'static Operand, usize)> {
    let grammar = module.grammar();
    let position = arg.position()?;
    let earlier_positions = position.saturating_sub(MOST_PARAMETERS)..position;
    let mut earlier = earlier_positions.rev().filter_map(|at| arg.inst().arg(at));
    let enumerant = earlier.find(|earlier| {
        matches!(grammar.kind(earlier.kind()).category, Category::Value | Category::Mask)
    })?;
    let rows = grammar.kind(enumerant.kind()).decode(enumerant.word()?);
    let parameters: Vec<_> = rows.flat_map(|row| row.parameters).collect();
    let index = position - enumerant.position()? - 1;
    Some((parameters.get(index)?, parameters.len()))
}

/// A decoration with its parameters, as assembly writes it.
pub(crate) fn decoration(module: Module<'_>, found: Decorated<'_>) -> String {
    let mut words = vec![operand(module, found.arg)];
    for parameter in found.arg.following().take(8) {
        words.push(operand(module, parameter));
    }
    words.join(" ")
}

fn operand(module: Module<'_>, arg: Arg<'_>) -> String {
    if let Some(id) = arg.id() {
        return module.spell(id);
    }
    if let Some(text) = arg.string() {
        return format!("\"{}\"", clipped(text, 80));
    }
    let Some(word) = arg.word() else { return "0".into() };
    if module.grammar().kind(arg.kind()).category != Category::Literal {
        module.grammar().spell(arg.kind(), word)
    } else if arg.kind() == Kind::LiteralFloat {
        f32::from_bits(word).to_string()
    } else {
        word.to_string()
    }
}

/// What a pointer points to, as source code would say it: `params.lights[i].color`.
pub fn path(module: Module<'_>, pointer: Id) -> String {
    let mut paths = Paths { module, indexes_left: MOST_INDEXES };
    let path = paths.of(pointer, DEEPEST_PATH);
    // A block without an instance name has an empty name, so its path begins with a dot.
    clipped(path.strip_prefix('.').unwrap_or(&path), 120)
}

/// Writes one path, and the paths of the indexes in it.
struct Paths<'a> {
    module: Module<'a>,
    indexes_left: usize,
}

impl<'a> Paths<'a> {
    fn of(&mut self, id: Id, depth_left: u8) -> String {
        let module = self.module;
        let def = if depth_left > 0 { module.def(id) } else { None };
        if let Some(chain) = def.and_then(|def| Chain::of(module, def)) {
            return self.of_chain(&chain, depth_left - 1);
        }
        if let Some(name) = module.debug_name(id) {
            return clipped(name, 60);
        }
        if !is_numeric(module, id) {
            return module.name(id).to_owned();
        }
        // Compilers load a variable into a numbered id before they index with it.
        if let Some(def) = def
            && def.op() == Op::Load
            && let Some(pointer) = def.arg(0).and_then(Arg::id)
        {
            return self.of(pointer, depth_left - 1);
        }
        module.spell(id)
    }

    fn of_chain(&mut self, chain: &Chain<'a>, depth_left: u8) -> String {
        let mut path = self.of(chain.base, depth_left);
        if let Some(element) = chain.element {
            let is_idle = self.module.int(element) == Some(0) && !chain.indexes.is_empty();
            if !is_idle {
                let Some(step) = self.step(None, element, depth_left) else { return path + "…" };
                path += &step;
            }
        }
        let mut ty = chain.ty;
        for &index in &chain.indexes {
            let Some(step) = self.step(ty, index, depth_left) else { return path + "…" };
            path += &step;
            ty = ty.and_then(|ty| ty.child(self.module.int(index).unwrap_or(u64::MAX)));
        }
        path
    }

    /// `.member`, `.x` or `[index]`, unless the path has too many already.
    fn step(&mut self, into: Option<Ty<'a>>, index: Id, depth_left: u8) -> Option<String> {
        self.indexes_left = self.indexes_left.checked_sub(1)?;
        let Some(value) = self.module.constant(index).and_then(Scalar::integer) else {
            return Some(format!("[{}]", self.of(index, depth_left).trim_start_matches('.')));
        };
        let step = match into {
            Some(ty) if ty.is_struct() => match self.module.member_name(ty.id(), value as u32) {
                Some(name) if !name.is_empty() => format!(".{}", clipped(name, 60)),
                _ => format!(".{value}"),
            },
            Some(ty) if ty.is_vector() && (0..4).contains(&value) => {
                format!(".{}", ['x', 'y', 'z', 'w'][value as usize])
            }
            _ => format!("[{value}]"),
        };
        Some(step)
    }
}

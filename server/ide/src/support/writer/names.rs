//! Goes between declarations and names in the style of `spirv-dis`, such as `_ptr_Input_v4float`.

use spvasm_grammar::{Capability, Kind, Op};
use spvasm_semantics::{Arg, Id, Inst, Module, NumberType, Ty};
use spvasm_tree::literal::parse_number;

/// A scalar number type: the friendly name, the short name, the opcode and its operands, and the capability.
type Number = (&'static str, &'static str, Op, &'static [&'static str], Option<Capability>);

#[rustfmt::skip]
const NUMBERS: &[Number] = &[
    ("uchar", "u8", Op::TypeInt, &["8", "0"], Some(Capability::Int8)),
    ("char", "i8", Op::TypeInt, &["8", "1"], Some(Capability::Int8)),
    ("ushort", "u16", Op::TypeInt, &["16", "0"], Some(Capability::Int16)),
    ("short", "i16", Op::TypeInt, &["16", "1"], Some(Capability::Int16)),
    ("uint", "u32", Op::TypeInt, &["32", "0"], None),
    ("int", "i32", Op::TypeInt, &["32", "1"], None),
    ("ulong", "u64", Op::TypeInt, &["64", "0"], Some(Capability::Int64)),
    ("long", "i64", Op::TypeInt, &["64", "1"], Some(Capability::Int64)),
    ("half", "f16", Op::TypeFloat, &["16"], Some(Capability::Float16)),
    ("float", "f32", Op::TypeFloat, &["32"], None),
    ("double", "f64", Op::TypeFloat, &["64"], Some(Capability::Float64)),
];

/// A longer name is not read as a description, nor made up. That also bounds the recursion.
pub(super) const LONGEST_NAME: usize = 96;

/// Whether an instruction's arguments are spelt so, with ids as `%name`.
pub(super) fn is_spelt(module: Module<'_>, inst: &Inst, args: &[&str]) -> bool {
    let same = |(arg, text): (Arg<'_>, &&str)| match arg.id() {
        Some(id) => text.strip_prefix('%') == Some(module.name(id)),
        None => arg.word().is_some_and(|word| module.grammar().spell(arg.kind(), word) == *text),
    };
    inst.is_whole()
        && inst.args_from(0).len() == args.len()
        && inst.args_from(0).zip(args).all(same)
}

/// The name that describes a type or a constant, given the names of its parts.
pub(crate) fn friendly_name(
    module: Module<'_>,
    inst: &Inst,
    name_of: impl Fn(Id) -> String,
) -> Option<String> {
    let part = |at: usize| Some(name_of(inst.arg(at)?.id()?));
    let count = || inst.arg(1)?.word();
    let name = match inst.op() {
        Op::TypeInt | Op::TypeFloat => {
            match NUMBERS.iter().find(|row| row.2 == inst.op() && is_spelt(module, inst, row.3)) {
                Some(row) => row.0.to_owned(),
                None => Ty::new(module, inst)?.to_string().replace('<', "_").replace('>', ""),
            }
        }
        Op::TypeVector => format!("v{}{}", count()?, part(0)?),
        Op::TypeMatrix => format!("mat{}{}", count()?, part(0)?),
        Op::TypeArray => format!("_arr_{}_{}", part(0)?, part(1)?),
        Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)?),
        Op::TypePointer => format!("_ptr_{}_{}", Ty::new(module, inst)?.storage()?, part(1)?),
        Op::TypeUntypedPointerKHR => format!("_ptr_{}", Ty::new(module, inst)?.storage()?),
        Op::TypeStruct => format!("_struct_{}", module.name(inst.result()?)),
        Op::TypeFunction => format!("fn_{}", (0..4).filter_map(part).collect::<Vec<_>>().join("_")),
        Op::TypeImage => format!("image{}_{}", Ty::new(module, inst)?.image()?.dim, part(0)?),
        Op::TypeSampledImage => format!("sampled_{}", part(0)?),
        _ if inst.is_type() => inst.name().trim_start_matches("OpType").to_ascii_lowercase(),
        Op::ConstantTrue => "true".to_owned(),
        Op::ConstantFalse => "false".to_owned(),
        Op::Constant => {
            let value = module
                .constant(inst.result()?)?
                .to_string()
                .replace('-', "n")
                .replace(['.', '+'], "_");
            format!("{}_{value}", name_of(inst.type_id()?))
        }
        Op::ConstantNull => format!("{}_null", name_of(inst.type_id()?)),
        Op::Undef => format!("{}_undef", name_of(inst.type_id()?)),
        _ => return None,
    };
    Some(name).filter(|name| name.len() <= LONGEST_NAME)
}

/// What a name describes. Its parts are names too.
pub(super) enum Described<'n> {
    Type(Op, Vec<Part<'n>>, Option<Capability>),
    /// A constant: its type, its opcode and its literal.
    Constant(&'n str, Op, String),
}

pub(super) enum Part<'n> {
    Word(&'n str),
    Type(&'n str),
    Constant(&'n str),
}

/// The ways to cut a name in two at an underscore.
fn halves(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]))
}

pub(super) fn defined<'a>(module: Module<'a>, name: &str) -> Option<&'a Inst> {
    module.def(module.id_named(name)?)
}

/// How the literals of a type are read, whether the module defines the name or it only describes a type.
pub(super) fn number_type(module: Module<'_>, name: &str) -> Option<NumberType> {
    if let Some(def) = defined(module, name) {
        return Ty::new(module, def)?.number_type();
    }
    let (_, _, op, args, _) = NUMBERS.iter().find(|row| row.0 == name || row.1 == name)?;
    let width = args[0].parse().ok()?;
    Some(if *op == Op::TypeInt {
        NumberType::Int { width, signed: args[1] == "1" }
    } else {
        NumberType::Float { width, encoding: None }
    })
}

fn describe_number<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    halves(name).find_map(|(ty, value)| {
        let number_type = number_type(module, ty)?;
        let literal = value.replace('n', "-").replace("e_", "e+").replace('_', ".");
        // To the assembler, a leading zero means octal.
        let digits = literal.trim_start_matches('-').as_bytes();
        let is_plain =
            digits.first()?.is_ascii_digit() && !matches!(digits, [b'0', b'0'..=b'9', ..]);
        (is_plain && parse_number(&literal, number_type).is_ok()).then_some(Described::Constant(
            ty,
            Op::Constant,
            literal,
        ))
    })
}

pub(super) fn describe_type<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    let sized = |prefix: &str, counts: &[&'static str]| {
        let rest = name.strip_prefix(prefix)?;
        let count = counts.iter().find(|&count| rest.starts_with(count))?;
        Some(vec![Part::Type(&rest[count.len()..]), Part::Word(count)])
    };
    let (op, parts) = match name {
        "void" => (Op::TypeVoid, Vec::new()),
        "bool" => (Op::TypeBool, Vec::new()),
        _ if let Some(row) = NUMBERS.iter().find(|row| row.0 == name || row.1 == name) => {
            return Some(Described::Type(
                row.2,
                row.3.iter().copied().map(Part::Word).collect(),
                row.4,
            ));
        }
        _ if let Some(parts) = sized("v", &["2", "3", "4", "8", "16"]) => (Op::TypeVector, parts),
        _ if let Some(parts) = sized("mat", &["2", "3", "4"]) => (Op::TypeMatrix, parts),
        _ if let Some(element) = name.strip_prefix("_runtimearr_") => {
            (Op::TypeRuntimeArray, vec![Part::Type(element)])
        }
        _ if let Some(rest) = name.strip_prefix("_arr_") => {
            let is_length = |name: &str| {
                defined(module, name)
                    .map_or_else(|| describe_number(module, name).is_some(), Inst::is_constant)
            };
            let (element, length) = halves(rest).find(|(_, length)| is_length(length))?;
            (Op::TypeArray, vec![Part::Type(element), Part::Constant(length)])
        }
        _ => {
            let (class, pointee) = name.strip_prefix("_ptr_")?.split_once('_')?;
            module.grammar().kind(Kind::StorageClass).named(class)?;
            (Op::TypePointer, vec![Part::Word(class), Part::Type(pointee)])
        }
    };
    Some(Described::Type(op, parts, None))
}

pub(super) fn describe_constant<'n>(module: Module<'_>, name: &'n str) -> Option<Described<'n>> {
    match name {
        "true" => Some(Described::Constant("bool", Op::ConstantTrue, String::new())),
        "false" => Some(Described::Constant("bool", Op::ConstantFalse, String::new())),
        _ if let Some(ty) = name.strip_suffix("_null") => {
            Some(Described::Constant(ty, Op::ConstantNull, String::new()))
        }
        _ => describe_number(module, name),
    }
}

//! Declares the type or the constant that a name describes, such as `%v4float` or `%uint_7`.

use spvasm_grammar::{Capability, Kind, Op};
use spvasm_semantics::Module;
use spvasm_semantics::writer::{Slot, Writer};
use spvasm_tree::literal::parse_number;

use super::friendly_names::{LONGEST_NAME, NamedNumber, number_type};
use super::needs::require;

/// The type that a name describes.
struct DescribedType<'n> {
    op: Op,
    operands: Vec<Operand<'n>>,
    capability: Option<Capability>,
}

/// An operand of a described type. Types and constants are given by their names.
enum Operand<'n> {
    Word(&'n str),
    Type(&'n str),
    Constant(&'n str),
}

/// The constant that a name describes.
struct DescribedConstant<'n> {
    type_name: &'n str,
    op: Op,
    literal: Option<String>,
}

/// The ways to cut a name in two at an underscore.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]))
}

impl<'n> DescribedConstant<'n> {
    fn read(module: Module<'_>, name: &'n str) -> Option<Self> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let (type_name, op) = match name {
            "true" => ("bool", Op::ConstantTrue),
            "false" => ("bool", Op::ConstantFalse),
            _ if let Some(type_name) = name.strip_suffix("_null") => (type_name, Op::ConstantNull),
            _ => return DescribedConstant::read_number(module, name),
        };
        Some(DescribedConstant { type_name, op, literal: None })
    }

    /// `uint_7`, `int_n1` or `float_0_5`.
    fn read_number(module: Module<'_>, name: &'n str) -> Option<Self> {
        for (type_name, value) in splits(name) {
            let Some(number_type) = number_type(module, type_name) else { continue };
            let literal = value.replace('n', "-").replace("e_", "e+").replace('_', ".");
            let digits = literal.trim_start_matches('-').as_bytes();
            let is_number = digits.first().is_some_and(u8::is_ascii_digit);
            // To the assembler, a leading zero means octal.
            let is_octal = matches!(digits, [b'0', b'0'..=b'9', ..]);
            if is_number && !is_octal && parse_number(&literal, number_type).is_ok() {
                let literal = Some(literal);
                return Some(DescribedConstant { type_name, op: Op::Constant, literal });
            }
        }
        None
    }
}

/// The operands of a vector or a matrix, from a name such as `v4float`.
fn counted_operands<'n>(
    name: &'n str,
    prefix: &str,
    counts: &[&'static str],
) -> Option<Vec<Operand<'n>>> {
    let rest = name.strip_prefix(prefix)?;
    let count = counts.iter().find(|&count| rest.starts_with(count))?;
    Some(vec![Operand::Type(&rest[count.len()..]), Operand::Word(count)])
}

/// The operands of an array, from the `float_uint_4` of its name.
fn array_operands<'n>(module: Module<'_>, name: &'n str) -> Option<Vec<Operand<'n>>> {
    let is_length = |name: &str| match module.def_named(name) {
        Some(def) => def.is_constant(),
        None => DescribedConstant::read_number(module, name).is_some(),
    };
    let (element, length) = splits(name).find(|(_, length)| is_length(length))?;
    Some(vec![Operand::Type(element), Operand::Constant(length)])
}

impl<'n> DescribedType<'n> {
    fn read(module: Module<'_>, name: &'n str) -> Option<Self> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        if let Some(number) = NamedNumber::named(name) {
            let operands = number.args.iter().copied().map(Operand::Word).collect();
            return Some(DescribedType { op: number.op, operands, capability: number.capability });
        }
        let (op, operands) = if name == "void" {
            (Op::TypeVoid, Vec::new())
        } else if name == "bool" {
            (Op::TypeBool, Vec::new())
        } else if let Some(operands) = counted_operands(name, "v", &["2", "3", "4", "8", "16"]) {
            (Op::TypeVector, operands)
        } else if let Some(operands) = counted_operands(name, "mat", &["2", "3", "4"]) {
            (Op::TypeMatrix, operands)
        } else if let Some(element) = name.strip_prefix("_runtimearr_") {
            (Op::TypeRuntimeArray, vec![Operand::Type(element)])
        } else if let Some(rest) = name.strip_prefix("_arr_") {
            (Op::TypeArray, array_operands(module, rest)?)
        } else {
            let (class, pointee) = name.strip_prefix("_ptr_")?.split_once('_')?;
            module.grammar().kind(Kind::StorageClass).named(class)?;
            (Op::TypePointer, vec![Operand::Word(class), Operand::Type(pointee)])
        };
        Some(DescribedType { op, operands, capability: None })
    }
}

/// Whether a name has the form of a description. Its parts may still describe nothing.
pub(crate) fn may_describe(module: Module<'_>, name: &str) -> bool {
    DescribedType::read(module, name).is_some() || DescribedConstant::read(module, name).is_some()
}

/// Declares the type that a name describes, with its missing parts, and gives its `%name`.
///
/// That is another name if the module has the type already, and may not have it twice.
pub(crate) fn declare_type(writer: &mut Writer<'_>, slot: &Slot, name: &str) -> Option<String> {
    if let Some(def) = writer.module.def_named(name) {
        return if def.is_type() { Some(format!("%{name}")) } else { None };
    }
    let described = DescribedType::read(writer.module, name)?;
    let mut spellings = Vec::new();
    for operand in described.operands {
        let spelling = match operand {
            Operand::Word(word) => word.to_owned(),
            Operand::Type(name) => declare_type(writer, slot, name)?,
            Operand::Constant(name) => declare_constant(writer, slot, name)?,
        };
        spellings.push(spelling);
    }
    let args: Vec<&str> = spellings.iter().map(String::as_str).collect();
    // Another array of the same elements may have another stride.
    let is_array = matches!(described.op, Op::TypeArray | Op::TypeRuntimeArray);
    if !is_array && let Some(existing) = writer.existing_type(described.op, &args) {
        return Some(existing);
    }
    if let Some(capability) = described.capability {
        require(writer, capability);
    }
    Some(writer.declare(slot, name, described.op, &args))
}

/// Declares the constant that a name describes, and its type if need be, and gives its `%name`.
pub(crate) fn declare_constant(writer: &mut Writer<'_>, slot: &Slot, name: &str) -> Option<String> {
    if let Some(def) = writer.module.def_named(name) {
        return if def.is_constant() { Some(format!("%{name}")) } else { None };
    }
    let described = DescribedConstant::read(writer.module, name)?;
    let ty = declare_type(writer, slot, described.type_name)?;
    let mut args = vec![ty.as_str()];
    args.extend(described.literal.as_deref());
    Some(writer.declare(slot, name, described.op, &args))
}

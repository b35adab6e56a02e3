//! Names for declarations in the style of `spirv-dis`, such as `_ptr_Input_v4float`.

use spvasm_grammar::{Capability, Op};
use spvasm_semantics::writer::{Writer, has_arguments};
use spvasm_semantics::{Id, Inst, Module, NumberType, Ty};

/// A longer name is neither made up nor read as a description. That also bounds the recursion.
pub(super) const LONGEST_NAME: usize = 96;

/// An integer or float type that has a name of its own.
pub(super) struct NamedNumber {
    /// What `spirv-dis` calls it.
    name: &'static str,
    /// What our messages call it.
    short_name: &'static str,
    pub op: Op,
    pub args: &'static [&'static str],
    pub capability: Option<Capability>,
}

const NUMBERS: &[NamedNumber] = &[
    NamedNumber::int("uchar", "u8", &["8", "0"], Some(Capability::Int8)),
    NamedNumber::int("char", "i8", &["8", "1"], Some(Capability::Int8)),
    NamedNumber::int("ushort", "u16", &["16", "0"], Some(Capability::Int16)),
    NamedNumber::int("short", "i16", &["16", "1"], Some(Capability::Int16)),
    NamedNumber::int("uint", "u32", &["32", "0"], None),
    NamedNumber::int("int", "i32", &["32", "1"], None),
    NamedNumber::int("ulong", "u64", &["64", "0"], Some(Capability::Int64)),
    NamedNumber::int("long", "i64", &["64", "1"], Some(Capability::Int64)),
    NamedNumber::float("half", "f16", &["16"], Some(Capability::Float16)),
    NamedNumber::float("float", "f32", &["32"], None),
    NamedNumber::float("double", "f64", &["64"], Some(Capability::Float64)),
];

impl NamedNumber {
    const fn int(
        name: &'static str,
        short_name: &'static str,
        args: &'static [&'static str],
        capability: Option<Capability>,
    ) -> NamedNumber {
        NamedNumber { name, short_name, op: Op::TypeInt, args, capability }
    }

    const fn float(
        name: &'static str,
        short_name: &'static str,
        args: &'static [&'static str],
        capability: Option<Capability>,
    ) -> NamedNumber {
        NamedNumber { name, short_name, op: Op::TypeFloat, args, capability }
    }

    /// The one with either of its names.
    pub fn named(name: &str) -> Option<&'static NamedNumber> {
        NUMBERS.iter().find(|number| number.name == name || number.short_name == name)
    }
}

/// How the literals of a type are read, whether the module defines the name or it describes a type.
pub(super) fn number_type(module: Module<'_>, name: &str) -> Option<NumberType> {
    if let Some(def) = module.def_named(name) {
        return Ty::new(module, def)?.number_type();
    }
    let number = NamedNumber::named(name)?;
    let width = number.args[0].parse().ok()?;
    if number.op == Op::TypeInt {
        Some(NumberType::Int { width, signed: number.args[1] == "1" })
    } else {
        Some(NumberType::Float { width, encoding: None })
    }
}

/// Like [`Writer::fresh`], but it never gives a name such as `%uint_2`, which reads as a constant.
pub(crate) fn fresh_name(writer: &mut Writer<'_>, preferred: &str) -> String {
    let is_number_type = number_type(writer.module, preferred).is_some();
    writer.fresh_with_separator(preferred, if is_number_type { "_id" } else { "_" })
}

/// The name that describes a type or a constant, given the names of its parts.
pub(crate) fn friendly_name(
    module: Module<'_>,
    inst: &Inst,
    name_of: &impl Fn(Id) -> String,
) -> Option<String> {
    let name = if inst.is_type() {
        type_name(Ty::new(module, inst)?, name_of)?
    } else {
        constant_name(module, inst, name_of)?
    };
    if name.len() <= LONGEST_NAME { Some(name) } else { None }
}

fn type_name(ty: Ty<'_>, name_of: &impl Fn(Id) -> String) -> Option<String> {
    let inst = ty.inst;
    let part = |position: usize| Some(name_of(inst.arg(position)?.id()?));
    let count = || inst.arg(1)?.word();
    let name = match ty.op() {
        Op::TypeInt | Op::TypeFloat => number_name(ty),
        Op::TypeVector => format!("v{}{}", count()?, part(0)?),
        Op::TypeMatrix => format!("mat{}{}", count()?, part(0)?),
        Op::TypeArray => format!("_arr_{}_{}", part(0)?, part(1)?),
        Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)?),
        Op::TypePointer => format!("_ptr_{}_{}", ty.storage()?, part(1)?),
        Op::TypeUntypedPointerKHR => format!("_ptr_{}", ty.storage()?),
        Op::TypeStruct => format!("_struct_{}", ty.module.name(ty.id())),
        Op::TypeFunction => {
            let first_types: Vec<_> = (0..4).filter_map(part).collect();
            format!("fn_{}", first_types.join("_"))
        }
        Op::TypeImage => format!("image{}_{}", ty.image()?.dim, part(0)?),
        Op::TypeSampledImage => format!("sampled_{}", part(0)?),
        _ => inst.name().trim_start_matches("OpType").to_ascii_lowercase(),
    };
    Some(name)
}

fn number_name(ty: Ty<'_>) -> String {
    for number in NUMBERS {
        if number.op == ty.op() && has_arguments(ty.module, ty.inst, number.args) {
            return number.name.to_owned();
        }
    }
    ty.to_string().replace('<', "_").replace('>', "")
}

fn constant_name(
    module: Module<'_>,
    inst: &Inst,
    name_of: &impl Fn(Id) -> String,
) -> Option<String> {
    let suffix = match inst.op() {
        Op::ConstantTrue => return Some("true".into()),
        Op::ConstantFalse => return Some("false".into()),
        Op::Constant => {
            let value = module.constant(inst.result()?)?.to_string();
            value.replace('-', "n").replace(['.', '+'], "_")
        }
        Op::ConstantNull => "null".into(),
        Op::Undef => "undef".into(),
        _ => return None,
    };
    Some(format!("{}_{suffix}", name_of(inst.type_id()?)))
}

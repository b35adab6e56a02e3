//! The pure built-in functions of OpenCL C, which a kernel may import by name.

use spvasm_grammar::{Grammar, Op};

use super::format::Rounding;
use super::modes::Modes;
use super::operator::Operator;
use super::scalar_type::ScalarType;

/// Functions that are core instructions.
const CORE: &[(&str, Op)] = &[
    ("isequal", Op::FOrdEqual),
    ("isnotequal", Op::FUnordNotEqual),
    ("isgreater", Op::FOrdGreaterThan),
    ("isgreaterequal", Op::FOrdGreaterThanEqual),
    ("isless", Op::FOrdLessThan),
    ("islessequal", Op::FOrdLessThanEqual),
    ("islessgreater", Op::FOrdNotEqual),
    ("isfinite", Op::IsFinite),
    ("isinf", Op::IsInf),
    ("isnan", Op::IsNan),
    ("isnormal", Op::IsNormal),
    ("isordered", Op::Ordered),
    ("isunordered", Op::Unordered),
    ("signbit", Op::SignBitSet),
    ("any", Op::Any),
    ("all", Op::All),
    ("bit_reverse", Op::BitReverse),
    ("bitfield_insert", Op::BitFieldInsert),
    ("bitfield_extract_signed", Op::BitFieldSExtract),
    ("bitfield_extract_unsigned", Op::BitFieldUExtract),
];

/// Functions whose instruction for floats has another name.
const FOR_FLOATS: &[(&str, &str)] =
    &[("min", "fmin_common"), ("max", "fmax_common"), ("clamp", "fclamp")];

const TYPE_NAMES: &[(&str, ScalarType)] = &[
    ("char", ScalarType::I8),
    ("uchar", ScalarType::U8),
    ("short", ScalarType::I16),
    ("ushort", ScalarType::U16),
    ("int", ScalarType::I32),
    ("uint", ScalarType::U32),
    ("long", ScalarType::I64),
    ("ulong", ScalarType::U64),
    ("half", ScalarType::F16),
    ("float", ScalarType::F32),
    ("double", ScalarType::F64),
];

/// The operator and the modes that a call of a built-in function stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// What it does.
    pub operator: Operator,
    /// What its name says of rounding and saturation.
    pub modes: Modes,
}

impl Builtin {
    /// The function with a name (not mangled), such as `max` or `convert_int4_sat_rte`, if it is
    /// pure arithmetic.
    ///
    /// `operands` are the types of its arguments' components, signed as the mangled name says,
    /// since a kernel's own types have no sign.
    ///
    /// Give [`Operation::new`](super::Operation::new) the shapes of the call. Where OpenCL C has an
    /// integer for a Boolean, the operation follows it: `isless` gives 1, or all ones in a vector,
    /// and `any` tests the highest bits.
    pub fn opencl(name: &str, operands: &[ScalarType]) -> Option<Builtin> {
        let first = *operands.first()?;
        let mut modes = Modes { kernel: true, ..Modes::default() };
        let operator = match name.strip_prefix("convert_") {
            Some(target) => Operator::Core(conversion(first, target, &mut modes)?),
            None => function(name, operands)?,
        };
        Some(Builtin { operator, modes })
    }
}

fn function(name: &str, operands: &[ScalarType]) -> Option<Operator> {
    if let Some(&(_, op)) = CORE.iter().find(|(function, _)| *function == name) {
        return Some(Operator::Core(op));
    }
    let first = operands[0];
    if name == "dot" || name == "dot_acc_sat" {
        return dot_product(name, first, *operands.get(1)?).map(Operator::Core);
    }
    let instruction = if first.is_float() {
        let renamed = FOR_FLOATS.iter().find(|(function, _)| *function == name);
        extended(renamed.map_or(name, |(_, instruction)| instruction))
    } else {
        let prefix = if first.is_signed() { "s" } else { "u" };
        extended(&format!("{prefix}_{name}")).or_else(|| extended(name))
    };
    instruction.filter(|operator| operator.is_arithmetic())
}

fn extended(name: &str) -> Option<Operator> {
    let row = Grammar::standard().set(Operator::OPENCL)?.named(name)?;
    Some(Operator::opencl(row.name))
}

/// An unsigned vector before a signed one has no instruction: its operands must be swapped first.
fn dot_product(name: &str, first: ScalarType, second: ScalarType) -> Option<Op> {
    if first.is_float() {
        return if name == "dot" { Some(Op::Dot) } else { None };
    }
    let [plain, accumulating] = match (first.is_signed(), second.is_signed()) {
        (true, true) => [Op::SDot, Op::SDotAccSat],
        (true, false) => [Op::SUDot, Op::SUDotAccSat],
        (false, false) => [Op::UDot, Op::UDotAccSat],
        (false, true) => return None,
    };
    Some(if name == "dot" { plain } else { accumulating })
}

/// Reads what follows `convert_`: a type, then `_sat` and a rounding, which are both optional.
fn conversion(from: ScalarType, target: &str, modes: &mut Modes) -> Option<Op> {
    let mut words = target.split('_');
    let type_name = words.next()?.trim_end_matches(|c: char| c.is_ascii_digit());
    let &(_, to) = TYPE_NAMES.iter().find(|(name, _)| *name == type_name)?;
    for word in words {
        match word {
            "sat" if !to.is_float() => modes.saturate = true,
            "rte" => modes.rounding = Some(Rounding::NearestEven),
            "rtz" => modes.rounding = Some(Rounding::TowardZero),
            "rtp" => modes.rounding = Some(Rounding::TowardPositive),
            "rtn" => modes.rounding = Some(Rounding::TowardNegative),
            _ => return None,
        }
    }
    let by_sign = |ty: ScalarType, signed, unsigned| if ty.is_signed() { signed } else { unsigned };
    Some(match (from.is_float(), to.is_float()) {
        (true, true) => Op::FConvert,
        (true, false) => by_sign(to, Op::ConvertFToS, Op::ConvertFToU),
        (false, true) => by_sign(from, Op::ConvertSToF, Op::ConvertUToF),
        (false, false) if modes.saturate && from.is_signed() != to.is_signed() => {
            by_sign(from, Op::SatConvertSToU, Op::SatConvertUToS)
        }
        (false, false) => by_sign(from, Op::SConvert, Op::UConvert),
    })
}

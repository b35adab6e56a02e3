//! The names under which kernels import OpenCL C's built-in functions.

use spvasm_semantics::arithmetic::ScalarType;

/// The letters of the Itanium C++ ABI for OpenCL's scalar types.
const TYPE_CODES: &[(&str, ScalarType)] = &[
    ("Dh", ScalarType::F16),
    ("a", ScalarType::I8),
    ("c", ScalarType::I8),
    ("h", ScalarType::U8),
    ("s", ScalarType::I16),
    ("t", ScalarType::U16),
    ("i", ScalarType::I32),
    ("j", ScalarType::U32),
    ("l", ScalarType::I64),
    ("m", ScalarType::U64),
    ("f", ScalarType::F32),
    ("d", ScalarType::F64),
];

/// What a mangled name says of a function.
#[derive(Debug, PartialEq)]
pub struct Signature<'a> {
    pub name: &'a str,
    /// The scalar type in each of its first parameters, under any pointer or vector. Only these
    /// tell a signed integer from an unsigned one.
    pub scalars: Vec<ScalarType>,
}

/// Splits `3maxii` into `max` and `ii`.
fn counted_name(text: &str) -> Option<(&str, &str)> {
    let digits = text.find(|c: char| !c.is_ascii_digit())?;
    text[digits..].split_at_checked(text[..digits].parse().ok()?)
}

/// Reads one parameter, and gives its scalar type and the rest of the text.
fn parameter(mut text: &str, previous: Option<ScalarType>) -> Option<(ScalarType, &str)> {
    loop {
        if let Some(rest) = text.strip_prefix(['P', 'K', 'V', 'r']) {
            text = rest;
        } else if let Some(rest) = text.strip_prefix('U') {
            text = counted_name(rest)?.1;
        } else if let Some(rest) = text.strip_prefix("Dv") {
            text = rest.split_once('_')?.1;
        } else if let Some(rest) = text.strip_prefix('S') {
            // It repeats an earlier type, which in these functions has the previous one's scalar.
            return Some((previous?, rest.split_once('_')?.1));
        } else {
            return TYPE_CODES
                .iter()
                .find_map(|&(code, scalar)| Some((scalar, text.strip_prefix(code)?)));
        }
    }
}

/// A name that is not mangled stands for itself.
pub fn demangle(symbol: &str) -> Signature<'_> {
    let (name, mut rest) = symbol.strip_prefix("_Z").and_then(counted_name).unwrap_or((symbol, ""));
    let mut scalars = Vec::new();
    while let Some((scalar, after)) = parameter(rest, scalars.last().copied()) {
        scalars.push(scalar);
        rest = after;
    }
    Signature { name, scalars }
}

#[test]
fn a_mangled_name_gives_its_scalar_types() {
    use ScalarType as T;
    let signature = |name, scalars: &[T]| Signature { name, scalars: scalars.to_vec() };
    assert_eq!(demangle("_Z3maxDv4_jS_"), signature("max", &[T::U32, T::U32]));
    assert_eq!(demangle("_Z10atomic_minPU3AS1Vii"), signature("atomic_min", &[T::I32, T::I32]));
    assert_eq!(demangle("_Z10vload_halfmPU3AS1KDh"), signature("vload_half", &[T::U64, T::F16]));
    assert_eq!(demangle("printf"), signature("printf", &[]));
}

//! Types in short form: `ptr<StorageBuffer, array<vec4<f32>>>`.

use std::fmt;

use spvasm_grammar::{FPEncoding, ImageFormat, Op};

use crate::inst::Arg;
use crate::types::Ty;

/// Deeper parts print as their ids, which also ends cycles of pointers.
const DEPTH: u8 = 5;
const PARAMETER_DEPTH: u8 = 3;
const MOST_PARAMETERS: usize = 8;

/// A type to print. A poisoned one prints as `?`.
struct Short<'a> {
    ty: Option<Ty<'a>>,
    /// How many levels are spelt out.
    depth: u8,
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Short { ty: Some(*self), depth: DEPTH }.fmt(out)
    }
}

impl fmt::Debug for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl fmt::Display for Short<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty {
            None => out.write_str("?"),
            Some(ty) if self.depth == 0 => write!(out, "%{}", ty.module.name(ty.id())),
            Some(ty) => write_type(out, ty, self.depth - 1),
        }
    }
}

/// The type that an argument of a type names.
fn argument(ty: Ty<'_>, at: usize, depth: u8) -> Short<'_> {
    let id = ty.inst.arg(at).and_then(Arg::id);
    Short { ty: id.and_then(|id| ty.module.ty(id)), depth }
}

/// The value of the constant that an argument of a type names, or else its id.
fn length(ty: Ty<'_>, at: usize) -> String {
    let Some(id) = ty.inst.arg(at).and_then(Arg::id) else { return "?".to_owned() };
    match ty.module.int(id) {
        Some(value) => value.to_string(),
        None => ty.module.spell(id),
    }
}

/// `depth` is that of its parts.
fn write_type(out: &mut fmt::Formatter<'_>, ty: Ty<'_>, depth: u8) -> fmt::Result {
    let part = |at: usize| argument(ty, at, depth);
    let word = |at: usize| ty.inst.arg(at).and_then(Arg::word).unwrap_or_default();
    let class = ty.storage().unwrap_or_default();
    match ty.op() {
        Op::TypeVoid => out.write_str("void"),
        Op::TypeBool => out.write_str("bool"),
        Op::TypeInt if ty.is_signed() => write!(out, "i{}", word(0)),
        Op::TypeInt => write!(out, "u{}", word(0)),
        Op::TypeFloat => match ty.encoding() {
            None => write!(out, "f{}", word(0)),
            Some(FPEncoding::BFloat16KHR) => out.write_str("bf16"),
            Some(encoding) => write!(out, "f{}<{encoding}>", word(0)),
        },
        Op::TypeVector => write!(out, "vec{}<{}>", word(1), part(0)),
        Op::TypeVectorIdEXT => write!(out, "vec<{}, {}>", part(0), length(ty, 1)),
        Op::TypeMatrix => {
            let column = ty.element().filter(|column| column.is_vector());
            match column.and_then(Ty::lanes) {
                Some(rows) => {
                    write!(out, "mat{}x{rows}<{}>", word(1), Short { ty: ty.scalar(), depth })
                }
                None => write!(out, "mat{}<{}>", word(1), part(0)),
            }
        }
        Op::TypeArray => write!(out, "array<{}, {}>", part(0), length(ty, 1)),
        Op::TypeRuntimeArray => write!(out, "array<{}>", part(0)),
        Op::TypeStruct => write!(out, "struct %{}", ty.module.name(ty.id())),
        Op::TypePointer => write!(out, "ptr<{class}, {}>", part(1)),
        Op::TypeUntypedPointerKHR => write!(out, "ptr<{class}>"),
        Op::TypeFunction => write_function(out, ty, depth),
        Op::TypeImage => write_image(out, ty, depth),
        Op::TypeSampler => out.write_str("sampler"),
        Op::TypeSampledImage => write!(out, "sampled<{}>", part(0)),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
            write!(out, "coopmat<{}, {}x{}>", part(0), length(ty, 2), length(ty, 3))
        }
        Op::TypeTensorARM => write!(out, "tensor<{}>", part(0)),
        _ => out.write_str(ty.inst.name().trim_start_matches("OpType")),
    }
}

fn write_function(out: &mut fmt::Formatter<'_>, ty: Ty<'_>, depth: u8) -> fmt::Result {
    let parameters = ty.inst.args_from(1).len();
    out.write_str("fn(")?;
    for at in 1..=parameters.min(MOST_PARAMETERS) {
        if at > 1 {
            out.write_str(", ")?;
        }
        write!(out, "{}", argument(ty, at, depth.min(PARAMETER_DEPTH)))?;
    }
    if parameters > MOST_PARAMETERS {
        out.write_str(", ...")?;
    }
    write!(out, ") -> {}", argument(ty, 0, depth))
}

fn write_image(out: &mut fmt::Formatter<'_>, ty: Ty<'_>, depth: u8) -> fmt::Result {
    let Some(image) = ty.image() else { return out.write_str("image") };
    write!(out, "image<{}, {}", argument(ty, 0, depth), image.dim)?;
    let traits = [
        (image.depth == 1, "depth"),
        (image.arrayed == 1, "arrayed"),
        (image.multisampled == 1, "multisampled"),
        (image.sampled == 2, "storage"),
    ];
    for (applies, word) in traits {
        if applies {
            write!(out, ", {word}")?;
        }
    }
    if image.format != ImageFormat::Unknown {
        write!(out, ", {}", image.format)?;
    }
    out.write_str(">")
}

//! Types in short form: `ptr<StorageBuffer, array<vec4<f32>>>`.

use std::fmt;

use spvasm_grammar::{FPEncoding, Op};

use crate::Ty;

/// Deeper parts print as their ids, which also ends cycles of pointers.
const DEPTH: u8 = 5;

struct Short<'a>(Option<Ty<'a>>, u8);

impl fmt::Display for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Short(Some(*self), DEPTH).fmt(out)
    }
}

impl fmt::Debug for Ty<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl fmt::Display for Short<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Short(Some(ty), depth) = *self else { return out.write_str("?") };
        let module = ty.module;
        let inst = ty.inst;
        let Some(depth) = depth.checked_sub(1) else {
            return write!(out, "%{}", module.name(ty.id()));
        };
        let operand = |at: usize| Short(inst.arg(at).and_then(|arg| module.ty(arg.id()?)), depth);
        let word = |at: usize| inst.arg(at).and_then(|arg| arg.word()).unwrap_or_default();
        let size = |at: usize| {
            let id = inst.arg(at).and_then(|arg| arg.id());
            id.map_or("?".to_owned(), |id| {
                module.int(id).map_or_else(|| module.spell(id), |int| int.to_string())
            })
        };
        match ty.op() {
            Op::TypeVoid => out.write_str("void"),
            Op::TypeBool => out.write_str("bool"),
            Op::TypeInt => write!(out, "{}{}", if ty.is_signed() { 'i' } else { 'u' }, word(0)),
            Op::TypeFloat => match ty.encoding() {
                None => write!(out, "f{}", word(0)),
                Some(FPEncoding::BFloat16KHR) => out.write_str("bf16"),
                Some(encoding) => write!(out, "f{}<{encoding}>", word(0)),
            },
            Op::TypeVector => write!(out, "vec{}<{}>", word(1), operand(0)),
            Op::TypeVectorIdEXT => write!(out, "vec<{}, {}>", operand(0), size(1)),
            Op::TypeMatrix => {
                match ty.element().filter(|column| column.is_vector()).and_then(Ty::lanes) {
                    Some(rows) => {
                        write!(out, "mat{}x{rows}<{}>", word(1), Short(ty.scalar(), depth))
                    }
                    None => write!(out, "mat{}<{}>", word(1), operand(0)),
                }
            }
            Op::TypeArray => write!(out, "array<{}, {}>", operand(0), size(1)),
            Op::TypeRuntimeArray => write!(out, "array<{}>", operand(0)),
            Op::TypeStruct => write!(out, "struct %{}", module.name(ty.id())),
            Op::TypePointer => {
                write!(out, "ptr<{}, {}>", ty.storage().unwrap_or_default(), operand(1))
            }
            Op::TypeUntypedPointerKHR => write!(out, "ptr<{}>", ty.storage().unwrap_or_default()),
            Op::TypeFunction => {
                let count = inst.args_from(0).len();
                let parameters =
                    (1..count.min(9)).map(|at| Short(operand(at).0, depth.min(3)).to_string());
                let more = if count > 9 { ", ..." } else { "" };
                write!(
                    out,
                    "fn({}{more}) -> {}",
                    parameters.collect::<Vec<_>>().join(", "),
                    operand(0)
                )
            }
            Op::TypeImage => {
                let Some(image) = ty.image() else { return out.write_str("image") };
                write!(out, "image<{}, {}", operand(0), image.dim)?;
                let traits = [
                    (image.depth == 1, "depth"),
                    (image.arrayed == 1, "arrayed"),
                    (image.multisampled == 1, "multisampled"),
                    (image.sampled == 2, "storage"),
                ];
                traits.iter().filter(|row| row.0).try_for_each(|row| write!(out, ", {}", row.1))?;
                if image.format.0 == 0 {
                    out.write_str(">")
                } else {
                    write!(out, ", {}>", image.format)
                }
            }
            Op::TypeSampler => out.write_str("sampler"),
            Op::TypeSampledImage => write!(out, "sampled<{}>", operand(0)),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                write!(out, "coopmat<{}, {}x{}>", operand(0), size(2), size(3))
            }
            Op::TypeTensorARM => write!(out, "tensor<{}>", operand(0)),
            _ => out.write_str(inst.name().trim_start_matches("OpType")),
        }
    }
}

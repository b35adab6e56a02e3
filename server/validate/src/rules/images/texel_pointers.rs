//! Pointers to texels, for atomics.

use super::shapes::{DIM, FORMAT, coordinate, plane_size, unsuitable};
use crate::rules::memory::pointers::{TYPED, UNTYPED};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    signature(&[Op::ImageTexelPointer], TEXEL_POINTER, &[TYPED, INT32.or_vector(), INT]),
    signature(
        &[Op::UntypedImageTexelPointerEXT],
        TEXEL_POINTER,
        &[SKIP, UNTYPED, INT32.or_vector(), INT],
    ),
    check(&[Op::ImageTexelPointer, Op::UntypedImageTexelPointerEXT], texel_pointer),
];

const TEXEL_POINTER: Pattern = pointer_in(&[StorageClass::Image], &ANY);

fn texel_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let is_typed = inst.op() == Op::ImageTexelPointer;
    let mut rest = inst.args_from(if is_typed { 1 } else { 2 });
    let at = rest.next().or_missing()?;
    let sample = rest.next().or_missing()?;
    let ty = if is_typed { cx.value(arg)?.pointee().or_poisoned() } else { cx.named_type(arg) }?;
    if ty.op() != Op::TypeImage {
        return cx
            .wrong_type(arg, if is_typed { "a pointer to an image" } else { "an image type" })
            .emit_and_stop();
    }
    let image = ty.image().or_poisoned()?;
    let texel = cx.type_of_result(inst)?.pointee();
    let halves = texel.filter(|&texel| {
        cx.has(Capability::AtomicFloat16VectorNV)
            && cx.matches(inst, &FLOAT.bits(&[16]).lanes(&[2, 4]), texel)
    });
    let is_halves = halves.is_some_and(|texel| {
        image.format
            == if texel.lanes() == Some(2) { ImageFormat::Rg16f } else { ImageFormat::Rgba16f }
    });
    if texel.is_some_and(|texel| texel != image.sampled_type)
        && !(is_halves && image.sampled_type.is_float())
    {
        return cx
            .wrong_type(
                inst.result_type_arg()?,
                format!("a pointer to {}, the image's sampled type", image.sampled_type),
            )
            .emit_and_stop();
    }
    let is_atomic = is_halves
        || matches!(
            image.format,
            ImageFormat::R64i
                | ImageFormat::R64ui
                | ImageFormat::R32f
                | ImageFormat::R32i
                | ImageFormat::R32ui
        );
    let vuid = if is_typed {
        standalone!("OpImageTexelPointer-04658")
    } else {
        standalone!("OpUntypedImageTexelPointerEXT-11416")
    };
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        return unsuitable(cx, arg, DIM, "an image that is not an attachment").emit_and_stop();
    }
    if is_typed && image.arrayed == 1 && !matches!(image.dim, Dim::_1D | Dim::_2D | Dim::Cube) {
        return unsuitable(cx, arg, DIM, "an arrayed image to be `1D`, `2D` or `Cube`")
            .emit_and_stop();
    }
    if cx.is_vulkan() && !is_atomic {
        return unsuitable(
            cx,
            arg,
            FORMAT,
            "a format with atomics: `R32f`, `R32i`, `R32ui`, `R64i` or `R64ui`",
        )
        .vuid(vuid)
        .emit_and_stop();
    }

    let count = if image.dim == Dim::Cube { 3 } else { plane_size(image) + image.arrayed.min(1) };
    coordinate(cx, at, count)?;
    if is_typed && cx.value(at)?.lanes().or_unknown()? > count {
        return cx
            .wrong_type(at, format!("no more than {count} coordinates for this image"))
            .emit_and_stop();
    }
    if image.multisampled == 0 && cx.int_at(sample) != Some(0) {
        let message = format!(
            "the image is not multisampled, so {} must be the constant 0",
            cx.show_arg(sample)
        );
        return cx.error(code::IMAGE_OPERAND, sample, message).defined(sample).emit_and_stop();
    }
    Ok(())
}

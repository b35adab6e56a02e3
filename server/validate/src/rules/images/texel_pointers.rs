//! Pointers to texels, for atomics.

use super::shapes::{DIM, FORMAT, coordinate, layer_size, plane_size, unsuitable};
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
    // The untyped instruction has the image's type first, and then the operands of the typed one.
    let is_typed = inst.op() == Op::ImageTexelPointer;
    let arg = inst.required(0)?;
    let coordinates = if is_typed { inst.required(1)? } else { inst.required(2)? };
    let sample = coordinates.required_next()?;
    let ty = if is_typed { cx.value(arg)?.pointee().or_poisoned()? } else { cx.named_type(arg)? };
    if ty.op() != Op::TypeImage {
        let needed = if is_typed { "a pointer to an image" } else { "an image type" };
        return cx.wrong_type(arg, needed).emit_and_stop();
    }
    let image = ty.image().or_poisoned()?;

    let texel = cx.type_of_result(inst)?.pointee();
    let is_half_vector = texel.is_some_and(|texel| is_half_vector(cx, inst, texel, image));
    let may_differ = is_half_vector && image.sampled_type.is_float();
    if texel.is_some_and(|texel| texel != image.sampled_type) && !may_differ {
        let needed = format!("a pointer to {}, the image's sampled type", image.sampled_type);
        return cx.wrong_type(inst.result_type_arg()?, needed).emit_and_stop();
    }

    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        return unsuitable(cx, arg, DIM, "an image that is not an attachment").emit_and_stop();
    }
    if is_typed && image.arrayed == 1 && !matches!(image.dim, Dim::_1D | Dim::_2D | Dim::Cube) {
        let needs = "an arrayed image to be `1D`, `2D` or `Cube`";
        return unsuitable(cx, arg, DIM, needs).emit_and_stop();
    }
    if cx.is_vulkan() && !is_half_vector && !has_atomics(image.format) {
        let needs = "a format with atomics: `R32f`, `R32i`, `R32ui`, `R64i` or `R64ui`";
        let vuid = if is_typed {
            standalone!("OpImageTexelPointer-04658")
        } else {
            standalone!("OpUntypedImageTexelPointerEXT-11416")
        };
        return unsuitable(cx, arg, FORMAT, needs).vuid(vuid).emit_and_stop();
    }

    let count = if image.dim == Dim::Cube { 3 } else { plane_size(image) + layer_size(image) };
    coordinate(cx, coordinates, count)?;
    if is_typed && cx.value(coordinates)?.lanes().or_unknown()? > count {
        let needed = format!("no more than {count} coordinates for this image");
        return cx.wrong_type(coordinates, needed).emit_and_stop();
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

/// Whether a texel is a vector of 16-bit floats in the image's format, which
/// `AtomicFloat16VectorNV` allows.
fn is_half_vector<'a>(cx: &Cx<'a>, inst: &Inst, texel: Ty<'a>, image: Image<'a>) -> bool {
    const HALVES: Pattern = FLOAT.bits(&[16]).lanes(&[2, 4]);
    if !cx.has(Capability::AtomicFloat16VectorNV) || !cx.matches(inst, &HALVES, texel) {
        return false;
    }
    let format = if texel.lanes() == Some(2) { ImageFormat::Rg16f } else { ImageFormat::Rgba16f };
    image.format == format
}

fn has_atomics(format: ImageFormat) -> bool {
    matches!(
        format,
        ImageFormat::R64i
            | ImageFormat::R64ui
            | ImageFormat::R32f
            | ImageFormat::R32i
            | ImageFormat::R32ui
    )
}

//! Image types, and the instructions that join an image to a sampler and take it out again.

use super::shapes::{ARRAYED, DEPTH, DIM, FORMAT, MS, SAMPLED, SAMPLED_TYPE};
use crate::rules::prelude::*;

pub(super) const IMAGE: Pattern = opaque(Op::TypeImage);
pub(super) const SAMPLED_IMAGE: Pattern = opaque(Op::TypeSampledImage);

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypeImage], image_type),
    check(&[Op::TypeSampledImage], sampled_image_type),
    signature(&[Op::SampledImage], SAMPLED_IMAGE, &[IMAGE, opaque(Op::TypeSampler)]),
    check(&[Op::SampledImage], sampled_image),
    signature(&[Op::Image], IMAGE, &[SAMPLED_IMAGE]),
    check(&[Op::Image], image_of),
];

/// What the texels of a format are read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Texels {
    Float,
    Signed,
    Unsigned,
}

/// The kind of the values that a format gives.
pub(super) fn texels(format: ImageFormat) -> Option<Texels> {
    let is_among = |first, last| (first..=last).contains(&format);
    if is_among(ImageFormat::Rgba32f, ImageFormat::R8Snorm) {
        Some(Texels::Float)
    } else if is_among(ImageFormat::Rgba32i, ImageFormat::R8i) || format == ImageFormat::R64i {
        Some(Texels::Signed)
    } else if is_among(ImageFormat::Rgba32ui, ImageFormat::R8ui) || format == ImageFormat::R64ui {
        Some(Texels::Unsigned)
    } else {
        None
    }
}

fn image_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [component, _dim, depth, arrayed, multisampled, sampled, format] = inst.required_args()?;
    cx.named_type(component)?;
    let image = cx.as_type(inst)?.image().or_poisoned()?;
    sampled_type(cx, component, image.sampled_type)?;
    at_most(cx, depth, "Depth", 2)?;
    at_most(cx, arrayed, "Arrayed", 1)?;
    at_most(cx, multisampled, "MS", 1)?;
    at_most(cx, sampled, "Sampled", 2)?;

    let is_attachment = matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT);
    if is_attachment {
        attachment(cx, image)?;
    }
    if cx.is_vulkan() {
        vulkan_image(cx, image)?;
    }
    if cx.target.is_opencl() {
        opencl_image(cx, image)?;
    }
    if !is_attachment && image.multisampled == 1 && image.sampled == 2 {
        let what = "a multisampled storage image";
        cx.require(&[Capability::StorageImageMultisample], multisampled, what)?;
    }
    if cx.target.is_opencl() && image.access.is_none() {
        let message = "an image needs an access qualifier after its format: `ReadOnly`, \
            `WriteOnly` or `ReadWrite`";
        let error = cx.error(code::MISSING_ACCESS_QUALIFIER, format, message);
        return error.by_target().emit_and_stop();
    }
    if cx.is_vulkan() {
        vulkan_format(cx, image)?;
    }
    Ok(())
}

/// Requires a literal of `OpTypeImage` to be at most 1 or 2.
fn at_most(cx: &Cx<'_>, arg: Arg<'_>, name: &str, most: u32) -> Checked {
    if arg.required_word()? <= most {
        return Ok(());
    }
    let choices = if most == 1 { "0 or 1" } else { "0, 1 or 2" };
    cx.error(code::IMAGE_TYPE, arg, format!("{name} must be {choices}")).emit_and_stop()
}

/// The rules for a subpass input or a tile image.
fn attachment(cx: &Cx<'_>, image: Image<'_>) -> Checked {
    let is_tile = image.dim == Dim::TileImageDataEXT;
    let vuid = if is_tile { "" } else { standalone!("OpTypeImage-06214") };
    if is_tile && image.sampled_type.is_void() {
        return refuse(cx, image, SAMPLED_TYPE, "", "a tile image's texels cannot be void");
    }
    if image.sampled != 2 {
        let message = "an attachment is read without a sampler, so Sampled must be 2";
        return refuse(cx, image, SAMPLED, vuid, message);
    }
    if image.format != ImageFormat::Unknown {
        return refuse(cx, image, FORMAT, "", "an attachment's format must be `Unknown`");
    }
    if is_tile && image.depth != 0 {
        return refuse(cx, image, DEPTH, "", "a tile image's Depth must be 0");
    }
    if (is_tile || cx.is_vulkan()) && image.arrayed != 0 {
        return refuse(cx, image, ARRAYED, vuid, "an attachment cannot be arrayed");
    }
    Ok(())
}

fn vulkan_image(cx: &Cx<'_>, image: Image<'_>) -> Checked {
    if image.sampled == 0 {
        let message = "Sampled must be 1 for a sampled image or 2 for a storage image";
        return refuse(cx, image, SAMPLED, standalone!("OpTypeImage-04657"), message);
    }
    if image.dim == Dim::Rect {
        let message = "Vulkan has no `Rect` images";
        return refuse(cx, image, DIM, standalone!("OpTypeImage-09638"), message);
    }
    Ok(())
}

fn opencl_image(cx: &Cx<'_>, image: Image<'_>) -> Checked {
    if image.arrayed == 1 && !matches!(image.dim, Dim::_1D | Dim::_2D) {
        return refuse(cx, image, ARRAYED, "", "OpenCL has arrays of `1D` and `2D` images only");
    }
    if image.multisampled != 0 {
        return refuse(cx, image, MS, "", "MS must be 0 in OpenCL");
    }
    if image.sampled != 0 {
        return refuse(cx, image, SAMPLED, "", "Sampled must be 0 in OpenCL");
    }
    Ok(())
}

/// In Vulkan, the sampled type is that of the values that the format gives.
fn vulkan_format(cx: &Cx<'_>, image: Image<'_>) -> Checked {
    let Image { format, sampled_type, .. } = image;
    let Some(kind) = texels(format) else { return Ok(()) };
    let gives_floats = kind == Texels::Float;
    let width = if matches!(format, ImageFormat::R64i | ImageFormat::R64ui) { 64 } else { 32 };
    if gives_floats == sampled_type.is_float() && sampled_type.width().or_missing()? == width {
        return Ok(());
    }
    let class = if gives_floats { "floats" } else { "integers" };
    let message =
        format!("`{format}` gives {width}-bit {class}, but the sampled type is {sampled_type}");
    refuse(cx, image, FORMAT, standalone!("Image-04965"), &message)
}

/// Reports the argument at a position of an `OpTypeImage`.
#[cold]
fn refuse(
    cx: &Cx<'_>,
    image: Image<'_>,
    position: usize,
    vuid: &'static str,
    message: &str,
) -> Checked {
    let arg = image.ty.inst.required(position)?;
    let mut error = cx.error(code::IMAGE_TYPE, arg, message).vuid(vuid);
    if cx.target.is_opencl() {
        error = error.by_target();
    }
    error.emit_and_stop()
}

fn sampled_type<'a>(cx: &Cx<'a>, arg: Arg<'a>, ty: Ty<'a>) -> Checked {
    let is_number = ty.is_int() || ty.is_float();
    let is_long = ty.is_int() && ty.width().or_missing()? == 64;
    if is_long {
        cx.leniently(departures::IMAGES_OF_64_BITS, || {
            cx.require(&[Capability::Int64ImageEXT], arg, "an image of 64-bit integers")
        })
        .keep_going();
    }
    let is_in_vulkan = is_long || (is_number && ty.width() == Some(32));
    if cx.is_vulkan() && !is_in_vulkan {
        return cx
            .wrong_type(arg, "a 32-bit float, or a 32- or 64-bit integer")
            .vuid(standalone!("OpTypeImage-04656"))
            .emit_and_stop();
    }
    if ty.is_void() {
        return Ok(());
    }
    if cx.target.is_opencl() {
        return cx.wrong_type(arg, "void").by_target().emit_and_stop();
    }
    if !is_number {
        return cx.wrong_type(arg, "an integer or float scalar, or void").emit_and_stop();
    }
    Ok(())
}

fn sampled_image_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let ty = cx.named_type(arg)?;
    if ty.op() != Op::TypeImage {
        return cx.wrong_type(arg, "an image type").emit_and_stop();
    }
    let image = ty.image().or_poisoned()?;
    let name = || cx.show_arg(arg);
    if image.sampled == 2 {
        let message =
            format!("{} has a Sampled operand of 2, so it cannot be used with a sampler", name());
        return cx
            .error(code::IMAGE_TYPE, arg, message)
            .vuid(standalone!("OpTypeImage-04657"))
            .defined(arg)
            .emit_and_stop();
    }
    if image.dim == Dim::Buffer && cx.since(6) {
        let message = format!(
            "{} is a `Buffer` image, which cannot have a sampler from SPIR-V 1.6 on",
            name()
        );
        return cx.error(code::IMAGE_TYPE, arg, message).by_version().defined(arg).emit_and_stop();
    }
    Ok(())
}

fn sampled_image<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let joined = cx.type_of_result(inst)?.image().or_poisoned()?;
    let image = cx.value(arg)?.image().or_poisoned()?;
    let all_but_depth = |of: Image<'a>| {
        (of.sampled_type, of.dim, of.arrayed, of.multisampled, of.sampled, of.format, of.access)
    };
    if all_but_depth(joined) != all_but_depth(image) {
        return cx
            .wrong_type(arg, cx.show_type(joined.ty))
            .related(inst.result_type_arg()?, "the result has that image type")
            .emit_and_stop();
    }
    Ok(())
}

fn image_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let image = cx.value(arg)?.image().or_poisoned()?.ty;
    if cx.type_of_result(inst)? != image {
        let needed = format!("{}, the image type of {}", cx.show_type(image), cx.show_arg(arg));
        return cx
            .wrong_type(inst.result_type_arg()?, needed)
            .remedy(Remedy::ResultType(image.id()))
            .emit_and_stop();
    }
    Ok(())
}

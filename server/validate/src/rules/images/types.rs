//! Image types, and the instructions that join an image to a sampler and take it out again.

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

/// The kind and the width of the values that a format gives.
pub(super) fn texels(format: ImageFormat) -> Option<(Texels, u32)> {
    match format {
        ImageFormat::R64ui => Some((Texels::Unsigned, 64)),
        ImageFormat::R64i => Some((Texels::Signed, 64)),
        _ if (ImageFormat::Rgba32f..=ImageFormat::R8Snorm).contains(&format) => {
            Some((Texels::Float, 32))
        }
        _ if (ImageFormat::Rgba32i..=ImageFormat::R8i).contains(&format) => {
            Some((Texels::Signed, 32))
        }
        _ if (ImageFormat::Rgba32ui..=ImageFormat::R8ui).contains(&format) => {
            Some((Texels::Unsigned, 32))
        }
        _ => None,
    }
}

fn image_type<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [component, dim, depth, arrayed, multisampled, sampled, format] = inst.required_args()?;
    cx.named_type(component)?;
    let image = cx.as_type(inst)?.image().or_poisoned()?;
    sampled_type(cx, component, image.sampled_type)?;
    for (arg, name, most) in [
        (depth, "Depth", 2),
        (arrayed, "Arrayed", 1),
        (multisampled, "MS", 1),
        (sampled, "Sampled", 2),
    ] {
        let choices = if most == 1 { "0 or 1" } else { "0, 1 or 2" };
        if arg.required_word()? > most {
            let message = format!("{name} must be {choices}");
            return cx.error(code::IMAGE_TYPE, arg, message).emit_and_stop();
        }
    }
    let vulkan = cx.is_vulkan();
    let opencl = cx.target.is_opencl();
    let is_subpass = image.dim == Dim::SubpassData;
    let is_tile = image.dim == Dim::TileImageDataEXT;
    let is_attachment = is_subpass || is_tile;
    let subpass_vuid = if is_subpass { standalone!("OpTypeImage-06214") } else { "" };
    if is_tile && image.sampled_type.is_void() {
        return type_error(cx, component, "a tile image's texels cannot be void").emit_and_stop();
    }
    if is_attachment && image.sampled != 2 {
        return type_error(
            cx,
            sampled,
            "an attachment is read without a sampler, so Sampled must be 2",
        )
        .vuid(subpass_vuid)
        .emit_and_stop();
    }
    if is_attachment && image.format != ImageFormat::Unknown {
        return type_error(cx, format, "an attachment's format must be `Unknown`").emit_and_stop();
    }
    if is_tile && image.depth != 0 {
        return type_error(cx, depth, "a tile image's Depth must be 0").emit_and_stop();
    }
    if (is_tile || is_subpass && vulkan) && image.arrayed != 0 {
        return type_error(cx, arrayed, "an attachment cannot be arrayed")
            .vuid(subpass_vuid)
            .emit_and_stop();
    }
    if vulkan && image.sampled == 0 {
        return type_error(
            cx,
            sampled,
            "Sampled must be 1 for a sampled image or 2 for a storage image",
        )
        .vuid(standalone!("OpTypeImage-04657"))
        .emit_and_stop();
    }
    if vulkan && image.dim == Dim::Rect {
        return type_error(cx, dim, "Vulkan has no `Rect` images")
            .vuid(standalone!("OpTypeImage-09638"))
            .emit_and_stop();
    }
    if opencl && image.arrayed == 1 && !matches!(image.dim, Dim::_1D | Dim::_2D) {
        return type_error(cx, arrayed, "OpenCL has arrays of `1D` and `2D` images only")
            .emit_and_stop();
    }
    if opencl && image.multisampled != 0 {
        return type_error(cx, multisampled, "MS must be 0 in OpenCL").emit_and_stop();
    }
    if opencl && image.sampled != 0 {
        return type_error(cx, sampled, "Sampled must be 0 in OpenCL").emit_and_stop();
    }

    if !is_attachment && image.multisampled == 1 && image.sampled == 2 {
        cx.require(
            &[Capability::StorageImageMultisample],
            multisampled,
            "a multisampled storage image",
        )?;
    }
    if opencl && image.access.is_none() {
        let message = "an image needs an access qualifier after its format: `ReadOnly`, \
            `WriteOnly` or `ReadWrite`";
        return cx
            .error(code::MISSING_ACCESS_QUALIFIER, format, message)
            .by_target()
            .emit_and_stop();
    }
    if !vulkan {
        return Ok(());
    }
    let Some((kind, width)) = texels(image.format) else { return Ok(()) };
    if (kind == Texels::Float) != image.sampled_type.is_float()
        || image.sampled_type.width().or_missing()? != width
    {
        let class = if kind == Texels::Float { "floats" } else { "integers" };
        let message = format!(
            "`{}` gives {width}-bit {class}, but the sampled type is {}",
            image.format, image.sampled_type
        );
        return cx
            .error(code::IMAGE_TYPE, format, message)
            .vuid(standalone!("Image-04965"))
            .emit_and_stop();
    }
    Ok(())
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
    if cx.is_vulkan() && !(is_long || is_number && ty.width().or_missing()? == 32) {
        return cx
            .wrong_type(arg, "a 32-bit float, or a 32- or 64-bit integer")
            .vuid(standalone!("OpTypeImage-04656"))
            .emit_and_stop();
    }
    match ty.is_void() {
        false if cx.target.is_opencl() => cx.wrong_type(arg, "void").by_target().emit_and_stop(),
        false if !is_number => {
            cx.wrong_type(arg, "an integer or float scalar, or void").emit_and_stop()
        }
        _ => Ok(()),
    }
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

/// An error on an operand of `OpTypeImage`.
fn type_error<'c, 'a>(cx: &'c Cx<'a>, arg: Arg<'_>, message: &str) -> Draft<'c, 'a> {
    let error = cx.error(code::IMAGE_TYPE, arg, message);
    if cx.target.is_opencl() { error.by_target() } else { error }
}

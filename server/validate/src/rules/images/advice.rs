//! The limits on images and on their accesses that `spirv-val` does not judge.

use spvasm_grammar::ImageFormat as F;

use super::shapes::{DIM, FORMAT, MS, SAMPLED, unsuitable};
use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[
    check(&[Op::TypeImage], shape),
    check(&[Op::TypeImage], type_capability),
    check(&[Op::ImageWrite], texel_components),
    class_check("Image", operands),
    class_check("Image", sampled_buffer),
    check(&[Op::ImageTexelPointer], texel_pointer),
    Rule::When(has_texel_pointers, &[check(&[Op::Load, Op::Store, Op::CopyMemory], plain_access)]),
    check(&[Op::ImageQueryLod], level_of_detail),
    check(&[Op::ImageRead, Op::ImageSparseRead, Op::ImageWrite], without_format),
];

/// Images that no view or no object of the client API can be.
fn shape<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [_, dim, depth, arrayed, multisampled, _, format] = inst.required_args()?;
    let image = cx.as_type(inst)?.image().or_poisoned()?;
    let warn = |arg: Arg<'_>, message: String, section| {
        cx.warning(code::IMAGE_SHAPE, arg, message).section(section).emit_and_stop()
    };
    let name = image.dim;
    if cx.is_vulkan() {
        const SECTION: &str = "Vulkan, Image Views";
        let is_flat = matches!(image.dim, Dim::_2D | Dim::SubpassData | Dim::TileImageDataEXT);
        if image.multisampled == 1 && !is_flat {
            return warn(multisampled, format!("a `{name}` image cannot be multisampled"), SECTION);
        }
        if image.arrayed == 1 && matches!(image.dim, Dim::_3D | Dim::Buffer) {
            return warn(arrayed, format!("a `{name}` image cannot be arrayed"), SECTION);
        }
    }
    if cx.target.is_opencl() {
        const SECTION: &str = "OpenCL, Validation Rules";
        if !matches!(image.dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Buffer) {
            return warn(dim, format!("OpenCL has no `{name}` images"), SECTION);
        }
        if image.depth == 2 || (image.depth == 1 && image.dim != Dim::_2D) {
            return warn(depth, "Depth must be 0, or 1 for a `2D` image".into(), SECTION);
        }
        if image.format != F::Unknown {
            return warn(format, "the format of an OpenCL image must be `Unknown`".into(), SECTION);
        }
    }
    Ok(())
}

fn require<'a>(cx: &Cx<'a>, needed: Capability, place: Arg<'a>, what: &str) -> Checked {
    match cx.capability_error(&[needed], place, what) {
        Some(error) => {
            error.into_warning(code::IMAGE_CAPABILITY).section("SPIR-V, Capability").emit_and_stop()
        }
        None => Ok(()),
    }
}

/// `spirv-val` asks for some of these only where an image is read or written, and for others never.
fn type_capability<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let image = cx.as_type(inst)?.image().or_poisoned()?;
    if cx.has(Capability::Kernel) {
        let what = "an image of a kernel";
        return match image.access {
            Some(AccessQualifier::ReadWrite) => {
                require(cx, Capability::ImageReadWrite, inst.required(7)?, "a `ReadWrite` image")
            }
            _ => require(cx, Capability::ImageBasic, inst.required(DIM)?, what),
        };
    }
    let is_storage = image.sampled == 2;
    let is_arrayed = image.arrayed == 1;
    let (needed, what) = match image.dim {
        Dim::Cube if is_arrayed && !is_storage => {
            (Capability::SampledCubeArray, "an array of `Cube` images")
        }
        _ if !is_storage => return Ok(()),
        Dim::Cube if is_arrayed => {
            (Capability::ImageCubeArray, "an array of `Cube` storage images")
        }
        Dim::_1D => (Capability::Image1D, "a `1D` storage image"),
        Dim::Buffer => (Capability::ImageBuffer, "a storage texel buffer"),
        Dim::_2D if is_arrayed && image.multisampled == 1 => {
            (Capability::ImageMSArray, "an array of multisampled storage images")
        }
        _ => return Ok(()),
    };
    require(cx, needed, inst.required(DIM)?, what)
}

/// The components of a format.
fn components(format: ImageFormat) -> Option<u32> {
    let name = format.to_string();
    match format {
        F::Unknown => None,
        F::R11fG11fB10f => Some(3),
        F::Rgb10A2 | F::Rgb10a2ui => Some(4),
        _ if name.starts_with("Rgba") => Some(4),
        _ if name.starts_with("Rg") => Some(2),
        _ => Some(1),
    }
}

fn texel_components<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [image_arg, _, texel] = inst.required_args()?;
    let given = cx.type_of_value(texel)?.lanes().or_unknown()?;
    if given >= 4 || !cx.is_vulkan() {
        return Ok(());
    }
    let image = cx.type_of_value(image_arg)?.image().or_poisoned()?;
    let needed = components(image.format).or_unknown()?;
    if given >= needed {
        return Ok(());
    }
    let message = format!(
        "{} has {}, but the format `{}` has {needed}",
        cx.show_arg(texel),
        counted(given as usize, "component"),
        image.format
    );
    cx.warning(code::TEXEL_COMPONENTS, texel, message)
        .vuid("VUID-RuntimeSpirv-OpImageWrite-07112")
        .related(image.ty.inst.required(FORMAT)?, "the format")
        .emit_and_stop()
}

fn operands<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let (mask, bits) = inst.enumerant::<ImageOperands>()?;
    let warn = |code, message: &str| {
        cx.warning(code, mask, message).section("SPIR-V, Image Operands").emit_and_stop()
    };
    if bits == ImageOperands::None {
        return warn(
            code::EMPTY_IMAGE_OPERANDS,
            "image operands cannot be `None`: leave the mask out",
        );
    }
    if bits.has(ImageOperands::SignExtend) && bits.has(ImageOperands::ZeroExtend) {
        return warn(code::IMAGE_ACCESS, "`SignExtend` and `ZeroExtend` exclude each other");
    }
    let image = cx.type_of_value(inst.required(0)?)?.image().or_poisoned()?;
    if bits.has(ImageOperands::Offsets)
        && (!inst.name().contains("Gather") || image.dim == Dim::Cube)
    {
        return warn(
            code::IMAGE_ACCESS,
            "`Offsets` is only for gathering, and not from a `Cube` image",
        );
    }
    let offsets = ImageOperands::Offset | ImageOperands::ConstOffset | ImageOperands::ConstOffsets;
    if bits.has(offsets) && image.sampled == 2 && cx.is_vulkan() {
        return cx
            .warning(
                code::IMAGE_ACCESS,
                mask,
                "a storage image takes no offset: add it to the coordinate",
            )
            .vuid(standalone!("Offset-04865"))
            .emit_and_stop();
    }
    if bits.has(ImageOperands::Lod) && cx.has(Capability::Kernel) {
        // `Lod` is the first flag that a kernel can have with a parameter.
        let level = mask.required_next()?;
        let is_zero = cx.constant(level.required_id()?).and_then(|scalar| scalar.bits()) == Some(0);
        if !is_zero {
            return require(cx, Capability::ImageMipmap, level, "a level of detail other than 0");
        }
    }
    Ok(())
}

fn sampled_buffer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let ty = cx.type_of_value(arg)?;
    let samples = ty.op() == Op::TypeSampledImage && inst.op() != Op::Image;
    if !samples || ty.image().or_poisoned()?.dim != Dim::Buffer {
        return Ok(());
    }
    unsuitable(cx, arg, DIM, "an image that is not a `Buffer`")
        .into_warning(code::IMAGE_ACCESS)
        .section("SPIR-V, Image Instructions")
        .emit_and_stop()
}

fn texel_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    let image = cx.type_of_value(arg)?.pointee().and_then(Ty::image).or_poisoned()?;
    if image.sampled != 1 || !cx.is_vulkan() {
        return Ok(());
    }
    unsuitable(cx, arg, SAMPLED, "a storage image, whose Sampled operand is 2")
        .into_warning(code::IMAGE_ACCESS)
        .section("Vulkan, Storage Image")
        .emit_and_stop()
}

fn has_texel_pointers(cx: &Cx<'_>) -> bool {
    let is_texel = |pointer: &Inst| matches!(pointer.find(), Some((_, StorageClass::Image)));
    !cx.all(Op::TypeImage).is_empty() && cx.all(Op::TypePointer).iter().any(is_texel)
}

/// Only atomics can access a texel through a pointer.
fn plain_access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let is_texel =
        |arg: &Arg<'_>| cx.type_at(*arg).and_then(Ty::storage) == Some(StorageClass::Image);
    let pointer = inst.args_from(0).take(2).find(is_texel).or_missing()?;
    let message = format!(
        "{} points to a texel, so it is for atomics and not for `{}`",
        cx.show_arg(pointer),
        inst.name()
    );
    cx.warning(code::IMAGE_ACCESS, pointer, message)
        .section("SPIR-V, OpImageTexelPointer")
        .defined(pointer)
        .help("use `OpImageRead` or `OpImageWrite`")
        .emit_and_stop()
}

fn level_of_detail<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let arg = inst.required(0)?;
    if cx.type_of_value(arg)?.image().or_poisoned()?.multisampled == 0 {
        return Ok(());
    }
    unsuitable(cx, arg, MS, "an image that is not multisampled")
        .into_warning(code::IMAGE_ACCESS)
        .section("SPIR-V, OpImageQueryLod")
        .emit_and_stop()
}

/// For Vulkan this is an error.
fn without_format<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if cx.is_vulkan() || cx.has(Capability::Kernel) {
        return Ok(());
    }
    let arg = inst.required(0)?;
    let image = cx.type_of_value(arg)?.image().or_poisoned()?;
    if image.format != F::Unknown || image.dim == Dim::SubpassData {
        return Ok(());
    }
    let needed = match inst.op() {
        Op::ImageWrite => Capability::StorageImageWriteWithoutFormat,
        _ => Capability::StorageImageReadWithoutFormat,
    };
    require(cx, needed, arg, "this access to an image whose format is `Unknown`")
}

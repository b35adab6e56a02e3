//! Queries of images, and reads of attachments.

use super::derivatives::needs_derivatives;
use super::processing::{COLOR, loaded_from, ordinary_use};
use super::shapes::{DIM, MS, SAMPLED, coordinate, has_levels, layer_size, plane_size, unsuitable};
use super::types::{IMAGE, SAMPLED_IMAGE};
use crate::rules::prelude::*;

#[rustfmt::skip]
const QUERIES: &[Op] = &[
    Op::ImageQueryFormat, Op::ImageQueryOrder, Op::ImageQuerySizeLod, Op::ImageQuerySize,
    Op::ImageQueryLod, Op::ImageQueryLevels, Op::ImageQuerySamples,
];

pub(super) const RULES: &[Rule] = &[
    signature(
        &[Op::ImageQueryFormat, Op::ImageQueryOrder, Op::ImageQueryLevels, Op::ImageQuerySamples],
        INT,
        &[IMAGE],
    ),
    signature(&[Op::ImageQuerySize, Op::ImageQuerySizeLod], INTS, &[IMAGE, INT32]),
    signature(&[Op::ImageQueryLod], FLOAT.lanes(&[2]), &[SAMPLED_IMAGE, F32.or_vector()]),
    check(QUERIES, query),
    signature(&[Op::ColorAttachmentReadEXT], NUMBER.or_vector(), &[IMAGE, INT32]),
    signature(&[Op::DepthAttachmentReadEXT], F32, &[INT32]),
    signature(&[Op::StencilAttachmentReadEXT], INT32, &[INT32]),
    check(
        &[Op::ColorAttachmentReadEXT, Op::DepthAttachmentReadEXT, Op::StencilAttachmentReadEXT],
        attachment_read,
    ),
    advice(
        &[Op::ImageSampleFootprintNV],
        opaque(Op::TypeStruct),
        &[SAMPLED_IMAGE, FLOAT.or_vector(), INT, BOOL],
    ),
    advice(&[Op::FragmentMaskFetchAMD], INT32, &[ANY, INTS]),
    advice(&[Op::FragmentFetchAMD], COLOR, &[ANY, INTS, INT]),
];

/// Requires the kind of image that a query is defined for.
fn queried_image<'a>(cx: &Cx<'a>, arg: Arg<'a>, image: Image<'a>) -> Checked {
    let op = arg.inst().op();
    let Image { dim, multisampled, sampled, .. } = image;
    let has_levels = has_levels(image);
    let of_levels = matches!(op, Op::ImageQuerySizeLod | Op::ImageQueryLod | Op::ImageQueryLevels);
    let of_size = op == Op::ImageQuerySize;
    let of_samples = op == Op::ImageQuerySamples;
    if of_levels && !has_levels {
        return unsuitable(cx, arg, DIM, "an image with levels: `1D`, `2D`, `3D` or `Cube`")
            .emit_and_stop();
    }
    if op == Op::ImageQuerySizeLod && multisampled != 0 {
        return unsuitable(cx, arg, MS, "an image that is not multisampled").emit_and_stop();
    }
    if of_levels && cx.is_vulkan() && sampled != 1 {
        return unsuitable(cx, arg, SAMPLED, "an image whose Sampled operand is 1")
            .vuid(standalone!("OpImageQuerySizeLod-04659"))
            .emit_and_stop();
    }
    if dim == Dim::TileImageDataEXT || (of_size && dim == Dim::SubpassData) {
        return unsuitable(cx, arg, DIM, "an image that is not an attachment").emit_and_stop();
    }
    if of_size && has_levels && multisampled == 0 && sampled == 1 {
        return unsuitable(cx, arg, SAMPLED, "an image without levels; use `OpImageQuerySizeLod`")
            .emit_and_stop();
    }
    if of_samples && dim != Dim::_2D {
        return unsuitable(cx, arg, DIM, "a `2D` image").emit_and_stop();
    }
    if of_samples && multisampled != 1 {
        return unsuitable(cx, arg, MS, "a multisampled image").emit_and_stop();
    }
    Ok(())
}

fn query<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [arg] = inst.required_args()?;
    let image = cx.value(arg)?.image().or_poisoned()?;
    queried_image(cx, arg, image)?;
    ordinary_use(cx, arg)?;
    if let Some(variable) = loaded_from(cx, arg)
        && variable.variable_class() == Some(StorageClass::TileAttachmentQCOM)
    {
        let message = format!("{} is a tile attachment, which cannot be queried", cx.show_arg(arg));
        return cx
            .error(code::IMAGE_KIND, arg, message)
            .vuid(standalone!("TileAttachmentQCOM-10697"))
            .related(variable.name_place(), "its variable")
            .emit_and_stop();
    }
    match inst.op() {
        Op::ImageQuerySize | Op::ImageQuerySizeLod => size_result(cx, inst, image),
        Op::ImageQueryLod => {
            coordinate(cx, inst.required(1)?, plane_size(image))?;
            needs_derivatives(cx, inst)
        }
        _ => Ok(()),
    }
}

/// A size has one component for each dimension of the image, or of a cube's face.
fn size_result<'a>(cx: &Cx<'a>, inst: &'a Inst, image: Image<'a>) -> Checked {
    let dimensions = if image.dim == Dim::Cube { 2 } else { plane_size(image) };
    let count = dimensions + layer_size(image);
    if cx.type_of_result(inst)?.lanes().or_unknown()? == count {
        return Ok(());
    }
    let needed = match count {
        1 => format!("an integer for {}", image.ty),
        _ => format!("a vector of {count} integers for {}", image.ty),
    };
    cx.wrong_type(inst.result_type_arg()?, needed).emit_and_stop()
}

fn attachment_read<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if inst.op() == Op::ColorAttachmentReadEXT {
        let arg = inst.required(0)?;
        let image = cx.value(arg)?.image().or_poisoned()?;
        if image.dim != Dim::TileImageDataEXT {
            return unsuitable(cx, arg, DIM, "a `TileImageDataEXT` image").emit_and_stop();
        }
        if cx.type_of_result(inst)?.scalar().or_poisoned()? != image.sampled_type {
            let needed = format!("a texel of {}, like those of the image", image.sampled_type);
            return cx.wrong_type(inst.result_type_arg()?, needed).emit_and_stop();
        }
    }
    cx.require_stage(inst, &[ExecutionModel::Fragment])
}

//! The other instructions on images: queries, texel pointers, tile attachments and image processing.

use Op as O;

use super::groups::needs_derivatives;
use super::image_types::{IMAGE, SAMPLED_IMAGE};
use super::images::{DIM, FORMAT, MS, SAMPLED, coordinate, plane_size, suits};
use super::pointers::{TYPED, UNTYPED, origin};
use crate::rules::prelude::*;

const TEXEL_POINTER: Pattern = pointer_in(&[StorageClass::Image], &ANY);
const F32_PAIR: Pattern = F32.lanes(&[2]);
const INT_PAIR: Pattern = INT32.lanes(&[2]);
const COLOR: Pattern = NUMBER.lanes(&[4]);

#[rustfmt::skip]
const QUERIES: &[Op] = &[
    O::ImageQueryFormat, O::ImageQueryOrder, O::ImageQuerySizeLod, O::ImageQuerySize, O::ImageQueryLod,
    O::ImageQueryLevels,
    O::ImageQuerySamples,
];
#[rustfmt::skip]
const BLOCK_MATCHES: &[Op] = &[
    O::ImageBlockMatchSSDQCOM, O::ImageBlockMatchSADQCOM, O::ImageBlockMatchWindowSSDQCOM,
    O::ImageBlockMatchWindowSADQCOM,
    O::ImageBlockMatchGatherSSDQCOM, O::ImageBlockMatchGatherSADQCOM,
];

pub(super) const RULES: &[Rule] = &[
    signature(
        &[O::ImageQueryFormat, O::ImageQueryOrder, O::ImageQueryLevels, O::ImageQuerySamples],
        INT,
        &[IMAGE],
    ),
    signature(&[O::ImageQuerySize, O::ImageQuerySizeLod], INTS, &[IMAGE, INT32]),
    signature(
        &[O::ImageQueryLod],
        FLOAT.lanes(&[2]),
        &[SAMPLED_IMAGE, NUMBER.bits(&[32]).or_vector()],
    ),
    check(QUERIES, query),
    signature(&[O::ImageTexelPointer], TEXEL_POINTER, &[TYPED, INT32.or_vector(), INT]),
    signature(
        &[O::UntypedImageTexelPointerEXT],
        TEXEL_POINTER,
        &[SKIP, UNTYPED, INT32.or_vector(), INT],
    ),
    check(&[O::ImageTexelPointer, O::UntypedImageTexelPointerEXT], texel_pointer),
    signature(&[O::ColorAttachmentReadEXT], NUMBER.or_vector(), &[IMAGE, INT32]),
    signature(&[O::DepthAttachmentReadEXT], F32, &[INT32]),
    signature(&[O::StencilAttachmentReadEXT], INT32, &[INT32]),
    check(
        &[O::ColorAttachmentReadEXT, O::DepthAttachmentReadEXT, O::StencilAttachmentReadEXT],
        attachment_read,
    ),
    advice(&[O::ImageSampleWeightedQCOM], COLOR, &[SAMPLED_IMAGE, F32_PAIR, SAMPLED_IMAGE]),
    advice(&[O::ImageBoxFilterQCOM], COLOR, &[SAMPLED_IMAGE, F32_PAIR, F32_PAIR]),
    advice(BLOCK_MATCHES, COLOR, &[SAMPLED_IMAGE, INT_PAIR, SAMPLED_IMAGE, INT_PAIR, INT_PAIR]),
    check(&[O::ImageSampleWeightedQCOM], |cx, inst| {
        marked(cx, inst.arg(2)?, 0, Decoration::WeightTextureQCOM)
    }),
    check(BLOCK_MATCHES, block_match),
    check(&[O::Image], |cx, inst| ordinary_use(cx, inst.arg(0)?)),
    advice(
        &[O::ImageSampleFootprintNV],
        opaque(O::TypeStruct),
        &[SAMPLED_IMAGE, FLOAT.or_vector(), INT, BOOL],
    ),
    advice(&[O::FragmentMaskFetchAMD], INT32, &[ANY, INTS]),
    advice(&[O::FragmentFetchAMD], COLOR, &[ANY, INTS, INT]),
];

fn query<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let op = inst.op();
    let arg = inst.arg(0)?;
    let image = cx.value(arg)?.image()?;
    let Image { dim, multisampled, sampled, .. } = image;
    let has_levels = matches!(dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Cube);
    let of_levels = matches!(op, O::ImageQuerySizeLod | O::ImageQueryLod | O::ImageQueryLevels);
    let of_size = op == O::ImageQuerySize;
    let of_samples = op == O::ImageQuerySamples;
    #[rustfmt::skip]
    let rules = [
        (of_levels && !has_levels, DIM, "", "an image with levels: `1D`, `2D`, `3D` or `Cube`"),
        (op == O::ImageQuerySizeLod && multisampled != 0, MS, "", "an image that is not multisampled"),
        (of_levels && cx.is_vulkan() && sampled != 1, SAMPLED, standalone!("OpImageQuerySizeLod-04659"),
            "an image whose Sampled operand is 1"),
        (dim == Dim::TileImageDataEXT || of_size && dim == Dim::SubpassData, DIM, "",
            "an image that is not an attachment"),
        (of_size && has_levels && multisampled == 0 && sampled == 1, SAMPLED, "",
            "an image without levels; use `OpImageQuerySizeLod`"),
        (of_samples && dim != Dim::_2D, DIM, "", "a `2D` image"),
        (of_samples && multisampled != 1, MS, "", "a multisampled image"),
    ];
    suits(cx, arg, &rules)?;
    ordinary_use(cx, arg)?;
    if let Some(variable) = loaded_from(cx, arg)
        .filter(|def| def.variable_class() == Some(StorageClass::TileAttachmentQCOM))
    {
        let error = cx.error(
            code::IMAGE_KIND,
            arg,
            format!("{} is a tile attachment, which cannot be queried", cx.show_arg(arg)),
        );
        return error
            .vuid(standalone!("TileAttachmentQCOM-10697"))
            .related(variable.name_place(), "its variable")
            .stop();
    }
    match op {
        O::ImageQuerySize | O::ImageQuerySizeLod => {
            let count = if dim == Dim::Cube { 2 } else { plane_size(image) } + image.arrayed.min(1);
            if cx.result_type(inst)?.lanes()? != count {
                let needed = if count == 1 {
                    "an integer".to_owned()
                } else {
                    format!("a vector of {count} integers")
                };
                return cx
                    .wrong_type(inst.type_arg()?, format!("{needed} for {}", image.ty))
                    .stop();
            }
            Some(())
        }
        O::ImageQueryLod => {
            if !cx.has(Capability::Kernel) {
                cx.expect(inst.arg(1)?, &F32.or_vector())?;
            }
            coordinate(cx, inst.arg(1)?, plane_size(image))?;
            needs_derivatives(cx, inst)
        }
        _ => Some(()),
    }
}

fn texel_pointer<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use ImageFormat as F;
    let arg = inst.arg(0)?;
    let is_typed = inst.op() == O::ImageTexelPointer;
    let mut rest = inst.args_from(if is_typed { 1 } else { 2 });
    let at = rest.next()?;
    let sample = rest.next()?;
    let ty = if is_typed { cx.value(arg)?.pointee() } else { cx.named_type(arg) }?;
    if ty.op() != O::TypeImage {
        return cx
            .wrong_type(arg, if is_typed { "a pointer to an image" } else { "an image type" })
            .stop();
    }
    let image = ty.image()?;
    let texel = cx.result_type(inst)?.pointee();
    let halves = texel.filter(|&texel| {
        cx.has(Capability::AtomicFloat16VectorNV)
            && cx.matches(inst, &FLOAT.bits(&[16]).lanes(&[2, 4]), texel)
    });
    let is_halves = halves.is_some_and(|texel| {
        image.format == if texel.lanes() == Some(2) { F::Rg16f } else { F::Rgba16f }
    });
    if texel.is_some_and(|texel| texel != image.sampled_type)
        && !(is_halves && image.sampled_type.is_float())
    {
        return cx
            .wrong_type(
                inst.type_arg()?,
                format!("a pointer to {}, the image's sampled type", image.sampled_type),
            )
            .stop();
    }
    let is_atomic =
        is_halves || matches!(image.format, F::R64i | F::R64ui | F::R32f | F::R32i | F::R32ui);
    let vuid = if is_typed {
        standalone!("OpImageTexelPointer-04658")
    } else {
        standalone!("OpUntypedImageTexelPointerEXT-11416")
    };
    #[rustfmt::skip]
    let rules = [
        (matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT), DIM, "", "an image that is not an attachment"),
        (is_typed && image.arrayed == 1 && !matches!(image.dim, Dim::_1D | Dim::_2D | Dim::Cube), DIM, "",
            "an arrayed image to be `1D`, `2D` or `Cube`"),
        (cx.is_vulkan() && !is_atomic, FORMAT, vuid,
            "a format with atomics: `R32f`, `R32i`, `R32ui`, `R64i` or `R64ui`"),
    ];
    suits(cx, arg, &rules)?;
    let count = if image.dim == Dim::Cube { 3 } else { plane_size(image) + image.arrayed.min(1) };
    coordinate(cx, at, count)?;
    if is_typed && cx.value(at)?.lanes()? > count {
        return cx
            .wrong_type(at, format!("no more than {count} coordinates for this image"))
            .stop();
    }
    if image.multisampled == 0 && cx.int(sample.id()?) != Some(0) {
        let message = format!(
            "the image is not multisampled, so {} must be the constant 0",
            cx.show_arg(sample)
        );
        return cx.error(code::IMAGE_OPERAND, sample, message).defined(sample).stop();
    }
    Some(())
}

fn attachment_read<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    if inst.op() == O::ColorAttachmentReadEXT {
        let arg = inst.arg(0)?;
        let image = cx.value(arg)?.image()?;
        suits(
            cx,
            arg,
            &[(image.dim != Dim::TileImageDataEXT, DIM, "", "a `TileImageDataEXT` image")],
        )?;
        if cx.result_type(inst)?.scalar()? != image.sampled_type {
            return cx
                .wrong_type(
                    inst.type_arg()?,
                    format!("a texel of {}, like those of the image", image.sampled_type),
                )
                .stop();
        }
    }
    cx.staged(inst, &[ExecutionModel::Fragment])
}

/// What gives the image (`part` 0) or the sampler (1) of an operand.
fn source<'a>(cx: &Cx<'a>, arg: Arg<'a>, part: usize) -> Option<&'a Inst> {
    let def = cx.def_of(arg)?;
    if def.op() == O::SampledImage { cx.def_of(def.arg(part)?) } else { Some(def) }
}

/// The variable that the image of an operand is loaded from.
fn loaded_from<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<&'a Inst> {
    origin(cx, source(cx, arg, 0).filter(|def| def.op() == O::Load)?.arg(0)?)
}

/// Image processing needs its textures and samplers to be declared for it.
fn marked<'a>(cx: &Cx<'a>, arg: Arg<'a>, part: usize, mark: Decoration) -> Option<()> {
    let load = source(cx, arg, part)?;
    if load.op() != O::Load {
        return cx
            .wrong_kind(arg, format!("what is loaded from a variable decorated `{mark}`"))
            .related(load, "this is no load")
            .stop();
    }
    let variable = load.arg(0)?.id()?;
    if !cx.has_decoration(variable, mark) {
        let message =
            format!("`{}` needs {} to be decorated `{mark}`", arg.inst().op(), cx.show(variable));
        let error = cx.error(code::IMAGE_KIND, arg, message).related(load, "it is loaded here");
        return error
            .defined(arg)
            .remedy(Remedy::Decorate(variable, None, mark.to_string()))
            .stop();
    }
    Some(())
}

fn block_match<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    let is_window =
        matches!(inst.op(), O::ImageBlockMatchWindowSSDQCOM | O::ImageBlockMatchWindowSADQCOM);
    for arg in [inst.arg(0)?, inst.arg(2)?] {
        marked(cx, arg, 0, Decoration::BlockMatchTextureQCOM)?;
        if is_window {
            marked(cx, arg, 1, Decoration::BlockMatchSamplerQCOM)?;
        }
    }
    Some(())
}

/// What is declared for image processing is for nothing else.
pub(super) fn ordinary_use<'a>(cx: &Cx<'a>, arg: Arg<'a>) -> Option<()> {
    use Decoration as D;
    let is_mark = |found: &Decorated<'a>| {
        matches!(
            found.decoration,
            D::WeightTextureQCOM | D::BlockMatchTextureQCOM | D::BlockMatchSamplerQCOM
        )
    };

    let variable =
        source(cx, arg, 0).filter(|def| def.op() == O::Load).and_then(|load| load.arg(0)?.id());
    let Some(mark) = variable.and_then(|variable| cx.decorations(variable).find(is_mark)) else {
        return Some(());
    };
    let message = format!(
        "{} is only for image processing, so `{}` cannot take it",
        cx.show_arg(arg),
        arg.inst().op()
    );
    cx.error(code::IMAGE_KIND, arg, message).related(mark.arg, "it is declared so here").stop()
}

//! Sampling, fetching, gathering, reading and writing texels.

use Capability as C;
use Op as O;

use super::groups::needs_derivatives;
use super::image_operands::image_operands;
use super::image_types::{IMAGE, SAMPLED_IMAGE};
use crate::rules::prelude::*;

const F32S: Pattern = F32.or_vector();
const INT32S: Pattern = INT32.or_vector();

const EITHER: Pattern = NUMBER.bits(&[32]).or_vector();

#[rustfmt::skip]
const SAMPLING: &[Op] = &[
    O::ImageSampleImplicitLod, O::ImageSampleProjImplicitLod, O::ImageSampleProjExplicitLod,
    O::ImageSparseSampleImplicitLod,
];
const EXPLICIT: &[Op] = &[O::ImageSampleExplicitLod, O::ImageSparseSampleExplicitLod];
#[rustfmt::skip]
const COMPARING: &[Op] = &[
    O::ImageSampleDrefImplicitLod, O::ImageSampleDrefExplicitLod, O::ImageSampleProjDrefImplicitLod,
    O::ImageSampleProjDrefExplicitLod, O::ImageSparseSampleDrefImplicitLod, O::ImageSparseSampleDrefExplicitLod,
    O::ImageDrefGather, O::ImageSparseDrefGather,
];
const GATHERING: &[Op] = &[O::ImageGather, O::ImageSparseGather];
const FETCHING: &[Op] = &[O::ImageFetch, O::ImageSparseFetch];
const READING: &[Op] = &[O::ImageRead, O::ImageSparseRead];

pub(super) const RULES: &[Rule] = &[
    signature(SAMPLING, ANY, &[SAMPLED_IMAGE, F32S]),
    signature(EXPLICIT, ANY, &[SAMPLED_IMAGE, EITHER]),
    signature(COMPARING, ANY, &[SAMPLED_IMAGE, F32S, F32]),
    signature(GATHERING, ANY, &[SAMPLED_IMAGE, F32S, INT32]),
    signature(FETCHING, ANY, &[IMAGE, INT32S]),
    signature(READING, ANY, &[IMAGE, EITHER]),
    advice(READING, ANY, &[IMAGE, INT32S]),
    signature(&[O::ImageWrite], SKIP, &[IMAGE, EITHER, NUMBERS]),
    advice(&[O::ImageWrite], SKIP, &[IMAGE, INT32S]),
    check(SAMPLING, access),
    check(EXPLICIT, access),
    check(COMPARING, access),
    check(GATHERING, access),
    check(FETCHING, access),
    check(READING, access),
    check(&[O::ImageWrite], access),
    signature(&[O::ImageSparseTexelsResident], BOOL, &[INT]),
    Rule::Exempt(
        &[
            O::ImageSparseSampleProjImplicitLod,
            O::ImageSparseSampleProjExplicitLod,
            O::ImageSparseSampleProjDrefImplicitLod,
            O::ImageSparseSampleProjDrefExplicitLod,
        ],
        "reserved, so any use is an error",
    ),
];

/// What an instruction does with an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Sampling at a level of detail that derivatives give.
    Implicit,
    Explicit,
    Gather,
    Fetch,
    Read,
    Write,
}

/// An instruction that accesses texels.
#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub inst: &'a Inst,
    pub action: Action,
    pub image: Image<'a>,
}

/// The coordinates of a point in one layer of an image.
pub(super) fn plane_size(image: Image<'_>) -> u32 {
    match image.dim {
        Dim::_1D | Dim::Buffer => 1,
        Dim::_3D | Dim::Cube => 3,
        _ => 2,
    }
}

/// Reports that the image in `arg` does not suit its instruction, which `needs` another operand `at` in its type.
#[cold]
pub(super) fn unsuitable<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    at: usize,
    vuid: &'static str,
    needs: &str,
) -> Option<()> {
    let ty = cx.type_at(arg)?;
    let image = ty.pointee().unwrap_or(ty).image()?.ty;
    let message =
        format!("{} is {ty}, but `{}` needs {needs}", cx.show_arg(arg), arg.inst().name());
    cx.error(code::IMAGE_KIND, arg, message)
        .vuid(vuid)
        .related(image.inst.arg(at)?, "the image's type says this")
        .stop()
}

/// The positions of the operands of `OpTypeImage`.
pub(super) const DIM: usize = 1;
pub(super) const ARRAYED: usize = 3;
pub(super) const MS: usize = 4;
pub(super) const SAMPLED: usize = 5;
pub(super) const FORMAT: usize = 6;
const QUALIFIER: usize = 7;

/// Reports the first rule that is broken, as [`unsuitable`] does.
pub(super) fn suits<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    rules: &[(bool, usize, &'static str, &str)],
) -> Option<()> {
    rules
        .iter()
        .find(|rule| rule.0)
        .map_or(Some(()), |&(_, at, vuid, needs)| unsuitable(cx, arg, at, vuid, needs))
}

/// Requires a coordinate of at least `least` components.
pub(super) fn coordinate<'a>(cx: &Cx<'a>, arg: Arg<'a>, least: u32) -> Option<()> {
    if cx.value(arg)?.lanes().is_some_and(|lanes| lanes < least) {
        return cx.wrong_type(arg, format!("at least {least} coordinates for this image")).stop();
    }
    Some(())
}

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<()> {
    use Action as A;
    let [image_arg, at] = inst.args()?;
    let name = inst.name();
    let image = cx.value(image_arg)?.image()?;
    let action = match inst.op() {
        O::ImageFetch | O::ImageSparseFetch => A::Fetch,
        O::ImageRead | O::ImageSparseRead => A::Read,
        O::ImageWrite => A::Write,
        _ if name.ends_with("Gather") => A::Gather,
        _ if name.ends_with("ImplicitLod") => A::Implicit,
        _ => A::Explicit,
    };
    let access = Access { inst, action, image };
    let is_projective = name.contains("Proj");
    image_kind(cx, access, image_arg, is_projective)?;
    texel(cx, access)?;
    if action == A::Explicit && !cx.has(C::Kernel) {
        cx.leniently(|| cx.expect(at, &F32S));
    }
    // A storage image of a cube is addressed by a face and two coordinates, with the layer folded into the face.
    let is_faces = image.dim == Dim::Cube && matches!(action, A::Read | A::Write);
    coordinate(
        cx,
        at,
        if is_faces {
            3
        } else {
            plane_size(image) + image.arrayed.min(1) + u32::from(is_projective)
        },
    )?;
    image_operands(cx, access)?;
    super::image_queries::ordinary_use(cx, image_arg)?;
    cx.leniently(|| qualifier(cx, access, image_arg));
    match action {
        A::Implicit => needs_derivatives(cx, inst),
        A::Gather if cx.is_vulkan() && GATHERING.contains(&inst.op()) => cx
            .expect_vuid(inst.arg(2)?, &INT32.constant(), standalone!("OpImageGather-04664"))
            .map(drop),
        A::Read if image.dim == Dim::SubpassData => subpass_read(cx, inst, at),
        A::Read | A::Write => storage_capabilities(cx, access, image_arg),
        _ => Some(()),
    }
}

fn image_kind<'a>(
    cx: &Cx<'a>,
    access: Access<'a>,
    arg: Arg<'a>,
    is_projective: bool,
) -> Option<()> {
    use Action as A;
    let Access { inst, action, image: Image { dim, arrayed, multisampled, sampled, .. } } = access;
    let is_sampling = matches!(action, A::Implicit | A::Explicit | A::Gather);
    let is_storage = matches!(action, A::Read | A::Write);
    let is_dref = COMPARING.contains(&inst.op());
    #[rustfmt::skip]
    let rules = [
        (is_projective && !matches!(dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Rect), DIM, "",
            "a `1D`, `2D`, `3D` or `Rect` image"),
        (is_projective && arrayed != 0, ARRAYED, "", "an image that is not arrayed"),
        (is_sampling && multisampled != 0, MS, "", "an image that is not multisampled"),
        (action == A::Gather && !matches!(dim, Dim::_2D | Dim::Cube | Dim::Rect), DIM, standalone!("OpImage-04777"),
            "a `2D`, `Cube` or `Rect` image"),
        (is_dref && cx.is_vulkan() && dim == Dim::_3D, DIM, standalone!("OpImage-04777"), "an image that is not `3D`"),
        (action == A::Fetch && dim == Dim::Cube, DIM, "", "an image that is not a `Cube`"),
        (action == A::Fetch && sampled != 1, SAMPLED, "", "an image whose Sampled operand is 1"),
        (is_storage && dim == Dim::TileImageDataEXT, DIM, "", "an image that is not a tile image"),
        (is_storage && dim == Dim::SubpassData && inst.op() != O::ImageRead, DIM, "",
            "an image that is not a subpass input"),
        (is_storage && sampled == 1, SAMPLED, "", "a storage image, whose Sampled operand is 0 or 2"),
    ];
    suits(cx, arg, &rules)
}

fn qualifier<'a>(
    cx: &Cx<'a>,
    Access { action, image, .. }: Access<'a>,
    arg: Arg<'a>,
) -> Option<()> {
    let (wrong, needs) = match action {
        Action::Write => (AccessQualifier::ReadOnly, "an image that can be written"),
        _ => (AccessQualifier::WriteOnly, "an image that can be read"),
    };
    suits(cx, arg, &[(image.access == Some(wrong), QUALIFIER, "", needs)])
}

/// The type of the texel that an instruction gives or takes, and its operand.
pub(super) fn texel_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<(Arg<'a>, Ty<'a>)> {
    const SPARSE: Pattern = structure(&[INT, ANY]);
    match inst.type_arg() {
        None => Some((inst.arg(2)?, cx.value(inst.arg(2)?)?)),
        Some(result) if inst.name().starts_with("OpImageSparse") => {
            Some((result, cx.expect(result, &SPARSE)?.member(1)?))
        }
        Some(result) => Some((result, cx.result_type(inst)?)),
    }
}

fn texel<'a>(cx: &Cx<'a>, Access { inst, action, image }: Access<'a>) -> Option<()> {
    const FOUR: Pattern = NUMBER.lanes(&[4]);
    let (arg, ty) = texel_of(cx, inst)?;
    let is_dref = COMPARING.contains(&inst.op());
    let (pattern, vuid) = match action {
        Action::Read if cx.is_vulkan() => (FOUR, standalone!("Result-04780")),
        Action::Read if cx.target.is_opencl() => (if image.depth != 0 { FLOAT } else { FOUR }, ""),
        Action::Read | Action::Write => (NUMBERS, ""),
        Action::Implicit | Action::Explicit if is_dref => (NUMBER, ""),
        _ => (FOUR, ""),
    };
    let within = if inst.name().starts_with("OpImageSparse") {
        "a struct whose second member is "
    } else {
        ""
    };
    if !cx.matches(inst, &pattern, ty) {
        return cx
            .wrong_type(arg, format!("{within}{}", cx.describe(inst, &pattern)))
            .vuid(vuid)
            .stop();
    }
    let component = image.sampled_type;
    if ty.scalar()? != component && (is_dref || !component.is_void()) {
        let error =
            cx.wrong_type(arg, format!("{within}a texel of {component}, like those of the image"));
        return error.related(image.ty.inst.arg(0)?, "the image's sampled type").stop();
    }
    Some(())
}

fn subpass_read<'a>(cx: &Cx<'a>, inst: &'a Inst, at: Arg<'a>) -> Option<()> {
    let def = cx.def_of(at)?;
    let is_zero = |part: Arg<'_>| part.id().and_then(|id| cx.int(id)) == Some(0);
    let is_origin = def.op() == O::ConstantNull
        || def.op() == O::ConstantComposite && def.args_from(0).all(is_zero);
    if !is_origin {
        return cx
            .wrong_kind(at, "the constant (0, 0) for a subpass input")
            .vuid(standalone!("SubpassData-04660"))
            .stop();
    }
    cx.only_in(&[ExecutionModel::Fragment], inst, "reading a subpass input")
}

fn storage_capabilities<'a>(
    cx: &Cx<'a>,
    Access { action, image, .. }: Access<'a>,
    arg: Arg<'a>,
) -> Option<()> {
    let (verb, without_format) = match action {
        Action::Read => ("reading", C::StorageImageReadWithoutFormat),
        _ => ("writing", C::StorageImageWriteWithoutFormat),
    };
    let is_storage = image.sampled == 2;
    let is_arrayed = image.arrayed == 1;
    let needs = [
        (is_storage && image.dim == Dim::_1D, C::Image1D, "a `1D` storage image"),
        (is_storage && image.dim == Dim::Rect, C::ImageRect, "a `Rect` storage image"),
        (is_storage && image.dim == Dim::Buffer, C::ImageBuffer, "a storage texel buffer"),
        (
            is_storage && image.dim == Dim::Cube && is_arrayed,
            C::ImageCubeArray,
            "an array of `Cube` storage images",
        ),
        (
            is_storage && image.multisampled == 1 && is_arrayed,
            C::ImageMSArray,
            "an array of multisampled storage images",
        ),
        (
            cx.is_vulkan() && image.format == ImageFormat::Unknown,
            without_format,
            "an image whose format is `Unknown`",
        ),
    ];
    needs.iter().filter(|row| row.0).try_for_each(|(_, needed, what)| {
        cx.require(&[*needed], arg, format_args!("{verb} {what}"))
    })
}

//! Sampling, fetching, gathering, reading and writing texels.

use super::derivatives::needs_derivatives;
use super::operands::image_operands;
use super::processing::ordinary_use;
use super::shapes::{
    ARRAYED, Access, Action, DIM, MS, QUALIFIER, SAMPLED, coordinate, layer_size, plane_size,
    texel_of, unsuitable,
};
use super::types::{IMAGE, SAMPLED_IMAGE};
use crate::rules::prelude::*;

const F32S: Pattern = F32.or_vector();
const INT32S: Pattern = INT32.or_vector();
const NUMBER32S: Pattern = NUMBER.bits(&[32]).or_vector();

#[rustfmt::skip]
const SAMPLING: &[Op] = &[
    Op::ImageSampleImplicitLod, Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod,
    Op::ImageSparseSampleImplicitLod,
];
const EXPLICIT: &[Op] = &[Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod];
#[rustfmt::skip]
const COMPARING: &[Op] = &[
    Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod,
    Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod, Op::ImageDrefGather,
    Op::ImageSparseDrefGather,
];
const GATHERING: &[Op] = &[Op::ImageGather, Op::ImageSparseGather];
const FETCHING: &[Op] = &[Op::ImageFetch, Op::ImageSparseFetch];
const READING: &[Op] = &[Op::ImageRead, Op::ImageSparseRead];

pub(super) const RULES: &[Rule] = &[
    signature(SAMPLING, ANY, &[SAMPLED_IMAGE, F32S]),
    signature(EXPLICIT, ANY, &[SAMPLED_IMAGE, NUMBER32S]),
    signature(COMPARING, ANY, &[SAMPLED_IMAGE, F32S, F32]),
    signature(GATHERING, ANY, &[SAMPLED_IMAGE, F32S, INT32]),
    signature(FETCHING, ANY, &[IMAGE, INT32S]),
    signature(READING, ANY, &[IMAGE, NUMBER32S]),
    advice(READING, ANY, &[IMAGE, INT32S]),
    signature(&[Op::ImageWrite], SKIP, &[IMAGE, NUMBER32S, NUMBERS]),
    advice(&[Op::ImageWrite], SKIP, &[IMAGE, INT32S]),
    check(SAMPLING, access),
    check(EXPLICIT, access),
    check(COMPARING, access),
    check(GATHERING, access),
    check(FETCHING, access),
    check(READING, access),
    check(&[Op::ImageWrite], access),
    signature(&[Op::ImageSparseTexelsResident], BOOL, &[INT]),
    Rule::Exempt(
        &[
            Op::ImageSparseSampleProjImplicitLod,
            Op::ImageSparseSampleProjExplicitLod,
            Op::ImageSparseSampleProjDrefImplicitLod,
            Op::ImageSparseSampleProjDrefExplicitLod,
        ],
        "reserved, so any use is an error",
    ),
    signature(&[Op::ImageGatherQCOM], ANY, &[SAMPLED_IMAGE, F32S, INT32, INT32]),
    check(&[Op::ImageGatherQCOM], access),
    check(&[Op::ImageGatherQCOM], gather_mode),
];

fn access<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [image_arg, coordinates] = inst.required_args()?;
    let name = inst.name();
    let image = cx.value(image_arg)?.image().or_poisoned()?;
    let action = match inst.op() {
        Op::ImageFetch | Op::ImageSparseFetch => Action::Fetch,
        Op::ImageRead | Op::ImageSparseRead => Action::Read,
        Op::ImageWrite => Action::Write,
        Op::ImageGatherQCOM => Action::Gather,
        _ if name.ends_with("Gather") => Action::Gather,
        _ if name.ends_with("ImplicitLod") => Action::Implicit,
        _ => Action::Explicit,
    };
    let access = Access { inst, action, image };
    let is_projective = name.contains("Proj");
    image_kind(cx, access, image_arg, is_projective)?;
    texel(cx, access)?;
    if action == Action::Explicit && !cx.has(Capability::Kernel) {
        cx.leniently(departures::INTEGER_SAMPLE_COORDINATES, || cx.expect(coordinates, &F32S))
            .keep_going();
    }
    // A storage image of a cube is addressed by a face and two coordinates, with the layer folded
    // into the face.
    let is_faces = image.dim == Dim::Cube && matches!(action, Action::Read | Action::Write);
    let least =
        if is_faces { 3 } else { plane_size(image) + layer_size(image) + u32::from(is_projective) };
    coordinate(cx, coordinates, least)?;
    image_operands(cx, access)?;
    ordinary_use(cx, image_arg)?;
    cx.leniently(departures::IMAGE_ACCESS_QUALIFIERS, || qualifier(cx, access, image_arg))
        .keep_going();
    match action {
        Action::Implicit => needs_derivatives(cx, inst),
        Action::Gather if cx.is_vulkan() && !COMPARING.contains(&inst.op()) => {
            let component = inst.required(2)?;
            cx.expect_vuid(component, &INT32.constant(), standalone!("OpImageGather-04664"))?;
            Ok(())
        }
        Action::Read if image.dim == Dim::SubpassData => subpass_read(cx, inst, coordinates),
        Action::Read | Action::Write => storage_capabilities(cx, access, image_arg),
        _ => Ok(()),
    }
}

fn image_kind<'a>(cx: &Cx<'a>, access: Access<'a>, arg: Arg<'a>, is_projective: bool) -> Checked {
    let Access { inst, action, image } = access;
    let Image { dim, arrayed, multisampled, sampled, .. } = image;
    let is_sampling = matches!(action, Action::Implicit | Action::Explicit | Action::Gather);
    let is_storage = matches!(action, Action::Read | Action::Write);
    let is_dref = COMPARING.contains(&inst.op());
    if is_projective && !matches!(dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Rect) {
        return unsuitable(cx, arg, DIM, "a `1D`, `2D`, `3D` or `Rect` image").emit_and_stop();
    }
    if is_projective && arrayed != 0 {
        return unsuitable(cx, arg, ARRAYED, "an image that is not arrayed").emit_and_stop();
    }
    if is_sampling && multisampled != 0 {
        return unsuitable(cx, arg, MS, "an image that is not multisampled").emit_and_stop();
    }
    if action == Action::Gather && !matches!(dim, Dim::_2D | Dim::Cube | Dim::Rect) {
        return unsuitable(cx, arg, DIM, "a `2D`, `Cube` or `Rect` image")
            .vuid(standalone!("OpImage-04777"))
            .emit_and_stop();
    }
    if is_dref && cx.is_vulkan() && dim == Dim::_3D {
        return unsuitable(cx, arg, DIM, "an image that is not `3D`")
            .vuid(standalone!("OpImage-04777"))
            .emit_and_stop();
    }
    if action == Action::Fetch && dim == Dim::Cube {
        return unsuitable(cx, arg, DIM, "an image that is not a `Cube`").emit_and_stop();
    }
    if action == Action::Fetch && sampled != 1 {
        return unsuitable(cx, arg, SAMPLED, "an image whose Sampled operand is 1").emit_and_stop();
    }
    if is_storage && dim == Dim::TileImageDataEXT {
        return unsuitable(cx, arg, DIM, "an image that is not a tile image").emit_and_stop();
    }
    if is_storage && dim == Dim::SubpassData && inst.op() != Op::ImageRead {
        return unsuitable(cx, arg, DIM, "an image that is not a subpass input").emit_and_stop();
    }
    if is_storage && sampled == 1 {
        return unsuitable(cx, arg, SAMPLED, "a storage image, whose Sampled operand is 0 or 2")
            .emit_and_stop();
    }
    Ok(())
}

fn qualifier<'a>(cx: &Cx<'a>, access: Access<'a>, arg: Arg<'a>) -> Checked {
    let writes = access.action == Action::Write;
    let needs = match access.image.access {
        Some(AccessQualifier::ReadOnly) if writes => "an image that can be written",
        Some(AccessQualifier::WriteOnly) if !writes => "an image that can be read",
        _ => return Ok(()),
    };
    unsuitable(cx, arg, QUALIFIER, needs).emit_and_stop()
}

fn texel<'a>(cx: &Cx<'a>, access: Access<'a>) -> Checked {
    const FOUR: Pattern = NUMBER.lanes(&[4]);
    let Access { inst, action, image } = access;
    let (arg, ty) = texel_of(cx, inst)?;
    let is_dref = COMPARING.contains(&inst.op());
    let is_vulkan_read = action == Action::Read && cx.is_vulkan();
    let pattern = match action {
        Action::Read if is_vulkan_read => FOUR,
        Action::Read if cx.target.is_opencl() && image.depth != 0 => FLOAT,
        Action::Read if cx.target.is_opencl() => FOUR,
        Action::Read | Action::Write => NUMBERS,
        Action::Implicit | Action::Explicit if is_dref => NUMBER,
        _ => FOUR,
    };
    let within = if inst.name().starts_with("OpImageSparse") {
        "a struct whose second member is "
    } else {
        ""
    };
    if !cx.matches(inst, &pattern, ty) {
        let needed = format!("{within}{}", cx.describe(inst, &pattern));
        let vuid = if is_vulkan_read { standalone!("Result-04780") } else { "" };
        return cx.wrong_type(arg, needed).vuid(vuid).emit_and_stop();
    }
    let component = image.sampled_type;
    if ty.scalar().or_poisoned()? != component && (is_dref || !component.is_void()) {
        let needed = format!("{within}a texel of {component}, like those of the image");
        let stated = image.ty.inst.required(0)?;
        let error = cx.wrong_type(arg, needed).related(stated, "the image's sampled type");
        return error.emit_and_stop();
    }
    Ok(())
}

fn subpass_read<'a>(cx: &Cx<'a>, inst: &'a Inst, coordinates: Arg<'a>) -> Checked {
    let def = cx.definition(coordinates)?;
    let is_origin = match def.op() {
        Op::ConstantNull => true,
        Op::ConstantComposite => def.args_from(0).all(|part| cx.int_at(part) == Some(0)),
        _ => false,
    };
    if !is_origin {
        return cx
            .wrong_kind(coordinates, "the constant (0, 0) for a subpass input")
            .vuid(standalone!("SubpassData-04660"))
            .emit_and_stop();
    }
    cx.only_in(&[ExecutionModel::Fragment], inst, "reading a subpass input")
}

fn storage_capabilities<'a>(cx: &Cx<'a>, access: Access<'a>, arg: Arg<'a>) -> Checked {
    let image = access.image;
    let reads = access.action == Action::Read;
    let verb = if reads { "reading" } else { "writing" };
    let require =
        |needed: Capability, what: &str| cx.require(&[needed], arg, format_args!("{verb} {what}"));
    if image.sampled == 2 {
        let is_arrayed = image.arrayed == 1;
        match image.dim {
            Dim::_1D => require(Capability::Image1D, "a `1D` storage image")?,
            Dim::Rect => require(Capability::ImageRect, "a `Rect` storage image")?,
            Dim::Buffer => require(Capability::ImageBuffer, "a storage texel buffer")?,
            Dim::Cube if is_arrayed => {
                require(Capability::ImageCubeArray, "an array of `Cube` storage images")?;
            }
            _ => {}
        }
        if image.multisampled == 1 && is_arrayed {
            require(Capability::ImageMSArray, "an array of multisampled storage images")?;
        }
    }
    if cx.is_vulkan() && image.format == ImageFormat::Unknown {
        let needed = if reads {
            Capability::StorageImageReadWithoutFormat
        } else {
            Capability::StorageImageWriteWithoutFormat
        };
        require(needed, "an image whose format is `Unknown`")?;
    }
    Ok(())
}

/// The mode is an id, so the grammar cannot say what its values need.
fn gather_mode<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let mode = inst.required(3)?;
    if !cx.definition(mode)?.is_constant() {
        return cx
            .wrong_kind(mode, "a constant")
            .tolerated(departures::GATHER_MODE)
            .emit_and_stop();
    }
    let value = cx.fixed_int(mode)?;
    let needed = match value {
        0 => Capability::ImageGatherLinearQCOM,
        1..=3 => Capability::ImageGatherExtendedModesQCOM,
        _ => {
            let message = format!("{} is {value}, but a gather mode is 0 to 3", cx.show_arg(mode));
            return cx.error(code::IMAGE_OPERAND, mode, message).defined(mode).emit_and_stop();
        }
    };
    cx.require(&[needed], mode, format_args!("the gather mode `{}`", GatherModes(value as u32)))
}

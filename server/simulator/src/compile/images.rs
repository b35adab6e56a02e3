//! Instructions on images.

use spvasm_grammar::{self as grammar, Op};
use spvasm_semantics::arithmetic::ScalarType;
use spvasm_semantics::{Arg, Ty};

use super::compiler::{Compiler, Provenance};
use super::row::Row;
use super::sharing::{Sharing, WIDEST_GRANULE};
use super::stages::require_quads;
use crate::program::{
    Action, HANDLE_BITS, ImageAction, ImageOperands, ImageUse, MemoryClass, Typed,
};
use crate::refusal::{Required, Result, require};

const IMPLICIT: ImageAction = ImageAction::Sample { is_projective: false, is_implicit: true };
const EXPLICIT: ImageAction = ImageAction::Sample { is_projective: false, is_implicit: false };
const PROJ_IMPLICIT: ImageAction = ImageAction::Sample { is_projective: true, is_implicit: true };
const PROJ_EXPLICIT: ImageAction = ImageAction::Sample { is_projective: true, is_implicit: false };

/// What an operand after the image is.
#[derive(Clone, Copy)]
enum Role {
    Coordinate,
    Dref,
    Component,
    Lod,
    Sample,
    Texel,
}

use Role::{Component, Coordinate, Dref, Lod, Sample, Texel};

pub const ROWS: &[Row] = &[
    Row(&[Op::SampledImage], sampled_image),
    Row(&[Op::Image], image_of),
    Row(&[Op::ImageSparseTexelsResident], texels_resident),
    Row(&[Op::ImageRead, Op::ImageFetch, Op::ImageSparseRead, Op::ImageSparseFetch], |it| {
        image(it, ImageAction::Read, &[Coordinate])
    }),
    Row(&[Op::ImageWrite], |it| image(it, ImageAction::Write, &[Coordinate, Texel])),
    Row(&[Op::ImageTexelPointer], |it| image(it, ImageAction::TexelPointer, &[Coordinate, Sample])),
    Row(&[Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod], |it| {
        image(it, IMPLICIT, &[Coordinate])
    }),
    Row(&[Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod], |it| {
        image(it, EXPLICIT, &[Coordinate])
    }),
    Row(&[Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod], |it| {
        image(it, IMPLICIT, &[Coordinate, Dref])
    }),
    Row(&[Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod], |it| {
        image(it, EXPLICIT, &[Coordinate, Dref])
    }),
    Row(&[Op::ImageSampleProjImplicitLod], |it| image(it, PROJ_IMPLICIT, &[Coordinate])),
    Row(&[Op::ImageSampleProjExplicitLod], |it| image(it, PROJ_EXPLICIT, &[Coordinate])),
    Row(&[Op::ImageSampleProjDrefImplicitLod], |it| image(it, PROJ_IMPLICIT, &[Coordinate, Dref])),
    Row(&[Op::ImageSampleProjDrefExplicitLod], |it| image(it, PROJ_EXPLICIT, &[Coordinate, Dref])),
    Row(&[Op::ImageGather, Op::ImageSparseGather], |it| {
        image(it, ImageAction::Gather, &[Coordinate, Component])
    }),
    Row(&[Op::ImageDrefGather, Op::ImageSparseDrefGather], |it| {
        image(it, ImageAction::Gather, &[Coordinate, Dref])
    }),
    Row(&[Op::ImageQueryLod], |it| image(it, ImageAction::QueryLod, &[Coordinate])),
    Row(&[Op::ImageQuerySize], |it| image(it, ImageAction::QuerySize, &[])),
    Row(&[Op::ImageQuerySizeLod], |it| image(it, ImageAction::QuerySize, &[Lod])),
    Row(&[Op::ImageQueryLevels], |it| image(it, ImageAction::QueryLevels, &[])),
    Row(&[Op::ImageQuerySamples], |it| image(it, ImageAction::QuerySamples, &[])),
    Row(&[Op::ImageQueryFormat], |it| image(it, ImageAction::QueryFormat, &[])),
    Row(&[Op::ImageQueryOrder], |it| image(it, ImageAction::QueryOrder, &[])),
];

fn handle(compiler: &mut Compiler, at: usize) -> Result<Typed> {
    Ok(Typed { value: compiler.register(at)?.into(), scalar: ScalarType::U32 })
}

fn result_handle(compiler: &mut Compiler) -> Result<Typed> {
    Ok(Typed { value: compiler.result_register()?.into(), scalar: ScalarType::U32 })
}

fn sampled_image(compiler: &mut Compiler) -> Result<()> {
    let image = handle(compiler, 0)?;
    let sampler = handle(compiler, 1)?;
    let shift = compiler.typed_literal(ScalarType::U32, HANDLE_BITS.into())?;
    let upper = compiler.computed(Op::ShiftLeftLogical, &[sampler, shift])?;
    let result = result_handle(compiler)?;
    compiler.compute(Op::BitwiseOr, result, &[image, upper])?;

    let image = compiler.provenance(compiler.id(0)?);
    let sampler = compiler.provenance(compiler.id(1)?);
    let must_be_uniform = image.must_be_uniform || sampler.must_be_uniform;
    compiler.set_provenance(Provenance { must_be_uniform, ..image })
}

fn image_of(compiler: &mut Compiler) -> Result<()> {
    let sampled = handle(compiler, 0)?;
    let mask = compiler.typed_literal(ScalarType::U32, (1 << HANDLE_BITS) - 1)?;
    let result = result_handle(compiler)?;
    compiler.compute(Op::BitwiseAnd, result, &[sampled, mask])?;
    compiler.inherit_root(0)
}

/// No image is sparse.
fn texels_resident(compiler: &mut Compiler) -> Result<()> {
    let result = compiler.result()?;
    compiler.fill(result, 1)
}

fn image(compiler: &mut Compiler, action: ImageAction, roles: &[Role]) -> Result<()> {
    let mut operands = ImageOperands::default();
    let mut texel = None;
    for (role, at) in roles.iter().zip(1..) {
        let slot = match role {
            Coordinate => &mut operands.coordinate,
            Dref => &mut operands.reference,
            Component => &mut operands.component,
            Lod => &mut operands.lod,
            Sample => &mut operands.sample,
            Texel => &mut texel,
        };
        *slot = Some(compiler.typed(at)?);
    }
    let mut sharing = Sharing { writes: action == ImageAction::Write, ..Sharing::default() };
    read_optional_operands(compiler, &mut operands, &mut sharing)?;
    let data = match texel {
        Some(texel) => texel,
        None => result(compiler)?,
    };
    require(data.value.len <= 4)?;
    if matches!(action, ImageAction::QueryLod | ImageAction::Sample { is_implicit: true, .. }) {
        require_quads(compiler)?;
    }

    let provenance = compiler.provenance(compiler.id(0)?);
    let mut handle = compiler.register(0)?;
    if action == ImageAction::TexelPointer {
        let pointer = handle;
        handle = compiler.temporary(1)?.first;
        compiler.emit(Action::LoadHandles { result: handle.into(), pointer, is_combined: false });
        compiler.inherit_root(0)?;
    } else if provenance.must_be_uniform {
        compiler.emit(Action::RequireUniform { register: handle, is_pointer: false });
    }
    let touches_texels = matches!(
        action,
        ImageAction::Read | ImageAction::Write | ImageAction::Sample { .. } | ImageAction::Gather
    );
    let classes: &[MemoryClass] = if touches_texels { &[MemoryClass::Image] } else { &[] };
    let access = compiler.share(provenance.root, classes, WIDEST_GRANULE, sharing);
    compiler.emit(Action::Image(Box::new(ImageUse { action, handle, data, operands, access })));
    Ok(())
}

/// The result, without the residency code that a sparse instruction puts before it.
fn result(compiler: &mut Compiler) -> Result<Typed> {
    let ty: Ty = compiler.result_type()?;
    if !ty.is_struct() {
        return compiler.typed_result();
    }
    let whole = compiler.result()?;
    require(whole.len > 1)?;
    compiler.fill(whole.part(0, 1), 0)?;
    let scalar = compiler.types.scalar(ty.member(1).required()?)?;
    Ok(Typed { value: whole.part(1, whole.len - 1), scalar })
}

/// The parameters of the `ImageOperands` follow the mask, in the order of its bits.
fn read_optional_operands(
    compiler: &mut Compiler,
    operands: &mut ImageOperands,
    sharing: &mut Sharing,
) -> Result<()> {
    use grammar::ImageOperands as Mask;
    let Some((arg, mask)) = compiler.inst.find::<Mask>() else { return Ok(()) };
    let mut parameters = arg.following().filter_map(Arg::id);
    for bit in (0..32).map(|bit| Mask(1 << bit)).filter(|&bit| mask.has(bit)) {
        let slot = match bit {
            Mask::Bias => &mut operands.bias,
            Mask::Lod => &mut operands.lod,
            Mask::Grad => {
                operands.gradient_x = Some(compiler.typed_of(parameters.next().required()?)?);
                &mut operands.gradient_y
            }
            Mask::ConstOffset | Mask::Offset => &mut operands.offset,
            Mask::ConstOffsets | Mask::Offsets => &mut operands.offsets,
            Mask::Sample => &mut operands.sample,
            Mask::MinLod => &mut operands.min_lod,
            Mask::MakeTexelAvailable | Mask::MakeTexelVisible => {
                sharing.coherence = compiler.scope(parameters.next().required()?);
                continue;
            }
            _ => continue,
        };
        *slot = Some(compiler.typed_of(parameters.next().required()?)?);
    }
    sharing.is_non_private = mask.has(Mask::NonPrivateTexel);
    Ok(())
}

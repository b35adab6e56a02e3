//! What an instruction needs of an image's type and of its coordinate.

use crate::rules::prelude::*;

/// What an instruction does with an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    /// Sampling at a level of detail that derivatives give.
    Implicit,
    /// Sampling at a level of detail that `Lod` or `Grad` gives.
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

/// The coordinates that choose a layer: 1 in an arrayed image, and else 0.
pub(super) fn layer_size(image: Image<'_>) -> u32 {
    image.arrayed.min(1)
}

/// Whether an image can have levels of detail.
pub(super) fn has_levels(image: Image<'_>) -> bool {
    matches!(image.dim, Dim::_1D | Dim::_2D | Dim::_3D | Dim::Cube)
}

// The positions of the arguments of `OpTypeImage`.
pub(super) const SAMPLED_TYPE: usize = 0;
pub(super) const DIM: usize = 1;
pub(super) const DEPTH: usize = 2;
pub(super) const ARRAYED: usize = 3;
pub(super) const MS: usize = 4;
pub(super) const SAMPLED: usize = 5;
pub(super) const FORMAT: usize = 6;
pub(super) const QUALIFIER: usize = 7;

/// Requires a coordinate of at least `least` components.
pub(super) fn coordinate<'a>(cx: &Cx<'a>, arg: Arg<'a>, least: u32) -> Checked {
    if cx.value(arg)?.lanes().is_some_and(|lanes| lanes < least) {
        return cx
            .wrong_type(arg, format!("at least {least} coordinates for this image"))
            .emit_and_stop();
    }
    Ok(())
}

/// The operand that stands for the texel that an instruction gives or takes, and the texel's type.
pub(super) fn texel_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked<(Arg<'a>, Ty<'a>)> {
    const SPARSE: Pattern = structure(&[INT, ANY]);
    let Some(result) = inst.type_arg() else {
        let [_image, _coordinates, written] = inst.required_args()?;
        return Ok((written, cx.value(written)?));
    };
    let ty = if inst.name().starts_with("OpImageSparse") {
        cx.expect(result, &SPARSE)?.member(1).or_poisoned()?
    } else {
        cx.type_of_result(inst)?
    };
    Ok((result, ty))
}

/// The error that the image in `arg` does not suit its instruction, which `needs` another operand
/// at `position` in the image's type.
#[cold]
pub(super) fn unsuitable<'c, 'a>(
    cx: &'c Cx<'a>,
    arg: Arg<'a>,
    position: usize,
    needs: &str,
) -> Draft<'c, 'a> {
    let ty = cx.type_at(arg);
    let found = ty.map_or("?".into(), |ty| ty.to_string());
    let image = ty.and_then(|ty| ty.pointee().unwrap_or(ty).image());
    let stated = image.and_then(|image| image.ty.inst.arg(position));
    let message =
        format!("{} is {found}, but `{}` needs {needs}", cx.show_arg(arg), arg.inst().name());
    cx.error(code::IMAGE_KIND, arg, message).maybe_related(stated, "the image's type says this")
}

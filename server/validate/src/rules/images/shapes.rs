//! What an instruction needs of an image's type and of its coordinate.

use crate::rules::prelude::*;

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

/// The positions of the operands of `OpTypeImage`.
pub(super) const DIM: usize = 1;

pub(super) const ARRAYED: usize = 3;

pub(super) const MS: usize = 4;

pub(super) const SAMPLED: usize = 5;

pub(super) const FORMAT: usize = 6;

pub(super) const QUALIFIER: usize = 7;

/// Reports that the image in `arg` does not suit its instruction, which `needs` another operand `at` in its type.
#[cold]
fn unsuitable<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    at: usize,
    vuid: &'static str,
    needs: &str,
) -> Checked {
    let ty = cx.type_at(arg).or_poisoned()?;
    let image = ty.pointee().unwrap_or(ty).image().or_poisoned()?.ty;
    let message =
        format!("{} is {ty}, but `{}` needs {needs}", cx.show_arg(arg), arg.inst().name());
    cx.error(code::IMAGE_KIND, arg, message)
        .vuid(vuid)
        .related(image.inst.required(at)?, "the image's type says this")
        .emit_and_stop()
}

/// Reports the first rule that is broken, as [`unsuitable`] does.
pub(super) fn suits<'a>(
    cx: &Cx<'a>,
    arg: Arg<'a>,
    rules: &[(bool, usize, &'static str, &str)],
) -> Checked {
    rules
        .iter()
        .find(|rule| rule.0)
        .map_or(Ok(()), |&(_, at, vuid, needs)| unsuitable(cx, arg, at, vuid, needs))
}

/// Requires a coordinate of at least `least` components.
pub(super) fn coordinate<'a>(cx: &Cx<'a>, arg: Arg<'a>, least: u32) -> Checked {
    if cx.value(arg)?.lanes().is_some_and(|lanes| lanes < least) {
        return cx
            .wrong_type(arg, format!("at least {least} coordinates for this image"))
            .emit_and_stop();
    }
    Ok(())
}

/// The type of the texel that an instruction gives or takes, and its operand.
pub(super) fn texel_of<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked<(Arg<'a>, Ty<'a>)> {
    const SPARSE: Pattern = structure(&[INT, ANY]);
    match inst.type_arg() {
        None => Ok((inst.required(2)?, cx.value(inst.required(2)?)?)),
        Some(result) if inst.name().starts_with("OpImageSparse") => {
            Ok((result, cx.expect(result, &SPARSE)?.member(1).or_poisoned()?))
        }
        Some(result) => Ok((result, cx.type_of_result(inst)?)),
    }
}

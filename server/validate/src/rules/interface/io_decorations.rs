//! The decorations of inputs and outputs that are for some stages or some built-ins only.

use spvasm_grammar::{BuiltIn as B, Decoration as D, ExecutionModel as M, StorageClass as S};

use super::builtin_table::{row, vuid};
use super::io_parts::IoPart;
use crate::rules::prelude::*;

/// The inputs and outputs that a decoration is for.
struct Allowed {
    decoration: D,
    /// Where it is, for a message.
    phrase: &'static str,
    holds: fn(M, S) -> bool,
}

fn is_captured(model: M, class: S) -> bool {
    let processes_vertices = matches!(
        model,
        M::Vertex | M::TessellationControl | M::TessellationEvaluation | M::Geometry
    );
    processes_vertices && class == S::Output
}

const ALLOWED: &[Allowed] = &[
    Allowed {
        decoration: D::Patch,
        phrase: "what passes between the tessellation stages",
        holds: |model, class| {
            matches!(
                (model, class),
                (M::TessellationControl, S::Output) | (M::TessellationEvaluation, S::Input)
            )
        },
    },
    Allowed {
        decoration: D::Stream,
        phrase: "a geometry shader's outputs",
        holds: |model, class| model == M::Geometry && class == S::Output,
    },
    Allowed {
        decoration: D::Index,
        phrase: "a fragment shader's outputs",
        holds: |model, class| model == M::Fragment && class == S::Output,
    },
    Allowed {
        decoration: D::XfbBuffer,
        phrase: "the outputs of vertex processing",
        holds: is_captured,
    },
    Allowed {
        decoration: D::XfbStride,
        phrase: "the outputs of vertex processing",
        holds: is_captured,
    },
    Allowed {
        decoration: D::PerPrimitiveEXT,
        phrase: "a mesh shader's outputs and a fragment shader's inputs",
        holds: |model, class| {
            matches!((model, class), (M::MeshEXT | M::MeshNV, S::Output) | (M::Fragment, S::Input))
        },
    },
    Allowed {
        decoration: D::PerVertexKHR,
        phrase: "a fragment shader's inputs",
        holds: |model, class| model == M::Fragment && class == S::Input,
    },
];

pub(super) fn check_decorations<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>, parts: &[IoPart<'a>]) {
    for part in parts {
        for &found in part.own.iter() {
            allowed_here(cx, entry, part, found).keep_going();
        }
        if cx.is_vulkan() {
            blend_source(cx, part).keep_going();
            known_builtin(cx, part).keep_going();
            located_builtin(cx, part).keep_going();
            per_view(cx, part).keep_going();
            relative_layer(cx, entry, part, parts).keep_going();
        }
    }
    if cx.is_vulkan() {
        two_viewports(cx, parts).keep_going();
    }
}

fn allowed_here<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    part: &IoPart<'a>,
    found: Decorated<'a>,
) -> Checked {
    let allowed = ALLOWED.iter().find(|row| row.decoration == found.decoration).or_missing()?;
    let class = part.variable.class;
    if (allowed.holds)(entry.model, class) {
        return Ok(());
    }
    let message = format!(
        "`{}` is for {}, but {} is in `{class}` in the `{}` stage",
        found.decoration,
        allowed.phrase,
        part.name(cx),
        entry.model
    );
    cx.warning(code::STAGE_DECORATION, found.arg, message)
        .section("SPIR-V, Decoration")
        .declared(part.variable.def)
        .related(part.variable.arg, "it is listed here")
        .emit_and_stop()
}

fn blend_source<'a>(cx: &Cx<'a>, part: &IoPart<'a>) -> Checked {
    let index = part.stated(D::Index).and_then(Decorated::parameter).or_missing()?;
    if index.required_word()? <= 1 {
        return Ok(());
    }
    cx.warning(code::STAGE_DECORATION, index, "blending has the sources 0 and 1")
        .section("Vulkan, Fragment Output Interface")
        .declared(part.variable.def)
        .emit_and_stop()
}

fn known_builtin<'a>(cx: &Cx<'a>, part: &IoPart<'a>) -> Checked {
    let arg = part.stated(D::BuiltIn).and_then(Decorated::parameter).or_missing()?;
    let builtin: B = arg.get().or_missing()?;
    // One that is newer than the table, or that a user's grammar adds, may well be Vulkan's.
    let is_foreign = match builtin {
        B::SecondaryPositionNV | B::SecondaryViewportMaskNV => true,
        B::WorkgroupSize => false,
        _ => builtin < B::InstanceIndex && row(builtin).is_none(),
    };
    if !is_foreign {
        return Ok(());
    }
    cx.warning(code::FOREIGN_BUILTIN, arg, format!("Vulkan has no built-in `{builtin}`"))
        .vuid(standalone!("BuiltIn-04668"))
        .declared(part.variable.def)
        .emit_and_stop()
}

fn located_builtin<'a>(cx: &Cx<'a>, part: &IoPart<'a>) -> Checked {
    if part.member.is_none() || part.builtin().is_none() {
        return Ok(());
    }
    let found = part.stated(D::Location).or(part.stated(D::Component)).or_missing()?;
    let message =
        format!("{} is a built-in, so it cannot have `{}`", part.name(cx), found.decoration);
    cx.warning(code::STAGE_DECORATION, found.arg, message)
        .vuid(standalone!("Location-04915"))
        .declared(part.variable.def)
        .emit_and_stop()
}

fn per_view<'a>(cx: &Cx<'a>, part: &IoPart<'a>) -> Checked {
    const MOST_VIEWS: u64 = 32;
    let builtin = part.builtin().or_missing()?;
    let place = part.stated(D::BuiltIn).and_then(Decorated::parameter).or_missing()?;
    let warn = |number, fault: &str| {
        cx.warning(code::PER_VIEW, place, format!("`{builtin}` {fault}"))
            .vuid(vuid(builtin, number))
            .declared(part.variable.def)
            .emit_and_stop()
    };
    let number = match builtin {
        B::ClipDistancePerViewNV => 4194,
        B::CullDistancePerViewNV => 4203,
        B::LayerPerViewNV => 4279,
        B::ViewportMaskPerViewNV => {
            let is_flat = part.ty.element().is_some_and(Ty::is_int);
            if is_flat && part.ty.count().or_unknown()? > MOST_VIEWS {
                return warn(4415, "has at most 32 elements");
            }
            return Ok(());
        }
        _ => return Ok(()),
    };
    if part.effective(D::PerViewNV).is_some() {
        return Ok(());
    }
    warn(number, "needs the decoration `PerViewNV` too")
}

/// The output that is a built-in, if the entry point uses its variable.
fn used_output<'p, 'a>(cx: &Cx<'a>, parts: &'p [IoPart<'a>], builtin: B) -> Option<&'p IoPart<'a>> {
    let part = parts.iter().find(|part| part.is_output() && part.builtin() == Some(builtin))?;
    let users = cx.mentioning([part.variable.id]);
    let is_used = users.iter().any(|user| cx.function_at(user.key()).is_some());
    if is_used { Some(part) } else { None }
}

fn relative_layer<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    part: &IoPart<'a>,
    parts: &[IoPart<'a>],
) -> Checked {
    let found = part.stated(D::ViewportRelativeNV).or_missing()?;
    let is_last_stage = matches!(entry.model, M::Vertex | M::TessellationEvaluation | M::Geometry);
    let has_viewport = || {
        used_output(cx, parts, B::ViewportIndex).is_some()
            || used_output(cx, parts, B::ViewportMaskNV).is_some()
    };
    let (fault, vuid) = if part.builtin() != Some(B::Layer) || !is_last_stage {
        (
            "is for `Layer` in a vertex, evaluation or geometry shader",
            standalone!("ViewportRelativeNV-04672"),
        )
    } else if !has_viewport() {
        (
            "needs the entry point to use `ViewportIndex` or `ViewportMaskNV`",
            standalone!("ViewportRelativeNV-04673"),
        )
    } else {
        return Ok(());
    };
    cx.warning(code::VIEWPORT, found.arg, format!("`ViewportRelativeNV` {fault}"))
        .vuid(vuid)
        .declared(part.variable.def)
        .emit_and_stop()
}

fn two_viewports<'a>(cx: &Cx<'a>, parts: &[IoPart<'a>]) -> Checked {
    let mask = used_output(cx, parts, B::ViewportMaskNV).or_missing()?;
    let index = used_output(cx, parts, B::ViewportIndex).or_missing()?;
    // A block declares members that nothing uses.
    if mask.member.is_some() || index.member.is_some() {
        return Ok(());
    }
    let message = "an entry point cannot use both `ViewportMaskNV` and `ViewportIndex`";
    cx.warning(code::VIEWPORT, mask.stated(D::BuiltIn).or_missing()?.arg, message)
        .vuid(standalone!("ViewportMaskNV-04674"))
        .related(index.stated(D::BuiltIn).or_missing()?.arg, "the other one")
        .emit_and_stop()
}

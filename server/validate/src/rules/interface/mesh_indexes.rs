//! The indexes that a mesh shader writes at, and those that it writes.

use spvasm_grammar::BuiltIn as B;
use spvasm_semantics::written;

use super::builtin_table::vuid;
use super::milestones::{Body, Event};
use super::modes::mode_value;
use crate::rules::memory::paths::Path;
use crate::rules::prelude::*;
use crate::rules::values::sources::known_scalars;

pub(super) const RULES: &[Rule] = &[Rule::When(
    has_nv_meshes,
    &[check(&[Op::EntryPoint], nv_length), check(&[Op::Store], nv_index)],
)];

/// The built-ins that hold a primitive's vertices, with the VUIDs for the index and for the value.
const INDICES: &[(B, u16, u16)] = &[
    (B::PrimitivePointIndicesEXT, 7045, 12335),
    (B::PrimitiveLineIndicesEXT, 7051, 12336),
    (B::PrimitiveTriangleIndicesEXT, 7057, 12337),
];

/// The most vertices or primitives that a mesh has, and the operand that says so.
#[derive(Clone, Copy)]
struct Limit<'a> {
    count: u64,
    stated: Arg<'a>,
    noun: &'static str,
}

impl<'a> Limit<'a> {
    fn of_mode(
        entry: EntryPoint<'a>,
        mode: ExecutionMode,
        noun: &'static str,
    ) -> Option<Limit<'a>> {
        Some(Limit { count: mode_value(entry, mode)?.into(), stated: entry.mode(mode)?, noun })
    }

    /// The greatest of some counts, if all are constants.
    fn of_counts(
        cx: &Cx<'a>,
        counts: impl Iterator<Item = Arg<'a>>,
        noun: &'static str,
    ) -> Option<Limit<'a>> {
        let limits: Option<Vec<_>> =
            counts.map(|stated| Some(Limit { count: cx.int_at(stated)?, stated, noun })).collect();
        limits?.into_iter().max_by_key(|limit| limit.count)
    }

    /// The warning, if an index or a vector of them has a constant that is not below the limit.
    fn exceeded_by<'c>(self, cx: &'c Cx<'a>, arg: Arg<'a>) -> Option<Draft<'c, 'a>> {
        let scalars = known_scalars(cx, arg);
        let index = scalars
            .iter()
            .filter_map(|scalar| scalar.unsigned())
            .find(|&index| index >= self.count)?;
        let message = format!(
            "{} names {} {index}, but the mesh has at most {}",
            cx.show_arg(arg),
            self.noun,
            self.count
        );
        Some(cx.warning(code::MESH_INDEX, arg, message).related(self.stated, "the count"))
    }
}

/// Compares the writes of a `MeshEXT` entry point with the counts that it sets.
pub(super) fn check_indexes<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    bodies: &[Body<'a>],
) -> Checked {
    let of_kind = |event| {
        let milestones = bodies.iter().flat_map(|body| body.milestones.iter().copied());
        milestones
            .filter(move |milestone| milestone.event == event)
            .map(|milestone| &milestone.inst)
    };
    let counts =
        |position| of_kind(Event::SetMeshOutputs).filter_map(move |inst| inst.arg(position));
    let vertices = Limit::of_counts(cx, counts(0), "vertex");
    let primitives = Limit::of_counts(cx, counts(1), "primitive");
    let most_vertices = vertices.or(Limit::of_mode(entry, ExecutionMode::OutputVertices, "vertex"));
    for write in of_kind(Event::WriteOutput) {
        let Some(Ok(path)) = written(cx.module, write).map(|pointer| Path::of(cx, pointer)) else {
            continue;
        };
        let builtin = path.builtin(cx);
        let indices = INDICES.iter().find(|&&(listed, ..)| Some(listed) == builtin);
        let (limit, index_vuid) = match indices {
            Some(&(builtin, number, _)) => (primitives, vuid(builtin, number)),
            None if path.decoration(cx, Decoration::PerPrimitiveEXT).is_some() => {
                (primitives, "VUID-RuntimeSpirv-MeshEXT-12333".to_owned())
            }
            None if path.steps.len() > 1 || !is_block_array(cx, &path) => (vertices, String::new()),
            // A whole block, whose members say whether it is of a primitive.
            None => (None, String::new()),
        };
        if let Some(step) = path.steps.first()
            && let Some(warning) = limit.and_then(|limit| limit.exceeded_by(cx, step.index))
        {
            warning
                .section("SPV_EXT_mesh_shader")
                .vuid(index_vuid)
                .related(write, "the write")
                .emit();
        }
        if let Some(&(builtin, _, number)) = indices
            && write.op() == Op::Store
            && let Some(warning) =
                most_vertices.and_then(|limit| limit.exceeded_by(cx, write.arg(1)?))
        {
            warning.section("SPV_EXT_mesh_shader").vuid(vuid(builtin, number)).emit();
        }
    }
    Ok(())
}

fn is_block_array<'a>(cx: &Cx<'a>, path: &Path<'a>) -> bool {
    cx.variable_type(path.root).and_then(Ty::unarrayed).is_some_and(Ty::is_block)
}

fn has_nv_meshes(cx: &Cx<'_>) -> bool {
    cx.is_vulkan() && cx.has(Capability::MeshShadingNV)
}

/// `PrimitiveIndicesNV` has an element for each vertex of each primitive.
fn nv_length<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    const SHAPES: [(ExecutionMode, u64, &str); 3] = [
        (ExecutionMode::OutputPoints, 1, "VUID-PrimitiveIndicesNV-OutputPoints-04342"),
        (ExecutionMode::OutputLinesEXT, 2, "VUID-PrimitiveIndicesNV-OutputLinesNV-04343"),
        (ExecutionMode::OutputTrianglesEXT, 3, "VUID-PrimitiveIndicesNV-OutputTrianglesNV-04344"),
    ];
    let entry = cx.entry_point(inst)?;
    if entry.model != ExecutionModel::MeshNV {
        return Ok(());
    }
    let is_indices = |&id: &Id| {
        cx.decoration(id, Decoration::BuiltIn).and_then(Decorated::get)
            == Some(B::PrimitiveIndicesNV)
    };
    let id = entry.interface().filter_map(Arg::id).find(is_indices).or_missing()?;
    let variable = cx.def(id).or_poisoned()?;
    let length = cx.variable_type(variable).or_poisoned()?.count().or_unknown()?;
    let (_, corners, vuid) =
        SHAPES.into_iter().find(|&(mode, ..)| entry.mode(mode).is_some()).or_missing()?;
    let primitives =
        Limit::of_mode(entry, ExecutionMode::OutputPrimitivesEXT, "primitive").or_missing()?;
    let needed = primitives.count * corners;
    if length == needed {
        return Ok(());
    }
    let message =
        format!("{} has {length} elements, but the primitives have {needed} indices", cx.show(id));
    cx.warning(code::MESH_INDEX, variable.result_type_arg()?, message)
        .vuid(vuid)
        .related(primitives.stated, "the count")
        .emit_and_stop()
}

fn nv_index<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    let [pointer, value] = inst.required_args()?;
    if Path::of(cx, pointer)?.builtin(cx) != Some(B::PrimitiveIndicesNV) {
        return Ok(());
    }
    let mut limits = cx
        .reaching()
        .filter_map(|entry| Limit::of_mode(entry, ExecutionMode::OutputVertices, "vertex"));
    let warning = limits.find_map(|limit| limit.exceeded_by(cx, value)).or_missing()?;
    warning.vuid(vuid(B::PrimitiveIndicesNV, 4341)).emit_and_stop()
}

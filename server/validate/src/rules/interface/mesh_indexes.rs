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

/// A built-in that holds each primitive's vertices, with the numbers of its VUIDs.
struct Indices {
    builtin: B,
    /// For the index that it is written at.
    index_vuid: u16,
    /// For the value that is written.
    value_vuid: u16,
}

const INDICES: &[Indices] = &[
    Indices { builtin: B::PrimitivePointIndicesEXT, index_vuid: 7045, value_vuid: 12335 },
    Indices { builtin: B::PrimitiveLineIndicesEXT, index_vuid: 7051, value_vuid: 12336 },
    Indices { builtin: B::PrimitiveTriangleIndicesEXT, index_vuid: 7057, value_vuid: 12337 },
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
        let mut indexes = scalars.iter().filter_map(|scalar| scalar.unsigned());
        let index = indexes.find(|&index| index >= self.count)?;
        let message = format!(
            "{} names {} {index}, but the mesh has at most {}",
            cx.show_arg(arg),
            self.noun,
            self.count
        );
        Some(cx.warning(code::MESH_INDEX, arg, message).related(self.stated, "the count"))
    }
}

/// The instructions of one kind of milestone.
fn events<'a>(bodies: &[Body<'a>], event: Event) -> impl Iterator<Item = &'a Inst> {
    let milestones = bodies.iter().flat_map(|body| body.milestones.iter().copied());
    milestones.filter(move |milestone| milestone.event == event).map(|milestone| &milestone.inst)
}

/// The greatest counts that an entry point sets, where those are constants.
#[derive(Clone, Copy)]
struct MeshSize<'a> {
    vertices: Option<Limit<'a>>,
    primitives: Option<Limit<'a>>,
}

/// Compares the writes of a `MeshEXT` entry point with the counts that it sets.
pub(super) fn check_indexes<'a>(
    cx: &Cx<'a>,
    entry: EntryPoint<'a>,
    bodies: &[Body<'a>],
) -> Checked {
    let counts =
        |position| events(bodies, Event::SetMeshOutputs).filter_map(move |inst| inst.arg(position));
    let size = MeshSize {
        vertices: Limit::of_counts(cx, counts(0), "vertex"),
        primitives: Limit::of_counts(cx, counts(1), "primitive"),
    };
    let declared_vertices = Limit::of_mode(entry, ExecutionMode::OutputVertices, "vertex");
    for write in events(bodies, Event::WriteOutput) {
        let Some(pointer) = written(cx.module, write) else { continue };
        let Ok(path) = Path::of(cx, pointer) else { continue };
        let builtin = path.builtin(cx);
        let indices = INDICES.iter().find(|indices| Some(indices.builtin) == builtin);
        written_element(cx, write, &path, indices, size).keep_going();
        if let Some(indices) = indices
            && let Some(vertices) = size.vertices.or(declared_vertices)
            && write.op() == Op::Store
        {
            written_vertices(cx, write, indices, vertices).keep_going();
        }
    }
    Ok(())
}

/// The element that is written must be that of a vertex or a primitive of the mesh.
fn written_element<'a>(
    cx: &Cx<'a>,
    write: &'a Inst,
    path: &Path<'a>,
    indices: Option<&Indices>,
    size: MeshSize<'a>,
) -> Checked {
    let index = path.steps.first().or_missing()?.index;
    let is_per_primitive =
        indices.is_some() || path.decoration(cx, Decoration::PerPrimitiveEXT).is_some();
    if !is_per_primitive && path.steps.len() == 1 && is_block_array(cx, path) {
        // A whole block, whose members say whether it is of a primitive.
        return Ok(());
    }
    let limit = if is_per_primitive { size.primitives } else { size.vertices };
    let Some(warning) = limit.or_unknown()?.exceeded_by(cx, index) else { return Ok(()) };
    let rule = match indices {
        Some(indices) => vuid(indices.builtin, indices.index_vuid),
        None if is_per_primitive => "VUID-RuntimeSpirv-MeshEXT-12333".to_owned(),
        None => String::new(),
    };
    warning.section("SPV_EXT_mesh_shader").vuid(rule).related(write, "the write").emit_and_stop()
}

/// The vertices that a primitive is given must be among those of the mesh.
fn written_vertices<'a>(
    cx: &Cx<'a>,
    store: &'a Inst,
    indices: &Indices,
    vertices: Limit<'a>,
) -> Checked {
    let Some(warning) = vertices.exceeded_by(cx, store.required(1)?) else { return Ok(()) };
    let rule = vuid(indices.builtin, indices.value_vuid);
    warning.section("SPV_EXT_mesh_shader").vuid(rule).emit_and_stop()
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

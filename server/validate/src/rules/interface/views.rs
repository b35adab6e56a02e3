//! What may not depend on `ViewIndex` in a mesh shader, since all views share one topology.

use crate::rules::memory::paths::Path;
use crate::rules::prelude::*;
use crate::rules::values::sources::find_source;

pub(super) const RULES: &[Rule] = &[Rule::When(
    has_views,
    &[check(&[Op::SetMeshOutputsEXT, Op::Load, Op::Store], shared_by_views)],
)];

fn has_views(cx: &Cx<'_>) -> bool {
    cx.is_vulkan() && cx.has(Capability::MeshShadingEXT) && cx.has(Capability::MultiView)
}

fn shared_by_views<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Checked {
    if !cx.reaching().any(|entry| entry.model == ExecutionModel::MeshEXT) {
        return Ok(());
    }
    if inst.op() == Op::SetMeshOutputsEXT {
        for count in inst.args_from(0) {
            independent(cx, count, "a mesh's counts", standalone!("MeshEXT-07108")).keep_going();
        }
        return Ok(());
    }
    let path = Path::of(cx, inst.required(0)?)?;
    let is_topology = matches!(
        path.builtin(cx),
        Some(
            BuiltIn::PrimitivePointIndicesEXT
                | BuiltIn::PrimitiveLineIndicesEXT
                | BuiltIn::PrimitiveTriangleIndicesEXT
        )
    );
    let vuid = match path.root.variable_class().or_missing()? {
        StorageClass::Output if is_topology => standalone!("MeshEXT-07109"),
        StorageClass::Workgroup | StorageClass::Private => standalone!("MeshEXT-07111"),
        _ => return Ok(()),
    };
    for step in &path.steps {
        independent(cx, step.index, "an index into this variable", vuid).keep_going();
    }
    if is_topology && inst.op() == Op::Store {
        independent(cx, inst.required(1)?, "a primitive's vertices", standalone!("MeshEXT-07110"))?;
    }
    Ok(())
}

/// The value that a load gives, if it reads a local variable that is stored to only once.
fn only_stored<'a>(cx: &Cx<'a>, load: &'a Inst) -> Option<Arg<'a>> {
    let variable = cx.def_of(load.arg(0)?)?;
    if load.op() != Op::Load || !variable.is_local_variable() {
        return None;
    }
    let users = cx.mentioning(variable.result());
    let mut stores = users.into_iter().filter(|user| user.op() == Op::Store);
    let first = stores.next()?;
    if stores.next().is_some() { None } else { first.arg(1) }
}

fn loads_view_index<'a>(cx: &Cx<'a>, inst: &'a Inst) -> bool {
    if inst.op() != Op::Load {
        return false;
    }
    let Some(pointer) = inst.arg(0) else { return false };
    let Ok(path) = Path::of(cx, pointer) else { return false };
    path.builtin(cx) == Some(BuiltIn::ViewIndex)
}

fn independent<'a>(cx: &Cx<'a>, value: Arg<'a>, what: &str, vuid: &'static str) -> Checked {
    let load = find_source(cx, value, |def| only_stored(cx, def), |def| loads_view_index(cx, def))?;
    let Some(load) = load else { return Ok(()) };
    let message = format!(
        "{} depends on `ViewIndex`, which {what} cannot in a mesh shader",
        cx.show_arg(value)
    );
    cx.warning(code::VIEW_DEPENDENCE, value, message)
        .vuid(vuid)
        .related(load, "it is loaded here")
        .emit_and_stop()
}

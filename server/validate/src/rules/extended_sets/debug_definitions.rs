//! A `DebugFunction` and an `OpFunction` belong together one to one.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Chunk, Db};

use crate::rules::prelude::*;

pub(super) const RULES: &[Rule] = &[Rule::Module(definitions)];

/// An edit that adds or removes no `DebugFunctionDefinition` leaves this as it was.
#[salsa::tracked(returns(deref))]
fn definitions_in(db: &dyn Db, chunk: Chunk) -> Vec<Inst> {
    let is_definition =
        |inst: &&Inst| inst.is_extended() && inst.name() == "DebugFunctionDefinition";
    chunk.code(db).iter().filter(is_definition).cloned().collect()
}

fn definitions(cx: &Cx<'_>) -> Checked {
    let mut imported =
        cx.all(Op::ExtInstImport).iter().filter_map(|import| import.arg(0)?.string());
    if !imported.any(|name| name.starts_with("NonSemantic.Shader.DebugInfo.")) {
        return Ok(());
    }
    let mut first_naming = FxHashMap::default();
    for inst in cx.chunks().iter().flat_map(|&chunk| definitions_in(cx.db(), chunk)) {
        for arg in inst.args_from(0).take(2) {
            let first = *first_naming.entry(arg.id()).or_insert(inst);
            if first != inst {
                let message =
                    format!("{} already has a `DebugFunctionDefinition`", cx.show_arg(arg));
                cx.warning(code::DEBUG_DEFINITION, arg, message)
                    .section("NonSemantic.Shader.DebugInfo, DebugFunctionDefinition")
                    .related(first, "here")
                    .emit();
                break;
            }
        }
    }
    Ok(())
}

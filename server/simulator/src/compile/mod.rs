//! Turns a valid module into a [`Program`].
//!
//! [`Compiler`] holds what is being built. Each family of instructions is a table of rows in a
//! file of its own, and `table.rs` joins them.

mod arithmetic;
mod atomics;
mod blocks;
mod chains;
mod compiler;
mod composites;
mod constants;
#[cfg(test)]
mod coverage;
mod entry;
mod functions;
mod groups;
mod images;
mod imports;
mod kernels;
mod mangling;
mod matrices;
mod memory;
mod operands;
mod pointers;
mod row;
mod sharing;
mod stages;
mod table;
mod types;
mod unsupported;
mod variables;

use rustc_hash::FxHashSet;
use spvasm_grammar::{ExecutionModel, Op};
use spvasm_job::{Dispatch, Job, Stage};
use spvasm_semantics::{EntryPoint, Id, Inst, Module};

use self::compiler::Compiler;
use crate::program::{Action, Program};
use crate::refusal::{Refusal, Result};

/// Compiles the entry points that a job dispatches.
pub fn compile(module: Module<'_>, job: &Job, subgroup_size: usize) -> Result<Program> {
    let mut launched: Vec<(EntryPoint, &Dispatch)> = Vec::new();
    for dispatch in &job.dispatches {
        if launched.iter().all(|(entry, _)| entry.name != dispatch.entry) {
            launched.push((entry_point(module, dispatch)?, dispatch));
        }
    }
    let mut compiler = Compiler::new(module, job, subgroup_size)?;
    for &(entry, _) in &launched {
        functions::declare(&mut compiler, entry)?;
    }

    let mut roots: Vec<Id> = Vec::new();
    for &(entry, _) in &launched {
        roots.extend(entry::implicitly_used(entry));
    }
    for declared in &compiler.declared {
        for inst in declared.function.code(module.db()) {
            if !module.is_non_semantic(inst) || stages::is_debug_printf(module, inst) {
                roots.extend(inst.uses().map(|(_, id)| id));
            }
        }
    }
    compiler.entry = launched.first().map(|&(entry, _)| entry);
    for inst in globals_needed_by(module, roots) {
        table::lower(&mut compiler, inst)?;
    }
    compiler.emit(Action::Return(None));

    functions::define_all(&mut compiler)?;
    for &(entry, dispatch) in &launched {
        entry::define(&mut compiler, entry, dispatch).map_err(|refusal| refusal.at(entry.inst))?;
    }
    sharing::plan_race_checks(&mut compiler);
    Ok(compiler.program)
}

fn entry_point<'a>(module: Module<'a>, dispatch: &Dispatch) -> Result<EntryPoint<'a>> {
    let model = match dispatch.stage {
        Stage::Compute => ExecutionModel::GLCompute,
        Stage::Kernel(_) => ExecutionModel::Kernel,
        Stage::Fragment(_) => ExecutionModel::Fragment,
        Stage::Vertex(_) => ExecutionModel::Vertex,
    };
    let name = &dispatch.entry;
    let found = module.entry_points().find(|entry| entry.name == name && entry.model == model);
    found.ok_or_else(|| Refusal::new(format!("finds no {model} entry point named `{name}`")))
}

/// The constants and variables outside functions that some ids need, in the module's order.
fn globals_needed_by<'a>(module: Module<'a>, mut pending: Vec<Id>) -> Vec<&'a Inst> {
    let mut seen = FxHashSet::default();
    let mut globals = Vec::new();
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let Some(def) = module.def(id) else { continue };
        let is_value = def.type_id().is_some() && def.op() != Op::Function;
        if is_value && module.function_at(def.key()).is_none() {
            globals.push(def);
            pending.extend(def.uses().map(|(_, used)| used));
        }
    }
    globals.sort_by_key(|inst| inst.key());
    globals
}

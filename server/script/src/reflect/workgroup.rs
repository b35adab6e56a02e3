//! The size and the memory of an entry point's workgroup.

use spvasm_grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spvasm_semantics::{Arg, Decorated, EntryPoint, Id, Module, Specialized};

use super::layouts::Layouts;

/// The execution mode that gives the size.
pub fn size_mode(entry: EntryPoint) -> Option<Arg> {
    entry.mode(ExecutionMode::LocalSize).or(entry.mode(ExecutionMode::LocalSizeId))
}

/// The `WorkgroupSize` built-in outranks the execution modes. A side that cannot be worked out
/// counts as 1.
pub fn size(entry: EntryPoint, constants: &mut Specialized) -> [u32; 3] {
    let built_in = match entry.model {
        ExecutionModel::Fragment | ExecutionModel::Vertex => return [1; 3],
        // A kernel's `WorkgroupSize` is an input.
        ExecutionModel::Kernel => None,
        _ => size_built_in(entry.module),
    };
    let mut side = |axis: u32| {
        if let Some(id) = built_in {
            return constants.component(id, [axis]);
        }
        let operand = size_mode(entry)?.following().nth(axis as usize)?;
        match operand.id() {
            Some(id) => constants.value(id),
            None => operand.word().map(u64::from),
        }
    };
    [0, 1, 2].map(|axis| side(axis).map_or(1, |side| side.try_into().unwrap_or(u32::MAX)))
}

fn size_built_in(module: Module) -> Option<Id> {
    let mut decorations = module.decorating(Decoration::BuiltIn).iter();
    let found = decorations
        .find(|inst| Decorated::of(inst).and_then(Decorated::get) == Some(BuiltIn::WorkgroupSize));
    found?.arg(0)?.id()
}

/// The least bytes that some variables take. `Block`s share their memory, and the others add up.
pub fn memory<'a>(module: Module<'a>, used: &[Id], layouts: &mut Layouts<'a>) -> u64 {
    let mut total: u64 = 0;
    for variable in used.iter().filter_map(|&id| module.def(id)) {
        if variable.variable_class() != Some(StorageClass::Workgroup) {
            continue;
        }
        let Some(ty) = module.variable_type(variable) else { continue };
        let size = layouts.of(ty).map_or(0, |layout| layout.size as u64);
        if module.has_decoration(ty.id(), Decoration::Block) {
            total = total.max(size);
        } else {
            total = total.saturating_add(size);
        }
    }
    total
}

//! The code that a run can reach, and where it stands in the file.

use rustc_hash::FxHashMap;
use spvasm_script::Span;
use spvasm_semantics::{EntryPoint, Function, Key, Module};

/// The entry points with these indexes.
pub fn running<'a>(module: Module<'a>, entries: &[usize]) -> Vec<EntryPoint<'a>> {
    let all = module.entry_points().enumerate();
    all.filter(|(index, _)| entries.contains(index)).map(|(_, entry)| entry).collect()
}

/// The functions that some entry points reach, in the module's order.
pub fn reached(module: Module, entries: &[usize]) -> Vec<Function> {
    let roots = running(module, entries).into_iter().map(|entry| entry.function);
    let reached = module.call_graph().reached(roots);
    let is_reached = |function: &Function| {
        function.header(module.db()).result().is_some_and(|id| reached.contains(&id))
    };
    module.functions().iter().copied().filter(is_reached).collect()
}

/// The span of each instruction.
pub fn spans(module: Module) -> FxHashMap<Key, Span> {
    let mut spans = FxHashMap::default();
    for piece in module.db().pieces(module.range()) {
        piece.each_instruction(|inst, tokens| {
            if let Some((first, last)) = tokens.first().zip(tokens.last()) {
                spans.insert(inst.key(), first.range().cover(last.range()).into());
            }
        });
    }
    spans
}

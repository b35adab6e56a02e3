//! Ids that nothing uses, for the editor to fade.

use spvasm_grammar::{BuiltIn, Decoration, Op};
use spvasm_semantics::{Inst, Module, Snapshot, TextRange, TextSize};
use spvasm_validate::code;

use crate::support::walk;

/// How many chunks around the last edit are searched, and how many ids are given. This runs at each keystroke.
const REACH: usize = 24;
const LIMIT: usize = 200;
/// In a file that is longer than the reach, the search is partial anyway, and speed matters more.
const LIMIT_IF_LARGE: usize = 24;

/// Whether an id without uses still has a purpose, or cannot be left out.
fn is_needed(module: Module<'_>, def: &Inst) -> bool {
    let is_seen_outside =
        def.result().into_iter().flat_map(|id| module.decorations(id)).any(|found| {
            found.decoration == Decoration::LinkageAttributes
                || found.get() == Some(BuiltIn::WorkgroupSize)
        });
    let is_entry_block = || {
        module
            .function_at(def.key())
            .is_some_and(|it| it.cfg(module.db()).block_at(def.key()) == Some(0))
    };
    is_seen_outside
        || def.op() == Op::Label && is_entry_block()
        || def.op() != Op::Function && module.result_type(def).is_some_and(|ty| ty.is_void())
        || def.op() == Op::Function
            && def
                .result()
                .is_some_and(|id| module.notes(id).iter().any(|it| it.op() == Op::EntryPoint))
}

/// The definitions of unused ids, in order. In a large file, those near `focus`.
pub fn unused(snapshot: &Snapshot, focus: TextSize) -> Vec<TextRange> {
    let piece = snapshot.piece_at(focus);
    let near = walk::key_near(snapshot, focus);
    let is_large = snapshot.modules().map(|module| module.chunks().len()).sum::<usize>() > REACH;
    let modules =
        snapshot.modules().filter(|module| !is_large || module.id() == piece.module().id());
    let found = modules.flat_map(|module| {
        walk::outwards(module, near)
            .take(if is_large { REACH / 4 } else { REACH })
            .flatten()
            .filter(move |&def| {
                let id = def.result().filter(|&id| module.use_count(id) == 0);
                id.is_some_and(|id| module.def(id).is_some()) && !is_needed(module, def)
            })
    });
    let found = found.take(if is_large { LIMIT_IF_LARGE } else { LIMIT });
    let is_allowed = crate::diagnostics::allowances::allowances(snapshot);
    let mut ranges: Vec<_> = found.map(|def| snapshot.range(def.name_place())).collect();
    ranges.retain(|&range| !is_allowed(code::UNUSED_ID, range));
    ranges.sort_unstable_by_key(|range| range.start());
    ranges
}

#[test]
fn names_are_no_use_and_effects_are_not_faded() {
    let fixture = crate::testing::Fixture::new(
        r#"OpEntryPoint GLCompute %main "main" OpName %named "n"
        OpDecorate %size BuiltIn WorkgroupSize OpDecorate %lib LinkageAttributes "lib" Export
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0
        %named = OpConstant %uint 1 %size = OpConstantNull %uint %half_typed = OpConstant
        %main = OpFunction %void None %fn %entry = OpLabel %call = OpFunctionCall %void %called OpReturn
        %dead = OpLabel %value = OpUndef %uint OpReturn OpFunctionEnd
        %called = OpFunction %void None %fn OpFunctionEnd %lib = OpFunction %void None %fn OpFunctionEnd
        %idle = OpFunction %void None %fn OpFunctionEnd"#,
    );
    let names: Vec<_> =
        unused(&fixture, 0.into()).into_iter().map(|range| fixture.slice(range)).collect();
    assert_eq!(names, ["%named", "%dead", "%value", "%idle"]);
}

#[test]
fn a_comment_allows_them_on_its_line_or_in_its_module() {
    let count = |text| unused(&crate::testing::Fixture::new(text), 0.into()).len();
    assert_eq!(count("%a = OpTypeVoid ;! allow unused-id\n%b = OpTypeBool"), 1);
    assert_eq!(count(";! allow unused-id\n%a = OpTypeVoid\n%b = OpTypeBool"), 0);
}

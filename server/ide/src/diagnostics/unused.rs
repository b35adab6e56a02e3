//! Ids that nothing uses, for the editor to fade. This runs at each keystroke, so it is bounded.

use spvasm_grammar::{BuiltIn, Decoration, Op};
use spvasm_semantics::{Id, Inst, Level, Module, Snapshot, TextRange, TextSize};
use spvasm_validate::code;

use super::allowances::Allowances;
use super::levels::level_at;
use crate::support::walk;

/// How much is searched, and how much is given.
struct Bounds {
    /// The instructions around the last edit.
    instructions: usize,
    ids: usize,
}

/// A file of at most so many instructions is small.
const FEW_INSTRUCTIONS: usize = 6_000;

const SMALL_FILE: Bounds = Bounds { instructions: usize::MAX, ids: 200 };

/// In a large file the search is partial anyway, and speed matters more.
const LARGE_FILE: Bounds = Bounds { instructions: 1_536, ids: 24 };

/// Whether the host or a linker can use an id.
fn is_seen_outside(module: Module<'_>, id: Id) -> bool {
    module.decorations(id).any(|found| {
        found.decoration == Decoration::LinkageAttributes
            || found.get() == Some(BuiltIn::WorkgroupSize)
    })
}

fn is_first_block(module: Module<'_>, label: &Inst) -> bool {
    let Some(function) = module.function_at(label.key()) else { return false };
    function.labels(module.db()).block_at(label.key()) == Some(0)
}

/// Whether an instruction defines an id that has no use and no other purpose.
fn is_unused(module: Module<'_>, def: &Inst) -> bool {
    let Some(id) = def.result() else { return false };
    if module.use_count(id) > 0 || module.def(id).is_none() || is_seen_outside(module, id) {
        return false;
    }
    match def.op() {
        Op::Label => !is_first_block(module, def),
        Op::Function => !module.notes(id).iter().any(|note| note.op() == Op::EntryPoint),
        // What gives no value is there for its effect.
        _ => !module.result_type(def).is_some_and(|ty| ty.is_void()),
    }
}

/// The definitions of unused ids, in order. In a large file, those near `focus`.
pub fn unused(snapshot: &Snapshot, focus: TextSize) -> Vec<TextRange> {
    let instructions: usize = snapshot.modules().map(Module::instruction_count).sum();
    let is_large = instructions > FEW_INSTRUCTIONS;
    let bounds = if is_large { LARGE_FILE } else { SMALL_FILE };
    let focused = snapshot.piece_at(focus).module();
    let near = walk::key_near(snapshot, focus);

    let mut definitions = Vec::new();
    for module in snapshot.modules() {
        if is_large && module.id() != focused.id() {
            continue;
        }
        let nearby = walk::outwards(module, near).flatten().take(bounds.instructions);
        let room = bounds.ids - definitions.len();
        definitions.extend(nearby.filter(|def| is_unused(module, def)).take(room));
    }

    let allowances = Allowances::new(snapshot);
    let mut ranges: Vec<_> =
        definitions.iter().map(|def| snapshot.range(def.name_place())).collect();
    ranges.retain(|&range| !allowances.allows(code::UNUSED_ID, range));
    ranges.retain(|&range| level_at(snapshot, code::UNUSED_ID, range) != Level::Allow);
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
        %main = OpFunction %void None %fn %entry = OpLabel
        %call = OpFunctionCall %void %called OpReturn
        %dead = OpLabel %value = OpUndef %uint OpReturn OpFunctionEnd
        %called = OpFunction %void None %fn OpFunctionEnd
        %lib = OpFunction %void None %fn OpFunctionEnd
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

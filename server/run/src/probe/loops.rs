//! Keeps a driver from ending a loop in silence. Drivers do that in two ways.
//!
//! - A compiler deletes a loop that has no side effect, even if it is endless. So such a loop gets
//!   a store that is never made, under a condition that the compiler cannot know.
//! - Older versions of lavapipe allow a shader 65,535 turns in all, and after that leave each loop
//!   at its first back edge. So each invocation ends with a loop of four turns, and reports if that
//!   made fewer.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{Function, Inst, Module, written};

use super::code::Code;
use super::counted::{CountedLoops, is_in_loop};
use super::recorder::Buffer;

/// The words of the buffer, whose values the compiler cannot know.
const WAS_CUT: usize = 0;
const TURNS: usize = 1;
const EXPECTED_TURNS: usize = 2;
const ZERO: usize = 3;

/// The bytes of the buffer before a run.
pub fn contents() -> Vec<u8> {
    let mut words = [0u32; 8];
    // Two would not do, since a compiler may move the first addition out of the loop.
    words[TURNS] = 4;
    words[EXPECTED_TURNS] = 4;
    words.map(u32::to_le_bytes).concat()
}

/// Whether the buffer says after a run that a loop was cut short.
pub fn was_cut(contents: &[u8]) -> bool {
    contents[4 * WAS_CUT] != 0
}

/// Whether any of these functions has a loop.
pub fn exist(module: Module, functions: &[Function]) -> bool {
    let mut blocks = functions.iter().flat_map(|function| &function.cfg(module.db()).blocks);
    blocks.any(|block| block.is_loop())
}

pub struct LoopChecks {
    pub buffer: Buffer,
    /// A `Private` Boolean that is false.
    pub never: String,
}

impl LoopChecks {
    pub fn new(code: &mut Code, buffer: Buffer) -> LoopChecks {
        let bool = code.bool();
        LoopChecks { buffer, never: code.variable("Private", &bool) }
    }

    /// Gives a side effect to each loop that has none and may be endless.
    pub fn keep_loops(&self, code: &mut Code, functions: &[Function]) {
        let module = code.writer.module;
        let merges: Vec<_> = functions.iter().flat_map(|&it| deletable_loops(module, it)).collect();
        if merges.is_empty() {
            return;
        }
        let side_effect = code.id();
        for merge in merges {
            code.call(&side_effect, &[]);
            code.put_before(merge);
        }
        code.define(&side_effect, &[], |code, _| {
            let bool = code.bool();
            let never = code.value(format_args!("OpLoad {bool} {}", self.never));
            code.when(&never, |code| self.report_cut(code));
        });
    }

    /// Writes what an invocation does first.
    pub fn prologue(&self, code: &mut Code) {
        let bool = code.bool();
        let zero = code.constant(0);
        let also_zero = self.load(code, ZERO);
        let never = code.value(format_args!("OpINotEqual {bool} {also_zero} {zero}"));
        code.line(format_args!("OpStore {} {never}", self.never));
    }

    /// Writes what an invocation does last.
    pub fn epilogue(&self, code: &mut Code) {
        let bool = code.bool();
        let uint = code.uint();
        let zero = code.constant(0);
        let one = code.constant(1);
        let turns = self.load(code, TURNS);
        let expected = self.load(code, EXPECTED_TURNS);
        let [before, header, merge, made] = std::array::from_fn(|_| code.id());
        code.line(format_args!("OpBranch {before}"));
        code.line(format_args!("{before} = OpLabel"));
        code.line(format_args!("OpBranch {header}"));
        code.line(format_args!("{header} = OpLabel"));
        let so_far = code.value(format_args!("OpPhi {uint} {zero} {before} {made} {header}"));
        code.line(format_args!("{made} = OpIAdd {uint} {so_far} {one}"));
        let goes_on = code.value(format_args!("OpULessThan {bool} {made} {turns}"));
        code.line(format_args!("OpLoopMerge {merge} {header} DontUnroll"));
        code.line(format_args!("OpBranchConditional {goes_on} {header} {merge}"));
        code.line(format_args!("{merge} = OpLabel"));
        let was_cut = code.value(format_args!("OpINotEqual {bool} {made} {expected}"));
        code.when(&was_cut, |code| self.report_cut(code));
    }

    fn load(&self, code: &mut Code, word: usize) -> String {
        let uint = code.uint();
        let pointer = self.buffer.header_word(code, word);
        code.value(format_args!("OpLoad {uint} {pointer}"))
    }

    fn report_cut(&self, code: &mut Code) {
        let one = code.constant(1);
        let pointer = self.buffer.header_word(code, WAS_CUT);
        code.line(format_args!("OpStore {pointer} {one} Volatile"));
    }
}

/// The `OpLoopMerge` of each loop that has no side effect and is not counted.
fn deletable_loops<'a>(module: Module<'a>, function: Function) -> Vec<&'a Inst> {
    let cfg = function.cfg(module.db());
    let counted = CountedLoops::of(module, function);
    let effects = function.code(module.db()).filter(|inst| has_side_effect(module, inst));
    let mut with_effects: Vec<u32> = effects.filter_map(|inst| cfg.block_at(inst.key())).collect();
    with_effects.dedup();
    let mut merges = Vec::new();
    for (header, block) in (0..).zip(&cfg.blocks) {
        if block.is_loop()
            && !counted.contains(header)
            && !with_effects.iter().any(|&other| is_in_loop(cfg, header, other))
        {
            merges.extend(&block.merge);
        }
    }
    merges
}

/// Whether an instruction writes to memory that outlasts the dispatch. A compiler may drop the
/// stores to any other.
fn has_side_effect(module: Module, inst: &Inst) -> bool {
    use StorageClass as Class;
    if inst.op() == Op::ImageWrite {
        return true;
    }
    let class = written(module, inst).and_then(|pointer| module.type_at(pointer)?.storage());
    matches!(
        class,
        Some(Class::StorageBuffer | Class::Uniform | Class::PhysicalStorageBuffer | Class::Image)
    )
}

#[cfg(test)]
mod tests {
    use spvasm_semantics::{Document, Settings};

    use super::*;

    /// Whether `for (i = 0; i TEST bound; i STEP) BODY` needs a side effect.
    fn is_deletable(test: &str, step: &str, body: &str) -> bool {
        let text = format!(
            "%void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %fn = OpTypeFunction %void
            %local = OpTypePointer Function %uint %stored = OpTypePointer StorageBuffer %uint
            %0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %2 = OpConstant %uint 2
            %n = OpSpecConstant %uint 9 %out = OpVariable %stored StorageBuffer
            %main = OpFunction %void None %fn
            %start = OpLabel %i = OpVariable %local Function %0 OpBranch %header
            %header = OpLabel OpLoopMerge %merge %next None OpBranch %check
            %check = OpLabel %now = OpLoad %uint %i %more = {test}
            OpBranchConditional %more %body %merge
            %body = OpLabel {body} OpBranch %next
            %next = OpLabel %old = OpLoad %uint %i %new = {step} OpStore %i %new OpBranch %header
            %merge = OpLabel OpReturn OpFunctionEnd"
        );
        let document = Document::new(&text, Settings::default());
        let module = document.modules().next().unwrap();
        !deletable_loops(module, module.functions()[0]).is_empty()
    }

    #[test]
    fn only_a_loop_that_may_be_endless_and_has_no_effect_is_changed() {
        for (test, step, body, expected) in [
            ("OpULessThan %bool %now %n", "OpIAdd %uint %old %1", "", false),
            ("OpULessThanEqual %bool %now %2", "OpIAdd %uint %old %2", "", false),
            ("OpUGreaterThan %bool %now %n", "OpISub %uint %old %1", "", false),
            ("OpULessThan %bool %now %n", "OpIAdd %uint %old %0", "OpStore %out %now", false),
            ("OpULessThan %bool %now %n", "OpIAdd %uint %old %0", "", true),
            ("OpULessThan %bool %now %n", "OpIAdd %uint %old %2", "", true),
            ("OpULessThan %bool %now %n", "OpIAdd %uint %old %1", "OpStore %i %0", true),
            ("OpUGreaterThanEqual %bool %now %0", "OpISub %uint %old %1", "", true),
        ] {
            assert_eq!(is_deletable(test, step, body), expected, "{test}; {step}; {body}");
        }
    }
}

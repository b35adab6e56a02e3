//! Gives instructions their lines in the source, and finds where each line begins.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;
use spvasm_semantics::debug_info::DebugInfo;
use spvasm_semantics::{Cfg, Inst, Key, Module};

use super::instruction::{Instruction, Level, Line};

/// The most blocks that are searched for the lines before a block.
const MOST_BLOCKS: usize = 32;

pub fn add_levels<'a>(module: Module<'a>, info: &DebugInfo<'a>, code: &mut [Instruction<'a>]) {
    for instruction in code.iter_mut() {
        instruction.levels = levels(info, &instruction.inst);
    }
    drop_joining_branches(code);

    // The last instruction with a line in each block, by the key of the block's label.
    let mut block_ends: FxHashMap<Key, usize> = FxHashMap::default();
    let mut block_starts: Vec<(usize, Key)> = Vec::new();
    let mut label = Key::default();
    for index in 0..code.len() {
        if code[index].inst.op() == Op::Label {
            label = code[index].inst.key();
        }
        if code[index].levels.is_empty() {
            continue;
        }
        match block_ends.insert(label, index) {
            Some(previous) => mark_beginnings(code, index, &[previous]),
            None => block_starts.push((index, label)),
        }
    }
    for (index, label) in block_starts {
        let cfg = module.function_at(label).map(|function| function.cfg(module.db()));
        if let Some(previous) = cfg.and_then(|cfg| ends_before(cfg, label, &block_ends)) {
            mark_beginnings(code, index, &previous);
        }
    }
}

fn levels<'a>(info: &DebugInfo<'a>, inst: &Inst) -> Vec<Level<'a>> {
    // These have whatever line was stated last.
    let is_preamble = matches!(inst.op(), Op::Label | Op::FunctionParameter | Op::Phi);
    if is_preamble || inst.is_variable() || info.position(inst.key()).is_none() {
        return Vec::new();
    }
    let mut levels = Vec::new();
    for frame in info.frames(inst.key()).into_iter().rev() {
        let is_outermost = levels.is_empty();
        levels.push(Level {
            function: frame.function,
            call: if is_outermost { None } else { frame.scope.and_then(|scope| scope.inlined_at) },
            line: frame.position.map(|at| Line { file: at.file, number: at.line }),
            begins_line: true,
            begins_call: true,
        });
    }
    levels
}

/// The branch to a merge block often has the line of its `if` again. A branch is a stop only if it
/// is all that its line does, as `break` is.
fn drop_joining_branches<'a>(code: &mut [Instruction<'a>]) {
    let line_of = |instruction: &Instruction<'a>| instruction.levels.last()?.line;
    let others = code.iter().filter(|instruction| instruction.inst.op() != Op::Branch);
    let mut lines_with_work: FxHashSet<Line> = FxHashSet::default();
    for instruction in others {
        lines_with_work.extend(instruction.levels.iter().filter_map(|level| level.line));
    }
    for instruction in code {
        let is_shared = line_of(instruction).is_some_and(|line| lines_with_work.contains(&line));
        if instruction.inst.op() == Op::Branch && is_shared {
            instruction.levels.clear();
        }
    }
}

/// The last instruction with a line on each way into a block, unless one way has none.
fn ends_before(cfg: &Cfg, label: Key, block_ends: &FxHashMap<Key, usize>) -> Option<Vec<usize>> {
    let mut ends = Vec::new();
    let mut blocks = vec![cfg.block_at(label)?];
    let mut searched = 0;
    while let Some(&block) = blocks.get(searched) {
        searched += 1;
        if block == 0 || searched > MOST_BLOCKS {
            return None;
        }
        for &before in cfg.predecessors.from(block) {
            match block_ends.get(&cfg.blocks[before as usize].label.key()) {
                Some(&end) => ends.push(end),
                None if blocks.contains(&before) => {}
                None => blocks.push(before),
            }
        }
    }
    Some(ends)
}

fn mark_beginnings(code: &mut [Instruction], index: usize, previous: &[usize]) {
    for depth in 0..code[index].levels.len() {
        let own = code[index].levels[depth];
        let mut begins_call = false;
        let mut begins_line = false;
        for &previous in previous {
            let same_call = code[previous].levels.get(depth).filter(|it| it.call == own.call);
            begins_call |= same_call.is_none();
            begins_line |= same_call.is_none_or(|before| before.line != own.line);
        }
        code[index].levels[depth] = Level { begins_call, begins_line, ..own };
    }
}

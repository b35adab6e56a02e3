//! The regions of a module: sections, functions, structured constructs and blocks.
//!
//! They fold, and selections grow by them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{
    Chunk, Db, Id, Inst, Module, Section, Snapshot, TextRange, TextSize, is_terminator,
};

use crate::support::walk;

/// What a region is. A file with too many keeps the earlier kinds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Module,
    Section,
    Function,
    /// From a merge instruction to the end of the last block before its merge block.
    Construct,
    /// From a label to its terminator, or to just before its merge instruction.
    Block,
}

struct Region<'a> {
    level: Level,
    first: &'a Inst,
    last: &'a Inst,
}

/// A region whose end has not come yet.
struct OpenRegion<'a> {
    level: Level,
    first: &'a Inst,
}

/// The section that an instruction folds with. Sections of one or two lines join a neighbour.
fn folded_section(inst: &Inst) -> Section {
    match Section::of(inst) {
        Section::Extensions | Section::Imports | Section::MemoryModel | Section::AddressingMode => {
            Section::Capabilities
        }
        Section::ExecutionModes => Section::EntryPoints,
        Section::Processes => Section::Names,
        // Outside functions, these are debug information and half-typed lines.
        Section::Functions => Section::Declarations,
        other => other,
    }
}

fn merge_label(merge: &Inst) -> Option<Id> {
    merge.arg(0)?.id()
}

/// What a walk needs of a chunk in order to pass over the insides of its functions.
#[derive(PartialEq, Eq)]
struct Landmarks {
    /// The indexes of the instructions at which a section or a function may begin or end.
    borders: Vec<usize>,
    has_merges: bool,
}

#[salsa::tracked]
fn landmarks(db: &dyn Db, chunk: Chunk) -> Landmarks {
    let mut borders = Vec::new();
    let mut has_merges = false;
    // The section of the instruction before, if another of that section would change nothing.
    let mut running = None;
    for (index, inst) in chunk.code(db).iter().enumerate() {
        has_merges |= matches!(inst.op(), Op::SelectionMerge | Op::LoopMerge);
        let bounds_function = matches!(inst.op(), Op::Function | Op::FunctionEnd);
        let is_plain = inst.row().is_some() && !bounds_function;
        let section = if is_plain { Some(folded_section(inst)) } else { None };
        if section.is_none() || section != running {
            borders.push(index);
        }
        running = section;
    }
    Landmarks { borders, has_merges }
}

/// Finds regions in one pass. The end of a region ends all that began inside it, so they nest.
#[derive(Default)]
struct RegionFinder<'a> {
    /// The outermost first.
    open: Vec<OpenRegion<'a>>,
    closed: Vec<Region<'a>>,
    /// The index in `open` of each construct, by the label of its merge block.
    construct_depths: FxHashMap<Id, usize>,
    /// How many of the closed regions are constructs.
    constructs: usize,
}

impl<'a> RegionFinder<'a> {
    fn begin(&mut self, level: Level, first: &'a Inst) {
        self.open.push(OpenRegion { level, first });
    }

    /// Ends the region at `depth`, and those inside it.
    fn close(&mut self, depth: usize, last: &'a Inst) {
        let ending = self.open.drain(depth.min(self.open.len())..);
        for (index, OpenRegion { level, first }) in ending.enumerate() {
            if level == Level::Construct {
                if let Some(label) = merge_label(first) {
                    self.construct_depths.remove(&label);
                }
                let lacks_merge_block = index > 0;
                if lacks_merge_block {
                    continue;
                }
                self.constructs += 1;
            }
            if first != last {
                self.closed.push(Region { level, first, last });
            }
        }
    }

    fn close_block(&mut self, last: &'a Inst) {
        if self.open.last().is_some_and(|innermost| innermost.level == Level::Block) {
            self.close(self.open.len() - 1, last);
        }
    }

    fn is_in_function(&self) -> bool {
        self.open.first().is_some_and(|region| region.level == Level::Function)
    }

    /// Whether a chunk may hold a construct or a block that is among the first `limit` regions.
    fn needs_insides(&self, landmarks: &Landmarks, limit: usize) -> bool {
        let is_in_construct = !self.construct_depths.is_empty();
        let may_begin_construct = landmarks.has_merges && self.constructs < limit;
        is_in_construct || may_begin_construct || self.closed.len() < limit
    }

    /// Reads every instruction of a chunk. `previous` stands before it.
    fn read_all(&mut self, mut previous: &'a Inst, code: &'a [Inst]) {
        for inst in code {
            self.read(previous, inst);
            previous = inst;
        }
    }

    /// Reads only where a chunk's sections and functions begin and end.
    fn read_borders(&mut self, previous: &'a Inst, code: &'a [Inst], landmarks: &Landmarks) {
        for &index in &landmarks.borders {
            let inst = &code[index];
            if !self.is_in_function() || matches!(inst.op(), Op::Function | Op::FunctionEnd) {
                self.read(code[..index].last().unwrap_or(previous), inst);
            }
        }
    }

    fn read(&mut self, previous: &'a Inst, inst: &'a Inst) {
        let outermost = self.open.first();
        if inst.op() == Op::Function {
            self.close(0, previous);
            self.begin(Level::Function, inst);
        } else if self.is_in_function() {
            self.read_in_function(previous, inst);
        } else if outermost.is_none_or(|section| leaves_section(section.first, inst)) {
            self.close(0, previous);
            self.begin(Level::Section, inst);
        }
    }

    fn read_in_function(&mut self, previous: &'a Inst, inst: &'a Inst) {
        match inst.op() {
            Op::FunctionEnd => {
                self.close_block(previous);
                self.close(0, inst);
            }
            Op::Label => {
                self.close_block(previous);
                if let Some(label) = inst.result()
                    && let Some(&depth) = self.construct_depths.get(&label)
                {
                    self.close(depth, previous);
                }
                self.begin(Level::Block, inst);
            }
            Op::SelectionMerge | Op::LoopMerge => {
                self.close_block(previous);
                if let Some(label) = merge_label(inst) {
                    self.construct_depths.insert(label, self.open.len());
                }
                self.begin(Level::Construct, inst);
            }
            op if is_terminator(op) => self.close_block(inst),
            _ => {}
        }
    }
}

fn leaves_section(first_of_section: &Inst, inst: &Inst) -> bool {
    inst.row().is_some() && folded_section(first_of_section) != folded_section(inst)
}

/// A module's sections and functions, and the constructs and blocks of the chunks that are wanted.
fn regions<'a>(
    module: Module<'a>,
    wants_insides: impl Fn(&RegionFinder<'a>, Chunk) -> bool,
) -> Vec<Region<'a>> {
    let db = module.db();
    let Some(first) = module.code().next() else { return Vec::new() };
    let mut finder = RegionFinder::default();
    let mut previous = first;
    for &chunk in module.chunks() {
        walk::check_cancelled(db);
        let code = chunk.code(db);
        if chunk.skeleton(db).is_empty() {
            finder.read_borders(previous, code, landmarks(db, chunk));
        } else if wants_insides(&finder, chunk) {
            finder.read_all(previous, code);
        } else {
            // The end of an open block would be missed.
            finder.open.pop_if(|innermost| innermost.level == Level::Block);
            finder.read_borders(previous, code, landmarks(db, chunk));
        }
        previous = code.last().unwrap_or(previous);
    }
    finder.close(0, previous);
    if module.db().modules().len() > 1 {
        finder.closed.push(Region { level: Level::Module, first, last: previous });
    }
    finder.closed
}

/// The ranges of regions, in order, the outer first.
fn locate(snapshot: &Snapshot, regions: &[Region<'_>]) -> Vec<TextRange> {
    let places = regions.iter().flat_map(|it| [it.first.whole_place(), it.last.whole_place()]);
    let ends = snapshot.ranges(places);
    let mut ranges = Vec::new();
    for (region, [first, last]) in regions.iter().zip(ends.as_chunks().0) {
        let start = if region.level == Level::Module {
            // With its header comment, so that it does not begin on the line of its first section.
            snapshot.piece_of(region.first.key()).module().range().start()
        } else {
            first.start()
        };
        ranges.push(TextRange::new(start, last.end()));
    }
    ranges.sort_unstable_by_key(|range| (range.start(), Reverse(range.end())));
    ranges
}

/// At most `limit` ranges to fold, in order. Blocks are left out first, and then constructs.
pub fn folding_ranges(snapshot: &Snapshot, limit: usize) -> Vec<TextRange> {
    let mut all = Vec::new();
    for module in snapshot.modules() {
        all.extend(regions(module, |finder, chunk| {
            finder.needs_insides(landmarks(snapshot, chunk), limit)
        }));
    }
    if all.len() > limit {
        all.select_nth_unstable_by_key(limit, |region| (region.level, region.first.key()));
        all.truncate(limit);
    }
    locate(snapshot, &all)
}

/// The ranges that a selection grows through from an offset, the outermost first.
pub fn selection_ranges(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let mut ranges = vec![TextRange::up_to(snapshot.len())];
    if let Some((inst, ..)) = snapshot.inst_before(offset) {
        let module = snapshot.piece_at(offset).module();
        let function = module.function_at(inst.key());
        let holds_function =
            |chunk: Chunk| function.is_some_and(|it| chunk.functions(snapshot).contains(&it));
        let mut around = regions(module, |_, chunk| holds_function(chunk));
        around.retain(|region| (region.first.key()..=region.last.key()).contains(&inst.key()));
        ranges.extend(locate(snapshot, &around));
        ranges.push(snapshot.range(inst.whole_place()));
        if let Some(token) = snapshot.hit(offset) {
            ranges.push(token.range);
        }
    }
    ranges.retain(|range| range.contains_inclusive(offset));
    ranges.dedup();
    ranges
}

#[cfg(test)]
mod tests {
    use spvasm_semantics::Document;

    use super::*;
    use crate::testing::Fixture;

    const BODY: &str = "OpBranch %loop\n\
        %loop = OpLabel\n\
        OpLoopMerge %exit %next None\n\
        OpBranch %if\n\
        %if = OpLabel\n\
        OpSelectionMerge %next None\n\
        OpBranchConditional %true %then %next\n\
        %then = OpLabel\n\
        %x = OpNot %uint %o$0ne\n\
        OpBranch %next\n\
        %next = OpLabel\n\
        OpBranch %loop\n\
        %exit = OpLabel";

    fn ends(fixture: &Fixture, ranges: Vec<TextRange>) -> Vec<String> {
        let ends = |text: String| {
            format!("{} .. {}", text.lines().next().unwrap(), text.lines().last().unwrap())
        };
        ranges.into_iter().map(|range| ends(fixture.slice(range))).collect()
    }

    #[test]
    fn sections_functions_constructs_and_blocks_fold() {
        let fixture = Fixture::compute("", BODY);
        let expected = [
            "OpCapability Shader .. OpMemoryModel Logical GLSL450",
            "OpEntryPoint GLCompute %main \"main\" .. OpExecutionMode %main LocalSize 1 1 1",
            "%void = OpTypeVoid .. %half = OpConstant %float 0.5",
            "%main = OpFunction %void None %fn .. OpFunctionEnd",
            "%entry = OpLabel .. OpBranch %loop",
            "OpLoopMerge %exit %next None .. OpBranch %loop",
            "OpSelectionMerge %next None .. OpBranch %next",
            "%then = OpLabel .. OpBranch %next",
            "%next = OpLabel .. OpBranch %loop",
            "%exit = OpLabel .. OpReturn",
        ];
        assert_eq!(ends(&fixture, folding_ranges(&fixture, 100)), expected);
        assert_eq!(ends(&fixture, folding_ranges(&fixture, 4)), expected[..4]);
    }

    #[test]
    fn the_cuts_between_chunks_change_no_fold_under_any_limit() {
        let second = format!("%f = OpFunction\n%top = OpLabel\n{BODY}\nOpReturn\nOpFunctionEnd");
        let text = crate::testing::shader("", BODY) + "\n" + &second;
        let text = text.replace("$0", "");
        let document = |size| Document::observed(&text, Default::default(), size, |_| ());
        let uncut = document(1_000);
        for size in 1..6 {
            let cut = document(size);
            for limit in 0..20 {
                assert_eq!(folding_ranges(&cut, limit), folding_ranges(&uncut, limit));
            }
        }
    }

    #[test]
    fn a_selection_grows_from_the_token_to_the_file() {
        let fixture = Fixture::compute("", BODY);
        let starts: Vec<_> = ends(&fixture, selection_ranges(&fixture, fixture.offset));
        let starts: Vec<_> = starts.iter().filter_map(|it| it.split(' ').next()).collect();
        assert_eq!(
            starts,
            ["OpCapability", "%main", "OpLoopMerge", "OpSelectionMerge", "%then", "%x", "%one"]
        );
    }

    #[test]
    fn a_construct_without_its_merge_block_does_not_fold() {
        let fixture = Fixture::new(
            "%f = OpFunction\n%a = OpLabel\nOpSelectionMerge %a None\nOpBranch %b\n%b = OpLabel",
        );
        assert_eq!(
            ends(&fixture, folding_ranges(&fixture, 100)),
            ["%f = OpFunction .. %b = OpLabel"]
        );
    }
}

//! The regions of a module: sections, functions, structured constructs and blocks. They fold, and selections grow by them.

use rustc_hash::FxHashMap;
use spvasm_grammar::Op;
use spvasm_semantics::{Arg, Id, Inst, Module, Snapshot, TextRange, TextSize, is_terminator};
use spvasm_validate::Section;

use crate::support::walk;

/// What a region is. The order is that in which a crowded file keeps them.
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

/// Sections of one or two lines are not worth folding apart.
fn group(inst: &Inst) -> Section {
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

/// The regions that have begun, from the outermost in. Since each ends all that began inside it, they nest.
#[derive(Default)]
struct Nest<'a> {
    open: Vec<(Level, &'a Inst)>,
    done: Vec<Region<'a>>,
    /// The depth of the construct that each label is the merge block of.
    merges: FxHashMap<Id, usize>,
}

impl<'a> Nest<'a> {
    fn innermost(&self) -> Option<Level> {
        self.open.last().map(|&(level, _)| level)
    }

    /// Ends the regions from `depth` in. A construct whose merge block has not come is no region.
    fn close(&mut self, depth: usize, last: &'a Inst) {
        for (at, (level, first)) in self.open.drain(depth.min(self.open.len())..).enumerate() {
            if level == Level::Construct {
                first.arg(0).and_then(Arg::id).and_then(|merge| self.merges.remove(&merge));
            }
            if first != last && (at == 0 || level != Level::Construct) {
                self.done.push(Region { level, first, last });
            }
        }
    }

    fn close_block(&mut self, last: &'a Inst) {
        if self.innermost() == Some(Level::Block) {
            self.close(self.open.len() - 1, last);
        }
    }

    fn step(&mut self, previous: &'a Inst, inst: &'a Inst) {
        let in_function = self.open.first().is_some_and(|&(level, _)| level == Level::Function);
        let starts_section = || {
            self.open
                .first()
                .is_none_or(|&(_, first)| inst.row().is_some() && group(first) != group(inst))
        };
        match inst.op() {
            Op::Function => {
                self.close(0, previous);
                self.open.push((Level::Function, inst));
            }
            _ if !in_function && starts_section() => {
                self.close(0, previous);
                self.open.push((Level::Section, inst));
            }
            _ if !in_function => {}
            Op::FunctionEnd => {
                self.close_block(previous);
                self.close(0, inst);
            }
            Op::Label => {
                self.close_block(previous);
                if let Some(&depth) = inst.result().and_then(|label| self.merges.get(&label)) {
                    self.close(depth, previous);
                }
                self.open.push((Level::Block, inst));
            }
            Op::SelectionMerge | Op::LoopMerge => {
                self.close_block(previous);
                self.merges
                    .extend(inst.arg(0).and_then(Arg::id).map(|merge| (merge, self.open.len())));
                self.open.push((Level::Construct, inst));
            }
            op if is_terminator(op) => self.close_block(inst),
            _ => {}
        }
    }
}

fn regions(module: Module<'_>) -> Vec<Region<'_>> {
    let mut nest = Nest::default();
    let mut previous = None;
    for inst in walk::code(module) {
        nest.step(previous.replace(inst).unwrap_or(inst), inst);
    }
    if let Some((first, last)) = module.code().next().zip(previous) {
        nest.close(0, last);
        nest.done.extend((module.db().modules().len() > 1).then_some(Region {
            level: Level::Module,
            first,
            last,
        }));
    }
    nest.done
}

/// The ranges of regions, in order, the outer first.
fn locate(snapshot: &Snapshot, regions: &[Region<'_>]) -> Vec<TextRange> {
    let ends = walk::ranges(
        snapshot,
        regions.iter().flat_map(|it| [it.first.whole_place(), it.last.whole_place()]),
    );
    let cover = |(region, ends): (&Region<'_>, &[TextRange])| match region.level {
        // With its header comment, so that it does not begin on the line of its first section.
        Level::Module => TextRange::new(
            snapshot.piece_of(region.first.key()).module().range().start(),
            ends[1].end(),
        ),
        _ => ends[0].cover(ends[1]),
    };
    let mut ranges: Vec<_> = regions.iter().zip(ends.chunks(2)).map(cover).collect();
    ranges.sort_unstable_by_key(|range| (range.start(), std::cmp::Reverse(range.end())));
    ranges
}

/// At most `limit` ranges to fold, in order. Where there are more, blocks are left out first, and then constructs.
pub fn folding_ranges(snapshot: &Snapshot, limit: usize) -> Vec<TextRange> {
    let mut all: Vec<_> = snapshot.modules().flat_map(regions).collect();
    if all.len() > limit {
        all.select_nth_unstable_by_key(limit, |region| (region.level, region.first.key()));
        all.truncate(limit);
    }
    locate(snapshot, &all)
}

/// The ranges that a selection grows through from an offset, the outermost first.
pub fn selection_ranges(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let mut ranges = vec![TextRange::up_to(snapshot.len())];
    if let Some((inst, node, start)) = snapshot.inst_before(offset) {
        let mut around = regions(snapshot.piece_at(offset).module());
        around.retain(|region| (region.first.key()..=region.last.key()).contains(&inst.key()));
        ranges.extend(locate(snapshot, &around));
        ranges.push(node.0.text_range() + start);
        ranges.extend(snapshot.hit(offset).map(|hit| hit.range));
    }
    ranges.retain(|range| range.contains_inclusive(offset));
    ranges.dedup();
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    const BODY: &str = "OpBranch %loop\n%loop = OpLabel\nOpLoopMerge %exit %next None\nOpBranch %if\n\
        %if = OpLabel\nOpSelectionMerge %next None\nOpBranchConditional %true %then %next\n\
        %then = OpLabel\n%x = OpNot %uint %o$0ne\nOpBranch %next\n%next = OpLabel\nOpBranch %loop\n%exit = OpLabel";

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

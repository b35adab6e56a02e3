//! Finds instructions by their steps, by their text, and by their lines in the source.

use std::collections::BTreeSet;
use std::ops::Range;

use spvasm_grammar::Op;
use spvasm_semantics::debug_info::DebugInfo;
use spvasm_semantics::{Inst, Module};
use spvasm_simulator::stepping::{Replay, Site};

use super::instruction::{Instruction, Level, Line, Spot, View};
use super::lines;

/// The instructions of the functions that a run can reach.
pub struct Code<'a> {
    module: Module<'a>,
    /// In the order of their steps.
    instructions: Vec<Instruction<'a>>,
    /// For each step that starts an instruction, that one's index.
    starts: Vec<Option<u32>>,
    /// Their indexes, in the order of the text.
    in_text_order: Vec<usize>,
    files: Vec<&'a str>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(module: Module<'a>, info: &DebugInfo<'a>, replay: &Replay) -> Code<'a> {
        let mut instructions = Vec::new();
        let mut starts = Vec::new();
        for site in replay.instruction_starts() {
            starts.resize(site.0 as usize, None);
            starts.push(Some(instructions.len() as u32));
            let inst = replay.inst(site).clone();
            instructions.push(Instruction { site, inst, levels: Vec::new() });
        }
        let mut files = info.files();
        if !files.is_empty() {
            lines::add_levels(module, info, &mut instructions);
        }
        if instructions.iter().all(|instruction| instruction.levels.is_empty()) {
            files.clear();
        }
        let mut in_text_order: Vec<usize> = (0..instructions.len()).collect();
        in_text_order.sort_by_key(|&index| instructions[index].inst.key());
        Code { module, instructions, starts, in_text_order, files }
    }

    /// The instruction whose first step this is.
    #[inline]
    pub(crate) fn starting_at(&self, site: Site) -> Option<&Instruction<'a>> {
        let index = (*self.starts.get(site.0 as usize)?)?;
        Some(&self.instructions[index as usize])
    }

    /// The instruction that a step of a function is part of.
    pub(crate) fn holding(&self, site: Site) -> Option<&Instruction<'a>> {
        let following = self.instructions.partition_point(|instruction| instruction.site <= site);
        self.instructions.get(following.checked_sub(1)?)
    }

    /// The names of the source files. There are none if no instruction that runs has a line.
    pub fn files(&self) -> &[&'a str] {
        &self.files
    }

    /// The bytes of the text that an instruction covers.
    pub fn span(&self, inst: &Inst) -> Range<usize> {
        self.module.db().range(inst.whole_place()).into()
    }

    /// The instructions that end after an offset, in the order of the text.
    fn ending_after(&self, offset: usize) -> impl Iterator<Item = &Instruction<'a>> {
        let is_before = |&index: &usize| self.span(&self.instructions[index].inst).end <= offset;
        let first = self.in_text_order.partition_point(is_before);
        self.in_text_order[first..].iter().map(|&index| &self.instructions[index])
    }

    /// Where a breakpoint on a line of the text stops, and that instruction's bytes. It moves down
    /// to the next instruction that runs, but not into another function.
    pub fn spot_on(&self, line: Range<usize>) -> Option<(Spot, Range<usize>)> {
        let is_wanted = |it: &&Instruction| {
            let is_own_label = it.inst.op() == Op::Label && self.span(&it.inst).start < line.end;
            is_own_label || it.is_stop(View::Assembly)
        };
        let found = self.ending_after(line.start).find(is_wanted)?;
        let function = self.module.function_at(found.inst.key())?;
        if self.span(function.header(self.module.db())).start >= line.end {
            return None;
        }
        Some((Spot { site: found.site, hidden_frames: 0 }, self.span(&found.inst)))
    }

    /// The lines of a source file at which a breakpoint can stand.
    pub fn lines_of(&self, file: &str) -> BTreeSet<u32> {
        let levels = self.instructions.iter().flat_map(|instruction| &instruction.levels);
        let lines = levels.filter(|level| level.begins_line).filter_map(|level| level.line);
        lines.filter(|line| line.file == file).map(|line| line.number).collect()
    }

    /// Where a line of the source begins.
    pub fn spots_of_line(&self, line: Line) -> Vec<Spot> {
        self.spots_where(|level| level.begins_line && level.line == Some(line))
    }

    fn spots_where(&self, is_wanted: impl Fn(&Level<'a>) -> bool) -> Vec<Spot> {
        let mut spots = Vec::new();
        for instruction in &self.instructions {
            if let Some(hidden_frames) = instruction.levels.iter().rev().position(&is_wanted) {
                spots.push(Spot { site: instruction.site, hidden_frames });
            }
        }
        spots
    }

    /// Where a function begins, also where it is inlined. Its name is its id, or that in the
    /// source.
    pub fn spots_of_function(&self, name: &str) -> Vec<Spot> {
        let spots = self.spots_where(|level| level.begins_call && level.function == Some(name));
        if !spots.is_empty() {
            return spots;
        }
        let module = self.module;
        let bare_name = name.strip_prefix('%').unwrap_or(name);
        let mut spots = Vec::new();
        for function in module.functions() {
            let header = function.header(module.db());
            let Some(id) = header.result() else { continue };
            // glslang appends the types of the parameters.
            let debug_name = module.debug_name(id).and_then(|name| name.split('(').next());
            if module.name(id) != bare_name && debug_name != Some(name) {
                continue;
            }
            let keys = function.keys(module.db());
            let first =
                self.ending_after(self.span(header).end).find(|it| it.is_stop(View::Assembly));
            if let Some(first) = first.filter(|first| keys.contains(&first.inst.key())) {
                spots.push(Spot { site: first.site, hidden_frames: 0 });
            }
        }
        spots
    }
}

//! All of a module's debug information, read in one pass.

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::Op;

use super::operands::debug_name;
use super::position::{SourcePosition, ends_block, sets_position};
use super::scopes::{Frame, Scope};
use super::variables::Binding;
use crate::inst::{Inst, Key};
use crate::module::Module;
use crate::names::Id;

/// Instructions in a row that have one position and one scope. It reaches to the next run.
#[derive(Clone, Copy)]
struct Run<'a> {
    first: Key,
    position: Option<SourcePosition<'a>>,
    scope: Option<Scope>,
}

/// The positions, scopes and variables of a module. It is empty for a module without any.
pub struct DebugInfo<'a> {
    module: Module<'a>,
    runs: Vec<Run<'a>>,
    bindings: Vec<Binding<'a>>,
    /// The name in the source of each id that is a whole variable, or points to one.
    names: FxHashMap<Id, &'a str>,
}

/// spirv-opt ends the scope before each merge instruction, though the branch after that is still in
/// it.
fn precedes_merge(module: Module<'_>, inst: &Inst) -> bool {
    let next = module.below(inst.key()).find(|next| next.key() > inst.key());
    next.is_some_and(|next| matches!(next.op(), Op::SelectionMerge | Op::LoopMerge))
}

impl<'a> DebugInfo<'a> {
    /// Reads a module, in time that is linear in its size.
    pub fn new(module: Module<'a>) -> DebugInfo<'a> {
        let mut info =
            DebugInfo { module, runs: Vec::new(), bindings: Vec::new(), names: Default::default() };
        if module.may_have_source() {
            info.read_runs_and_bindings();
            info.name_values();
        }
        info
    }

    fn read_runs_and_bindings(&mut self) {
        let module = self.module;
        let mut scope = None;
        for (inst, position) in module.source_positions() {
            match debug_name(module, inst) {
                Some("DebugScope") => scope = Scope::stated_by(inst),
                Some("DebugNoScope") if !precedes_merge(module, inst) => scope = None,
                _ => {}
            }
            let last = self.runs.last();
            if !last.is_some_and(|run| run.position == position && run.scope == scope) {
                self.runs.push(Run { first: inst.key(), position, scope });
            }
            let inlined_at = scope.and_then(|scope| scope.inlined_at);
            self.bindings.extend(Binding::of(module, inst, inlined_at));
            if ends_block(inst) {
                scope = None;
            }
        }
    }

    fn name_values(&mut self) {
        for binding in &self.bindings {
            let Some(holder) = binding.holder else { continue };
            let is_constant = self.module.def(holder).is_some_and(Inst::is_constant);
            if binding.indexes.is_empty() && !binding.variable.name.is_empty() && !is_constant {
                self.names.entry(holder).or_insert(binding.variable.name);
            }
        }
        if !self.has_positions() {
            return;
        }
        for inst in self.module.code() {
            if let Some((value, name)) = self.moved_value(inst) {
                self.names.entry(value).or_insert(name);
            }
        }
    }

    /// The value that an instruction loads from or stores to a whole variable, and that one's name.
    fn moved_value(&self, inst: &Inst) -> Option<(Id, &'a str)> {
        let value = match inst.op() {
            Op::Load => inst.result()?,
            Op::Store => inst.arg(1)?.id()?,
            _ => return None,
        };
        if self.module.def(value)?.is_constant() {
            return None;
        }
        let pointer = inst.arg(0)?.id()?;
        if let Some(&name) = self.names.get(&pointer) {
            return Some((value, name));
        }
        // With lines but no variables, as from `glslang -g`, the names are those of `OpName`.
        if !self.bindings.is_empty() {
            return None;
        }
        Some((value, self.module.debug_name(pointer).filter(|name| !name.is_empty())?))
    }

    fn run_at(&self, key: Key) -> Option<&Run<'a>> {
        let following = self.runs.partition_point(|run| run.first <= key);
        self.runs.get(following.checked_sub(1)?)
    }

    /// Whether any instruction has a position.
    pub fn has_positions(&self) -> bool {
        self.runs.iter().any(|run| run.position.is_some())
    }

    /// The position that an instruction was compiled from.
    pub fn position(&self, key: Key) -> Option<SourcePosition<'a>> {
        self.run_at(key)?.position
    }

    /// The lexical scope that an instruction is in.
    pub fn scope(&self, key: Key) -> Option<Scope> {
        self.run_at(key)?.scope
    }

    /// The names of the files that positions name, in the order of their first use.
    pub fn files(&self) -> Vec<&'a str> {
        let mut seen = FxHashSet::default();
        let mut files = Vec::new();
        for position in self.runs.iter().filter_map(|run| run.position) {
            if seen.insert(position.file) {
                files.push(position.file);
            }
        }
        files
    }

    /// The source's calls at an instruction, innermost first: one, and one more for each inlined
    /// call.
    pub fn frames(&self, key: Key) -> Vec<Frame<'a>> {
        let scope = self.scope(key);
        let function = scope.and_then(|scope| scope.function_name(self.module));
        let function = function.or_else(|| self.name_of_function_at(key));
        Frame { function, position: self.position(key), scope }.with_callers(self.module)
    }

    /// The `OpName` of a function, without the parameter types that glslang appends.
    fn name_of_function_at(&self, key: Key) -> Option<&'a str> {
        let header = self.module.function_at(key)?.header(self.module.db());
        self.module.debug_name(header.result()?)?.split('(').next()
    }

    /// Where a breakpoint on a line stops: the first instruction of each stretch of code from it.
    ///
    /// Those are in functions, and are neither labels, variables nor debug instructions.
    pub fn line_starts(&self, file: &str, line: u32) -> Vec<&'a Inst> {
        let mut starts = Vec::new();
        let mut is_within_line = false;
        for (inst, position) in self.module.source_positions() {
            if inst.op() == Op::Label {
                is_within_line = false;
            }
            if !self.is_executed(inst) {
                continue;
            }
            let is_on_line = position.is_some_and(|at| at.line == line && at.file == file);
            if is_on_line && !is_within_line {
                starts.push(inst);
            }
            is_within_line = is_on_line;
        }
        starts
    }

    /// The first line of a file, from `line` on, for which an instruction has a position.
    pub fn next_line_with_code(&self, file: &str, line: u32) -> Option<u32> {
        let executed = self.module.source_positions().filter(|(inst, _)| self.is_executed(inst));
        let positions = executed.filter_map(|(_, position)| position);
        positions.filter(|at| at.file == file && at.line >= line).map(|at| at.line).min()
    }

    /// Whether an instruction does something when its function runs.
    fn is_executed(&self, inst: &Inst) -> bool {
        let is_structure = matches!(
            inst.op(),
            Op::Function
                | Op::FunctionParameter
                | Op::FunctionEnd
                | Op::Label
                | Op::SelectionMerge
                | Op::LoopMerge
        );
        let is_debug = sets_position(self.module, inst) || debug_name(self.module, inst).is_some();
        !is_structure && !is_debug && !inst.is_variable() && !self.module.is_before_functions(inst)
    }

    /// The source's name for an id: that of the variable that it points to, or whose value it is.
    pub fn source_name(&self, id: Id) -> Option<&'a str> {
        self.names.get(&id).copied()
    }

    /// Every binding, in the order of the module.
    pub fn bindings(&self) -> &[Binding<'a>] {
        &self.bindings
    }

    /// The local variables that a frame sees just before the instruction `key` runs.
    ///
    /// Each has the last of its bindings that every path to the instruction passes, followed by any
    /// later ones for its parts. Those of inner scopes come first. A debugger that notes each
    /// `DebugValue` as it runs also knows the values that depend on the path.
    pub fn locals(&self, key: Key, frame: &Frame<'a>) -> Vec<&Binding<'a>> {
        let module = self.module;
        let Some(scope) = frame.scope else { return Vec::new() };
        let Some(function) = module.function_at(key) else { return Vec::new() };
        let cfg = function.cfg(module.db());
        let Some(own_block) = cfg.block_at(key) else { return Vec::new() };
        let first_key = function.keys(module.db()).start;
        let start = self.bindings.partition_point(|binding| binding.inst.key() < first_key);
        let end = self.bindings.partition_point(|binding| binding.inst.key() < key);
        let scopes: Vec<Id> = scope.enclosing(module).filter_map(Inst::result).collect();
        let depth_of = |binding: &Binding<'_>| {
            scopes.iter().position(|&scope| Some(scope) == binding.variable.scope)
        };

        // A block stands after those that dominate it, so later bindings replace earlier ones.
        let mut by_variable = FxHashMap::<Id, Vec<&Binding<'a>>>::default();
        for binding in &self.bindings[start..end] {
            let block = cfg.block_at(binding.inst.key());
            let is_passed = block.is_some_and(|block| cfg.dominators.dominates(block, own_block));
            if !is_passed || binding.inlined_at != scope.inlined_at || depth_of(binding).is_none() {
                continue;
            }
            let known = by_variable.entry(binding.variable.id).or_default();
            known.retain(|earlier| !earlier.indexes.starts_with(&binding.indexes));
            known.push(binding);
        }
        let mut locals: Vec<_> = by_variable.into_values().flatten().collect();
        locals.sort_by_key(|binding| {
            let line = binding.variable.declared.map(|position| position.line);
            (depth_of(binding), line, binding.variable.id, binding.inst.key())
        });
        locals
    }

    /// The `DebugDeclare` that gives memory to the variable of a binding, if there is one.
    pub fn storage_of(&self, binding: &Binding<'a>) -> Option<&Binding<'a>> {
        self.bindings.iter().find(|other| {
            other.variable.id == binding.variable.id
                && other.inlined_at == binding.inlined_at
                && other.is_pointer
                && other.indexes.is_empty()
                && other.inst.name() == "DebugDeclare"
        })
    }

    /// Whether some way from a binding to the instruction `key` passes another that gives the same
    /// part of its variable another id. The value there then depends on the way that was taken.
    pub fn may_be_replaced(&self, binding: &Binding<'a>, key: Key) -> bool {
        let Some(function) = self.module.function_at(key) else { return false };
        let cfg = function.cfg(self.module.db());
        let is_rival = |other: &&Binding<'a>| {
            other.variable.id == binding.variable.id
                && other.inlined_at == binding.inlined_at
                && other.holder != binding.holder
                && other.indexes.iter().zip(&binding.indexes).all(|(one, other)| one == other)
        };
        let keys = function.keys(self.module.db());
        let rivals = self.bindings.iter().filter(is_rival).map(|rival| rival.inst.key());
        let rival_blocks: FxHashSet<u32> =
            rivals.filter(|key| keys.contains(key)).filter_map(|key| cfg.block_at(key)).collect();
        let start = cfg.block_at(binding.inst.key());
        let own_block = cfg.block_at(key);
        if rival_blocks.is_empty() || own_block == start {
            return false;
        }
        // A rival that every way passes is among the locals itself, unless a loop leads back over
        // it.
        let mut seen = FxHashSet::default();
        let mut pending = Vec::from_iter(own_block);
        while let Some(block) = pending.pop() {
            for &before in cfg.predecessors.from(block) {
                if Some(before) == start || !seen.insert(before) {
                    continue;
                }
                let is_always_passed = own_block
                    .is_some_and(|own| own != before && cfg.dominators.dominates(before, own));
                if rival_blocks.contains(&before) && !is_always_passed {
                    return true;
                }
                pending.push(before);
            }
        }
        false
    }

    /// The source's global variables.
    pub fn globals(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.bindings.iter().filter(|binding| binding.variable.is_global)
    }
}

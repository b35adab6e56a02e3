//! Where a value comes from: a load from stores, a parameter from arguments, an `OpPhi` from
//! inputs.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{
    Arg, Chain, Function, Id, Inst, Key, Module, Place, Snapshot, TextRange, TextSize, written,
};

use super::references::operands;
use crate::support::mention::id_at;
use crate::support::walk;

/// The most sources that are listed.
const LIMIT: usize = 1_000;

/// How many pointers are followed to find a variable. It also ends cycles, which are invalid.
const LONGEST_CHAIN: usize = 64;

/// The sources of the id at an offset, or else of the instruction there, in order.
pub fn sources(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let module = snapshot.piece_at(offset).module();
    let of_id = || of_definition(module, module.def(id_at(snapshot, offset)?.id)?);
    let of_instruction = || {
        let (inst, ..) = snapshot.inst_before(offset)?;
        of_definition(module, inst)
    };
    let mut places = of_id().or_else(of_instruction).unwrap_or_default();
    places.sort_unstable();
    places.dedup();
    places.truncate(LIMIT);
    walk::ranges(snapshot, places)
}

fn of_definition(module: Module<'_>, def: &Inst) -> Option<Vec<Place>> {
    let definition = |arg: Arg<'_>| Some(module.def_of(arg)?.whole_place());
    match def.op() {
        Op::Load | Op::AtomicLoad => StoreSearch::new(module, def)?.run(),
        Op::FunctionParameter => arguments(module, def),
        Op::Phi => Some(def.args_from(0).step_by(2).filter_map(definition).collect()),
        Op::Select => Some(def.args_from(1).filter_map(definition).collect()),
        Op::FunctionCall => returns(module, def),
        _ => None,
    }
}

/// What each call passes for a parameter.
fn arguments(module: Module<'_>, parameter: &Inst) -> Option<Vec<Place>> {
    let function = module.function_at(parameter.key())?;
    let header = function.header(module.db());
    let mut parameters = function.code(module.db()).filter(|it| it.op() == Op::FunctionParameter);
    let index = parameters.position(|other| other == parameter)?;
    let mut places = Vec::new();
    for mention in operands(module, header.result()?, header.key(), LIMIT) {
        let user = mention.inst();
        let is_callee = user.op() == Op::FunctionCall && mention.position() == Some(0);
        if is_callee && let Some(argument) = user.arg(index + 1) {
            places.push(argument.into());
        }
    }
    Some(places)
}

/// The `OpReturnValue`s of a call's callee.
fn returns(module: Module<'_>, call: &Inst) -> Option<Vec<Place>> {
    let callee = module.function_at(module.def_of(call.arg(0)?)?.key())?;
    let returns = callee.code(module.db()).filter(|inst| inst.op() == Op::ReturnValue);
    Some(returns.map(Inst::whole_place).collect())
}

/// What a pointer points to: a part of whatever `root` points to.
struct Memory {
    root: Id,
    /// The indexes, `None` where they are computed.
    path: Vec<Option<u64>>,
    /// Whether the pointer was stepped or cast, so that it may be anywhere in the root.
    may_be_anywhere: bool,
}

impl Memory {
    fn of(module: Module<'_>, pointer: Id) -> Memory {
        let mut memory = Memory { root: pointer, path: Vec::new(), may_be_anywhere: false };
        for _ in 0..LONGEST_CHAIN {
            let Some(def) = module.def(memory.root) else { break };
            if let Some(chain) = Chain::of(module, def) {
                let is_stepped = chain.element.is_some_and(|step| module.int(step) != Some(0));
                memory.may_be_anywhere |= is_stepped || def.name().contains("Untyped");
                memory.path.splice(0..0, chain.indexes.iter().map(|&index| module.int(index)));
                memory.root = chain.base;
            } else if let Some(original) = copied_pointer(def) {
                memory.may_be_anywhere |= def.op() == Op::Bitcast;
                memory.root = original;
            } else {
                break;
            }
        }
        memory
    }

    fn may_overlap(&self, other: &Memory) -> bool {
        if self.root != other.root {
            return false;
        }
        let mut indexes = self.path.iter().zip(&other.path);
        let diverges =
            indexes.any(|pair| matches!(pair, (Some(own), Some(theirs)) if own != theirs));
        self.may_be_anywhere || other.may_be_anywhere || !diverges
    }

    fn covers(&self, other: &Memory) -> bool {
        let is_exact = !self.may_be_anywhere && self.path.iter().all(Option::is_some);
        self.root == other.root
            && is_exact
            && !other.may_be_anywhere
            && other.path.starts_with(&self.path)
    }
}

/// The pointer that an instruction copies or casts.
fn copied_pointer(inst: &Inst) -> Option<Id> {
    match inst.op() {
        Op::CopyObject | Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr => {
            inst.arg(0)?.id()
        }
        _ => None,
    }
}

/// A search backwards from one load, for the writes that it may read.
struct StoreSearch<'a> {
    module: Module<'a>,
    load: &'a Inst,
    function: Function,
    /// The block of the load.
    own_block: u32,
    pointer: Id,
    memory: Memory,
    found: Vec<Place>,
    reaches_entry: bool,
    crosses_call: bool,
    crosses_barrier: bool,
}

impl<'a> StoreSearch<'a> {
    fn new(module: Module<'a>, load: &'a Inst) -> Option<Self> {
        let function = module.function_at(load.key())?;
        let pointer = load.arg(0)?.id()?;
        Some(StoreSearch {
            module,
            load,
            function,
            own_block: function.cfg(module.db()).block_at(load.key())?,
            pointer,
            memory: Memory::of(module, pointer),
            found: Vec::new(),
            reaches_entry: false,
            crosses_call: false,
            crosses_barrier: false,
        })
    }

    fn run(mut self) -> Option<Vec<Place>> {
        self.search_function();
        let root = self.module.def(self.memory.root)?;
        if self.reaches_entry {
            self.found.push(root.whole_place());
        }
        if root.is_variable()
            && let Some(class) = self.module.result_type(root).and_then(|ty| ty.storage())
            && class != StorageClass::Function
        {
            self.search_module(class);
        }
        Some(self.found)
    }

    fn search_function(&mut self) {
        let cfg = self.function.cfg(self.module.db());
        let mut is_seen = vec![false; cfg.blocks.len()];
        let mut pending = vec![(self.own_block, self.load.key())];
        while let Some((block, end)) = pending.pop() {
            walk::check_cancelled(self.module.db());
            let is_overwritten = self.search_block(block, end);
            if is_overwritten {
                continue;
            }
            self.reaches_entry |= block == 0;
            for &predecessor in cfg.predecessors.from(block) {
                if !is_seen[predecessor as usize]
                    && let Some(terminator) = &cfg.blocks[predecessor as usize].terminator
                {
                    is_seen[predecessor as usize] = true;
                    pending.push((predecessor, terminator.key()));
                }
            }
        }
    }

    /// Reads a block backwards from `end`, and tells whether a write hides all earlier ones.
    fn search_block(&mut self, block: u32, end: Key) -> bool {
        let label = self.function.cfg(self.module.db()).blocks[block as usize].label.key();
        for inst in self.module.above(end).take_while(|inst| inst.key() > label) {
            self.crosses_call |= inst.op() == Op::FunctionCall;
            self.crosses_barrier |= inst.name().contains("Barrier");
            let Some(pointer) = self.overlapping_write(inst) else { continue };
            self.found.push(inst.whole_place());
            if self.overwrites(inst, block, pointer) {
                return true;
            }
        }
        false
    }

    /// Adds the writes to a global variable that other functions or invocations may have made.
    fn search_module(&mut self, class: StorageClass) {
        // Past a barrier, other invocations' stores are seen, wherever they stand.
        let sees_other_invocations = self.crosses_barrier && class != StorageClass::Private;
        if !sees_other_invocations && !self.reaches_entry && !self.crosses_call {
            return;
        }
        let own_keys = self.function.keys(self.module.db());
        let writes = walk::code(self.module).filter(|inst| {
            let is_visible = sees_other_invocations || !own_keys.contains(&inst.key());
            is_visible && self.overlapping_write(inst).is_some()
        });
        let places: Vec<_> = writes.take(LIMIT).map(Inst::whole_place).collect();
        self.found.extend(places);
    }

    /// The pointer by which an instruction may write what is loaded.
    fn overlapping_write(&self, inst: &'a Inst) -> Option<Id> {
        let overlaps = |&pointer: &Id| Memory::of(self.module, pointer).may_overlap(&self.memory);
        if inst.op() == Op::FunctionCall {
            // A callee may write through any pointer that it is given.
            return inst.args_from(1).filter_map(Arg::id).find(overlaps);
        }
        written(self.module, inst)?.id().filter(overlaps)
    }

    /// Whether a write through `pointer` replaces all that is loaded.
    fn overwrites(&self, write: &Inst, block: u32, pointer: Id) -> bool {
        let replaces =
            matches!(write.op(), Op::Store | Op::CopyMemory | Op::AtomicStore | Op::AtomicExchange);
        if !replaces {
            return false;
        }
        // One id can point elsewhere in each turn of a loop, but not between a store and a load
        // that it dominates.
        let dominates = if block == self.own_block {
            write.key() < self.load.key()
        } else {
            self.function.cfg(self.module.db()).dominators.dominates(block, self.own_block)
        };
        (pointer == self.pointer && dominates)
            || Memory::of(self.module, pointer).covers(&self.memory)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    /// Each line that ends in `;<` must be a source, and no other.
    fn check(declarations: &str, body: &str) {
        let types = "%p = OpTypePointer Function %uint\n%w = OpTypePointer Workgroup %uint";
        let fixture = Fixture::compute(&format!("{types}\n{declarations}"), body);
        let found = fixture.show(super::sources(&fixture, fixture.offset));
        let found: Vec<_> = found.iter().map(|line| line.replace(['«', '»'], "")).collect();
        assert_eq!(
            found,
            fixture
                .text()
                .lines()
                .map(str::trim)
                .filter(|line| line.ends_with(";<"))
                .collect::<Vec<_>>()
        );
    }

    #[test]
    fn a_later_store_hides_an_earlier_one_only_on_its_own_paths() {
        check(
            "",
            "%v = OpVariable %p Function
            OpStore %v %a
            OpStore %v %b ;<
            OpBranch %loop
            %loop = OpLabel
            %x = OpLoad %uint %v$0
            OpBranchConditional %true %again %end
            %again = OpLabel
            OpStore %v %c ;<
            OpBranch %loop
            %end = OpLabel
            OpStore %v %d",
        );
    }

    #[test]
    fn parts_overlap_unless_their_constant_indexes_differ() {
        check(
            "",
            "%v = OpVariable %p Function ;<
            %first = OpAccessChain %p %v %zero
            %second = OpAccessChain %p %v %one
            %some = OpAccessChain %p %v %i
            OpStore %second %a
            OpStore %some %b ;<
            %r = OpFunctionCall %void %f %v ;<
            $0%x = OpLoad %uint %first",
        );
    }

    #[test]
    fn a_barrier_lets_in_the_stores_of_other_invocations() {
        let body = "OpStore %v %a ;<\n\
            OpControlBarrier %one %one %zero\n\
            $0%x = OpLoad %uint %v\n\
            OpStore %v %b ;<";
        check("%v = OpVariable %w Workgroup", body);
        check(
            "%v = OpVariable %w Workgroup",
            "OpStore %v %a ;<\n$0%x = OpLoad %uint %v\nOpStore %v %b",
        );
    }

    #[test]
    fn parameters_phis_and_calls_lead_to_their_inputs() {
        let callee = "%f = OpFunction %uint None %t
            %a = OpFunctionParameter %uint
            %b = OpFunctionParameter %uint
            %l = OpLabel\nOpReturnValue %b\nOpFunctionEnd";
        check(
            &callee.replace("Value %b", "Value %b$0"),
            "%x = OpFunctionCall %uint %f %zero\n%one ;<",
        );
        check(
            &callee.replace("Value %b", "Value %b ;<"),
            "$0%x = OpFunctionCall %uint %f %zero %one",
        );
        check(
            "%a = OpUndef %uint ;<\n%b = OpUndef %uint ;<",
            "$0%x = OpPhi %uint %a %entry %b %entry",
        );
    }
}

//! Where a value comes from: a load from stores, a parameter from arguments, an `OpPhi` from its inputs.

use spvasm_grammar::{Op, StorageClass};
use spvasm_semantics::{
    Arg, Function, Id, Inst, Key, Module, Place, Snapshot, TextRange, TextSize,
};

use crate::navigating::references::{operands, written};
use crate::support::describe::Chain;
use crate::support::mention::id_at;
use crate::support::walk;

/// The most sources that are listed.
const LIMIT: usize = 1_000;
/// How many pointers are followed to find a variable. It also ends cycles, which are invalid.
const LONGEST_CHAIN: usize = 64;

/// What a pointer points to: a part of whatever `root` points to.
struct Memory {
    root: Id,
    /// The indexes, `None` where computed.
    path: Vec<Option<u64>>,
    /// Whether the pointer was stepped or cast, so that it may be anywhere in the root.
    is_vague: bool,
}

impl Memory {
    fn of(module: Module<'_>, pointer: Id) -> Memory {
        let mut memory = Memory { root: pointer, path: Vec::new(), is_vague: false };
        for _ in 0..LONGEST_CHAIN {
            let Some(def) = module.def(memory.root) else { break };
            let is_copy = matches!(
                def.op(),
                Op::CopyObject | Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr
            );
            if let Some(chain) = Chain::of(module, def) {
                memory.path.splice(0..0, chain.indexes.iter().map(|&index| module.int(index)));
                memory.is_vague |= chain.element.is_some_and(|it| module.int(it) != Some(0))
                    || def.name().contains("Untyped");
                memory.root = chain.base;
            } else if let Some(base) = def.arg(0).and_then(Arg::id).filter(|_| is_copy) {
                (memory.root, memory.is_vague) = (base, memory.is_vague || def.op() == Op::Bitcast);
            } else {
                break;
            }
        }
        memory
    }

    fn may_overlap(&self, other: &Memory) -> bool {
        let differ = |(a, b): (&Option<u64>, &Option<u64>)| a.zip(*b).is_some_and(|(a, b)| a != b);
        self.root == other.root
            && (self.is_vague || other.is_vague || !self.path.iter().zip(&other.path).any(differ))
    }

    fn covers(&self, other: &Memory) -> bool {
        let is_exact = !self.is_vague && !other.is_vague && self.path.iter().all(Option::is_some);
        self.root == other.root && is_exact && other.path.starts_with(&self.path)
    }
}

/// A search backwards from one load.
struct Load<'a> {
    module: Module<'a>,
    inst: &'a Inst,
    function: Function,
    pointer: Id,
    memory: Memory,
}

impl<'a> Load<'a> {
    /// The pointer by which an instruction may write what is loaded. A callee may write through any that it is given.
    fn write_in(&self, inst: &'a Inst) -> Option<(Id, Memory)> {
        let passed =
            inst.args_from(1).take(if inst.op() == Op::FunctionCall { usize::MAX } else { 0 });
        let pointers = written(self.module, inst).into_iter().chain(passed).filter_map(Arg::id);
        pointers
            .map(|id| (id, Memory::of(self.module, id)))
            .find(|(_, memory)| memory.may_overlap(&self.memory))
    }

    /// The code of a block before `end`, backwards.
    fn backwards(&self, label: Key, end: Key) -> impl Iterator<Item = &'a Inst> + use<'a> {
        self.module.above(end).take_while(move |inst| inst.key() > label)
    }

    fn stores(&self) -> Option<Vec<Place>> {
        let module = self.module;
        let db = self.module.db();
        let cfg = self.function.cfg(db);
        let mut found = Vec::new();
        let own = cfg.block_at(self.inst.key())?;
        let mut pending = vec![(own, self.inst.key())];
        let mut seen = vec![false; cfg.blocks.len()];
        let mut reaches_entry = false;
        let mut crosses_call = false;
        let mut crosses_barrier = false;
        'blocks: while let Some((block, end)) = pending.pop() {
            walk::check_cancelled(db);
            for inst in self.backwards(cfg.blocks[block as usize].label.key(), end) {
                crosses_call |= inst.op() == Op::FunctionCall;
                crosses_barrier |= inst.name().contains("Barrier");
                let Some((pointer, memory)) = self.write_in(inst) else { continue };
                found.push(inst.whole_place());
                // One id can point elsewhere in each turn of a loop, but not between a store and a load that it dominates.
                let dominates = if block == own {
                    inst.key() < self.inst.key()
                } else {
                    cfg.dominators.dominates(block, own)
                };
                let replaces = matches!(
                    inst.op(),
                    Op::Store | Op::CopyMemory | Op::AtomicStore | Op::AtomicExchange
                );
                if replaces && (memory.covers(&self.memory) || pointer == self.pointer && dominates)
                {
                    continue 'blocks;
                }
            }
            reaches_entry |= block == 0;
            for &before in cfg
                .predecessors
                .from(block)
                .iter()
                .filter(|&&it| !std::mem::replace(&mut seen[it as usize], true))
            {
                pending.extend(
                    cfg.blocks[before as usize]
                        .terminator
                        .as_ref()
                        .map(|last| (before, last.key())),
                );
            }
        }
        let root = module.def(self.memory.root)?;
        found.extend(reaches_entry.then(|| root.whole_place()));
        let class =
            module.result_type(root).and_then(|ty| ty.storage()).filter(|_| root.is_variable());
        if class.is_some_and(|class| class != StorageClass::Function) {
            // Past a barrier, other invocations' stores are seen, wherever they stand.
            let is_shared = crosses_barrier && class != Some(StorageClass::Private);
            let elsewhere =
                |inst: &&Inst| is_shared || !self.function.keys(db).contains(&inst.key());
            let others =
                walk::code(module).filter(elsewhere).filter(|inst| self.write_in(inst).is_some());
            found.extend(
                others
                    .take(if is_shared || reaches_entry || crosses_call { LIMIT } else { 0 })
                    .map(Inst::whole_place),
            );
        }
        Some(found)
    }
}

fn arguments(module: Module<'_>, parameter: &Inst) -> Option<Vec<Place>> {
    let function = module.function_at(parameter.key())?;
    let header = function.header(module.db());
    let at = function
        .code(module.db())
        .filter(|it| it.op() == Op::FunctionParameter)
        .position(|it| it == parameter)?;
    let mentions = operands(module, header.result()?, header.key(), LIMIT).into_iter();
    let calls =
        mentions.filter(|arg| arg.inst().op() == Op::FunctionCall && arg.position() == Some(0));
    Some(calls.filter_map(|callee| callee.inst().arg(at + 1).map(Place::from)).collect())
}

fn of_definition(module: Module<'_>, def: &Inst) -> Option<Vec<Place>> {
    let definition = |arg: Arg<'_>| Some(module.def_of(arg)?.whole_place());
    match def.op() {
        Op::Load | Op::AtomicLoad => {
            let function = module.function_at(def.key())?;
            let pointer = def.arg(0)?.id()?;
            Load { module, inst: def, function, pointer, memory: Memory::of(module, pointer) }
                .stores()
        }
        Op::FunctionParameter => arguments(module, def),
        Op::Phi => Some(def.args_from(0).step_by(2).filter_map(definition).collect()),
        Op::Select => Some(def.args_from(1).filter_map(definition).collect()),
        Op::FunctionCall => {
            let callee = module.function_at(module.def_of(def.arg(0)?)?.key())?;
            Some(
                callee
                    .code(module.db())
                    .filter(|it| it.op() == Op::ReturnValue)
                    .map(Inst::whole_place)
                    .collect(),
            )
        }
        _ => None,
    }
}

/// The sources of the id at an offset, or else of the instruction there, in order.
pub fn sources(snapshot: &Snapshot, offset: TextSize) -> Vec<TextRange> {
    let module = snapshot.piece_at(offset).module();
    let named = id_at(snapshot, offset).and_then(|found| module.def(found.id));
    let mut candidates =
        named.into_iter().chain(snapshot.inst_before(offset).map(|(inst, ..)| inst));
    let mut places = candidates.find_map(|def| of_definition(module, def)).unwrap_or_default();
    places.sort_unstable();
    places.dedup();
    walk::ranges(snapshot, places.into_iter().take(LIMIT))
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
        let body = "OpStore %v %a ;<\nOpControlBarrier %one %one %zero\n$0%x = OpLoad %uint %v\nOpStore %v %b ;<";
        check("%v = OpVariable %w Workgroup", body);
        check(
            "%v = OpVariable %w Workgroup",
            "OpStore %v %a ;<\n$0%x = OpLoad %uint %v\nOpStore %v %b",
        );
    }

    #[test]
    fn parameters_phis_and_calls_lead_to_their_inputs() {
        let callee = "%f = OpFunction %uint None %t\n%a = OpFunctionParameter %uint\n%b = OpFunctionParameter %uint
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

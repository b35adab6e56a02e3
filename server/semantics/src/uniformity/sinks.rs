//! What must be uniform in a chunk, and which calls it makes.

use spvasm_grammar::{Capability, Decoration, Op, Scope};

use super::built_ins::is_single;
use super::descriptors::{Indexed, indexed_variables, push_constant_indexes, resource_accesses};
use super::needs::{Group, Need, Needs, Scoped, needs};
use crate::db::Db;
use crate::db::inputs::{Chunk, Function};
use crate::inst::{Arg, Inst, Place};
use crate::module::Module;
use crate::names::Id;

/// Something that must be uniform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sink {
    /// The instruction that needs it.
    pub inst: Inst,
    /// The operand that is concerned, or else the opcode.
    pub place: Place,
    /// The id in that operand.
    pub operand: Option<Id>,
    /// Why it must be uniform.
    pub need: Need,
    /// Among which invocations.
    pub group: Group,
    /// The whole name of Vulkan's rule, or nothing.
    pub vuid: &'static str,
    /// The value that must be uniform. Without one, it is the control flow.
    pub(super) value: Option<Id>,
}

/// The sinks and the calls of the part of one function that lies in a chunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Summary {
    pub sinks: Vec<Sink>,
    pub calls: Vec<Inst>,
}

struct Gatherer<'a> {
    module: Module<'a>,
    indexed: &'a Indexed,
    summary: Summary,
}

impl<'a> Gatherer<'a> {
    fn visit(&mut self, inst: &'a Inst) {
        if let Some(needs) = needs(inst.op()) {
            self.add_needs(inst, needs);
        }
        if inst.op() == Op::FunctionCall {
            self.summary.calls.push(inst.clone());
        }
        if !self.indexed.descriptor_arrays.is_empty() {
            self.add_resources(inst);
        }
        let is_chain = matches!(inst.op(), Op::AccessChain | Op::InBoundsAccessChain);
        if is_chain && !self.indexed.push_constants.is_empty() {
            for index in push_constant_indexes(self.module, inst) {
                let vuid = "VUID-StandaloneSpirv-None-04745";
                self.add(operand_sink(index, Need::Operand, Group::Subgroup, vuid));
            }
        }
    }

    fn add(&mut self, sink: Sink) {
        if !is_single(self.module, sink.group) {
            self.summary.sinks.push(sink);
        }
    }

    fn add_needs(&mut self, inst: &Inst, needs: Needs) {
        let Some(group) = self.group(inst, needs.scoped) else { return };
        let vuid = needs.vuid;
        if let Some(need) = needs.control {
            let place = inst.into();
            let inst = inst.clone();
            self.add(Sink { inst, place, operand: None, need, group, vuid, value: None });
        }
        for operand in needs.operands.iter().filter_map(|&position| inst.arg(position)) {
            self.add(operand_sink(operand, Need::Operand, group, vuid));
        }
    }

    fn group(&self, inst: &Inst, scoped: Scoped) -> Option<Group> {
        let module = self.module;
        let scope = match scoped {
            Scoped::Always(group) => return Some(group),
            Scoped::ByArgument => module.number(inst.arg(0)?)?,
            Scoped::ByMatrix => {
                module.result_type(inst).or_else(|| module.type_at(inst.arg(1)?))?.fixed(1)?
            }
        };
        // Only in a kernel must a whole subgroup reach a barrier of its own.
        let is_barrier = inst.row()?.class == "Barrier";
        let is_kernel = module.features().capabilities.contains(&Capability::Kernel);
        match Scope(scope.try_into().ok()?) {
            Scope::Subgroup if is_barrier && !is_kernel => None,
            Scope::Subgroup => Some(Group::Subgroup),
            Scope::Workgroup | Scope::QueueFamily | Scope::Device | Scope::CrossDevice => {
                Some(Group::Workgroup)
            }
            _ => None,
        }
    }

    fn add_resources(&mut self, inst: &'a Inst) {
        let module = self.module;
        for access in resource_accesses(module, inst) {
            if access
                .operand
                .id()
                .is_none_or(|id| module.has_decoration(id, Decoration::NonUniform))
            {
                continue;
            }
            let vuid = "VUID-RuntimeSpirv-subgroupSize-10149";
            let sink = operand_sink(access.operand, Need::Decoration, Group::Subgroup, vuid);
            self.add(Sink { value: Some(access.chooser), ..sink });
        }
    }
}

fn operand_sink(operand: Arg<'_>, need: Need, group: Group, vuid: &'static str) -> Sink {
    let inst = operand.inst().clone();
    let id = operand.id();
    Sink { inst, place: operand.into(), operand: id, need, group, vuid, value: id }
}

/// One for each of the chunk's functions. An edit to any other instruction leaves them equal.
#[salsa::tracked(returns(deref))]
fn sinks(db: &dyn Db, chunk: Chunk) -> Vec<(Function, Summary)> {
    let module = Module::new(db, chunk.module(db));
    let indexed = indexed_variables(db, module.id());
    let mut all = Vec::new();
    for part in chunk.parts(db) {
        let mut gatherer = Gatherer { module, indexed, summary: Summary::default() };
        for inst in part.among(chunk.code(db)).iter().filter(|inst| inst.is_whole()) {
            gatherer.visit(inst);
        }
        all.push((part.function, gatherer.summary));
    }
    all
}

/// The summaries of a function's chunks, in order.
pub(super) fn summaries(db: &dyn Db, function: Function) -> impl Iterator<Item = &Summary> {
    let of_chunks = function.chunks(db).iter().flat_map(move |&chunk| sinks(db, chunk));
    of_chunks.filter(move |(owner, _)| *owner == function).map(|(_, summary)| summary)
}

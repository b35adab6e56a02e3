//! The few instructions whose order matters to a stage, such as a mesh shader's writes.

use rustc_hash::FxHashMap;
use spvasm_semantics::{Chunk, Db, Module, written};

use super::builtin_access::is_volatile;
use crate::rules::memory::paths::Path;
use crate::rules::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Call(Id),
    SetMeshOutputs,
    WriteOutput,
    WriteDepth,
    Demote,
    /// A load of `HelperInvocation` that is not volatile.
    LoadHelper,
    BeginInterlock,
    EndInterlock,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Milestone {
    pub inst: Inst,
    pub event: Event,
}

fn event<'a>(cx: &Cx<'a>, inst: &'a Inst) -> Option<Event> {
    let path_in = |pointer: Arg<'a>, class: StorageClass| {
        let is_there = cx.type_at(pointer)?.storage() == Some(class);
        if is_there { Path::of(cx, pointer).ok() } else { None }
    };
    match inst.op() {
        Op::FunctionCall => Some(Event::Call(inst.arg(0)?.id()?)),
        Op::SetMeshOutputsEXT => Some(Event::SetMeshOutputs),
        Op::DemoteToHelperInvocation => Some(Event::Demote),
        Op::BeginInvocationInterlockEXT => Some(Event::BeginInterlock),
        Op::EndInvocationInterlockEXT => Some(Event::EndInterlock),
        Op::Store | Op::CopyMemory | Op::ExtInst => {
            let path = path_in(written(cx.module, inst)?, StorageClass::Output)?;
            let is_depth = path.builtin(cx) == Some(BuiltIn::FragDepth);
            // A store of a whole block may hold the depth too.
            let is_whole_block = path.steps.is_empty() && cx.variable_type(path.root)?.is_block();
            Some(if is_depth || is_whole_block { Event::WriteDepth } else { Event::WriteOutput })
        }
        Op::Load => {
            let path = path_in(inst.arg(0)?, StorageClass::Input)?;
            let is_helper = path.builtin(cx) == Some(BuiltIn::HelperInvocation);
            if is_helper && !is_volatile(cx, inst, &path) { Some(Event::LoadHelper) } else { None }
        }
        _ => None,
    }
}

/// An edit that adds or removes no milestone leaves this as it was.
#[salsa::tracked(returns(deref))]
fn milestones_in(db: &dyn Db, chunk: Chunk) -> Vec<Milestone> {
    let cx = Cx::new(Module::new(db, chunk.module(db)), Some(chunk));
    let mut found = Vec::new();
    for inst in chunk.code(db).iter().filter(|inst| inst.is_whole()) {
        if let Some(event) = event(&cx, inst) {
            found.push(Milestone { inst: inst.clone(), event });
        }
    }
    found
}

/// A function with its milestones in order.
pub(super) struct Body<'a> {
    pub id: Id,
    pub function: Function,
    pub milestones: Vec<&'a Milestone>,
}

impl<'a> Body<'a> {
    fn of(cx: &Cx<'a>, id: Id) -> Checked<Body<'a>> {
        let db = cx.db();
        let header = cx.def(id).filter(|def| def.op() == Op::Function).or_poisoned()?;
        let function = cx.function_at(header.key()).or_poisoned()?;
        let nearby = function.chunks(db).iter().flat_map(|&chunk| milestones_in(db, chunk));
        let keys = function.keys(db);
        let milestones = nearby.filter(|milestone| keys.contains(&milestone.inst.key())).collect();
        Ok(Body { id, function, milestones })
    }

    fn callees(&self) -> impl Iterator<Item = Id> + '_ {
        self.milestones.iter().filter_map(|milestone| match milestone.event {
            Event::Call(callee) => Some(callee),
            _ => None,
        })
    }
}

/// The functions that an entry point reaches, each after those that it calls.
pub(super) fn bodies<'a>(cx: &Cx<'a>, entry: EntryPoint<'a>) -> Checked<Vec<Body<'a>>> {
    let mut finished = Vec::new();
    // A function is here once it has been entered, and holds its body until it is finished.
    let mut entered: FxHashMap<Id, Option<Body<'a>>> = FxHashMap::default();
    let mut pending = vec![entry.function];
    while let Some(&id) = pending.last() {
        if let Some(body) = entered.get_mut(&id) {
            finished.extend(body.take());
            pending.pop();
            continue;
        }
        let body = Body::of(cx, id)?;
        pending.extend(body.callees().filter(|callee| !entered.contains_key(callee)));
        entered.insert(id, Some(body));
    }
    Ok(finished)
}

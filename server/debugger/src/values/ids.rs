//! The value of an id, for one invocation at one instruction.

use spvasm_grammar::Op;
use spvasm_script::data::{Layout, List, ListKind, Shape};
use spvasm_script::{self as script, Root};
use spvasm_semantics::{Id, Inst};
use spvasm_simulator::stepping::{Extent, Home, Invocation};

use super::value::{Store, Value};
use crate::debuggee::{Debuggee, Result};
use crate::types::{Unit, single};

/// Where names are looked up.
#[derive(Clone)]
pub struct Context {
    pub invocation: Invocation,
    /// The instruction that is about to run, or the call that is under way. Without one, the
    /// invocation has only global variables.
    pub inst: Option<Inst>,
    /// Which of the source's frames at that instruction it is, from the innermost.
    pub inlined_frame: usize,
}

impl Debuggee<'_> {
    /// The innermost frame of an invocation.
    pub(crate) fn context_of(&self, invocation: Invocation, inlined_frame: usize) -> Context {
        let site = self.replay.stack(invocation).first().copied();
        Context { invocation, inst: site.map(|site| self.replay.inst(site).clone()), inlined_frame }
    }

    /// Whether every way to the context's instruction has passed a definition in its function. The
    /// registers of any other hold what an earlier turn, call or workgroup left.
    pub(crate) fn has_run(&self, context: &Context, def: &Inst) -> bool {
        let Some(here) = &context.inst else { return false };
        let Some(function) = self.module.function_at(here.key()) else { return false };
        let db = self.module.db();
        if !function.keys(db).contains(&def.key()) || def.key() >= here.key() {
            return false;
        }
        let cfg = function.cfg(db);
        match (cfg.block_at(def.key()), cfg.block_at(here.key())) {
            (Some(defining), Some(own)) => cfg.dominators.dominates(defining, own),
            (None, _) => true,
            (Some(_), None) => false,
        }
    }

    /// A result. For a variable it is what that holds, as in a `;!` comment.
    pub(crate) fn value_of(&self, context: &Context, id: Id) -> Result<Value> {
        let name = || self.module.spell(id);
        let def = self.module.def(id).ok_or_else(|| format!("`{}` is not defined", name()))?;
        let extents = self.variables.get(&id);
        let is_shared = extents.is_some_and(|extents| extents[0].home != Home::Invocation);
        let is_local = self.module.function_at(def.key()).is_some();
        let is_value = self.module.result_type(def).is_some_and(|ty| !ty.is_void());
        if !is_value || def.op() == Op::Function {
            return Err(format!("`{}` is an `{}`, which has no value", name(), def.name()));
        }
        if is_local && !is_shared && !self.has_run(context, def) {
            return Err(format!("`{}` has no value here", name()));
        }
        let value = match extents {
            Some(extents) => self.contents(context.invocation, id, extents),
            None if def.is_variable() => self.resource_named(context.invocation, id),
            None => self.result(context.invocation, id),
        };
        value.ok_or_else(|| format!("the run does not use `{}`", name()))
    }

    fn result(&self, invocation: Invocation, id: Id) -> Option<Value> {
        let layout = self.types.layout(self.module.type_of(id)?, Unit::Scalars)?;
        match self.replay.first_register(id) {
            Some(first) => {
                Some(Value { layout, store: Store::Registers(invocation), offset: first as usize })
            }
            // Only debug information names it.
            None => Some(Value::of_bits(layout, self.types.constant(id)?)),
        }
    }

    fn contents(&self, invocation: Invocation, id: Id, extents: &[Extent]) -> Option<Value> {
        // A function has a copy of a `ByVal` parameter for each call of it.
        let is_current = |extent: &&Extent| {
            let pointer = self.result(invocation, id).and_then(|it| it.sample(&self.replay));
            pointer.is_some_and(|pointer| pointer.bits == extent.address)
        };
        let extent = extents.iter().find(is_current).unwrap_or(&extents[0]);
        if extent.descriptors.is_some() {
            let addresses = extents.iter().filter_map(|it| self.resources.get(it.resource?));
            let pointer = single(Shape::Pointer(None));
            let layout = Layout::packed(ListKind::Array, pointer, Some(extents.len()));
            return Some(Value::of_bits(layout, addresses.copied()));
        }
        // Once an invocation has ended, the name of its output means the frame's.
        let has_ended = self.replay.subgroup_of(invocation).is_empty();
        if (extent.resource.is_some() || has_ended)
            && let Some(value) = self.resource_named(invocation, id)
        {
            return Some(value);
        }
        let mut layout = self.types.convert(extent.layout.as_ref()?, Unit::Bytes)?;
        if extent.is_repeated {
            layout = self.repeated(extent, layout, extent.address);
        }
        Some(Value::in_memory(layout.fitted(extent.size as usize), invocation, extent.address))
    }

    /// The elements of a kernel's buffer, from an address to its end.
    pub(crate) fn repeated(&self, extent: &Extent, element: Layout, address: u64) -> Layout {
        let stride = extent.layout.as_ref().map_or(1, |layout| layout.size.max(1)) as usize;
        let room = (extent.address + extent.size).saturating_sub(address) as usize;
        let element = element.into();
        let len = Some(room / stride);
        Shape::List(List { kind: ListKind::Array, element, stride, len }).into()
    }

    fn resource_named(&self, invocation: Invocation, id: Id) -> Option<Value> {
        let root = Root::Id(self.module.spell(id));
        self.resource_at(invocation, &script::Place { root, span: 0..0, steps: Vec::new() }).ok()
    }

    /// What a place means in an `expect` statement.
    pub(crate) fn resource_at(
        &self,
        invocation: Invocation,
        place: &script::Place,
    ) -> Result<Value> {
        let selection = self.plan().select(place).map_err(|problem| problem.message)?;
        let selection = selection.ok_or("a sampler has no contents")?;
        let address = self.resources[selection.resource] + selection.offset as u64;
        Ok(Value::in_memory(selection.layout, invocation, address))
    }

    /// The whole of one of the plan's resources, unless it is a sampler.
    pub(crate) fn resource(&self, invocation: Invocation, index: usize) -> Option<Value> {
        let layout = self.plan().blocks.get(index)?.layout.clone()?;
        Some(Value::in_memory(layout, invocation, self.resources[index]))
    }
}

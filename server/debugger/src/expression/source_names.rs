//! The source's variables, with their values.

use spvasm_grammar::Op;
use spvasm_script::Step;
use spvasm_script::data::{Layout, Shape};
use spvasm_semantics::debug_info::Binding;
use spvasm_semantics::{Id, Inst, Key};

use crate::debuggee::{Debuggee, Result};
use crate::types::{record, single};
use crate::values::{Context, Value};

/// What glslang calls the variable that carries an argument.
const ARGUMENT_COPY: &str = "param";
const OPTIMIZED_AWAY: &str = "optimized away";

/// A variable of the source.
pub struct Named {
    pub name: String,
    pub value: Result<Value>,
    /// The line that declares it.
    pub line: Option<u32>,
}

/// A type without its offsets, for a copy of its scalars.
fn packed(layout: &Layout) -> Layout {
    match &layout.shape {
        Shape::Scalar(_) | Shape::Pointer(_) => single(layout.shape.clone()),
        Shape::List(list) => Layout::packed(list.kind, packed(&list.element), list.len),
        Shape::Struct(name, members) => {
            record(name, members.iter().map(|it| (it.name.clone(), packed(&it.layout))))
        }
    }
}

impl Debuggee<'_> {
    /// The value of the variable that a name means in the source, if it means one.
    pub(crate) fn source_value(&self, context: &Context, name: &str) -> Option<Result<Value>> {
        let find = |all: Vec<Named>| all.into_iter().find(|named| named.name == name);
        let named = find(self.locals(context)).or_else(|| find(self.globals(context)))?;
        Some(named.value)
    }

    /// The local variables that a frame sees, from the innermost scope.
    pub(crate) fn locals(&self, context: &Context) -> Vec<Named> {
        let Some(inst) = &context.inst else { return Vec::new() };
        if self.info.bindings().iter().all(|binding| binding.variable.is_global) {
            return self.locals_by_name(context, inst);
        }
        let frames = self.info.frames(inst.key());
        let Some(frame) = frames.get(context.inlined_frame) else { return Vec::new() };
        let bindings = self.info.locals(inst.key(), frame);
        let mut locals = Vec::new();
        for bindings in bindings.chunk_by(|one, other| one.variable.id == other.variable.id) {
            let variable = bindings[0].variable;
            locals.push(Named {
                name: variable.name.into(),
                value: self.assembled(context, bindings),
                line: variable.declared.map(|position| position.line),
            });
        }
        locals
    }

    /// Without a debug set, as from `glslang -g`, the variables and parameters that have an
    /// `OpName`.
    fn locals_by_name(&self, context: &Context, inst: &Inst) -> Vec<Named> {
        let module = self.module;
        let Some(function) = module.function_at(inst.key()) else { return Vec::new() };
        let mut seen: Vec<(&str, &Inst)> = Vec::new();
        for def in function.code(module.db()) {
            if !def.is_variable() && def.op() != Op::FunctionParameter {
                continue;
            }
            let Some(name) = def.result().and_then(|id| module.debug_name(id)) else { continue };
            if name.is_empty() || name == ARGUMENT_COPY || !self.has_run(context, def) {
                continue;
            }
            match seen.iter_mut().find(|(other, _)| *other == name) {
                Some((_, twin)) if self.last_use(def, inst) > self.last_use(twin, inst) => {
                    *twin = def
                }
                Some(_) => {}
                None => seen.push((name, def)),
            }
        }
        let mut locals = Vec::new();
        for (name, def) in seen {
            let Some(id) = def.result() else { continue };
            locals.push(Named { name: name.into(), value: self.behind(context, id), line: None });
        }
        locals
    }

    /// Such names have no scopes. Of two variables with one name, as in two loops, a frame sees the
    /// one that the code above it has named last.
    fn last_use(&self, def: &Inst, here: &Inst) -> Option<Key> {
        let uses = self.module.mentions(def.result()?).map(|arg| arg.inst().key());
        uses.filter(|&key| def.key() < key && key <= here.key()).max()
    }

    /// The source's global variables. The members of a block without a name are globals too.
    pub(crate) fn globals(&self, context: &Context) -> Vec<Named> {
        let module = self.module;
        let mut globals = Vec::new();
        for &id in self.variables.keys() {
            if !module.def(id).is_some_and(Inst::is_global_variable) {
                continue;
            }
            let Ok(value) = self.value_of(context, id) else { continue };
            let name = self.info.source_name(id).or(module.debug_name(id)).unwrap_or_default();
            if !name.is_empty() {
                globals.push(Named { name: name.into(), value: Ok(value), line: None });
            } else if let Shape::Struct(_, members) = &value.layout.shape {
                for member in members.iter().filter(|it| it.name.parse::<u32>().is_err()) {
                    let value = Ok(value.part(&member.layout, member.offset));
                    globals.push(Named { name: member.name.clone(), value, line: None });
                }
            }
        }
        globals
    }

    /// What an id holds or, if it is a pointer to a function's variable, what that holds.
    fn behind(&self, context: &Context, id: Id) -> Result<Value> {
        let value = self.value_of(context, id)?;
        if self.variables.contains_key(&id) {
            return Ok(value);
        }
        if self.elements_at(context.invocation, &value).is_some() {
            return Ok(value);
        }
        Ok(self.pointee(context.invocation, &value).unwrap_or(value))
    }

    fn bound(&self, context: &Context, binding: &Binding) -> Result<Value> {
        let holder = binding.holder.ok_or(OPTIMIZED_AWAY)?;
        if let Some(here) = &context.inst
            && !binding.is_pointer
            && self.info.may_be_replaced(binding, here.key())
        {
            return Err(OPTIMIZED_AWAY.into());
        }
        let value = if binding.is_pointer {
            self.behind(context, holder)
        } else {
            self.value_of(context, holder)
        };
        value.map_err(|_| OPTIMIZED_AWAY.into())
    }

    /// A variable's value from its bindings: one for all of it, some for its parts, or both.
    fn assembled(&self, context: &Context, bindings: &[&Binding]) -> Result<Value> {
        // Slang also states each new value, but the memory holds it whichever way was taken.
        if let Some(storage) = bindings.first().and_then(|first| self.info.storage_of(first))
            && let Ok(value) = self.bound(context, storage)
        {
            return Ok(value);
        }
        match bindings {
            [only] if only.indexes.is_empty() => self.bound(context, only),
            [whole, parts @ ..] if whole.indexes.is_empty() => match self.bound(context, whole) {
                Ok(whole) => self.overwritten(context, &whole, parts),
                Err(_) => self.of_parts(context, parts),
            },
            parts => self.of_parts(context, parts),
        }
    }

    fn indexes(&self, context: &Context, binding: &Binding) -> Option<Vec<usize>> {
        let index =
            |&id| Some(self.value_of(context, id).ok()?.sample(&self.replay)?.bits as usize);
        binding.indexes.iter().map(index).collect()
    }

    fn overwritten(&self, context: &Context, whole: &Value, parts: &[&Binding]) -> Result<Value> {
        let mut samples = whole.samples(&self.replay)?;
        let layout = packed(&whole.layout);
        for binding in parts {
            let mut target = Value::computed(layout.clone(), Vec::new());
            for index in self.indexes(context, binding).ok_or(OPTIMIZED_AWAY)? {
                target = match target.layout.shape {
                    Shape::Struct(..) => target.descend(&Step::Member(index.to_string()))?,
                    _ => target.descend(&Step::Index(index))?,
                };
            }
            let part = self.bound(context, binding)?.samples(&self.replay)?;
            let replaced = samples.iter_mut().skip(target.offset).take(target.layout.scalars);
            for (old, new) in replaced.zip(part) {
                *old = new;
            }
        }
        Ok(Value::computed(layout, samples))
    }

    /// A struct of the parts that are known, as after the scalar replacement of a variable.
    fn of_parts(&self, context: &Context, parts: &[&Binding]) -> Result<Value> {
        let mut known = Vec::new();
        for binding in parts {
            if let Some(indexes) = self.indexes(context, binding)
                && let Ok(value) = self.bound(context, binding)
            {
                known.push((indexes, value));
            }
        }
        let (Some(first), false) = (parts.first(), known.is_empty()) else {
            return Err(OPTIMIZED_AWAY.into());
        };
        known.sort_by(|(one, _), (other, _)| one.cmp(other));
        let mut members = Vec::new();
        let mut samples = Vec::new();
        for (indexes, value) in known {
            samples.extend(value.samples(&self.replay)?);
            members.push((first.variable.part_name(self.module, &indexes), packed(&value.layout)));
        }
        Ok(Value::computed(record(first.variable.name, members), samples))
    }
}

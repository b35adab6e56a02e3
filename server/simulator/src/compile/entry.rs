//! The code round an entry point's function: it gives the inputs, makes the call, and hands on the
//! outputs.

use spvasm_grammar::{ExecutionMode, StorageClass};
use spvasm_job::{Argument, Dispatch, Stage};
use spvasm_semantics::{Arg, EntryPoint, Id, Inst, Ty};

use super::compiler::{Compiler, checked_move};
use super::functions::parameters_of;
use super::{stages, variables};
use crate::program::{Access, Action, Entry, Owner, Space, Value};
use crate::refusal::{Refusal, Required, Result, require};

/// The variables of an entry point whose initializers matter even if no code names them: an output
/// is handed on, and a `Workgroup` block shares its memory with the others.
pub fn implicitly_used(entry: EntryPoint<'_>) -> impl Iterator<Item = Id> {
    let class_of = move |id: Id| entry.module.def(id).and_then(Inst::variable_class);
    let interface = entry.interface().filter_map(Arg::id);
    interface.filter(move |&id| {
        matches!(class_of(id), Some(StorageClass::Output | StorageClass::Workgroup))
    })
}

pub fn define<'a>(
    compiler: &mut Compiler<'a>,
    entry: EntryPoint<'a>,
    dispatch: &Dispatch,
) -> Result<()> {
    let module = compiler.module;
    compiler.entry = Some(entry);
    compiler.program.entries.push(Entry {
        name: entry.name.into(),
        start: compiler.next_site(),
        groups_quads: entry.mode(ExecutionMode::DerivativeGroupQuadsKHR).is_some(),
    });

    let used = module.call_graph().used_globals(entry.function);
    let mut variables: Vec<Id> =
        used.iter().map(|it| it.id).chain(implicitly_used(entry)).collect();
    variables.retain(|id| compiler.private_offsets.contains_key(id));
    variables.sort_unstable();
    variables.dedup();
    for &variable in &variables {
        compiler.inst = module.def(variable).required()?;
        variables::initialize_private(compiler)?;
        stages::give_input(compiler, &dispatch.stage).map_err(|it| it.at(compiler.inst))?;
    }

    let function = *compiler.function_indexes.get(&entry.function).ok_or_else(|| {
        Refusal::new(format!("cannot run `{}`, whose function has no body", entry.name))
    })?;
    let parameters = parameters_of(compiler, compiler.declared[function as usize].function);
    let given: &[Argument] = match &dispatch.stage {
        Stage::Kernel(arguments) => arguments,
        _ => &[],
    };
    require(given.len() == parameters.len())?;
    let mut arguments = Vec::new();
    for (parameter, &argument) in parameters.into_iter().zip(given) {
        compiler.inst = parameter;
        let value = give_argument(compiler, argument).map_err(|it| it.at(parameter))?;
        arguments.push(checked_move(compiler.result()?, value)?);
    }

    compiler.inst = entry.inst;
    compiler.emit(Action::Call { function, arguments });
    stages::emit_outputs(compiler, &dispatch.stage, &variables)?;
    compiler.emit(Action::Return(None));
    Ok(())
}

/// The value of the current instruction, which is a kernel's parameter.
fn give_argument(compiler: &mut Compiler, argument: Argument) -> Result<Value> {
    let id = compiler.result_id()?;
    let pointee = compiler.result_type()?.pointee();
    let layout = pointee.and_then(|pointee| compiler.types.layout(pointee).ok());
    let owner = Owner { id: Some(id), layout, is_repeated: true, descriptor: None };
    let bits = match argument {
        Argument::Value(resource) => return give_value(compiler, resource, pointee),
        Argument::Null => 0,
        Argument::Opaque(resource) => resource as u64,
        Argument::Local(size) => variables::allocate_local(compiler, size, owner)?,
        Argument::Pointer(resource) => {
            let allocation = &mut compiler.program.addresses.allocations[resource];
            allocation.owner = owner;
            allocation.base
        }
    };
    Ok(compiler.literal(bits)?.into())
}

/// A value, or a pointer to the invocation's own copy of one.
fn give_value<'a>(
    compiler: &mut Compiler<'a>,
    resource: usize,
    pointee: Option<Ty<'a>>,
) -> Result<Value> {
    let id = compiler.result_id()?;
    let layout = compiler.types.layout(pointee.unwrap_or(compiler.result_type()?))?;
    let leaves = compiler.types.leaves(&layout)?;
    let size = compiler.program.buffers[resource].size as u64;
    let source = compiler.allocate(Space::Global(resource as u32), 0, size, Owner::default())?;
    let source = compiler.literal(source)?;
    let value = compiler.temporary(leaves.len() as u32)?;
    compiler.emit_load(Access::unshared(source, leaves, false), value)?;
    if pointee.is_none() {
        return Ok(value);
    }
    variables::private_copy(compiler, id, &layout, value)
}

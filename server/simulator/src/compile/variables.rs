//! Gives each variable its memory and its address.

use std::sync::Arc;

use spvasm_grammar::{Decoration, LinkageType, Op, StorageClass};
use spvasm_semantics::layout::Layout;
use spvasm_semantics::{Arg, Decorated, Id, Inst, Module, Ty};

use super::compiler::{Compiler, Provenance};
use super::memory;
use super::row::Row;
use crate::limits;
use crate::program::{Access, Action, BufferPlan, Descriptor, MemoryClass, Owner, Space, Value};
use crate::refusal::{Refusal, Required, Result};

pub const ROWS: &[Row] = &[
    Row(&[Op::Variable, Op::UntypedVariableKHR], variable),
    Row(&[Op::LifetimeStart, Op::LifetimeStop], lifetime),
];

/// Variables start at multiples of this, so that no two share a place of the race checks.
const ALIGNMENT: usize = 8;

fn variable(compiler: &mut Compiler) -> Result<()> {
    let inst = compiler.inst;
    let id = compiler.result_id()?;
    let class = inst.variable_class().required()?;
    let module = compiler.module;
    let is_input = module.has_decoration(id, Decoration::BuiltIn) && class != StorageClass::Output;
    let address = match class {
        _ if is_input => private(compiler, id)?,
        StorageClass::Function
        | StorageClass::Private
        | StorageClass::Input
        | StorageClass::Output => private(compiler, id)?,
        StorageClass::Workgroup => workgroup(compiler, id)?,
        StorageClass::PushConstant => push_constants(compiler, id)?,
        _ if module.has_decoration(id, Decoration::Binding) => descriptors(compiler, id, class)?,
        StorageClass::CrossWorkgroup | StorageClass::UniformConstant => {
            program_scope(compiler, id)?
        }
        other => return Err(Refusal::new(format!("has no memory of the class `{other}`"))),
    };
    compiler.preset(id, address)?;
    compiler.set_provenance(Provenance { root: Some(id), ..Provenance::default() })?;

    if class == StorageClass::Function {
        initialize_private(compiler)?;
    } else if let Some(initializer) = initializer(inst)
        && compiler.buffers_of.contains_key(&id)
    {
        memory::initialize(compiler, id, initializer)?;
    }
    Ok(())
}

fn initializer(variable: &Inst) -> Option<Id> {
    let at = if variable.op() == Op::UntypedVariableKHR { 2 } else { 1 };
    variable.arg(at).and_then(Arg::id)
}

/// The layout of what the current instruction's variable holds.
fn layout(compiler: &mut Compiler) -> Result<Arc<Layout>> {
    compiler.types.layout(compiler.module.variable_type(compiler.inst).required()?)
}

fn owner(id: Id, layout: &Arc<Layout>) -> Owner {
    Owner { id: Some(id), layout: Some(layout.clone()), ..Owner::default() }
}

fn private(compiler: &mut Compiler, id: Id) -> Result<u64> {
    let layout = layout(compiler)?;
    allocate_private(compiler, id, &layout)
}

/// Gives an id room in each invocation's memory.
pub fn allocate_private(compiler: &mut Compiler, id: Id, layout: &Arc<Layout>) -> Result<u64> {
    let start = compiler.program.private_size.next_multiple_of(ALIGNMENT);
    let end = layout.size.saturating_add(start as u64);
    if end > limits::PRIVATE_MEMORY {
        let what = "bytes in an invocation's variables";
        return Err(Refusal::limit(limits::PRIVATE_MEMORY, what, end));
    }
    compiler.program.private_size = end as usize;
    compiler.private_offsets.insert(id, start);
    compiler.allocate(Space::Private, start as u64, layout.size, owner(id, layout))
}

/// Stores a value in the invocation's memory for a `ByVal` parameter, and gives the pointer to it.
pub fn private_copy(
    compiler: &mut Compiler,
    parameter: Id,
    layout: &Arc<Layout>,
    value: Value,
) -> Result<Value> {
    let leaves = compiler.types.leaves(layout)?;
    let copy = allocate_private(compiler, parameter, layout)?;
    let copy = compiler.literal(copy)?;
    compiler.emit_store(parameter, Access::unshared(copy, leaves, true), value, 0)?;
    Ok(copy.into())
}

/// Gives the current instruction's variable, which is an invocation's own, its first contents.
pub fn initialize_private(compiler: &mut Compiler) -> Result<()> {
    let id = compiler.result_id()?;
    forget(compiler, id)?;
    match initializer(compiler.inst) {
        Some(initializer) => memory::initialize(compiler, id, initializer),
        None => Ok(()),
    }
}

fn forget(compiler: &mut Compiler, variable: Id) -> Result<()> {
    let module = compiler.module;
    let ty = module.def(variable).and_then(|def| module.variable_type(def));
    if let (Some(&start), Some(ty)) = (compiler.private_offsets.get(&variable), ty) {
        let size = compiler.types.layout(ty)?.size as usize;
        compiler.emit(Action::Forget(start..start + size));
    }
    Ok(())
}

/// Only a lifetime that covers a whole variable is followed.
fn lifetime(compiler: &mut Compiler) -> Result<()> {
    let pointer = compiler.id(0)?;
    if compiler.provenance(pointer).root == Some(pointer) && compiler.word(1)? == 0 {
        forget(compiler, pointer)?;
    }
    Ok(())
}

/// Variables that are `Block`s all start at the same byte.
fn workgroup(compiler: &mut Compiler, id: Id) -> Result<u64> {
    let layout = layout(compiler)?;
    let is_block = compiler.module.variable_type(compiler.inst).is_some_and(Ty::is_block);
    let start = if is_block { 0 } else { compiler.program.workgroup_memory.size };
    let start = start.next_multiple_of(ALIGNMENT);
    let address = allocate_workgroup(compiler, start, layout.size, owner(id, &layout))?;
    // The only initializer that the class allows is null.
    if initializer(compiler.inst).is_some() {
        compiler.program.workgroup_memory.zeroed.push(start..start + layout.size as usize);
    }
    Ok(address)
}

/// Gives a kernel's argument some `Workgroup` memory of its own.
pub fn allocate_local(compiler: &mut Compiler, size: u64, owner: Owner) -> Result<u64> {
    let start = compiler.program.workgroup_memory.size.next_multiple_of(ALIGNMENT);
    allocate_workgroup(compiler, start, size, owner)
}

fn allocate_workgroup(
    compiler: &mut Compiler,
    start: usize,
    size: u64,
    owner: Owner,
) -> Result<u64> {
    let end = size.saturating_add(start as u64);
    if end > limits::WORKGROUP_MEMORY {
        return Err(Refusal::limit(limits::WORKGROUP_MEMORY, "bytes of `Workgroup` memory", end));
    }
    let plan = &mut compiler.program.workgroup_memory;
    plan.size = plan.size.max(end as usize);
    compiler.allocate(Space::Workgroup, start as u64, size, owner)
}

fn push_constants(compiler: &mut Compiler, id: Id) -> Result<u64> {
    let layout = layout(compiler)?;
    let size = layout.size.min(u32::MAX.into());
    compiler.allocate(Space::Push, 0, size, owner(id, &layout))
}

/// The name under which a variable or a function is imported.
pub fn imported_name<'a>(module: Module<'a>, id: Id) -> Option<&'a str> {
    let name = module.decoration(id, Decoration::LinkageAttributes)?.parameter()?;
    let linkage = name.following().next()?.get::<LinkageType>()?;
    if linkage == LinkageType::Import { name.string() } else { None }
}

fn program_scope(compiler: &mut Compiler, id: Id) -> Result<u64> {
    let module = compiler.module;
    if imported_name(module, id).is_some() {
        let name = module.spell(id);
        return Err(Refusal::new(format!("cannot supply `{name}`, which the module imports")));
    }
    let layout = layout(compiler)?;
    let earlier = &compiler.program.buffers[compiler.job.resources.len()..];
    let total = earlier.iter().fold(layout.size, |sum, it| sum.saturating_add(it.size as u64));
    if total > limits::PROGRAM_MEMORY {
        let what = "bytes in program-scope variables";
        return Err(Refusal::limit(limits::PROGRAM_MEMORY, what, total));
    }
    let index = compiler.program.buffers.len();
    compiler.program.buffers.push(BufferPlan {
        size: layout.size as usize,
        class: MemoryClass::Buffer,
        is_written: false,
        granule: None,
    });
    compiler.buffers_of.insert(id, vec![index]);
    compiler.allocate(Space::Global(index as u32), 0, layout.size, owner(id, &layout))
}

/// Whether a type that a variable of a class holds is an array of descriptors.
pub fn is_descriptor_array(compiler: &Compiler, ty: Ty, class: StorageClass) -> bool {
    let Some(element) = ty.element() else { return false };
    match class {
        _ if compiler.program.is_kernel || !ty.is_array() => false,
        StorageClass::UniformConstant => true,
        StorageClass::Uniform | StorageClass::StorageBuffer => element.is_block(),
        _ => false,
    }
}

/// Each descriptor is an allocation, one page after the last.
fn descriptors(compiler: &mut Compiler, id: Id, class: StorageClass) -> Result<u64> {
    let module = compiler.module;
    let number = |decoration| module.decoration(id, decoration).and_then(Decorated::word);
    let set = number(Decoration::DescriptorSet).unwrap_or(0);
    let binding = number(Decoration::Binding).required()?;
    let mut bound = Vec::new();
    for (index, resource) in compiler.job.resources.iter().enumerate() {
        if let Some(slot) = resource.slot
            && (slot.set, slot.binding) == (set, binding)
        {
            bound.push((slot.element, index));
        }
    }
    bound.sort_unstable();
    let indexes: Vec<usize> = bound.iter().map(|&(_, index)| index).collect();
    let is_complete = bound.iter().zip(0..).all(|(&(element, _), expected)| element == expected);
    if indexes.is_empty() || !is_complete {
        let name = module.spell(id);
        return Err(Refusal::new(format!("needs a value for each descriptor of `{name}`")));
    }

    let mut ty = module.variable_type(compiler.inst);
    let is_array = ty.is_some_and(|ty| is_descriptor_array(compiler, ty, class));
    if is_array {
        ty = ty.and_then(Ty::element);
    }
    let layout = ty.map(|ty| compiler.types.layout(ty)).transpose()?;
    let mut addresses = Vec::new();
    for (&index, element) in indexes.iter().zip(0..) {
        let descriptor = Descriptor { index: element, count: indexes.len() as u32 };
        let owner = Owner {
            id: Some(id),
            layout: layout.clone(),
            is_repeated: false,
            descriptor: if is_array { Some(descriptor) } else { None },
        };
        let size = compiler.program.buffers[index].size as u64;
        addresses.push(compiler.allocate(Space::Global(index as u32), 0, size, owner)?);
    }
    compiler.buffers_of.insert(id, indexes);
    Ok(addresses[0])
}

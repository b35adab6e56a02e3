//! The accesses to arrays of descriptors, and to arrays in push constants.

use rustc_hash::FxHashSet;
use spvasm_grammar::{Capability, Op, StorageClass};

use crate::db::Db;
use crate::db::inputs::ModuleId;
use crate::inst::{Arg, Inst};
use crate::module::Module;
use crate::names::Id;
use crate::types::Ty;
use crate::variables::Derivation;

/// The variables of a Vulkan module that may be indexed only uniformly.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Indexed {
    pub descriptor_arrays: FxHashSet<Id>,
    /// The push constants that hold an array.
    pub push_constants: FxHashSet<Id>,
}

#[salsa::tracked]
pub(super) fn indexed_variables(db: &dyn Db, id: ModuleId) -> Indexed {
    let module = Module::new(db, id);
    let mut indexed = Indexed::default();
    if !module.target().is_vulkan() {
        return indexed;
    }
    // With descriptor heaps, every access is taken as non-uniform.
    let has_heaps = module.features().capabilities.contains(&Capability::DescriptorHeapEXT);
    for variable in module.all(Op::Variable) {
        let (Some(id), Some(class)) = (variable.result(), variable.variable_class()) else {
            continue;
        };
        let ty = || module.variable_type(variable);
        match class {
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
                if !has_heaps && ty().is_some_and(Ty::is_array) =>
            {
                indexed.descriptor_arrays.insert(id);
            }
            StorageClass::PushConstant if ty().and_then(|ty| ty.find(Ty::is_array)).is_some() => {
                indexed.push_constants.insert(id);
            }
            _ => {}
        }
    }
    indexed
}

/// An access to a resource that may come from an array.
pub(super) struct ResourceAccess<'a> {
    /// The pointer or the image, which must be decorated if the resource is not uniform.
    pub operand: Arg<'a>,
    /// The value that chooses the resource: an index, or else the image itself.
    pub chooser: Id,
}

/// The operands through which an instruction reads or writes memory.
fn accessing_operands(inst: &Inst) -> usize {
    match inst.op() {
        Op::Load | Op::Store => 1,
        Op::CopyMemory | Op::CopyMemorySized => 2,
        Op::SampledImage | Op::Image | Op::ImageSparseTexelsResident => 0,
        _ => match inst.row().map_or("", |row| row.class) {
            "Atomic" => 1,
            "Image" if !inst.name().starts_with("OpImageQuery") => 1,
            _ => 0,
        },
    }
}

pub(super) fn resource_accesses<'a>(
    module: Module<'a>,
    inst: &'a Inst,
) -> impl Iterator<Item = ResourceAccess<'a>> {
    let operands = inst.args_from(0).take(accessing_operands(inst));
    operands.filter_map(move |operand| resource_access(module, operand))
}

fn resource_access<'a>(module: Module<'a>, operand: Arg<'a>) -> Option<ResourceAccess<'a>> {
    let ty = module.type_of(operand.id()?)?;
    if ty.image().is_some() {
        return Some(ResourceAccess { operand, chooser: operand.id()? });
    }
    let pointer = match ty.storage()? {
        StorageClass::Uniform | StorageClass::StorageBuffer => operand,
        StorageClass::Image => Derivation::of(module, operand.id()?)?.root.arg(0)?,
        _ => return None,
    };
    let derivation = Derivation::of(module, pointer.id()?)?;
    let (indexes, _) = derivation.indexes(module);
    let index = indexes.first()?;
    let is_array =
        derivation.root.is_variable() && module.variable_type(derivation.root)?.is_array();
    let is_dynamic = is_array && !module.def_of(*index)?.is_constant();
    if is_dynamic { Some(ResourceAccess { operand, chooser: index.id()? }) } else { None }
}

/// The indexes of an access chain that go into an array of the push constants.
pub(super) fn push_constant_indexes<'a>(module: Module<'a>, chain: &'a Inst) -> Vec<Arg<'a>> {
    let mut found = Vec::new();
    let base = chain.arg(0).and_then(|base| module.type_at(base));
    if base.and_then(Ty::storage) != Some(StorageClass::PushConstant) {
        return found;
    }
    let mut reached = base.and_then(Ty::pointee);
    for index in chain.args_from(1) {
        let Some(ty) = reached else { break };
        let constant = module.number(index);
        if ty.is_array() && constant.is_none() {
            found.push(index);
        }
        reached = ty.child(constant.unwrap_or(u64::MAX));
    }
    found
}

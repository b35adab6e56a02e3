//! Reads a module's entry points, resources and specialization constants.

use rustc_hash::FxHashMap;
use spvasm_grammar::{Decoration, ExecutionModel, Op, StorageClass};
use spvasm_semantics::{Decorated, EntryPoint, Id, Inst, Module, Specialized, Ty};

use super::declared::alias;
use super::handles::opaque;
use super::image_uses::ImageUses;
use super::layouts::{Layouts, scalar, words};
use super::{kernel, stage, workgroup};
use crate::interface::{Entry, Interface, Role, SpecConstant, Variable};

/// The specialization constants that have a `SpecId`.
pub fn constants(module: Module) -> Vec<SpecConstant> {
    let constant = |id: Id| {
        let scalar = scalar(module.type_of(id)?)?;
        let bits = match module.default_value(id)? {
            spvasm_semantics::Scalar::Bool(value) => value.into(),
            spvasm_semantics::Scalar::Number(bits, _) => bits,
        };
        Some(SpecConstant {
            name: module.spell(id),
            alias: alias(module, id),
            id: module.decoration(id, Decoration::SpecId)?.word()?,
            scalar,
            default: scalar.read(&bits.to_le_bytes(), 0),
        })
    };
    let decorations = module.decorating(Decoration::SpecId).iter();
    decorations.filter_map(|inst| constant(inst.arg(0)?.id()?)).collect()
}

impl Interface {
    /// A module's interface. `given` holds the bits of specialization constants by `SpecId`, since
    /// sizes follow them.
    pub fn of(module: Module, given: &[(u32, u64)]) -> Interface {
        let mut reader = Reader {
            module,
            given,
            layouts: Layouts::new(module, Specialized::new(module, given.iter().copied())),
            image_uses: ImageUses::of(module),
            variables: Vec::new(),
            indexes: FxHashMap::default(),
        };
        for inst in module.global_variables() {
            if let Some(id) = inst.result()
                && let Some(variable) = reader.variable(id, inst)
            {
                reader.indexes.insert(id, reader.variables.len());
                reader.variables.push(variable);
            }
        }
        Interface {
            entries: module.entry_points().map(|point| reader.entry(point)).collect(),
            variables: reader.variables,
            constants: constants(module),
            pointees: reader.layouts.pointees(),
        }
    }
}

struct Reader<'a> {
    module: Module<'a>,
    given: &'a [(u32, u64)],
    layouts: Layouts<'a>,
    image_uses: ImageUses,
    variables: Vec<Variable>,
    /// The index of each global variable among `variables`.
    indexes: FxHashMap<Id, usize>,
}

impl<'a> Reader<'a> {
    /// Reads an entry point, and adds the variables of its ports.
    fn entry(&mut self, point: EntryPoint<'a>) -> Entry {
        let references = self.module.call_graph().used_globals(point.function);
        let used: Vec<Id> = references.into_iter().map(|reference| reference.id).collect();
        let mut uses: Vec<usize> =
            used.iter().filter_map(|id| self.indexes.get(id)).copied().collect();
        for variable in self.ports(point) {
            uses.push(self.variables.len());
            self.variables.push(variable);
        }
        Entry {
            name: point.name.into(),
            model: point.model,
            workgroup_size: workgroup::size(point, self.layouts.constants()),
            requires_size: workgroup::size_mode(point).is_some(),
            workgroup_memory: workgroup::memory(self.module, &used, &mut self.layouts),
            uses,
        }
    }

    fn ports(&mut self, point: EntryPoint<'a>) -> Vec<Variable> {
        match point.model {
            ExecutionModel::Kernel => {
                let constants = Specialized::new(self.module, self.given.iter().copied());
                kernel::parameters(point, constants, &self.image_uses)
            }
            ExecutionModel::Fragment | ExecutionModel::Vertex => {
                stage::variables(point, &mut self.layouts)
            }
            _ => Vec::new(),
        }
    }

    /// A descriptor, an array of descriptors, or push constants.
    fn variable(&mut self, id: Id, inst: &Inst) -> Option<Variable> {
        let module = self.module;
        let class = inst.variable_class()?;
        let number = |decoration| module.decoration(id, decoration).and_then(Decorated::word);
        let binding = match class {
            StorageClass::PushConstant => None,
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant => {
                let set = number(Decoration::DescriptorSet).unwrap_or(0);
                Some((set, number(Decoration::Binding)?))
            }
            _ => return None,
        };
        let mut array = None;
        let role = match module.variable_type(inst) {
            Some(ty) if ty.is_array() && binding.is_some() => {
                self.descriptor_count(ty).and_then(|count| {
                    array = Some(count);
                    self.role(id, class, ty.element())
                })
            }
            ty => self.role(id, class, ty),
        };
        let role = role.unwrap_or_else(Role::Unsupported);
        let name = module.spell(id);
        Some(Variable { name, alias: alias(module, id), binding, port: None, role, array })
    }

    /// The length of an array of descriptors, unless it is a runtime array.
    fn descriptor_count(&mut self, array: Ty<'a>) -> Result<Option<u32>, String> {
        if array.op() == Op::TypeRuntimeArray {
            return Ok(None);
        }
        Ok(Some(self.layouts.len(array)?.try_into().unwrap_or(u32::MAX)))
    }

    fn role(&mut self, id: Id, class: StorageClass, ty: Option<Ty<'a>>) -> Result<Role, String> {
        let layout = match ty {
            Some(ty) if class == StorageClass::UniformConstant => {
                return opaque(id, ty, &self.image_uses);
            }
            Some(ty) => self.layouts.of(ty)?,
            None => words(),
        };
        let is_buffer_block =
            ty.is_some_and(|ty| self.module.has_decoration(ty.id(), Decoration::BufferBlock));
        Ok(match class {
            StorageClass::PushConstant => Role::Push(layout),
            StorageClass::StorageBuffer => Role::Storage(layout),
            _ if is_buffer_block => Role::Storage(layout),
            _ => Role::Uniform(layout),
        })
    }
}

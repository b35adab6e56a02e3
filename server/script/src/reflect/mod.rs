//! Reads a module's [`Interface`] from its semantics. The module may have errors, as it does while it is typed.

mod handles;
mod image_uses;
mod kernel;
mod layouts;
mod stage;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use spvasm_semantics::{
    self as semantics, Arg, Chain, Decorated, EntryPoint, Id, Inst, Module, Specialized, written,
};

use self::handles::opaque;
use self::image_uses::ImageUses;
use self::layouts::Layouts;
pub(crate) use self::layouts::words;
pub use self::layouts::{member_name, scalar};
use crate::interface::{Entry, Interface, Role, SpecConstant, Variable};

fn alias(module: Module, id: Id) -> Option<String> {
    module.debug_name(id).filter(|name| !name.is_empty()).map(|name| format!("%{name}"))
}

/// The specialization constants that have a `SpecId`.
pub(crate) fn constants(module: Module) -> Vec<SpecConstant> {
    let constant = |id: Id| {
        let default = match module.default_value(id)? {
            semantics::Scalar::Bool(value) => value.into(),
            semantics::Scalar::Number(bits, _) => bits,
        };
        let scalar = scalar(module.type_of(id)?)?;
        let default = scalar.read(&default.to_le_bytes(), 0);
        Some(SpecConstant {
            name: module.spell(id),
            alias: alias(module, id),
            id: module.decoration(id, Decoration::SpecId)?.word()?,
            scalar,
            default,
        })
    };
    module
        .decorating(Decoration::SpecId)
        .iter()
        .filter_map(|inst| constant(inst.arg(0)?.id()?))
        .collect()
}

impl Interface {
    /// A module's interface. `given` holds the bits of specialization constants by `SpecId`, since sizes follow them.
    pub fn of<'a>(module: Module<'a>, given: &[(u32, u64)]) -> Interface {
        let mut layouts = Layouts::new(module, Specialized::new(module, given.iter().copied()));
        let image_uses = ImageUses::of(module);
        let mut variables = Vec::new();
        let mut indexes = FxHashMap::default();
        for inst in module.global_variables() {
            if let Some(variable) = variable(module, inst, &mut layouts, &image_uses) {
                indexes.insert(inst.result(), variables.len());
                variables.push(variable);
            }
        }
        let entry = |point: EntryPoint<'a>| {
            let used: Vec<_> = module
                .call_graph()
                .used_globals(point.function)
                .into_iter()
                .map(|it| it.id)
                .collect();
            let mut uses: Vec<_> =
                used.iter().filter_map(|&id| indexes.get(&Some(id)).copied()).collect();
            let ported = match point.model {
                ExecutionModel::Kernel => {
                    let constants = Specialized::new(module, given.iter().copied());
                    kernel::parameters(point, constants, &image_uses)
                }
                ExecutionModel::Fragment | ExecutionModel::Vertex => {
                    stage::variables(point, &mut layouts)
                }
                _ => Vec::new(),
            };
            uses.extend(variables.len()..variables.len() + ported.len());
            variables.extend(ported);
            Entry {
                name: point.name.into(),
                model: point.model,
                workgroup_size: workgroup_size(point, &mut layouts.constants),
                requires_size: size_mode(point).is_some(),
                workgroup_memory: workgroup_memory(module, &used, &mut layouts),
                uses,
            }
        };
        let entries = module.entry_points().map(entry).collect();
        Interface { entries, variables, constants: constants(module), pointees: layouts.pointees() }
    }
}

fn variable<'a>(
    module: Module<'a>,
    inst: &Inst,
    layouts: &mut Layouts<'a>,
    image_uses: &ImageUses,
) -> Option<Variable> {
    use StorageClass as Class;
    let id = inst.result()?;
    let (_, class) = inst.find::<Class>()?;
    let number = |decoration| module.decoration(id, decoration).and_then(Decorated::word);
    let binding = match class {
        Class::PushConstant => None,
        Class::Uniform | Class::StorageBuffer | Class::UniformConstant => {
            Some((number(Decoration::DescriptorSet).unwrap_or(0), number(Decoration::Binding)?))
        }
        _ => return None,
    };
    let mut ty = module.variable_type(inst);
    let mut array = Ok(None);
    if let Some(descriptors) = ty.filter(|ty| ty.is_array() && binding.is_some()) {
        let len = (descriptors.op() == Op::TypeArray).then(|| layouts.len(descriptors)).transpose();
        (ty, array) = (
            descriptors.element(),
            len.map(|len| Some(len.map(|len| len.try_into().unwrap_or(u32::MAX)))),
        );
    }
    let role = array.clone().and_then(|_| match (class, ty) {
        (Class::UniformConstant, Some(ty)) => opaque(id, ty, image_uses),
        (_, ty) => {
            let layout = ty.map_or(Ok(words()), |ty| layouts.of(ty))?;
            let is_storage = class == Class::StorageBuffer
                || ty.is_some_and(|ty| module.has_decoration(ty.id(), Decoration::BufferBlock));
            Ok(match class {
                Class::PushConstant => Role::Push(layout),
                _ if is_storage => Role::Storage(layout),
                _ => Role::Uniform(layout),
            })
        }
    });
    let role = role.unwrap_or_else(Role::Unsupported);
    Some(Variable {
        name: module.spell(id),
        alias: alias(module, id),
        binding,
        port: None,
        role,
        array: array.unwrap_or_default(),
    })
}

/// The `OpFunctionParameter`s of a function.
fn parameters_of(module: Module<'_>, function: Id) -> impl Iterator<Item = &Inst> {
    let after_header = module.def(function).into_iter().flat_map(move |it| module.below(it.key()));
    after_header
        .take_while(|inst| !matches!(inst.op(), Op::Label | Op::FunctionEnd))
        .filter(|inst| inst.op() == Op::FunctionParameter)
}

fn size_mode(entry: EntryPoint) -> Option<Arg> {
    entry.mode(ExecutionMode::LocalSize).or(entry.mode(ExecutionMode::LocalSizeId))
}

/// The `WorkgroupSize` built-in outranks the execution modes. A side that cannot be worked out counts as 1.
fn workgroup_size(entry: EntryPoint, constants: &mut Specialized) -> [u32; 3] {
    let is_size =
        |inst: &&Inst| Decorated::of(inst).and_then(Decorated::get) == Some(BuiltIn::WorkgroupSize);
    let built_in = entry
        .module
        .decorating(Decoration::BuiltIn)
        .iter()
        .find(is_size)
        .and_then(|inst| inst.arg(0)?.id());
    let mode = size_mode(entry);
    if matches!(entry.model, ExecutionModel::Fragment | ExecutionModel::Vertex) {
        return [1; 3];
    }
    [0, 1, 2].map(|axis| {
        let side = match built_in {
            // A kernel's `WorkgroupSize` is an input.
            Some(id) if entry.model != ExecutionModel::Kernel => constants.component(id, [axis]),
            _ => mode
                .and_then(|mode| mode.following().nth(axis as usize))
                .and_then(|arg| arg.word().map(u64::from).or_else(|| constants.value(arg.id()?))),
        };
        side.map_or(1, |side| side.try_into().unwrap_or(u32::MAX))
    })
}

/// Variables that are `Block`s share their memory, and the others add up.
fn workgroup_memory<'a>(module: Module<'a>, used: &[Id], layouts: &mut Layouts<'a>) -> u64 {
    let variables = used.iter().filter_map(|&id| module.def(id));
    let shared = variables.filter(|inst| inst.variable_class() == Some(StorageClass::Workgroup));
    shared.filter_map(|inst| module.variable_type(inst)).fold(0, |total: u64, ty| {
        let size = layouts.of(ty).map_or(0, |it| it.size as u64);
        if module.has_decoration(ty.id(), Decoration::Block) {
            total.max(size)
        } else {
            total.saturating_add(size)
        }
    })
}

/// The names of the variables that some instruction plainly stores to. It misses stores through selected or passed
/// pointers, which show by what they change.
pub fn stored_to(module: Module) -> FxHashSet<String> {
    const LONGEST_CHAIN: usize = 64;
    let base = |def: &&Inst| {
        let is_image = def.op() == Op::Load && module.result_type(def)?.image().is_some();
        let leads_on = is_image || matches!(def.op(), Op::CopyObject | Op::ImageTexelPointer);
        module.def(if leads_on { def.arg(0)?.id()? } else { Chain::of(module, def)?.base })
    };
    let root = |pointer| {
        std::iter::successors(module.def_of(pointer), base).take(LONGEST_CHAIN).last()?.result()
    };
    let roots: FxHashSet<_> =
        module.code().filter_map(|inst| written(module, inst)).filter_map(root).collect();
    roots.into_iter().map(|id| module.spell(id)).collect()
}

//! Reads a module's [`Interface`] from its semantics. The module may have errors, as it does while it is typed.

mod layouts;

use rustc_hash::{FxHashMap, FxHashSet};
use spvasm_grammar::{BuiltIn, Decoration, Dim, ExecutionMode, Op, StorageClass};
use spvasm_job as job;
use spvasm_semantics::{
    self as semantics, Chain, Decorated, EntryPoint, Id, Inst, Module, Specialized, Ty, written,
};

use self::layouts::Layouts;
pub(crate) use self::layouts::words;
pub use self::layouts::{member_name, scalar};
use crate::interface::{Entry, ImageType, Interface, Role, SpecConstant, Variable};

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
    pub fn of(module: Module, given: &[(u32, u64)]) -> Interface {
        let mut layouts = Layouts::new(module, Specialized::new(module, given.iter().copied()));
        let mut variables = Vec::new();
        let mut indexes = FxHashMap::default();
        for inst in module.global_variables() {
            if let Some(variable) = variable(module, inst, &mut layouts) {
                indexes.insert(inst.result(), variables.len());
                variables.push(variable);
            }
        }
        let entry = |point: EntryPoint| {
            let used: Vec<_> = module
                .call_graph()
                .used_globals(point.function)
                .into_iter()
                .map(|it| it.id)
                .collect();
            Entry {
                name: point.name.into(),
                model: point.model,
                workgroup_size: workgroup_size(point, &mut layouts.constants),
                workgroup_memory: workgroup_memory(module, &used, &mut layouts),
                uses: used.iter().filter_map(|&id| indexes.get(&Some(id)).copied()).collect(),
            }
        };
        let entries = module.entry_points().map(entry).collect();
        Interface { entries, variables, constants: constants(module), pointees: layouts.pointees() }
    }
}

fn variable<'a>(module: Module<'a>, inst: &Inst, layouts: &mut Layouts<'a>) -> Option<Variable> {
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
        (Class::UniformConstant, Some(ty)) => opaque(ty),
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
        role,
        array: array.unwrap_or_default(),
    })
}

fn opaque(ty: Ty) -> Result<Role, String> {
    let cannot = |what: &str| {
        format!("is {what}, which spvasm cannot supply; run the module from a Vulkan program")
    };
    let Some(image) = ty.image() else {
        return if ty.op() == Op::TypeSampler {
            Ok(Role::Sampler)
        } else {
            Err(cannot(&format!("an `{}`", ty.op())))
        };
    };
    let dim = match image.dim {
        _ if image.multisampled != 0 => return Err(cannot("a multisampled image")),
        _ if image.depth == 1 => return Err(cannot("a depth image")),
        Dim::Buffer => job::Dim::Buffer,
        Dim::Cube => job::Dim::Cube,
        Dim(0) => job::Dim::D1,
        Dim(1) => job::Dim::D2,
        Dim(2) => job::Dim::D3,
        other => return Err(cannot(&format!("a `{other}` image"))),
    };
    Ok(Role::Image(ImageType {
        dim,
        arrayed: image.arrayed != 0,
        storage: image.sampled == 2,
        combined: ty.op() == Op::TypeSampledImage,
        format: image.format,
        sampled: scalar(image.sampled_type)
            .ok_or_else(|| cannot("an image without a sampled type"))?,
    }))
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
    let mode = entry.mode(ExecutionMode::LocalSize).or(entry.mode(ExecutionMode::LocalSizeId));
    [0, 1, 2].map(|axis| {
        let side = match built_in {
            Some(id) => constants.component(id, [axis]),
            None => mode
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
